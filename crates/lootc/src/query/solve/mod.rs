//! The values of a formula for which an assertion holds.

mod probe;
mod report;
mod search;

use serde::Deserialize;

use self::probe::{Prober, Verdict};
use self::search::{Stretch, survey};
use super::{Figure, Rules, shares};
use crate::error::Error;
use crate::failure::{Failure, Fallible};
use crate::number::{self, Number};
use crate::text::number::rounded;

/// The significant digits of an edge, and of the value to type.
const DIGITS: [isize; 2] = [9, 3];

/// The question of `lootc solve`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SolveQuestion {
    /// A formula that is one number.
    pub formula: String,
    /// The values to search, such as `0%..100%`.
    pub range: String,
    /// The name of an assertion.
    pub assertion: String,
}

impl SolveQuestion {
    pub fn new(formula: impl Into<String>, range: impl Into<String>, assertion: impl Into<String>) -> Self {
        Self { formula: formula.into(), range: range.into(), assertion: assertion.into() }
    }
}

/// The answer to a [`SolveQuestion`].
pub struct Solution {
    formula: String,
    assertion: String,
    is_percentage: bool,
    searched: [Number; 2],
    tried: usize,
    /// Ascending. For an `==` that no value meets, each is the one value where the figure passes its mark.
    ranges: Vec<[Number; 2]>,
    is_nearest: bool,
    is_monotonic: bool,
    value: Option<Number>,
    /// With the reason.
    left_out: Vec<([Number; 2], String)>,
}

fn parse_range(typed: &str) -> Fallible<([Number; 2], bool)> {
    let end = |text| {
        shares::parse_number(text).map(|(value, sign)| (if sign { value / Number::from(100) } else { value }, sign))
    };
    match typed.split_once("..").and_then(|(least, most)| end(least).zip(end(most))) {
        Some((least, most)) if least.0 < most.0 => Ok(([least.0, most.0], least.1 || most.1)),
        _ => Err(Failure::usage(format!("`{typed}` is not a range of values"))
            .help("write the least and then the most, as in 0%..100% or 1..50")),
    }
}

impl Rules {
    pub fn solve(&self, asked: &SolveQuestion) -> Result<Solution, Error> {
        self.answer(|rules| {
            let (searched, is_percentage) = parse_range(&asked.range)?;
            let prober = Prober::new(&rules, &asked.formula, &asked.assertion)?;
            let (stretches, tried) = survey(&prober, &searched);
            let judged: Vec<_> = stretches.iter().filter_map(|it| Some((it, it.verdict.comparisons()?))).collect();
            let turns = |at: usize| judged.windows(2).filter(|pair| pair[0].1[at] != pair[1].1[at]).count();
            let holding: Vec<_> = stretches.iter().filter(|it| it.verdict.holds()).collect();
            let left_out = stretches.iter().filter_map(|it| match &it.verdict {
                Verdict::Unusable(reason) => Some((it.edges.clone(), reason.clone())),
                Verdict::Judged(_) => None,
            });
            let mut solution = Solution {
                formula: prober.name.clone(),
                assertion: asked.assertion.clone(),
                is_percentage: is_percentage || prober.is_percentage,
                tried,
                ranges: holding.iter().map(|it| it.edges.clone()).collect(),
                is_nearest: false,
                is_monotonic: (0..judged.first().map_or(0, |(_, each)| each.len())).all(|at| turns(at) < 2),
                value: holding
                    .iter()
                    .min_by_key(|it| it.distance(&prober.current))
                    .map(|it| to_type(&prober, it, &searched)),
                left_out: left_out.collect(),
                searched,
            };
            if holding.is_empty() && prober.is_equality {
                // Close to the mark, bounds may be too wide to tell which side a value is on.
                let passes = judged
                    .windows(2)
                    .filter(|pair| pair[0].1 != pair[1].1 && pair.iter().all(|(_, each)| each.contains(&true)));
                solution.ranges = passes.map(|pair| [pair[0].0.edges[1].clone(), pair[1].0.edges[0].clone()]).collect();
                solution.left_out.retain(|(edges, _)| edges[0] != edges[1] || !solution.ranges.contains(edges));
                let distance = |value: &&Number| (*value - &prober.current).max(&prober.current - *value);
                solution.value = solution.ranges.iter().map(|[least, _]| least).min_by_key(distance).cloned();
                solution.is_nearest = true;
            }
            Ok(solution)
        })
    }
}

/// A short value at the edge of a stretch, or the middle of one that is too narrow for that. It is checked.
fn to_type(prober: &Prober, stretch: &Stretch, searched: &[Number; 2]) -> Number {
    let Stretch { inner: [least, most], edges, .. } = stretch;
    let inwards = |end: usize| {
        let round = [Number::ceil, Number::floor][end];
        [rounded(&edges[end], DIGITS[1], round), rounded(&stretch.inner[end], DIGITS[1], round)]
    };
    let mut ends: Vec<_> = (0..2).filter(|end| stretch.inner[*end] != searched[*end]).collect();
    ends.sort_by_key(|end| {
        (!stretch.meets_failure[*end], (&edges[*end] - &prober.current).max(&prober.current - &edges[*end]))
    });
    let current = (ends.is_empty() && (least..=most).contains(&&prober.current)).then(|| prober.current.clone());
    let middle = rounded(&((least + most) / Number::from(2)), DIGITS[0], number::round);
    let mut candidates = current.into_iter().chain(ends.into_iter().take(1).flat_map(inwards)).chain([middle]);
    let fits = |value: &Number| (&edges[0]..=&edges[1]).contains(&value) && prober.verdict(value).holds();
    candidates.find(fits).unwrap_or_else(|| least.clone())
}

impl Solution {
    /// The value to type: one for which the assertion holds or, for an `==` that none meets, the nearest.
    pub fn value(&self) -> Option<Figure> {
        self.value.clone().map(|value| Figure(value.into()))
    }

    /// The least and the most of each stretch in which it holds, to nine significant digits.
    pub fn ranges(&self) -> impl Iterator<Item = [Figure; 2]> {
        self.ranges.iter().map(|edges| edges.clone().map(|edge| Figure(edge.into())))
    }

    /// Whether the assertion was seen to move one way with the formula. If not, there may be more stretches.
    pub fn is_monotonic(&self) -> bool {
        self.is_monotonic
    }
}
