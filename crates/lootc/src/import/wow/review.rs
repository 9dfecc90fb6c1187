//! What an admin should know of the database, and of what the rules leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{self, Row, Target};
use super::{Database, REFERENCE, SUFFIX};
use crate::import::output::{NOTES_FILE, Note};
use crate::import::problem::{Parsed, Problem};
use crate::number::Number;
use crate::text::number::show_chance;
use crate::text::words::{count, some_of};

/// References inside references.
const DEEPEST: usize = 64;
const NOT_MODELLED: &str = "not modelled: the `conditions` table, the server's drop rates, the limit of 18 stacks, \
    and the core's leaving out of a group's row whose item has dropped already";

/// The gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Overfull,
    Starved,
    Dangling,
    Skipped,
    Ignored,
    GroupedReference,
    Unused,
    Encoding,
}

impl Kind {
    /// For so many cases.
    fn summary(self, cases: usize) -> String {
        let (noun, what) = match self {
            Self::Overfull => ("group", "past 100%, where the last rows are cut short"),
            Self::Starved => ("group", "whose chances leave nothing for the equal-share rows"),
            Self::Dangling => ("reference", "to an entry or group that is not there, giving nothing"),
            Self::Skipped => ("row", "that the core skips"),
            Self::Ignored => ("reference", "with a value that the core ignores"),
            Self::GroupedReference => {
                ("reference", "with a GroupId, rolled alone and for that group of the entry only; later cores differ")
            }
            Self::Unused => ("reference table", "that nothing here rolls, left out of the rules"),
            Self::Encoding => ("file", "not in Unicode"),
        };
        format!("{} {what}", count(cases, noun))
    }

    fn note(self, text: String) -> Note {
        if self <= Self::Skipped { Note::Warning(text) } else { Note::Remark(text) }
    }
}

#[derive(Default)]
pub(super) struct Findings(BTreeMap<Kind, Vec<String>>);

fn place(template: &str, row: &Row) -> String {
    format!("{template}{SUFFIX}, Entry {}, Item {} (row {})", row.entry, row.item, row.number)
}

/// The rows that a reference runs, if there is such an entry and group.
pub(super) fn referred(database: &Database, target: Target) -> Option<Vec<&Row>> {
    database.get(REFERENCE)?.get(&target.entry)?.part(target.group)
}

pub(super) fn exists(database: &Database, target: Target) -> bool {
    let entry = database.get(REFERENCE).and_then(|entries| entries.get(&target.entry));
    entry.is_some_and(|entry| target.group.is_none_or(|group| entry.groups.contains_key(&group)))
}

impl Findings {
    fn add(&mut self, kind: Kind, text: String) {
        self.0.entry(kind).or_default().push(text);
    }

    pub(super) fn encoding(&mut self, file: &str, legacy: Option<&str>) {
        legacy.into_iter().for_each(|encoding| self.add(Kind::Encoding, format!("{file} is read as {encoding}")));
    }

    pub(super) fn skipped(&mut self, template: &str, row: &Row, why: &str) {
        self.add(Kind::Skipped, format!("{}: skipped, as {why}", place(template, row)));
    }

    /// The reference entries and groups that some table rolls.
    pub(super) fn follow_references(&self, database: &Database) -> Parsed<BTreeSet<Target>> {
        let mut rolled = BTreeSet::new();
        for (template, entries) in database.iter().filter(|(template, _)| *template != REFERENCE) {
            for row in entries.values().flat_map(entry::Entry::rows) {
                follow(database, template, row, &mut Vec::new(), &mut rolled)?;
            }
        }
        Ok(rolled)
    }

    pub(super) fn review(&mut self, database: &Database, rolled: &BTreeSet<Target>) {
        let rolled: BTreeSet<_> = rolled.iter().map(|target| target.entry).collect();
        for (template, entries) in database {
            for (id, entry) in entries {
                entry.groups.values().for_each(|group| self.group(template, group));
                entry.rows().for_each(|row| self.reference(database, template, row));
                if template == REFERENCE && !rolled.contains(id) {
                    self.add(Kind::Unused, format!("{template}{SUFFIX}, Entry {id}: nothing rolls it"));
                }
            }
        }
    }

