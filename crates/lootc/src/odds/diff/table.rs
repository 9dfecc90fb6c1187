//! Compares two versions of a table over the combinations that both allow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::compare::{Finding, Side, in_one_roll, in_the_long_run, main_figures, next_states, together};
use super::joint::Joint;
use super::shape::{Shaper, Shapes};
use super::{Change, Detail, Fate, Subject, everything};
use crate::model::{ItemId, Model, TableId, Variable};
use crate::odds::{Case, Memo, Roll, Selection, Space, Split, set_cases, show_values};

/// The most cases that are compared one by one; and the samples that are taken past that.
const CASES: usize = 1_200;
const SAMPLES: usize = 40;
/// The most items of a table that are looked at one at a time.
const ITEMS: usize = 200;
/// The most contents of its sets that are tried.
const FILLINGS: usize = 200;

type Found = Vec<(Subject, Case, Detail)>;

/// A table's fate, its changes, and whether every case was compared.
pub(super) type Comparison = (Fate, Vec<Change>, bool);

pub(super) struct Pair<'a> {
    joint: &'a Joint<'a>,
    tables: [TableId; 2],
    /// Of the old rules' own variables, and of the joint ones.
    spaces: [Space<'a>; 2],
    memo: &'a Memo,
}

impl<'a> Pair<'a> {
    pub(super) fn new(joint: &'a Joint, tables: [TableId; 2], memo: &'a Memo) -> Self {
        let old = Space::of_table(joint.old, tables[0]);
        let both =
            Space::of_table_and(&joint.model, tables[1], old.variables.iter().map(|variable| joint.twin(*variable)));
        Self { joint, tables, spaces: [old, both], memo }
    }

    pub(super) fn compare(&self) -> Comparison {
        let (mut found, mut complete) = self.items(&Shapes::default());
        let all = [everything(), everything()];
        let reads = [0, 1].map(|side| &self.models()[side][self.tables[side]].reads);
        if reads.iter().any(|reads| !reads.sets_state.is_empty()) {
            complete &= self.state(&mut found);
        }
        if found.is_empty() {
            let (cases, every) = self.cases(&all);
            found = self.each(&cases, &all, together);
            complete &= every;
        }
        // So far the sets were empty. Some other contents are tried, but never all.
        if reads.iter().any(|reads| !reads.sets.is_empty() || !reads.changes_sets.is_empty()) {
            let fillings = self
                .usual()
                .filter(|_| found.is_empty())
                .map(|usual| set_cases(&self.joint.model, self.tables[1], &all[1], &usual, FILLINGS).0);
            let each = fillings.iter().flat_map(|cases| cases.chunks(1)).map(|case| self.each(case, &all, in_one_roll));
            found.extend(each.into_iter().find(|found| !found.is_empty()).unwrap_or_default());
            complete = false;
        }
        self.conclude(found, complete)
    }

    /// Only the main figures of some items, in the usual case.
    pub(super) fn glance(&self, selections: &[Selection; 2]) -> Comparison {
        self.conclude(self.each(self.usual().as_slice(), selections, main_figures), false)
    }

    fn usual(&self) -> Option<Case> {
        self.spaces[1].example(&Case::default())
    }

    fn conclude(&self, found: Found, complete: bool) -> Comparison {
        let fate = match found.iter().any(|(.., detail)| *detail != Detail::Unknown) {
            true => Fate::Changed,
            false if complete && found.is_empty() => Fate::Rewritten,
            false => Fate::Unsure,
        };
        (fate, gather(&self.spaces[1], found, complete), complete)
    }

    fn models(&self) -> [&'a Model; 2] {
        [self.joint.old, &self.joint.model]
    }

    fn items(&self, shapes: &Shapes) -> (Found, bool) {
        let Some(edited) = self.edited_items(shapes) else { return self.of_items(&[everything(), everything()]) };
        let selections = |items: &[[Option<ItemId>; 2]]| {
            [0, 1].map(|side| {
                let ids: BTreeSet<_> = items.iter().filter_map(|ids| ids[side]).collect();
                Selection { items: Some(ids.into_iter().collect()), ..everything() }
            })
        };
        let (found, complete) = self.of_items(&selections(&edited));
        if complete || edited.len() == 1 {
            return (found, complete);
        }
        // Together they hang on too many inputs, but each alone may not.
        let each = edited.chunks(1).map(|item| self.of_items(&selections(item)));
        each.fold((Vec::new(), true), |(mut found, complete), (more, all)| {
            found.extend(more);
            (found, complete && all)
        })
    }

    /// The items whose own lines differ, by their ids on each side; unless there are too many to look at.
    fn edited_items(&self, shapes: &Shapes) -> Option<Vec<[Option<ItemId>; 2]>> {
        let mut items = BTreeMap::<&Arc<str>, [Option<ItemId>; 2]>::new();
        for (side, model) in self.models().into_iter().enumerate() {
            if model[self.tables[side]].reads.adds_parts {
                return None;
            }
            for (item, _) in Roll::new(model, self.tables[side], &Case::default()).rough_items() {
                items.entry(&model[item].about.name).or_default()[side] = Some(item);
            }
        }
        let differ = |group: &[[Option<ItemId>; 2]]| {
            let shape = |side: usize| {
                let ids = Vec::from_iter(BTreeSet::from_iter(group.iter().filter_map(|ids| ids[side])));
                Shaper::new(self.models()[side], shapes).only(self.tables[side], &ids).table(self.tables[side])
            };
            group.iter().any(|ids| ids.contains(&None)) || shape(0) != shape(1)
        };
        (items.len() <= ITEMS).then_some(())?;
        // Each test goes through the whole table, and most edits touch few items, so they are found by halves.
        let items = Vec::from_iter(items.into_values());
        let (mut waiting, mut edited) = (vec![&items[..]], Vec::new());
        while let Some(group) = waiting.pop() {
            match group {
                _ if group.is_empty() || !differ(group) => {}
                [only] => edited.push(*only),
                _ => waiting.extend(<[_; 2]>::from(group.split_at(group.len() / 2)).into_iter().rev()),
            }
        }
        Some(edited)
    }

