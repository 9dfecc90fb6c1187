//! The sections that only some rules have: sets, and the catalogue.

use lootrt::format::extensions::*;
use lootrt::format::wire::Field;
use lootrt::name_id;
use rustc_hash::FxHashMap;

use super::declarations::{BUILT_IN_PROPERTIES, Names};
use crate::config::Config;
use crate::model::{Model, PropertyId, TableId, Type};

/// What they need among the strings.
pub(super) fn texts<'a>(model: &'a Model, config: &Config) -> Vec<&'a str> {
    let members = model.sets.iter().flat_map(|set| &set.members).map(|&item| &model[item].about);
    let mut texts: Vec<_> = model.sets.iter().map(|set| &set.about).chain(members).map(|about| &*about.name).collect();
    if !config.strip_catalogue {
        let named = model.text_properties.iter().chain(model.tags.iter().map(|tag| &tag.about));
        texts.extend(named.filter(|_| !config.strip_names).map(|about| &*about.name));
        texts.extend(model.items.iter().flat_map(|item| &item.texts).map(|(_, text)| &**text));
    }
    texts
}

/// Each that is not empty, after its header. `tables` has their positions in the file.
pub(super) fn write(model: &Model, config: &Config, names: &Names, tables: &FxHashMap<TableId, u32>) -> Vec<u8> {
    let mut all = Vec::new();
    for extension in Extension::ALL.into_iter().filter(|it| it.flags() == REQUIRED || !config.strip_catalogue) {
        let bytes = section(extension, model, names, tables);
        // Even empty, this one tells that the properties' defaults are the items' values.
        if !bytes.is_empty() || (extension == Extension::Values && model.properties.len() > BUILT_IN_PROPERTIES) {
            append(extension, &bytes, &mut all);
        }
    }
    all
}

pub(super) fn append(extension: Extension, bytes: &[u8], out: &mut Vec<u8>) {
    ExtensionHeader { kind: extension as u16, flags: extension.flags(), length: bytes.len() as u32 }.write(out);
    out.extend(bytes);
}

pub(super) fn records(records: impl IntoIterator<Item = impl Field>) -> Vec<u8> {
    let mut bytes = Vec::new();
    records.into_iter().for_each(|record| record.write(&mut bytes));
    bytes
}

fn values(model: &Model) -> Vec<ValueRecord> {
    let declared = model.items.iter().flat_map(|item| item.properties.iter().map(|held| (item.id, *held)));
    let unusual = declared.filter(|(_, (property, value))| model[*property].default != Some(*value));
    let record = |(item, (property, value)): (u32, (PropertyId, i64))| {
        let value = match model[property].domain.ty {
            Type::Enum(id) => model[id].variants[value as usize].id.into(),
            _ => value,
        };
        ValueRecord { item, property: name_id(&model[property].about.name), value }
    };
    let mut all: Vec<_> = unusual.map(record).collect();
    all.sort_by_key(|record| (record.item, record.property));
    all
}

/// For each tag, the ids of its items and the positions of its tables.
fn tagged(model: &Model, tables: &FxHashMap<TableId, u32>) -> Vec<[Vec<u32>; 2]> {
    let mut tagged = vec![[Vec::new(), Vec::new()]; model.tags.len()];
    for item in &model.items {
        item.tags.iter().for_each(|tag| tagged[tag.index()][0].push(item.id));
    }
    for (table, position) in tables {
        model[*table].tags.iter().for_each(|tag| tagged[tag.index()][1].push(*position));
    }
    tagged.iter_mut().for_each(|[_, tables]| tables.sort_unstable());
    tagged
}

fn section(extension: Extension, model: &Model, names: &Names, tables: &FxHashMap<TableId, u32>) -> Vec<u8> {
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
        Extension::Values => records(values(model)),
        Extension::Tags => {
            let mut next = 0;
            records(model.tags.iter().zip(tagged(model, tables)).map(|(tag, lists)| {
                let (first, [items, tables]) = (next, lists.map(|list| list.len() as u32));
                next += items + tables;
                TagRecord { name: names.field(&tag.about), first, items, tables }
            }))
        }
        Extension::Tagged => records(tagged(model, tables).into_iter().flatten().flatten()),
        // `add_odds` appends these.
        Extension::OddsTables | Extension::OddsRanges | Extension::OddsCases | Extension::OddsRows => Vec::new(),
    }
}
