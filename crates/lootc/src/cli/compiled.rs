//! Compiled tables, read from a file or built on the spot, and their contents in words.

use std::borrow::Cow;
use std::path::Path;

use crate::limits::TABLE_BYTES;
use crate::pipeline::{Analysis, Goal};
use crate::{Config, disk};
use lootrt::{DropsIn, InputsIn, Kind, RolledProperty, Stack, StateIn, Table, Variable};
use serde_json::{Value, json};

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::cli::values::{Choices, Declared};
use crate::failure::{Failure, Fallible};

pub type Rules = lootrt::Rules<Vec<u8>>;
pub type Inputs = InputsIn<Vec<i64>>;
pub type State = StateIn<Vec<i64>>;
pub type Drops = DropsIn<Vec<Stack>, Vec<RolledProperty>>;

/// What `RULES` gives to a command that takes source or a compiled table.
pub struct Loaded {
    pub rules: Rules,
    pub source: Option<Analysis>,
}

/// Says in a command's help that its `RULES` may be compiled.
pub fn accept_tables(argument: clap::Arg) -> clap::Arg {
    if argument.get_id() == "path" {
        argument.help("A .loot file, a folder of them, or a compiled .lootb")
    } else {
        argument
    }
}

/// Source is compiled without testing its assertions, under its settings as `adjust` leaves them.
pub fn load(args: &RulesArgs, adjust: impl FnOnce(&mut Config), console: &mut Console) -> Fallible<Loaded> {
    if disk::is_compiled(&args.path) && args.patches.is_empty() {
        return Ok(Loaded { rules: read(&args.path)?, source: None });
    }
    let mut set = args.find(console)?;
    adjust(&mut set.config);
    let analysis = rules::analyse(&set, Goal::Table, console)?;
    Ok(Loaded { rules: open(rules::table_bytes(&analysis)?.to_vec(), &args.path)?, source: Some(analysis) })
}

pub fn read(path: &Path) -> Fallible<Rules> {
    open(disk::read(path, TABLE_BYTES)?, path)
}

pub fn open<B: AsRef<[u8]>>(bytes: B, path: &Path) -> Fallible<lootrt::Rules<B>> {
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
pub fn defaults(rules: &Rules) -> Result<(Inputs, State), lootrt::Error> {
    let (inputs, state) = (vec![0; rules.inputs().count()], vec![0; rules.state_variables().count()]);
    Ok((InputsIn::with_storage(rules, inputs)?, StateIn::with_storage(rules, state)?))
}

/// Room for any roll of the table.
pub fn buffer(table: Table) -> Drops {
    let properties = vec![RolledProperty::default(); table.most_properties()];
    DropsIn::with_storage(vec![Stack::default(); table.most_drops()], properties)
}

/// A name, or the id where names are stripped.
pub fn name_or_id(name: Option<&str>, id: u32) -> Cow<'_, str> {
    name.map_or_else(|| id.to_string().into(), Cow::from)
}

pub fn item_name(rules: &Rules, id: u32) -> Cow<'_, str> {
    name_or_id(rules.item_name(id), id)
}

/// A variable and its values. A stripped table keeps only hashes of names, so where one of the
/// `typed` words matches, that is the name.
pub fn declare<'a, H>(handle: H, variable: Variable<'a>, typed: &'a [String]) -> Declared<'a, H> {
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
pub fn json_value(variable: Variable, value: i64) -> Value {
    let variant = variable.variants().find(|variant| i64::from(variant.id()) == value);
    match variant.and_then(|variant| variant.name()) {
        Some(name) => json!(name),
        None if variable.kind() == Kind::Bool => json!(value != 0),
        None => json!(value),
    }
}

/// A value as it would be typed.
pub fn text_value(variable: Variable, value: i64) -> String {
    match json_value(variable, value) {
        Value::String(name) => name,
        other => other.to_string(),
    }
}
