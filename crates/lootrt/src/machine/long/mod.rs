//! A stack of exact fractions, for values that outgrow the registers. `None` means that a bound was broken.

mod natural;

use self::natural::Natural;
use super::registers::Steps;
use crate::dice::Dice;
use crate::format::data::Operator;
use crate::format::{LONG_DEPTH, LONG_WORDS};

/// Not in lowest terms. Its bottom is above 0.
struct Fraction {
    negative: bool,
    top: Natural,
    bottom: Natural,
}

impl Fraction {
    fn words(&self) -> usize {
        self.top.words().len().max(self.bottom.words().len())
    }

    fn sign(&self) -> i64 {
        i64::from(!self.top.is_zero()) * if self.negative { -1 } else { 1 }
    }

    /// Puts both tops over this one's bottom. A bottom of one word adds only the factors that are
    /// missing, so a long sum of short fractions stays within their least common denominator.
    fn align(&mut self, other: &mut Self, spare: &mut Natural) -> Option<()> {
        spare.copy(&self.bottom);
        if let &[word] = other.bottom.words() {
            let shared = gcd(word, spare.divide_by_word(word)?);
            spare.copy(&self.bottom);
            spare.divide_by_word(shared)?;
            other.bottom.set([word / shared]);
        }
        other.top.multiply(spare.words())?;
        self.top.multiply(other.bottom.words())?;
        self.bottom.multiply(other.bottom.words())
    }

    /// Takes the top of one that is aligned with it.
    fn take_top(&mut self, other: &Self) {
        self.negative = other.negative;
        self.top.copy(&other.top);
    }

    /// Adds one that is aligned with it.
    fn add(&mut self, other: &mut Self) -> Option<()> {
        if self.negative == other.negative {
            return self.top.add(&other.top);
        }
        if self.top.compare(&other.top).is_ge() {
            self.top.subtract(&other.top);
        } else {
            other.top.subtract(&self.top);
            self.take_top(other);
        }
        Some(())
    }

    /// Whether it is below one that is aligned with it.
    fn is_below(&self, other: &Self) -> bool {
        let sizes = self.top.compare(&other.top);
        self.sign().cmp(&other.sign()).then(if self.negative { sizes.reverse() } else { sizes }).is_lt()
    }

    /// Gives its floor, and keeps what is left above that.
    fn split(&mut self, spare: &mut Natural) -> Option<i64> {
        let quotient = i64::try_from(self.top.divide(&self.bottom, spare)?).ok()?;
        if !self.negative {
            return Some(quotient);
        }
        if self.top.is_zero() {
            return Some(-quotient);
        }
        spare.copy(&self.bottom);
        spare.subtract(&self.top);
        self.top.copy(spare);
        Some(-quotient - 1)
    }
}

fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn chance(dice: &mut impl Dice, wins: &Natural, sides: &Natural) -> bool {
    if wins.is_zero() || wins.compare(sides).is_ge() {
        return !wins.is_zero();
    }
    let (length, mut both) = (sides.words().len(), [[[0; 8]; LONG_WORDS]; 2]);
    for (bytes, number) in both.iter_mut().zip([wins, sides]) {
        bytes[..length].iter_mut().rev().zip(number.words()).for_each(|(place, word)| *place = word.to_le_bytes());
    }
    dice.long_chance(&both[0][..length], &both[1][..length])
}

pub(super) struct LongStack {
    depth: usize,
    fractions: [Fraction; LONG_DEPTH],
    spare: Natural,
}

impl LongStack {
    pub(super) const EMPTY: Self = Self {
        depth: 0,
        fractions: [const { Fraction { negative: false, top: Natural::ZERO, bottom: Natural::ZERO } }; LONG_DEPTH],
        spare: Natural::ZERO,
    };

