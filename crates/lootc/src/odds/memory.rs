//! What a roll knows as it goes.

use super::distribution::Distribution;
use super::marks::Marked;
use crate::model::{ItemId, PropertyId, SetId, StateId, Variable};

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
pub(crate) enum Cell {
    State(StateId),
    Size(SetId),
    /// What is left of a `limit`, by how many others are open around it. It is kept only where a
    /// drop that is cut must leave no mark.
    Room(u8),
    Property(PropertyId),
    /// Whether a part has met the `holds` at this address.
    Holds(usize),
}

impl Cell {
    pub(super) fn is_of_drop(self) -> bool {
        matches!(self, Self::Property(_) | Self::Holds(_))
    }
}

/// All that one line can leave for the next: the state, the marks, and under `with` the drop being made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Memory {
    pub item: Option<ItemId>,
    /// Sorted. State that is not here is as the case has it, or else is never read again.
    pub cells: Vec<(Cell, Known)>,
    /// The drop's parts, where a flag for each `holds` will not do.
    pub parts: Vec<Memory>,
    pub marked: Marked,
}

impl Memory {
    pub(super) fn of_item(item: ItemId) -> Self {
        Self { item: Some(item), ..Self::default() }
    }

    pub(super) fn get(&self, cell: Cell) -> Option<&Known> {
        self.cells.binary_search_by_key(&cell, |(found, _)| *found).ok().map(|position| &self.cells[position].1)
    }

    pub(super) fn set(&mut self, cell: Cell, known: Known) {
        match self.cells.binary_search_by_key(&cell, |(found, _)| *found) {
            Ok(position) => self.cells[position].1 = known,
            Err(position) => self.cells.insert(position, (cell, known)),
        }
    }

    pub(super) fn with(&self, cell: Cell, known: Known) -> Self {
        let mut after = self.clone();
        after.set(cell, known);
        after
    }

    /// The same state, with another drop or a part in hand.
    pub(super) fn looking_at(&self, drop: &Self) -> Self {
        let state = self.cells.iter().filter(|(cell, _)| matches!(cell, Cell::State(_) | Cell::Size(_)));
        let cells = state.chain(&drop.cells).cloned().collect();
        Self { item: drop.item, cells, parts: drop.parts.clone(), marked: self.marked.clone() }
    }

    /// Whether it is one state, and not bounds on several.
    pub(super) fn is_exact(&self) -> bool {
        self.cells.iter().all(|(_, known)| known.distribution.constant().is_some())
    }

    /// The open variables that keep it from being exact.
    pub(super) fn causes(&self) -> impl Iterator<Item = Variable> {
        self.cells.iter().flat_map(|(_, known)| &known.causes).map(|cause| cause.variable)
    }

    /// What it takes on the heap.
    pub(super) fn bytes(&self) -> usize {
        let parts: usize = self.parts.iter().map(|part| size_of::<Self>() + part.bytes()).sum();
        size_of_val(&self.cells[..]) + size_of_val(self.marked.entries()) + parts
    }
}
