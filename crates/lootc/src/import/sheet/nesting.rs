//! Rows that roll another table.

use super::catalogue::truth;
use super::drops::{Gift, TABLE};
use super::grid::Row;
use super::header::Role;
use super::layout::Layout;
use super::options::TableAsItem;
use super::reader::{Book, Reader};
use super::register::{Mention, key};
use crate::import::problem::{Answer, Parsed, Problem};
use crate::import::text::quoted;

const DEEPEST: usize = 64;

impl Reader<'_, '_> {
    /// The table in the row's column of nested tables, or its item if that column says yes.
    pub(super) fn nested_table(&mut self, row: &Row, item: Option<&Mention>, place: &str) -> Parsed<Option<Mention>> {
        let Some((cell, _)) = self.layout.figure(row, Role::NestedTable) else { return Ok(None) };
        let named = Mention::read(self.layout, row, [Role::NestedTable, Role::Ignore, Role::Ignore])?;
        let item = item
            .filter(|item| item.name.as_deref().map_or(item.id != Some(0), |name| !["-", "–", "—"].contains(&name)));
        match (truth(cell), named, item) {
            (Some(false), ..) => Ok(None),
            (_, Some(named), Some(item)) if self.book.table_names.is_same(&named, item) => Ok(Some(named)),
            // Beside an id, a 1 could as well be the table with that id.
            (Some(true), named, Some(item))
                if item.id.is_none() || named.as_ref().is_some_and(|named| named.id.is_none()) =>
            {
                Ok(Some(item.clone()))
            }
            (_, _, Some(_)) => {
                Err(Problem::new(place, "this row has both an item and a table to roll")
                    .help("give each a row of its own"))
            }
            (_, named, None) => Ok(named),
        }
    }

    /// Whether an item that is named like a table stands for a roll of it. A table that drops its own
    /// name, as a block does, drops an item; so does a row whose item has an id or is in a catalogue.
    pub(super) fn rolls_namesake(&mut self, item: &Mention, table: &Mention, place: &str) -> bool {
        let book = &mut *self.book;
        let Some(name) = item.name.as_deref().filter(|name| book.coming_tables.contains(&key(name))) else {
            return false;
        };
        let is_listed = book.items.named(name).iter().any(|&item| book.catalogue.facts[item].is_listed);
        if item.id.is_some() || is_listed || table.name.as_deref().is_some_and(|own| key(own) == key(name)) {
            return false;
        }
        if book.options.table_as_item.is_none() && !self.layout.has(Role::NestedTable) {
            book.namesakes.entry(name.to_owned()).or_insert_with(|| place.to_owned());
        }
        book.options.table_as_item == Some(TableAsItem::Roll)
    }
}

impl Book<'_> {
    /// Learns the tables' names, as a row may come before the table that it names.
    pub(super) fn look_ahead(&mut self, layouts: &[Layout]) {
        for layout in layouts.iter().filter(|layout| layout.has_drops) {
            let named = layout.all_rows().filter_map(|row| Mention::read(layout, row, TABLE).ok().flatten());
            self.coming_tables.extend(named.chain(layout.own_table()).filter_map(|table| Some(key(&table.name?))));
        }
    }

    pub(super) fn settle_nesting(&mut self) {
        if let Some((_, place)) = self.namesakes.first() {
            let names = quoted(self.namesakes.keys(), 5);
            let answers = [("the row rolls that table", "roll"), ("it is an item", "item")];
            let question = Problem::new(
                place,
                format!("is an item that is named like a table a roll of that table? They are {names}"),
            );
            self.problems
                .push(question.answers(answers.map(|(label, value)| Answer::new(label, "table-as-item", value))));
        }
        for drop in self.tables.iter_mut().flatten() {
            let Gift::Reference(table) = &drop.gift else { continue };
            match self.table_names.only(table) {
                Some(table) => drop.gift = Gift::Table(table),
                None => {
                    let message = format!("this row rolls `{}`, and there is no one table of that name", table.shown());
                    self.problems.push(Problem::new(&drop.place, message));
                }
            }
        }
        let mut problems = Vec::new();
        let mut finished = vec![false; self.tables.len()];
        for table in 0..self.tables.len() {
            self.follow(table, &mut Vec::new(), &mut finished, &mut problems);
        }
        self.problems.extend(problems);
    }

    fn follow(&self, table: usize, path: &mut Vec<usize>, finished: &mut [bool], problems: &mut Vec<Problem>) {
        if std::mem::replace(&mut finished[table], true) {
            return;
        }
        path.push(table);
        for drop in &self.tables[table] {
            let Gift::Table(rolled) = drop.gift else { continue };
            if path.contains(&rolled) {
                let cycle = path.iter().skip_while(|&&other| other != rolled).chain([&rolled]);
                let names: Vec<_> = cycle.map(|&table| self.table_names.entries[table].shown()).collect();
                let message = format!("these tables roll one another in a cycle: {}", names.join(" → "));
                problems.push(Problem::new(&drop.place, message));
            } else if path.len() >= DEEPEST {
                problems.push(Problem::new(&drop.place, format!("tables roll one another more than {DEEPEST} deep")));
            } else {
                self.follow(rolled, path, finished, problems);
            }
        }
        path.pop();
    }
}
