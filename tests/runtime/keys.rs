//! Games key their generators on counters, so neighbouring keys are the usual case.

use lootrt::dice::Words;
use lootrt::{Drops, Inputs, Rng};

use super::rules;

const PAIRS: u64 = 25_600;

type Generator = fn(u64) -> Rng;

/// The ways in which a game steps from one event to the next.
const NEIGHBOURS: [(&str, Generator); 6] = [
    ("seed", Rng::new),
    ("only key", |n| Rng::for_keys(0, &[n])),
    ("first key", |n| Rng::for_keys(42, &[n, 7])),
    ("last key", |n| Rng::for_keys(42, &[7, n])),
    ("high bits", |n| Rng::for_keys(42, &[n << 40])),
    ("seed and key together", |n| Rng::for_keys(n, &[n, n])),
];

/// Chi-squared for the 256 pairs that events 2n and 2n + 1 can roll on a die of 16.
fn chi_squared(mut die: impl FnMut(u64) -> usize) -> f64 {
    let mut tally = [0.0; 256];
    (0..PAIRS).for_each(|pair| tally[16 * die(2 * pair) + die(2 * pair + 1)] += 1.0);
    let expected = PAIRS as f64 / 256.0;
    tally.iter().map(|found: &f64| (found - expected).powi(2) / expected).sum()
}

/// With 255 degrees of freedom, chance falls outside these less than once in a million. Too even a
/// tally is a pattern too.
const PLAUSIBLE: std::ops::Range<f64> = 158.0..385.0;

#[test]
fn neighbouring_keys_give_unrelated_first_rolls() {
    let rules = rules("item pips; table die { pips x 1..16 }");
    let (table, inputs, mut drops) =
        (rules.table("die").unwrap(), Inputs::<0>::new(&rules).unwrap(), Drops::<1>::new());
    for (name, generator) in NEIGHBOURS {
        let found = chi_squared(|event| {
            rules.roll(table, &inputs, &mut generator(event), &mut drops).unwrap();
            drops.iter().next().unwrap().count() as usize - 1
        });
        assert!(PLAUSIBLE.contains(&found), "{name}: {found}");
    }
}

#[test]
fn the_same_test_catches_a_generator_that_is_seeded_carelessly() {
    let one_congruential_step = |key: u64| (key.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1) >> 60) as usize;
    assert!(!PLAUSIBLE.contains(&chi_squared(one_congruential_step)));
}

/// Later dice of a roll come from the lower bits of the same word.
#[test]
fn every_bit_of_the_first_word_flips_half_the_time_between_neighbours() {
    const EVENTS: u64 = 4_096;
    for (name, generator) in NEIGHBOURS {
        let words: Vec<_> = (0..=EVENTS).map(|event| generator(event).next_word()).collect();
        for bit in 0..64 {
            let flips: u64 = words.windows(2).map(|pair| (pair[0] ^ pair[1]) >> bit & 1).sum();
            // Five standard deviations of 32.
            assert!(flips.abs_diff(EVENTS / 2) <= 160, "{name}: bit {bit} flipped {flips} times");
        }
    }
}
