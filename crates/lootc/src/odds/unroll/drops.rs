//! Drops and parts.

use rustc_hash::FxHashMap;

use super::{Unroller, not_negative, stay};
use crate::limits::COUNT;
use crate::model::{Expr, ItemId, Line};
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flowing, certainly};
use crate::odds::graph::{Leaf, NOTHING, NodeId, Role};
use crate::odds::memory::Memory;
use crate::odds::survey::constant_item;
use crate::odds::{Figure, Routes};
use crate::source::Span;

/// A line that makes a drop or a part, apart from its item and its count.
#[derive(Clone, Copy)]
pub(super) struct Making<'a> {
    pub with: Option<&'a [Line]>,
    pub part: bool,
    pub span: Span,
}

impl<'a> Unroller<'a> {
    pub(super) fn drop(&mut self, item: &Expr, count: &Expr, making: Making<'a>, memory: &Memory) -> Flowing<Memory> {
        if let Some(item) = constant_item(item) {
            let count = self.count(count, memory);
            return self.drop_item(item, count, making, memory);
        }
        let item = self.distribution(item, memory, || Distribution::Value(any_value()));
        let count = self.count(count, memory);
        let mut flows = Vec::new();
        for (chance, item) in self.values.items(&item) {
            self.spend(1)?;
            if !self.may_drop(item, memory).is_zero() {
                flows.push((chance, self.drop_item(item, count.clone(), making, memory)?));
            }
        }
        if flows.is_empty() { Ok(stay(memory)) } else { self.graph.choose(flows) }
    }

    fn count(&mut self, expr: &Expr, memory: &Memory) -> Distribution {
        let count = self.known(expr, memory, || Distribution::between(0, COUNT));
        let focus = &self.survey.plan.focus;
        // Two ends tell all about a count only if it is no likelier to be zero at one of them.
        let straight = !(focus.every_count || focus.opened)
            && (count.causes.is_empty() || count.distribution.chance_of_some(&self.graph.budget).is_exact());
        let count = if straight { count } else { count.non_linear() };
        self.causes.extend(count.causes);
        not_negative(count.distribution)
    }

    fn drop_item(&mut self, item: ItemId, count: Distribution, making: Making<'a>, memory: &Memory) -> Flowing<Memory> {
        let graph = self.graph;
        if count == Distribution::ZERO {
            return Ok(stay(memory));
        }
        let collectable = !making.part && self.survey.model[item].active && !self.is_opened(item);
        let wanted = if collectable { self.survey.plan.focus.wanted(item) } else { 0 };
        let marks = self.is_exact() && (wanted > 0 || self.context.rooms > 0 || !self.context.scopes.is_empty());
        if !(marks || making.part) {
            return Ok(certainly(memory.clone(), self.whole(item, count, making, memory)?));
        }
        let (chance, count) = count.when_some(&graph.budget);
        let counts = match wanted {
            0 | 1 => vec![(Figure::ONE, count, wanted)],
            _ => {
                let counts = count.whole_points(&graph.budget).ok_or(OverBudget)?.into_iter();
                counts
                    .map(|(share, count)| (share, Distribution::exactly(count), count.min(wanted.into()) as u32))
                    .collect()
            }
        };
        let mut flows = Vec::from_iter((!chance.is_one()).then(|| (chance.complement(), stay(memory))));
        for (share, count, collected) in counts.into_iter().filter(|_| !chance.is_zero()) {
            let after = if marks { self.after_drop(item, collected, memory)? } else { memory.clone() };
            let flow = match making.part {
                true => self.part(item, count, making, after)?,
                false => certainly(after.clone(), self.whole(item, count, making, &after)?),
            };
            flows.push((&chance * &share, flow));
        }
        graph.choose(flows)
    }

    fn is_opened(&self, item: ItemId) -> bool {
        self.survey.plan.focus.opened && self.survey.model[item].opens.is_some()
    }

    /// Whether drops of this item count, and are not left to another item that stands for them.
    pub(super) fn counts(&self, item: ItemId, part: bool) -> bool {
        self.survey.watches(item, part) && !self.slice.alike.is_copied(item)
    }

    pub(super) fn route_to(&self, span: Span) -> Vec<Span> {
        let span = self.context.place.unwrap_or(span);
        match self.survey.plan.focus.split.routes {
            Routes::None => Vec::new(),
            Routes::OwnLine => vec![span],
            Routes::Whole => [&self.route[..], &[span]].concat(),
        }
    }

    fn whole(
        &mut self,
        item: ItemId,
        count: Distribution,
        making: Making<'a>,
        memory: &Memory,
    ) -> Result<NodeId, OverBudget> {
        let (graph, survey) = (self.graph, self.survey);
        let seen = survey.model[item].active && !self.is_opened(item);
        let role = if survey.contents(item).is_some() {
            Role::Container
        } else if self.counts(item, false) {
            Role::Counted
        } else if seen && (self.context.carrying_parts || survey.gives_parts(making.with)) {
            Role::Filler
        } else if self.context.counting {
            return Ok(graph.maybe(count.chance_of_some(&graph.budget), graph.filler()));
        } else {
            return Ok(NOTHING);
        };
        let leaf = Leaf::new(role, Memory::of_item(item), count, self.route_to(making.span));
        self.decorate(leaf, making.with.unwrap_or_default(), memory, &mut FxHashMap::default())
    }
}
