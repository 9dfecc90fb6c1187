//! Distributions as bars.

use crate::odds::{Counts, Figure, Totals, show};
use crate::text::grid::{Align, Grid};

/// About how many bars a drawing has. So few outcomes as half of this each have a bar, however unlikely.
const BARS: i128 = 24;
const BAR_WIDTH: f64 = 32.0;
/// The outcomes at either end that together have less than this share of the chance have one bar.
const TAIL: f64 = 0.000_5;

pub(crate) fn bars(counts: &Counts) -> Vec<(String, Figure)> {
    bars_of(&counts.clone().into())
}

/// Bars where the chance is. Zero has one of its own, so that a rare drop's counts are still drawn.
pub(crate) fn bars_of(totals: &Totals) -> Vec<(String, Figure)> {
    let all = totals.sketch();
    let mut ranges = Vec::new();
    let (zero, rest) = all.split_at(usize::from(all.first().is_some_and(|(value, _)| *value == 0)));
    let whole: f64 = rest.iter().map(|(_, chance)| chance).sum();
    if all.len() as i128 <= BARS / 2 && totals.is_exact() {
        ranges.extend(all.iter().map(|(value, _)| (*value, *value)));
    } else {
        let (zero, rest) =
            if zero.iter().any(|(_, chance)| *chance >= TAIL * whole) { (zero, rest) } else { (&[][..], &all[..]) };
        let tail = |chances: &mut dyn Iterator<Item = &(i128, f64)>| {
            let sums = chances.scan(0.0, |sum, (_, chance)| Some(std::mem::replace(sum, *sum + chance) + chance));
            sums.take_while(|sum| *sum < TAIL * whole).count()
        };
        let (low, rest) = rest.split_at(tail(&mut rest.iter()));
        let (core, high) = rest.split_at(rest.len() - tail(&mut rest.iter().rev()));
        ranges.extend([zero, low].into_iter().filter_map(span));
        spread(core, BARS, whole, &mut ranges);
        ranges.extend(span(high));
        // Bounds leave out the far ends, which the outer bars stand for too.
        ranges.first_mut().into_iter().for_each(|first| first.0 = totals.ends().0);
        ranges.last_mut().into_iter().for_each(|last| last.1 = totals.ends().1);
    }
    let number = |count: i128| show::amount(&Figure::Exact(count.into()));
    let label = |start, end| if start == end { number(start) } else { format!("{}..{}", number(start), number(end)) };
    ranges.into_iter().map(|(start, end)| (label(start, end), totals.chance_between(start, end))).collect()
}

fn span(outcomes: &[(i128, f64)]) -> Option<(i128, i128)> {
    Some((outcomes.first()?.0, outcomes.last()?.0))
}

/// Even, round ranges, without the empty ones. One that holds much of the chance is spread again.
fn spread(outcomes: &[(i128, f64)], bars: i128, whole: f64, ranges: &mut Vec<(i128, i128)>) {
    let Some((least, most)) = span(outcomes).filter(|_| outcomes.len() as i128 > bars) else {
        return ranges.extend(outcomes.iter().map(|(value, _)| (*value, *value)));
    };
    let narrowest = most / bars - least / bars + 1;
    let unit = 10i128.pow(narrowest.ilog10());
    let width = [1, 2, 5].map(|digit| digit * unit).into_iter().find(|width| *width >= narrowest).unwrap_or(10 * unit);
    for part in outcomes.chunk_by(|left, right| left.0.div_euclid(width) == right.0.div_euclid(width)) {
        if part.len() < outcomes.len() && part.iter().map(|(_, chance)| chance).sum::<f64>() > 0.3 * whole {
            spread(part, BARS / 2, whole, ranges);
        } else {
            ranges.extend(span(part));
        }
    }
}

/// Of a length from 0 to 1. Only 0 is blank.
pub(crate) fn bar(length: f64) -> String {
    let eighths = ((length * BAR_WIDTH * 8.0).round() as usize).max(usize::from(length > 0.0));
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

/// Outcomes with their chances, as bars.
pub(crate) fn histogram(outcomes: &[(String, Figure)], indent: usize) -> String {
    let tallest = outcomes.iter().map(|(_, chance)| chance.approximate()).fold(f64::MIN_POSITIVE, f64::max);
    let mut grid =
        Grid::new([Align::Right, Align::Right, Align::Right, Align::Left].map(|align| ("", align))).indented(indent);
    for (outcome, chance) in outcomes {
        let length = if chance.is_zero() { 0.0 } else { (chance.approximate() / tallest).max(f64::MIN_POSITIVE) };
        grid.row([outcome.clone(), show::percent(chance), show::fraction(chance).unwrap_or_default(), bar(length)]);
    }
    grid.to_string()
}
