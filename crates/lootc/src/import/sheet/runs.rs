//! A name that heads several runs of rows may be one table, or several that are called the same.

use std::collections::HashMap;

use super::drops::Drop;
use super::options::Repeats;
use super::reader::Book;
use crate::import::problem::{Answer, Problem};
use crate::import::text::quoted;

impl Book<'_> {
    pub(super) fn settle_runs(&mut self) {
        let (mut doubtful, mut scattered) = (Vec::new(), Vec::new());
        for table in 0..self.tables.len() {
            let drops = &self.tables[table];
            let has_id = self.table_names.entries[table].id.is_some();
            let gate = |drop: &Drop| drop.gate.as_ref().map(|gate| gate.value.clone());
            let other_gate = drops.iter().find(|drop| gate(drop) != gate(&drops[0]));
            if drops.iter().all(|drop| drop.run == drops[0].run) || (has_id && other_gate.is_none()) {
                continue;
            }
            let name = self.table_names.entries[table].shown();
            match (self.options.repeated_tables, other_gate.or_else(|| first_repeat(drops))) {
                (Some(Repeats::Merge), _) => {}
                (Some(Repeats::Apart), _) => self.split(table),
                (None, Some(drop)) => doubtful.push((name, drop.place.clone())),
                (None, None) => scattered.push(name),
            }
        }
        if let [(_, place), ..] = &doubtful[..] {
            let names = quoted(doubtful.iter().map(|(name, _)| name), 5);
            let message = format!(
                "are the tables that come again with the same drops, or with another chance, one table or several? They are {names}"
            );
            let answers = [("one, with all those rows", "merge"), ("several of one name", "apart")];
            let answers = answers.map(|(label, value)| Answer::new(label, "repeated-tables", value));
            self.problems.push(Problem::new(place, message).answers(answers));
        }
        if !scattered.is_empty() {
            let names = quoted(scattered, 5);
            self.remark(format!(
                "rows that stand apart under one name make one table, unless --repeated-tables apart is given: {names}"
            ));
        }
    }

    /// Makes a table of each run.
    fn split(&mut self, table: usize) {
        let drops = std::mem::take(&mut self.tables[table]);
        let mut runs = drops.chunk_by(|above, below| above.run == below.run).map(<[Drop]>::to_vec);
        self.tables[table] = runs.next().unwrap_or_default();
        for run in runs {
            self.table_names.add_namesake(table);
            self.tables.push(run);
        }
    }
}

/// The first row that gives what a row of an earlier run does.
fn first_repeat(drops: &[Drop]) -> Option<&Drop> {
    let mut runs = HashMap::new();
    drops
        .iter()
        .filter(|drop| !drop.is_hidden)
        .find(|drop| *runs.entry((&drop.gift, &drop.group, &drop.when)).or_insert(drop.run) != drop.run)
}
