//! `item chest opens TABLE`, and the containers that can hold themselves.

mod contents;

use super::Resolver;
use super::index::SymbolKind;
use super::order::{self, Edge, Node};
use super::scope::Frame;
use crate::diagnostic::{Diagnostic, codes};
use crate::model::TableId;
use crate::syntax::ast::Name;
use contents::Contents;

impl Resolver<'_> {
    pub(super) fn resolve_containers(&mut self) {
        self.start(Frame::default());
        let mut containers = Vec::new();
        for (position, entry) in self.names.items.entries.iter().enumerate() {
            let Some(name) = &entry.syntax.opens else { continue };
            let (item, table) = (self.item_ids[position], self.opened(name));
            self.model.items[item.index()].opens = table;
            self.model.damaged |= table.is_none();
            containers.extend(table.map(|table| (item, table, entry.symbol, name.span)));
        }
        containers.sort_unstable_by_key(|(item, ..)| *item);
        let mut contents = Contents::new(&self.model);
        let nodes = containers.iter().map(|&(_, table, symbol, span)| {
            let held = contents.of_table(table, Vec::new());
            let places = held.iter().filter_map(|item| containers.binary_search_by_key(item, |(item, ..)| *item).ok());
            Node { symbol, edges: places.map(|to| Edge { to, span, optional: false }).collect() }
        });
        let nodes: Vec<_> = nodes.collect();
        let mut cuts = Default::default();
        order::sort(&nodes, &mut cuts, |path| {
            self.reporter.report::<()>(order::cycle(&self.index, &nodes, path, "can hold"));
        });
        // Later stages open containers without looking for cycles.
        for (item, ..) in containers.iter().filter(|(.., span)| cuts.contains(span)) {
            self.model.items[item.index()].opens = None;
            self.model.damaged = true;
        }
    }

    fn opened(&mut self, name: &Name) -> Option<TableId> {
        let (position, entry) = self.look_up(&self.names.tables, SymbolKind::Table, name)?;
        self.tables[position].id.filter(|table| self.model[*table].public).or_else(|| {
            let title = format!("`{}` is private, so the engine cannot roll it when the item is opened", name.text);
            let diagnostic = Diagnostic::new(codes::PRIVATE_TABLE, name.span, title)
                .related(entry.syntax.name.span, "declared here");
            self.report(diagnostic.help("name a public table: one with no `private` and no parameters"))
        })
    }
}
