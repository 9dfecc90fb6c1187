//! The pieces of the rules that a question has to evaluate.

use rustc_hash::FxHashSet;

use super::{Survey, constant_item, own_drop};
use crate::model::{Action, Expr, Line, Pick, Row, TableId};

/// Each flag tells whether every drop matters there, as under `limit` and `try`.
#[derive(Clone, Copy)]
pub(super) enum Needed<'m> {
    Expr(&'m Expr),
    /// The item of a drop, which a `distinct` block may look at.
    Item(&'m Expr),
    Action(&'m Action, bool),
    Line(&'m Line, bool),
    Row(&'m Pick, &'m Row, bool),
    Block(&'m [Line], bool),
    First(&'m [Line], bool),
    Table(TableId, bool),
}

impl<'m> Survey<'m> {
    /// Visits what is needed one level down.
    pub(super) fn inside(&self, piece: Needed<'m>, visit: &mut dyn FnMut(Needed<'m>)) {
        let mut guarded = |exprs: [&'m Option<Expr>; 2], action: &'m Action, counting: bool| {
            exprs.into_iter().flatten().for_each(|expr| visit(Needed::Expr(expr)));
            if counting || self.matters(action) || matches!(action, Action::Let { .. }) {
                visit(Needed::Action(action, counting));
            } else if let Some((item, _)) = own_drop(action) {
                visit(Needed::Item(item));
            }
        };
        match piece {
            Needed::Expr(_) | Needed::Item(_) => {}
            Needed::Line(line, counting) => guarded([&line.condition, &line.chance], &line.action, counting),
            Needed::Row(_, row, counting) => guarded([&row.condition, &row.odds], &row.action, counting),
            Needed::Table(table, counting) => visit(Needed::Block(&self.model[table].body, counting)),
            Needed::Block(lines, counting) | Needed::First(lines, counting) => {
                let block = self.touches_of_block(lines, counting, matches!(piece, Needed::First(..)));
                let needed = lines.iter().zip(&block.needed).filter(|(_, needed)| **needed);
                needed.for_each(|(line, _)| visit(Needed::Line(line, counting)));
            }
            Needed::Action(action, counting) => self.inside_action(action, counting, visit),
        }
    }

    fn inside_action(&self, action: &'m Action, counting: bool, visit: &mut dyn FnMut(Needed<'m>)) {
        let block = |lines: &'m [Line]| Needed::Block(lines, counting);
        match action {
            Action::Nothing | Action::EmptySet(_) | Action::Invalid => {}
            Action::Let { value, .. } => visit(Needed::Expr(value)),
            Action::Set { value, .. } | Action::SetProperty { value, .. } => {
                self.matters(action).then_some(Needed::Expr(value)).into_iter().for_each(&mut *visit);
            }
            Action::Drop { item, count, .. } | Action::AddPart { item, count, .. } => {
                [Needed::Item(item), Needed::Expr(count)].into_iter().for_each(&mut *visit);
            }
            Action::Block(lines) => visit(block(lines)),
            Action::Distinct(distinct) => visit(block(&distinct.body)),
            Action::First(lines) => visit(Needed::First(lines, counting)),
            Action::Roll { table, arguments, with, .. } => {
                arguments.iter().for_each(|argument| visit(Needed::Expr(argument)));
                visit(Needed::Table(*table, counting || self.gives_parts(with.as_deref())));
            }
            Action::Expanded { body, with, .. } => {
                visit(Needed::Block(body, counting || self.gives_parts(with.as_deref())));
            }
            Action::Repeat { times, body } => [Needed::Expr(times), block(body)].into_iter().for_each(&mut *visit),
            Action::Pick(pick) => {
                visit(Needed::Expr(&pick.times));
                pick.rows.iter().for_each(|row| visit(Needed::Row(pick, row, counting)));
            }
            Action::If { condition, then, otherwise } => {
                [Needed::Expr(condition), block(then)].into_iter().for_each(&mut *visit);
                otherwise.iter().for_each(|lines| visit(block(lines)));
            }
            Action::Match(choice) => {
                visit(Needed::Expr(&choice.value));
                choice.arms.iter().for_each(|arm| visit(block(std::slice::from_ref(&arm.body))));
            }
            Action::Limit { most, body } => {
                [Needed::Expr(most), Needed::Block(body, true)].into_iter().for_each(&mut *visit);
            }
            Action::Try { times, body, otherwise } => {
                [Needed::Expr(times), Needed::Block(body, true)].into_iter().for_each(&mut *visit);
                otherwise.iter().for_each(|lines| visit(block(lines)));
            }
        }
        self.needed_with(action, counting).into_iter().for_each(|with| visit(Needed::Block(with, false)));
    }

    /// An action's `with`, if it matters and may be run.
    pub(super) fn needed_with(&self, action: &'m Action, counting: bool) -> Option<&'m [Line]> {
        let (with, may_run) = match action {
            Action::Drop { item, with, .. } => {
                let counts = constant_item(item).is_none_or(|item| self.watches(item, false));
                (with, counts || (counting && self.plan.slice.counts_parts) || self.gives_parts(with.as_deref()))
            }
            Action::AddPart { item, with, .. } => {
                let seen = |item| self.watches(item, true) || self.watchers(item).next().is_some();
                (with, constant_item(item).is_none_or(seen))
            }
            Action::Roll { with, .. } | Action::Expanded { with, .. } => (with, true),
            _ => return None,
        };
        with.as_deref().filter(|with| may_run && self.any_matters(with))
    }

    /// Visits all that is needed of some pieces, each block once. `visit` tells whether to go inside.
    pub(super) fn walk(
        &self,
        mut waiting: Vec<Needed<'m>>,
        mut visit: impl FnMut(Needed<'m>, &mut Vec<Needed<'m>>) -> bool,
    ) {
        let mut seen = FxHashSet::default();
        while let Some(piece) = waiting.pop() {
            let new = match piece {
                Needed::Block(lines, counting) => seen.insert((lines.as_ptr(), counting, false)),
                Needed::First(lines, counting) => seen.insert((lines.as_ptr(), counting, true)),
                Needed::Table(table, _) => !self.is_plain(table),
                _ => true,
            };
            if new && visit(piece, &mut waiting) {
                self.inside(piece, &mut |inner| waiting.push(inner));
            }
        }
    }

    /// Whether a table reads nothing but inputs and leaves nothing behind, so that there is no need to look inside.
    pub(crate) fn is_plain(&self, table: TableId) -> bool {
        let reads = &self.model[table].reads;
        !(self.plan.slice.marks() || reads.distinct || reads.drop || reads.adds_parts || reads.changes_state())
            && reads.sets.is_empty()
            && reads.sets_properties.is_empty()
            && reads.inputs().count() == reads.variables.len()
    }
}
