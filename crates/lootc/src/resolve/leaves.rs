//! What a table is for, as far as its text and the text of those that roll it can tell.

use super::Resolver;
use super::tables::is_public;
use crate::syntax::ast::{self, Action as Written};
use crate::syntax::walk;

/// What a table's lines end in, outside any `with` and through the tables that it rolls.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Leaves {
    pub drops: bool,
    pub properties: bool,
}

impl Resolver<'_> {
    pub(super) fn leaves(&self, table: &ast::Table) -> Leaves {
        let mut leaves = Leaves::default();
        walk::each_line(&table.body.lines, &mut |line, in_with| match &line.action {
            _ if in_with => {}
            Written::Drop { .. } | Written::PickFrom(_) => leaves.drops = true,
            Written::SetProperty { .. } => leaves.properties = true,
            Written::Roll { table, .. } if let Some((position, _)) = self.names.tables.find(&table.text) => {
                let rolled = self.tables[position].leaves;
                leaves.drops |= rolled.drops;
                leaves.properties |= rolled.properties;
            }
            _ => {}
        });
        // A public table that sets properties has its own error, so its rolls need none.
        Leaves { properties: leaves.properties && !is_public(table), ..leaves }
    }

    /// Notes each table's leaves, and whether only `with` blocks reach it.
    pub(super) fn survey_tables(&mut self) {
        let entries = &self.names.tables.entries;
        for &position in &self.order.tables {
            self.tables[position].leaves = self.leaves(entries[position].syntax);
        }
        let mut rolled_outside = vec![false; entries.len()];
        for &position in self.order.tables.iter().rev() {
            let (table, facts) = (entries[position].syntax, &mut self.tables[position]);
            facts.only_in_with &= !rolled_outside[position] && !is_public(table);
            let only_in_with = facts.only_in_with;
            walk::each_line(&table.body.lines, &mut |line, in_with| match &line.action {
                Written::Roll { table, .. } if let Some((rolled, _)) = self.names.tables.find(&table.text) => {
                    self.tables[rolled].only_in_with |= in_with || only_in_with;
                    rolled_outside[rolled] |= !(in_with || only_in_with);
                }
                Written::Distinct { .. } => self.has_distinct = true,
                _ => {}
            });
        }
    }
}
