//! What is known of a term without searching: its ends, and the grid that its values lie on.

use dashu_base::{Abs, BitTest, Gcd, PowerOfTwo};
use dashu_int::{IBig, UBig};

use crate::limits::NUMBER_BITS;
use crate::number::Number;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Values {
    pub least: Number,
    pub most: Number,
    /// Every value, and `most`, is `least` plus a whole number of these. 0 for a single value.
    pub step: Option<Number>,
    /// No denominator is above two to this power.
    fineness: usize,
}

impl Values {
    pub(crate) fn exactly(value: Number) -> Self {
        Self::on_grid(value.clone(), value, Number::ZERO)
    }

    pub(crate) fn whole(least: Number, most: Number) -> Self {
        Self::on_grid(least, most, Number::ONE)
    }

    pub(crate) fn on_grid(least: Number, most: Number, step: Number) -> Self {
        Self::new(least, most, Some(step), 0)
    }

    /// `fineness` counts only where there is no grid to tell it.
    pub(crate) fn new(least: Number, most: Number, step: Option<Number>, fineness: usize) -> Self {
        let step = if least == most { Some(Number::ZERO) } else { step };
        let fineness = match &step {
            Some(step) if step.is_int() => log2_up(least.denominator()),
            Some(step) => log2_up(gcd(step, &least).denominator()),
            None => fineness,
        };
        Self { least, most, step, fineness }
    }

    pub(crate) fn single(&self) -> Option<&Number> {
        self.step.as_ref().is_some_and(Number::is_zero).then_some(&self.least)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.fineness == 0
    }

    pub(crate) fn holds_zero(&self) -> bool {
        self.least <= Number::ZERO && Number::ZERO <= self.most
    }

    /// How many values the grid has, up to `u64::MAX`.
    pub(crate) fn count(&self) -> u64 {
        match &self.step {
            Some(step) if step.is_zero() => 1,
            Some(step) => u64::try_from(((&self.most - &self.least) / step).floor() + 1).unwrap_or(u64::MAX),
            None => u64::MAX,
        }
    }

    pub(crate) fn magnitude(&self) -> Number {
        self.least.clone().abs().max(self.most.clone().abs())
    }

    /// No numerator or denominator is above two to this power.
    pub(crate) fn size(&self) -> usize {
        let magnitude = |end: &Number| {
            (end.numerator().bit_len() + usize::from(!end.is_int())).saturating_sub(end.denominator().bit_len() - 1)
        };
        self.fineness + magnitude(&self.least).max(magnitude(&self.most))
    }

    pub(crate) fn may_be_oversized(&self) -> bool {
        self.size() >= NUMBER_BITS
    }

    /// The lowest point of the endless grid that is at least `bound`, or above it if `strict`.
    pub(crate) fn first_from(&self, bound: &Number, strict: bool) -> Option<Number> {
        let step = self.step.as_ref().filter(|step| !step.is_zero())?;
        let steps = (bound - &self.least) / step;
        Some(&self.least + step * Number::from(if strict { steps.floor() + 1 } else { steps.ceil() }))
    }

    /// The highest point of the endless grid that is at most `bound`.
    pub(crate) fn last_to(&self, bound: &Number) -> Option<Number> {
        Some(self.first_from(bound, true)? - self.step.as_ref()?)
    }

    /// The part from `least` to `most`, unless it is empty.
    pub(crate) fn within(&self, least: &Number, most: &Number) -> Option<Self> {
        let up = || self.first_from(least, false).unwrap_or_else(|| least.clone());
        let down = || self.last_to(most).unwrap_or_else(|| most.clone());
        let least = if *least > self.least { up() } else { self.least.clone() };
        let most = if *most < self.most { down() } else { self.most.clone() };
        (least <= most).then(|| Self::new(least, most, self.step.clone(), self.fineness))
    }

