//! Bounds in floating point, for figures that are never negative.

use std::ops::{Add, AddAssign, Mul};

use dashu_base::Approximation;

use crate::number::Number;
use crate::odds::Figure;

/// Each covers the rounding of two operations, and of its own multiplication.
const DOWN: f64 = 1.0 - 2.0 * f64::EPSILON;
const UP: f64 = 1.0 + 2.0 * f64::EPSILON;
/// Bounds keep clear of the numbers so small that their rounding is no longer relative.
const TINY: f64 = 1e-250;

/// Every operation rounds outwards, so the true value is always inside. `high` may be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub(crate) const ZERO: Self = Self::point(0.0);
    pub(crate) const ONE: Self = Self::point(1.0);
    pub(crate) const ANY_CHANCE: Self = Self { low: 0.0, high: 1.0 };
    pub(crate) const ANY: Self = Self { low: 0.0, high: f64::INFINITY };

    const fn point(value: f64) -> Self {
        Self { low: value, high: value }
    }

    pub(crate) fn whole(value: u64) -> Self {
        if value >> f64::MANTISSA_DIGITS == 0 { Self::point(value as f64) } else { Self::point(value as f64).widened() }
    }

    fn widened(self) -> Self {
        let low = if self.low < TINY { 0.0 } else { self.low.min(f64::MAX) * DOWN };
        Self { low, high: (self.high * UP).max(TINY) }
    }

    /// None if it has no upper bound.
    pub(crate) fn figure(self) -> Option<Figure> {
        Some(Figure::between(Number::try_from(self.low).ok()?, Number::try_from(self.high).ok()?))
    }

    pub(crate) fn chance(self) -> Figure {
        self.and(Self::ANY_CHANCE).figure().unwrap_or_else(Figure::any_chance)
    }

    pub(crate) fn is_zero(self) -> bool {
        self.high == 0.0
    }

    /// From zero up to it.
    pub(crate) fn or_less(self) -> Self {
        Self { low: 0.0, ..self }
    }

    /// What two sets of bounds on one number say together.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub(crate) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// A difference that is known not to be negative.
    pub(crate) fn less(self, other: Self) -> Self {
        if other.is_zero() { self } else { Self { low: self.low - other.high, high: self.high - other.low }.widened() }
    }

    pub(crate) fn complement(self) -> Self {
        if self.low >= 1.0 { Self::ZERO } else { Self::ONE.less(self).and(Self::ANY_CHANCE) }
    }

    pub(crate) fn reciprocal(self) -> Self {
        Self { low: 1.0 / self.high, high: 1.0 / self.low }.widened()
    }

    pub(crate) fn pow(self, exponent: u64) -> Self {
        match exponent {
            0 => Self::ONE,
            1 => self,
            _ if exponent % 2 == 1 => self * self.pow(exponent - 1),
            _ => (self * self).pow(exponent / 2),
        }
    }

    /// Adds a product of two chances, for inner loops. The sum must be [`settled`](Self::settled) before other use.
    #[inline(always)]
    pub(crate) fn add_product(&mut self, left: Self, right: Self) {
        self.low = (self.low + left.low * right.low) * DOWN;
        self.high = (self.high + left.high * right.high + TINY) * UP;
    }

    pub(crate) fn settled(self) -> Self {
        Self { low: if self.low < TINY { 0.0 } else { self.low }, ..self }
    }
}

impl From<&Figure> for Interval {
    fn from(figure: &Figure) -> Self {
        match figure.exact().map(Number::to_f64) {
            Some(Approximation::Exact(value)) if value == 0.0 || value >= TINY => Self::point(value),
            Some(nearest) => Self::point(nearest.value()).widened(),
            None => Self { low: figure.low().to_f64().value(), high: figure.high().to_f64().value() }.widened(),
        }
    }
}

impl Add for Interval {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        match (self.is_zero(), other.is_zero()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { low: (self.low + other.low).min(f64::MAX) * DOWN, high: (self.high + other.high) * UP },
        }
    }
}

impl AddAssign for Interval {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Interval {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        Self { low: self.low * other.low, high: self.high * other.high }.widened()
    }
}

impl std::iter::Sum for Interval {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn long_arithmetic_keeps_the_true_value_inside() {
        let (mut exact, mut bounds) = (Number::ONE, Interval::ONE);
        for step in 1..300 {
            let chance = ratio(step, 2 * step as u64 + 1);
            let near = Interval::from(&Figure::from(chance.clone()));
            exact = Number::ONE - Number::ONE / (&exact * &chance + Number::ONE + &chance);
            bounds = (bounds * near + Interval::ONE + near).reciprocal().complement();
            assert!(bounds.chance().contains(&exact) && bounds.high - bounds.low < 1e-13, "step {step}");
        }
    }

    #[test]
    fn a_chance_too_small_for_floating_point_is_not_taken_for_zero() {
        let bounds = Interval::from(&Figure::from(ratio(1, 10))).pow(400);
        assert!(bounds.chance().contains(&ratio(1, 10).pow(400)));
        assert_eq!(bounds.reciprocal().figure(), None);
    }
}
