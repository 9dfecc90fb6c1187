//! `with`: the properties and the parts of a drop.

use rustc_hash::FxHashMap;

use super::drops::Making;
use super::live::Live;
use super::{Context, Unroller};
use crate::model::{Expr, Fault, ItemId, Line};
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::Distribution;
use crate::odds::evaluate::{Failure, anything_in};
use crate::odds::flow::{Flow, Flowing, certainly};
use crate::odds::graph::{Leaf, NOTHING, NodeId, Role};
use crate::odds::marks::Marked;
use crate::odds::memory::{Cause, Cell, Memory};
use crate::odds::survey::{Key, is_late};

impl<'a> Unroller<'a> {
    /// Runs a table's lines, then `with` on each of their drops.
    pub(super) fn rolled(
        &mut self,
        with: Option<&'a [Line]>,
        memory: &Memory,
        lines: impl FnOnce(&mut Self) -> Flowing<Memory>,
    ) -> Flowing<Memory> {
        let Some(with) = with.filter(|with| self.survey.any_matters(with)) else { return lines(self) };
        let parts = self.survey.gives_parts(Some(with));
        let enter = |context: &mut Context| {
            context.decorating = true;
            context.counting |= parts;
            context.carrying_parts |= parts;
        };
        let mut flow = self.within(enter, lines)?;
        let mut known = FxHashMap::default();
        for branch in &mut flow {
            branch.node =
                self.graph.map_leaves(branch.node, |leaf| self.decorate(leaf.clone(), with, memory, &mut known))?;
        }
        Ok(flow)
    }

    /// A drop after `with` has run on it. `known` keeps what came of each drop so far.
    pub(super) fn decorate(
        &mut self,
        leaf: Leaf,
        with: &'a [Line],
        memory: &Memory,
        known: &mut FxHashMap<Memory, Flow<Memory>>,
    ) -> Result<NodeId, OverBudget> {
        let graph = self.graph;
        if leaf.drop.item.is_none() || leaf.role == Role::Container || !self.survey.any_matters(with) {
            return Ok(self.finished(leaf, self.context.decorating));
        }
        if !known.contains_key(&leaf.drop) {
            // What only a later `with` could read is of no use after the last.
            let live = self.live_of_drop(self.context.decorating, leaf.role == Role::Counted);
            known.insert(leaf.drop.clone(), self.run_with(&leaf.drop, with, live, memory)?);
        }
        let outcomes = &known[&leaf.drop];
        self.spend(outcomes.len())?;
        let has_parts = outcomes.iter().any(|outcome| outcome.node != NOTHING);
        let (made, count) =
            if has_parts { leaf.count.when_some(&graph.budget) } else { (Figure::ONE, leaf.count.clone()) };
        let each = outcomes.iter().map(|outcome| {
            let (drop, parts) = (outcome.exit.clone(), graph.both(leaf.parts, outcome.node));
            let leaf = Leaf { role: leaf.role, drop, count: count.clone(), route: leaf.route.clone(), parts };
            (outcome.chance.clone(), self.finished(leaf, self.context.decorating))
        });
        Ok(graph.maybe(made, graph.one_of(each.collect())))
    }

    /// Leaves out what nothing will look at, so that more drops are the same node.
    fn finished(&self, mut leaf: Leaf, decorating: bool) -> NodeId {
        match leaf.role {
            _ if decorating => {}
            Role::Counted | Role::Part if self.survey.plan.as_one => leaf.drop = Memory::of_item(ItemId(0)),
            Role::Filler => (leaf.drop, leaf.route) = (Memory::default(), Vec::new()),
            Role::Counted | Role::Part | Role::Container => {}
        }
        self.graph.leaf(leaf)
    }

    /// All of a drop that anything reads, or else what the question does if it is `counted`.
    fn live_of_drop(&self, all: bool, counted: bool) -> Live {
        let keys = if all { &self.slice.needed } else { &self.survey.asked().reads };
        let cells = keys.range(Key::Cell(Cell::Room(u8::MAX))..).take_while(|key| matches!(key, Key::Cell(_)));
        cells.filter(|_| all || counted).map(|key| (*key, 0)).collect()
    }

    /// The exits are the drop alone, and the nodes its new parts.
    fn run_with(&mut self, drop: &Memory, with: &'a [Line], live: Live, memory: &Memory) -> Flowing<Memory> {
        let inside = |context: &mut Context| {
            *context = Context { bits: context.bits, place: context.place, ..Context::default() }
        };
        let start = memory.looking_at(drop);
        if !self.is_exact() {
            return self.within(inside, |this| this.run_with_roughly(drop, with, start));
        }
        let flow = self.within(inside, |this| {
            this.apart(live, |this| {
                let flow = this.block(with, &start)?;
                this.graph.map_exits(flow, |exit| {
                    exit.marked = Marked::default();
                    this.forget_in(exit);
                    true
                })
            })
        })?;
        self.causes.extend(flow.iter().flat_map(|branch| &branch.exit.cells).flat_map(|(_, known)| &known.causes));
        Ok(flow)
    }

