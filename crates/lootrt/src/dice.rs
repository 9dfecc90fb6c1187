//! Exact dice from random words.
//!
//! Multiplying a word by `n` gives a die in the high half and a word for the next die in the low
//! half. Let `L` be a multiple of the product of all the dice that one word may serve. Keeping
//! only the words with `w * L mod 2^64 >= 2^64 mod L` leaves equally many for each value of
//! `w * L / 2^64`, and so makes every die exactly uniform (Brackett-Rozinsky and Lemire).

use core::cmp::Ordering;

use crate::Rng;

/// The dice of one word.
pub trait Batch {
    /// Starts a batch of dice, the product of whose sides divides `product`.
    fn batch(&mut self, product: u64);

    /// The batch's next die, from 0 to `sides - 1`.
    fn die(&mut self, sides: u64) -> u64;

    /// Whether the batch's next die is below `cut`.
    #[inline(always)]
    fn under(&mut self, cut: u64, sides: u64) -> bool {
        self.die(sides) < cut
    }
}

/// Where a roll gets its luck. Tests put a source here that walks through every outcome.
pub trait Dice: Batch {
    /// Narrows the batch to `product`, and gives the rest of it for [`Dice::resume`].
    fn set_aside(&mut self, product: u64) -> u64;

    /// Goes on with what was set aside, whatever dice were rolled since.
    fn resume(&mut self, rest: u64);

    /// True `wins` times in `sides`, both as equally many words, most significant first.
    fn long_chance(&mut self, wins: &[[u8; 8]], sides: &[[u8; 8]]) -> bool;

    /// Whether the roll is to stop where it is.
    #[inline(always)]
    fn is_spent(&self) -> bool {
        false
    }

    /// Called before the instruction at offset `at` runs.
    #[inline(always)]
    fn watch(&mut self, _at: usize, _registers: &[i64]) {}
}

/// Uniform words of `BITS` bits. Only tests use fewer than 64.
pub trait Words {
    const BITS: u32;

    fn next_word(&mut self) -> u64;
}

/// The dice that games roll.
pub struct Fair<'a, W> {
    words: &'a mut W,
    word: u64,
}

impl<'a, W: Words> Fair<'a, W> {
    const MASK: u64 = u64::MAX >> (64 - W::BITS);

    #[inline(always)]
    pub fn new(words: &'a mut W) -> Self {
        Self { words, word: 0 }
    }

    /// `2^BITS mod product`.
    #[inline(always)]
    fn threshold(product: u64) -> u64 {
        (product.wrapping_neg() & Self::MASK).checked_rem(product).unwrap_or(0)
    }
}

impl<W: Words> Batch for Fair<'_, W> {
    #[inline(always)]
    fn batch(&mut self, product: u64) {
        loop {
            self.word = self.words.next_word();
            let remainder = self.word.wrapping_mul(product) & Self::MASK;
            // The threshold is below the product, so its division is rarely needed.
            if remainder >= product {
                return;
            }
            core::hint::cold_path();
            if remainder >= Self::threshold(product) {
                return;
            }
        }
    }

    #[inline(always)]
    fn die(&mut self, sides: u64) -> u64 {
        let wide = u128::from(self.word) * u128::from(sides);
        self.word = wide as u64 & Self::MASK;
        (wide >> W::BITS) as u64
    }
}

impl<W: Words> Dice for Fair<'_, W> {
    #[inline(always)]
    fn set_aside(&mut self, product: u64) -> u64 {
        self.word.wrapping_mul(product) & Self::MASK
    }

    #[inline(always)]
    fn resume(&mut self, rest: u64) {
        self.word = rest;
    }

    /// Draws a number as long as `sides`, a word at a time, until one is below `sides`.
    #[inline]
    fn long_chance(&mut self, wins: &[[u8; 8]], sides: &[[u8; 8]]) -> bool {
        let top = sides.first().map_or(0, |word| u64::from_le_bytes(*word));
        // With its top bits masked off, a third of all draws or more are kept; unless `top` is 0.
        let Some(top_mask) = u64::MAX.checked_shr(top.leading_zeros()) else { return false };
        loop {
            let (mut against_wins, mut against_sides) = (Ordering::Equal, Ordering::Equal);
            let mut mask = top_mask;
            for (wins, sides) in wins.iter().zip(sides) {
                let word = self.words.next_word() & mask;
                against_wins = against_wins.then(word.cmp(&u64::from_le_bytes(*wins)));
                against_sides = against_sides.then(word.cmp(&u64::from_le_bytes(*sides)));
                mask = u64::MAX;
            }
            if against_sides.is_lt() {
                return against_wins.is_lt();
            }
        }
    }
}

/// [`Fair`] dice for a single batch, which give up rather than divide.
pub(crate) struct Hasty {
    rng: Rng,
    first: u64,
    word: u64,
    product: u64,
}

