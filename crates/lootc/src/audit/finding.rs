//! What an audit found wrong, in words.

use std::collections::BTreeSet;

use crate::model::{Domain, ItemId, Model};
use crate::number::Number;
use crate::odds::{Figure, show};
use lootrt::{Switches, Table, name_id};

use super::gauge::{Aspect, Subject, Test};
use super::statistics::Interval;
use super::tally::{Stranger, seen_by_engine, seen_by_model};
use crate::query::compiled::{Rules, item_name, text_value};
use crate::text::words::count;

pub(super) const EVERYTHING: &str = "the count of all items together";

#[derive(Clone, Debug)]
pub(super) struct Finding {
    /// What it is about, in one table. Only the worst finding about each is shown.
    pub topic: String,
    pub item: Option<String>,
    pub message: String,
    /// Infinite where no luck could explain it.
    pub surprise: f64,
}

impl Finding {
    pub(super) fn certain(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { topic: message.clone(), item: None, message, surprise: f64::INFINITY }
    }

    pub(super) fn of_test(model: &Model, subject: Subject, test: &Test) -> Self {
        let (topic, item) = topic(model, subject);
        let name = match subject {
            Subject::Marked(_, property, value) => format!("{topic} {}", equals(model, model[property].domain, value)),
            _ => topic.clone(),
        };
        let value = |value: u64| match subject {
            Subject::State(state) => {
                let domain = model[state].domain;
                model.show(&domain.least.wrapping_add_unsigned(value).into(), domain.ty)
            }
            _ => value.to_string(),
        };
        let event = match (&test.aspect, subject) {
            (Aspect::Mean, _) => None,
            (_, Subject::Sum(..)) if test.expected.most == 0.0 => Some("is out of its range".to_owned()),
            (_, Subject::Sum(..)) => Some("is above its least".to_owned()),
            (Aspect::AtLeast(1), Subject::Item(_) | Subject::Marked(..)) => Some("drops".to_owned()),
            (Aspect::AtLeast(least), _) => Some(format!("comes to {} or more", value(*least))),
            (Aspect::Within(bin), _) if bin.start() == bin.end() => Some(format!("comes to {}", value(*bin.start()))),
            (Aspect::Within(bin), _) => Some(format!("comes to {}..{}", value(*bin.start()), value(*bin.end()))),
        };
        let observed = Interval { least: test.observed, most: test.observed };
        let message = match (event, subject) {
            (Some(event), _) if test.expected.most == 0.0 => format!("{name} {event}, which the rules never allow"),
            (Some(event), _) => {
                format!(
                    "{name} {event} in {} of rolls, and the rules say {}",
                    percent(observed),
                    percent(test.expected)
                )
            }
            (None, Subject::Sum(..) | Subject::State(_)) => {
                let side = if test.observed > test.expected.most { "higher" } else { "lower" };
                format!("{name} averages {side} than the rules say")
            }
            (None, _) => {
                format!("{name} averages {} a roll, and the rules say {}", amount(observed), amount(test.expected))
            }
        };
        Self { topic, item: item.map(|item| model[item].about.name.to_string()), message, surprise: test.surprise }
    }

    pub(super) fn of_stranger(model: &Model, rules: &Rules, stranger: Stranger) -> Self {
        let (topic, item, event) = match stranger {
            Stranger::Item(id) => {
                let known = model.items.iter().find(|item| item.id == id).map(|item| item.about.name.to_string());
                let name = known.unwrap_or_else(|| format!("{} (id {id})", item_name(rules, id)));
                (name.clone(), Some(name), "drops".to_owned())
            }
            Stranger::Property { item, property, value } => {
                let item = model[item].about.name.to_string();
                let Some(known) = model.properties.iter().find(|it| name_id(&it.about.name) == property) else {
                    let message = format!("{item} drops with a property (id {property}) that the rules do not have");
                    return Self { item: Some(item), ..Self::certain(message) };
                };
                let event = match value.map(|value| (value, seen_by_model(model, known.domain, value))) {
                    Some((outside, None)) => format!("= {outside}"),
                    inside => equals(model, known.domain, inside.and_then(|(_, value)| value)),
                };
                (format!("{item} with {}", known.about.name), Some(item), event + " drops")
            }
            Stranger::State { state, value } => {
                (topic(model, Subject::State(state)).0, None, format!("comes to {value}"))
            }
        };
        Self { message: format!("{topic} {event}, which the rules never allow"), topic, item, surprise: f64::INFINITY }
    }
}

fn topic(model: &Model, subject: Subject) -> (String, Option<ItemId>) {
    match subject {
        Subject::Item(item) => (model[item].about.name.to_string(), Some(item)),
        Subject::Marked(item, property, _) | Subject::Sum(item, property, _) => {
            (format!("{} with {}", model[item].about.name, model[property].about.name), Some(item))
        }
        Subject::Everything => (EVERYTHING.to_owned(), None),
        Subject::State(state) => (format!("after the roll, {}", model[state].about.name), None),
    }
}

fn equals(model: &Model, domain: Domain, value: Option<i64>) -> String {
    value.map_or_else(|| "unset".to_owned(), |value| format!("= {}", model.show(&value.into(), domain.ty)))
}

/// The simplest fraction that rounds to the float, so that 2/25 prints as 8% and not as 8.00%.
fn figure(interval: Interval) -> Figure {
    let number = |float: f64| Number::simplest_from_f64(float).unwrap_or_default();
    Figure::between(number(interval.least), number(interval.most))
}

pub(super) fn percent(chance: Interval) -> String {
    show::percent(&figure(chance.map(|chance| if chance > 1.0 - 1e-14 { 1.0 } else { chance })))
}

pub(super) fn amount(value: Interval) -> String {
    show::amount(&figure(value))
}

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
    messages.into_iter().map(Finding::certain).collect()
}
