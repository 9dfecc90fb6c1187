//! What the bindings hold, in no language yet.

use lootrt::Capacities;

use crate::model::{About, Domain, Model, PropertyId, Slot, Type};
use crate::source::Span;
use crate::text::words::count;

pub(super) struct Groups<'a> {
    /// Items, tables and so on.
    pub kinds: Vec<Group<'a>>,
    /// The variants of each enum.
    pub enums: Vec<Group<'a>>,
}

pub(super) struct Group<'a> {
    pub heading: Entry<'a>,
    pub constants: Vec<(Entry<'a>, Value<'a>)>,
}

pub(super) struct Entry<'a> {
    pub name: &'a str,
    pub span: Option<Span>,
    /// Lines of plain text, with single spaces and nothing that hides or ends a line.
    pub doc: Vec<String>,
}

#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Id(u32),
    /// A variant's id, in the type of an input's or a property's value.
    Variant(u32),
    Name(&'a str),
    Size(usize),
}

pub(super) fn of(model: &Model, needs: Capacities) -> Groups<'_> {
    let items = model.items.iter().map(|item| (entry(&item.about, None), Value::Id(item.id)));
    let tables = model.public_tables().map(|(_, table)| (entry(&table.about, None), Value::Name(&table.about.name)));
    let properties =
        model.properties().filter(|(id, _)| ![PropertyId::ID, PropertyId::ACTIVE].contains(id)).map(|(_, property)| {
            let id = lootrt::name_id(&property.about.name);
            (entry(&property.about, Some(values(model, property.domain))), Value::Id(id))
        });
    let texts = model.text_properties.iter();
    let texts = texts.map(|about| (entry(about, Some("Text.".to_owned())), Value::Id(lootrt::name_id(&about.name))));
    let sets = model.sets.iter().map(|set| {
        let remark = format!("A set of up to {}.", count(set.members.len(), "item"));
        (entry(&set.about, Some(remark)), Value::Name(&set.about.name))
    });
    let capacities = [
        ("inputs", "Room for inputs.", needs.inputs),
        ("state", "Room for state variables and sets.", needs.state),
        ("drops", "The most drops that one roll of any table can give.", needs.drops),
        ("properties", "The most rolled properties and parts that one roll of any table can give.", needs.properties),
        ("totals", "The most different items that any one table can drop.", needs.totals),
    ];
    let capacities = capacities.map(|(name, doc, size)| (built_in(name, doc), Value::Size(size)));
    let kinds = vec![
        group("item", "The id of each item.", items),
        group("table", "The name of each table that the engine can roll.", tables),
        group("input", "The name of each input.", slots(model, &model.inputs)),
        group("state", "The name of each state variable.", slots(model, &model.states).chain(sets)),
        group("property", "The id of each property.", properties.chain(texts)),
        group("capacity", "The room that these rules need.", capacities),
    ];
    let enums = model.enums.iter().map(|declared| Group {
        heading: entry(&declared.about, Some(format!("The id of each variant of {}.", declared.about.name))),
        constants: declared.variants.iter().map(|it| (entry(&it.about, None), Value::Variant(it.id))).collect(),
    });
    Groups { kinds, enums: enums.collect() }
}

fn slots<'a>(model: &'a Model, slots: &'a [Slot]) -> impl Iterator<Item = (Entry<'a>, Value<'a>)> {
    slots.iter().map(|slot| (entry(&slot.about, Some(values(model, slot.domain))), Value::Name(&slot.about.name)))
}

fn values(model: &Model, domain: Domain) -> String {
    match domain.ty {
        Type::Bool => "0 for false, 1 for true.".to_owned(),
        Type::Enum(id) => format!("The id of a variant of {}.", model[id].about.name),
        Type::Number(_) | Type::Item => format!("From {} to {}.", domain.least, domain.most),
    }
}

fn group<'a>(name: &'a str, doc: &str, constants: impl IntoIterator<Item = (Entry<'a>, Value<'a>)>) -> Group<'a> {
    Group { heading: built_in(name, doc), constants: constants.into_iter().collect() }
}

fn built_in<'a>(name: &'a str, doc: &str) -> Entry<'a> {
    Entry { name, span: None, doc: vec![doc.to_owned()] }
}

fn entry(about: &About, remark: Option<String>) -> Entry<'_> {
    let lines = [&about.label, &about.doc, &remark].into_iter().flatten().flat_map(|text| text.lines());
    Entry { name: &about.name, span: about.span, doc: lines.map(plain).filter(|line| !line.is_empty()).collect() }
}

/// Compilers end a line at more characters than `\n`, and refuse those that turn text around.
fn plain(line: &str) -> String {
    let turns_text =
        |c| matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_gap = |c: char| {
        c.is_whitespace() || c.is_control() || turns_text(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    line.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
