//! What a roll knows as it goes.

use super::law::Law;
use crate::model::{ItemId, PropertyId, StateId, Variable};

/// A variable that is known only by bounds, as the reason why something else is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cause {
    pub variable: Variable,
    /// The dependence is a straight line, so the variable's two ends tell all about it.
    pub linear: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Known {
    pub law: Law,
    /// Empty if the law is sharp.
    pub causes: Vec<Cause>,
}

impl From<Law> for Known {
    fn from(law: Law) -> Self {
        Self { law, causes: Vec::new() }
    }
}

impl Known {
    pub fn new(law: Law, causes: &[Cause]) -> Self {
        let causes = if causes.is_empty() || law.is_sharp() { Vec::new() } else { causes.to_vec() };
        Self { law, causes }
    }

    /// Any value within `law`, standing for `variable`.
    pub fn open(law: Law, variable: Variable) -> Self {
        Self::new(law, &[Cause { variable, linear: true }])
    }

    /// The same, once it has gone through something that is not a straight line.
    pub fn bent(mut self) -> Self {
        self.causes.iter_mut().for_each(|cause| cause.linear = false);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cell {
    State(StateId),
    Property(PropertyId),
}

/// All that one line can leave for the next: the state, and under `with` the drop being made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    pub item: Option<ItemId>,
    /// Sorted.
    pub cells: Vec<(Cell, Known)>,
}

impl Memory {
    pub fn of_item(item: ItemId) -> Self {
        Self { item: Some(item), cells: Vec::new() }
    }

    pub fn get(&self, cell: Cell) -> Option<&Known> {
        self.cells.iter().find(|(found, _)| *found == cell).map(|(_, known)| known)
    }

    pub fn set(&mut self, cell: Cell, known: Known) {
        match self.cells.binary_search_by_key(&cell, |(found, _)| *found) {
            Ok(position) => self.cells[position].1 = known,
            Err(position) => self.cells.insert(position, (cell, known)),
        }
    }
}
