//! Endless rolls of one table, each starting from the state that the last one left.

mod wait;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use wait::{Try, Wait};

use super::chain::{Stationary, WORK};
use super::distribution::Extent;
use super::step::{Halt, Haul, Hauls, Machine};
use super::{Case, Figure, Kind, Roll, Selection, Split, Summaries, Summary};
use crate::model::{Model, TableId, Variable};

pub struct LongRun<'a> {
    hauls: Hauls<'a>,
    /// For the fractions of each sort of drop. Its rate comes first, and its first wait gets far less.
    work: u64,
    summaries: RefCell<FxHashMap<*const Machine<Haul>, Summary>>,
    waits: RefCell<FxHashMap<*const Machine<Haul>, Wait>>,
}

impl<'a> LongRun<'a> {
    /// State that the case does not give starts at its initial value. State that the selected
    /// drops do not depend on is not followed, and so does not count towards the limit.
    pub fn new(
        model: &'a Model,
        table: TableId,
        case: &'a Case,
        selection: &Selection,
        split: Split,
    ) -> Result<Self, Halt> {
        let hauls = Hauls::new(Roll::new(model, table, case), selection, split, false)?;
        Ok(Self { work: 3 * WORK / 2 / hauls.sorts(), hauls, summaries: RefCell::default(), waits: RefCell::default() })
    }

    /// How many states it reaches.
    pub fn states(&self) -> usize {
        self.hauls.states()
    }

    /// The inputs that the case leaves open and that the figures may depend on.
    pub fn open(&self) -> &BTreeSet<Variable> {
        &self.hauls.trail.open
    }

    pub(super) fn steps(&self) -> u64 {
        self.hauls.trail.steps
    }

    /// For each kind of drop that can ever come: the share of rolls that have it, its mean, and the
    /// least and the most that one roll can give.
    pub fn summaries(&self) -> Summaries {
        self.hauls.kinds().into_iter().map(|kind| (kind.clone(), self.summary(kind))).collect()
    }

    pub fn summary(&self, kind: &Kind) -> Summary {
        let (machine, mut known) = (self.hauls.of(kind), self.summaries.borrow_mut());
        known.entry(Rc::as_ptr(&machine)).or_insert_with(|| summarise(&machine, self.work)).clone()
    }

    pub fn wait(&self, kind: &Kind) -> Wait {
        let (machine, mut known) = (self.hauls.of(kind), self.waits.borrow_mut());
        let new = || Wait::new(machine.until_first(), &self.summary(kind).chance, self.work / 6);
        known.entry(Rc::as_ptr(&machine)).or_insert_with(new).clone()
    }
}

fn summarise(machine: &Machine<Haul>, work: u64) -> Summary {
    let each =
        machine.outcomes.iter().map(|Haul { odds, .. }| Extent { least: odds.least.clone(), most: odds.most.clone() });
    let Extent { least, most } = Extent::either(each.collect::<Vec<_>>().iter().map(|extent| (true, extent)));
    let stationary = Stationary::new(machine.matrix(), work);
    let average = |figure: fn(&Summary) -> &Figure| {
        stationary.average(&(0..machine.moves.len()).map(|state| machine.mean_of(state, figure)).collect::<Vec<_>>())
    };
    Summary { chance: average(|odds| &odds.chance), mean: average(|odds| &odds.mean), least, most }
}
