//! Confidence intervals, at 99.9%.

use super::Estimate;
use crate::number::{self, Number};
use crate::odds::Figure;
use crate::text::number::{Rounding, rounded};

/// The normal deviate that leaves 1 in 2,000 on each side, and the logarithm of 2,000.
const DEVIATE: f64 = 3.2906;
const SURPRISE: f64 = 7.601;
/// More than the rolls can tell, and few enough that every machine's logarithm gives the same.
const DIGITS: isize = 7;

/// One value for each trial. Zeros are not listed, as most trials give zero of most things.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    values: Vec<f64>,
    trials: u64,
}

fn estimate(value: f64, [low, high]: [f64; 2]) -> Option<Estimate> {
    let exact = |value: f64, round: Rounding| {
        let value = Number::try_from(value).ok()?;
        Some(if value.is_int() { value } else { rounded(&value, DIGITS, round) })
    };
    let range = Figure::between(exact(low, Number::floor)?, exact(high, Number::ceil)?);
    Some(Estimate { value: exact(value, number::round)?, range })
}

/// Chernoff's bound on how unlikely it is that a chance shows as a share of so many trials.
fn is_plausible(share: f64, chance: f64, trials: f64) -> bool {
    let part = |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    trials * (part(share, chance) + part(1.0 - share, 1.0 - chance)) <= SURPRISE
}

/// On each side of `middle`, the end of the values from 0 to 1 that pass a test.
fn extent(middle: f64, passes: impl Fn(f64) -> bool) -> [f64; 2] {
    [0.0, 1.0].map(|mut outside: f64| {
        let mut inside = middle;
        for _ in 0..60 {
            let between = inside.midpoint(outside);
            *(if passes(between) { &mut inside } else { &mut outside }) = between;
        }
        outside
    })
}

impl Sample {
    pub(crate) fn new(mut values: Vec<f64>, trials: u64) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        Self { values, trials }
    }

    /// The share of trials whose value is listed and at most `most`.
    pub(crate) fn share_up_to(&self, most: f64) -> Option<Estimate> {
        let share = self.values.partition_point(|value| *value <= most) as f64 / self.trials as f64;
        estimate(share, extent(share, |chance| is_plausible(share, chance, self.trials as f64)))
    }

    /// By the normal approximation, widened for few trials and for skew. `reach` is how far from the mean
    /// a value can lie, for where the trials are too alike to tell.
    pub(crate) fn mean(&self, reach: f64) -> Option<Estimate> {
        let trials = self.trials as f64;
        let mean = self.values.iter().sum::<f64>() / trials;
        let zeros = trials - self.values.len() as f64;
        let moment = |power| {
            (self.values.iter().map(|it| (it - mean).powi(power)).sum::<f64>() + zeros * (-mean).powi(power)) / trials
        };
        let (variance, square) = (moment(2), DEVIATE * DEVIATE);
        let margin = if variance > 0.0 {
            let skew = (moment(3) / variance.powf(1.5)).abs() / trials.sqrt();
            let deviate = DEVIATE * (1.0 + (square + 1.0) / (2.0 * trials)) + skew * (2.0 * square + 1.0) / 3.0;
            deviate * (variance / (trials - 1.0)).sqrt()
        } else {
            reach * SURPRISE / trials
        };
        estimate(mean, [mean - margin, mean + margin])
    }

    /// The least value that this share of trials do not pass. Trials that are not listed count as `unlisted`.
    pub(crate) fn percentile(&self, share: &Number, unlisted: f64, [least, most]: [f64; 2]) -> Option<Estimate> {
        let (share, trials) = (share.to_f64().value(), self.trials as f64);
        let (before, gap) =
            (self.values.partition_point(|value| *value < unlisted), self.trials as usize - self.values.len());
        let at = |rank: f64| match rank as usize {
            0 => least,
            rank if rank > self.trials as usize => most,
            rank if rank <= before => self.values[rank - 1],
            rank if rank <= before + gap => unlisted,
            rank => self.values[rank - gap - 1],
        };
        let [low, high] = extent(share, |seen| is_plausible(seen, share, trials));
        let value = at((share * trials).ceil());

        estimate(value, [at((low * trials).floor()), at((high * trials).ceil() + 1.0)])
    }
}
