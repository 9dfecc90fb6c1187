//! The two kinds of number that a chain is worked in, and what the work may cost.

use std::cell::Cell;

use super::{Interval, Matrix};
use crate::number::{Number, bits};
use crate::odds::Figure;
use crate::odds::figure::EXACT_BITS;

/// Counts work, in units of about a thirtieth of a microsecond, so that answers never depend on the machine.
pub(crate) struct Meter(Cell<u64>);

impl Meter {
    pub(crate) fn new(units: u64) -> Self {
        Self(Cell::new(units))
    }

    pub(crate) fn spend(&self, units: u64) -> Option<()> {
        let left = self.0.get().checked_sub(units);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }

    pub(crate) fn left(&self) -> u64 {
        self.0.get()
    }

    /// What one operation costs on fractions of so many bits.
    pub(super) fn cost(bits: u64) -> u64 {
        let words = bits / 64;
        4 + 4 * words + words.saturating_mul(words) / 16
    }
}

/// Never negative. Nothing is subtracted, so bounds stay tight however rare an event is.
pub(crate) trait Weight: Clone {
    const NONE: Self;
    const WHOLE: Self;
    fn of(figure: &Figure) -> Option<Self>;
    fn to_figure(&self) -> Option<Figure>;
    fn to_interval(&self) -> Interval;
    fn is_none(&self) -> bool;
    /// Adds a product, unless that passes the meter.
    fn gain(&mut self, left: &Self, right: &Self, meter: &Meter) -> Option<()>;
    fn inverse(&self) -> Option<Self>;

    /// The mean length of a stay in a state, from the chances of leaving it and of staying.
    fn sojourn(leaves: &Self, _stays: &Self) -> Option<Self> {
        leaves.inverse()
    }

    fn times(&self, other: &Self, meter: &Meter) -> Option<Self> {
        let mut product = Self::NONE;
        product.gain(self, other, meter).map(|()| product)
    }

    fn total<'a>(parts: impl IntoIterator<Item = &'a Self>, meter: &Meter) -> Option<Self>
    where
        Self: 'a,
    {
        let mut total = Self::NONE;
        parts.into_iter().try_for_each(|part| total.gain(part, &Self::WHOLE, meter)).map(|()| total)
    }

    fn matrix(matrix: &Matrix) -> Option<Matrix<Self>> {
        matrix.iter().map(|row| row.iter().map(|(to, chance)| Some((*to, Self::of(chance)?))).collect()).collect()
    }
}

impl Weight for Number {
    const NONE: Self = Self::ZERO;
    const WHOLE: Self = Self::ONE;

    fn of(figure: &Figure) -> Option<Self> {
        figure.exact().cloned()
    }

    fn to_figure(&self) -> Option<Figure> {
        Some(self.clone().into())
    }

    fn to_interval(&self) -> Interval {
        Interval::from(&Figure::Exact(self.clone()))
    }

    fn is_none(&self) -> bool {
        self.is_zero()
    }

    fn gain(&mut self, left: &Self, right: &Self, meter: &Meter) -> Option<()> {
        if left.is_zero() || right.is_zero() {
            return Some(());
        }
        // A long fraction takes a short one in time that is linear in its length.
        let product = if right.is_one() { left.clone() } else { left * right };
        let shorter = bits(self).min(bits(&product)).max(bits(left).min(bits(right)));
        *self = if self.is_zero() { product } else { &*self + product };
        meter.spend(Meter::cost(shorter as u64) + bits(self) as u64 / 128).filter(|()| bits(self) <= EXACT_BITS)
    }

    fn inverse(&self) -> Option<Self> {
        (!self.is_zero()).then(|| Self::ONE / self)
    }
}

impl Weight for Interval {
    const NONE: Self = Self::ZERO;
    const WHOLE: Self = Self::ONE;

    fn of(figure: &Figure) -> Option<Self> {
        Some(figure.into())
    }

    fn to_figure(&self) -> Option<Figure> {
        self.figure()
    }

    fn to_interval(&self) -> Interval {
        *self
    }

    fn is_none(&self) -> bool {
        self.is_zero()
    }

    fn gain(&mut self, left: &Self, right: &Self, meter: &Meter) -> Option<()> {
        *self += *left * *right;
        meter.spend(1)
    }

    fn inverse(&self) -> Option<Self> {
        Some(self.reciprocal())
    }

    fn sojourn(leaves: &Self, stays: &Self) -> Option<Self> {
        leaves.and(stays.complement()).inverse()
    }
}
