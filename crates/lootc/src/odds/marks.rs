//! Which items have dropped, as far as that still matters.
//!
//! Items of one kind are counted by their marks. While a row or a `let` has one of them in hand,
//! it is *named*: it leaves the count and has marks of its own. Any unused name of the kind will
//! do, as they are interchangeable.

use crate::model::ItemId;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Marks {
    /// One for each set, and then for each `distinct` that is open.
    pub bits: u64,
    /// How many have been collected towards a goal.
    pub collected: u32,
}

impl Marks {
    pub(super) fn has(self, bit: u8) -> bool {
        self.bits >> bit & 1 == 1
    }

    pub(super) fn with(self, bit: u8) -> Self {
        Self { bits: self.bits | 1 << bit, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Entry {
    /// The first item of the kind.
    pub kind: ItemId,
    pub name: Option<ItemId>,
    pub marks: Marks,
    pub count: u32,
}

/// Sorted. Items with neither marks nor a name are left out, and an item that is alone in its kind needs no name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Marked(Vec<Entry>);

impl Marked {
    pub(super) fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub(super) fn of_kind(&self, kind: ItemId) -> &[Entry] {
        let rest = &self.0[self.0.partition_point(|entry| entry.kind < kind)..];
        &rest[..rest.partition_point(|entry| entry.kind == kind)]
    }

    /// `kind` is all the items of the item's kind. None if it is one of several, and has no name.
    pub(super) fn get(&self, kind: &[ItemId], item: ItemId) -> Option<Marks> {
        match kind {
            [] | [_] => Some(self.of_kind(item).first().map_or_else(Marks::default, |entry| entry.marks)),
            [first, ..] => self.of_kind(*first).iter().find(|entry| entry.name == Some(item)).map(|entry| entry.marks),
        }
    }

    /// Changes the marks of an item for which [`Self::get`] has some.
    pub(super) fn set(&mut self, kind: &[ItemId], item: ItemId, marks: Marks) {
        let (kind, name) = if kind.len() > 1 { (kind[0], Some(item)) } else { (item, None) };
        self.0.retain(|entry| (entry.kind, entry.name) != (kind, name));
        self.add(Entry { kind, name, marks, count: 1 });
    }

    pub(super) fn add(&mut self, new: Entry) {
        let place = |entry: &Entry| (entry.kind, entry.name, entry.marks);
        match self.0.binary_search_by_key(&place(&new), place) {
            _ if new.count == 0 || (new.name.is_none() && new.marks == Marks::default()) => {}
            Ok(position) => self.0[position].count += new.count,
            Err(position) => self.0.insert(position, new),
        }
    }

    /// Takes an item with these marks out of the count.
    pub(super) fn name(&mut self, kind: ItemId, item: ItemId, marks: Marks) {
        let counted = |entry: &&mut Entry| (entry.kind, entry.name, entry.marks) == (kind, None, marks);
        self.0.iter_mut().filter(counted).for_each(|entry| entry.count -= 1);
        self.0.retain(|entry| entry.count > 0);
        self.add(Entry { kind, name: Some(item), marks, count: 1 });
    }

    pub(super) fn unname(&mut self, item: ItemId) {
        if let Some(position) = self.0.iter().position(|entry| entry.name == Some(item)) {
            let entry = self.0.remove(position);
            self.add(Entry { name: None, ..entry });
        }
    }

    /// Replaces the marks of each entry, and tells whether any changed.
    pub(super) fn change(&mut self, new: impl Fn(&Entry) -> Marks) -> bool {
        let changed = self.0.iter().any(|entry| new(entry) != entry.marks);
        if changed {
            std::mem::take(&mut self.0).into_iter().for_each(|entry| self.add(Entry { marks: new(&entry), ..entry }));
        }
        changed
    }

    /// Takes out the kinds that `wanted` names.
    pub(super) fn split_off(&mut self, wanted: impl Fn(ItemId) -> bool) -> Self {
        Self(self.0.extract_if(.., |entry| wanted(entry.kind)).collect())
    }
}
