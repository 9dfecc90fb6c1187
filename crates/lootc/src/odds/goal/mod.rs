//! How many rolls a goal takes.
//!
//! ```text
//! goal → needs ─ties→ independent groups ─progress→ a chain each ─race→ mean, worst, shares, curve
//! ```
//!
//! A group whose chain is too large is split into its needs, and those into their items. Bounds that
//! hold whatever ties the pieces together then stand in for the exact figures.

mod blame;
mod need;
mod progress;
mod steady;
mod ties;

use std::collections::BTreeSet;

pub use blame::{Obstacle, TermWait};
use need::Need;
use steady::Steady;
use ties::Ties;

use super::chain::{Absorbing, Race, Runner, Timing, WORK};
use super::group::group_by_key;
use super::step::{ALL_STEPS, Halt, Trail, starting};
use super::{Case, Figure, Roll, Selection};
use crate::model::{Goal, Model, TableId, Variable};
use crate::number::Number;

/// A goal from one table in one case, ready to be timed.
pub struct Pursuit<'m> {
    model: &'m Model,
    table: TableId,
    case: Case,
    needs: Vec<Need>,
    race: Race,
    trail: Trail,
}

impl<'m> Pursuit<'m> {
    /// State that the case does not give starts at its initial value. It never halts for size.
    pub fn new(model: &'m Model, table: TableId, case: &Case, goal: &Goal, opened: bool) -> Result<Self, Halt> {
        Self::within(model, table, case, goal, opened, ALL_STEPS)
    }

    /// With so many steps for finding its states.
    pub fn within(
        model: &'m Model,
        table: TableId,
        case: &Case,
        goal: &Goal,
        opened: bool,
        steps: u64,
    ) -> Result<Self, Halt> {
        let needs = Need::of_goal(model, table, case, goal, opened).map_err(Halt::Mistake)?;
        let open = needs.iter().filter(|need| need.each).flat_map(|need| need.selection.reads().variables);
        // Which items such a term is about is then in doubt.
        let open: BTreeSet<_> = open.filter(|variable| case.value(*variable).is_none()).collect();
        if open.is_empty() { Self::of_needs(model, table, case, needs, steps) } else { Err(Halt::Open(open)) }
    }

    /// Of at least one from each of some selections, whose items are listed.
    pub fn of_all(Roll { model, table, case, .. }: Roll<'m>, selections: &[Selection]) -> Result<Self, Halt> {
        let needs = selections.iter().cloned().enumerate().map(|(term, selection)| Need {
            term,
            selection,
            each: false,
            count: 1,
        });
        Self::of_needs(model, table, case, needs.collect(), ALL_STEPS)
    }

    fn of_needs(model: &'m Model, table: TableId, case: &Case, needs: Vec<Need>, steps: u64) -> Result<Self, Halt> {
        let selections: Vec<_> = needs.iter().map(|need| need.selection.clone()).collect();
        let case = starting(model, table, case, &selections);
        let roll = Roll::new(model, table, &case);
        let mut builder = Builder { roll, steady: Steady::new(roll, &needs), trail: Trail::default(), steps };
        let groups = Ties::new(model, table, &needs).groups(&needs);
        let groups = groups.into_iter().map(|(needs, has_state)| {
            let chains = group_by_key(builder.chains(&needs, has_state)?.into_iter().map(|chain| (chain, ())));
            Ok(chains.into_iter().map(|(chain, copies)| Runner { chain, copies: copies.len() as u64 }).collect())
        });
        let (race, trail) = (Race(groups.collect::<Result<_, _>>()?), builder.trail);
        Ok(Self { model, table, case, needs, race, trail })
    }

    fn roll(&self) -> Roll<'_> {
        Roll::new(self.model, self.table, &self.case)
    }

    /// Each share is above 0, and at most 1. Without `needs_mean`, the mean may be left loose.
    pub fn time(&self, shares: &[Number], needs_mean: bool) -> Timing {
        // Bounds over a range of inputs are loose anyway, and narrowing the range is a better use of work.
        self.time_within(shares, needs_mean, if self.trail.open.is_empty() { WORK } else { WORK / 100 })
    }

    /// With so much work for each part of the job.
    pub fn time_within(&self, shares: &[Number], needs_mean: bool, work: u64) -> Timing {
        let timing = self.race.time(shares, needs_mean, work);
        if self.race.is_whole() { timing } else { steady::tighten(self.roll(), &self.needs, timing, shares) }
    }

    /// The chance of being done within so many rolls.
    pub fn by(&self, rolls: u64) -> Figure {
        self.race.by(rolls, WORK)
    }

    /// For each term: the drops that count, whether it is about each of their items, and how many it needs.
    pub fn counts(&self) -> Vec<(&Selection, bool, u64)> {
        self.needs.iter().map(|need| (&need.selection, need.each, need.count)).collect()
    }

    /// The inputs that the case leaves open and that the figures may depend on.
    pub fn open(&self) -> &BTreeSet<Variable> {
        &self.trail.open
    }

    pub(super) fn steps(&self) -> u64 {
        self.trail.steps
    }
}

struct Builder<'a> {
    roll: Roll<'a>,
    steady: Steady<'a>,
    trail: Trail,
    steps: u64,
}

impl Builder<'_> {
    /// One chain for all the needs, or else one for each of their pieces.
    fn chains(&mut self, needs: &[Need], has_state: bool) -> Result<Vec<Absorbing>, Halt> {
        let single = if let [only] = needs { Some(only).filter(|only| !only.each) } else { None };
        if let Some(chain) = single.filter(|_| !has_state).and_then(|need| self.steady.chain(need)) {
            return Ok(vec![chain]);
        }
        // Half is kept back for the pieces, or for the groups that come later.
        let steps = self.steps.saturating_sub(self.trail.steps) / 2;
        let steps = if single.is_some() { steps.max(self.steps / 2_000) } else { steps };
        let chain = progress::chain(self.roll, needs, steps, &mut self.trail)?;
        if chain.is_whole() || single.is_some() {
            return Ok(vec![chain]);
        }
        let pieces = if let [only] = needs { only.singly() } else { needs.to_vec() };
        let chains = pieces.iter().map(|piece| self.chains(std::slice::from_ref(piece), has_state));
        Ok(chains.collect::<Result<Vec<_>, _>>()?.concat())
    }
}
