//! How much work one question may take. It is counted in steps, so answers never depend on the machine.

use std::cell::Cell;

use super::Figure;
use crate::number::bits;

/// Branches, outcomes and values that one question may list.
pub(super) const STEPS: u64 = 2_000_000;
/// Work on long fractions, in units of about one short multiplication.
const ARITHMETIC: u64 = 60_000_000;

/// The exact answer takes too many steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OverBudget;

#[derive(Debug)]
pub(super) struct Budget {
    limit: u64,
    steps: Cell<u64>,
    arithmetic: Cell<u64>,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit, steps: Cell::new(0), arithmetic: Cell::new(0) }
    }

    pub(super) fn used(&self) -> u64 {
        self.steps.get().min(self.limit) + self.arithmetic.get().min(ARITHMETIC) / (ARITHMETIC / STEPS)
    }

    pub(super) fn spend(&self, steps: usize) -> Result<(), OverBudget> {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
        if self.steps.get() > self.limit { Err(OverBudget) } else { Ok(()) }
    }

    /// Like `spend`, for work that can be done without: a refusal costs nothing.
    pub(super) fn afford(&self, steps: u128) -> Option<()> {
        let total = u64::try_from(steps).ok()?.checked_add(self.steps.get())?;
        (total <= self.limit).then(|| self.steps.set(total))
    }

    /// Charges for a result by its length, and rounds it once long arithmetic has had its share.
    pub(super) fn keep(&self, figure: Figure) -> Figure {
        let words = figure.exact().map_or(0, |value| bits(value) as u64 / 64);
        if words <= 8 {
            return figure;
        }
        self.arithmetic.set(self.arithmetic.get().saturating_add(words + words * words / 16));
        if self.arithmetic.get() > ARITHMETIC { figure.rounded() } else { figure }
    }
}
