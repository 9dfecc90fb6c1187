//! A roll in stages, as ten pulls are. Between stages, the states that a kind of drop cannot tell
//! apart are merged, which leaves far fewer ways through the whole roll.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{ALL_STEPS, Haul, MOST_STATES, Machine, Move, Stepper, Trail};
use crate::odds::budget::OverBudget;
use crate::odds::chain::Row;
use crate::odds::distribution::Extent;
use crate::odds::graph::NodeId;
use crate::odds::inquiry::{Inquiry, Reading};
use crate::odds::{Case, Figure, Summary};

/// Pairs of a stage and a state.
const MOST_PLACES: usize = 5 * MOST_STATES;
/// Moves that putting the stages together may take, for all kinds of drop.
pub(super) const MOST_MOVES: usize = 500_000;

/// A machine of which so many moves make one roll.
pub(super) struct Staged<R> {
    pub machine: Machine<R>,
    pub stages: usize,
    /// The states that a roll can start from.
    pub starts: usize,
    pub trail: Trail,
}

impl<R: Eq + std::hash::Hash> Staged<R> {
    /// None if the table has no stages, or they cannot be followed.
    pub(super) fn explore(
        inquiry: &Inquiry,
        case: &Case,
        read: &dyn Fn(&Reading, NodeId) -> Result<R, OverBudget>,
    ) -> Option<Self> {
        let lines = inquiry.stages(case)?;
        let (mut stepper, mut known) = (Stepper::new(inquiry, case), FxHashMap::<_, Vec<Move>>::default());
        let (mut places, mut moves) = (IndexSet::<_, FxBuildHasher>::from_iter([(0, 0)]), Vec::new());
        while let Some(&(stage, state)) = places.get_index(moves.len()) {
            if places.len() > MOST_PLACES || stepper.states.len() > MOST_STATES || stepper.trail.steps > ALL_STEPS {
                return None;
            }
            let key = (lines[stage], state);
            if let Entry::Vacant(unknown) = known.entry(key) {
                unknown.insert(stepper.step(Some(lines[stage]), state, read).ok()?);
            }
            let mut place_of = |state| places.insert_full(((stage + 1) % lines.len(), state)).0;
            moves.push(known[&key].iter().map(|step| Move { to: place_of(step.to), ..step.clone() }).collect());
        }
        let machine = Machine { moves, outcomes: stepper.outcomes.into_iter().collect() };
        let starts = places.iter().filter(|(stage, _)| *stage == 0).count();
        Some(Self { machine, stages: lines.len(), starts, trail: stepper.trail })
    }
}

/// From a goal's chain of stages, its chain of rolls. None if that is cut short, or too large.
pub(crate) fn rows_in_strides(rows: Vec<Row>, stages: usize) -> Option<Vec<Row>> {
    let end = rows.len();
    (end > 0 && rows.iter().flat_map(|row| &row.moves).all(|(to, _)| *to < end)).then_some(())?;
    // Meeting the goal is taken for a drop, after which nothing happens.
    let outcomes =
        [Figure::ZERO, Figure::ONE].map(|chance| Haul { odds: Summary { chance, ..Summary::NOTHING }, counts: None });
    let idle = Row { moves: vec![(end, Figure::ONE)], done: Figure::ZERO };
    let moves = rows.into_iter().chain([idle]).map(|Row { moves, done }| {
        let onward = moves.into_iter().map(|(to, chance)| Move { to, chance, outcome: 0 });
        onward.chain([Move { to: end, chance: done, outcome: 1 }]).collect()
    });
    let merged = Machine { moves: moves.collect(), outcomes: vec![(); 2] }.seen_as(outcomes);
    Some(merged.in_strides(stages, &mut { MOST_MOVES })?.until_first())
}

/// All the ways so far to one state.
struct Ways {
    chance: Figure,
    /// The part of that chance in which nothing has dropped.
    empty: Figure,
    /// The mean, times the chance.
    total: Figure,
    extent: Extent,
}

impl Ways {
    const START: Self = Self { chance: Figure::ONE, empty: Figure::ONE, total: Figure::ZERO, extent: Extent::ZERO };

    fn then(&self, chance: &Figure, odds: &Summary) -> Self {
        Self {
            chance: &self.chance * chance,
            empty: &(&self.empty * chance) * &odds.chance.complement(),
            total: &(&self.total + &(&self.chance * &odds.mean)) * chance,
            extent: self.extent.plus(&Extent { least: odds.least.clone(), most: odds.most.clone() }),
        }
    }

    fn join(&mut self, other: &Self) {
        self.chance = &self.chance + &other.chance;
        self.empty = &self.empty + &other.empty;
        self.total = &self.total + &other.total;
        self.extent = Extent::either([(true, &self.extent), (true, &other.extent)].into_iter());
    }

    fn haul(&self) -> Option<Haul> {
        let chance = self.empty.divide(&self.chance)?.as_chance().complement();
        let Extent { least, most } = self.extent.clone();
        Some(Haul { odds: Summary { chance, mean: self.total.divide(&self.chance)?, least, most }, counts: None })
    }
}

impl Machine<Haul> {
    /// The machine of which one move is so many of these. None if that takes more moves than are `left`.
    pub(super) fn in_strides(&self, stages: usize, left: &mut usize) -> Option<Self> {
        let starts = self.starts(stages, left)?;
        let (mut moves, mut outcomes) = (Vec::new(), IndexSet::<_, FxBuildHasher>::default());
        for start in &starts {
            let mut now = BTreeMap::from([(*start, Ways::START)]);
            for _ in 0..stages {
                for (state, ways) in std::mem::take(&mut now) {
                    for step in &self.moves[state] {
                        let onward = ways.then(&step.chance, &self.outcomes[step.outcome].odds);
                        now.entry(step.to).and_modify(|ways: &mut Ways| ways.join(&onward)).or_insert(onward);
                    }
                }
            }
            let row = now.iter().map(|(end, ways)| {
                let outcome = outcomes.insert_full(ways.haul()?).0;
                Some(Move { to: starts.get_index_of(end)?, chance: ways.chance.as_chance(), outcome })
            });
            moves.push(row.collect::<Option<_>>()?);
        }
        let whole = Self { moves, outcomes: outcomes.into_iter().collect() };
        Some(whole.seen_as(whole.outcomes.iter().cloned()))
    }

    /// Where strides start. It counts their moves with no arithmetic, so that a refusal is quick.
    fn starts(&self, stages: usize, left: &mut usize) -> Option<IndexSet<usize, FxBuildHasher>> {
        let (mut starts, mut done) = (IndexSet::from_iter([0]), 0);
        while let Some(&start) = starts.get_index(done) {
            let mut now = BTreeSet::from([start]);
            for _ in 0..stages {
                *left = left.checked_sub(now.iter().map(|state| self.moves[*state].len()).sum())?;
                now = now.iter().flat_map(|state| &self.moves[*state]).map(|step| step.to).collect();
            }
            starts.extend(now);
            done += 1;
        }
        Some(starts)
    }
}
