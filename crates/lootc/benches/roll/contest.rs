//! Checks that rivals drop the same things, then times them.

use std::collections::BTreeMap;
use std::hint::black_box;

use lootrt::Drops;
use rand::SeedableRng;
use rand_pcg::Pcg64Dxsm;

use crate::support::race;

/// Too many for a branch predictor to learn their order.
const CASES: usize = 1 << 18;
const ROLLS_A_TURN: usize = 1 << 13;
const TURNS: usize = 320;
/// Honest rivals differ by this many standard errors about once in 500 million comparisons.
const MOST_ERRORS: f64 = 6.0;

pub(crate) fn pcg(seed: u64) -> Pcg64Dxsm {
    Pcg64Dxsm::seed_from_u64(seed)
}

/// Where a rival puts one roll's drops.
pub(crate) trait Buffer: Default {
    fn each(&self, give: impl FnMut(u32, u32));
}

impl Buffer for Drops<16> {
    fn each(&self, mut give: impl FnMut(u32, u32)) {
        self.iter().for_each(|drop| give(drop.item(), drop.count()));
    }
}

/// A fixed buffer, as hand-written code would fill.
#[derive(Default)]
pub(crate) struct Bag {
    drops: [(u32, u32); 16],
    len: usize,
}

impl Bag {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, item: u32, count: u32) {
        self.drops[self.len] = (item, count);
        self.len += 1;
    }
}

impl Buffer for Bag {
    fn each(&self, mut give: impl FnMut(u32, u32)) {
        self.drops[..self.len].iter().for_each(|&(item, count)| give(item, count));
    }
}

/// For each item and count, the sum over rolls of how often it dropped, and of the square of that.
type Tally = BTreeMap<(u32, u32), (f64, f64)>;

type RollEach<'a, Case, B> = Box<dyn FnMut(&[Case], &mut B) + 'a>;

struct Rival<'a> {
    name: &'static str,
    tally: Tally,
    turn: Box<dyn FnMut() + 'a>,
}

/// The first rival is the one that the others are measured against.
pub(crate) struct Contest<'a, Case> {
    cases: &'a [Case],
    rivals: Vec<Rival<'a>>,
}

pub(crate) fn cases<Case>(mut case: impl FnMut(&mut Pcg64Dxsm) -> Case) -> Vec<Case> {
    let mut rng = pcg(0);
    (0..CASES).map(|_| case(&mut rng)).collect()
}

impl<'a, Case: Copy> Contest<'a, Case> {
    pub(crate) fn new(cases: &'a [Case]) -> Self {
        Self { cases, rivals: Vec::new() }
    }

    pub(crate) fn rival<B: Buffer + 'a>(mut self, name: &'static str, mut roll: impl FnMut(Case, &mut B) + 'a) -> Self {
        let (mut buffer, mut tally, mut drops) = (B::default(), Tally::new(), Vec::new());
        // Behind a pointer, so that the check and the race run the very same loop.
        let mut roll_each: RollEach<Case, B> = black_box(Box::new(move |cases, buffer| {
            for &case in cases {
                roll(case, buffer);
                black_box(&*buffer);
            }
        }));
        for case in self.cases.chunks(1) {
            roll_each(case, &mut buffer);
            drops.clear();
            buffer.each(|item, count| drops.push((item, count)));
            drops.sort_unstable();
            for same in drops.chunk_by(PartialEq::eq) {
                let (times, (sum, squares)) = (same.len() as f64, tally.entry(same[0]).or_default());
                (*sum, *squares) = (*sum + times, *squares + times * times);
            }
        }
        let mut turns = self.cases.chunks(ROLLS_A_TURN).cycle();
        let turn = move || roll_each(turns.next().unwrap(), &mut buffer);
        self.rivals.push(Rival { name, tally, turn: Box::new(turn) });
        self
    }

    pub(crate) fn run(mut self) {
        for rival in &self.rivals[1..] {
            let first = &self.rivals[0];
            for drop in first.tally.keys().chain(rival.tally.keys()) {
                let [(one, one_squares), (other, other_squares)] =
                    [first, rival].map(|it| it.tally.get(drop).copied().unwrap_or_default());
                let errors = (one - other).abs() / (one_squares + other_squares).sqrt();
                assert!(
                    errors < MOST_ERRORS,
                    "{} dropped {drop:?} {one} times, and {} {other} times",
                    first.name,
                    rival.name
                );
            }
        }
        let times = race(TURNS, &mut self.rivals.iter_mut().map(|rival| &mut *rival.turn as _).collect::<Vec<_>>());
        for (rival, time) in self.rivals.iter().zip(&times) {
            println!("  {:<16}{:>8.1} ns{:>8.2}x", rival.name, time * 1e9 / ROLLS_A_TURN as f64, times[0] / time);
        }
    }
}
