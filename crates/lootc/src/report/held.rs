//! Chooses what the page holds of each table, and works it out.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::data::{self, Whole, Within, is_false};
use super::pools::Pools;
use super::view::{Depth, Subject, View};
use super::{catalogue, thinning, waits};
use crate::model::{Action, Expr, ItemId, Model, TableId, Variable};
use crate::number::Number;
use crate::odds::{Best, Case, MOST_STATES, Memo, Roll, Selection, Space, Summary, diff, sources_among};
use crate::parallel;
use crate::pipeline::Analysis;
use crate::query::cases::carries_state;

/// The rows of all the usual cases. Tables that do not fit get no odds.
const USUAL_ROWS: usize = 1_500_000;
/// The tables share what their usual cases leave of these rows, and one takes no more than the next.
const ALL_ROWS: usize = 400_000;
const MOST_ROWS: usize = 20_000;
const MOST_CASES: usize = 1_000;
/// A table whose usual case takes the odds engine more steps than this gets no other.
const CASE_STEPS: u64 = 60_000;
/// The most items of one table whose best case is searched for. Items with equal odds count as one.
const MOST_SEARCHES: usize = 16;
/// The states of all one table's long runs. Each total has a run of its own.
const LONG_RUN_STATES: usize = 8_200;
/// About how many moves between states a long run may have.
const LONG_RUN_MOVES: usize = 200_000;
/// Tables that are worked out together share what they roll. Their exact figures are then let go.
const CHUNK: usize = 32;
const CHUNKS_AT_ONCE: usize = 16;

/// `V` is a view, or its position in the pools.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Held<V> {
    cases: Vec<(Vec<Within>, V)>,
    #[serde(skip_serializing_if = "is_false")]
    complete: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    best: Vec<(u32, usize)>,
    #[serde(skip_serializing_if = "is_false")]
    unsearched: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    elsewhere: Vec<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    long_runs: Vec<(Vec<Within>, V)>,
}

/// One for each of `tables`.
pub(super) fn all(analysis: &Analysis, tables: &[TableId], pools: &mut Pools) -> Vec<Held<usize>> {
    let model = &analysis.model;
    let twins = diff::twins(model, tables);
    let mut room = USUAL_ROWS;
    let fits = |(position, table): &(usize, &TableId)| {
        let left = room.checked_sub(analysis.proofs.tables[table.index()].drops.len());
        left.filter(|_| twins[*position] == *position).map(|left| room = left).is_some()
    };
    let mut distinct: Vec<_> = tables.iter().enumerate().filter(fits).map(|(_, table)| *table).collect();
    distinct.sort_by_cached_key(|table| arguments(model, *table));
    let held = each(analysis, &distinct, ALL_ROWS.saturating_sub(USUAL_ROWS - room), pools);
    let held: BTreeMap<_, _> = distinct.into_iter().zip(held).collect();
    twins.iter().map(|twin| held.get(&tables[*twin]).cloned().unwrap_or_default()).collect()
}

/// The constants that a table passes to others. Tables that pass the same have the most work to share.
fn arguments(model: &Model, table: TableId) -> Vec<&Number> {
    let mut constants = Vec::new();
    model[table].each_action(&mut |action| {
        if let Action::Roll { arguments, .. } = action {
            constants.extend(arguments.iter().filter_map(Expr::as_constant));
        }
    });
    // A table that is copied in place passes its arguments on many times.
    constants.sort();
    constants.dedup();
    constants
}

fn combinations<'a>(model: &Model, variables: impl IntoIterator<Item = &'a Variable>) -> u64 {
    let ends = variables.into_iter().map(|variable| Case::default().ends(model, *variable));
    ends.map(|(least, most)| most.abs_diff(least).saturating_add(1)).fold(1, u64::saturating_mul)
}

/// They share `rows`, each by how many its cases could fill.
fn each(analysis: &Analysis, tables: &[TableId], rows: usize, pools: &mut Pools) -> Vec<Held<usize>> {
    let model = &analysis.model;
    let drops = |table: &TableId| analysis.proofs.tables[table.index()].drops.len() as u64;
    let need = |table: &TableId| {
        let cases = combinations(model, &model[*table].reads.variables);
        (drops(table) + 1).saturating_mul(cases).min(MOST_ROWS as u64)
    };
    let needs: u64 = tables.iter().map(need).sum();
    let share = |table: &TableId| if rows == 0 { 0 } else { drops(table) + 1 + rows as u64 * need(table) / needs };
    let chunks: Vec<_> = tables.chunks(CHUNK.min(tables.len().div_ceil(CHUNKS_AT_ONCE)).max(1)).collect();
    let mut held = Vec::new();
    for chunks in chunks.chunks(CHUNKS_AT_ONCE) {
        let measured = parallel::map(chunks, |chunk| {
            let memo = Memo::default();
            let one = |table: &TableId| {
                measure(analysis, Subject { model, table: *table, memo: &memo }, MOST_ROWS.min(share(table) as usize))
            };
            chunk.iter().map(one).collect::<Vec<_>>()
        });
        for Held { cases, complete, best, unsearched, elsewhere, long_runs } in measured.into_iter().flatten() {
            let [cases, long_runs] =
                [cases, long_runs].map(|cases| cases.into_iter().map(|(at, view)| (at, pools.add(view))).collect());
            held.push(Held { cases, complete, best, unsearched, elsewhere, long_runs });
        }
    }
    held
}

