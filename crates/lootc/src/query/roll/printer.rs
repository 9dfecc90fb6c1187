//! The result of a roll, as text and as JSON.

use std::borrow::Cow;

use lootrt::{Dropped, Variable};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use crate::query::compiled::{Drops, Rules, State, item_name, json_value, name_or_id, text_value};
use crate::text::words::printable;

pub(super) struct Printer<'a> {
    rules: &'a Rules,
    properties: FxHashMap<u32, Variable<'a>>,
}

/// A variable's name, the variable, and its value.
type Valued<'a> = (Cow<'a, str>, Variable<'a>, i64);

impl<'a> Printer<'a> {
    pub(super) fn new(rules: &'a Rules) -> Self {
        Self { rules, properties: rules.properties().map(|property| (property.id(), property)).collect() }
    }

    /// One line, in the words of the rules: `copper x 21, sword with { quality = 3 }`.
    pub(super) fn text(&self, drops: &Drops) -> String {
        if drops.is_empty() {
            return "nothing".to_owned();
        }
        printable(&drops.iter().map(|drop| self.drop_text(drop)).collect::<Vec<_>>().join(", "))
    }

    fn drop_text(&self, drop: Dropped) -> String {
        let mut text = item_name(self.rules, drop.item()).into_owned();
        if drop.count() != 1 {
            text += &format!(" x {}", drop.count());
        }
        let set: Vec<_> =
            self.properties(drop).map(|(name, it, value)| format!("{name} = {}", text_value(it, value))).collect();
        if !set.is_empty() {
            text += &format!(" with {{ {} }}", set.join(", "));
        }
        text
    }

    /// What to type to go on from here.
    pub(super) fn state_text(&self, state: &State) -> String {
        let moved = self.state(state).filter(|(_, variable, value)| variable.default() != Some(*value));
        let moved: Vec<_> = moved.map(|(name, it, value)| format!("{name}={}", text_value(it, value))).collect();
        if moved.is_empty() { "all at its initial values".to_owned() } else { printable(&moved.join(" ")) }
    }

    pub(super) fn json(&self, drops: &Drops, state: Option<&State>) -> Value {
        let drops = drops.iter().map(|drop| {
            let item = item_name(self.rules, drop.item());
            json!({ "item": item, "count": drop.count(), "properties": object(self.properties(drop)) })
        });
        let mut roll = json!({});
        roll["drops"] = drops.collect();
        if let Some(state) = state {
            roll["state"] = object(self.state(state)).into();
        }
        roll
    }

    fn properties(&self, drop: Dropped) -> impl Iterator<Item = Valued<'a>> {
        drop.properties().filter_map(|rolled| {
            let property = *self.properties.get(&rolled.id())?;
            Some((name_or_id(property.name(), property.id()), property, rolled.value()))
        })
    }

    fn state(&self, state: &State) -> impl Iterator<Item = Valued<'a>> {
        self.rules.state_variables().filter_map(|variable| {
            let name = variable.name()?;
            Some((name.into(), variable, state.get(self.rules, name).ok()?))
        })
    }
}

fn object<'a>(values: impl Iterator<Item = Valued<'a>>) -> Map<String, Value> {
    values.map(|(name, variable, value)| (name.into_owned(), json_value(variable, value))).collect()
}
