//! How often the locals of a block are read. One that is read once can stay undrawn until then.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Survey, remembered};
use crate::model::{Action, Expr, ExprKind, Line, LocalId, Part, Variable};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    /// It may be read more than once in one run of the block.
    pub many: bool,
    /// The position of the last line that reads it.
    pub last: usize,
}

impl Survey<'_> {
    pub(crate) fn uses(&self, block: &[Line]) -> Rc<FxHashMap<LocalId, Uses>> {
        remembered(&self.plan.uses, block.as_ptr(), || {
            let mut uses = FxHashMap::default();
            for (position, line) in block.iter().enumerate() {
                line.each_part(&mut |part| {
                    each_local(part, false, &mut |local, many| {
                        let many = many || uses.contains_key(&local);
                        uses.insert(local, Uses { many, last: position });
                    });
                });
            }
            Rc::new(uses)
        })
    }
}

/// Visits each read of a local, with whether it may be made many times or must see a drawn value.
fn each_local(part: Part, many: bool, visit: &mut impl FnMut(LocalId, bool)) {
    match part {
        Part::Expr(expr) => match expr.kind() {
            ExprKind::Variable(Variable::Local(local)) => visit(*local, many),
            kind => {
                let many = many || matches!(kind, ExprKind::Holds { .. } | ExprKind::PickItem(_));
                kind.each_child(|child| each_local(Part::Expr(child), many, visit));
            }
        },
        Part::Action(action) => {
            let once = |expr: &Expr| match action {
                Action::Repeat { times, .. } | Action::Try { times, .. } => times.address() == expr.address(),
                Action::Pick(pick) => pick.times.address() == expr.address(),
                _ => false,
            };
            let loops = matches!(
                action,
                Action::Repeat { .. }
                    | Action::Try { .. }
                    | Action::Pick(_)
                    | Action::Roll { .. }
                    | Action::Expanded { with: Some(_), .. }
            );
            action.each_part(&mut |inner| {
                each_local(inner, many || (loops && !matches!(inner, Part::Expr(expr) if once(expr))), visit);
            });
        }
    }
}
