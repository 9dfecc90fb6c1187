//! One test serves for every figure: the Chernoff bound, in Hoeffding's form.
//!
//! For independent values from 0 to 1 with mean `p`, the chance that `n` of them average `q` or
//! further from `p` is at most `exp(-n * D(q, p))`, where `D` is the relative entropy of two
//! coins. That holds for any `n` and any distribution, so a drop of one in a trillion and a count
//! with a long tail need no special care, as they would under a normal approximation.

/// The chance that an audit fails a table that is right, over all its tests together.
pub(super) const FALSE_ALARMS_ONE_IN: u64 = 1_000_000;

/// Covers what rounding to floats, and adding them up, can lose.
const SLACK: f64 = 1e-10;

/// A true figure lies from `least` to `most`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Interval {
    pub least: f64,
    pub most: f64,
}

impl Interval {
    /// Applies a function that never falls.
    pub(super) fn map(self, rising: impl Fn(f64) -> f64) -> Self {
        Self { least: rising(self.least), most: rising(self.most) }
    }

    /// Wide enough to hold the true figure, which is not negative, whatever was lost on the way.
    pub(super) fn widened(self) -> Self {
        Self { least: self.least * (1.0 - SLACK), most: self.most * (1.0 + SLACK) }
    }
}

impl std::ops::Add for Interval {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { least: self.least + other.least, most: self.most + other.most }
    }
}

/// Minus the logarithm of the bound: how unlikely it is that `rolls` values from 0 to 1, with a
/// mean in `expected`, have an average as far off as `observed`.
pub(super) fn surprise(rolls: u64, observed: f64, expected: Interval) -> f64 {
    let Interval { least, most } = expected.widened();
    let nearest = observed.max(least.min(1.0 - SLACK)).min(most.max(f64::MIN_POSITIVE));
    let term = |q: f64, p: f64| if q > 0.0 { q * (q / p).ln() } else { 0.0 };
    rolls as f64 * (term(observed, nearest) + term(1.0 - observed, 1.0 - nearest))
}

/// The surprise past which one of `tests` fails. Each side of each test gets an equal part of the
/// false-alarm rate, so the whole keeps to it however the tests depend on one another.
pub(super) fn threshold(tests: u64) -> f64 {
    (2.0 * tests.max(1) as f64 * FALSE_ALARMS_ONE_IN as f64).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exactly(p: f64) -> Interval {
        Interval { least: p, most: p }
    }

    /// The chance of each number of hits, by the binomial formula.
    fn binomial(n: u64, p: f64) -> impl Iterator<Item = (u64, f64)> {
        (0..=n).scan(n as f64 * (-p).ln_1p(), move |log, k| {
            let chance = log.exp();
            *log += ((n - k) as f64 / (k + 1) as f64 * p / (1.0 - p)).ln();
            Some((k, chance))
        })
    }

    fn chance_of_alarm(n: u64, truth: f64, claimed: f64, tests: u64) -> f64 {
        let alarms = |hits: u64| surprise(n, hits as f64 / n as f64, exactly(claimed)) > threshold(tests);
        binomial(n, truth).filter(|(hits, _)| alarms(*hits)).map(|(_, chance)| chance).sum()
    }

    #[test]
    fn true_odds_raise_fewer_alarms_than_stated() {
        for n in [1, 7, 1_000, 80_000] {
            for p in [1e-15, 1e-12, 1e-9, 3e-7, 1e-5, 1e-3, 0.25, 0.5, 0.999, 1.0 - 1e-9] {
                assert!(chance_of_alarm(n, p, p, 1) <= 1e-6, "{n} rolls at {p}");
            }
        }
    }

    #[test]
    fn two_points_are_found_among_ten_million_tests() {
        assert!(chance_of_alarm(80_000, 0.27, 0.25, 10_000_000) > 0.999_999);
    }

    #[test]
    fn whatever_the_bounds_allow_is_no_surprise() {
        let bounds = Interval { least: 0.0, most: 1.0 };
        assert_eq!([0.0, 0.3, 1.0].map(|observed| surprise(80_000, observed, bounds)), [0.0; 3]);
    }
}
