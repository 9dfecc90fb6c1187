//! Markov chains, solved by taking states out one at a time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use crate::number::ratio;
use crate::odds::Figure;
use crate::odds::budget::Budget;

/// For each state, where it moves and with what chance.
pub(super) type Matrix = Vec<Vec<(usize, Figure)>>;

/// The share of endless time that a walk from state 0 spends in each state. It needs no settling,
/// so it holds for cycles and for chains with several ends too.
pub(super) fn shares(matrix: &Matrix, budget: &Budget) -> Option<Vec<Figure>> {
    let classes = closed_classes(matrix);
    let mut reached = vec![Figure::ONE; classes.len()];
    if classes.len() > 1 {
        let class_of: BTreeMap<_, _> =
            classes.iter().zip(0..).flat_map(|(class, at)| class.iter().map(move |state| (*state, at))).collect();
        let passing: Vec<_> = (0..matrix.len()).filter(|state| !class_of.contains_key(state)).collect();
        reached.fill(Figure::ZERO);
        for (state, visits) in passing.iter().zip(visits(within(matrix, &passing, |_| true), budget)?) {
            for (class, chance) in matrix[*state].iter().filter_map(|(to, chance)| Some((*class_of.get(to)?, chance))) {
                reached[class] = budget.keep(&reached[class] + &(&visits * chance));
            }
        }
    }
    let mut shares = vec![Figure::ZERO; matrix.len()];
    for (class, reached) in classes.iter().zip(reached) {
        // The visits to each state between two visits to the first are in the ratio of their shares.
        let visits = visits(within(matrix, class, |to| to != class[0]), budget)?;
        let total = visits.iter().fold(Figure::ZERO, |total, visits| budget.keep(&total + visits));
        for (state, visits) in class.iter().zip(visits) {
            shares[*state] = budget.keep(&reached.as_chance() * &visits.share_of(&total));
        }
    }
    Some(shares)
}

/// The moves among some states, which are sorted, renumbered from 0.
pub(super) fn within(matrix: &Matrix, states: &[usize], keep: impl Fn(usize) -> bool) -> Matrix {
    let moves = |state: &usize| {
        let kept = matrix[*state].iter().filter(|(to, _)| keep(*to));
        kept.filter_map(|(to, chance)| Some((states.binary_search(to).ok()?, chance.clone()))).collect()
    };
    states.iter().map(moves).collect()
}

/// The mean number of visits to each state, for a walk from state 0 that is sure to leave them all.
pub(super) fn visits(matrix: Matrix, budget: &Budget) -> Option<Vec<Figure>> {
    let mut rows: Vec<BTreeMap<_, _>> = matrix.into_iter().map(BTreeMap::from_iter).collect();
    let mut sources = vec![BTreeSet::new(); rows.len()];
    for (from, row) in rows.iter().enumerate() {
        row.keys().filter(|to| **to != from).for_each(|to| _ = sources[*to].insert(from));
    }
    let mut visits = vec![Figure::ZERO; rows.len()];
    visits[0] = Figure::ONE;
    // The state with the fewest ways through it goes first, which keeps the rows short.
    let mut queue: BinaryHeap<_> =
        (0..rows.len()).map(|state| Reverse((sources[state].len() * rows[state].len(), state))).collect();
    let mut gone = vec![false; rows.len()];
    let mut taken = Vec::new();
    while let Some(Reverse((cost, state))) = queue.pop() {
        if gone[state] || cost != sources[state].len() * rows[state].len() {
            continue;
        }
        gone[state] = true;
        budget.afford(cost as u128)?;
        let mut row = std::mem::take(&mut rows[state]);
        let stays = Figure::ONE.divide(&row.remove(&state).unwrap_or(Figure::ZERO).complement())?;
        visits[state] = budget.keep(&visits[state] * &stays);
        let mut feeds = Vec::new();
        for from in std::mem::take(&mut sources[state]) {
            let through = budget.keep(&rows[from].remove(&state)? * &stays);
            for (to, chance) in &row {
                let entry = rows[from].entry(*to).or_insert(Figure::ZERO);
                *entry = budget.keep(&*entry + &(&through * chance));
                sources[*to].extend((*to != from).then_some(from));
            }
            feeds.push((from, through));
        }
        for (to, chance) in &row {
            visits[*to] = budget.keep(&visits[*to] + &(&visits[state] * chance));
            sources[*to].remove(&state);
        }
        let touched = feeds.iter().map(|(from, _)| *from).chain(row.into_keys());
        queue.extend(touched.map(|state| Reverse((sources[state].len() * rows[state].len(), state))));
        taken.push((state, feeds));
    }
    for (state, feeds) in taken.into_iter().rev() {
        for (from, through) in feeds {
            visits[state] = budget.keep(&visits[state] + &(&visits[from] * &through));
        }
    }
    Some(visits)
}

/// Bounds on the long-run average of a value for each state. Looking a step ahead keeps the
/// average, and draws the values together.
pub(super) fn average_bounds(matrix: &Matrix, mut values: Vec<Figure>, budget: &Budget) -> Figure {
    let hull = |values: &[Figure]| values.iter().fold(values[0].clone(), |hull, value| hull.hull(value));
    let moves: usize = matrix.iter().map(Vec::len).sum();
    let half = Figure::from(ratio(1, 2));
    for turn in 0..200 {
        if hull(&values).is_exact() || budget.afford(moves as u128 / 2).is_none() {
            break;
        }
        let ahead = matrix.iter().zip(&values).map(|(row, own)| {
            let next = Figure::average(row.iter().map(|(to, chance)| (chance, &values[*to])));
            // Staying put now and then breaks up cycles.
            if turn % 4 == 3 { &(&next + own) * &half } else { next }.rounded()
        });
        values = ahead.collect();
    }
    hull(&values)
}

/// The states that `starts` lead to, themselves included, each after all that it leads to unless
/// they lead back to it.
pub(super) fn finishing_order(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    seen: &mut [bool],
) -> Vec<usize> {
    let mut order = Vec::new();
    for start in starts {
        let mut path = Vec::from_iter((!std::mem::replace(&mut seen[start], true)).then_some((start, 0)));
        while let Some((state, next)) = path.pop() {
            let Some(to) = edges[state].get(next) else {
                order.push(state);
                continue;
            };
            path.push((state, next + 1));
            path.extend((!std::mem::replace(&mut seen[*to], true)).then_some((*to, 0)));
        }
    }
    order
}

/// Where each state leads, and what leads to each.
pub(super) fn edges(matrix: &Matrix) -> [Vec<Vec<usize>>; 2] {
    let forward: Vec<Vec<_>> = matrix.iter().map(|row| row.iter().map(|(to, _)| *to).collect()).collect();
    let mut backward = vec![Vec::new(); matrix.len()];
    for (from, row) in forward.iter().enumerate() {
        row.iter().for_each(|to| backward[*to].push(from));
    }
    [forward, backward]
}

/// The sets of states that all lead to one another and nowhere else, each sorted.
fn closed_classes(matrix: &Matrix) -> Vec<Vec<usize>> {
    let [forward, backward] = edges(matrix);
    let order = finishing_order(&forward, [0], &mut vec![false; matrix.len()]);
    let mut seen = vec![false; matrix.len()];
    let mut classes: Vec<_> =
        order.into_iter().rev().map(|state| finishing_order(&backward, [state], &mut seen)).collect();
    classes.iter_mut().for_each(|class| class.sort_unstable());
    classes.retain(|class| {
        !class.is_empty() && class.iter().flat_map(|state| &forward[*state]).all(|to| class.binary_search(to).is_ok())
    });
    classes
}
