//! Compares two versions of a table in one case.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Detail, Subject};
use crate::model::{Comparison, Variable};
use crate::odds::{Case, Counts, Figure, Kind, LongRun, Roll, Selection, Split, Summaries, Summary};

pub(super) type Finding = (Subject, Detail);

#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub roll: Roll<'a>,
    pub selection: &'a Selection,
}

impl Side<'_> {
    fn name(&self, kind: &Kind) -> Arc<str> {
        kind.item.map(|item| self.roll.model[item].about.name.clone()).unwrap_or_default()
    }

    fn by_name(&self, summaries: Summaries) -> BTreeMap<Arc<str>, (Kind, Summary)> {
        summaries.into_iter().map(|(kind, summary)| (self.name(&kind), (kind, summary))).collect()
    }

    /// The odds of each item with each value of a property.
    fn by_value(&self, property: &str) -> BTreeMap<(Arc<str>, String), Summary> {
        let model = self.roll.model;
        let found = model.properties().find(|(_, found)| &*found.about.name == property);
        let summaries = self.roll.split(self.selection, Split { property: found.map(|(id, _)| id), ..Split::ITEMS });
        let value = |kind: &Kind| {
            kind.value
                .zip(found)
                .map_or("none".to_owned(), |(value, (_, found))| model.show(&value.into(), found.domain.ty))
        };
        summaries
            .unwrap_or_default()
            .into_iter()
            .map(|(kind, summary)| ((self.name(&kind), value(&kind)), summary))
            .collect()
    }
}

fn differ(old: &Figure, new: &Figure) -> Option<bool> {
    old.satisfies(Comparison::NotEqual, new)
}

/// None if they are known to be equal.
fn of_summaries(old: &Summary, new: &Summary) -> Option<Detail> {
    let figures =
        [(&old.chance, &new.chance), (&old.mean, &new.mean), (&old.least, &new.least), (&old.most, &new.most)];
    let answers = figures.map(|(old, new)| differ(old, new));
    if answers.contains(&Some(true)) {
        return Some(Detail::Odds(Box::new([old.clone(), new.clone()])));
    }
    answers.contains(&None).then_some(Detail::Unknown)
}

fn of_counts(counts: [Option<Counts>; 2]) -> Option<Detail> {
    let [Some(old), Some(new)] = counts else { return Some(Detail::Unknown) };
    let count = old.first_difference(&new)?;
    Some(Detail::Outcome(
        format!("exactly {count}"),
        Box::new([old, new].map(|counts| counts.chance_between(count, count).into())),
    ))
}

/// Whether the chance, the mean and the ends leave room for only one distribution.
fn tells_all(summary: &Summary) -> bool {
    summary.mean == &summary.chance * &summary.most
        || summary.mean == summary.chance
        || (&summary.most - &summary.least).is_one()
}

/// The keys of both maps, each with its value on either side.
fn paired<K: Ord + Clone, V>([mut old, mut new]: [BTreeMap<K, V>; 2]) -> Vec<(K, [Option<V>; 2])> {
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).cloned().collect();
    keys.into_iter().map(|key| (key.clone(), [old.remove(&key), new.remove(&key)])).collect()
}

/// Each item's chance, mean and range.
pub(super) fn main_figures(sides: [Side; 2]) -> Vec<Finding> {
    let items =
        paired(sides.map(|side| side.by_name(side.roll.split(side.selection, Split::ITEMS).unwrap_or_default())));
    let findings = items.into_iter().filter_map(|(name, found)| {
        let [old, new] = found.map(|found| found.map_or(Summary::NOTHING, |(_, summary)| summary));
        Some((Subject::Item(name), of_summaries(&old, &new)?))
    });
    findings.collect()
}

pub(super) fn in_one_roll(sides: [Side; 2]) -> Vec<Finding> {
    let items =
        paired(sides.map(|side| side.by_name(side.roll.split(side.selection, Split::ITEMS).unwrap_or_default())));
    let (mut findings, mut alike, mut means) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (name, found) in items {
        let [old, new] = found.map(|found| found.unwrap_or((Kind::default(), Summary::NOTHING)));
        match of_summaries(&old.1, &new.1) {
            Some(detail) => findings.push((Subject::Item(name.clone()), detail)),
            None if tells_all(&old.1) => {}
            None => alike.push((name.clone(), [old.0, new.0])),
        }
        means.insert(name, [old.1.mean, new.1.mean]);
    }
    if !alike.is_empty() {
        let [old, new] = [0, 1].map(|at| {
            let kinds: Vec<_> = alike.iter().map(|(_, kinds)| &kinds[at]).collect();
            let items: BTreeSet<_> = kinds.iter().filter_map(|kind| kind.item).collect();
            sides[at].roll.counts_by(
                &Selection { items: Some(items.into_iter().collect()), ..sides[at].selection.clone() },
                Split::ITEMS,
                &kinds,
            )
        });
        for ((name, _), counts) in alike.into_iter().zip(old.into_iter().zip(new)) {
            findings.extend(of_counts(counts.into()).map(|detail| (Subject::Item(name), detail)));
        }
    }
    findings.extend(of_properties(sides, &means));
    findings
}

