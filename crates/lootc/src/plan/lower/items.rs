//! Items that are not known ahead. A known one is its position in the model; a register holds its id.

use std::sync::Arc;

use lootrt::format::search::{Entry, SEARCH_STEPS};
use lootrt::format::wire::Field;

use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::model::{Fault, ItemId, Type};
use crate::number::{Number, whole};
use crate::plan::code::{Cost, I};
use crate::plan::refusal::Reason;

/// What a register that holds an item may hold.
#[derive(Clone)]
pub(super) struct Candidates {
    items: Arc<[ItemId]>,
    /// Which of them it is, if that is at hand.
    index: Option<Int>,
}

/// Keys and values, as `Find` reads them.
pub(super) fn dictionary(entries: impl Iterator<Item = (u32, u32)>) -> Vec<u8> {
    let (mut entries, mut bytes): (Vec<_>, _) = (entries.collect(), Vec::new());
    entries.sort_unstable();
    entries.dedup_by_key(|(key, _)| *key);
    (entries.len() as u32).write(&mut bytes);
    entries.into_iter().for_each(|(key, value)| Entry { key, value }.write(&mut bytes));
    bytes
}

impl Builder<'_, '_> {
    pub(super) fn item_id(&mut self, item: &Value) -> Lowered<Int> {
        match item.known() {
            Some(known) => Ok(Int::constant(self.model[ItemId::from_value(known)].id.into())),
            None => self.floor(item),
        }
    }

    /// The item with an id, which is one of `items` if they are given.
    pub(super) fn item_with_id(&mut self, id: Int, items: Option<Arc<[ItemId]>>, index: Option<Int>) -> Value {
        if let Some(id) = id.known() {
            return Number::from(self.model.items.partition_point(|item| i64::from(item.id) < id)).into();
        }
        let register = self.hold(id);
        self.candidates.extend(items.map(|items| (register, Candidates { items, index })));
        Int::register(register, 0, u32::MAX.into()).into()
    }

    /// The one of `items` at an index.
    pub(super) fn listed_item(&mut self, items: &Arc<[ItemId]>, index: Int) -> Lowered<Value> {
        let ids: Vec<i64> = items.iter().map(|&item| self.model[item].id.into()).collect();
        let id = self.lookup_ints(index, &ids)?;
        Ok(self.item_with_id(id, Some(items.clone()), Some(index)))
    }

    fn candidates_of(&self, item: &Value) -> Option<&Candidates> {
        self.candidates.get(&item.int()?.held()?)
    }

    /// What an item may be, unless it may be any.
    pub(super) fn candidates(&self, item: &Value) -> Option<Arc<[ItemId]>> {
        match item.known() {
            Some(known) => Some([ItemId::from_value(known)].into()),
            None => self.candidates_of(item).map(|candidates| candidates.items.clone()),
        }
    }

    /// An item becomes its id, so that known and unknown ones can be compared and merged.
    pub(super) fn storable(&mut self, value: Value, ty: Type) -> Value {
        if ty != Type::Item {
            return value;
        }
        self.stored.push(self.candidates(&value));
        self.item_id(&value).map_or(value, Value::from)
    }

    /// Undoes [`Self::storable`] for the value that `merge` gives.
    pub(super) fn unstored(&mut self, ty: Type, merge: impl FnOnce(&mut Self) -> Lowered<Value>) -> Lowered<Value> {
        let before = self.stored.len();
        let merged = merge(self)?;
        if ty != Type::Item {
            return Ok(merged);
        }
        let lists: Option<Vec<Arc<[ItemId]>>> = self.stored.drain(before..).collect();
        let items = lists.map(|lists| {
            let mut items = lists.concat();
            items.sort_unstable();
            items.dedup();
            items.into()
        });
        let id = self.floor(&merged)?;
        Ok(self.item_with_id(id, items, None))
    }

    /// What `fact` says of an item, known or not. It gives `None` only where no roll comes.
    pub(super) fn per_item(&mut self, item: &Value, fact: impl Fn(ItemId) -> Option<Number>) -> Lowered<Value> {
        if let Some(known) = item.known() {
            return self.folded(fact(ItemId::from_value(known)).ok_or(Fault::Unknown));
        }
        let Candidates { items, index } = self.candidates_of(item).ok_or(Reason::AnyItem)?.clone();
        self.spend(items.len() / 16)?;
        let facts: Vec<Option<Number>> = items.iter().map(|&item| fact(item)).collect();
        let index = match index {
            Some(index) => index,
            None => self.position_among(item, &items)?.at_least(0),
        };
        self.lookup(index, facts)
    }

    /// [`Self::per_item`], for a whole number.
    pub(super) fn int_per_item(&mut self, item: &Value, fact: impl Fn(ItemId) -> i64) -> Lowered<Int> {
        let value = self.per_item(item, |item| Some(fact(item).into()))?;
        self.floor(&value)
    }

    /// Below 0 if it is none of them.
    pub(super) fn position_among(&mut self, item: &Value, items: &[ItemId]) -> Lowered<Int> {
        if let Some(known) = item.known().and_then(whole) {
            return Ok(Int::constant(
                items.iter().position(|item| i64::from(item.0) == known).map_or(-1, |at| at as i64),
            ));
        }
        let (id, bytes) = (self.item_id(item)?, dictionary(items.iter().map(|&item| self.model[item].id).zip(0..)));
        self.find(id, &bytes, items.len() as i64 - 1)
    }

    /// A key's value in a dictionary whose values reach `most`, or else a number below 0.
    pub(super) fn find(&mut self, key: Int, dictionary: &[u8], most: i64) -> Lowered<Int> {
        let dictionary = self.data.add(dictionary);
        self.add_cost(Cost::steps(SEARCH_STEPS.into()));
        self.compute([key], [-1 - i128::from(u32::MAX), most.into()], |to, [key]| I::Find { to, key, dictionary })
    }
}
