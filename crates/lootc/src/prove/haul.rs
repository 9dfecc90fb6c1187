//! Sets of items that are quick to merge.

use std::collections::BTreeMap;

use crate::model::ItemId;

/// How an item comes to the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Role {
    Drop,
    Part,
}

/// What something can give: a bit for each item, in the words that have any.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Haul(BTreeMap<(Role, u32), u64>);

impl Haul {
    pub(super) fn insert(&mut self, role: Role, item: ItemId) {
        *self.0.entry((role, item.0 / 64)).or_default() |= 1 << (item.0 % 64);
    }

    pub(super) fn contains(&self, role: Role, item: ItemId) -> bool {
        self.0.get(&(role, item.0 / 64)).is_some_and(|word| word >> (item.0 % 64) & 1 == 1)
    }

    pub(super) fn include(&mut self, other: &Self) {
        other.0.iter().for_each(|(key, word)| *self.0.entry(*key).or_default() |= word);
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|(key, word)| self.0.get(key).is_some_and(|own| word & !own == 0))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In order.
    pub(super) fn of(&self, role: Role) -> impl Iterator<Item = ItemId> {
        self.0.range((role, 0)..=(role, u32::MAX)).flat_map(|(&(_, position), &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & (rest - 1)).filter(|rest| *rest != 0));
            rests.map(move |rest| ItemId(position * 64 + rest.trailing_zeros()))
        })
    }

    /// In either role, sorted.
    pub(super) fn items(&self) -> Vec<ItemId> {
        let mut items: Vec<_> = self.of(Role::Drop).chain(self.of(Role::Part)).collect();
        items.sort();
        items.dedup();
        items
    }
}
