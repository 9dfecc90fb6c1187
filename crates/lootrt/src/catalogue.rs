//! Items: their ids, names and texts, what they open, and where they drop.

use crate::format::extensions::{ContainerRecord, Extension, TextRecord};
use crate::format::facts::ItemList;
use crate::format::records::ItemRecord;
use crate::format::{Section, View};
use crate::{Error, Rules, SwitchesIn, Table, name_id};

/// The one filter behind both rolls and listings.
pub(crate) fn is_shown(view: View, switched_off: &[u32], item: u32) -> bool {
    switched_off.binary_search(&item).is_err() && !view.is_inactive(item)
}

/// A `property NAME: text`.
#[derive(Clone, Copy, Debug)]
pub struct TextProperty<'a> {
    view: View<'a>,
    name: u32,
}

impl<'a> TextProperty<'a> {
    /// The [`name_id`] of its name, which [`Rules::item_text`] takes.
    pub fn id(self) -> u32 {
        self.view.name_id(self.name)
    }

    /// Its name, unless names are stripped.
    pub fn name(self) -> Option<&'a str> {
        self.view.name(self.name)
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    fn find_item(&self, id: u32) -> Option<(usize, ItemRecord)> {
        self.view().items().search(|item| item.id.cmp(&id))
    }

    /// The id of every item, ascending.
    pub fn items(&self) -> impl Iterator<Item = u32> {
        self.view().items().iter().map(|item| item.id)
    }

    /// The id of the item of that name.
    pub fn item(&self, name: &str) -> Result<u32, Error> {
        let view = self.view();
        let is_it = |item: &ItemRecord| view.text(item.name) == Some(name);
        let by_default_id = self.find_item(name_id(name)).map(|(_, item)| item).filter(is_it);
        by_default_id.or_else(|| view.items().iter().find(is_it)).map(|item| item.id).ok_or(Error::UnknownItem)
    }

    /// An item's name, unless names are stripped.
    pub fn item_name(&self, id: u32) -> Option<&str> {
        self.view().text(self.find_item(id)?.1.name)
    }

    /// An item's label, if it has one here.
    pub fn item_label(&self, id: u32) -> Option<&str> {
        self.view().label(self.find_item(id)?.0 as u32)
    }

    /// Every text property. [`Rules::properties`] has the rest.
    pub fn text_properties(&self) -> impl Iterator<Item = TextProperty<'_>> {
        let view = self.view();
        view.extension(Extension::TextProperties).iter().map(move |name| TextProperty { view, name })
    }

    /// The id of the text property of that name.
    pub fn text_property(&self, name: &str) -> Result<u32, Error> {
        let found = self.text_properties().find(|property| self.view().compare_name(property.name, name).is_eq());
        found.map(TextProperty::id).ok_or(Error::UnknownProperty)
    }

    /// An item's text for a text property, or else the property's default, if there is one.
    pub fn item_text(&self, item: u32, property: u32) -> Option<&str> {
        let texts = self.view().extension::<TextRecord>(Extension::Texts);
        let (_, found) = texts.search(|text| (text.item, text.property).cmp(&(item, property)))?;
        self.view().text_or_empty(found.text)
    }

    /// The table to roll when a container is opened.
    pub fn opens(&self, item: u32) -> Option<Table> {
        let containers = self.view().extension::<ContainerRecord>(Extension::Containers);
        self.table_at(containers.search(|container| container.item.cmp(&item))?.1.table as usize)
    }

    /// The ids of the items that a table can drop for some inputs and state, ascending. What is
    /// inactive or switched off is left out, just as it is from a roll.
    pub fn can_drop<'a, S: AsRef<[u32]> + ?Sized>(
        &'a self,
        table: Table,
        switches: &'a SwitchesIn<S>,
    ) -> Result<impl Iterator<Item = u32> + use<'a, B, S>, Error> {
        Ok(self.item_list(table)?.filter(move |&id| is_shown(self.view(), switches.off(), id)))
    }

    /// With those that are not shown.
    pub(crate) fn item_list(&self, table: Table) -> Result<impl Iterator<Item = u32>, Error> {
        self.check(table.fingerprint)?;
        let view = self.view();
        let facts = view.tables().get(table.position()).and_then(|record| view.facts(record)).ok_or(Error::Fault)?;
        let list = ItemList::read(view.section(Section::Facts).get(facts.items as usize..).unwrap_or_default());
        Ok(list.map_while(move |position| view.items().get(position as usize)).map(|item| item.id))
    }
}
