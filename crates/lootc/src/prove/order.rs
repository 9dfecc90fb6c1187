//! Which tables roll which.

use crate::model::{Action, Model, TableId};

pub(super) struct Reached {
    pub table: TableId,
    /// The tables that its own lines roll.
    pub rolled: Vec<TableId>,
}

/// `roots` and all that they roll, each after the tables that it rolls.
pub(crate) fn reach(model: &Model, roots: &[TableId]) -> Vec<TableId> {
    rolled_first(model, roots).into_iter().map(|reached| reached.table).collect()
}

pub(super) fn rolled_first(model: &Model, roots: &[TableId]) -> Vec<Reached> {
    fn place(model: &Model, table: TableId, placed: &mut [bool], order: &mut Vec<Reached>) {
        if !std::mem::replace(&mut placed[table.index()], true) {
            let mut rolled = Vec::new();
            model[table].each_action(&mut |action| {
                if let Action::Roll { table, .. } = action {
                    rolled.push(*table);
                }
            });
            rolled.iter().for_each(|inner| place(model, *inner, placed, order));
            order.push(Reached { table, rolled });
        }
    }
    let (mut placed, mut order) = (vec![false; model.tables.len()], Vec::new());
    roots.iter().for_each(|root| place(model, *root, &mut placed, &mut order));
    order
}
