//! `try`: rounds until one makes a drop.

use super::live::Frame;
use super::thread::{Rule, Thread};
use super::{Unroller, several, stay};
use crate::model::{Action, Expr, Line};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::Distribution;
use crate::odds::flow::{Flowing, certainly, rename};
use crate::odds::graph::{Graph, Leaf, NOTHING, NodeId};
use crate::odds::memory::Memory;

impl<'a> Unroller<'a> {
    pub(super) fn attempt(
        &mut self,
        action: &'a Action,
        times: &Expr,
        body: &'a [Line],
        otherwise: &'a [Line],
        memory: &Memory,
    ) -> Flowing<Memory> {
        let (graph, times) = (self.graph, self.amount(times, memory));
        if !several(&times) && !otherwise.iter().any(|line| self.matters(&line.action)) {
            return graph.again(&times, memory, &mut |memory| self.block(body, memory));
        }
        if !self.is_exact() {
            return Ok(certainly(memory.clone(), self.attempt_roughly(&times, body, otherwise, memory)?));
        }
        let mut splitter = Thread::new(graph, Splitter(graph));
        let mut round = |this: &mut Self, (memory, made): &(Memory, bool)| {
            if *made {
                return Ok(certainly((memory.clone(), true), NOTHING));
            }
            let mut flows = Vec::new();
            for branch in this.within(|context| context.counting = true, |this| this.block(body, memory))? {
                let split = splitter.through(branch.node, &false)?;
                flows.push((branch.chance, rename(split, |made| (branch.exit.clone(), made))));
            }
            graph.choose(flows)
        };
        let later = self.tracks_reads().then(|| self.survey.touches_of_block(otherwise, self.context.counting, false));
        let later = later.map(|touches| Frame::Piece(touches.all.clone(), self.context.bits));
        let flow = self.before(later, |this| {
            this.looping(action, &times, |this| {
                graph.again(&times, &(memory.clone(), false), &mut |exit| round(this, exit))
            })
        })?;
        graph.then(flow, |(memory, made)| if *made { Ok(stay(memory)) } else { self.block(otherwise, memory) })
    }

    /// The first round as it is; after that, any round may come or not, and so may the `else`.
    fn attempt_roughly(
        &mut self,
        times: &Distribution,
        body: &'a [Line],
        otherwise: &'a [Line],
        memory: &Memory,
    ) -> Result<NodeId, OverBudget> {
        let graph = self.graph;
        let round = graph.drops_of(&self.within(|context| context.counting = true, |this| this.block(body, memory))?);
        let sure = Number::from(u8::from(times.hull().is_positive()));
        if sure.is_one() && graph.drops(round).0 > 0 {
            return Ok(round);
        }
        let rounds = graph.repeat(Distribution::between(sure, times.hull().high().clone()), round);
        let otherwise = graph.drops_of(&self.block(otherwise, memory)?);
        Ok(graph.both(rounds, graph.maybe(Figure::any_chance(), otherwise)))
    }
}

/// Carries whether a drop has been made.
struct Splitter<'g>(&'g Graph);

impl Rule<bool> for Splitter<'_> {
    fn whole(&mut self, node: NodeId, made: &bool) -> Option<(bool, NodeId)> {
        let (least, most) = self.0.drops(node);
        (*made || least > 0 || most == 0).then_some((*made || least > 0, node))
    }

    fn leaf(&mut self, leaf: &Leaf, _: &bool) -> Flowing<bool> {
        self.0.if_made(leaf, true, false)
    }
}
