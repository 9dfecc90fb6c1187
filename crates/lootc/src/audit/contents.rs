//! Differences between a file and its rules that take no roll to see.

use std::collections::BTreeSet;

use lootrt::{Switches, Table, name_id};

use super::finding::{Finding, equals};
use super::tally::seen_by_engine;
use crate::model::{ItemId, Model};
use crate::query::compiled::{Rules, text_value};
use crate::text::words::count;

/// Items that should drop and that the table does not even list, however rare they are.
pub(super) fn unlisted(model: &Model, rules: &Rules, table: Table, items: &BTreeSet<ItemId>) -> Vec<Finding> {
    let listed: BTreeSet<_> = rules.can_drop(table, &Switches::<0>::new()).into_iter().flatten().collect();
    let missing = items.iter().map(|item| &model[*item]).filter(|item| !listed.contains(&item.id));
    let finding = |name: &str| Finding {
        topic: name.to_owned(),
        item: Some(name.to_owned()),
        ..Finding::certain(format!("{name} can never drop, and the rules say that it can"))
    };
    missing.map(|item| finding(&item.about.name)).collect()
}

/// Differences that no roll of a case would show, since each case sets what it reads.
pub(super) fn about_the_whole(model: &Model, rules: &Rules) -> Vec<Finding> {
    let tables = model.public_tables().filter_map(|(_, table)| rules.table(&table.about.name).ok());
    let known: BTreeSet<_> = tables.map(Table::position).collect();
    let extra: Vec<_> = rules.tables().filter(|table| !known.contains(&table.position())).collect();
    let mut messages = Vec::new();
    if !extra.is_empty() {
        let names: String =
            extra.iter().filter_map(|it| rules.table_name(*it)).map(|name| format!(" {name}")).collect();
        let colon = if names.is_empty() { "" } else { ":" };
        messages.push(format!("the file has {} that the rules do not{colon}{names}", count(extra.len(), "table")));
    }
    let inputs = model.inputs.iter().map(|slot| (slot, rules.inputs().find(|it| it.id() == name_id(&slot.about.name))));
    let state = model.states.iter().map(|it| (it, rules.state_variables().find(|v| v.name() == Some(&it.about.name))));
    for (slot, variable) in inputs.chain(state).filter_map(|(slot, variable)| Some((slot, variable?))) {
        if slot.default.map(|value| seen_by_engine(model, slot.domain, value)) != variable.default() {
            let found =
                variable.default().map_or("unset".to_owned(), |value| format!("= {}", text_value(variable, value)));
            let wanted = equals(model, slot.domain, slot.default);
            let name = &slot.about.name;
            messages.push(format!("the file starts with {name} {found}, and the rules with {name} {wanted}"));
        }
    }
    messages.into_iter().chain(sets(model, rules)).chain(items(model, rules)).map(Finding::certain).collect()
}

fn sets(model: &Model, rules: &Rules) -> impl Iterator<Item = String> {
    model.sets.iter().filter_map(|set| {
        let (name, members) = (&set.about.name, set.members.iter().map(|item| model[*item].id));
        let differs = !rules.state_set(name).ok()?.items().eq(members);
        differs.then(|| format!("the set {name} holds other items in the file than in the rules"))
    })
}

/// What containers open, and texts. Only the first difference of each kind is told.
fn items(model: &Model, rules: &Rules) -> impl Iterator<Item = String> {
    let container = model
        .items
        .iter()
        .find(|item| rules.opens(item.id) != item.opens.and_then(|table| rules.table(&model[table].about.name).ok()));
    let container = container.map(|item| match item.opens {
        Some(table) => {
            format!("{} opens {} in the rules, and not in the file", item.about.name, model[table].about.name)
        }
        None => format!("{} opens a table in the file, and none in the rules", item.about.name),
    });
    let texts = (0..).zip(&model.text_properties).filter_map(|(position, property)| {
        let item = model.items.iter().find(|item| {
            let text = item.texts.iter().find(|(of, _)| *of == position).map(|(_, text)| &**text);
            rules.item_text(item.id, name_id(&property.name)) != text
        })?;
        Some(format!("the {} of {} is not the same in the file as in the rules", property.name, item.about.name))
    });
    container.into_iter().chain(texts)
}
