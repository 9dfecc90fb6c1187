//! Items, with their tags and properties.

use std::rc::Rc;
use std::sync::Arc;

use super::Resolver;
use super::declarations::Identity;
use super::names::Entry;
use super::scope::Frame;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Item, ItemId, PropertyId, TagId};
use crate::syntax::ast::{self, Name};

/// Items in order of id.
#[derive(Default)]
pub(super) struct ItemLists {
    pub all: Rc<[ItemId]>,
    pub by_tag: Vec<Rc<[ItemId]>>,
}

impl ItemLists {
    /// The items with a tag, or all.
    pub(super) fn of(&self, tag: Option<TagId>) -> Rc<[ItemId]> {
        // There are no lists while the items are being declared.
        tag.map_or(Some(&self.all), |tag| self.by_tag.get(tag.index())).cloned().unwrap_or_default()
    }
}

impl Resolver<'_> {
    pub(super) fn declare_items(&mut self) {
        let entries = &self.names.items.entries;
        let defaults = self.default_texts();
        // What a mistake leaves an item without. Reading those would only raise false alarms.
        let guessed = self.guessed.len();
        let (items, identities): (Vec<_>, Vec<_>) = entries.iter().map(|entry| self.item(entry, &defaults)).unzip();
        for symbol in self.guessed.split_off(guessed) {
            self.guessed.push(symbol);
            if matches!(self.index[symbol].kind, super::SymbolKind::Tag | super::SymbolKind::Property) {
                self.give_up_on(symbol);
            }
        }
        self.check_distinct(identities);
        let mut order: Vec<_> = (0..items.len()).collect();
        order.sort_unstable_by_key(|&position| (items[position].id, position));
        self.item_ids = vec![ItemId(0); items.len()];
        let mut items: Vec<_> = items.into_iter().map(Some).collect();
        let mut by_tag = vec![Vec::new(); self.model.tags.len()];
        for (id, position) in (0..).map(ItemId).zip(order) {
            self.item_ids[position] = id;
            self.model.items.extend(items[position].take());
            self.model[id].tags.iter().for_each(|tag| by_tag[tag.index()].push(id));
        }
        let all = self.model.items().map(|(id, _)| id).collect();
        self.item_lists = ItemLists { all, by_tag: by_tag.into_iter().map(Rc::from).collect() };
    }

    fn item(&mut self, entry: &Entry<&ast::Item>, default_texts: &[Option<Arc<str>>]) -> (Item, Identity) {
        let item = entry.syntax;
        let written_id = item.properties.iter().find(|(name, _)| &*name.text == "id").map(|(_, value)| value);
        let identity = self.identity(entry.symbol, written_id);
        self.check_given_once(item);
        let numbers = item.properties.iter().filter(|(name, _)| self.names.texts.find(&name.text).is_none());
        let mut given: Vec<_> = numbers.filter_map(|(name, value)| self.item_value(item, name, value)).collect();
        given.sort_by_key(|(property, _)| *property);
        given.dedup_by_key(|(property, _)| *property);
        let active = !given.iter().any(|(property, value)| *property == PropertyId::ACTIVE && *value == 0);
        let properties = given.into_iter().filter(|(property, _)| *property > PropertyId::ACTIVE).collect();
        let about = self.index[entry.symbol].about.clone();
        (
            Item {
                about,
                id: identity.id,
                active,
                tags: self.tags(&item.tags),
                properties,
                texts: self.item_texts(item, default_texts),
                opens: None,
            },
            identity,
        )
    }

    fn check_given_once(&mut self, item: &ast::Item) {
        let mut names: Vec<_> = item.properties.iter().map(|(name, _)| name).collect();
        names.sort_by_key(|name| &name.text);
        for pair in names.windows(2).filter(|pair| pair[0].text == pair[1].text) {
            let title = format!("`{}` is given `{}` twice", item.name.text, pair[1].text);
            let diagnostic =
                Diagnostic::new(codes::DUPLICATE, pair[1].span, title).related(pair[0].span, "first given here");
            self.report::<()>(diagnostic.help("remove one"));
        }
    }

    fn item_value(&mut self, item: &ast::Item, name: &Name, value: &ast::Expr) -> Option<(PropertyId, i64)> {
        self.start(Frame::default());
        let Some(property) = self.property(name) else {
            self.model.damaged = true;
            return self.value_of(value, None).and(None);
        };
        if property == PropertyId::ID {
            return Some((property, 0));
        }
        let place = || format!("the `{}` of `{}`", name.text, item.name.text);
        let value = self.member(value, self.model[property].domain, &place);
        if value.is_none() {
            self.guessed.push(self.names.properties.entries[property.index()].symbol);
        }
        Some((property, value?))
    }

    /// Sorted, and each once.
    pub(super) fn tags(&mut self, names: &[Name]) -> Vec<TagId> {
        let mut tags: Vec<_> = names.iter().filter_map(|name| self.tag(name)).collect();
        self.model.damaged |= tags.len() < names.len();
        tags.sort_unstable();
        tags.dedup();
        tags
    }
}
