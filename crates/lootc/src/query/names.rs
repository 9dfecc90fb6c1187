//! Finds what a question names.

use unicode_normalization::UnicodeNormalization;

use crate::failure::{Failure, Fallible};
use crate::model::{ItemId, Model, PropertyId, TableId};

/// A name as typed, in the form that the rules hold it.
pub(crate) fn name(typed: &str) -> String {
    typed.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(typed).nfc().collect()
}

/// The public table that a question names.
pub(crate) fn table(model: &Model, typed: &str) -> Fallible<TableId> {
    let name = name(typed);
    match model.table_named(&name) {
        Some(id) if model[id].public => Ok(id),
        _ if model.private_names.iter().any(|private| **private == name) => {
            Err(Failure::usage(format!("`{name}` is private, so only other tables can roll it"))
                .help("name a table that rolls it"))
        }
        _ if model.item_named(&name).is_some() => Err(Failure::usage(format!("`{name}` is an item, not a table"))
            .help(format!("`lootc sources RULES {name}` lists the tables that drop it"))),
        _ => Err(Failure::unknown("table", &name, model.public_tables().map(|(_, table)| &*table.about.name))),
    }
}

/// The item that a question names.
pub(crate) fn item(model: &Model, typed: &str) -> Fallible<ItemId> {
    let name = name(typed);
    let known = model.items.iter().map(|item| &*item.about.name);
    model.item_named(&name).ok_or_else(|| Failure::unknown("item", &name, known))
}

/// The item that a question names, or the items with its `#tag`.
pub(crate) fn items(model: &Model, typed: &str) -> Fallible<Vec<ItemId>> {
    let Some(name) = typed.strip_prefix('#').map(name) else { return Ok(vec![item(model, typed)?]) };
    let found = model.tags().find(|(_, tag)| *tag.about.name == name);
    let (tag, _) =
        found.ok_or_else(|| Failure::unknown("tag", &name, model.tags.iter().map(|tag| &*tag.about.name)))?;
    Ok(model.items().filter(|(_, item)| item.tags.contains(&tag)).map(|(id, _)| id).collect())
}

pub(crate) fn property(model: &Model, typed: &str) -> Option<PropertyId> {
    let name = name(typed.strip_prefix("item.").unwrap_or(typed));
    model.properties().find(|(_, property)| *property.about.name == name).map(|(id, _)| id)
}