/// `rows` is the table's share of the page.
fn measure(analysis: &Analysis, subject @ Subject { model, table, memo }: Subject, rows: usize) -> Held<View> {
    let space = Space::of_table(model, table);
    let drops = analysis.proofs.tables[table.index()].drops.iter().copied().filter(|item| model[*item].active);
    let (mut cases, mut complete, mut searched, mut long_runs) = (Vec::new(), true, true, Vec::new());
    if let Some(usual) = space.example(&Case::default()) {
        let depth = match rows {
            0 => Depth::Items,
            _ if drops.clone().count() > rows => Depth::Totals,
            _ => Depth::Everything,
        };
        let (steps, first) = (memo.steps(), subject.view(&usual, depth));
        // Bounds mean that the engine spent its whole budget, as it would on each further case.
        let is_costly = memo.steps() - steps > CASE_STEPS || first.rows.iter().any(|row| !row.summary.is_exact());
        let most = if is_costly { 0 } else { MOST_CASES.min(rows / (first.rows.len() + first.parts.len() + 1)) };
        let mut chooser = Chooser { subject, space: &space, usual: &usual, depth, cases: Vec::new() };
        complete = chooser.cover(first, most);
        searched = complete || most > 0 && chooser.add_best(drops.clone());
        cases = chooser.cases;
        if carries_state(model, table) && moves(subject, &space, &usual) <= LONG_RUN_MOVES {
            long_runs = runs(subject, &space, &usual);
        }
    }
    let sets = catalogue::sets(model, table);
    let (complete, searched) = (complete && sets.is_empty(), searched && sets.is_empty());
    let best = best_cases(&cases);
    let within = |(case, view)| {
        let empty = sets.iter().map(|_| Within::Only(Whole(0)));
        (data::within(model, &case, &space.variables).into_iter().chain(empty).collect(), view)
    };
    Held {
        elsewhere: drops.filter(|item| !searched && !best.contains_key(item)).map(|item| item.0).collect(),
        best: best.into_iter().filter(|(_, case)| *case > 0).map(|(item, case)| (item.0, case)).collect(),
        cases: cases.into_iter().map(within).collect(),
        complete,
        unsearched: !searched,
        long_runs: long_runs.into_iter().map(within).collect(),
    }
}

fn includes(model: &Model, outer: &Case, inner: &Case) -> bool {
    outer.iter().all(|(variable, values)| {
        let (least, most) = inner.ends(model, variable);
        values.contains(&least) && values.contains(&most)
    })
}

/// Of equally good cases, the earliest.
fn best_cases(cases: &[(Case, View)]) -> BTreeMap<ItemId, usize> {
    let merit = |odds: &Summary| (odds.chance.low().clone(), odds.mean.low().clone());
    let mut best = BTreeMap::<ItemId, (usize, &Summary)>::new();
    for (case, (_, view)) in cases.iter().enumerate() {
        for row in view.rows.iter().chain(&view.parts) {
            if best.get(&row.subject).is_none_or(|(_, so_far)| merit(&row.summary) > merit(so_far)) {
                best.insert(row.subject, (case, &row.summary));
            }
        }
    }
    best.into_iter().map(|(item, (case, _))| (item, case)).collect()
}

struct Chooser<'a> {
    subject: Subject<'a>,
    space: &'a Space<'a>,
    usual: &'a Case,
    depth: Depth,
    /// The first has the usual values.
    cases: Vec<(Case, View)>,
}