impl Hasty {
    #[inline(always)]
    pub(crate) fn new(rng: &Rng) -> Self {
        Self { rng: rng.clone(), first: 0, word: 0, product: 0 }
    }

    /// Moves `rng` on, if the word is sure to be kept.
    #[inline(always)]
    pub(crate) fn keep(self, rng: &mut Rng) -> Option<()> {
        Self { word: self.first.wrapping_mul(self.product), ..self }.keep_used_up(rng)
    }

    /// The same for dice that multiply to the very product, which spares doing so again.
    #[inline(always)]
    pub(crate) fn keep_used_up(self, rng: &mut Rng) -> Option<()> {
        (self.word > self.product).then(|| *rng = self.rng)
    }
}

impl Batch for Hasty {
    #[inline(always)]
    fn batch(&mut self, product: u64) {
        self.first = self.rng.next_word();
        (self.word, self.product) = (self.first, product);
    }

    #[inline(always)]
    fn die(&mut self, sides: u64) -> u64 {
        let wide = u128::from(self.word) * u128::from(sides);
        self.word = wide as u64;
        (wide >> 64) as u64
    }
}

/// Stops a roll at its first die, by when it has refused whatever it will.
#[derive(Default)]
pub(crate) struct NoDice {
    was_asked: bool,
}

impl Batch for NoDice {
    fn batch(&mut self, _: u64) {
        self.was_asked = true;
    }

    fn die(&mut self, _: u64) -> u64 {
        0
    }
}

impl Dice for NoDice {
    fn set_aside(&mut self, _: u64) -> u64 {
        0
    }

    fn resume(&mut self, _: u64) {}

    fn long_chance(&mut self, _: &[[u8; 8]], _: &[[u8; 8]]) -> bool {
        self.was_asked = true;
        false
    }

    fn is_spent(&self) -> bool {
        self.was_asked
    }
}

#[cfg(test)]
mod tests {
    extern crate std;
    use std::vec;

    use super::*;

    /// Gives the scripted words, then words that are always kept, and notes that it had to.
    struct Script<'a, const BITS: u32> {
        words: &'a [u64],
        spare: u64,
        overran: bool,
    }

    impl<const BITS: u32> Words for Script<'_, BITS> {
        const BITS: u32 = BITS;

        fn next_word(&mut self) -> u64 {
            let next = self.words.split_off_first().copied();
            self.overran |= next.is_none();
            next.unwrap_or(self.spare)
        }
    }

    /// How many of the 1,024 ten-bit words lead to each result.
    fn tally(product: u64, results: usize, roll: impl Fn(&mut dyn Dice) -> u64) -> vec::Vec<u64> {
        let mut tally = vec![0; results];
        for word in 0..1024 {
            let words = [word];
            let mut source = Script::<10> { words: &words, spare: 1023, overran: false };
            let mut dice = Fair::new(&mut source);
            dice.batch(product);
            if !dice.words.overran {
                tally[roll(&mut dice) as usize] += 1;
            }
        }
        tally
    }

    #[test]
    fn every_die_is_unbiased_over_every_word() {
        for sides in 1..1024 {
            assert_eq!(tally(sides, sides as usize, |dice| dice.die(sides)), vec![1024 / sides; sides as usize]);
        }
    }

    #[test]
    fn batched_dice_are_jointly_unbiased() {
        for (a, b, c) in (1..=9).flat_map(|a| (1..=9).flat_map(move |b| (1..=9).map(move |c| (a, b, c)))) {
            let product = a * b * c;
            let found = tally(product, product as usize, |dice| (dice.die(a) * b + dice.die(b)) * c + dice.die(c));
            assert_eq!(found, vec![1024 / product; product as usize]);
        }
    }

    #[test]
    fn a_die_whose_size_depends_on_the_last_is_unbiased_under_the_common_multiple() {
        // Heads rolls a d3 and tails a d5: 30 divides 1,020 of the words among them.
        let found = tally(30, 8, |dice| if dice.die(2) == 0 { dice.die(3) } else { 3 + dice.die(5) });
        assert_eq!(found, [170, 170, 170, 102, 102, 102, 102, 102]);
    }

    #[test]
    fn a_long_chance_wins_exactly_its_share_of_kept_draws() {
        let words = |number: u64| [number >> 4, number & 15].map(u64::to_le_bytes);
        for (wins, sides) in [(0, 16), (1, 17), (16, 33), (77, 200), (254, 255)] {
            let (mut won, mut kept) = (0, 0);
            for draw in 0..256 {
                let script = [draw >> 4, draw & 15];
                let mut source = Script::<4> { words: &script, spare: 0, overran: false };
                let mut dice = Fair::new(&mut source);
                let result = dice.long_chance(&words(wins), &words(sides));
                kept += u64::from(!dice.words.overran);
                won += u64::from(!dice.words.overran && result);
            }
            assert!(kept >= 128 && won * sides == wins * kept, "{wins}/{sides} won {won} of {kept}");
        }
    }
}
