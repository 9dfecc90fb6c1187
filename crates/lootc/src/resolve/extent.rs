//! How large and how deep resolved lines are.

use crate::model::{Action, Line, Part};

/// What lies under a table, through the tables that it rolls.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    /// The lines and operations that a copy would have, with those of the shared tables that it rolls.
    pub size: usize,
    pub depth: u32,
    /// Some line is `Invalid`.
    pub damaged: bool,
}

impl Extent {
    /// `tables` has the extent of each table, by id.
    pub(super) fn of(lines: &[Line], tables: &[Self]) -> Self {
        let mut extent = Self::default();
        lines.iter().for_each(|line| line.each_part(&mut |part| extent.include(Self::of_part(part, tables))));
        extent
    }

    fn of_part(part: Part, tables: &[Self]) -> Self {
        let action = match part {
            Part::Expr(expr) => return Self { size: expr.size() as usize, depth: expr.depth(), damaged: false },
            Part::Action(action) => action,
        };
        let mut extent = Self { damaged: matches!(action, Action::Invalid), ..Self::default() };
        if let Action::Roll { table, .. } = action {
            extent = tables[table.index()];
        }
        action.each_part(&mut |part| extent.include(Self::of_part(part, tables)));
        Self { size: extent.size.saturating_add(1), depth: extent.depth + 1, ..extent }
    }

    fn include(&mut self, other: Self) {
        self.size = self.size.saturating_add(other.size);
        self.depth = self.depth.max(other.depth);
        self.damaged |= other.damaged;
    }
}
