//! Tables, and the lines that roll them.

use super::Resolver;
use super::extent::Extent;
use super::index::SymbolKind;
use super::leaves::Leaves;
use super::lines::{Place, bare, let_lines, opening};
use super::names::Entry;
use super::scope::{Frame, ItemInHand, never_changes};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::EXPANDED_DEPTH;
use crate::model::{Action, Lines, Reads, Table, TableId, TableOrigin, TagId};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// What is known of a table, by its position among the names.
#[derive(Clone, Copy, Default)]
pub(super) struct TableFacts {
    /// None if it is put in place wherever it is rolled.
    pub id: Option<TableId>,
    pub leaves: Leaves,
    /// It is rolled, but only inside `with`, where its drops are parts.
    pub only_in_with: bool,
}

pub(super) fn is_public(table: &ast::Table) -> bool {
    !table.private && table.parameters.is_empty()
}

impl<'a> Resolver<'a> {
    /// Gives the model its tables, still without lines.
    pub(super) fn declare_tables(&mut self) {
        let entries = &self.names.tables.entries;
        self.tables = vec![TableFacts::default(); entries.len()];
        self.survey_tables();
        for (position, entry) in entries.iter().enumerate() {
            let (table, public) = (entry.syntax, is_public(entry.syntax));
            let tags = self.table_tags(table);
            let TableFacts { leaves, only_in_with, .. } = self.tables[position];
            if public || (table.parameters.is_empty() && leaves.drops && !leaves.properties && !only_in_with) {
                self.tables[position].id = Some(TableId(self.model.tables.len() as u32));
                let about = self.index[entry.symbol].about.clone();
                self.model.tables.push(Table {
                    parameters: Vec::new(),
                    about,
                    origin: TableOrigin::Declared,
                    public,
                    tags,
                    body: [].into(),
                    reads: Reads::default(),
                    damaged: false,
                });
            }
        }
    }

    fn table_tags(&mut self, table: &ast::Table) -> Vec<TagId> {
        let tags = self.tags(&table.tags);
        let Some(tag) = table.tags.first().filter(|_| !is_public(table)) else { return tags };
        let title = format!("`{}` is private, so it cannot have tags", table.name.text);
        let help = "tag the public tables that roll it; a table with parameters is always private";
        self.report::<()>(Diagnostic::new(codes::PRIVATE_TABLE, tag.span, title).help(help));
        Vec::new()
    }

    /// Resolves every table, each after those that it rolls.
    pub(super) fn resolve_tables(&mut self) {
        self.extents = vec![Extent::default(); self.model.tables.len()];
        self.in_table = true;
        for &position in &self.order.tables {
            let (entry, facts) = (&self.names.tables.entries[position], self.tables[position]);
            let Some(id) = facts.id else {
                self.try_table(entry.syntax, facts.only_in_with);
                continue;
            };
            self.start(Frame::default());
            let mut body = self.block(&entry.syntax.body, Place::default());
            let mut extent = Extent::of(&body, &self.extents);
            if extent.depth > EXPANDED_DEPTH {
                if !extent.damaged {
                    self.too_deep::<()>(entry.syntax.name.span);
                }
                body = [bare(Action::Invalid, entry.syntax.body.span)].into();
                extent = Extent { size: 1, depth: 1, damaged: true };
            }
            // It is never copied.
            self.extents[id.index()] = Extent { size: 0, ..extent };
            let reads = Reads::of_lines(&self.model, &body);
            let table = &mut self.model.tables[id.index()];
            (table.body, table.reads, table.damaged) = (body, reads, extent.damaged);
        }
        self.in_table = false;
    }

    /// Checks a table on its own, as far as that can be done without a use.
    pub(super) fn try_table(&mut self, table: &ast::Table, only_in_with: bool) {
        let (item, with) = match self.leaves(table) {
            Leaves { properties: true, .. } => (ItemInHand::Drop, Some(opening(&table.body))),
            Leaves { drops: true, .. } if !only_in_with => (ItemInHand::Nothing, None),
            _ => (ItemInHand::Unknown, None),
        };
        self.start(Frame::on_trial(ItemInHand::Nothing));
        self.holding(item, |this| {
            this.bind_parameters(&table.parameters, Vec::new(), table.body.span);
            this.block(&table.body, Place { with, ..Place::default() });
        });
    }

