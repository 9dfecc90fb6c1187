//! Endless rolls of one table, each starting from the state that the last one left.

mod chain;
mod wait;

use std::cell::RefCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use chain::Chain;
pub use wait::{Try, Wait};

use super::chain::{Row, Stationary, WORK};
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
    stationary: Stationary,
    /// Many kinds of drop often have one wait.
    waits: RefCell<FxHashMap<Vec<Row>, Wait>>,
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
        let stationary = Stationary::new(chain.matrix(), chain.states.iter().map(|state| &state.odds), 2 * WORK);
        Ok(Self { chain, stationary, waits: RefCell::default() })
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
        self.chain.steps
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
        let chance = self.stationary.average(|state| &each[state].chance);
        Summary { chance, mean: self.stationary.average(|state| &each[state].mean), least, most }
    }

    pub fn wait(&self, kind: &Kind) -> Wait {
        let rows = self.chain.states.iter().map(|state| {
            let misses = state.moves.iter().map(|step| match step.drops.get(kind) {
                Some(hit) => (step.to, &step.chance * &hit.0.complement()),
                None => (step.to, step.chance.clone()),
            });
            let done = state.odds.get(kind).map_or(Figure::ZERO, |odds| odds.chance.clone());
            Row { moves: misses.filter(|(_, chance)| !chance.is_zero()).collect(), done }
        });
        let mut waits = self.waits.borrow_mut();
        let work = WORK / (1 + waits.len() as u64);
        let new = |rows: &Vec<Row>| Wait::new(rows.clone(), &self.summary(kind).chance, work);
        waits.entry(rows.collect()).or_insert_with_key(new).clone()
    }
}
