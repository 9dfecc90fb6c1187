//! The sections that describe what the rules declare.

use lootrt::format::records::*;
use lootrt::format::wire::Field;
use lootrt::format::{Section, UNSET};
use lootrt::name_id;

use super::strings::Strings;
use super::{Sections, extensions};
use crate::config::Config;
use crate::model::{About, Domain, Model, TableId, Type};

/// Turns names into what the file holds for them, and sorts by that.
pub(super) struct Names<'a> {
    pub strings: Strings<'a>,
    stripped: bool,
}

impl Names<'_> {
    pub(super) fn field(&self, about: &About) -> u32 {
        if self.stripped { name_id(&about.name) } else { self.strings.offset(&about.name) }
    }

    /// `things` are in order of name already.
    fn sorted<T>(&self, things: impl Iterator<Item = T>, about: impl Fn(&T) -> &About) -> Vec<T> {
        let mut things: Vec<T> = things.collect();
        if self.stripped {
            things.sort_by_key(|thing| self.field(about(thing)));
        }
        things
    }
}

fn texts<'a>(model: &'a Model, config: &Config) -> Vec<&'a str> {
    let labelled =
        || model.items.iter().map(|item| &item.about).chain(model.public_tables().map(|(_, table)| &table.about));
    let mut texts: Vec<&str> = model.states.iter().map(|state| &*state.about.name).collect();
    texts.extend(extensions::texts(model, config));
    if !config.strip_labels {
        texts.extend(labelled().filter_map(|about| about.label.as_deref()));
    }
    if !config.strip_names {
        let enums = model
            .enums
            .iter()
            .flat_map(|declared| declared.variants.iter().map(|variant| &variant.about).chain([&declared.about]));
        let variables =
            model.inputs.iter().map(|input| &input.about).chain(properties(model).map(|property| &property.about));
        texts.extend(labelled().chain(enums).chain(variables).map(|about| &*about.name));
        texts.extend(model.requires.iter().map(|require| &*require.text));
    }
    texts
}

/// `id` and `active`, which no drop carries.
pub(super) const BUILT_IN_PROPERTIES: usize = 2;

fn properties(model: &Model) -> impl Iterator<Item = &crate::model::Property> {
    model.properties.iter().skip(BUILT_IN_PROPERTIES)
}

/// `facts` has the offset of each table's facts. It gives the sections that follow the strings.
pub(super) fn write(model: &Model, config: &Config, facts: &[(TableId, u32)], out: &mut Sections) -> Vec<u8> {
    let names = Names { strings: Strings::new(texts(model, config)), stripped: config.strip_names };
    let label = |owner, about: &About, out: &mut Sections| {
        if let Some(label) = about.label.as_ref().filter(|_| !config.strip_labels) {
            LabelRecord { owner, text: names.strings.offset(label) }.write(out.get(Section::Labels));
        }
    };
    for (position, item) in model.items() {
        ItemRecord { id: item.id, name: if names.stripped { 0 } else { names.field(&item.about) } }
            .write(out.get(Section::Items));
        if !item.active {
            item.id.write(out.get(Section::Inactive));
        }
        label(position.0, &item.about, out);
    }
    let tables =
        names.sorted(facts.iter().map(|&(table, facts)| (&model[table].about, table, facts)), |(about, ..)| about);
    let positions = tables.iter().map(|&(_, table, _)| table).zip(0..).collect();
    for (position, (about, _, facts)) in (0..).zip(tables) {
        TableRecord { name: names.field(about), facts }.write(out.get(Section::Tables));
        label(position | LABEL_OF_TABLE, about, out);
    }
    write_variables(model, &names, out);
    for require in &model.requires {
        (if names.stripped { 0 } else { names.strings.offset(&require.text) }).write(out.get(Section::Requires));
    }
    let extensions = extensions::write(model, config, &names, &positions);
    *out.get(Section::Strings) = names.strings.bytes;
    extensions
}

fn write_variables(model: &Model, names: &Names, out: &mut Sections) {
    let mut first_variant = 0;
    for declared in &model.enums {
        let variants = declared.variants.len() as u32;
        EnumRecord { name: names.field(&declared.about), first_variant, variants }.write(out.get(Section::Enums));
        for variant in &declared.variants {
            VariantRecord { name: names.field(&variant.about), id: variant.id }.write(out.get(Section::Variants));
        }
        first_variant += variants;
    }
    let record = |name, Domain { ty, least, most }, default: Option<i64>| {
        let kind = match ty {
            Type::Bool => KIND_BOOL,
            Type::Enum(id) => id.0,
            _ => KIND_NUMBER,
        };
        VariableRecord { name, kind, least, most, default: default.unwrap_or(UNSET) }
    };
    for input in &model.inputs {
        record(names.field(&input.about), input.domain, input.default).write(out.get(Section::Inputs));
    }
    for state in &model.states {
        record(names.strings.offset(&state.about.name), state.domain, state.default).write(out.get(Section::States));
    }
    for property in properties(model) {
        record(names.field(&property.about), property.domain, property.default).write(out.get(Section::Properties));
    }
}
