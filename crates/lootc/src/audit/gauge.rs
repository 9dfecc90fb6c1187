//! A whole number that each roll yields, what the odds say of it, and the tests of its tally.

use std::ops::RangeInclusive;

use crate::model::{ItemId, PropertyId, SetId, StateId};
use crate::number::Number;
use crate::odds::{Figure, Summary};

use super::statistics::{Interval, surprise};

/// A distribution with more values than this is tested in about this many equally likely groups.
const BINS: usize = 32;

/// An item as a drop, or as a part of any drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Thing {
    pub is_part: bool,
    pub item: ItemId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Subject {
    /// How many of an item drop.
    Item(Thing),
    /// How many of it drop with one value of a property, or with none.
    Marked(Thing, PropertyId, Option<i64>),
    /// The sum of a property over all of it that drops, less a base for each.
    Sum(Thing, PropertyId, i64),
    /// How many drop of all items together, which tells a `pick` from separate chances.
    Everything { of_parts: bool },
    /// A state variable after the roll, counted from its least value.
    State(StateId),
    /// How many members a set has after the roll.
    Size(SetId),
}

pub(super) struct Gauge {
    pub subject: Subject,
    /// Ascending. A value that is in none of them is impossible.
    bins: Vec<(RangeInclusive<u64>, Interval)>,
    mean: Interval,
}

/// What the rolls made of a gauge. Those that gave 0 are not counted, as most gauges do in most rolls.
#[derive(Clone)]
pub(super) struct Reading {
    hits: Vec<u64>,
    sum: u128,
    /// The least impossible value that came up, and how many times any did.
    impossible: Option<(u64, u64)>,
}

/// What a test looks at.
#[derive(Clone, Debug)]
pub(super) enum Aspect {
    AtLeast(u64),
    Within(RangeInclusive<u64>),
    Mean,
}

#[derive(Clone, Debug)]
pub(super) struct Test {
    pub aspect: Aspect,
    pub expected: Interval,
    pub observed: f64,
    /// Infinite if what happened is impossible.
    pub surprise: f64,
}

pub(super) fn interval(figure: &Figure) -> Interval {
    let float = |number: &Number| number.to_f64().value();
    Interval { least: float(figure.low()), most: float(figure.high()) }
}

impl Gauge {
    /// Where only the chance, the mean and the ends are known.
    pub(super) fn of_summary(subject: Subject, summary: &Summary) -> Self {
        let least = u64::try_from(summary.least.low().floor()).unwrap_or(0);
        let most = u64::try_from(summary.most.high().ceil()).unwrap_or(u64::MAX);
        let none = (least == 0 && !summary.chance.is_one()).then(|| (0..=0, interval(&summary.chance.complement())));
        let some = (most > 0).then(|| (least.max(1)..=most, interval(&summary.chance)));
        Self { subject, bins: none.into_iter().chain(some).collect(), mean: interval(&summary.mean) }
    }

    /// `values` are all that can come up, ascending.
    pub(super) fn of_distribution(subject: Subject, values: &[(u64, Interval)]) -> Self {
        let mut bins: Vec<(RangeInclusive<u64>, Interval)> = Vec::new();
        let mut mean = Interval::default();
        for &(value, chance) in values {
            mean = mean + chance.map(|chance| chance * value as f64);
            match bins.last_mut() {
                Some((bin, sum)) if values.len() > BINS && *bin.start() > 0 && sum.most * (BINS as f64) < 1.0 => {
                    (*bin, *sum) = (*bin.start()..=value, *sum + chance);
                }
                _ => bins.push((value..=value, chance)),
            }
        }
        Self { subject, bins, mean }
    }

    /// Where only the mean and the most are known.
    pub(super) fn of_mean(subject: Subject, mean: Interval, most: u64) -> Self {
        Self { subject, bins: vec![(0..=most, Interval { least: 1.0, most: 1.0 })], mean }
    }

    /// That the value is not 0.
    pub(super) fn chance(&self) -> Interval {
        self.bins.iter().filter(|(bin, _)| *bin.start() > 0).fold(Interval::default(), |sum, (_, chance)| sum + *chance)
    }

    pub(super) fn mean(&self) -> Interval {
        self.mean
    }

    /// The most of any value.
    pub(super) fn most(&self) -> u64 {
        self.bins.last().map_or(0, |(bin, _)| *bin.end())
    }

    pub(super) fn blank(&self) -> Reading {
        Reading { hits: vec![0; self.bins.len()], sum: 0, impossible: None }
    }

