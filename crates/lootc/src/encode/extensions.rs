//! The sections that only some rules have: sets, containers and texts.

use lootrt::format::extensions::*;
use lootrt::format::wire::Field;
use lootrt::name_id;
use rustc_hash::FxHashMap;

use super::declarations::Names;
use crate::model::{Model, TableId};

/// What they need among the strings.
pub(super) fn texts(model: &Model, strip_names: bool) -> impl Iterator<Item = &str> {
    let members = model.sets.iter().flat_map(|set| &set.members).map(|&item| &model[item].about);
    let properties = model.text_properties.iter().filter(move |_| !strip_names);
    let names = model.sets.iter().map(|set| &set.about).chain(members).chain(properties).map(|about| &*about.name);
    names.chain(model.items.iter().flat_map(|item| &item.texts).map(|(_, text)| &**text))
}

/// Each that is not empty, after its header. `tables` has their positions in the file.
pub(super) fn write(model: &Model, names: &Names, tables: &FxHashMap<TableId, u32>) -> Vec<u8> {
    let mut all = Vec::new();
    for extension in Extension::ALL {
        let bytes = section(extension, model, names, tables);
        if !bytes.is_empty() {
            ExtensionHeader { kind: extension as u16, flags: extension.flags(), length: bytes.len() as u32 }
                .write(&mut all);
            all.extend(bytes);
        }
    }
    all
}

fn section(extension: Extension, model: &Model, names: &Names, tables: &FxHashMap<TableId, u32>) -> Vec<u8> {
    fn records(records: impl IntoIterator<Item = impl Field>) -> Vec<u8> {
        let mut bytes = Vec::new();
        records.into_iter().for_each(|record| record.write(&mut bytes));
        bytes
    }
    let text = |text: &str| names.strings.offset(text);
    match extension {
        Extension::Sets => records(
            model.sets.iter().map(|set| SetRecord { name: text(&set.about.name), members: set.members.len() as u32 }),
        ),
        Extension::Members => {
            let members = model.sets.iter().flat_map(|set| &set.members).map(|&item| &model[item]);
            records(members.map(|item| MemberRecord { item: item.id, name: text(&item.about.name) }))
        }
        Extension::Containers => records(
            model
                .items
                .iter()
                .filter_map(|item| Some(ContainerRecord { item: item.id, table: *tables.get(&item.opens?)? })),
        ),
        Extension::TextProperties => records(model.text_properties.iter().map(|about| names.field(about))),
        Extension::Texts => {
            let all = model.items.iter().flat_map(|item| item.texts.iter().map(|held| (item.id, held)));
            let mut all: Vec<_> = all
                .map(|(item, (position, value))| {
                    let property = name_id(&model.text_properties[*position as usize].name);
                    TextRecord { item, property, text: text(value) }
                })
                .collect();
            all.sort_by_key(|record| (record.item, record.property));
            records(all)
        }
    }
}
