//! The database as rules.

use std::collections::{BTreeMap, BTreeSet};

use super::entry::{self, Entry, Row, Target};
use super::{Database, REFERENCE, SUFFIX, review};
use crate::import::output::File;
use crate::import::writer::{self, Line, braces};
use crate::number::Number;
use crate::text::number::show_chance;

const QUEST: &str = "on_quest";

/// Only what a table mentions is declared, so nothing is unused.
struct Printer<'a> {
    database: &'a Database,
    rolled: &'a BTreeSet<Target>,
    items: BTreeSet<u32>,
    modes: u16,
    has_quests: bool,
}

/// The files, and how many items they declare.
pub(super) fn drafts(database: &Database, rolled: &BTreeSet<Target>) -> (Vec<File>, usize) {
    let mut printer = Printer { database, rolled, items: BTreeSet::new(), modes: 0, has_quests: false };
    let mut drafts = Vec::new();
    for (template, entries) in database {
        let tables: Vec<_> = match template.as_str() {
            REFERENCE => rolled.iter().map(|target| printer.reference(*target, &entries[&target.entry])).collect(),
            _ => {
                let table = |(id, entry)| writer::table(&format!("{template}/{id}"), false, &printer.body(entry, None));
                entries.iter().map(table).collect()
            }
        };
        drafts.extend(writer::files(
            &format!("{template}{SUFFIX}"),
            &format!("Imported from {template}{SUFFIX}."),
            tables,
        ));
    }
    let items = printer.items.iter().map(|id| writer::item(&format!("item_{id}"), &[("id", id.to_string())]));
    drafts.extend(writer::files("items", "The items that can drop, with their ids in item_template.", items));
    let modes = bits(printer.modes).map(|mode| {
        writer::input(&format!("LootMode {mode} is on."), &format!("mode_{mode}"), "bool", &(mode == 1).to_string())
    });
    let quest = printer
        .has_quests
        .then(|| writer::input("The player is on the quest that a row's item is for.", QUEST, "bool", "false"));
    drafts.extend(writer::files("inputs", "What the server tells a roll.", quest.into_iter().chain(modes)));
    (drafts, printer.items.len())
}

fn bits(modes: u16) -> impl Iterator<Item = u16> {
    (0..u16::BITS).map(|bit| 1 << bit).filter(move |mode| modes & mode != 0)
}

fn name(target: Target) -> String {
    let group = target.group.map(|group| format!("/group_{group}")).unwrap_or_default();
    format!("{REFERENCE}/{}{group}", target.entry)
}