    #[inline]
    pub(super) fn record(&self, reading: &mut Reading, value: u64, times: u64) {
        let position = self.bins.partition_point(|(bin, _)| *bin.end() < value);
        match self.bins.get(position) {
            Some((bin, _)) if *bin.start() <= value => reading.hits[position] += times,
            _ => reading.add_impossible(value, times),
        }
        reading.sum += u128::from(value) * u128::from(times);
    }

    /// How many tests [`Gauge::tests`] makes at most. It does not depend on the rolls.
    pub(super) fn test_count(&self) -> u64 {
        (2 * self.bins.len()).saturating_sub(3).max(self.bins.len() - 1) as u64 + u64::from(self.has_spread())
    }

    /// Whether the mean says more than one chance does.
    fn has_spread(&self) -> bool {
        self.bins.len() > 2 || self.bins.iter().any(|(bin, _)| bin.start() < bin.end())
    }

    /// Tests each upper tail, each bin between the first and the last, and the mean.
    pub(super) fn tests(&self, reading: &Reading, rolls: u64) -> Vec<Test> {
        let mut reading = reading.clone();
        let zeros = rolls - reading.recorded();
        if zeros > 0 {
            self.record(&mut reading, 0, zeros);
        }
        let share = |hits: u64| hits as f64 / rolls as f64;
        if let Some((value, times)) = reading.impossible {
            return vec![Test::impossible(Aspect::Within(value..=value), share(times))];
        }
        let test = |aspect, expected, observed| Test {
            aspect,
            expected,
            observed,
            surprise: surprise(rolls, observed, expected),
        };
        let mut tests = Vec::new();
        let (mut tail, mut tail_hits) = (Interval::default(), 0);
        for ((bin, chance), hits) in self.bins.iter().zip(&reading.hits).skip(1).rev() {
            if !tests.is_empty() {
                tests.push(test(Aspect::Within(bin.clone()), *chance, share(*hits)));
            }
            (tail, tail_hits) = (tail + *chance, tail_hits + hits);
            tests.push(test(Aspect::AtLeast(*bin.start()), tail, share(tail_hits)));
        }
        tests.extend(self.has_spread().then(|| self.test_mean(&reading, rolls)));
        tests
    }

    fn test_mean(&self, reading: &Reading, rolls: u64) -> Test {
        let least = *self.bins[0].0.start();
        let width = (self.most() - least) as f64;
        let observed = (reading.sum - u128::from(least) * u128::from(rolls)) as f64 / rolls as f64 / width;
        // Widened before the subtraction, which can magnify the rounding of a large mean.
        let expected = self.mean.widened().map(|mean| ((mean - least as f64) / width).clamp(0.0, 1.0));
        let surprise = surprise(rolls, observed.min(1.0), expected);
        Test { aspect: Aspect::Mean, expected: self.mean, observed: reading.mean(rolls), surprise }
    }
}

impl Reading {
    /// How many rolls were recorded.
    pub(super) fn recorded(&self) -> u64 {
        self.hits.iter().sum::<u64>() + self.impossible.map_or(0, |(_, times)| times)
    }

    pub(super) fn mean(&self, rolls: u64) -> f64 {
        self.sum as f64 / rolls as f64
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.hits.iter_mut().zip(&other.hits).for_each(|(hits, more)| *hits += more);
        self.sum += other.sum;
        if let Some((value, times)) = other.impossible {
            self.add_impossible(value, times);
        }
    }

    fn add_impossible(&mut self, value: u64, times: u64) {
        let (least, before) = self.impossible.unwrap_or((value, 0));
        self.impossible = Some((least.min(value), before + times));
    }
}

impl Test {
    pub(super) fn impossible(aspect: Aspect, observed: f64) -> Self {
        Self { aspect, expected: Interval::default(), observed, surprise: f64::INFINITY }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The false-alarm rate is shared out by `test_count`, so it must not fall short.
    #[test]
    fn every_test_is_counted() {
        for values in [1, 2, 3, 4, 32, 33, 1_000] {
            let chance = Interval { least: 1.0 / values as f64, most: 1.0 / values as f64 };
            let gauge =
                Gauge::of_distribution(Subject::Size(SetId(0)), &Vec::from_iter((0..values).map(|v| (v, chance))));
            let mut reading = gauge.blank();
            (1..values).for_each(|value| gauge.record(&mut reading, value, 50));
            let tests = gauge.tests(&reading, 50 * values);
            assert_eq!(tests.len() as u64, gauge.test_count(), "{values} values");
            assert!(tests.iter().all(|test| test.surprise < 1e-3), "{tests:?}");
        }
    }
}
