//! Looks for a point that meets many small conditions, by mending them one at a time.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::point::Point;
use super::term::{Domains, Term, Terms, Unknown};
use super::values::Values;
use crate::number::Number;

/// Fewer conditions than this are quick enough to search.
const MANY: usize = 12;
/// How many of an unknown's values are tried, besides its last.
const TRIED: u64 = 8;
/// A condition on more unknowns than this is not small.
const SMALL: usize = 8;

/// Each unknown is changed once at most, so the work is linear. It may miss a point that there is.
pub(super) fn point(terms: &mut Terms, formula: Term) -> Option<Point> {
    let conditions = Some(terms.conjuncts(formula)).filter(|conditions| conditions.len() >= MANY)?;
    let small = |condition: &Term| Some(terms.unknowns_in(*condition)).filter(|domains| domains.len() <= SMALL);
    let domains: Vec<Domains> = conditions.iter().map(small).collect::<Option<_>>()?;
    let mut readers: BTreeMap<Unknown, Vec<usize>> = BTreeMap::new();
    for (position, own) in domains.iter().enumerate() {
        own.keys().for_each(|unknown| readers.entry(*unknown).or_default().push(position));
    }
    // What one unknown must be by itself settles it first.
    let alone = |position: &usize| domains[*position].len() == 1;
    let (first, others): (VecDeque<_>, VecDeque<_>) = (0..conditions.len()).partition(alone);
    let mut waiting: VecDeque<_> = first.into_iter().chain(others).collect();
    let (mut point, mut changed) = (Point::new(), BTreeSet::new());
    while let Some(position) = waiting.pop_front() {
        if terms.holds_at(conditions[position], &point) {
            continue;
        }
        let mut mends = |(unknown, values): &(&Unknown, &Values)| {
            let kept = readers[*unknown].iter().copied().filter(alone).chain([position]);
            let is_mended = candidates(values).any(|value| {
                point.insert(**unknown, value);
                kept.clone().all(|position| terms.holds_at(conditions[position], &point))
            });
            if !is_mended {
                point.remove(*unknown);
            }
            is_mended
        };
        let (unknown, _) =
            domains[position].iter().filter(|(unknown, _)| !changed.contains(*unknown)).find(&mut mends)?;
        changed.insert(*unknown);
        waiting.extend(&readers[unknown]);
    }
    Some(point)
}

fn candidates(values: &Values) -> impl Iterator<Item = Number> {
    let steps = values.step.iter().flat_map(|step| (1..values.count().min(TRIED)).map(move |n| step * Number::from(n)));
    steps.map(|offset| &values.least + offset).chain([values.most.clone()])
}
