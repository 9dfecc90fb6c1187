//! A diff for people: as text, and as Markdown.

use std::sync::Arc;

use super::digest;
use super::edits::Edit;
use crate::number::Number;
use crate::odds::diff::{Change, Detail, Diff, Fate, Subject, TableDiff};
use crate::odds::{Figure, Summary, show};

use crate::text::grid::Align;
use crate::text::sheet::{self, Sheet};
use crate::text::words::{count, printable, some_of};

/// The most cases of one item that are shown without `--all`.
const CASES: usize = 10;
/// The same, of the settings and of the names in a list.
const NAMES: usize = 30;

pub(super) fn write(diff: &Diff, edits: &[Edit], markdown: bool, all: bool) -> String {
    let line = |text: &str| if markdown { sheet::markdown(&text.replace('`', "")) } else { printable(text) } + "\n";
    let section = |heading: &str, sheet: Sheet| {
        if markdown { format!("### {}\n{}", line(heading), sheet.markdown()) } else { line(heading) + &sheet.text() }
    };
    let mut parts = vec![line(&headline(diff))];
    parts.extend(sentences(diff, if all { usize::MAX } else { NAMES }).iter().map(|note| line(note)));
    if !all && digest::is_long(diff) {
        let (effects, rest) = digest::effects(diff);
        parts.extend(digest::edits(edits).iter().map(|edit| line(edit)));
        parts.extend([section("The largest effects", effects), line(&rest)]);
    } else {
        for table in diff.tables.iter().filter(|table| table.fate != Fate::Rewritten) {
            let changes = changes(table, if all { usize::MAX } else { CASES });
            parts.push(section(&format!("{}{}", table.name, remark(table)), changes));
        }
    }
    let rewritten: Vec<Arc<str>> =
        diff.tables.iter().filter(|table| table.fate == Fate::Rewritten).map(|table| table.name.clone()).collect();
    parts.extend((!rewritten.is_empty()).then(|| {
        line(&format!(
            "Written differently, with the same odds for every item: {}.",
            names(&rewritten, if all { usize::MAX } else { NAMES })
        ))
    }));
    parts.join("\n")
}

/// What changed outside any one table, a sentence each.
pub(crate) fn notes(diff: &Diff) -> Vec<String> {
    sentences(diff, usize::MAX)
}

fn sentences(diff: &Diff, most: usize) -> Vec<String> {
    let lists = [("Now obtainable", &diff.gained), ("No longer obtainable", &diff.lost)];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    let settings = diff.settings.iter().take(most);
    let settings = settings.map(|setting| format!("Changed {}: {} → {}.", setting.what, setting.old, setting.new));
    let rest = diff.settings.len().checked_sub(most).filter(|rest| *rest > 0);
    let rest = rest.map(|rest| format!("`--all` shows {}.", count(rest, "more setting")));
    lists.map(|(title, items)| format!("{title}: {}.", names(items, most))).chain(settings).chain(rest).collect()
}

fn names(all: &[Arc<str>], most: usize) -> String {
    if all.len() <= most { all.join(", ") } else { some_of(all, most) }
}

pub(crate) fn headline(diff: &Diff) -> String {
    let tables = |fate| diff.tables.iter().filter(|table| table.fate == fate).count();
    let words = [
        (Fate::Changed, "changed"),
        (Fate::Added, "added"),
        (Fate::Removed, "removed"),
        (Fate::Unsure, "may have changed"),
    ];
    let found = words
        .into_iter()
        .filter(|(fate, _)| tables(*fate) > 0)
        .map(|(fate, words)| format!("{} {words}", count(tables(fate), "table")));
    let settings = (!diff.settings.is_empty()).then(|| format!("{} changed", count(diff.settings.len(), "setting")));
    match (diff.is_empty(), diff.tables.is_empty()) {
        (true, true) => "No change in the odds.".to_owned(),
        (true, false) => "No change in any item's odds.".to_owned(),
        (false, _) => found.chain(settings).collect::<Vec<_>>().join(", ") + ".",
    }
}

pub(crate) fn remark(table: &TableDiff) -> &'static str {
    match table.fate {
        Fate::Added => " (added)",
        Fate::Removed => " (removed)",
        _ if !table.compared => " (it rolls an edited table, and was not compared: `--all` does that)",
        Fate::Unsure if table.changes.is_empty() => {
            " (edited: the samples agree, but there are too many cases to compare them all)"
        }
        _ if !table.complete => " (at samples of its inputs: there are too many cases to compare them all)",
        _ => "",
    }
}

