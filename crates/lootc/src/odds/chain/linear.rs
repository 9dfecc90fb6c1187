//! Linear equations over the states of a chain, solved by taking states out one at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::order::components;
use super::{Interval, Matrix, Meter, Weight};
use crate::number::{Number, bits};
use crate::odds::Figure;

/// For floating point, where the only cost is the fill.
const FLOAT_WORK: u64 = 30_000_000;
/// For fractions whose length looks hopeless, since they often cancel.
const TRIAL_WORK: u64 = 300_000;

/// Something that can be worked out in either kind of number.
pub(super) trait Problem {
    type Answer;
    fn solve<T: Weight>(&self, meter: &Meter) -> Option<Self::Answer>;
}

/// The answer in fractions if `work` is enough, and otherwise bounds. None if even those take too long.
pub(super) fn solve<P: Problem>(problem: &P, matrix: &Matrix, work: u64) -> Option<P::Answer> {
    let meter = Meter::new(FLOAT_WORK);
    let bounds = problem.solve::<Interval>(&meter);
    let operations = FLOAT_WORK - meter.left();
    let longest = |row: &Vec<(usize, Figure)>| row.iter().map(|(_, chance)| bits(chance.low()) as u64).max();
    let length: u64 = matrix.iter().filter_map(longest).sum();
    let is_likely = operations.saturating_mul(Meter::cost(length / 2)) / 16 <= work;
    let work = if is_likely { work } else { work.min(TRIAL_WORK + 8 * operations) };
    (operations * Meter::cost(0) <= work).then(|| problem.solve::<Number>(&Meter::new(work))).flatten().or(bounds)
}

/// A state as it was taken out of its component.
struct Pivot<T> {
    state: usize,
    sojourn: T,
    /// Its moves to the states that were left.
    onward: Vec<(usize, T)>,
    /// The mean visits to it that each visit to one of those brings.
    feeds: Vec<(usize, T)>,
}

/// A chain that a walk is sure to leave, in a form that gives sums over the walk.
pub(super) struct Factored<T> {
    /// Each component's pivots, before those of all that it leads to.
    blocks: Vec<Vec<Pivot<T>>>,
    /// The moves that leave a component.
    across: Matrix<T>,
}

impl<T: Weight> Factored<T> {
    /// `leaves` is the chance of leaving the chain from each state.
    pub(super) fn new(matrix: Matrix<T>, mut leaves: Vec<T>, meter: &Meter) -> Option<Self> {
        let (components, component_of) = components(&matrix);
        let (mut rows, mut across) = (Vec::new(), Vec::new());
        let mut sources = vec![BTreeSet::new(); matrix.len()];
        for (from, row) in matrix.into_iter().enumerate() {
            let (inner, outer): (Vec<_>, Vec<_>) =
                row.into_iter().partition(|(to, _)| component_of[*to] == component_of[from]);
            leaves[from] = T::total(outer.iter().map(|(_, chance)| chance).chain([&leaves[from]]), meter)?;
            inner.iter().filter(|(to, _)| *to != from).for_each(|(to, _)| _ = sources[*to].insert(from));
            rows.push(BTreeMap::from_iter(inner));
            across.push(outer);
        }
        let mut left = Remainder { gone: vec![false; rows.len()], rows, sources, leaves };
        let blocks = components.iter().map(|states| left.eliminate(states, meter)).collect::<Option<_>>()?;
        Some(Self { blocks, across })
    }

    /// From each state, the mean sum of `values` over the states that the walk visits.
    pub(super) fn sums(&self, mut values: Vec<T>, meter: &Meter) -> Option<Vec<T>> {
        for block in self.blocks.iter().rev() {
            for pivot in block {
                gather(&mut values, pivot.state, &self.across[pivot.state], meter)?;
            }
            block.iter().try_for_each(|pivot| scatter(&mut values, pivot.state, &pivot.feeds, meter))?;
            for pivot in block.iter().rev() {
                gather(&mut values, pivot.state, &pivot.onward, meter)?;
                values[pivot.state] = values[pivot.state].times(&pivot.sojourn, meter)?;
            }
        }
        Some(values)
    }

