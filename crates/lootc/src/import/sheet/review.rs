//! What can be said of the names only once every sheet is read.

use std::collections::HashSet;

use super::drops::{Gift, Odds};
use super::reader::Book;
use super::register::{Mention, Register};
use crate::import::problem::{Answer, Problem};
use crate::import::text::quoted;
use crate::text::spelling;
use crate::text::words::some_of;

/// Looking for the nearest name takes a pass over the catalogue, so only so many get one.
const SUGGESTIONS: usize = 20;

impl Book<'_> {
    pub(super) fn review(&mut self) {
        self.note_unlisted();
        self.note_repeats();
        let registers = [&self.table_names, &self.items];
        let sets = |sets: Vec<Vec<&str>>| some_of(sets.iter().map(|names| format!("({})", quoted(names, 4))), 5);
        let doubtful: Vec<_> = registers.into_iter().flat_map(Register::doubtful).collect();
        if !doubtful.is_empty() {
            let message =
                format!("are names that differ only in underscores one thing or several? They are {}", sets(doubtful));
            let answers = [("one thing", "merge"), ("several", "apart")];
            self.problems.push(
                Problem::general(message).answers(answers.map(|(label, value)| Answer::new(label, "spellings", value))),
            );
        }
        let lookalikes = registers.into_iter().flat_map(Register::lookalikes);
        let mut notes: Vec<_> = lookalikes
            .map(|names| format!("{} differ only in punctuation, and are kept apart", quoted(names, 5)))
            .collect();
        let respelt = registers.into_iter().flat_map(|register| {
            register.respelt.iter().map(|(name, entry)| format!("`{name}` as `{}`", register.entries[*entry].shown()))
        });
        if let respelt @ [_, ..] = &respelt.collect::<Vec<_>>()[..] {
            notes.push(format!("taken as one name, unless --spellings exact is given: {}", some_of(respelt, 5)));
        }
        notes.into_iter().for_each(|note| self.remark(note));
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
            self.remark(format!("declared as new items, since the catalogue lacks them: {names}"));
        }
    }

    fn note_repeats(&mut self) {
        let mut places = Vec::new();
        for drops in &self.tables {
            let mut seen = HashSet::new();
            let alone = drops.iter().filter(|drop| drop.group.is_none() && matches!(drop.odds, Odds::Chance(_)));
            let again = alone.filter(|drop| matches!(drop.gift, Gift::Item(item) if !seen.insert((item, &drop.when))));
            places.extend(again.map(|drop| drop.place.clone()));
        }
        if !places.is_empty() && !self.options.is_one_pick {
            self.remark(format!("an item that a table lists again is rolled again: {}", some_of(places, 3)));
        }
    }
}
