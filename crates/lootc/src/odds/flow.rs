//! Draws that leave something behind for the next ones: state, properties, room or rows.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Figure;
use super::budget::{BYTES_PER_STEP, OverBudget};
use super::distribution::Distribution;
use super::graph::{Graph, NOTHING, NodeId};
use super::group::group_by_key;
use super::memory::Memory;

/// Up to this many times, a repeat is followed one at a time; past it, by halves.
const STEPWISE: u128 = 1_000;

#[derive(Clone, Debug)]
pub(super) struct Branch<E> {
    pub exit: E,
    pub chance: Figure,
    /// What drops, given that it ends this way.
    pub node: NodeId,
}

/// Every way that something can end. The exits differ, and the chances add up to 1.
pub(super) type Flow<E> = Vec<Branch<E>>;
pub(super) type Flowing<E> = Result<Flow<E>, OverBudget>;

pub(super) trait Exit: Clone + Eq + Hash {
    /// What it takes on the heap.
    fn bytes(&self) -> usize {
        0
    }
}

impl Exit for bool {}
impl Exit for u128 {}

impl Exit for Memory {
    fn bytes(&self) -> usize {
        Self::bytes(self)
    }
}

impl Exit for Vec<u32> {
    fn bytes(&self) -> usize {
        size_of_val(&self[..])
    }
}

impl<A: Exit, B: Exit> Exit for (A, B) {
    fn bytes(&self) -> usize {
        self.0.bytes() + self.1.bytes()
    }
}

/// The steps that it takes to make a flow, which bound the memory that all flows take.
pub(super) fn weight<E: Exit>(flow: &Flow<E>) -> usize {
    flow.iter().map(|branch| 1 + branch.exit.bytes() / BYTES_PER_STEP).sum()
}

/// The same flow with other exits, which must all differ.
pub(super) fn rename<E, F>(flow: Flow<E>, mut new: impl FnMut(E) -> F) -> Flow<F> {
    flow.into_iter().map(|Branch { exit, chance, node }| Branch { exit: new(exit), chance, node }).collect()
}

pub(super) fn certainly<E>(exit: E, node: NodeId) -> Flow<E> {
    vec![Branch { exit, chance: Figure::ONE, node }]
}

/// The drops of a flow that always ends as it began.
pub(super) fn unchanged<E: Exit>(flow: &Flow<E>, start: &E) -> Option<NodeId> {
    match &flow[..] {
        [only] if only.exit == *start => Some(only.node),
        _ => None,
    }
}

impl Graph {
    /// One of some flows, by chances that add up to 1.
    pub(super) fn choose<E: Exit>(&self, mut flows: Vec<(Figure, Flow<E>)>) -> Flowing<E> {
        if flows.len() == 1 {
            return Ok(flows.swap_remove(0).1);
        }
        let scaled = flows.into_iter().flat_map(|(chance, flow)| {
            flow.into_iter().map(move |branch| Branch { chance: self.budget.keep(&chance * &branch.chance), ..branch })
        });
        self.merge(scaled.filter(|branch| !branch.chance.is_zero()).collect())
    }

    /// Changes the exits, and joins those that become equal. `change` tells whether it did anything.
    pub(super) fn map_exits<E: Exit>(&self, mut flow: Flow<E>, mut change: impl FnMut(&mut E) -> bool) -> Flowing<E> {
        let changed = flow.iter_mut().fold(false, |changed, branch| change(&mut branch.exit) | changed);
        if changed && flow.len() > 1 { self.merge(flow) } else { Ok(flow) }
    }

    /// A flow that was worked out before.
    pub(super) fn copy<E: Exit>(&self, flow: &Flow<E>) -> Flowing<E> {
        if flow.len() > 1 {
            self.budget.spend(weight(flow) / 2)?;
        }
        Ok(flow.clone())
    }

    /// A flow to be used again.
    pub(super) fn kept<E: Exit>(&self, flow: &Flow<E>) -> Flow<E> {
        self.budget.hold((1 + weight(flow)) * BYTES_PER_STEP);
        flow.clone()
    }

    /// What drops, however a flow ends.
    pub(super) fn drops_of<E>(&self, flow: &Flow<E>) -> NodeId {
        self.one_of(flow.iter().map(|branch| (branch.chance.clone(), branch.node)).collect())
    }

