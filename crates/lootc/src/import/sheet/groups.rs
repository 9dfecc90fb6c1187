//! Sorts a table's rows into picks and rows that are rolled alone, and makes each pick's shares add up.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::amounts::{Chance, Count};
use super::drops::{Drop, Odds};
use super::options::{Fit, Zero};
use super::reader::Book;
use crate::import::output::Note;
use crate::import::problem::{Answer, Problem};
use crate::number::{self, Number};
use crate::text::number::{decimal, power, show_chance};
use crate::text::words::{count, some_of};

/// The rows of a table that stand under one chance for the whole, or under none.
pub(super) struct Block {
    pub gate: Option<Chance>,
    pub parts: Vec<Part>,
}

/// A row that is rolled alone, or the rows of a pick.
pub(super) struct Part {
    pub is_pick: bool,
    pub rolls: Option<Count>,
    /// Shares add up mode by mode, so there is a pick for each.
    pub mode: Option<usize>,
    pub rows: Vec<Drop>,
}

/// What is said once for all the tables: each is the places where it was met.
#[derive(Default)]
struct Findings {
    zeros: Vec<String>,
    overfull: Vec<(String, Number)>,
    fitted: Vec<String>,
    short: Vec<String>,
    starved: Vec<String>,
    ungrouped: Vec<String>,
    like_picks: Vec<String>,
}

fn share(drop: &Drop) -> Option<&Number> {
    if let (Odds::Chance(chance), false) = (&drop.odds, drop.is_off) { Some(&chance.value) } else { None }
}

impl Part {
    pub(super) fn total_chance(&self) -> Number {
        self.rows.iter().filter_map(share).fold(Number::ZERO, |total, share| total + share)
    }
}

/// Whether rounding each to the places that they are written with could explain how far they are from 100%.
fn nearly_add_up(chances: &[&Number]) -> bool {
    let places = |chance: &&Number| {
        decimal(chance).map_or(12, |text| text.split_once('.').map_or(0, |(_, places)| places.len()))
    };
    let step = power(-(chances.iter().map(places).max().unwrap_or(0).max(2) as isize));
    let slack = (step * Number::from(chances.len()) / Number::from(2)).min(number::ratio(1, 100));
    let total = chances.iter().fold(Number::ZERO, |total, chance| total + *chance);
    chances.len() > 1 && (Number::ONE - &slack..=Number::ONE + &slack).contains(&total)
}

