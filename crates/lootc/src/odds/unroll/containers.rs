//! Containers, replaced by their contents when the roll is over.

use rustc_hash::FxHashSet;

use super::Unroller;
use super::thread::{Rule, Thread};
use crate::odds::flow::{Flow, Flowing, certainly};
use crate::odds::graph::{Leaf, NOTHING, Node, NodeId, Role};
use crate::odds::memory::Memory;

impl Unroller<'_> {
    pub(super) fn open_containers(&mut self, flow: Flow<Memory>) -> Flowing<Memory> {
        if self.slice.containers.is_empty() {
            return Ok(flow);
        }
        let graph = self.graph;
        let mut holding = FxHashSet::default();
        for id in flow.iter().flat_map(|branch| graph.below(branch.node, |_| false)) {
            let node = graph.node(id);
            let own = matches!(&*node, Node::Drop(leaf) if leaf.role == Role::Container);
            holding.extend((own || node.parts().iter().any(|part| holding.contains(part))).then_some(id));
            self.spend(1)?;
        }
        let mut opener = Thread::new(graph, Opener { unroller: self, holding });
        let flows = flow.into_iter().map(|branch| Ok((branch.chance, opener.through(branch.node, &branch.exit)?)));
        graph.choose(flows.collect::<Result<_, _>>()?)
    }
}

/// Carries the state from one container to the next.
struct Opener<'u, 'a> {
    unroller: &'u mut Unroller<'a>,
    /// The nodes that have a container in them.
    holding: FxHashSet<NodeId>,
}

impl Rule<Memory> for Opener<'_, '_> {
    fn whole(&mut self, node: NodeId, memory: &Memory) -> Option<(Memory, NodeId)> {
        (!self.holding.contains(&node)).then(|| (memory.clone(), node))
    }

    fn leaf(&mut self, leaf: &Leaf, memory: &Memory) -> Flowing<Memory> {
        let unroller = &mut *self.unroller;
        let Some(table) = leaf.drop.item.and_then(|item| unroller.survey.contents(item)) else {
            return Ok(certainly(memory.clone(), NOTHING));
        };
        let outer = std::mem::replace(&mut unroller.route, leaf.route.clone());
        let flow = unroller.graph.again(&leaf.count, memory, &mut |memory| {
            let contents = unroller.table(table, memory)?;
            unroller.open_containers(contents)
        });
        unroller.route = outer;
        flow
    }
}
