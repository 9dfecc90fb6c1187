//! Distributions as bars.

use crate::odds::{Counts, Figure, show};
use crate::text::grid::{Align, Grid};

/// The most bars in a drawing. More counts than this share them.
const BARS: i128 = 40;
const BAR_WIDTH: f64 = 32.0;

/// A bar for each count; or, if there are many, one for zero and the rest in even ranges.
pub(crate) fn bars(counts: &Counts) -> Vec<(String, Figure)> {
    let number = |count: i128| show::amount(&Figure::Exact(count.into()));
    if counts.outcomes() as i128 <= BARS {
        return counts.iter().map(|(count, chance)| (number(count), Figure::Exact(chance))).collect();
    }
    let (least, most) = counts.ends();
    let zero = (least == 0).then_some((0, 0));
    let first = if zero.is_some() { counts.iter().nth(1).map_or(1, |(count, _)| count) } else { least };
    let width = (most - first) / (BARS / 2) + 1;
    let ranges = (0..)
        .map(|at| first + at * width)
        .take_while(|start| *start <= most)
        .map(|start| (start, most.min(start + width - 1)));
    let bar = |(start, end)| {
        let label = if start == end { number(start) } else { format!("{}..{}", number(start), number(end)) };
        (label, Figure::Exact(counts.chance_between(start, end)))
    };
    zero.into_iter().chain(ranges).map(bar).collect()
}

/// Outcomes with their chances, as bars.
pub(crate) fn histogram(outcomes: &[(String, Figure)], indent: usize) -> String {
    let tallest = outcomes.iter().map(|(_, chance)| chance.approximate()).fold(f64::MIN_POSITIVE, f64::max);
    let mut grid =
        Grid::new([Align::Right, Align::Right, Align::Right, Align::Left].map(|align| ("", align))).indented(indent);
    for (outcome, chance) in outcomes {
        let eighths =
            ((chance.approximate() / tallest * BAR_WIDTH * 8.0).round() as usize).max(usize::from(!chance.is_zero()));
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        grid.row([outcome.clone(), show::percent(chance), show::fraction(chance).unwrap_or_default(), bar]);
    }
    grid.to_string()
}
