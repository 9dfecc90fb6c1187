//! Figures as the page shows them, each kept once.

use std::collections::BTreeSet;

use crate::number::{self, Number, ratio};
use crate::odds::{Figure, Summary, Wait, show};
use crate::text::words::with_noun;

use super::data::{self, Shown};

/// About how many points a curve of rolls has.
const CURVE_POINTS: u64 = 20;
const LONGEST_CURVE: usize = 200;

/// Labels with their chances.
pub(super) type Bars = Vec<(String, Figure)>;

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Waiting {
    /// Every roll has this chance.
    Independent(Figure),
    Remembered(data::Wait),
}

pub(super) fn whole(value: impl Into<Number>) -> Figure {
    Figure::Exact(value.into())
}

pub(super) fn chance(chance: &Figure) -> Shown {
    Shown(show::percent(chance), chance.approximate().into())
}

fn amount(amount: &Figure) -> Shown {
    Shown(show::amount(amount), amount.approximate().into())
}

pub(super) fn odds(summary: &Summary) -> data::Odds {
    data::Odds {
        chance: chance(&summary.chance),
        one_in: show::one_in(&summary.chance),
        fraction: show::fraction(&summary.chance),
        mean: amount(&summary.mean),
        range: show::range(&summary.least, &summary.most),
    }
}

pub(super) fn bars(bars: &Bars) -> Vec<(String, Shown)> {
    bars.iter().map(|(label, figure)| (label.clone(), chance(figure))).collect()
}

fn rolls(count: impl Into<Number>) -> String {
    with_noun(&show::amount(&whole(count)), "roll")
}

/// Exact while that is short. Past that, bounds give the same digits for a small part of the work.
fn power(base: &Figure, exponent: u128) -> Figure {
    const EXACT_BITS: usize = 2_048;
    let stride = (EXACT_BITS / number::bits(base.high()) + 1) as u128;
    let rest = base.pow(exponent % stride);
    if exponent < stride { rest } else { &base.pow(stride).rounded().pow(exponent / stride) * &rest.rounded() }
}

impl Waiting {
    pub(super) fn shown(&self) -> data::Wait {
        let each = match self {
            Self::Independent(each) => each,
            Self::Remembered(wait) => return wait.clone(),
        };
        let needed = [50, 90, 99].map(|percent| Some((percent, show::rolls_for(each, &ratio(percent, 100))?)));
        let needed: Vec<_> = needed.into_iter().flatten().collect();
        let mut marks: BTreeSet<_> = needed.iter().filter_map(|(_, count)| number::whole(count)).collect();
        if let Some(last) = marks.last().copied() {
            let step = (last / CURVE_POINTS as i64).max(1);
            let unit = 10i64.pow(step.ilog10());
            let step = [1, 2, 5, 10].into_iter().map(|digit| digit * unit).find(|round| *round >= step).unwrap_or(step);
            marks.extend((1..=last / step).map(|times| times * step).chain([1]));
        }
        let miss = each.complement().rounded();
        let point = |count: i64| (amount(&whole(count)), chance(&power(&miss, count as u128).complement()));
        data::Wait {
            facts: needed.into_iter().map(|(percent, count)| (format!("{percent}% chance by"), rolls(count))).collect(),
            curve: marks.into_iter().map(point).collect(),
        }
    }
}

/// Of an item whose odds hang on what earlier rolls did.
pub(super) fn remembered(long_run: &Summary, wait: &Wait) -> data::Wait {
    let facts = [
        ("Long-run rate", Some(show::percent(&long_run.chance))),
        ("Average wait", wait.mean.as_ref().map(|mean| format!("{} rolls", show::amount(mean)))),
        ("Longest wait", wait.mean.as_ref().map(|_| wait.worst.map_or_else(|| "no guarantee".into(), rolls))),
        ("Chance of ever having it", wait.mean.is_none().then(|| show::percent(&wait.ever))),
    ];
    let all = wait.tries(LONGEST_CURVE as u64);
    let step = all.len().div_ceil(LONGEST_CURVE).max(1);
    let tries = (1usize..).zip(&all).filter(|(count, _)| count.is_multiple_of(step) || *count == all.len());
    data::Wait {
        facts: facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect(),
        curve: tries.map(|(_, step)| (amount(&whole(step.roll)), chance(&step.by_then))).collect(),
    }
}
