//! A number that is known exactly, or is known to lie between two others.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::BitTest;
use dashu_int::UBig;

use crate::model::Comparison;
use crate::number::{Number, bits};

/// The longest numerator or denominator that is kept exactly: about 20,000 digits.
pub(super) const EXACT_BITS: usize = 1 << 16;
/// The significant bits that a rounded bound keeps.
const BOUND_BITS: usize = 192;
/// A bound that is no longer than this is not worth rounding.
const SHORT_BITS: usize = 512;
/// Bounds are multiples of two to the minus this.
const FINEST_BITS: usize = 1 << 14;

/// What the engine answers with. Arithmetic rounds bounds outwards, so they always hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Figure {
    Exact(Number),
    /// The least and the most that it can be, both included. They differ.
    Between(Box<[Number; 2]>),
}

impl Figure {
    pub const ZERO: Self = Self::Exact(Number::ZERO);
    pub const ONE: Self = Self::Exact(Number::ONE);

    pub fn between(low: Number, high: Number) -> Self {
        if low == high {
            return Self::Exact(low);
        }
        Self::Between(Box::new([shorten(low, false), shorten(high, true)]))
    }

    /// A chance of which nothing is known.
    pub fn any_chance() -> Self {
        Self::between(Number::ZERO, Number::ONE)
    }

    pub fn exact(&self) -> Option<&Number> {
        match self {
            Self::Exact(value) => Some(value),
            Self::Between(_) => None,
        }
    }

    pub fn is_exact(&self) -> bool {
        self.exact().is_some()
    }

    pub fn low(&self) -> &Number {
        match self {
            Self::Exact(value) => value,
            Self::Between(ends) => &ends[0],
        }
    }

    pub fn high(&self) -> &Number {
        match self {
            Self::Exact(value) => value,
            Self::Between(ends) => &ends[1],
        }
    }

    pub fn is_zero(&self) -> bool {
        self.exact().is_some_and(Number::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.exact().is_some_and(Number::is_one)
    }

    /// About what it takes in memory.
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Exact(value) => size_of::<Self>() + bits(value) / 4,
            Self::Between(ends) => 3 * size_of::<Self>() + (bits(&ends[0]) + bits(&ends[1])) / 4,
        }
    }

    /// Whether it is certainly above zero.
    pub fn is_positive(&self) -> bool {
        *self.low() > Number::ZERO
    }

    pub fn contains(&self, value: &Number) -> bool {
        self.low() <= value && value <= self.high()
    }

    /// The middle of the bounds, for drawing and for statistics.
    pub fn approximate(&self) -> f64 {
        (self.low().to_f64().value() + self.high().to_f64().value()) / 2.0
    }

    /// Whether `self COMPARISON other` is true, if the bounds settle it.
    pub fn satisfies(&self, comparison: Comparison, other: &Self) -> Option<bool> {
        let (first, last) = (self.low().cmp(other.high()), self.high().cmp(other.low()));
        let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        let mut answers =
            orderings.into_iter().filter(|found| (first..=last).contains(found)).map(|found| comparison.holds(found));
        let answer = answers.next()?;
        answers.all(|other| other == answer).then_some(answer)
    }

    /// Applies a function that never falls.
    pub fn map(&self, rising: impl Fn(&Number) -> Number) -> Self {
        match self {
            Self::Exact(value) => rising(value).into(),
            Self::Between(ends) => Self::between(rising(&ends[0]), rising(&ends[1])),
        }
    }

    fn zip(&self, other: &Self, rising: impl Fn(&Number, &Number) -> Number) -> Self {
        match (self, other) {
            (Self::Exact(left), Self::Exact(right)) => rising(left, right).into(),
            _ => Self::between(rising(self.low(), other.low()), rising(self.high(), other.high())),
        }
    }

    pub fn min(&self, other: &Self) -> Self {
        self.zip(other, |left, right| left.min(right).clone())
    }

    pub fn max(&self, other: &Self) -> Self {
        self.zip(other, |left, right| left.max(right).clone())
    }

    /// Bounds that hold for both.
    pub fn hull(&self, other: &Self) -> Self {
        Self::between(self.low().min(other.low()).clone(), self.high().max(other.high()).clone())
    }

    /// Tightens it with bounds that are known from elsewhere.
    pub fn within(self, low: &Number, high: &Number) -> Self {
        if low <= self.low() && self.high() <= high {
            return self;
        }
        self.map(|end| end.max(low).min(high).clone())
    }

    pub fn as_chance(&self) -> Self {
        self.clone().within(&Number::ZERO, &Number::ONE)
    }

    /// One minus it.
    pub fn complement(&self) -> Self {
        &Self::ONE - self
    }

    /// None if the divisor may be zero.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        if divisor.contains(&Number::ZERO) {
            return None;
        }
        Some(match (self, divisor) {
            (Self::Exact(left), Self::Exact(right)) => (left / right).into(),
            _ => self * &Self::between(Number::ONE / divisor.high(), Number::ONE / divisor.low()),
        })
    }

    /// Its part of `total`, a sum of it and other figures, none negative.
    pub fn share_of(&self, total: &Self) -> Self {
        let part = |own: &Number, others: Number| {
            if own.is_zero() { Number::ZERO } else { own / (own + others.max(Number::ZERO)) }
        };
        match (self, total) {
            (Self::Exact(own), Self::Exact(total)) if !total.is_zero() => (own / total).into(),
            // The total may have been rounded, which can only widen what is left for the others.
            _ => {
                Self::between(part(self.low(), total.high() - self.high()), part(self.high(), total.low() - self.low()))
            }
        }
    }

    /// A power of a figure that is not negative.
    pub fn pow(&self, mut exponent: u128) -> Self {
        if let Self::Exact(base) = self {
            if exponent > 0 && (base.is_zero() || base.is_one()) {
                return self.clone();
            }
            if exponent.saturating_mul(bits(base) as u128) <= EXACT_BITS as u128 {
                return Self::Exact(base.pow(exponent as isize));
            }
        }
        let (mut square, mut result) = (self.rounded(), Self::ONE);
        while exponent > 0 {
            if exponent % 2 == 1 {
                result = (&result * &square).rounded();
            }
            exponent /= 2;
            square = (&square * &square).rounded();
        }
        result
    }

    /// Gives up exactness if that makes it much shorter.
    pub fn rounded(&self) -> Self {
        match self {
            Self::Exact(value) if bits(value) > SHORT_BITS => {
                Self::between(shorten(value.clone(), false), shorten(value.clone(), true))
            }
            _ => self.clone(),
        }
    }

    /// The average of figures, by weights that truly add up to 1.
    pub fn average<'a>(parts: impl Iterator<Item = (&'a Self, &'a Self)> + Clone) -> Self {
        let sum: Self = parts.clone().map(|(weight, value)| weight * value).sum();
        if sum.is_exact() {
            return sum;
        }
        let low = parts.clone().map(|(_, value)| value.low()).min().unwrap_or(sum.low()).clone();
        let high = parts.map(|(_, value)| value.high()).max().unwrap_or(sum.high()).clone();
        sum.within(&low, &high)
    }
}

