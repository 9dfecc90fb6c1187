//! Covers a space that has too many cases, by passing over most values of its wide numbers.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Type, Variable};
use crate::odds::{Case, Cover, Space};

/// How many values of each wide number are kept, in the order tried.
const STOPS: [u64; 6] = [100, 48, 24, 14, 8, 4];
/// So many values upwards from the usual one are the likeliest to be asked for.
const NEAR: u64 = 10;
/// For each case that is kept, about so many ranges are cut away around it.
const GAPS: usize = 10;

/// [`Space::cover`] if that takes at most `most` cases. Otherwise as much of it as passes through
/// some values of each wide number, or nothing if that is still too much. A variable that makes no
/// difference to a case keeps all its values there.
pub(super) fn cover<T: PartialEq>(
    space: &Space,
    usual: &Case,
    most: usize,
    mut open: impl FnMut(&Case) -> BTreeSet<Variable>,
    mut ask: impl FnMut(&Case) -> T,
) -> Cover<T> {
    let size = |case: &Case, variable| {
        let (least, most) = case.ends(space.model, variable);
        most.abs_diff(least)
    };
    let mut attempt = |stops: Option<&BTreeMap<Variable, BTreeSet<i64>>>| {
        let (mut gaps, mut kept) = (BTreeSet::new(), 0);
        let regions = space.regions(if stops.is_some() { most * GAPS } else { most }, |case| {
            // The narrowest goes first, since it may make the others irrelevant.
            let open = if kept > most { BTreeSet::new() } else { open(case) };
            let next =
                open.into_iter().filter(|variable| size(case, *variable) > 0).min_by_key(|it| size(&space.given, *it));
            // Cutting down to a stop leaves its neighbour by itself too.
            let single = case.iter().filter(|(_, values)| values.start() == values.end()).map(|(variable, _)| variable);
            let is_gap = single.chain(next).any(|variable| {
                let (least, most) = case.ends(space.model, variable);
                stops.and_then(|stops| stops.get(&variable)).is_some_and(|it| it.range(least..=most).next().is_none())
            });
            kept += usize::from(next.is_none() && !is_gap);
            gaps.extend(is_gap.then(|| case.clone()));
            next.filter(|_| !is_gap).into_iter().collect()
        })?;
        let regions: Vec<_> = regions.into_iter().filter(|case| !gaps.contains(case)).collect();
        (kept <= most && regions.len() <= most).then_some((regions, gaps.is_empty()))
    };
    let thinned = STOPS.iter().filter_map(|count| {
        let each = space.variables.iter().map(|variable| (*variable, stops(space, usual, *variable, *count)));
        let stops: BTreeMap<_, _> = each.collect();
        // Variables that matter only sometimes can bring a larger product within reach.
        let wide = stops.values().map(BTreeSet::len).filter(|count| *count > 2);
        (wide.fold(1usize, usize::saturating_mul) <= 8 * most || *count <= 8).then_some(stops)
    });
    let found = attempt(None).or_else(|| thinned.into_iter().find_map(|stops| attempt(Some(&stops))));
    let (regions, complete) = found.unwrap_or_default();
    Cover { cases: space.join(regions.into_iter().map(|case| (case.clone(), ask(&case))).collect()), complete }
}

/// The cases along one variable, with the others as they are in `through`.
pub(super) fn along<T: PartialEq>(
    space: &Space,
    through: &Case,
    variable: Variable,
    most: usize,
    open: impl FnMut(&Case) -> BTreeSet<Variable>,
    ask: impl FnMut(&Case) -> T,
) -> Vec<(Case, T)> {
    let mut line = through.clone();
    line.remove(variable);
    cover(&space.clone().given(&line), through, most, open, ask).cases
}

/// About `count` values: the ends, the usual one and those just above it, those where the rules
/// change, and round ones between.
pub(super) fn stops(space: &Space, usual: &Case, variable: Variable, count: u64) -> BTreeSet<i64> {
    let (least, most) = space.given.ends(space.model, variable);
    if most.abs_diff(least) < count || !matches!(space.model.variable_type(variable), Type::Number(_)) {
        return (least..=most).collect();
    }
    let mut line = usual.clone();
    line.remove(variable);
    let marks = space.clone().given(&line).samples(count as usize);
    let marks = marks.iter().filter_map(|case| case.value(variable)).filter(|mark| *mark != least.midpoint(most));
    let start = usual.value(variable).unwrap_or(least);
    let near = start..=most.min(start.saturating_add_unsigned(NEAR.min(count * 3 / 4)));
    let mut values: BTreeSet<_> = marks.chain([least, most]).chain(near).collect();
    let gap = most.abs_diff(least) / count.saturating_sub(values.len() as u64).max(2);
    let round_steps = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    if let Some(step) = round_steps.into_iter().find(|step| step.unsigned_abs() >= gap) {
        values.extend((least.div_euclid(step) + 1..=most.div_euclid(step)).map(|times| times * step));
    }
    values
}
