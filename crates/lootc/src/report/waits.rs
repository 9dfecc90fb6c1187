//! How long a player waits: for a drop, in the long run, and for a goal.

use std::collections::BTreeSet;

use super::data::{self, Shown};
use super::view::{Row, Subject, View, counting, tags_among};
use crate::number::{self, Number, ratio};
use crate::odds::{Case, Counted, Figure, Halt, Kind, LongRun, Split, Summary, Wait, show};
use crate::text::words::with_noun;

/// About how many points a curve of rolls has.
const CURVE_POINTS: u64 = 20;
const LONGEST_CURVE: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Waiting {
    /// Every roll has this chance.
    Independent(Figure),
    Remembered(data::Wait),
}

fn whole(value: impl Into<Number>) -> Figure {
    Figure::Exact(value.into())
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
        let point =
            |count: i64| (Shown::amount(&whole(count)), Shown::chance(&power(&miss, count as u128).complement()));
        data::Wait {
            facts: needed.into_iter().map(|(percent, count)| (format!("{percent}% chance by"), rolls(count))).collect(),
            curve: marks.into_iter().map(point).collect(),
        }
    }
}

/// The rates of endless rolls that start in the case's state, with the waits from there; and how many
/// states they reach.
pub(super) fn long_run(Subject { model, table, .. }: Subject, case: &Case) -> Result<(View, usize), Halt> {
    let mut states = 0;
    let mut rows = |counted| {
        let run = LongRun::new(model, table, case, &counting(counted), Split::ITEMS)?;
        states = states.max(run.states());
        // Many items often fare alike, and a curve is slow to draw.
        let (mut rows, mut waits) = (Vec::<Row<_>>::new(), Vec::<(_, usize)>::new());
        for (kind, odds) in run.summaries() {
            let (Some(subject), alike) = (kind.item, (odds, run.wait(&kind))) else { continue };
            rows.push(match waits.iter().find(|(known, _)| *known == alike) {
                Some((_, position)) => Row { subject, ..Row::clone(&rows[*position]) },
                None => {
                    let new = row(subject, alike.0.clone(), &alike.1);
                    waits.push((alike, rows.len()));
                    new
                }
            });
        }
        Ok(rows)
    };
    let mut view = View { rows: rows(Counted::Drops)?, ..View::default() };
    if model[table].reads.adds_parts {
        view.parts = rows(Counted::Parts)?;
    }
    for (tag, selection) in tags_among(model, view.rows.iter().chain(&view.parts).map(|row| row.subject)) {
        if let Ok(run) = LongRun::new(model, table, case, &selection, Split::default()) {
            view.totals.push(row(tag, run.summary(&Kind::default()), &run.wait(&Kind::default())));
        }
    }
    Ok((view, states))
}

fn row<S>(subject: S, long_run: Summary, wait: &Wait) -> Row<S> {
    let average = |mean: &Figure| with_noun(&show::amount(mean), "roll");
    let facts = [
        ("Long-run rate", Some(show::percent(&long_run.chance))),
        ("Average wait", wait.first_mean.as_ref().map(average)),
        ("Longest wait", Some(wait.first_worst.map_or_else(|| "no guarantee".into(), rolls))),
        ("From one to the next", wait.mean.as_ref().filter(|_| wait.mean != wait.first_mean).map(average)),
        ("Chance of ever having it", (!wait.ever.is_one()).then(|| show::percent(&wait.ever))),
    ];
    let tries = wait.tries(LONGEST_CURVE as u64);
    let step = tries.len().div_ceil(LONGEST_CURVE).max(1);
    let points = tries.iter().rev().step_by(step).rev();
    let wait = data::Wait {
        facts: facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect(),
        curve: points.map(|point| (Shown::amount(&whole(point.roll)), Shown::chance(&point.by_then))).collect(),
    };
    Row { wait: Some(Waiting::Remembered(wait)), ..Row::new(subject, long_run) }
}