    /// The mean number of visits to each state, for walks that start as `visits` says.
    pub(super) fn visits(&self, mut visits: Vec<T>, meter: &Meter) -> Option<Vec<T>> {
        for block in &self.blocks {
            for pivot in block {
                visits[pivot.state] = visits[pivot.state].times(&pivot.sojourn, meter)?;
                scatter(&mut visits, pivot.state, &pivot.onward, meter)?;
            }
            block.iter().rev().try_for_each(|pivot| gather(&mut visits, pivot.state, &pivot.feeds, meter))?;
            block.iter().try_for_each(|pivot| scatter(&mut visits, pivot.state, &self.across[pivot.state], meter))?;
        }
        Some(visits)
    }
}

fn gather<T: Weight>(values: &mut [T], state: usize, links: &[(usize, T)], meter: &Meter) -> Option<()> {
    let mut sum = std::mem::replace(&mut values[state], T::NONE);
    links.iter().try_for_each(|(other, weight)| sum.gain(&values[*other], weight, meter))?;
    values[state] = sum;
    Some(())
}

fn scatter<T: Weight>(values: &mut [T], state: usize, links: &[(usize, T)], meter: &Meter) -> Option<()> {
    let own = values[state].clone();
    links.iter().try_for_each(|(other, weight)| values[*other].gain(&own, weight, meter))
}

/// The moves within components, among the states that are still there.
struct Remainder<T> {
    rows: Vec<BTreeMap<usize, T>>,
    sources: Vec<BTreeSet<usize>>,
    leaves: Vec<T>,
    gone: Vec<bool>,
}

impl<T: Weight> Remainder<T> {
    fn ways_through(&self, state: usize) -> Reverse<(usize, usize)> {
        Reverse((self.sources[state].len() * self.rows[state].len(), state))
    }

    /// The state with the fewest ways through it goes first, which keeps the rows short.
    fn eliminate(&mut self, states: &[usize], meter: &Meter) -> Option<Vec<Pivot<T>>> {
        let mut queue: BinaryHeap<_> = states.iter().map(|state| self.ways_through(*state)).collect();
        let mut pivots = Vec::with_capacity(states.len());
        while let Some(entry @ Reverse((_, state))) = queue.pop() {
            if entry == self.ways_through(state) && !std::mem::replace(&mut self.gone[state], true) {
                let pivot = self.take_out(state, meter)?;
                queue.extend(pivot.feeds.iter().chain(&pivot.onward).map(|(state, _)| self.ways_through(*state)));
                pivots.push(pivot);
            }
        }
        Some(pivots)
    }

    fn take_out(&mut self, state: usize, meter: &Meter) -> Option<Pivot<T>> {
        let mut row = std::mem::take(&mut self.rows[state]);
        let (stays, leaves) = (row.remove(&state).unwrap_or(T::NONE), self.leaves[state].clone());
        let sojourn = if stays.is_none() {
            T::WHOLE
        } else {
            T::sojourn(&T::total(row.values().chain([&leaves]), meter)?, &stays)?
        };
        let mut feeds = Vec::new();
        for from in std::mem::take(&mut self.sources[state]) {
            let through = self.rows[from].remove(&state)?.times(&sojourn, meter)?;
            self.leaves[from].gain(&through, &leaves, meter)?;
            for (to, chance) in &row {
                self.rows[from].entry(*to).or_insert(T::NONE).gain(&through, chance, meter)?;
                self.sources[*to].extend((*to != from).then_some(from));
            }
            feeds.push((from, through));
        }
        row.keys().for_each(|to| _ = self.sources[*to].remove(&state));
        Some(Pivot { state, sojourn, onward: row.into_iter().collect(), feeds })
    }
}
