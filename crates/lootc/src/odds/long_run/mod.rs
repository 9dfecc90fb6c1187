//! Endless rolls of one table, each starting from the state that the last one left.

mod chain;
mod solve;
mod wait;

use std::collections::BTreeSet;

use chain::Chain;
pub use wait::Wait;

use super::budget::{Budget, STEPS};
use super::distribution::Extent;
use super::{Case, Figure, Kind, Mistake, Selection, Split, Summaries, Summary};
use crate::model::{Model, TableId, Variable};

/// Why there are no long-run figures.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoLongRun {
    /// The table reaches more states than [`LongRun::MOST_STATES`], or they take too many steps.
    TooLarge,
    /// Which states it reaches depends on these inputs, which the case leaves open.
    Open(BTreeSet<Variable>),
    Mistake(Mistake),
}

pub struct LongRun {
    chain: Chain,
    /// The share of all rolls that start from each state, if it could be solved for.
    shares: Option<Vec<Figure>>,
    budget: Budget,
}

impl LongRun {
    pub const MOST_STATES: usize = 20_000;

    /// State that the case does not give starts at its initial value. State that the selected
    /// drops do not depend on is not followed, and so does not count towards the limit.
    pub fn new(
        model: &Model,
        table: TableId,
        case: &Case,
        selection: &Selection,
        split: Split,
    ) -> Result<Self, NoLongRun> {
        let chain = Chain::explore(model, table, case, selection, split)?;
        let solving = Budget::new(STEPS / 2);
        let shares = solve::shares(&chain.matrix(), &solving);
        let budget = Budget::new(STEPS);
        Ok(Self { chain: Chain { steps: chain.steps + solving.used(), ..chain }, shares, budget })
    }

    /// How many states it reaches.
    pub fn states(&self) -> usize {
        self.chain.states.len()
    }

    /// The inputs that the case leaves open and that the figures may depend on.
    pub fn open(&self) -> &BTreeSet<Variable> {
        &self.chain.open
    }

    pub(super) fn steps(&self) -> u64 {
        self.chain.steps + self.budget.used()
    }

    /// For each kind of drop that can ever come: the share of rolls that have it, its mean, and the
    /// least and the most that one roll can give.
    pub fn summaries(&self) -> Summaries {
        let kinds: BTreeSet<_> = self.chain.states.iter().flat_map(|state| state.odds.keys()).collect();
        kinds.into_iter().map(|kind| (kind.clone(), self.summary(kind))).collect()
    }

    pub fn summary(&self, kind: &Kind) -> Summary {
        let nothing = Summary::NOTHING;
        let each: Vec<_> = self.chain.states.iter().map(|state| state.odds.get(kind).unwrap_or(&nothing)).collect();
        let extents: Vec<_> =
            each.iter().map(|odds| Extent { least: odds.least.clone(), most: odds.most.clone() }).collect();
        let Extent { least, most } = Extent::either(extents.iter().map(|extent| (true, extent)));
        let chance = self.average(each.iter().map(|odds| odds.chance.clone()).collect());
        Summary { chance, mean: self.average(each.iter().map(|odds| odds.mean.clone()).collect()), least, most }
    }

    pub fn wait(&self, kind: &Kind) -> Wait {
        Wait::new(&self.chain, kind, &self.summary(kind).chance)
    }

    fn average(&self, values: Vec<Figure>) -> Figure {
        match &self.shares {
            _ if values.iter().all(|value| *value == values[0]) => values[0].clone(),
            Some(shares) => Figure::average(shares.iter().zip(&values)),
            None => solve::average_bounds(&self.chain.matrix(), values, &self.budget),
        }
    }
}
