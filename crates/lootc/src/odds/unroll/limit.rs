//! `limit`: keeping the first drops.

use rustc_hash::FxHashMap;

use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, tries};
use crate::odds::flow::{Flow, Flowing, certainly};
use crate::odds::graph::{Graph, Leaf, NOTHING, Node, NodeId};
use crate::odds::group::group_by_key;

/// The first drops of `body`, as many as `most` draws.
pub(super) fn keep_first(graph: &Graph, most: &Distribution, body: NodeId) -> Result<NodeId, OverBudget> {
    let enough = graph.most_drops(body);
    if tries(most.hull().low()) >= enough {
        return Ok(body);
    }
    let most = most
        .binary(crate::model::Binary::Min, &Distribution::exactly(enough), &graph.budget)
        .map_err(|_| OverBudget)?;
    let mut cutter = Cutter { graph, known: FxHashMap::default() };
    let mut parts = Vec::new();
    for (chance, room) in most.whole_points(&graph.budget).ok_or(OverBudget)? {
        let flow = if room >= enough { certainly(0, body) } else { cutter.cut(body, room)? };
        parts.push((chance, graph.one_of(flow.into_iter().map(|branch| (branch.chance, branch.node)).collect())));
    }
    Ok(graph.one_of(parts))
}

/// Bounds on the same: any drop may be lost.
pub(super) fn keep_any(graph: &Graph, most: &Distribution, body: NodeId) -> Result<NodeId, OverBudget> {
    if tries(most.hull().low()) >= graph.most_drops(body) {
        return Ok(body);
    }
    graph.map_leaves(body, |leaf| Ok(graph.maybe(Figure::any_chance(), graph.leaf(leaf.clone()))))
}

struct Cutter<'a> {
    graph: &'a Graph,
    known: FxHashMap<(NodeId, u128), Flow<u128>>,
}

impl Cutter<'_> {
    /// What is kept of a node, by the room that is left after it.
    fn cut(&mut self, id: NodeId, room: u128) -> Flowing<u128> {
        let graph = self.graph;
        if room == 0 || id == NOTHING {
            return Ok(certainly(room, NOTHING));
        }
        if let Some(flow) = self.known.get(&(id, room)) {
            return Ok(flow.clone());
        }
        graph.budget.spend(1)?;
        let flow = match &*graph.node(id) {
            Node::Nothing => certainly(room, NOTHING),
            Node::Drop(leaf) => {
                let (chance, count) = leaf.count.when_some(&graph.budget);
                let kept = certainly(room - 1, graph.leaf(Leaf { count, ..leaf.clone() }));
                graph.choose(vec![(chance.complement(), certainly(room, NOTHING)), (chance, kept)])?
            }
            Node::Both(..) => {
                let mut flow = certainly(room, NOTHING);
                for part in in_order(graph, id) {
                    flow = graph.then(flow, |room| self.cut(part, *room))?;
                }
                flow
            }
            Node::OneOf(parts) => {
                let parts = parts.iter().map(|(chance, part)| Ok((chance.clone(), self.cut(*part, room)?)));
                graph.choose(parts.collect::<Result<_, _>>()?)?
            }
            Node::Repeat(times, body) => graph.again(times, &room, &mut |room| self.cut(*body, *room))?,
            Node::Distinct(times, rows) => self.distinct(*times, rows, room)?,
        };
        self.known.insert((id, room), flow.clone());
        Ok(flow)
    }

    fn distinct(&mut self, times: usize, rows: &[(Number, NodeId)], room: u128) -> Flowing<u128> {
        let groups = group_by_key(rows.iter().map(|row| (row, ())));
        let sizes = groups.iter().map(|(_, rows)| rows.len() as u32).collect();
        self.graph.without_repeats(&Distribution::exactly(times), &room, sizes, |room, left| {
            if *room == 0 {
                return Ok(vec![(Figure::ONE, None, certainly(0, NOTHING))]);
            }
            let weight = |group: usize| Figure::from(&groups[group].0.0 * Number::from(left[group]));
            let total: Figure = (0..groups.len()).map(weight).sum();
            let open = (0..groups.len()).filter(|group| left[*group] > 0);
            open.map(|group| Ok((weight(group).share_of(&total), Some(group), self.cut(groups[group].0.1, *room)?)))
                .collect()
        })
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
