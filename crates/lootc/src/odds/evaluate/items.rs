//! Expressions about items: their properties, the sets that they are in, and the parts of a drop.

use super::{Evaluated, Evaluator, causes_of, finish};
use crate::model::{Binary, Candidate, Expr, Fault, ItemId, PropertyId, SetId};
use crate::number::{truth, whole};
use crate::odds::Figure;
use crate::odds::distribution::Distribution;
use crate::odds::memory::{Cell, Known, Memory};
use crate::odds::unroll::by_weight;

impl Evaluator<'_> {
    pub(super) fn holds(&mut self, expr: &Expr, items: &[ItemId], filter: Option<&Expr>, memory: &Memory) -> Evaluated {
        if let Some(known) = memory.get(Cell::Holds(expr.address())) {
            return Ok(known.clone());
        }
        let mut any = finish(expr, memory.item.map(|_| Distribution::ZERO).ok_or(Fault::Unknown), &[])?;
        for part in memory.parts.iter().filter(|part| part.item.is_some_and(|item| items.binary_search(&item).is_ok()))
        {
            let Some(filter) = filter else { return Ok(Distribution::ONE.into()) };
            let own = self.eval(filter, &memory.looking_at(part))?.non_linear();
            any = finish(expr, any.distribution.binary(Binary::Or, &own.distribution, self.budget), &[&any, &own])?;
        }
        Ok(any)
    }

    pub(super) fn in_set(&self, item: ItemId, set: SetId, memory: &Memory) -> Distribution {
        let inside = match self.slice.and_then(|slice| Some((slice, slice.bit_of(set)?))) {
            _ if self.model[set].position(item).is_none() || self.absent.contains(&(set, item)) => Some(false),
            Some((slice, bit)) => memory.marked.get(slice.alike.kind(item), item).map(|marks| marks.has(bit)),
            None => self.case.members(set).map(|members| members.binary_search(&item).is_ok()),
        };
        inside.map_or_else(|| Distribution::between(0, 1), |inside| Distribution::exactly(truth(inside)))
    }

    pub(crate) fn size(&self, set: SetId, memory: &Memory) -> Known {
        let (least, most) = self.case.sizes(self.model, set);
        memory.get(Cell::Size(set)).cloned().unwrap_or_else(|| Distribution::between(least, most).into())
    }

    pub(super) fn pick_item(&mut self, expr: &Expr, candidates: &[Candidate], memory: &Memory) -> Evaluated {
        let (mut rows, mut causes) = (Vec::new(), Vec::new());
        for candidate in candidates {
            let mut value = |expr: &Expr| {
                let known = self.eval(expr, memory)?.non_linear();
                causes = causes_of([&causes[..], &known.causes].into_iter());
                Ok(known.distribution.hull().max(&Figure::ZERO))
            };
            let holds = candidate.condition.as_ref().map_or(Ok(Figure::ONE), &mut value)?;
            rows.push(if holds.is_zero() { (holds, Figure::ZERO) } else { (holds, value(&candidate.weight)?) });
        }
        let items = candidates.iter().map(|candidate| Distribution::exactly(candidate.item.0));
        let shares = by_weight(&rows, self.budget).0;
        let any = shares.iter().any(|share| !share.is_zero());
        let picked = any.then(|| Distribution::mix(shares.into_iter().zip(items).collect())).ok_or(Fault::Unknown);
        finish(expr, picked, &[&Known { distribution: Distribution::ZERO, causes }])
    }

    pub(super) fn declared(&self, item: ItemId, property: PropertyId) -> Result<Distribution, Fault> {
        self.model.declared(item, property).map(Distribution::exactly).ok_or(Fault::MissingProperty(item, property))
    }

    pub(super) fn of_item(
        &self,
        item: &Distribution,
        read: impl Fn(ItemId) -> Result<Distribution, Fault>,
    ) -> Result<Distribution, Fault> {
        let parts = self.items(item).into_iter().map(|(chance, item)| Ok((chance, read(item)?)));
        Ok(Distribution::mix(parts.collect::<Result<_, _>>()?))
    }

    /// The items that a distribution of items can give.
    pub(crate) fn items(&self, distribution: &Distribution) -> Vec<(Figure, ItemId)> {
        let last = self.model.items.len() as i64 - 1;
        let mut items = Vec::new();
        for (chance, value) in distribution.points_or_hull(self.budget) {
            let chance = if value.is_exact() { chance } else { chance.hull(&Figure::ZERO) };
            let ids = whole(value.low()).unwrap_or(0).max(0)..=whole(value.high()).unwrap_or(last).min(last);
            items.extend(ids.map(|id| (chance.clone(), ItemId(id as u32))));
        }
        items
    }
}
