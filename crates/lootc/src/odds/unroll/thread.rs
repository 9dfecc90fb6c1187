//! Goes through the drops of a graph in the order that they are made, carrying something along.

use rustc_hash::FxHashMap;

use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::Distribution;
use crate::odds::flow::{Exit, Flow, Flowing, certainly, unchanged};
use crate::odds::graph::{Graph, Leaf, NOTHING, Node, NodeId};
use crate::odds::group::group_by_key;

/// What becomes of each drop, and of what is carried.
pub(super) trait Rule<E> {
    /// The outcome of a whole node, if that can be told without looking inside.
    fn whole(&mut self, node: NodeId, carried: &E) -> Option<(E, NodeId)>;

    fn leaf(&mut self, leaf: &Leaf, carried: &E) -> Flowing<E>;

    /// Whether every drop from here on is lost.
    fn is_over(&self, _carried: &E) -> bool {
        false
    }
}

pub(super) struct Thread<'g, E, R> {
    graph: &'g Graph,
    rule: R,
    known: FxHashMap<(NodeId, E), Flow<E>>,
}

impl<'g, E: Exit, R: Rule<E>> Thread<'g, E, R> {
    pub(super) fn new(graph: &'g Graph, rule: R) -> Self {
        Self { graph, rule, known: FxHashMap::default() }
    }

    pub(super) fn through(&mut self, id: NodeId, carried: &E) -> Flowing<E> {
        let graph = self.graph;
        if self.rule.is_over(carried) {
            return Ok(certainly(carried.clone(), NOTHING));
        }
        if let Some((carried, node)) = self.rule.whole(id, carried) {
            return Ok(certainly(carried, node));
        }
        let key = (id, carried.clone());
        if let Some(flow) = self.known.get(&key) {
            return graph.copy(flow);
        }
        graph.budget.charge(1);
        let flow = match &*graph.node(id) {
            Node::Nothing => certainly(carried.clone(), NOTHING),
            Node::Drop(leaf) => self.rule.leaf(leaf, carried)?,
            Node::Both(..) => {
                let mut flow = certainly(carried.clone(), NOTHING);
                for part in in_order(graph, id) {
                    flow = graph.then(flow, |carried| self.through(part, carried))?;
                }
                flow
            }
            Node::OneOf(parts) => {
                graph.budget.charge(parts.len() / 2);
                let parts = parts.iter().map(|(chance, part)| Ok((chance.clone(), self.through(*part, carried)?)));
                graph.choose(parts.collect::<Result<_, _>>()?)?
            }
            Node::Repeat(times, body) => graph.again(times, carried, &mut |carried| self.through(*body, carried))?,
            Node::Distinct(times, rows) => match self.each_row(rows, carried)? {
                Some(rows) => certainly(carried.clone(), graph.distinct(*times, rows)),
                None => self.pick_by_pick(*times, rows, carried)?,
            },
        };
        self.known.insert(key, graph.copy(&flow)?);
        Ok(flow)
    }

    /// What becomes of each row, if none changes what is carried.
    fn each_row(
        &mut self,
        rows: &[(Number, NodeId)],
        carried: &E,
    ) -> Result<Option<Vec<(Number, NodeId)>>, OverBudget> {
        let mut new = Vec::new();
        for (weight, row) in rows {
            let Some(node) = unchanged(&self.through(*row, carried)?, carried) else { return Ok(None) };
            new.push((weight.clone(), node));
        }
        Ok(Some(new))
    }

    fn pick_by_pick(&mut self, times: usize, rows: &[(Number, NodeId)], carried: &E) -> Flowing<E> {
        let groups = group_by_key(rows.iter().map(|row| (row, ())));
        let sizes = groups.iter().map(|(_, rows)| rows.len() as u32).collect();
        self.graph.without_repeats(&Distribution::exactly(times), carried, sizes, |carried, left| {
            if self.rule.is_over(carried) {
                return Ok(vec![(Figure::ONE, None, certainly(carried.clone(), NOTHING))]);
            }
            let weight = |group: usize| Figure::from(&groups[group].0.0 * Number::from(left[group]));
            let total: Figure = (0..groups.len()).map(weight).sum();
            let open = (0..groups.len()).filter(|group| left[*group] > 0);
            open.map(|group| {
                Ok((weight(group).share_of(&total), Some(group), self.through(groups[group].0.1, carried)?))
            })
            .collect()
        })
    }
}

impl Graph {
    /// A drop, by whether its count is zero, with the exit for each of the two.
    pub(super) fn if_made<E: Exit>(&self, leaf: &Leaf, made: E, otherwise: E) -> Flowing<E> {
        let (chance, count) = leaf.count.when_some(&self.budget);
        let made = certainly(made, self.leaf(Leaf { count, ..leaf.clone() }));
        self.choose(vec![(chance.complement(), certainly(otherwise, NOTHING)), (chance, made)])
    }
}

/// The lines of a block, which is a chain that leans left and may be very long.
fn in_order(graph: &Graph, mut id: NodeId) -> Vec<NodeId> {
    let mut parts = Vec::new();
    while let Node::Both(first, second) = *graph.node(id) {
        parts.push(second);
        id = first;
    }
    parts.push(id);
    parts.reverse();
    parts
}
