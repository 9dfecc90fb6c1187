//! Whole numbers of many words, in a fixed room. `None` means that one outgrew it.

use core::cmp::Ordering;

use crate::format::LONG_WORDS;

/// The least significant word comes first, and the last is not 0. What lies past it is stale.
pub(super) struct Natural {
    length: usize,
    words: [u64; LONG_WORDS],
}

impl Natural {
    pub(super) const ZERO: Self = Self { length: 0, words: [0; LONG_WORDS] };

    pub(super) fn words(&self) -> &[u64] {
        &self.words[..self.length]
    }

    pub(super) fn is_zero(&self) -> bool {
        self.length == 0
    }

    fn trim(&mut self) {
        self.length = self.words().iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
    }

    fn widen(&mut self, length: usize) -> Option<()> {
        self.words.get_mut(self.length..length)?.fill(0);
        self.length = length;
        Some(())
    }

    /// Words past its room are left out.
    pub(super) fn set(&mut self, words: impl IntoIterator<Item = u64>) {
        self.length = self.words.iter_mut().zip(words).map(|(place, word)| *place = word).count();
        self.trim();
    }

    pub(super) fn copy(&mut self, other: &Self) {
        self.set(other.words().iter().copied());
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        self.length.cmp(&other.length).then_with(|| self.words().iter().rev().cmp(other.words().iter().rev()))
    }

    /// Adds `words × factor` from word `at` on, where there is room for the sum.
    fn add_at(&mut self, at: usize, words: &[u64], factor: u64) {
        let (mut places, mut carry) = (self.words[at..self.length].iter_mut(), 0);
        for (&word, place) in words.iter().zip(&mut places) {
            let sum = u128::from(word) * u128::from(factor) + u128::from(*place) + u128::from(carry);
            (*place, carry) = (sum as u64, (sum >> 64) as u64);
        }
        while carry != 0
            && let Some(place) = places.next()
        {
            let (sum, overflowed) = place.overflowing_add(carry);
            (*place, carry) = (sum, overflowed.into());
        }
    }

    pub(super) fn add(&mut self, other: &Self) -> Option<()> {
        self.widen(self.length.max(other.length) + 1)?;
        self.add_at(0, other.words(), 1);
        self.trim();
        Some(())
    }

    /// `other` is not greater.
    pub(super) fn subtract(&mut self, other: &Self) {
        let mut borrow = false;
        for (place, &word) in self.words[..self.length].iter_mut().zip(other.words().iter().chain([0].iter().cycle())) {
            (*place, borrow) = place.borrowing_sub(word, borrow);
        }
        self.trim();
    }

    /// From the top word down, so that no word is overwritten before it is used.
    pub(super) fn multiply(&mut self, other: &[u64]) -> Option<()> {
        let own = self.length;
        self.widen(own + other.len())?;
        for at in (0..own).rev() {
            let factor = core::mem::take(&mut self.words[at]);
            self.add_at(at, other, factor);
        }
        self.trim();
        Some(())
    }

    /// Gives the remainder.
    pub(super) fn divide_by_word(&mut self, divisor: u64) -> Option<u64> {
        let mut remainder = 0;
        for word in self.words[..self.length].iter_mut().rev() {
            let both = u128::from(remainder) << 64 | u128::from(*word);
            let quotient = both.checked_div(divisor.into())?;
            (*word, remainder) = (quotient as u64, (both - quotient * u128::from(divisor)) as u64);
        }
        self.trim();
        Some(remainder)
    }

    fn bits(&self) -> usize {
        self.words().last().map_or(0, |top| 64 * self.length - top.leading_zeros() as usize)
    }

    /// The 128 bits from bit `from` on.
    fn bits_from(&self, from: usize) -> u128 {
        let word = |at: usize| u128::from(self.words().get(from / 64 + at).copied().unwrap_or(0));
        let shift = (from % 64) as u32;
        (word(0) | word(1) << 64) >> shift | word(2).unbounded_shl(128 - shift)
    }

    /// Gives the quotient, which must fit a word, and keeps the remainder.
    pub(super) fn divide(&mut self, divisor: &Self, product: &mut Self) -> Option<u64> {
        if self.bits() > divisor.bits() + 63 {
            return None;
        }
        // By the divisor's top 64 bits, the quotient comes out at most two too large.
        let from = divisor.bits().saturating_sub(64);
        let mut quotient = u64::try_from(self.bits_from(from).checked_div(divisor.bits_from(from))?).ok()?;
        product.copy(divisor);
        product.multiply(&[quotient])?;
        while product.compare(self).is_gt() {
            product.subtract(divisor);
            quotient -= 1;
        }
        self.subtract(product);
        Some(quotient)
    }
}