    fn merge<E: Exit>(&self, mut branches: Flow<E>) -> Flowing<E> {
        if branches.iter().all(|branch| branch.exit == branches[0].exit) {
            let node = self.drops_of(&branches);
            return Ok(branches.pop().map_or_else(Vec::new, |branch| certainly(branch.exit, node)));
        }
        self.budget.spend(branches.len() + weight(&branches))?;
        let groups = group_by_key(branches.into_iter().map(|branch| (branch.exit, (branch.chance, branch.node))));
        let merged = groups.into_iter().map(|(exit, parts)| {
            let total: Figure = parts.iter().map(|(chance, _)| chance.clone()).sum();
            let node = match parts[0].1 {
                first if parts.iter().all(|(_, node)| *node == first) => first,
                _ => self.one_of(parts.into_iter().map(|(chance, node)| (chance.share_of(&total), node)).collect()),
            };
            Branch { exit, chance: total.as_chance(), node }
        });
        Ok(merged.collect())
    }

    pub(super) fn then<E, F: Exit>(&self, flow: Flow<E>, mut next: impl FnMut(&E) -> Flowing<F>) -> Flowing<F> {
        let mut flows = Vec::with_capacity(flow.len());
        for first in flow {
            let mut after = next(&first.exit)?;
            after.iter_mut().for_each(|branch| branch.node = self.both(first.node, branch.node));
            flows.push((first.chance, after));
        }
        self.choose(flows)
    }

    /// Takes `step` as many times as `times` draws.
    pub(super) fn again<E: Exit>(
        &self,
        times: &Distribution,
        start: &E,
        step: &mut dyn FnMut(&E) -> Flowing<E>,
    ) -> Flowing<E> {
        if *times == Distribution::ZERO {
            return Ok(certainly(start.clone(), NOTHING));
        }
        let once = step(start)?;
        if let Some(node) = unchanged(&once, start) {
            return Ok(certainly(start.clone(), self.repeat(times.clone(), node)));
        }
        if *times == Distribution::ONE {
            return Ok(once);
        }
        let mut walk = Walk { graph: self, step, known: FxHashMap::from_iter([((start.clone(), 1), once)]) };
        let (mut flow, mut taken, mut flows) = (certainly(start.clone(), NOTHING), 0, Vec::new());
        for (chance, times) in times.whole_points(&self.budget).ok_or(OverBudget)? {
            flow = walk.advance(flow, times - taken)?;
            taken = times;
            flows.push((chance, self.copy(&flow)?));
        }
        self.choose(flows)
    }

    /// Takes rows by weight, none twice. Each group is a weight and how many rows have it; `take`
    /// runs one row of a group.
    pub(super) fn without_repeats<E: Exit>(
        &self,
        times: &Distribution,
        start: &E,
        groups: Vec<u32>,
        mut take: impl FnMut(&E, &[u32]) -> Result<Vec<(Figure, Option<usize>, Flow<E>)>, OverBudget>,
    ) -> Flowing<E> {
        let flow = self.again(times, &(start.clone(), groups), &mut |(exit, left): &(E, Vec<u32>)| {
            let mut flows = Vec::new();
            for (chance, group, flow) in take(exit, left)? {
                self.budget.spend(1 + flow.len() * left.len() / 16)?;
                let mut left = left.clone();
                group.into_iter().for_each(|group| left[group] -= 1);
                flows.push((chance, rename(flow, |exit| (exit, left.clone()))));
            }
            self.choose(flows)
        })?;
        self.then(flow, |(exit, _)| Ok(certainly(exit.clone(), NOTHING)))
    }
}

struct Walk<'a, E> {
    graph: &'a Graph,
    step: &'a mut dyn FnMut(&E) -> Flowing<E>,
    /// The flow from an exit over so many steps.
    known: FxHashMap<(E, u128), Flow<E>>,
}

impl<E: Exit> Walk<'_, E> {
    fn advance(&mut self, mut flow: Flow<E>, times: u128) -> Flowing<E> {
        let graph = self.graph;
        if times > STEPWISE {
            return graph.then(flow, |exit| self.over(exit, times));
        }
        for _ in 0..times {
            graph.budget.spend(flow.len())?;
            flow = graph.then(flow, |exit| self.over(exit, 1))?;
        }
        Ok(flow)
    }

    fn over(&mut self, exit: &E, times: u128) -> Flowing<E> {
        let (graph, key) = (self.graph, (exit.clone(), times));
        if let Some(flow) = self.known.get(&key) {
            return graph.copy(flow);
        }
        graph.budget.spend(4)?;
        let flow = if times == 1 {
            (self.step)(exit)?
        } else if let Some(node) = unchanged(&self.over(exit, 1)?, exit) {
            certainly(exit.clone(), graph.repeat(Distribution::exactly(times), node))
        } else {
            graph.then(self.over(exit, times / 2)?, |exit| self.over(exit, times - times / 2))?
        };
        graph.budget.charge(weight(&flow) / 2);
        self.known.insert(key, flow.clone());
        Ok(flow)
    }
}
