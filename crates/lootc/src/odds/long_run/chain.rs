//! The states that a table reaches, and how one roll moves between them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{LongRun, NoLongRun};
use crate::model::{Model, StateId, TableId, Variable};
use crate::odds::budget::{OverBudget, STEPS};
use crate::odds::chain::Matrix;
use crate::odds::fold::{Chance, Tally};
use crate::odds::inquiry::{Inquiry, Reading};
use crate::odds::memory::Memory;
use crate::odds::roll::{state_of, summarise};
use crate::odds::unroll::Precision;
use crate::odds::{Case, Figure, Kind, Selection, Split, Summaries};

/// For all the states together.
const ALL_STEPS: u64 = 4 * STEPS;

pub(super) struct Chain {
    /// The first is where it starts.
    pub states: Vec<State>,
    pub open: BTreeSet<Variable>,
    pub steps: u64,
}

pub(super) struct State {
    pub odds: Summaries,
    pub moves: Vec<Move>,
}

pub(super) struct Move {
    pub to: usize,
    pub chance: Figure,
    /// The chance of each kind of drop, given this move.
    pub drops: Tally<Kind, Chance>,
}

enum Stop {
    /// More state has to be followed.
    Follow(BTreeSet<StateId>),
    Failed(NoLongRun),
}

impl Chain {
    pub(super) fn explore(
        model: &Model,
        table: TableId,
        case: &Case,
        selection: &Selection,
        split: Split,
    ) -> Result<Self, NoLongRun> {
        let reads = &model[table].reads;
        let states = reads.states().into_iter().chain(selection.reads().states());
        let start = case.clone().or_defaults(model, states.map(Variable::State));
        let mut followed = BTreeSet::new();
        loop {
            let inquiry = Inquiry::new(model, table, selection, split).following(followed.clone());
            let ignored: BTreeSet<_> = reads.sets_state.difference(&followed).copied().collect();
            let mut start = start.clone();
            ignored.iter().for_each(|state| start.remove(Variable::State(*state)));
            match Self::follow(&inquiry, start, &ignored, followed.is_empty()) {
                Ok(chain) => return Ok(chain),
                Err(Stop::Follow(more)) => followed.extend(more),
                Err(Stop::Failed(reason)) => return Err(reason),
            }
        }
    }

    fn follow(inquiry: &Inquiry, start: Case, ignored: &BTreeSet<StateId>, stateless: bool) -> Result<Self, Stop> {
        let mut chain = Self { states: Vec::new(), open: BTreeSet::new(), steps: 0 };
        let mut numbers = FxHashMap::from_iter([(start.clone(), 0)]);
        let mut cases = vec![start];
        while let Some(case) = cases.get(chain.states.len()).cloned() {
            let answer = match inquiry.attempt(&case, STEPS, Precision::Exact, read) {
                Ok(answer) => answer,
                Err(OverBudget) if !ignored.is_empty() => return Err(Stop::Follow(ignored.clone())),
                Err(OverBudget) if stateless => inquiry.ask(&case, 0, read),
                Err(OverBudget) => return Err(Stop::Failed(NoLongRun::TooLarge)),
            };
            let (odds, exits) = answer.value;
            let carried = exits.iter().flat_map(|(exit, ..)| &exit.cells).flat_map(|(_, known)| &known.causes);
            chain.open.extend(answer.open.into_iter().chain(carried.map(|cause| cause.variable)));
            let needed: BTreeSet<_> =
                ignored.iter().filter(|id| chain.open.contains(&Variable::State(**id))).copied().collect();
            if !needed.is_empty() {
                return Err(Stop::Follow(needed));
            }
            let unsure =
                || if chain.open.is_empty() { NoLongRun::TooLarge } else { NoLongRun::Open(chain.open.clone()) };
            if let Some(failure) = &answer.failure {
                return Err(Stop::Failed(if chain.open.is_empty() {
                    NoLongRun::Mistake(failure.into())
                } else {
                    unsure()
                }));
            }
            let mut moves = Vec::new();
            for (exit, chance, drops) in exits {
                let state = state_of(&exit).filter(|_| chance.is_positive() || chain.open.is_empty());
                let state = state.ok_or_else(|| Stop::Failed(unsure()))?;
                let next = state.iter().fold(case.clone(), |next, (variable, value)| next.with(variable, value));
                let to = *numbers.entry(next).or_insert_with_key(|next| {
                    cases.push(next.clone());
                    cases.len() - 1
                });
                moves.push(Move { to, chance, drops });
            }
            chain.steps += answer.steps + odds.len() as u64;
            chain.states.push(State { odds, moves });
            if cases.len() > LongRun::MOST_STATES || chain.steps > ALL_STEPS {
                return Err(Stop::Failed(NoLongRun::TooLarge));
            }
        }
        Ok(chain)
    }

    pub(super) fn matrix(&self) -> Matrix {
        self.states
            .iter()
            .map(|state| state.moves.iter().map(|step| (step.to, step.chance.clone())).collect())
            .collect()
    }
}

type Exit = (Memory, Figure, Tally<Kind, Chance>);

fn read(reading: &Reading) -> Result<(Summaries, Vec<Exit>), OverBudget> {
    let exits = reading
        .flow
        .iter()
        .map(|branch| Ok((branch.exit.clone(), branch.chance.clone(), reading.tally_of(branch.node)?)));
    Ok((summarise(reading)?, exits.collect::<Result<_, _>>()?))
}
