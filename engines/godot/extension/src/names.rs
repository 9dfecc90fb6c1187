//! GDScript knows everything by name. Where names are stripped, a number's digits stand in for one.

use godot::prelude::*;
use lootrt::{Error, Input, Table, Variable};

use crate::{Fallible, Version, about};

pub(crate) fn shown(name: Option<&str>, number: impl ToString) -> GString {
    name.map_or_else(|| GString::from(&number.to_string()), GString::from)
}

pub(crate) fn of_item(rules: &Version, id: u32) -> GString {
    shown(rules.item_name(id), id)
}

pub(crate) fn label_of_item(rules: &Version, id: u32) -> GString {
    shown(rules.item_label(id).or(rules.item_name(id)), id)
}

pub(crate) fn of_table(rules: &Version, table: Table) -> GString {
    shown(rules.table_name(table), table.position())
}

pub(crate) fn of_variable(variable: Variable) -> GString {
    shown(variable.name(), variable.id())
}

fn find<T, N: std::str::FromStr>(
    name: &GString,
    by_name: impl FnOnce(&str) -> Result<T, Error>,
    by_number: impl FnOnce(N) -> Option<T>,
) -> Fallible<T> {
    let name = name.to_string();
    by_name(&name).or_else(|error| name.parse().ok().and_then(by_number).ok_or(error)).map_err(about(&name))
}

pub(crate) fn item(rules: &Version, name: &GString) -> Fallible<u32> {
    find(name, |name| rules.item(name), |id| rules.items().find(|&known| known == id))
}

pub(crate) fn table(rules: &Version, name: &GString) -> Fallible<Table> {
    let nameless = |position| rules.table_at(position).filter(|&table| rules.table_name(table).is_none());
    find(name, |name| rules.table(name), nameless)
}

pub(crate) fn input(rules: &Version, name: &GString) -> Fallible<Input> {
    find(name, |name| rules.input(name), |id| rules.input_at(rules.inputs().position(|input| input.id() == id)?))
}

pub(crate) fn property<'a>(rules: &'a Version, name: &GString) -> Fallible<Variable<'a>> {
    let with_id = |id| rules.properties().find(|property| property.id() == id);
    find(name, |name| with_id(rules.property(name)?).ok_or(Error::UnknownProperty), with_id)
}
