//! What a roll knows as it goes.

use super::distribution::Distribution;
use crate::model::{ItemId, PropertyId, StateId, Variable};

/// A variable that is known only by bounds, as the reason why something else is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cause {
    pub variable: Variable,
    /// The dependence is a straight line, so the variable's two ends tell all about it.
    pub linear: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Known {
    pub distribution: Distribution,
    /// Empty if the distribution is sharp.
    pub causes: Vec<Cause>,
}

impl From<Distribution> for Known {
    fn from(distribution: Distribution) -> Self {
        Self { distribution, causes: Vec::new() }
    }
}

impl Known {
    pub(super) fn new(distribution: Distribution, causes: &[Cause]) -> Self {
        let causes = if causes.is_empty() || distribution.is_sharp() { Vec::new() } else { causes.to_vec() };
        Self { distribution, causes }
    }

    /// Any value within `distribution`, standing for `variable`.
    pub(super) fn open(distribution: Distribution, variable: Variable) -> Self {
        Self::new(distribution, &[Cause { variable, linear: true }])
    }

    /// The same, once it has gone through something that is not a straight line.
    pub(super) fn non_linear(mut self) -> Self {
        self.causes.iter_mut().for_each(|cause| cause.linear = false);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Cell {
    State(StateId),
    Property(PropertyId),
}

/// All that one line can leave for the next: the state, and under `with` the drop being made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    pub item: Option<ItemId>,
    /// Sorted.
    pub cells: Vec<(Cell, Known)>,
}

impl Memory {
    pub(super) fn of_item(item: ItemId) -> Self {
        Self { item: Some(item), cells: Vec::new() }
    }

    pub(super) fn get(&self, cell: Cell) -> Option<&Known> {
        self.cells.iter().find(|(found, _)| *found == cell).map(|(_, known)| known)
    }

    pub(super) fn set(&mut self, cell: Cell, known: Known) {
        match self.cells.binary_search_by_key(&cell, |(found, _)| *found) {
            Ok(position) => self.cells[position].1 = known,
            Err(position) => self.cells.insert(position, (cell, known)),
        }
    }
}