impl Book<'_> {
    /// Each table's blocks.
    pub(super) fn arrange(&mut self) -> Vec<Vec<Block>> {
        let mut findings = Findings::default();
        let mut tables = Vec::new();
        for (table, drops) in std::mem::take(&mut self.tables).into_iter().enumerate() {
            let mut by_gate: IndexMap<_, Vec<Drop>> = IndexMap::new();
            for drop in drops {
                by_gate.entry(drop.gate.as_ref().map(|gate| gate.value.clone())).or_default().push(drop);
            }
            tables.push(by_gate.into_values().map(|drops| self.block(table, drops, &mut findings)).collect());
        }
        self.tell(findings);
        tables
    }

    fn block(&mut self, table: usize, drops: Vec<Drop>, findings: &mut Findings) -> Block {
        let gate = drops[0].gate.clone();
        let (mut parts, mut picks) = (Vec::<Part>::new(), HashMap::new());
        for mut drop in drops {
            let is_weighted = matches!(drop.odds, Odds::Weight(_));
            // A row that always drops leaves no room for others, so it stands beside the pick.
            let joins = self.options.is_one_pick && share(&drop).is_none_or(|share| *share < Number::ONE);
            let is_pick = is_weighted || drop.group.is_some() || joins;
            let (next, earlier_picks) = (parts.len(), picks.len());
            let index = if is_pick { *picks.entry((drop.group.clone(), is_weighted)).or_insert(next) } else { next };
            if index == next {
                let is_stray =
                    is_weighted && drop.group.is_none() && earlier_picks > 0 && !picks.contains_key(&(None, false));
                findings.ungrouped.extend(is_stray.then(|| drop.place.clone()));
                parts.push(Part { is_pick, rolls: drop.rolls, mode: None, rows: Vec::new() });
            }
            match &drop.odds {
                Odds::Weight(weight) => drop.is_off |= *weight == Number::ZERO,
                _ if share(&drop) != Some(&Number::ZERO) => {}
                _ if is_pick && self.options.zero_in_group == Some(Zero::Share) => drop.odds = Odds::Rest,
                _ => {
                    findings
                        .zeros
                        .extend((is_pick && self.options.zero_in_group.is_none()).then(|| drop.place.clone()));
                    drop.is_off = true;
                }
            }
            parts[index].rows.push(drop);
        }
        let alone = parts.iter().filter(|part| !part.is_pick).flat_map(|part| &part.rows).filter_map(share);
        if nearly_add_up(&alone.filter(|chance| **chance < Number::ONE).collect::<Vec<_>>()) {
            findings.like_picks.push(format!("`{}`", self.table_names.entries[table].shown()));
        }
        parts.iter_mut().for_each(|part| self.settle_rolls(part));
        let mut parts: Vec<_> = parts.into_iter().flat_map(|part| self.by_mode(part)).collect();
        parts.iter_mut().filter(|part| part.is_pick).for_each(|part| self.fit(part, findings));
        Block { gate, parts }
    }

    /// A pick's rolls may stand on one of its rows, but `2 x 1/8` speaks for its own row only.
    fn settle_rolls(&mut self, part: &mut Part) {
        part.rolls = part.rows.iter().find_map(|drop| drop.rolls);
        let has_tries = part.rows.iter().any(|drop| matches!(drop.odds, Odds::Chance(Chance { has_tries: true, .. })));
        for drop in part.rows.iter().filter(|drop| drop.rolls != part.rolls && (drop.rolls.is_some() || has_tries)) {
            let problem =
                Problem::new(&drop.place, "this row gives its pick another number of rolls than another row does");
            self.problems.push(problem.help("a `group` column parts a table's rows into several picks"));
        }
    }

    fn by_mode(&self, part: Part) -> Vec<Part> {
        let is_weighted = matches!(part.rows[0].odds, Odds::Weight(_));
        if !part.is_pick || is_weighted || part.rows.iter().all(|drop| drop.when.modes.is_empty()) {
            return vec![part];
        }
        let for_mode = |mode| {
            let mut rows = part.rows.clone();
            rows.retain_mut(|drop| {
                let modes = std::mem::take(&mut drop.when.modes);
                modes.is_empty() || modes.contains(&mode)
            });
            (!rows.is_empty()).then_some(Part { is_pick: true, rolls: part.rolls, mode: Some(mode), rows })
        };
        (0..self.inputs.mode_count()).filter_map(for_mode).collect()
    }

    fn fit(&mut self, part: &mut Part, findings: &mut Findings) {
        let (total, place) = (part.total_chance(), part.rows[0].place.clone());
        let has_rest = part.rows.iter().any(|drop| matches!(drop.odds, Odds::Rest));
        let is_short =
            total < Number::ONE && !has_rest && nearly_add_up(&part.rows.iter().filter_map(share).collect::<Vec<_>>());
        let fit = self.options.group_total.filter(|fit| total > Number::ONE || (is_short && *fit == Fit::Rescale));
        match fit {
            Some(_) => findings.fitted.push(place),
            None if total > Number::ONE => return findings.overfull.push((place, total)),
            None => findings.short.extend(is_short.then_some(place)),
        }
        let mut left = Number::ONE;
        for drop in part.rows.iter_mut().filter(|drop| !drop.is_off) {
            match (&mut drop.odds, fit) {
                (Odds::Chance(chance), Some(Fit::Rescale)) => chance.value = &chance.value / &total,
                (Odds::Chance(_), Some(Fit::Clip)) if left == Number::ZERO => drop.is_off = true,
                (Odds::Chance(chance), Some(Fit::Clip)) => {
                    chance.value = (&chance.value).min(&left).clone();
                    left -= &chance.value;
                }
                (Odds::Rest, _) if total >= Number::ONE => {
                    drop.is_off = true;
                    findings.starved.push(drop.place.clone());
                }
                _ => {}
            }
        }
    }

    fn tell(&mut self, findings: Findings) {
        let others = |all: usize, noun| if all > 1 { format!(" ({} in all)", count(all, noun)) } else { String::new() };
        if let [place, ..] = &findings.zeros[..] {
            let message = format!(
                "does a chance of 0 in a group mean never, or an equal share of the rest?{}",
                others(findings.zeros.len(), "row")
            );
            let answers = [("never", "never"), ("an equal share of the rest", "share")];
            self.problems.push(
                Problem::new(place, message)
                    .answers(answers.map(|(label, value)| Answer::new(label, "zero-in-group", value))),
            );
        }
        for (place, total) in &findings.overfull {
            let message =
                format!("the chances in this row's group add up to {}, and only one can drop", show_chance(total));
            let answers = [("cut the last rows short", "clip"), ("shrink every row in proportion", "rescale")];
            self.problems.push(
                Problem::new(place, message)
                    .answers(answers.map(|(label, value)| Answer::new(label, "group-total", value))),
            );
        }
        if !findings.like_picks.is_empty() {
            self.notes.push(Note::Warning(format!(
                "the chances of {} add up to about 100%, but each row is rolled by itself; if a table gives just one of them, add --one-pick",
                some_of(findings.like_picks, 5)
            )));
        }
        for (places, what) in [
            (findings.fitted, "groups whose chances were changed to add up to 100%"),
            (
                findings.short,
                "groups that fall just short of 100% may give nothing, unless --group-total rescale is given",
            ),
            (findings.starved, "rows that share the rest of a group which leaves none are kept as comments"),
            (findings.ungrouped, "weights with no group make a pick of their own, apart from the group above"),
        ] {
            if !places.is_empty() {
                self.remark(format!("{what}: {}", some_of(places, 3)));
            }
        }
    }
}