    /// Its lines may read anything in what they set, and leave any value that one of them gives.
    fn run_with_roughly(&mut self, drop: &Memory, with: &'a [Line], mut start: Memory) -> Flowing<Memory> {
        let model = self.survey.model;
        for key in &self.survey.touches_of_block(with, false, false).all.writes {
            match key {
                Key::Cell(cell @ Cell::Property(id)) => start.set(*cell, anything_in(model[*id].domain).into()),
                Key::Cell(cell @ Cell::Holds(_)) => start.set(*cell, Distribution::between(0, 1).into()),
                _ => {}
            }
        }
        let outer = std::mem::take(&mut self.rough_writes);
        let parts = self.graph.drops_of(&self.block(with, &start)?);
        let mut after = drop.clone();
        for (cell, values) in std::mem::replace(&mut self.rough_writes, outer) {
            let declared = match (cell, drop.item) {
                (Cell::Property(property), Some(item)) => model.declared(item, property).map(Figure::from),
                _ => Some(Figure::ZERO),
            };
            let before = after.get(cell).map(|known| known.distribution.hull()).or(declared);
            after.set(cell, Distribution::Value(before.map_or(values.clone(), |before| before.hull(&values))).into());
        }
        Ok(certainly(after, parts))
    }

    /// Adds a part, whose count is not zero, to the drop in the memory.
    pub(super) fn part(
        &mut self,
        item: ItemId,
        count: Distribution,
        making: Making<'a>,
        memory: Memory,
    ) -> Flowing<Memory> {
        let (graph, survey, counts) = (self.graph, self.survey, self.counts(item, true));
        let watched = survey.watchers(item).next().is_some();
        let part = Memory::of_item(item);
        let outcomes = match making.with.filter(|with| (counts || watched) && survey.any_matters(with)) {
            Some(with) => self.run_with(&part, with, self.live_of_drop(watched, true), &memory)?,
            None => certainly(part, NOTHING),
        };
        let mut flows = Vec::new();
        for outcome in outcomes {
            let mut flow = self.shown_to_watchers(item, &outcome.exit, &memory)?;
            if counts {
                let mut drop = outcome.exit;
                drop.cells.retain(|(cell, _)| survey.asked().reads.contains(&Key::Cell(*cell)));
                let leaf = self.finished(Leaf::new(Role::Part, drop, count.clone(), self.route_to(making.span)), false);
                flow.iter_mut().for_each(|branch| branch.node = leaf);
            }
            flows.push((outcome.chance, flow));
        }
        graph.choose(flows)
    }

    /// A part that lacks a property does not meet a question's filter. The rules' own are proved not to ask.
    fn meets(&mut self, filter: Option<&Expr>, part: &Memory) -> Figure {
        let Some(filter) = filter else { return Figure::ONE };
        let (chance, causes) = match self.values.eval(filter, part) {
            Ok(known) => (known.distribution.mean().as_chance(), known.causes),
            Err(Failure { fault: Fault::MissingProperty(..), causes, .. }) if causes.is_empty() => {
                (Figure::ZERO, causes)
            }
            Err(failure) => (Figure::any_chance(), failure.causes),
        };
        self.causes.extend(causes.into_iter().map(|cause| Cause { linear: false, ..cause }));
        chance
    }

    fn shown_to_watchers(&mut self, item: ItemId, part: &Memory, memory: &Memory) -> Flowing<Memory> {
        let (graph, mut flow, mut listed) = (self.graph, certainly(memory.clone(), NOTHING), false);
        for holds in self.survey.watchers(item) {
            let cell = Cell::Holds(holds.address());
            if self.is_exact() && (memory.get(cell).is_some() || !self.is_live(cell)) {
                continue;
            }
            let mut filter = None;
            holds.kind().each_child(|child| filter = Some(child));
            let late = is_late(holds);
            let meets = if late { Figure::any_chance() } else { self.meets(filter, &memory.looking_at(part)) };
            if !self.is_exact() {
                self.rough_writes.extend((!meets.is_zero()).then_some((cell, Figure::ONE)));
            } else if late {
                listed = true;
            } else if !meets.is_zero() {
                flow = graph.then(flow, |memory| {
                    let met = certainly(memory.with(cell, Distribution::ONE.into()), NOTHING);
                    graph.choose(vec![(meets.complement(), certainly(memory.clone(), NOTHING)), (meets.clone(), met)])
                })?;
            }
        }
        flow.iter_mut().filter(|_| listed).for_each(|branch| branch.exit.parts.push(part.clone()));
        Ok(flow)
    }
}
