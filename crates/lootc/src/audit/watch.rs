//! From the ids that a roll gives to the gauges that they move.

use lootrt::name_id;
use rustc_hash::FxHashMap;

use super::expect::Expectation;
use super::gauge::{Subject, Thing};
use super::tally::seen_by_engine;
use crate::model::{Model, PropertyId};

/// The gauges of the drops, or of the parts.
#[derive(Default)]
pub(super) struct Watched {
    /// By the id that the engine sees.
    pub items: FxHashMap<u32, ItemGauges>,
    pub everything: Option<usize>,
}

/// The gauges that a drop of one item moves, by their positions.
pub(super) struct ItemGauges {
    pub thing: Thing,
    pub count: usize,
    pub properties: Vec<PropertyGauges>,
}

pub(super) struct PropertyGauges {
    property: PropertyId,
    pub id: u32,
    /// Values here are as the engine sees them.
    pub declared: Option<i64>,
    /// Empty if there are too many values to list.
    pub by_value: FxHashMap<Option<i64>, usize>,
    pub sum: Option<(usize, i64)>,
}

/// Those of the drops, then those of the parts.
pub(super) fn watched(model: &Model, expected: &Expectation) -> [Watched; 2] {
    let mut all = <[Watched; 2]>::default();
    for (position, gauge) in expected.gauges.iter().enumerate() {
        match gauge.subject {
            Subject::Item(thing) => {
                let gauges = ItemGauges { thing, count: position, properties: Vec::new() };
                all[usize::from(thing.is_part)].items.insert(model[thing.item].id, gauges);
            }
            Subject::Marked(thing, property, value) => {
                let value = value.map(|value| seen_by_engine(model, model[property].domain, value));
                watch(model, &mut all, thing, property, |gauges| gauges.by_value.extend([(value, position)]));
            }
            Subject::Sum(thing, property, base) => {
                watch(model, &mut all, thing, property, |gauges| gauges.sum = Some((position, base)));
            }
            Subject::Everything { of_parts } => all[usize::from(of_parts)].everything = Some(position),
            Subject::State(_) | Subject::Size(_) => {}
        }
    }
    expected.unlisted.iter().for_each(|(thing, property)| watch(model, &mut all, *thing, *property, |_| {}));
    all
}

/// An item's gauges come before those of its properties, and those of one property come together.
fn watch(
    model: &Model,
    all: &mut [Watched; 2],
    Thing { is_part, item }: Thing,
    property: PropertyId,
    change: impl FnOnce(&mut PropertyGauges),
) {
    let items = &mut all[usize::from(is_part)].items;
    let Some(ItemGauges { properties, .. }) = items.get_mut(&model[item].id) else { return };
    if properties.last().is_none_or(|last| last.property != property) {
        let declared = model.declared(item, property).map(|value| seen_by_engine(model, model[property].domain, value));
        let id = name_id(&model[property].about.name);
        properties.push(PropertyGauges { property, id, declared, by_value: FxHashMap::default(), sum: None });
    }
    if let Some(gauges) = properties.last_mut() {
        change(gauges);
    }
}
