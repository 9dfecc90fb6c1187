//! What a compiled table holds.

use std::borrow::Cow;

use lootrt::{Kind, StateSet, Switches, Table, Tag, Variable};
use serde_json::{Value, json};

use super::compiled::{Rules, item_name, json_value, name_or_id, text_value};
use crate::encode::listing;
use crate::text::grid::Align::{Left, Right};
use crate::text::grid::Grid;
use crate::text::words::count;

pub(crate) fn text(rules: &Rules) -> String {
    let lootrt::Capacities { inputs, state, drops, properties, .. } = rules.capacities();
    let mut text = format!("{}, fingerprint {:016x}\n", count(rules.view().bytes.len(), "byte"), rules.fingerprint());
    text += &format!("capacities: inputs {inputs}, state {state}, drops {drops}, properties {properties}\n");
    let grids = [
        variables("input", "default", rules.inputs()),
        variables("state", "initial", rules.state_variables()),
        sets(rules),
        variables("property", "default", rules.properties()),
        items(rules),
        item_details(rules),
        tables(rules),
    ];
    for grid in grids.iter().map(Grid::to_string).filter(|grid| !grid.is_empty()) {
        text += &format!("\n{grid}");
    }
    text + "\n" + &listing(rules)
}

fn variables<'a>(kind: &str, default: &str, variables: impl Iterator<Item = Variable<'a>>) -> Grid {
    let mut grid = Grid::new([(kind, Left), (default, Left), ("values", Left)]);
    for variable in variables {
        let variants = variable.variants().map(|variant| match variant.name() {
            Some(name) => format!("{name} = {}", variant.id()),
            None => variant.id().to_string(),
        });
        let values = match variable.kind() {
            Kind::Bool => "bool".to_owned(),
            Kind::Number { least, most } => format!("{least}..{most}"),
            _ => variants.collect::<Vec<_>>().join(", "),
        };
        let default = variable.default().map(|value| text_value(variable, value)).unwrap_or_default();
        grid.row([name_or_id(variable.name(), variable.id()).into_owned(), default, values]);
    }
    grid
}

fn items(rules: &Rules) -> Grid {
    let mut grid = Grid::new([("id", Right), ("item", Left), ("label", Left), ("", Left)]);
    for id in rules.items() {
        let [name, label] = [rules.item_name(id), rules.item_label(id)].map(Option::unwrap_or_default);
        grid.row([&*id.to_string(), name, label, if rules.view().is_inactive(id) { "inactive" } else { "" }]);
    }
    grid
}

fn sets(rules: &Rules) -> Grid {
    let mut grid = Grid::new([("set", Left), ("can hold", Left)]);
    rules.state_sets().for_each(|set| grid.row([set.name(), &can_hold(set).join(", ")]));
    grid
}

fn can_hold(set: StateSet<'_>) -> Vec<&str> {
    set.items().filter_map(|item| set.item_name(item)).collect()
}

fn table_name(rules: &Rules, table: Table) -> String {
    rules.table_name(table).map_or_else(|| format!("number {}", table.position()), str::to_owned)
}

fn texts(rules: &Rules, item: u32) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    rules
        .text_properties()
        .filter_map(move |it| Some((name_or_id(it.name(), it.id()), rules.item_text(item, it.id())?)))
}

/// Of the items that open a table or have texts.
fn item_details(rules: &Rules) -> Grid {
    let mut grid = Grid::new([("item", Left), ("opens", Left), ("texts", Left)]);
    for id in rules.items() {
        let opens = rules.opens(id).map(|table| table_name(rules, table)).unwrap_or_default();
        let texts: Vec<_> = texts(rules, id).map(|(name, text)| format!("{name} = {text:?}")).collect();
        if !opens.is_empty() || !texts.is_empty() {
            grid.row([item_name(rules, id).into_owned(), opens, texts.join(", ")]);
        }
    }
    grid
}

fn tables(rules: &Rules) -> Grid {
    let mut grid =
        Grid::new([("table", Left), ("label", Left), ("most drops", Right), ("state", Left), ("can drop", Left)]);
    for table in rules.tables() {
        grid.row([
            table_name(rules, table),
            rules.table_label(table).unwrap_or_default().to_owned(),
            table.most_drops().to_string(),
            if table.uses_state() { "yes" } else { "" }.to_owned(),
            can_drop(rules, table).join(", "),
        ]);
    }
    grid
}

fn can_drop(rules: &Rules, table: Table) -> Vec<Cow<'_, str>> {
    let all_on = Switches::<0>::new();
    rules.can_drop(table, &all_on).into_iter().flatten().map(|id| item_name(rules, id)).collect()
}

pub(crate) fn json(rules: &Rules) -> Value {
    let room = rules.capacities();
    let items = rules.items().map(|id| {
        let active = !rules.view().is_inactive(id);
        let tags: Value = rules.item_tags(id).map(tag_name).collect();
        let numbers = rules.properties().filter_map(|property| {
            let value = json_value(property, rules.item_value(id, property.id()).ok()??);
            Some((name_or_id(property.name(), property.id()).into_owned(), value))
        });
        let texts = rules.text_properties().filter_map(|property| {
            Some((name_or_id(property.name(), property.id()).into_owned(), json!(rules.item_text(id, property.id())?)))
        });
        let properties: serde_json::Map<_, _> = numbers.chain(texts).collect();
        let opens = rules.opens(id).map(|table| rules.table_name(table).map_or(json!(table.position()), Value::from));
        let (name, label) = (rules.item_name(id), rules.item_label(id));
        json!({ "id": id, "name": name, "label": label, "active": active, "tags": tags, "properties": properties, "opens": opens })
    });
    let tables = rules.tables().map(|table| {
        json!({
            "name": rules.table_name(table),
            "label": rules.table_label(table),
            "most_drops": table.most_drops(),
            "most_properties": table.most_properties(),
            "uses_state": table.uses_state(),
            "can_drop": can_drop(rules, table),
            "tags": rules.tags().filter(|tag| tag.has_table(table)).map(tag_name).collect::<Value>(),
            "has_odds": rules.has_odds(table),
        })
    });
    json!({
        "bytes": rules.view().bytes.len(),
        "fingerprint": format!("{:016x}", rules.fingerprint()),
        "capacities": { "inputs": room.inputs, "state": room.state, "drops": room.drops, "properties": room.properties },
        "inputs": rules.inputs().map(variable_json).collect::<Value>(),
        "state": rules.state_variables().map(variable_json).collect::<Value>(),
        "sets": rules.state_sets().map(|set| json!({ "name": set.name(), "can_hold": can_hold(set) })).collect::<Value>(),
        "properties": rules.properties().map(variable_json).collect::<Value>(),
        "items": items.collect::<Value>(),
        "tables": tables.collect::<Value>(),
        "code": listing(rules).lines().collect::<Value>(),
    })
}

fn tag_name(tag: Tag<'_>) -> Cow<'_, str> {
    name_or_id(tag.name(), tag.id())
}

fn variable_json(variable: Variable) -> Value {
    let default = variable.default().map(|value| json_value(variable, value));
    let mut object = json!({ "id": variable.id(), "name": variable.name(), "default": default });
    match variable.kind() {
        Kind::Bool => object["type"] = json!("bool"),
        Kind::Number { least, most } => {
            (object["type"], object["least"], object["most"]) = (json!("number"), json!(least), json!(most));
        }
        _ => {
            object["type"] = json!("enum");
            object["variants"] = variable.variants().map(|it| json!({ "id": it.id(), "name": it.name() })).collect();
        }
    }
    object
}
