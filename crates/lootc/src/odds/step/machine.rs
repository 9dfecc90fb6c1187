//! Every state that a table reaches, with its moves.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{ALL_STEPS, Halt, MOST_STATES, Move, Stepper, Trail};
use crate::odds::budget::OverBudget;
use crate::odds::chain::{Matrix, lump, merged};
use crate::odds::graph::NodeId;
use crate::odds::inquiry::{Inquiry, Reading};
use crate::odds::{Case, Figure};

/// It starts in state 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Machine<R> {
    pub moves: Vec<Vec<Move>>,
    pub outcomes: Vec<R>,
}

impl<R: Eq + Hash> Machine<R> {
    pub(crate) fn explore(
        inquiry: &Inquiry,
        case: &Case,
        read: &dyn Fn(&Reading, NodeId) -> Result<R, OverBudget>,
    ) -> Result<(Self, Trail), Halt> {
        let (mut stepper, mut moves) = (Stepper::new(inquiry, case), Vec::new());
        while moves.len() < stepper.states.len() {
            if stepper.states.len() > MOST_STATES || stepper.trail.steps > ALL_STEPS {
                return Err(Halt::TooLarge);
            }
            moves.push(stepper.step(None, moves.len(), read)?);
        }
        Ok((Self { moves, outcomes: stepper.outcomes.into_iter().collect() }, stepper.trail))
    }

    /// Of a table that remembers nothing.
    pub(crate) fn steady(outcome: R) -> Self {
        Self { moves: vec![vec![Move { to: 0, chance: Figure::ONE, outcome: 0 }]], outcomes: vec![outcome] }
    }

    pub(crate) fn matrix(&self) -> Matrix {
        self.moves.iter().map(|moves| merged(moves.iter().map(|step| (step.to, step.chance.clone())))).collect()
    }

    /// With other outcomes, one for each of its own, and with no two states that those cannot tell apart.
    pub(crate) fn seen_as<S: Eq + Hash>(&self, outcomes: impl IntoIterator<Item = S>) -> Machine<S> {
        let mut distinct = IndexSet::<S, FxBuildHasher>::default();
        let numbers: Vec<_> = outcomes.into_iter().map(|outcome| distinct.insert_full(outcome).0).collect();
        let rows = self
            .moves
            .iter()
            .map(|moves| merged(moves.iter().map(|step| ((step.to, numbers[step.outcome]), step.chance.clone()))));
        let rows: Vec<_> = rows.collect();
        let rows = lump(&rows, rows.iter().map(drop)).map_or(rows, |(lumped, _)| lumped);
        let moves = rows
            .into_iter()
            .map(|row| row.into_iter().map(|((to, outcome), chance)| Move { to, chance, outcome }).collect());
        Machine { moves: moves.collect(), outcomes: distinct.into_iter().collect() }
    }
}
