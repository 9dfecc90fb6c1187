//! How much one question may take. Steps and bytes are counted, not measured, so answers never depend on the machine.

use std::cell::Cell;

use super::Figure;
use crate::number::bits;

/// Branches, outcomes and values that one question may list.
pub(super) const STEPS: u64 = 2_000_000;
/// Work on long fractions, in units of about one short multiplication.
const ARITHMETIC: u64 = 60_000_000;
/// What one question may keep until it is answered.
const BYTES: usize = 160 << 20;
/// What is kept only for a while costs a step for so many bytes.
pub(super) const BYTES_PER_STEP: usize = 192;

/// The exact answer takes too many steps, or too much memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct OverBudget;

#[derive(Debug, Default)]
pub(super) struct Budget {
    limit: Cell<u64>,
    steps: Cell<u64>,
    arithmetic: Cell<u64>,
    bytes: Cell<usize>,
    strained: Cell<bool>,
}

impl Budget {
    pub(super) fn new(limit: u64) -> Self {
        Self { limit: Cell::new(limit), ..Self::default() }
    }

    /// Starts on another question.
    pub(super) fn restart(&self, limit: u64) {
        self.limit.set(limit);
        self.steps.take();
        self.arithmetic.take();
        self.bytes.take();
        self.strained.take();
    }

    pub(super) fn used(&self) -> u64 {
        self.steps.get().min(self.limit.get()) + self.arithmetic.get().min(ARITHMETIC) / (ARITHMETIC / STEPS)
    }

    pub(super) fn held(&self) -> usize {
        self.bytes.get()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.steps.get() > self.limit.get() || self.bytes.get() > BYTES
    }

    pub(super) fn spend(&self, steps: usize) -> Result<(), OverBudget> {
        self.charge(steps);
        if self.is_spent() { Err(OverBudget) } else { Ok(()) }
    }

    /// Counts steps that have to be taken. It is the next [`Self::spend`] that fails.
    pub(super) fn charge(&self, steps: usize) {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
    }

    /// The same for memory.
    pub(super) fn hold(&self, bytes: usize) {
        self.bytes.set(self.bytes.get().saturating_add(bytes));
    }

    /// Like `spend`, for work that can be done without: a refusal costs nothing.
    pub(super) fn afford(&self, steps: u128) -> Option<()> {
        let total = u64::try_from(steps).ok().and_then(|steps| steps.checked_add(self.steps.get()));
        let total = total.filter(|total| *total <= self.limit.get());
        self.strained.set(self.strained.get() || total.is_none());
        total.map(|total| self.steps.set(total))
    }

    /// Charges for a result by its length, and rounds it once long arithmetic has had its share.
    pub(super) fn keep(&self, figure: Figure) -> Figure {
        let words = figure.exact().map_or(0, |value| bits(value) as u64 / 64);
        if words <= 8 {
            return figure;
        }
        self.arithmetic.set(self.arithmetic.get().saturating_add(words + words * words / 16));
        if self.arithmetic.get() <= ARITHMETIC {
            return figure;
        }
        self.strained.set(true);
        figure.rounded()
    }

    /// The largest limit that would do no better than what has been worked out so far.
    pub(super) fn good_up_to(&self) -> u64 {
        if self.strained.get() || self.is_spent() { self.limit.get() } else { u64::MAX }
    }

    /// Whether to use again a result that is [good up to](Self::good_up_to) some limit.
    pub(super) fn accepts(&self, good_up_to: u64) -> bool {
        let accepted = good_up_to >= self.limit.get();
        self.strained.set(self.strained.get() || (accepted && good_up_to < u64::MAX));
        accepted
    }
}