    /// Modes are seldom on together, so a group is judged in its fullest single one.
    fn group(&mut self, template: &str, group: &[Row]) {
        let used = group.iter().fold(0, |used, row| used | row.modes);
        let modes = (0..16).map(|bit| 1u16 << bit).filter(|mode| used & mode != 0);
        let totals: Vec<_> = modes.map(|mode| (entry::total(group, mode), mode)).collect();
        let place = |mode: u16| {
            let mode = if used == mode { String::new() } else { format!(", in LootMode {mode}") };
            format!("{template}{SUFFIX}, Entry {}, GroupId {}{mode}", group[0].entry, group[0].group)
        };
        let there = |mode: u16| group.iter().filter(move |row| row.modes & mode != 0);
        if let Some((total, mode)) = totals.iter().filter(|(total, _)| *total > Number::ONE).max() {
            let (mut left, mut losses) = (Number::ONE, Vec::new());
            for row in there(*mode).filter(|row| !row.shares_the_rest()) {
                let gets = (&row.chance).min(&left).clone();
                left -= &gets;
                if gets < row.chance {
                    losses.push(format!(
                        "Item {} gets {} of its {}",
                        row.item,
                        show_chance(&gets),
                        show_chance(&row.chance)
                    ));
                }
            }
            let text =
                format!("{}: the chances add up to {}, so {}", place(*mode), show_chance(total), some_of(losses, 12));
            // The worst come first: most are past 100% only by rounding.
            let all = self.0.entry(Kind::Overfull).or_default();
            all.insert(if *total > crate::number::ratio(101, 100) { 0 } else { all.len() }, text);
        }
        let starved = |(total, mode): &(Number, u16)| {
            let items: Vec<_> =
                there(*mode).filter(|row| row.shares_the_rest()).map(|row| format!("Item {}", row.item)).collect();
            (*total >= Number::ONE && !items.is_empty())
                .then(|| format!("{}: nothing is left for {}", place(*mode), some_of(items, 12)))
        };
        totals.iter().find_map(starved).into_iter().for_each(|text| self.add(Kind::Starved, text));
    }

    fn reference(&mut self, database: &Database, template: &str, row: &Row) {
        let Some(target) = row.target() else { return };
        let mut add = |kind, text: String| self.add(kind, format!("{}: {text}", place(template, row)));
        match target.group {
            _ if !exists(database, Target { group: None, ..target }) => {
                add(Kind::Dangling, format!("{REFERENCE}{SUFFIX} has no Entry {}", target.entry));
            }
            Some(group) if !exists(database, target) => {
                add(
                    Kind::Dangling,
                    format!(
                        "its GroupId runs only group {group} of reference {}, which has no such group",
                        target.entry
                    ),
                );
            }
            Some(group) if row.reference > 0 => {
                add(Kind::GroupedReference, format!("runs group {group} of reference {}", target.entry))
            }
            _ => {}
        }
        if row.needs_quest {
            add(Kind::Ignored, "QuestRequired does nothing on a reference".to_owned());
        }
        if row.least != row.most {
            add(Kind::Ignored, format!("MinCount is {}, but a reference runs MaxCount times: {}", row.least, row.most));
        }
    }

    /// A line for each kind, with its first case.
    pub(super) fn in_brief(&self) -> Vec<Note> {
        let brief = |(kind, cases): (&Kind, &Vec<String>)| {
            kind.note(format!("{}; first: {}", kind.summary(cases.len()), cases[0]))
        };
        let more = self.0.values().any(|cases| cases.len() > 1).then(|| format!("{NOTES_FILE} lists every case"));
        self.0.iter().map(brief).chain([NOT_MODELLED.to_owned()].into_iter().chain(more).map(Note::Remark)).collect()
    }

    pub(super) fn in_full(&self) -> Vec<Note> {
        let summaries = self.0.iter().map(|(kind, cases)| kind.note(kind.summary(cases.len())));
        let cases = self.0.iter().flat_map(|(kind, cases)| cases.iter().map(|case| kind.note(case.clone())));
        summaries.chain([Note::Remark(NOT_MODELLED.to_owned())]).chain(cases).collect()
    }
}

fn follow(
    database: &Database,
    template: &str,
    row: &Row,
    path: &mut Vec<Target>,
    rolled: &mut BTreeSet<Target>,
) -> Parsed<()> {
    let Some(target) = row.target().filter(|target| row.most > 0 && !rolled.contains(target)) else { return Ok(()) };
    let Some(rows) = referred(database, target) else { return Ok(()) };
    if let Some(start) = path.iter().position(|above| *above == target) {
        let cycle: Vec<_> = path[start..].iter().chain([&target]).map(|target| target.entry.to_string()).collect();
        return Err(Problem::new(
            place(template, row),
            format!("these references roll one another in a cycle: {}", cycle.join(" → ")),
        ));
    }
    if path.len() >= DEEPEST {
        return Err(Problem::new(
            place(template, row),
            format!("references roll one another more than {DEEPEST} deep"),
        ));
    }
    path.push(target);
    rows.into_iter().try_for_each(|row| follow(database, REFERENCE, row, path, rolled))?;
    path.pop();
    rolled.insert(target);
    Ok(())
}
