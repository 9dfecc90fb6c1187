//! Tags, with the items and the public tables that have them.

use crate::format::View;
use crate::format::extensions::{Extension, TagRecord};
use crate::format::wire::List;
use crate::{Error, Rules, Table};

/// A `#tag`.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    view: View<'a>,
    position: usize,
    record: TagRecord,
}

impl<'a> Tag<'a> {
    /// Its position in [`Rules::tags`].
    pub fn position(self) -> usize {
        self.position
    }

    /// The [`name_id`](crate::name_id) of its name.
    pub fn id(self) -> u32 {
        self.view.name_id(self.record.name)
    }

    /// Its name, with no `#`, unless names are stripped.
    pub fn name(self) -> Option<&'a str> {
        self.view.name(self.record.name)
    }

    /// The ids of its items, ascending.
    pub fn items(self) -> impl Iterator<Item = u32> + use<'a> {
        self.tagged(0, self.record.items).iter()
    }

    /// Its tables, in the order of [`Rules::tables`].
    pub fn tables(self) -> impl Iterator<Item = Table> + use<'a> {
        let positions = self.tagged(self.record.items, self.record.tables).iter();
        positions.filter_map(move |position| Table::at(self.view, position as usize))
    }

    /// Whether the item has it.
    pub fn has_item(self, item: u32) -> bool {
        self.tagged(0, self.record.items).search(|id| id.cmp(&item)).is_some()
    }

    /// Whether the table has it. One of other rules has not.
    pub fn has_table(self, table: Table) -> bool {
        let tables = self.tagged(self.record.items, self.record.tables);
        table.fingerprint == self.view.layout.fingerprint
            && tables.search(|position| (*position as usize).cmp(&table.position())).is_some()
    }

    fn tagged(self, skipped: u32, count: u32) -> List<'a, u32> {
        let all = self.view.extension(Extension::Tagged);
        all.part(self.record.first.saturating_add(skipped), count).unwrap_or(List::new(&[]))
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Every tag, unless the catalogue is stripped.
    pub fn tags(&self) -> impl Iterator<Item = Tag<'_>> {
        let view = self.view();
        view.extension(Extension::Tags).iter().enumerate().map(move |(position, record)| Tag { view, position, record })
    }

    /// The tag at a position in [`Rules::tags`].
    pub fn tag_at(&self, position: usize) -> Option<Tag<'_>> {
        let view = self.view();
        Some(Tag { view, position, record: view.extension(Extension::Tags).get(position)? })
    }

    /// The tag of that name, which is written with or without its `#`.
    pub fn tag(&self, name: &str) -> Result<Tag<'_>, Error> {
        let name = name.strip_prefix('#').unwrap_or(name);
        self.tags().find(|tag| tag.view.compare_name(tag.record.name, name).is_eq()).ok_or(Error::UnknownTag)
    }

    /// An item's tags.
    pub fn item_tags(&self, item: u32) -> impl Iterator<Item = Tag<'_>> {
        self.tags().filter(move |tag| tag.has_item(item))
    }
}
