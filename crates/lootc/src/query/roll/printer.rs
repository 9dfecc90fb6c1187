//! The result of a roll, as text and as JSON.

use std::borrow::Cow;

use lootrt::{Dropped, Part, RolledProperty, Variable};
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
        let parts = drop.parts().map(|part| self.stack_text(part.item(), part.count(), part.properties(), Vec::new()));
        self.stack_text(drop.item(), drop.count(), drop.properties(), parts.collect())
    }

    fn stack_text(
        &self,
        item: u32,
        count: u32,
        rolled: impl Iterator<Item = RolledProperty>,
        parts: Vec<String>,
    ) -> String {
        let mut text = item_name(self.rules, item).into_owned();
        if count != 1 {
            text += &format!(" x {count}");
        }
        let set = self.properties(rolled).map(|(name, it, value)| format!("{name} = {}", text_value(it, value)));
        let within: Vec<_> = set.chain(parts).collect();
        if !within.is_empty() {
            text += &format!(" with {{ {} }}", within.join(", "));
        }
        text
    }

    /// What to type to go on from here.
    pub(super) fn state_text(&self, state: &State) -> String {
        let moved = self.state(state).filter(|(_, variable, value)| variable.default() != Some(*value));
        let moved = moved.map(|(name, it, value)| format!("{name}={}", text_value(it, value)));
        let filled = self.sets(state).filter(|(_, members)| !members.is_empty());
        let moved: Vec<_> =
            moved.chain(filled.map(|(name, members)| format!("{name}={}", members.join(",")))).collect();
        if moved.is_empty() { "all at its initial values".to_owned() } else { printable(&moved.join(" ")) }
    }

    pub(super) fn json(&self, drops: &Drops, state: Option<&State>) -> Value {
        let stack = |item, count, properties| json!({ "item": item_name(self.rules, item), "count": count, "properties": properties });
        let part = |part: Part| stack(part.item(), part.count(), object(self.properties(part.properties())));
        let drops = drops.iter().map(|drop| {
            let mut shown = stack(drop.item(), drop.count(), object(self.properties(drop.properties())));
            if drop.parts().next().is_some() {
                shown["parts"] = drop.parts().map(part).collect();
            }
            shown
        });
        let mut roll = json!({});
        roll["drops"] = drops.collect();
        if let Some(state) = state {
            roll["state"] = object(self.state(state)).into();
            self.sets(state).for_each(|(name, members)| roll["state"][name] = json!(members));
        }
        roll
    }

    fn properties(&self, rolled: impl Iterator<Item = RolledProperty>) -> impl Iterator<Item = Valued<'a>> {
        rolled.filter_map(|rolled| {
            let property = *self.properties.get(&rolled.id())?;
            Some((name_or_id(property.name(), property.id()), property, rolled.value()))
        })
    }

    /// Each set's name, with its members' in order.
    fn sets(&self, state: &State) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
        self.rules.state_sets().map(move |set| {
            let held = set.items().filter(|&item| state.contains(self.rules, set.name(), item) == Ok(true));
            let mut members: Vec<_> = held.filter_map(|item| set.item_name(item)).collect();
            members.sort_unstable();
            (set.name(), members)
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
