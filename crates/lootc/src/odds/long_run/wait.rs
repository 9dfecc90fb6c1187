//! How long a player waits for a drop.

use std::sync::Arc;

use crate::number::Number;
use crate::odds::Figure;
use crate::odds::chain::{Absorbing, Interval, Meter, Row, Walk};

/// For the floating-point part of one list of tries.
const WALKING: u64 = 30_000_000;
/// For each try that is listed in fractions.
const EXACT_TRY: u64 = 400;

/// Waits are in rolls, and count the one that has the drop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    /// From one to the next, in the long run. None if they stop coming.
    pub mean: Option<Figure>,
    /// From any state that can be reached. None if there is no guarantee.
    pub worst: Option<u64>,
    /// The chance that it comes at all, from the start.
    pub ever: Figure,
    /// For the first one, from the start. None if it may never come, or is past the budget.
    pub first_mean: Option<Figure>,
    pub first_worst: Option<u64>,
    first: Arc<Absorbing>,
}

/// A roll on the way to the first drop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Try {
    pub roll: u64,
    /// If all before it failed.
    pub chance: Figure,
    pub by_then: Figure,
}

impl Wait {
    /// `rows` end at the drop, and `rate` is the share of all rolls that have it.
    pub(super) fn new(rows: Vec<Row>, rate: &Figure, work: u64) -> Self {
        let worst = Absorbing::longest(&rows);
        let first = Arc::new(Absorbing::new(rows));
        let solved = first.solve(work);
        let (first_mean, first_worst) = (solved.mean.finite().cloned(), first.worst().whole());
        Self { mean: Figure::ONE.divide(rate), worst, ever: solved.ever, first_mean, first_worst, first }
    }

    /// The chance on the first roll.
    pub fn first_chance(&self) -> &Figure {
        self.first.first_chance()
    }

    /// Whether the chance is the same on every roll until the first drop.
    pub fn is_steady(&self) -> bool {
        self.first.states() == 1 && !self.first.can_stick()
    }

    /// To the last roll that can bring the first drop or, if there is none, until 99% of those who ever
    /// get it have it. Past `listed` rolls, only round numbers are given.
    pub fn tries(&self, listed: u64) -> Vec<Try> {
        let last = self.first.last_finish().whole();
        let nearly_all = Interval::from(&self.ever).low * 0.99;
        let (exact_work, work) = (Meter::new(EXACT_TRY * listed), Meter::new(WALKING));
        let mut exact = self.first.exact_curve(&exact_work).take(listed as usize);
        let (mut walk, mut walked, mut before) = (Walk::new(&self.first), 0, Number::ZERO);
        let (mut tries, mut roll) = (Vec::new(), 0u64);
        while !self.ever.is_zero() && Some(roll) != last && roll < 1 << 62 {
            let stride = if roll < listed { 1 } else { 10u64.pow(roll.ilog10().saturating_sub(1)) };
            roll = (roll + stride - roll % stride).min(last.unwrap_or(u64::MAX));
            let (chance, by_then) = match exact.next() {
                Some(done) => {
                    let before = std::mem::replace(&mut before, done.clone());
                    (((&done - &before) / (Number::ONE - before)).into(), Figure::from(done))
                }
                None if Some(roll) == self.first_worst => (Figure::ONE, Figure::ONE),
                None => {
                    if walked + 1 < roll {
                        walk.advance(roll - 1 - walked, &work);
                    }
                    let chance = walk.next() * walk.chances()[1].reciprocal();
                    walk.advance(1, &work);
                    walked = roll;
                    (chance.chance(), walk.chances()[0].chance())
                }
            };
            let done = Interval::from(&by_then);
            tries.push(Try { roll, chance, by_then });
            if last.is_none() && done.high >= nearly_all && done.high > 0.0 {
                break;
            }
        }
        tries
    }
}
