//! A diff that is too long to read: its edits, its largest effects, and a count of the rest.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::edits::Edit;
use super::prose::{cells, greatness, subject, when};
use crate::odds::diff::{Change, Diff, Fate, Subject, TableDiff};
use crate::text::grid::Align;
use crate::text::sheet::Sheet;
use crate::text::words::{count, some_of};

/// A diff of one table, or with no more changes or tables than these, is shown table by table.
const FEW_CHANGES: usize = 120;
const FEW_TABLES: usize = 30;
const EDITS: usize = 8;
const LINES_OF_AN_EDIT: usize = 3;
const EFFECTS: usize = 20;

pub(super) fn is_long(diff: &Diff) -> bool {
    let tables = diff.tables.iter().filter(|table| table.fate != Fate::Rewritten).count();
    tables > FEW_TABLES || (tables > 1 && changes(diff).count() > FEW_CHANGES)
}

fn changes(diff: &Diff) -> impl Iterator<Item = (&TableDiff, &Change)> {
    diff.tables.iter().flat_map(|table| table.changes.iter().map(move |change| (table, change)))
}

/// A sentence for each of the first few.
pub(super) fn edits(edits: &[Edit]) -> Vec<String> {
    let quoted = |lines: &[String]| some_of(lines.iter().map(|line| format!("`{line}`")), LINES_OF_AN_EDIT);
    let sentences =
        edits.iter().take(EDITS).map(|Edit { declaration, place, removed, added }| match (&removed[..], &added[..]) {
            ([], [first, ..]) if first == declaration => format!("Added `{declaration}` at {place}."),
            ([first, ..], []) if first == declaration => format!("Removed `{declaration}` from {place}."),
            ([], []) => format!("Edited `{declaration}` at {place}: its lines are in another order."),
            ([], _) => format!("Edited `{declaration}` at {place}: added {}.", quoted(added)),
            (_, []) => format!("Edited `{declaration}` at {place}: removed {}.", quoted(removed)),
            _ => format!("Edited `{declaration}` at {place}: {} → {}.", quoted(removed), quoted(added)),
        });
    let rest = edits.len().checked_sub(EDITS).filter(|rest| *rest > 0);
    sentences.chain(rest.map(|rest| format!("And {}.", count(rest, "more edit")))).collect()
}

/// The greatest change of each item that changed most, and a sentence that counts the rest.
pub(super) fn effects(diff: &Diff) -> (Sheet, String) {
    let mut by_subject = BTreeMap::<&Subject, Vec<_>>::new();
    changes(diff).for_each(|(table, change)| by_subject.entry(&change.subject).or_default().push((table, change)));
    let greatest = by_subject.values().filter_map(|changes| {
        let tables: BTreeSet<_> = changes.iter().map(|(table, _)| &table.name).collect();
        let (table, change) = changes.iter().min_by_key(|(_, change)| Reverse(greatness(change)))?;
        Some((*table, *change, tables.len()))
    });
    let mut greatest: Vec<_> = greatest.collect();
    greatest.sort_by_cached_key(|(_, change, _)| Reverse(greatness(change)));
    greatest.truncate(EFFECTS);
    let headings = ["item", "in", "most in", "when", "chance", "", "mean", "", "count", "note"];
    let mut sheet = Sheet::new(headings.map(|heading| (heading, Align::Left)));
    for (table, change, tables) in &greatest {
        let names = [subject(&change.subject), count(*tables, "table"), table.name.to_string(), when(change)];
        sheet.row(names.into_iter().chain(cells(&change.detail)));
    }
    let mut rest = format!("`--all` shows {}", count(changes(diff).count() - greatest.len(), "more change"));
    let skipped = diff.tables.iter().filter(|table| !table.compared).count();
    rest.extend(
        (skipped > 0).then(|| format!(", and compares the other {} that the edits reach", count(skipped, "table"))),
    );
    let sampled = diff.tables.iter().filter(|table| !table.complete).count() - skipped;
    rest.extend((sampled > 0).then(|| format!(". In {}, only samples were compared", count(sampled, "table"))));
    (sheet, rest + ".")
}
