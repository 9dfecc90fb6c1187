//! What can be judged only once every sheet is read.

use std::collections::HashSet;

use crate::number::Number;
use crate::text::spelling;

use super::drops::{Drop, Gift};
use super::reader::Book;
use super::register::{Mention, Register};
use crate::import::problem::Problem;
use crate::text::words::some_of;

/// Looking for the nearest name takes a pass over the catalogue, so only so many get one.
const SUGGESTIONS: usize = 20;

impl Book {
    pub(super) fn review(&mut self) {
        self.check_shares();
        self.check_rolls();
        self.note_unlisted();
        self.note_repeats();
        for names in [&self.table_names, &self.items].into_iter().flat_map(Register::lookalikes) {
            let names = some_of(names.iter().map(|name| format!("`{name}`")), 5);
            self.notes.push(format!("{names} differ only in punctuation, and are kept apart"));
        }
    }

    fn drops(&self, table: usize) -> impl Iterator<Item = &Drop> {
        self.tables[table].parts.iter().flat_map(|part| &part.rows)
    }

    fn check_shares(&mut self) {
        for part in self.tables.iter().flat_map(|table| &table.parts) {
            let total = part.total_chance();
            if total > Number::ONE {
                let message = format!(
                    "the chances in this row's group add up to {}, and only one can drop",
                    crate::text::number::show_chance(&total)
                );
                self.problems.push(Problem::new(&part.rows[0].place, message));
            }
        }
    }

    fn check_rolls(&mut self) {
        let mut problems = Vec::new();
        let mut finished = vec![false; self.tables.len()];
        for table in 0..self.tables.len() {
            self.follow(table, &mut Vec::new(), &mut finished, &mut problems);
        }
        self.problems.extend(problems);
    }

    fn follow(&self, table: usize, path: &mut Vec<usize>, finished: &mut [bool], problems: &mut Vec<Problem>) {
        const DEEPEST: usize = 64;
        if std::mem::replace(&mut finished[table], true) {
            return;
        }
        path.push(table);
        for drop in self.drops(table) {
            let Gift::Table(name) = &drop.gift else { continue };
            let message = match *self.table_names.named(name) {
                [rolled] if path.contains(&rolled) => {
                    let cycle = path.iter().skip_while(|&&other| other != rolled).chain([&rolled]);
                    let names: Vec<_> = cycle.map(|&table| self.table_names.entries[table].shown()).collect();
                    format!("these tables roll one another in a cycle: {}", names.join(" → "))
                }
                [_] if path.len() >= DEEPEST => format!("tables roll one another more than {DEEPEST} deep"),
                [rolled] => {
                    self.follow(rolled, path, finished, problems);
                    continue;
                }
                _ => format!("this row rolls `{name}`, and there is no one table of that name"),
            };
            problems.push(Problem::new(&drop.place, message));
        }
        path.pop();
    }

    /// An item that a catalogue lacks is often a slip of the keyboard.
    fn note_unlisted(&mut self) {
        let all = self.items.entries.iter().zip(&self.catalogue.facts);
        let (listed, unlisted): (Vec<_>, Vec<_>) = all.partition(|(_, facts)| facts.is_listed);
        let known: Vec<_> =
            listed.iter().flat_map(|(item, _)| item.name.iter().chain(&item.label)).map(String::as_str).collect();
        let describe = |(index, (item, _)): (usize, &(&Mention, _))| {
            let name = item.shown();
            match (index < SUGGESTIONS).then(|| spelling::nearest(&name, known.iter().copied())).flatten() {
                Some(nearest) => format!("`{name}` (is it `{nearest}`?)"),
                None => format!("`{name}`"),
            }
        };
        if !listed.is_empty() && !unlisted.is_empty() {
            let names = some_of(unlisted.iter().enumerate().map(describe), SUGGESTIONS);
            self.notes.push(format!("declared as new items, since the catalogue lacks them: {names}"));
        }
    }

    fn note_repeats(&mut self) {
        let mut places = Vec::new();
        for table in &self.tables {
            let mut seen = HashSet::new();
            let alone = table.parts.iter().filter(|part| !part.is_pick).flat_map(|part| &part.rows);
            places.extend(
                alone
                    .filter(|drop| matches!(drop.gift, Gift::Item(item) if !seen.insert(item)))
                    .map(|drop| &drop.place),
            );
        }
        if !places.is_empty() {
            self.notes.push(format!("an item that a table lists again is rolled again: {}", some_of(places, 3)));
        }
    }
}
