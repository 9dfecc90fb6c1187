//! What the engine sees of the declarations, apart from any table's odds: ids, properties and tags.

use std::collections::{BTreeMap, BTreeSet};

use super::Setting;
use crate::model::{About, Item, ItemId, Model, TagId};
use crate::odds::show_values;

const NONE: &str = "none";

pub(super) fn settings(models: [&Model; 2]) -> Vec<Setting> {
    let mut found = Changes::default();
    let items = models.map(|model| model.items().map(|(id, item)| (&*item.about.name, (id, item))).collect());
    for (_, pair) in shared(&items) {
        found.of_item(models, pair);
    }
    found.of_ids("item", items.map(|items| items.into_iter().map(|(name, (_, item))| (name, item.id)).collect()));

    let enums = models.map(|model| model.enums.iter().map(|it| (&*it.about.name, it)).collect());
    for (name, pair) in shared(&enums) {
        let ids = pair.map(|it| it.variants.iter().map(|variant| (&*variant.about.name, variant.id)).collect());
        found.of_ids(&format!("`{name}` variant"), ids);
    }

    let properties = models.map(|model| model.properties.iter().map(|it| (&*it.about.name, it)).collect());
    for (name, pair) in shared(&properties) {
        let sides = [0, 1].map(|side| (models[side], pair[side].domain, pair[side].default));
        let values = sides.map(|(model, domain, _)| match domain.ty {
            crate::model::Type::Enum(id) => model[id].about.name.to_string(),
            ty => show_values(model, ty, domain.least..=domain.most),
        });
        found.note(|| format!("the values of property `{name}`"), values);
        let defaults = sides.map(|(model, domain, default)| default.map(|value| model.show(&value.into(), domain.ty)));
        found.note(|| format!("the default of property `{name}`"), defaults.map(or_none));
    }

    let tables = models.map(|model| model.public_tables().map(|(_, it)| (&*it.about.name, it)).collect());
    for (name, pair) in shared(&tables) {
        found.note(|| format!("the tags of table `{name}`"), [0, 1].map(|side| tags(models[side], &pair[side].tags)));
    }
    found.0
}

/// What has one name on both sides.
fn shared<'a, T: Copy>([old, new]: &[BTreeMap<&'a str, T>; 2]) -> Vec<(&'a str, [T; 2])> {
    old.iter().filter_map(|(name, before)| Some((*name, [*before, *new.get(name)?]))).collect()
}

fn or_none(value: Option<String>) -> String {
    value.unwrap_or_else(|| NONE.to_owned())
}

fn tags(model: &Model, tags: &[TagId]) -> String {
    let names: Vec<_> = tags.iter().map(|tag| format!("#{}", model[*tag].about.name)).collect();
    or_none(Some(names.join(" ")).filter(|names| !names.is_empty()))
}

#[derive(Default)]
struct Changes(Vec<Setting>);

impl Changes {
    fn note(&mut self, what: impl FnOnce() -> String, [old, new]: [String; 2]) {
        if old != new {
            self.0.push(Setting { what: what(), old, new });
        }
    }

    /// A name with another id; and an id that passes from a name that is gone to a new one.
    fn of_ids(&mut self, kind: &str, ids: [BTreeMap<&str, u32>; 2]) {
        for (name, pair) in shared(&ids) {
            self.note(|| format!("the id of {kind} `{name}`"), pair.map(|id| id.to_string()));
        }
        let [old, new] = &ids;
        let gone: BTreeMap<_, _> =
            old.iter().filter(|(name, _)| !new.contains_key(*name)).map(|(name, id)| (id, name)).collect();
        for (name, id) in new.iter().filter(|(name, _)| !old.contains_key(*name)) {
            if let Some(before) = gone.get(id) {
                self.note(|| format!("the {kind} with id {id}"), [before, name].map(ToString::to_string));
            }
        }
    }

    fn of_item(&mut self, models: [&Model; 2], pair: [(ItemId, &Item); 2]) {
        let name = &pair[0].1.about.name;
        let sides = [0, 1].map(|side| (models[side], pair[side].0, pair[side].1));
        self.note(|| format!("the tags of `{name}`"), sides.map(|(model, _, item)| tags(model, &item.tags)));
        let opens = sides.map(|(model, _, item)| or_none(item.opens.map(|table| model[table].about.name.to_string())));
        self.note(|| format!("what `{name}` opens"), opens);

        // A default that changes is said once, and not for each item that takes it.
        let declared =
            sides.iter().flat_map(|(model, _, item)| item.properties.iter().map(|(id, _)| &model[*id].about.name));
        for property in declared.collect::<BTreeSet<_>>() {
            let values = sides.map(|(model, item, _)| {
                let (id, found) = model.properties().find(|(_, found)| found.about.name == *property)?;
                Some(model.show(&model.declared(item, id)?.into(), found.domain.ty))
            });
            self.note(|| format!("`{property}` of `{name}`"), values.map(or_none));
        }
        let texts = sides.map(|(model, _, item)| {
            let named = item.texts.iter().map(|(at, text)| (&model.text_properties[*at as usize], text));
            named.map(|(About { name, .. }, text)| (name, format!("{text:?}"))).collect::<BTreeMap<_, _>>()
        });
        for property in texts.iter().flat_map(BTreeMap::keys).collect::<BTreeSet<_>>() {
            let values = texts.each_ref().map(|texts| or_none(texts.get(property).cloned()));
            self.note(|| format!("`{property}` of `{name}`"), values);
        }
    }
}