/// The values whose share of an item's drops has changed. `means` has each item's mean on either side.
fn of_properties(sides: [Side; 2], means: &BTreeMap<Arc<str>, [Figure; 2]>) -> Vec<Finding> {
    let rolled = sides.iter().flat_map(|Side { roll, .. }| {
        roll.model[roll.table].reads.sets_properties.iter().map(|property| roll.model[*property].about.name.clone())
    });
    let mut findings = Vec::new();
    for property in rolled.collect::<BTreeSet<_>>() {
        for ((item, value), found) in paired(sides.map(|side| side.by_value(&property))) {
            let [old, new] = found.map(|found| found.unwrap_or(Summary::NOTHING));
            let Some([old_total, new_total]) = means.get(&item) else { continue };
            let in_step = differ(&(&old.mean * new_total), &(&new.mean * old_total)) == Some(false);
            if !in_step || old_total == new_total {
                findings.extend(
                    of_summaries(&old, &new).map(|detail| (Subject::Rolled(item, property.clone(), value), detail)),
                );
            }
        }
    }
    findings
}

/// All drops as one, which shows when items that came apart now come together.
pub(super) fn together(sides: [Side; 2]) -> Vec<Finding> {
    let [old, new] = sides.map(|side| side.roll.total(side.selection).unwrap_or(Summary::NOTHING));
    let counts = || if tells_all(&old) { None } else { of_counts(sides.map(|side| side.roll.counts(side.selection))) };
    of_summaries(&old, &new).or_else(counts).map(|detail| (Subject::Everything, detail)).into_iter().collect()
}

/// The first change of state whose chance differs.
pub(super) fn next_states(sides: [Side; 2]) -> Vec<Finding> {
    let moves = sides.map(|Side { roll, .. }| {
        let mut moves = BTreeMap::<String, Figure>::new();
        for (after, chance) in roll.next_states()? {
            let moved = after.iter().filter(|(state, value)| roll.case.value(*state) != Some(*value.start()));
            let moved: Case = moved.map(|(state, value)| (state, *value.start())).collect();
            let words = if moved.is_empty() { "no change".to_owned() } else { moved.show(roll.model) };
            moves.insert(words, chance);
        }
        Some(moves)
    });
    let [Some(old), Some(new)] = moves else { return vec![(Subject::State, Detail::Unknown)] };
    let moves = paired([old, new])
        .into_iter()
        .map(|(words, chances)| (words, chances.map(|chance| chance.unwrap_or(Figure::ZERO))));
    let details = moves.filter_map(|(words, [old, new])| match differ(&old, &new) {
        Some(false) => None,
        Some(true) => Some(Detail::Outcome(words, Box::new([old, new]))),
        None => Some(Detail::Unknown),
    });
    details.take(1).map(|detail| (Subject::State, detail)).collect()
}

/// Each side starts from its own first values.
pub(super) fn in_the_long_run(sides: [Side; 2]) -> Vec<Finding> {
    let runs = sides.map(|side| {
        let Roll { model, table, case, .. } = side.roll;
        let inputs: Vec<_> = case
            .iter()
            .map(|(variable, _)| variable)
            .filter(|variable| matches!(variable, Variable::Input(_)))
            .collect();
        LongRun::new(model, table, &case.only(&inputs), side.selection, Split::ITEMS)
            .map(|run| side.by_name(run.summaries()))
    });
    let [Ok(old), Ok(new)] = runs else { return Vec::new() };
    let findings = paired([old, new]).into_iter().filter_map(|(name, found)| {
        let [old, new] = found.map(|found| found.map_or(Summary::NOTHING, |(_, summary)| summary));
        Some((Subject::LongRun(name), of_summaries(&old, &new).filter(|detail| *detail != Detail::Unknown)?))
    });
    findings.collect()
}
