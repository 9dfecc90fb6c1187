//! Compiled tables: room to roll them, and their contents in words.

use std::borrow::Cow;
use std::path::Path;

use lootrt::{DropsIn, InputsIn, Kind, RolledProperty, Stack, StateIn, Table, Variable};
use serde_json::{Value, json};

use crate::failure::{Failure, Fallible};
use crate::query::values::{Choices, Declared};

pub(crate) type Rules = lootrt::Rules<Vec<u8>>;
pub(crate) type Inputs = InputsIn<Vec<i64>>;
pub(crate) type State = StateIn<Vec<i64>>;
pub(crate) type Drops = DropsIn<Vec<Stack>, Vec<RolledProperty>>;

/// A compiled table, with its source if that is at hand.
pub(crate) struct Loaded {
    pub rules: Rules,
    pub source: Option<super::Rules>,
}

pub(crate) fn open<B: AsRef<[u8]>>(bytes: B, path: &Path) -> Fallible<lootrt::Rules<B>> {
    lootrt::Rules::from_bytes(bytes).map_err(|error| {
        Failure::failed(format!("cannot load {}: {error}", path.display())).help("`lootc build` writes it afresh")
    })
}

/// What the runtime refuses after the command's own checks is wrong with the table.
impl From<lootrt::Error> for Failure {
    fn from(error: lootrt::Error) -> Self {
        Self::failed(error.to_string())
    }
}

/// The inputs at their defaults, and the state as it starts.
pub(crate) fn defaults(rules: &Rules) -> Result<(Inputs, State), lootrt::Error> {
    let (inputs, state) = (vec![0; rules.inputs().count()], vec![0; rules.capacities().state]);
    Ok((InputsIn::with_storage(rules, inputs)?, StateIn::with_storage(rules, state)?))
}

/// Room for any roll of the table.
pub(crate) fn buffer(table: Table) -> Drops {
    let properties = vec![RolledProperty::default(); table.most_properties()];
    DropsIn::with_storage(vec![Stack::default(); table.most_drops()], properties)
}

/// A name, or the id where names are stripped.
pub(crate) fn name_or_id(name: Option<&str>, id: u32) -> Cow<'_, str> {
    name.map_or_else(|| id.to_string().into(), Cow::from)
}

pub(crate) fn item_name(rules: &Rules, id: u32) -> Cow<'_, str> {
    name_or_id(rules.item_name(id), id)
}

/// A variable and its values. A stripped table keeps only hashes of names, so where one of the
/// `typed` words matches, that is the name.
pub(crate) fn declare<'a, H>(handle: H, variable: Variable<'a>, typed: &'a [String]) -> Declared<'a, H> {
    let mut words = typed.iter().map(String::as_str);
    let variants = variable.variants().map(|variant| {
        let name = variant.name().or_else(|| words.clone().find(|word| variant.is_named(word)));
        (name_or_id(name, variant.id()), variant.id().into())
    });
    let choices = match variable.kind() {
        Kind::Bool => Choices::Bool,
        Kind::Number { least, most } => Choices::Numbers(least..=most),
        _ => Choices::Variants(variants.collect()),
    };
    let name = variable.name().or_else(|| words.find(|word| lootrt::name_id(word) == variable.id()));
    Declared { handle, name: name_or_id(name, variable.id()), choices }
}

/// A value as JSON holds it: a number, a boolean or a variant's name.
pub(crate) fn json_value(variable: Variable, value: i64) -> Value {
    let variant = variable.variants().find(|variant| i64::from(variant.id()) == value);
    match variant.and_then(|variant| variant.name()) {
        Some(name) => json!(name),
        None if variable.kind() == Kind::Bool => json!(value != 0),
        None => json!(value),
    }
}

/// A value as it would be typed.
pub(crate) fn text_value(variable: Variable, value: i64) -> String {
    match json_value(variable, value) {
        Value::String(name) => name,
        other => other.to_string(),
    }
}
