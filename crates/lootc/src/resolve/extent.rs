//! How large and how deep resolved lines are.

use crate::model::{Action, Line, Part, TableId};

/// The lines and operations that a walk over `lines` visits, without following a `Roll`.
pub(super) fn size(lines: &[Line]) -> usize {
    fn add(part: Part, size: &mut usize) {
        match part {
            Part::Expr(expr) => *size += expr.size() as usize,
            Part::Action(action) => {
                *size += 1;
                action.each_part(&mut |part| add(part, size));
            }
        }
    }
    let mut size = 0;
    lines.iter().for_each(|line| line.each_part(&mut |part| add(part, &mut size)));
    size
}

/// What lies under a table, through the tables that it rolls.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub depth: u32,
    /// Some line is `Invalid`.
    pub damaged: bool,
}

impl Extent {
    pub(super) fn of(lines: &[Line], rolled: &impl Fn(TableId) -> Self) -> Self {
        let mut extent = Self::default();
        lines.iter().for_each(|line| line.each_part(&mut |part| extent.include(Self::of_part(part, rolled))));
        extent
    }

    fn of_part(part: Part, rolled: &impl Fn(TableId) -> Self) -> Self {
        let action = match part {
            Part::Expr(expr) => return Self { depth: expr.depth(), damaged: false },
            Part::Action(action) => action,
        };
        let mut extent = match action {
            Action::Roll { table, .. } => rolled(*table),
            _ => Self { depth: 0, damaged: matches!(action, Action::Invalid) },
        };
        action.each_part(&mut |part| extent.include(Self::of_part(part, rolled)));
        Self { depth: extent.depth + 1, ..extent }
    }

    fn include(&mut self, other: Self) {
        self.depth = self.depth.max(other.depth);
        self.damaged |= other.damaged;
    }
}
