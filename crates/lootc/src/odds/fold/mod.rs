//! Measures a graph, for all the kinds of drop in it at once.

mod measures;
mod urn;

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) use measures::{Chance, Mean, Spread};
use urn::Urn;

use super::Figure;
use super::budget::{Budget, OverBudget};
use super::distribution::Distribution;
use super::graph::{Graph, Leaf, Node, NodeId};

/// Something that can be worked out about a total from its independent parts.
pub(super) trait Statistic: Clone + Eq + Hash {
    /// Of a total that is always zero.
    fn zero() -> Self;
    /// Of one drop, each unit of which counts as `weight`.
    fn of_drop(count: &Distribution, weight: &Distribution, budget: &Budget) -> Self;
    fn plus(&self, other: &Self, budget: &Budget) -> Self;
    /// Of one of `parts`. What their chances leave over is a total of zero.
    fn mix(parts: &[(&Figure, &Self)], rest: Rest, budget: &Budget) -> Self;
    fn repeated(&self, times: &Distribution, budget: &Budget) -> Self;
    /// Of a pick without repeats, given the rows that count, by their positions in the urn.
    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], budget: &Budget) -> Self;
}

/// Whether the parts of a mix leave anything over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rest {
    None,
    Possible,
    Certain,
}

impl Rest {
    fn after(chance: &Figure) -> Self {
        match chance.complement() {
            rest if rest.is_zero() => Self::None,
            rest if rest.is_positive() => Self::Certain,
            _ => Self::Possible,
        }
    }
}

/// How a drop counts: under which key, with what chance, and as how much a unit.
pub(super) struct Counted<K> {
    pub key: K,
    pub matches: Figure,
    pub weight: Distribution,
}

/// A key that is left out has a total of zero.
pub(super) type Tally<K, S> = FxHashMap<K, S>;

pub(super) trait Key: Clone + Eq + Hash {}
impl<K: Clone + Eq + Hash> Key for K {}

/// `room` is how many entries the tallies may take on the way.
pub(super) fn fold<K: Key, S: Statistic>(
    graph: &Graph,
    root: NodeId,
    mut room: usize,
    count: &mut dyn FnMut(&Leaf) -> Vec<Counted<K>>,
) -> Result<Tally<K, S>, OverBudget> {
    let budget = &graph.budget;
    let order = graph.below(root);
    // Each node's tally, and how many times it is still to be used.
    let mut done: FxHashMap<NodeId, (Tally<K, S>, usize)> = FxHashMap::default();
    for part in order.iter().flat_map(|id| graph.node(*id).parts()).chain([root]) {
        done.entry(part).or_default().1 += 1;
    }
    for id in order {
        let node = graph.node(id);
        let mut work = 0;
        let mut parts = Vec::new();
        for part in node.parts() {
            let (tally, uses) = done.entry(part).or_default();
            *uses -= 1;
            work += if *uses == 0 && matches!(*node, Node::Both(..)) { 1 } else { tally.len() };
            parts.push(if *uses == 0 { std::mem::take(tally) } else { tally.clone() });
        }
        room = room.checked_sub(work).ok_or(OverBudget)?;
        done.entry(id).or_default().0 = match &*node {
            Node::Nothing => Tally::default(),
            Node::Drop(leaf) => count(leaf).into_iter().map(|counted| of_leaf(leaf, counted, budget)).collect(),
            Node::Both(..) => both(parts, budget),
            Node::OneOf(branches) => one_of(branches, &parts, budget),
            Node::Repeat(times, _) => {
                let mut known = FxHashMap::default();
                let mut repeated =
                    |body: S| known.entry(body).or_insert_with_key(|body| body.repeated(times, budget)).clone();
                parts.into_iter().flatten().map(|(key, body)| (key, repeated(body))).collect()
            }
            Node::Distinct(times, rows) => {
                let urn = Urn::new(*times, rows.iter().map(|(weight, _)| weight));
                by_key(&parts)
                    .into_iter()
                    .map(|(key, rows)| (key.clone(), S::drawn_from(&urn, &rows, budget)))
                    .collect()
            }
        };
    }
    Ok(done.remove(&root).unwrap_or_default().0)
}

fn of_leaf<K, S: Statistic>(leaf: &Leaf, counted: Counted<K>, budget: &Budget) -> (K, S) {
    let whole = S::of_drop(&leaf.count, &counted.weight, budget);
    match Rest::after(&counted.matches) {
        Rest::None => (counted.key, whole),
        rest => (counted.key, S::mix(&[(&counted.matches, &whole)], rest, budget)),
    }
}

fn both<K: Key, S: Statistic>(mut parts: Vec<Tally<K, S>>, budget: &Budget) -> Tally<K, S> {
    parts.sort_by_key(Tally::len);
    let mut sum = parts.pop().unwrap_or_default();
    for (key, part) in parts.into_iter().flatten() {
        let total = sum.get(&key).map(|other| other.plus(&part, budget));
        sum.insert(key, total.unwrap_or(part));
    }
    sum
}

fn one_of<K: Key, S: Statistic>(branches: &[(Figure, NodeId)], parts: &[Tally<K, S>], budget: &Budget) -> Tally<K, S> {
    let certain = branches.iter().filter(|(chance, _)| chance.is_positive()).count();
    let mixed = by_key(parts).into_iter().map(|(key, found)| {
        let parts: Vec<_> = found.into_iter().map(|(position, part)| (&branches[position].0, part)).collect();
        let rest = match parts.iter().filter(|(chance, _)| chance.is_positive()).count() {
            _ if parts.len() == branches.len() => Rest::None,
            own if own < certain => Rest::Certain,
            _ => Rest::Possible,
        };
        (key.clone(), S::mix(&parts, rest, budget))
    });
    mixed.collect()
}

/// For each key, the positions of the tallies that have it.
fn by_key<K: Key, S>(tallies: &[Tally<K, S>]) -> FxHashMap<&K, Vec<(usize, &S)>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for (position, tally) in tallies.iter().enumerate() {
        tally.iter().for_each(|(key, part)| found.entry(key).or_default().push((position, part)));
    }
    found
}
