//! One roll after another: the states that a table reaches, and what drops on the way between them.

mod haul;
mod joint;
mod machine;
mod stages;

use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub(super) use haul::{Haul, Hauls};
pub(super) use joint::Joint;
pub(super) use machine::Machine;
pub(super) use stages::rows_in_strides;

use super::budget::{OverBudget, STEPS};
use super::graph::NodeId;
use super::inquiry::{Inquiry, Reading};
use super::memory::Memory;
use super::{Case, Figure, Mistake, Selection};
use crate::model::{Model, TableId, Variable};

/// The most values of the rules' own state that one question follows.
pub const MOST_STATES: usize = 20_000;
/// For all the states of one question together.
pub(super) const ALL_STEPS: u64 = 4 * STEPS;
/// What any look at a state costs.
const OVERHEAD: u64 = 20;

/// Why rolls cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The table reaches more states than [`MOST_STATES`], or they take too many steps.
    TooLarge,
    /// Which states it reaches depends on these inputs, which the case leaves open.
    Open(BTreeSet<Variable>),
    Mistake(Mistake),
}

/// One way that a roll can go. It surely can happen.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Move {
    pub to: usize,
    pub chance: Figure,
    /// What drops, given this move, as a position among the outcomes.
    pub outcome: usize,
}

/// What the steps of a question have met and cost.
#[derive(Clone, Debug, Default)]
pub(super) struct Trail {
    /// The inputs that the case leaves open and that the figures may depend on.
    pub open: BTreeSet<Variable>,
    pub steps: u64,
}

/// Numbers states and outcomes as it meets them. It starts in state 0.
pub(super) struct Stepper<'a, R> {
    pub inquiry: &'a Inquiry<'a>,
    pub case: &'a Case,
    pub states: IndexSet<Memory, FxBuildHasher>,
    pub outcomes: IndexSet<R, FxBuildHasher>,
    pub trail: Trail,
}

/// The case, with the initial value of any state that it does not give.
pub(super) fn starting(model: &Model, table: TableId, case: &Case, selections: &[Selection]) -> Case {
    let states = selections.iter().flat_map(|selection| selection.reads_from(model, table).states());
    case.clone().or_defaults(model, states.map(Variable::State))
}

impl<'a, R: Eq + Hash> Stepper<'a, R> {
    pub(super) fn new(inquiry: &'a Inquiry<'a>, case: &'a Case) -> Self {
        let states = IndexSet::from_iter([inquiry.start(case)]);
        Self { inquiry, case, states, outcomes: IndexSet::default(), trail: Trail::default() }
    }

    /// Through the whole roll, or through the stage of one line.
    pub(super) fn step(
        &mut self,
        stage: Option<usize>,
        state: usize,
        read: &dyn Fn(&Reading, NodeId) -> Result<R, OverBudget>,
    ) -> Result<Vec<Move>, Halt> {
        let branches = |reading: &Reading| {
            let each = reading.flow.iter().map(|it| Ok((it.exit.clone(), it.chance.clone(), read(reading, it.node)?)));
            each.collect::<Result<Vec<_>, OverBudget>>()
        };
        let answer = self.inquiry.attempt_from(self.case, &self.states[state], stage, STEPS, branches).map_err(
            |OverBudget| {
                self.trail.steps += STEPS;
                Halt::TooLarge
            },
        )?;
        self.trail.steps += answer.steps + OVERHEAD;
        self.trail.open.extend(answer.open.into_iter().chain(answer.value.iter().flat_map(|(exit, ..)| exit.causes())));
        if let Some(failure) = &answer.failure {
            return Err(if self.trail.open.is_empty() { Halt::Mistake(failure.into()) } else { self.trail.doubt() });
        }
        if !answer.value.iter().all(|(exit, chance, _)| exit.is_exact() && chance.is_positive()) {
            return Err(self.trail.doubt());
        }
        let moves = answer.value.into_iter().map(|(exit, chance, outcome)| Move {
            to: self.states.insert_full(exit).0,
            chance,
            outcome: self.outcomes.insert_full(outcome).0,
        });
        Ok(moves.collect())
    }
}

impl Trail {
    /// Why something is known only by bounds that are too loose to go on with.
    pub(super) fn doubt(&self) -> Halt {
        if self.open.is_empty() { Halt::TooLarge } else { Halt::Open(self.open.clone()) }
    }
}
