//! Finds where the verdict on an assertion changes.

use super::DIGITS;
use super::probe::{Prober, Verdict};
use crate::number::{self, Number, ratio};
use crate::parallel;
use crate::text::number::{magnitude, power, rounded};

/// The range is first tried at so many even steps, and at so many powers of ten above its least.
const STEPS: i64 = 20;
const POWERS: isize = 6;
/// No edge is sought more closely than this power of ten of the range.
const FINEST: isize = -18;
const MOST_PROBES: usize = 600;

/// Values that all got one verdict.
pub(super) struct Stretch {
    pub verdict: Verdict,
    /// The least and the most that were tried.
    pub inner: [Number; 2],
    /// Where it begins and ends, rounded.
    pub edges: [Number; 2],
    /// At each end: beyond it the assertion is false, and not just untried or unusable.
    pub meets_failure: [bool; 2],
}

impl Stretch {
    pub(super) fn distance(&self, value: &Number) -> Number {
        (&self.inner[0] - value).max(value - &self.inner[1]).max(Number::ZERO)
    }
}

fn shown(value: &Number) -> Number {
    rounded(value, DIGITS[0], number::round)
}

/// A short decimal near the middle, so that an edge at a round number is met exactly.
fn between(low: &Number, high: &Number) -> Number {
    let (middle, gap) = ((low + high) / Number::from(2), high - low);
    let near = (0..3)
        .map(|finer| power(magnitude(&gap) + 1 - finer))
        .map(|unit| Number::from(number::round(&(&middle / &unit))) * unit);
    near.into_iter().find(|near| (near - &middle).max(&middle - near) <= &gap / Number::from(8)).unwrap_or(middle)
}

/// The stretches in order, and how many values were tried.
pub(super) fn survey(prober: &Prober, [least, most]: &[Number; 2]) -> (Vec<Stretch>, usize) {
    // A count or a number of picks can only be whole.
    let is_whole = !prober.is_percentage
        && prober.current.is_int()
        && least.ceil() <= most.floor()
        && [ratio(1, 7), ratio(-1, 7)]
            .iter()
            .all(|off| prober.verdict(&(&prober.current + off)).comparisons().is_none())
        && prober.verdict(&prober.current).comparisons().is_some();
    let fit = |value: Number| if is_whole { value.floor().max(least.ceil()).into() } else { value };
    let width = most - least;
    let shares = (1..STEPS).map(|step| ratio(step, STEPS as u64)).chain((2..=POWERS).map(|places| power(-places)));
    let inner = shares.map(|share| shown(&(least + &width * share))).chain([prober.current.clone()]);
    let mut wanted: Vec<_> =
        inner.filter(|value| least < value && value < most).chain([least.clone(), most.clone()]).map(fit).collect();
    wanted.sort();
    wanted.dedup();
    let (mut tried, finest) = (Vec::<(Number, Verdict)>::new(), &width * power(FINEST));
    while !wanted.is_empty() && tried.len() < MOST_PROBES {
        prober.rules.report(&format!("trying values of {} ({} so far)", prober.name, tried.len()), None);
        let verdicts = parallel::map(&wanted, |value| prober.verdict(value));
        tried.extend(wanted.into_iter().zip(verdicts));
        tried.sort_by(|left, right| left.0.cmp(&right.0));
        let changes = tried.windows(2).filter(|pair| pair[0].1.comparisons() != pair[1].1.comparisons());
        let open = changes
            .map(|pair| (&pair[0].0, &pair[1].0))
            .filter(|(low, high)| *high - *low > finest && (is_whole || shown(low) != shown(high)));
        wanted = open
            .filter_map(|(low, high)| Some(fit(between(low, high))).filter(|middle| low < middle && middle < high))
            .collect();
    }
    let runs: Vec<_> = tried.chunk_by(|left, right| left.1.comparisons() == right.1.comparisons()).collect();
    let stretches = runs.iter().enumerate().map(|(position, run)| {
        let inner = [run[0].0.clone(), run[run.len() - 1].0.clone()];
        let beyond = [
            position.checked_sub(1).and_then(|before| runs[before].last()),
            runs.get(position + 1).map(|after| &after[0]),
        ];
        let edges = [0, 1].map(|end| match beyond[end] {
            _ if is_whole => inner[end].clone(),
            // Significant digits never run out on the way to zero.
            Some((zero, _)) if zero.is_zero() && (&inner[end] - zero).max(zero - &inner[end]) <= finest => Number::ZERO,
            _ => shown(&inner[end]),
        });
        let meets_failure = beyond.map(|beyond| beyond.is_some_and(|(_, verdict)| verdict.comparisons().is_some()));
        Stretch { verdict: run[run.len() / 2].1.clone(), inner, edges, meets_failure }
    });
    (stretches.collect(), tried.len())
}