impl Chooser<'_> {
    /// Holds about `most` cases, and tells whether they are all that there are.
    fn cover(&mut self, first: View, most: usize) -> bool {
        let (subject, space, usual, depth) = (self.subject, self.space, self.usual, self.depth);
        if space.variables.is_empty() || most == 0 {
            self.cases.push((usual.clone(), first));
            return space.variables.is_empty();
        }
        let (open, ask) = (|case: &Case| subject.open(case), |case: &Case| subject.view(case, depth));
        let cover = thinning::cover(space, usual, most, open, ask);
        self.cases = cover.cases;
        match self.cases.iter().position(|(case, _)| includes(space.model, case, usual)) {
            Some(position) => self.cases[..=position].rotate_right(1),
            None => self.cases.insert(0, (usual.clone(), first)),
        }
        for variable in space.variables.iter().copied().filter(|_| !cover.complete) {
            let line = thinning::along(space, usual, variable, (most / 2 / space.variables.len()).max(2), open, ask);
            let line: Vec<_> = line.into_iter().filter(|(case, _)| !self.holds(case)).collect();
            self.cases.extend(line);
            // A `require` may tie a value to other values than the usual ones.
            for value in thinning::stops(space, usual, variable, 2) {
                let is_held =
                    |(case, _): &(Case, _)| case.iter().all(|(it, values)| it != variable || values.contains(&value));
                if self.cases.len() < 2 * most && !self.cases.iter().any(is_held) {
                    self.add(&Case::default().with(variable, value..=value));
                }
            }
        }
        cover.complete
    }

    fn holds(&self, wanted: &Case) -> bool {
        self.cases.iter().any(|(case, _)| includes(self.space.model, case, wanted))
    }

    /// Holds some combination in the case.
    fn add(&mut self, case: &Case) {
        if let Some(example) = self.space.example(case).filter(|example| !self.holds(example)) {
            let view = self.subject.view(&example, self.depth);
            self.cases.push((example, view));
        }
    }

    /// Adds the odds engine's best case for each item, unless they are too many. Tells whether none can be better.
    fn add_best(&mut self, items: impl Iterator<Item = ItemId>) -> bool {
        let mut odds: BTreeMap<_, Vec<_>> = items.map(|item| (item, Vec::new())).collect();
        for (case, (_, view)) in self.cases.iter().enumerate() {
            for row in view.rows.iter().chain(&view.parts) {
                odds.entry(row.subject).or_default().push((case, &row.summary));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        let unlike: Vec<_> =
            odds.iter().filter(|(_, odds)| odds.is_empty() || seen.insert(*odds)).map(|(item, _)| *item).collect();
        let Subject { model, table, .. } = self.subject;
        if unlike.len() > MOST_SEARCHES {
            return false;
        }
        let mut is_proved = true;
        for item in unlike {
            let found = sources_among(model, [table], &Selection::item(item), &Case::default()).unwrap_or_default();
            found.list.first().into_iter().for_each(|best| self.add(&best.example));
            is_proved &= found.abridged.values().all(|best| *best == Best::Proved);
        }
        is_proved
    }
}

/// A guess at the size of a long run, which costs one roll: as if every state had as many ways on as the usual one.
fn moves(Subject { model, table, memo }: Subject, space: &Space, usual: &Case) -> usize {
    let states = space.variables.iter().filter(|it| matches!(it, Variable::State(_)));
    let states = combinations(model, states).min(MOST_STATES as u64) as usize;
    states * Roll::new(model, table, usual).sharing(memo).next_states().map_or(1, |ways| ways.len())
}

/// Long runs for some inputs from the initial state, and from other states if there is room.
fn runs(subject: Subject, space: &Space, usual: &Case) -> Vec<(Case, View)> {
    let Ok((first, states)) = waits::long_run(subject, usual) else { return Vec::new() };
    let most = MOST_CASES.min(LONG_RUN_STATES / (states * (1 + first.totals.len())).max(1));
    let most = most.min(MOST_ROWS / 4 / first.rows.len().max(1));
    let read = &subject.model[subject.table].reads.variables;
    let (inputs, state): (Vec<_>, Vec<_>) =
        space.variables.iter().copied().partition(|it| matches!(it, Variable::Input(_)));
    let points = |given: &Case, most| {
        let open = |_: &Case| BTreeSet::clone(read);
        thinning::cover(&space.clone().given(given), usual, most, open, Case::clone)
    };
    let mut cases = points(&Case::default(), most);
    if !cases.complete {
        cases = points(&usual.only(&state), most / 2);
        cases.cases.extend(points(&usual.only(&inputs), most - cases.cases.len()).cases);
    }
    let others = cases.cases.into_iter().filter_map(|(case, _)| {
        let example = space.example(&case)?;
        let view = if example == *usual { first.clone() } else { waits::long_run(subject, &example).ok()?.0 };
        Some((case, view))
    });
    let mut runs: Vec<_> = others.collect();
    runs.push((usual.clone(), first));
    runs
}