fn changes(table: &TableDiff, most: usize) -> Sheet {
    let mut sheet =
        Sheet::new(["item", "when", "chance", "", "mean", "", "count", "note"].map(|heading| (heading, Align::Left)));
    for changes in table.changes.chunk_by(|left, right| left.subject == right.subject) {
        // The greatest changes are the ones to keep, and they stay in the order of their inputs.
        let mut shown: Vec<_> = changes.iter().enumerate().collect();
        shown.sort_by_cached_key(|(_, change)| std::cmp::Reverse(greatness(change)));
        shown.truncate(most);
        shown.sort_by_key(|(position, _)| *position);
        let mut name = subject(&changes[0].subject);
        for (_, change) in shown {
            sheet.row([std::mem::take(&mut name), when(change)].into_iter().chain(cells(&change.detail)));
        }
        if changes.len() > most {
            sheet.row([String::new(), format!("and {}", count(changes.len() - most, "more case"))]);
        }
    }
    sheet
}

pub(super) fn when(change: &Change) -> String {
    change.inputs.iter().map(|(name, values)| format!("{name}={values}")).collect::<Vec<_>>().join(" ")
}

/// By what factor the mean moved, up or down. A gain or a loss is the greatest, and ties go to the larger mean.
pub(super) fn greatness(change: &Change) -> (bool, Number, Number) {
    let Detail::Odds(odds) = &change.detail else { return (false, Number::ONE, Number::ZERO) };
    let (old, new) = (odds[0].mean.high(), odds[1].mean.high());
    let is_whole = old.is_zero() || new.is_zero();
    (is_whole, if is_whole { Number::ONE } else { (old / new).max(new / old) }, old + new)
}

pub(crate) fn subject(subject: &Subject) -> String {
    match subject {
        Subject::Item(item) => item.to_string(),
        Subject::Rolled(item, property, value) => format!("{item} with {property} = {value}"),
        Subject::LongRun(item) => format!("{item} in the long run"),
        Subject::Everything => "all drops together".to_owned(),
        Subject::State => "the state after a roll".to_owned(),
    }
}

pub(crate) fn cells(detail: &Detail) -> [String; 6] {
    let note = |text: String| std::array::from_fn(|at| if at == 5 { text.clone() } else { String::new() });
    match detail {
        Detail::Odds(odds) => {
            let [old, new] = &**odds;
            let range = |odds: &Summary| show::range(&odds.least, &odds.most);
            let (chance, mean) = (moved(&old.chance, &new.chance, true), moved(&old.mean, &new.mean, false));
            match [old, new].map(|odds| odds.most.is_zero()) {
                [true, _] => [chance, "gained".to_owned(), mean, String::new(), range(new), String::new()],
                [_, true] => [chance, "lost".to_owned(), mean, String::new(), range(old), String::new()],
                _ => {
                    let counts = if range(old) == range(new) {
                        range(new)
                    } else {
                        format!("{} → {}", range(old), range(new))
                    };
                    [
                        chance,
                        factor(&old.chance, &new.chance),
                        mean,
                        factor(&old.mean, &new.mean),
                        counts,
                        String::new(),
                    ]
                }
            }
        }
        Detail::Outcome(outcome, chances) => note(format!("{outcome}: {}", moved(&chances[0], &chances[1], true))),
        Detail::Unknown => note("edited, but too large to compare exactly".to_owned()),
    }
}

/// `25% → 2.5%`, with as many digits as it takes to see the difference.
fn moved(old: &Figure, new: &Figure, chance: bool) -> String {
    let usual = [old, new].map(if chance { show::percent } else { show::amount });
    if old == new {
        return usual[1].clone();
    }
    let (scale, unit) = if chance { (100, "%") } else { (1, "") };
    let longer = [8, 16, 32]
        .into_iter()
        .map(|digits| [old, new].map(|figure| show::digits(&(figure * &scale.into()), digits) + unit));
    std::iter::once(usual.clone()).chain(longer).find(|[old, new]| old != new).unwrap_or(usual).join(" → ")
}

/// `×2` or `÷10`.
fn factor(old: &Figure, new: &Figure) -> String {
    let (sign, factor) = if new.high() > old.high() { ("×", new.divide(old)) } else { ("÷", old.divide(new)) };
    let mut digits =
        factor.iter().flat_map(|factor| [show::amount(factor), show::digits(factor, 8), show::digits(factor, 16)]);
    let found = digits.find(|text| text.trim_start_matches("≈ ") != "1").filter(|_| old != new);
    found.map(|text| format!("{sign}{}", text.trim_start_matches("≈ "))).unwrap_or_default()
}