    /// Charges for an instruction: the square of the words in the longest number on the stack.
    pub(super) fn charge(&self, steps: &mut Steps) -> Option<()> {
        steps.charge(self.fractions[..self.depth].iter().map(Fraction::words).max().unwrap_or(0).pow(2) as u32)
    }

    pub(super) fn push(
        &mut self,
        negative: bool,
        top: impl IntoIterator<Item = u64>,
        bottom: impl IntoIterator<Item = u64>,
    ) -> Option<()> {
        let place = self.fractions.get_mut(self.depth)?;
        place.negative = negative;
        place.top.set(top);
        place.bottom.set(bottom);
        self.depth += 1;
        (!place.bottom.is_zero()).then_some(())
    }

    fn pop(&mut self) -> Option<(&mut Fraction, &mut Natural)> {
        self.depth = self.depth.checked_sub(1)?;
        Some((&mut self.fractions[self.depth], &mut self.spare))
    }

    /// The one that is left on top, and the one that was popped from above it.
    fn pop_onto(&mut self) -> Option<(&mut Fraction, &mut Fraction, &mut Natural)> {
        let [left, right] = self.fractions[..self.depth].last_chunk_mut()?;
        self.depth -= 1;
        Some((left, right, &mut self.spare))
    }

    pub(super) fn combine(&mut self, operator: Operator) -> Option<()> {
        let (left, right, spare) = self.pop_onto()?;
        match operator {
            Operator::Multiply | Operator::Divide => {
                let divides = operator == Operator::Divide;
                let (top, bottom) = if divides { (&right.bottom, &right.top) } else { (&right.top, &right.bottom) };
                left.negative ^= right.negative;
                left.top.multiply(top.words())?;
                left.bottom.multiply(bottom.words()).filter(|()| !bottom.is_zero())
            }
            Operator::Add | Operator::Subtract => {
                right.negative ^= operator == Operator::Subtract;
                left.align(right, spare)?;
                left.add(right)
            }
            Operator::Min | Operator::Max => {
                left.align(right, spare)?;
                if left.is_below(right) == (operator == Operator::Max) {
                    left.take_top(right);
                }
                Some(())
            }
        }
    }

    pub(super) fn raise(&mut self, exponent: u16) -> Option<()> {
        let base = self.fractions[..self.depth].last_mut()?;
        base.negative &= exponent % 2 == 1;
        let mut factor = Natural::ZERO;
        for power in [&mut base.top, &mut base.bottom] {
            factor.copy(power);
            power.set([1]);
            for bit in (0..u16::BITS - exponent.leading_zeros()).rev() {
                self.spare.copy(power);
                power.multiply(self.spare.words())?;
                if exponent >> bit & 1 == 1 {
                    power.multiply(factor.words())?;
                }
            }
        }
        Some(())
    }

    pub(super) fn pop_sign(&mut self) -> Option<i64> {
        Some(self.pop()?.0.sign())
    }

    pub(super) fn pop_floor(&mut self) -> Option<i64> {
        let (value, spare) = self.pop()?;
        value.split(spare)
    }

    pub(super) fn pop_rounded(&mut self, dice: &mut impl Dice) -> Option<i64> {
        let (value, spare) = self.pop()?;
        value.split(spare)?.checked_add(chance(dice, &value.top, &value.bottom).into())
    }

    pub(super) fn pop_chance(&mut self, dice: &mut impl Dice) -> Option<bool> {
        let (value, _) = self.pop()?;
        Some(!value.negative && chance(dice, &value.top, &value.bottom))
    }

    /// Adds a weight to the total below it, and tells whether it wins its share of the new total.
    pub(super) fn pop_weight(&mut self, dice: &mut impl Dice) -> Option<bool> {
        let (total, weight, spare) = self.pop_onto()?;
        if weight.sign() <= 0 {
            return Some(false);
        }
        total.align(weight, spare)?;
        total.top.add(&weight.top)?;
        Some(chance(dice, &weight.top, &total.top))
    }
}
