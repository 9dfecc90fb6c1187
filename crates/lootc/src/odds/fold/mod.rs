//! Measures a graph, for all the kinds of drop in it at once.

mod measures;
mod urn;

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use measures::{Chance, Mean, Spread};
pub(super) use urn::Urn;

use super::Figure;
use super::budget::{Budget, OverBudget};
use super::distribution::Distribution;
use super::graph::{Graph, Leaf, Node, NodeId};

/// About what an entry of a tally takes, with a fraction of some hundred digits.
const ENTRY_BYTES: usize = 320;
/// The most entries that the tallies may have at once.
const MOST_ENTRIES: usize = 600_000;
/// A table's tally is kept at once if it has no more entries than this, and otherwise when it is met again.
const FEW_ENTRIES: usize = 8;
/// Past so many, the recent tallies are forgotten before the next fold.
const MOST_RECENT: usize = 10_000;

/// Something that can be worked out about a total from its independent parts.
pub(super) trait Statistic: Clone + Eq + Hash + 'static {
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

/// A key that is left out has a total of zero.
pub(super) type Tally<K, S> = FxHashMap<K, S>;

pub(super) trait Key: Clone + Eq + Hash {}
impl<K: Clone + Eq + Hash> Key for K {}

/// The tallies of shared tables, from earlier folds that counted drops in the same way.
pub(super) struct Kept<K, S> {
    tallies: FxHashMap<NodeId, Rc<Tally<K, S>>>,
    met: FxHashSet<NodeId>,
    /// Small ones of any node, while `keeps_recent`: the ways that a roll can end have much in common.
    recent: FxHashMap<NodeId, Rc<Tally<K, S>>>,
    pub keeps_recent: bool,
}

impl<K, S> Kept<K, S> {
    fn get(&self, id: NodeId) -> Option<&Rc<Tally<K, S>>> {
        self.tallies.get(&id).or_else(|| self.recent.get(&id))
    }
}

impl<K, S> Default for Kept<K, S> {
    fn default() -> Self {
        let (tallies, met, recent) = Default::default();
        Self { tallies, met, recent, keeps_recent: false }
    }
}

struct Done<K, S> {
    tally: Option<Rc<Tally<K, S>>>,
    /// How many times it is still to be used.
    uses: usize,
    reusable: bool,
}

type Count<'a, K, S> = dyn FnMut(&Leaf) -> (Tally<K, S>, bool) + 'a;

/// `room` is how many entries the tallies may take on the way. `count` gives a leaf's own tally, and
/// whether a later fold may do without asking again.
pub(super) fn fold<K: Key, S: Statistic>(
    graph: &Graph,
    root: NodeId,
    room: Option<usize>,
    kept: &mut Kept<K, S>,
    count: &mut Count<K, S>,
) -> Result<Tally<K, S>, OverBudget> {
    let budget = &graph.budget;
    if kept.recent.len() > MOST_RECENT {
        kept.recent.clear();
    }
    let order = graph.below(root, |id| kept.get(id).is_some());
    let mut done = FxHashMap::with_capacity_and_hasher(order.len(), Default::default());
    let open = order.iter().filter(|id| kept.get(**id).is_none());
    for part in open.flat_map(|id| graph.node(*id).parts()).chain([root]) {
        done.entry(part).or_insert_with(|| Done { tally: kept.get(part).cloned(), uses: 0, reusable: true }).uses += 1;
    }
    let (mut work, mut entries) = (0, 0usize);
    for id in order {
        if done[&id].tally.is_some() {
            continue;
        }
        let (node, mut parts, mut reusable) = (graph.node(id), Vec::new(), true);
        for part in node.parts() {
            let Some(part) = done.get_mut(&part) else { continue };
            part.uses -= 1;
            reusable &= part.reusable;
            let tally = if part.uses == 0 { part.tally.take() } else { part.tally.clone() }.unwrap_or_default();
            work += if Rc::strong_count(&tally) == 1 && matches!(*node, Node::Both(..)) { 1 } else { tally.len() };
            entries = entries.saturating_sub(if part.uses == 0 { tally.len() } else { 0 });
            parts.push(tally);
        }
        if room.is_some_and(|room| work > room || entries > MOST_ENTRIES) {
            return Err(OverBudget);
        }
        let tally = Rc::new(match &*node {
            Node::Nothing => Tally::default(),
            Node::Drop(leaf) => {
                let (own, sure) = count(leaf);
                reusable &= sure;
                if parts.is_empty() { own } else { both([parts, vec![Rc::new(own)]].concat(), budget) }
            }
            Node::Both(..) => both(parts, budget),
            Node::OneOf(branches) => one_of(branches, &parts, budget),
            Node::Repeat(times, _) => {
                let mut known = FxHashMap::default();
                let mut repeated = |body| known.entry(body).or_insert_with(|| S::repeated(body, times, budget)).clone();
                parts[0].iter().map(|(key, body)| (key.clone(), repeated(body))).collect()
            }
            Node::Distinct(times, rows) => {
                let urn = Urn::new(*times, rows.iter().map(|(weight, _)| weight));
                by_key(&parts)
                    .into_iter()
                    .map(|(key, rows)| (key.clone(), S::drawn_from(&urn, &rows, budget)))
                    .collect()
            }
        });
        entries += tally.len();
        let is_final = reusable && budget.good_up_to() == u64::MAX;
        if is_final && graph.is_shared(id) {
            budget.hold(16);
            if tally.len() <= FEW_ENTRIES || !kept.met.insert(id) {
                budget.hold((1 + tally.len()) * ENTRY_BYTES);
                kept.tallies.insert(id, tally.clone());
            }
        } else if is_final && kept.keeps_recent && tally.len() <= FEW_ENTRIES {
            kept.recent.insert(id, tally.clone());
        }
        done.entry(id).and_modify(|done| (done.tally, done.reusable) = (Some(tally), reusable));
    }
    Ok(done.remove(&root).and_then(|done| done.tally).map(Rc::unwrap_or_clone).unwrap_or_default())
}

/// A drop that counts with some chance, each unit as `weight`.
pub(super) fn of_leaf<S: Statistic>(leaf: &Leaf, matches: &Figure, weight: &Distribution, budget: &Budget) -> S {
    let whole = S::of_drop(&leaf.count, weight, budget);
    match Rest::after(matches) {
        Rest::None => whole,
        rest => S::mix(&[(matches, &whole)], rest, budget),
    }
}

fn both<K: Key, S: Statistic>(mut parts: Vec<Rc<Tally<K, S>>>, budget: &Budget) -> Tally<K, S> {
    parts.sort_by_key(|part| part.len());
    let mut sum = parts.pop().map(Rc::unwrap_or_clone).unwrap_or_default();
    for (key, part) in parts.iter().flat_map(|part| part.iter()) {
        match sum.get_mut(key) {
            Some(total) => *total = total.plus(part, budget),
            None => _ = sum.insert(key.clone(), part.clone()),
        }
    }
    sum
}

fn one_of<K: Key, S: Statistic>(
    branches: &[(Figure, NodeId)],
    parts: &[Rc<Tally<K, S>>],
    budget: &Budget,
) -> Tally<K, S> {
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
fn by_key<K: Key, S>(tallies: &[Rc<Tally<K, S>>]) -> FxHashMap<&K, Vec<(usize, &S)>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for (position, tally) in tallies.iter().enumerate() {
        tally.iter().for_each(|(key, part)| found.entry(key).or_default().push((position, part)));
    }
    found
}