impl Printer<'_> {
    fn reference(&mut self, target: Target, entry: &Entry) -> String {
        let body = match target.group {
            Some(group) => {
                let part = self.group(&entry.groups[&group]);
                self.in_modes(vec![part])
            }
            None => self.body(entry, Some(target.entry)),
        };
        writer::table(&name(target), true, &body)
    }

    /// `reference` is the entry's id, if it is one. A group of it that has a table of its own is rolled.
    fn body(&mut self, entry: &Entry, reference: Option<u32>) -> String {
        let alone = entry
            .alone
            .iter()
            .map(|row| (Some(row.modes), self.line(row, writer::chance(&row.chance), false).to_string()));
        let mut parts: Vec<_> = alone.collect();
        for (group, rows) in &entry.groups {
            parts.push(match reference.map(|entry| Target { entry, group: Some(*group) }) {
                Some(own) if self.rolled.contains(&own) => (None, writer::roll(&name(own))),
                _ => self.group(rows),
            });
        }
        self.in_modes(parts)
    }

    /// A block of lines, each for the modes beside it. Neighbours for the same modes share one `if`.
    fn in_modes(&mut self, parts: Vec<(Option<u16>, String)>) -> String {
        let run = |run: &[(Option<u16>, String)]| {
            let lines = writer::lines(&run.iter().map(|(_, line)| line).collect::<Vec<_>>());
            match run[0].0 {
                Some(modes) => writer::when(&self.any_of(modes), &braces(&lines)),
                None => lines,
            }
        };
        let runs: Vec<_> = parts.chunk_by(|above, below| above.0 == below.0).map(run).collect();
        if runs.is_empty() { "{}".to_owned() } else { braces(&writer::lines(&runs)) }
    }

    fn any_of(&mut self, modes: u16) -> String {
        self.modes |= modes;
        bits(modes).map(|mode| format!("mode_{mode}")).collect::<Vec<_>>().join(" or ")
    }

    /// The pick, and the modes that it is for if all its rows agree.
    fn group(&mut self, rows: &[Row]) -> (Option<u16>, String) {
        let common = Some(rows[0].modes).filter(|modes| rows.iter().all(|row| row.modes == *modes));
        let (equal, stated): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.shares_the_rest());
        let mut lines = Vec::new();
        // What the rows so far take, by their modes.
        let mut taken: BTreeMap<u16, Number> = BTreeMap::new();
        for row in stated {
            let left = Number::ONE - taken.get(&row.modes).unwrap_or(&Number::ZERO);
            let share = (&row.chance).min(&left).clone();
            let mut line = match share == Number::ZERO {
                true => self.never(row),
                false => {
                    let odds = self.share(&share, left, row.modes, &taken);
                    self.line(row, Some(odds), true)
                }
            };
            line.condition = (common.is_none() && !line.is_off).then(|| self.any_of(row.modes));
            lines.push(line);
            *taken.entry(row.modes).or_default() += share;
        }
        let is_full = common.is_some() && entry::total(rows, u16::MAX) >= Number::ONE;
        let mut equals = Vec::new();
        for row in equal {
            let line = if is_full { self.never(row) } else { self.line(row, None, true) };
            equals.push(Line { condition: common.is_none().then(|| self.any_of(row.modes)), ..line });
        }
        match (lines.is_empty(), equals.is_empty()) {
            _ if is_full => lines.append(&mut equals),
            (true, _) => lines = equals,
            (false, true) => lines.push(Line::rest(writer::NOTHING)),
            (false, false) if common.is_some() => {
                lines.extend(equals.into_iter().map(|line| Line { odds: Some(writer::REST.to_owned()), ..line }));
            }
            // A pick of shares needs a `rest:` row that is there in every mode.
            (false, false) => lines.push(Line::rest(writer::pick("1", &writer::lines(&equals)))),
        }
        (common, writer::pick("1", &writer::lines(&lines)))
    }

    /// A row's share: less than it asks for, if rows of other modes come first and those are on too.
    fn share(&mut self, share: &Number, left: Number, own: u16, taken: &BTreeMap<u16, Number>) -> String {
        let others: Vec<_> = taken.iter().filter(|(modes, _)| **modes != own).collect();
        if others.iter().fold(share.clone(), |total, (_, taken)| total + *taken) <= left {
            return show_chance(share);
        }
        let less: String = others
            .into_iter()
            .map(|(modes, taken)| format!(" - (if {} then {} else 0%)", self.any_of(*modes), show_chance(taken)))
            .collect();
        format!("clamp({}{less}, 0%, {})", show_chance(&left), show_chance(share))
    }

    /// A row that its group leaves nothing for, as a comment.
    fn never(&self, row: &Row) -> Line {
        let action = row.target().map_or_else(|| format!("item_{}", row.item), |target| writer::roll(&name(target)));
        Line {
            is_off: true,
            remark: Some("its group is full".to_owned()),
            ..Line::new(writer::chance(&row.chance), action)
        }
    }

    fn line(&mut self, row: &Row, odds: Option<String>, is_in_group: bool) -> Line {
        let mut line = Line { remark: row.comment.clone(), ..Line::new(odds, writer::NOTHING) };
        match row.target() {
            Some(target) if !review::exists(self.database, target) => {
                (line.remark, line.is_off) = (Some(format!("there is no {}", name(target))), !is_in_group);
            }
            Some(_) if row.most == 0 => line.is_off = !is_in_group,
            Some(target) => line.action = writer::repeated(&row.most.to_string(), writer::roll(&name(target))),
            None => {
                self.items.insert(row.item);
                self.has_quests |= row.needs_quest;
                line.action = writer::drop(&format!("item_{}", row.item), &writer::range(row.least, row.most));
                match row.needs_quest {
                    true if is_in_group => line.action = writer::only_if(QUEST, &line.action),
                    true => line.condition = Some(QUEST.to_owned()),
                    false => {}
                }
            }
        }
        line
    }
}
