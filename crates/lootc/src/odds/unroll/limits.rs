//! `limit`: keeping the first drops.

use super::Unroller;
use super::thread::{Rule, Thread};
use crate::model::{Binary, Expr, Line};
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, tries};
use crate::odds::flow::{Flow, Flowing};
use crate::odds::graph::{Graph, Leaf, NodeId};
use crate::odds::memory::{Cell, Memory};

impl<'a> Unroller<'a> {
    pub(super) fn limit(&mut self, most: &Expr, body: &'a [Line], memory: &Memory) -> Flowing<Memory> {
        let most = self.amount(most, memory);
        let remembers = !self.context.scopes.is_empty() || !self.survey.plan.focus.collected.is_empty();
        if !(self.is_exact() && remembers) {
            let flow = self.within(|context| context.counting = true, |this| this.block(body, memory))?;
            return self.cut(&most, flow);
        }
        // A drop that is cut leaves no mark, so the room has to be known as each is made.
        let room = Cell::Room(self.context.rooms);
        let rooms = self.context.rooms.checked_add(1).ok_or(OverBudget)?;
        let mut flows = Vec::new();
        for (chance, most) in most.whole_points(&self.graph.budget).ok_or(OverBudget)? {
            let most = Distribution::exactly(most);
            let inside = memory.with(room, most.clone().into());
            let flow = self.within(
                |context| (context.counting, context.rooms) = (true, rooms),
                |this| this.block(body, &inside),
            )?;
            let flow = self.graph.map_exits(self.cut(&most, flow)?, |exit| {
                exit.cells.retain(|(cell, _)| *cell != room);
                true
            })?;
            flows.push((chance, flow));
        }
        self.graph.choose(flows)
    }

    fn cut(&self, most: &Distribution, mut flow: Flow<Memory>) -> Flowing<Memory> {
        let graph = self.graph;
        let mut cutter = Thread::new(graph, Cutter(graph));
        for branch in flow.iter_mut().filter(|branch| tries(most.hull().low()) < graph.drops(branch.node).1) {
            branch.node = if self.is_exact() {
                keep_first(graph, &mut cutter, most, branch.node)?
            } else {
                // Any drop may be lost.
                graph.map_leaves(branch.node, |leaf| Ok(graph.maybe(Figure::any_chance(), graph.leaf(leaf.clone()))))?
            };
        }
        Ok(flow)
    }
}

/// The first drops of `body`, as many as `most` draws.
fn keep_first(
    graph: &Graph,
    cutter: &mut Thread<u128, Cutter>,
    most: &Distribution,
    body: NodeId,
) -> Result<NodeId, OverBudget> {
    let enough = graph.drops(body).1;
    let most = most.binary(Binary::Min, &Distribution::exactly(enough), &graph.budget).map_err(|_| OverBudget)?;
    let mut parts = Vec::new();
    for (chance, room) in most.whole_points(&graph.budget).ok_or(OverBudget)? {
        parts.push((chance, if room >= enough { body } else { graph.drops_of(&cutter.through(body, &room)?) }));
        graph.budget.spend(1)?;
    }
    Ok(graph.one_of(parts))
}

/// Carries the room that is left.
struct Cutter<'g>(&'g Graph);

impl Rule<u128> for Cutter<'_> {
    fn whole(&mut self, node: NodeId, room: &u128) -> Option<(u128, NodeId)> {
        let (least, most) = self.0.drops(node);
        (least == most && most <= *room).then(|| (room - most, node))
    }

    fn leaf(&mut self, leaf: &Leaf, room: &u128) -> Flowing<u128> {
        self.0.if_made(leaf, room - 1, *room)
    }

    fn is_over(&self, room: &u128) -> bool {
        *room == 0
    }
}