/// Rounds a long number up or down to a short one.
fn shorten(value: Number, up: bool) -> Number {
    if bits(&value) <= SHORT_BITS {
        return value;
    }
    let places = (BOUND_BITS + value.denominator().bit_len()).saturating_sub(value.numerator().bit_len());
    let places = places.min(FINEST_BITS);
    let scaled = dashu_ratio::Relaxed::from_parts(value.numerator() << places, value.denominator().clone());
    Number::from_parts(if up { scaled.ceil() } else { scaled.floor() }, UBig::ONE << places)
}

impl From<Number> for Figure {
    fn from(value: Number) -> Self {
        if bits(&value) > EXACT_BITS { Self::Exact(value).rounded() } else { Self::Exact(value) }
    }
}

impl From<i64> for Figure {
    fn from(value: i64) -> Self {
        Self::Exact(value.into())
    }
}

impl Add for &Figure {
    type Output = Figure;

    fn add(self, other: Self) -> Figure {
        if self.is_zero() { other.clone() } else { self.zip(other, |left, right| left + right) }
    }
}

impl Neg for &Figure {
    type Output = Figure;

    fn neg(self) -> Figure {
        match self {
            Figure::Exact(value) => Figure::Exact(-value),
            Figure::Between(ends) => Figure::Between(Box::new([-&ends[1], -&ends[0]])),
        }
    }
}

impl Sub for &Figure {
    type Output = Figure;

    fn sub(self, other: Self) -> Figure {
        self + &-other
    }
}

impl Mul for &Figure {
    type Output = Figure;

    fn mul(self, other: Self) -> Figure {
        if self.is_one() {
            return other.clone();
        }
        if other.is_one() {
            return self.clone();
        }
        let rising = *self.low() >= Number::ZERO && *other.low() >= Number::ZERO;
        if rising || (self.is_exact() && other.is_exact()) {
            return self.zip(other, |left, right| left * right);
        }
        let mut corners = [
            self.low() * other.low(),
            self.low() * other.high(),
            self.high() * other.low(),
            self.high() * other.high(),
        ];
        corners.sort();
        let [low, _, _, high] = corners;
        Figure::between(low, high)
    }
}

impl std::iter::Sum for Figure {
    fn sum<I: Iterator<Item = Self>>(figures: I) -> Self {
        figures.fold(Self::ZERO, |sum, figure| &sum + &figure)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn a_long_power_becomes_tight_bounds_around_the_true_value() {
        let bounds = Figure::from(ratio(511, 512)).pow(10_000);
        assert!(!bounds.is_exact());
        assert!(bounds.contains(&ratio(511, 512).pow(10_000)));
        assert!((bounds.high() - bounds.low()) / bounds.low() < ratio(1, u64::MAX));
    }

    #[test]
    fn a_vanishing_power_stays_small() {
        let bounds = Figure::from(ratio(1, 2)).pow(u128::MAX);
        assert!(bounds.low().is_zero() && bits(bounds.high()) <= FINEST_BITS + 1);
    }

    #[test]
    fn comparisons_are_settled_only_when_every_value_agrees() {
        let span = |low: i64, high: i64| Figure::between(low.into(), high.into());
        assert_eq!(span(1, 2).satisfies(Comparison::AtMost, &span(2, 3)), Some(true));
        assert_eq!(span(1, 2).satisfies(Comparison::Less, &span(2, 3)), None);
        assert_eq!(span(1, 2).satisfies(Comparison::Equal, &span(3, 4)), Some(false));
        assert_eq!(span(1, 2).satisfies(Comparison::Equal, &span(1, 2)), None);
        assert_eq!(&span(-2, 3) * &span(-5, 1), span(-15, 10));
    }
}
