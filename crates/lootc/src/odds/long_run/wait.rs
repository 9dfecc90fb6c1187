//! How long a player waits for a drop.

use std::collections::BTreeMap;

use super::chain::Chain;
use super::solve::{Matrix, edges, finishing_order, visits, within};
use crate::number::ratio;
use crate::odds::budget::{Budget, STEPS};
use crate::odds::{Figure, Kind};

/// The most tries that are listed where the wait has an end, and where it has none.
const LISTED: [u64; 2] = [2_000, 100];

/// Waits are in rolls, and count the one that has the drop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wait {
    /// From one to the next, in the long run. None if they stop coming.
    pub mean: Option<Figure>,
    /// From any state that can be reached. None if there is no guarantee.
    pub worst: Option<u64>,
    /// The chance that it comes at all, from the start.
    pub ever: Figure,
    /// For the first one, from the start. None if it may never come, or is past the budget.
    pub first_mean: Option<Figure>,
    pub first_worst: Option<u64>,
    /// For each try from the start: its chance if all before it failed, and the chance by then.
    pub tries: Vec<(Figure, Figure)>,
}

impl Wait {
    pub(super) fn new(chain: &Chain, kind: &Kind, rate: &Figure) -> Self {
        let budget = Budget::new(STEPS / 2);
        let misses: Matrix = (chain.states.iter())
            .map(|state| {
                let moves = state.moves.iter().map(|step| match step.drops.get(kind) {
                    Some(hit) => (step.to, &step.chance * &hit.0.complement()),
                    None => (step.to, step.chance.clone()),
                });
                moves.filter(|(_, chance)| !chance.is_zero()).collect()
            })
            .collect();
        let hits: Vec<_> = chain
            .states
            .iter()
            .map(|state| state.odds.get(kind).map_or(Figure::ZERO, |odds| odds.chance.clone()))
            .collect();
        let longest = longest_waits(&misses);
        let (ever, first_mean) = first_wait(&misses, &hits, &budget);
        Self {
            mean: Figure::ONE.divide(rate),
            worst: longest.iter().try_fold(0, |worst, wait| Some(worst.max((*wait)?))),
            ever,
            first_mean,
            first_worst: longest[0],
            tries: tries(&misses, &hits, longest[0]),
        }
    }
}

/// From each state. None where misses can go round for ever.
fn longest_waits(misses: &Matrix) -> Vec<Option<u64>> {
    let [forward, _] = edges(misses);
    let mut longest = vec![None; misses.len()];
    for state in finishing_order(&forward, 0..misses.len(), &mut vec![false; misses.len()]) {
        longest[state] = forward[state].iter().try_fold(1, |wait: u64, to| Some(wait.max(1 + longest[*to]?)));
    }
    longest
}

/// The chance that it ever comes, and the mean wait if that is certain.
fn first_wait(misses: &Matrix, hits: &[Figure], budget: &Budget) -> (Figure, Option<Figure>) {
    let [forward, backward] = edges(misses);
    let mut hopeful = vec![false; misses.len()];
    finishing_order(&backward, (0..hits.len()).filter(|state| !hits[*state].is_zero()), &mut hopeful);
    let mut states = finishing_order(&forward, [0], &mut vec![false; misses.len()]);
    let certain = states.iter().all(|state| hopeful[*state]);
    if !hopeful[0] {
        return (Figure::ZERO, None);
    }
    states.retain(|state| hopeful[*state]);
    states.sort_unstable();
    match visits(within(misses, &states, |_| true), budget) {
        visits if certain => (Figure::ONE, visits.map(|visits| visits.into_iter().sum())),
        Some(visits) => {
            (states.iter().zip(visits).map(|(state, visits)| &visits * &hits[*state]).sum::<Figure>().as_chance(), None)
        }
        None => (Figure::any_chance(), None),
    }
}

fn tries(misses: &Matrix, hits: &[Figure], worst: Option<u64>) -> Vec<(Figure, Figure)> {
    let budget = Budget::new(STEPS / 4);
    let (mut waiting, mut left, mut tries) = (BTreeMap::from([(0, Figure::ONE)]), Figure::ONE, Vec::new());
    let nearly_done = |left: &Figure| worst.is_none() && *left.high() <= ratio(1, 100);
    for _ in 0..worst.map_or(LISTED[1], |worst| worst.min(LISTED[0])) {
        if nearly_done(&left) || budget.afford(waiting.keys().map(|state| misses[*state].len() as u128).sum()).is_none()
        {
            break;
        }
        let shares: Vec<_> = waiting.values().map(|mass| mass.share_of(&left)).collect();
        let chance = Figure::average(shares.iter().zip(waiting.keys().map(|state| &hits[*state])));
        let mut next = BTreeMap::new();
        for (state, mass) in &waiting {
            for (to, miss) in &misses[*state] {
                let entry = next.entry(*to).or_insert(Figure::ZERO);
                *entry = budget.keep(&*entry + &(mass * miss));
            }
        }
        waiting = next;
        left = waiting.values().cloned().sum();
        tries.push((chance, left.complement().as_chance()));
    }
    tries
}