    pub(super) fn roll(
        &mut self,
        name: &Name,
        arguments: &[ast::Expr],
        with: &Option<ast::Block>,
        span: Span,
        place: Place,
    ) -> Option<Action> {
        let found = self.look_up(&self.names.tables, SymbolKind::Table, name);
        let with_lines = self.with(with, place);
        let Some((position, entry)) = found else {
            self.check_only(arguments);
            return None;
        };
        let call = with.as_ref().map_or(span, |_| span.to(name.span));
        let values = self.arguments(entry.symbol, &entry.syntax.parameters, arguments, call);
        if let Some(with) = with {
            self.outside_with(opening(with), "this `with` needs drops of its own", place)?;
        }
        self.check_leaves(entry, self.tables[position].leaves, name.span, place)?;
        let values = values.filter(|_| !self.order.cuts.contains(&name.span))?;
        let called = match self.tables[position].id {
            _ if place.with.is_some() => None,
            Some(table) => Some((table, Vec::new())),
            None if self.frame.on_trial => None,
            None => self.instance(position, &values, call),
        };
        let action = match called {
            Some((table, arguments)) => {
                if self.model[table].reads.changes_state() {
                    self.check_may_set(call, &format!("`{}` sets state, and is rolled", name.text), place)?;
                }
                Action::Roll { table, arguments, with: with_lines.clone(), span: call }
            }
            None if self.frame.on_trial => return None,
            None => {
                let mut lets = Vec::new();
                let values = self.hold_arguments(&entry.syntax.parameters, values, never_changes, &mut lets)?;
                let body = self.inside(entry.symbol, call, |this| {
                    this.bind_parameters(&entry.syntax.parameters, values, entry.syntax.body.span);
                    this.block(&entry.syntax.body, place)
                });
                let body: Lines = let_lines(lets, call).chain(body.iter().cloned()).collect();
                Action::Expanded { table: entry.name.clone(), body, with: with_lines.clone() }
            }
        };
        if let Some((lines, with)) = with_lines.zip(with.as_ref()) {
            self.check_state_is_apart(&action, &lines, name, opening(with))?;
        }
        Some(action)
    }

    fn check_leaves(&mut self, entry: &Entry<&ast::Table>, leaves: Leaves, span: Span, place: Place) -> Option<()> {
        let (name, declared) = (&entry.name, entry.syntax.name.span);
        match (leaves, place.with) {
            (Leaves { properties: true, drops: false }, None) => self.report(
                Diagnostic::new(
                    codes::MISPLACED,
                    span,
                    format!("`{name}` sets properties, but there is no drop here to set them on"),
                )
                .help(format!("roll it for an item: `sword with {{ roll {name} }}`")),
            ),
            (_, Some(_)) if is_public(entry.syntax) => {
                let already_reported = self.is_damaged(name);
                let title = format!("`with` can only roll private tables, and `{name}` is public");
                let start = Span { end: declared.start, ..self.index[entry.symbol].extent? };
                let diagnostic =
                    Diagnostic::new(codes::PRIVATE_TABLE, span, title).fix("make it private", start, "private table ");
                if already_reported { None } else { self.report(diagnostic) }
            }
            _ => Some(()),
        }
    }

    fn is_damaged(&self, name: &str) -> bool {
        self.model.table_named(name).is_some_and(|table| self.model[table].damaged)
    }

    /// `with` runs as each drop is made, so it must not matter which of the table's `set`s have run by then.
    fn check_state_is_apart(&mut self, roll: &Action, with: &Lines, table: &Name, span: Span) -> Option<()> {
        let read = Reads::of_lines(&self.model, with);
        let (states, sets) = (read.states(), read.sets);
        if states.is_empty() && sets.is_empty() {
            return Some(());
        }
        let changed = Reads::of_action(&self.model, roll);
        let state = states
            .intersection(&changed.sets_state)
            .map(|state| &self.model[*state].about.name)
            .map(|name| (name, name.to_string()));
        let set = sets
            .intersection(&changed.changes_sets)
            .map(|set| &self.model[*set].about.name)
            .map(|name| (name, format!("size({name})")));
        let Some((state, copy)) = state.chain(set).next() else { return Some(()) };
        let title = format!("this `with` reads `{state}`, which `{}` sets as it rolls", table.text);
        let help = format!("copy it on the line above, with `let before = {copy}`, and read that");
        self.report(Diagnostic::new(codes::MISPLACED_SET, span, title).help(help))
    }
}