    fn of_items(&self, selections: &[Selection; 2]) -> (Found, bool) {
        let (cases, complete) = self.cases(selections);
        (self.each(&cases, selections, in_one_roll), complete)
    }

    /// Cases in each of which both sides have one answer; or samples, and false.
    fn cases(&self, selections: &[Selection; 2]) -> (Vec<Case>, bool) {
        let [old, both] = &self.spaces;
        let open = |side: usize, case: &Case| {
            let (model, table) = (self.models()[side], self.tables[side]);
            let rolled = model[table].reads.sets_properties.iter().copied().map(Some);
            let splits = rolled.chain([None]).map(|property| Split { property, ..Split::ITEMS });
            splits
                .flat_map(|split| Roll::new(model, table, case).sharing(self.memo).open(&selections[side], split))
                .collect::<BTreeSet<_>>()
        };
        let regions = both.regions(CASES, |case| match self.joint.in_old(case, &old.variables) {
            Err(variables) => variables,
            Ok(None) => BTreeSet::new(),
            Ok(Some(before)) => {
                let unsure =
                    old.allows(&before).err().filter(|_| old.size(&before) <= CASES as u128).unwrap_or_default();
                open(0, &before)
                    .into_iter()
                    .chain(unsure)
                    .map(|variable| self.joint.twin(variable))
                    .chain(open(1, case))
                    .collect()
            }
        });
        regions.map_or_else(|| (self.samples(), false), |regions| (regions, true))
    }

    /// Samples at the breakpoints of both versions.
    fn samples(&self) -> Vec<Case> {
        let [old, both] = &self.spaces;
        let usual = both.example(&Case::default()).unwrap_or_default();
        let carried = old.samples(SAMPLES).into_iter().map(|sample| {
            let values = sample.iter().map(|(variable, values)| (self.joint.twin(variable), values));
            values.fold(usual.clone(), |case, (twin, values)| {
                let known = both.model.slot(twin).is_some_and(|slot| slot.domain.contains(*values.start()));
                if known { case.with(twin, values) } else { case }
            })
        });
        let cases: BTreeSet<_> =
            carried.filter(|case| both.allows(case) == Ok(true)).chain(both.samples(SAMPLES)).collect();
        cases.into_iter().collect()
    }

    fn each(&self, cases: &[Case], selections: &[Selection; 2], compare: impl Fn([Side; 2]) -> Vec<Finding>) -> Found {
        let old = &self.spaces[0];
        let mut found = Vec::new();
        for case in cases {
            let Ok(Some(before)) = self.joint.in_old(case, &old.variables) else { continue };
            if old.allows(&before) != Ok(false) {
                let side = |side: usize, case| Side {
                    roll: Roll::new(self.models()[side], self.tables[side], case).sharing(self.memo),
                    selection: &selections[side],
                };
                found.extend(
                    compare([side(0, &before), side(1, case)])
                        .into_iter()
                        .map(|(subject, detail)| (subject, case.clone(), detail)),
                );
            }
        }
        found
    }

    /// Compares where a roll leaves the state, and what that means in the long run. False if it took samples.
    fn state(&self, found: &mut Found) -> bool {
        let (both, everything) = (&self.spaces[1], Default::default());
        let every = both.every(4 * CASES);
        let complete = every.is_some();
        let moved = self.each(&every.unwrap_or_else(|| self.samples()), &everything, next_states);
        let states: Vec<_> =
            both.variables.iter().copied().filter(|variable| matches!(variable, Variable::State(_))).collect();
        let mut starts =
            both.clone().given(&Case::default().or_defaults(both.model, states.iter().copied())).samples(8);
        starts.retain(|case| matches!(self.joint.in_old(case, &self.spaces[0].variables), Ok(Some(_))));
        for (subject, mut case, detail) in self.each(&starts, &everything, in_the_long_run) {
            states.iter().for_each(|state| case.remove(*state));
            found.push((subject, case, detail));
        }
        found.extend(moved);
        complete
    }
}

/// Puts findings in order, and joins the cases of equal ones.
pub(super) fn gather(space: &Space, found: Found, join: bool) -> Vec<Change> {
    let mut by_subject = BTreeMap::<_, Vec<_>>::new();
    found.into_iter().for_each(|(subject, case, detail)| by_subject.entry(subject).or_default().push((case, detail)));
    let model = space.model;
    let mut changes = Vec::new();
    for (subject, cases) in by_subject {
        let single = |(case, _): &(Case, Detail)| space.size(case) == 1;
        for (case, detail) in if join || !cases.iter().all(single) { space.join(cases) } else { cases } {
            let inputs = case.iter().map(|(variable, values)| {
                (model.variable_name(variable).to_owned(), show_values(model, model.variable_type(variable), values))
            });
            let sets = case.sets().filter_map(|set| {
                let members: Vec<_> = case.members(set)?.iter().map(|item| &*model[*item].about.name).collect();
                (!members.is_empty()).then(|| (model[set].about.name.to_string(), members.join(",")))
            });
            changes.push(Change { subject: subject.clone(), inputs: inputs.chain(sets).collect(), detail });
        }
    }
    changes
}