    pub(crate) fn sum<'a>(constant: &Number, parts: impl Iterator<Item = (&'a Values, &'a Number)>) -> Self {
        let (mut least, mut most) = (constant.clone(), constant.clone());
        let (mut step, mut fineness) = (Some(Number::ZERO), log2_up(constant.denominator()));
        for (part, factor) in parts {
            let (low, high) = part.ends_times(factor);
            least += low;
            most += high;
            step = step.zip(part.step.as_ref()).map(|(step, other)| gcd(&step, &(other * factor)));
            fineness += part.fineness + log2_up(factor.denominator());
        }
        Self::new(least, most, step, fineness)
    }

    pub(crate) fn ends_times(&self, factor: &Number) -> (Number, Number) {
        let (first, second) = (&self.least * factor, &self.most * factor);
        if *factor < Number::ZERO { (second, first) } else { (first, second) }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let ((a, b), (c, d)) = (self.ends_times(&other.least), self.ends_times(&other.most));
        let step = self.step.as_ref().zip(other.step.as_ref());
        let step = step.map(|(own, its)| gcd(&gcd(&(&self.least * its), &(&other.least * own)), &(own * its)));
        Self::new(a.min(c), b.max(d), step, self.fineness + other.fineness)
    }

    /// The reciprocal of 0 counts as 0.
    pub(crate) fn power(&self, exponent: i32) -> Self {
        if exponent < 0 {
            return self.reciprocal().power(-exponent);
        }
        if exponent == 1 {
            return self.clone();
        }
        let (first, second) = (self.least.pow(exponent as isize), self.most.pow(exponent as isize));
        let least = if exponent % 2 == 0 && self.holds_zero() { Number::ZERO } else { (&first).min(&second).clone() };
        let step = self.step.as_ref().map(|step| gcd(step, &self.least).pow(exponent as isize));
        Self::new(least, first.max(second), step, self.fineness * exponent as usize)
    }

    fn reciprocal(&self) -> Self {
        if !self.holds_zero() {
            return Self::new(Number::ONE / &self.most, Number::ONE / &self.least, None, self.size());
        }
        let largest = match &self.step {
            Some(step) if !step.is_zero() => Number::ONE / gcd(step, &self.least),
            _ => two_to(self.fineness),
        };
        let least = if self.least.is_zero() { Number::ZERO } else { -&largest };
        Self::new(least, if self.most.is_zero() { Number::ZERO } else { largest }, None, self.size())
    }

    pub(crate) fn either(&self, other: &Self) -> Self {
        self.mixed(other, (&self.most).max(&other.most))
    }

    pub(crate) fn lesser(&self, other: &Self) -> Self {
        self.mixed(other, (&self.most).min(&other.most))
    }

    fn mixed(&self, other: &Self, most: &Number) -> Self {
        let step = self.step.as_ref().zip(other.step.as_ref());
        let step = step.map(|(own, its)| gcd(&gcd(own, its), &(&self.least - &other.least)));
        Self::new((&self.least).min(&other.least).clone(), most.clone(), step, self.fineness.max(other.fineness))
    }

    /// Those that can be the remainder of a division by one of `divisors`, which are positive.
    pub(crate) fn left_by(&self, divisors: &Self) -> Self {
        let most = self.first_from(&divisors.most, false).zip(self.step.as_ref()).map(|(next, step)| next - step);
        self.within(&Number::ZERO, most.as_ref().unwrap_or(&divisors.most)).unwrap_or_else(|| self.clone())
    }

    /// Without what is past [`NUMBER_BITS`], and with 0, which stands for it.
    pub(crate) fn capped(&self) -> Self {
        let limit = two_to(NUMBER_BITS);
        let least = Number::from(self.least.floor()).clamp(-&limit, Number::ZERO);
        let most = Number::from(self.most.ceil()).clamp(Number::ZERO, limit);
        Self::new(least, most, self.is_whole().then_some(Number::ONE), self.fineness.min(NUMBER_BITS))
    }

    /// Of these values to the power of each of `exponents`, which are whole and not negative.
    pub(crate) fn raised(&self, exponents: &Self) -> Self {
        let step = self.is_whole().then_some(Number::ONE);
        let signed = self.least < Number::ZERO;
        let magnitude = self.magnitude();
        let growth = self.fineness + log2_up(&UBig::try_from(magnitude.ceil()).unwrap_or_default());
        if growth == 0 {
            return Self::whole(self.least.clone().min(Number::ONE), Number::ONE);
        }
        let small = |end: &Number| usize::try_from(end.floor()).ok().filter(|end| *end < NUMBER_BITS.div_ceil(growth));
        let (Some(low), Some(high)) = (small(&exponents.least), small(&exponents.most)) else {
            let limit = two_to(NUMBER_BITS);
            return Self::new(if signed { -&limit } else { Number::ZERO }, limit, step, NUMBER_BITS);
        };
        let most = magnitude.pow(low as isize).max(magnitude.pow(high as isize));
        let least = if signed { -&most } else { self.least.pow(low as isize).min(self.least.pow(high as isize)) };
        Self::new(least, most, step, self.fineness * high)
    }
}

pub(super) fn two_to(exponent: usize) -> Number {
    Number::from(IBig::ONE << exponent)
}

fn log2_up(value: &UBig) -> usize {
    if value.is_zero() { 0 } else { value.bit_len() - usize::from(value.is_power_of_two()) }
}

/// The largest number that both are whole multiples of.
fn gcd(a: &Number, b: &Number) -> Number {
    if a.is_zero() || b.is_zero() {
        return (a + b).abs();
    }
    let numerator = a.numerator().gcd(b.numerator());
    if a.is_int() && b.is_int() {
        return numerator.into();
    }
    let shared = a.denominator().gcd(b.denominator());
    Number::from_parts(numerator.into(), a.denominator() / shared * b.denominator())
}
