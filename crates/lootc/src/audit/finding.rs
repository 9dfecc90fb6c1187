//! What an audit found wrong, in words.

use crate::model::{Domain, ItemId, Model};
use crate::number::Number;
use crate::odds::{Figure, show};
use lootrt::name_id;

use super::gauge::{Aspect, Subject, Test, Thing};
use super::statistics::Interval;
use super::tally::{Stranger, seen_by_model};
use crate::query::compiled::{Rules, item_name};

/// Of drops, and of parts.
pub(super) const EVERYTHING: [&str; 2] = ["the count of all items together", "the count of all parts together"];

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
        let name = |id| {
            let known = model.items.iter().find(|item| item.id == id).map(|item| item.about.name.to_string());
            known.unwrap_or_else(|| format!("{} (id {id})", item_name(rules, id)))
        };
        let (topic, item, event) = match stranger {
            Stranger::Item { is_part, id } => (as_part(&name(id), is_part), Some(name(id)), "drops".to_owned()),
            Stranger::Member { set, id } => {
                (name(id), Some(name(id)), format!("joins {} without dropping", model[set].about.name))
            }
            Stranger::Property { item, property, value } => {
                let (thing, item) = (thing_name(model, item), model[item.item].about.name.to_string());
                let Some(known) = model.properties.iter().find(|it| name_id(&it.about.name) == property) else {
                    let message = format!("{thing} drops with a property (id {property}) that the rules do not have");
                    return Self { item: Some(item), ..Self::certain(message) };
                };
                let event = match value.map(|value| (value, seen_by_model(model, known.domain, value))) {
                    Some((outside, None)) => format!("= {outside}"),
                    inside => equals(model, known.domain, inside.and_then(|(_, value)| value)),
                };
                (format!("{thing} with {}", known.about.name), Some(item), event + " drops")
            }
            Stranger::State { state, value } => {
                (topic(model, Subject::State(state)).0, None, format!("comes to {value}"))
            }
        };
        Self { message: format!("{topic} {event}, which the rules never allow"), topic, item, surprise: f64::INFINITY }
    }
}

fn as_part(name: &str, is_part: bool) -> String {
    if is_part { format!("the part {name}") } else { name.to_owned() }
}

pub(super) fn thing_name(model: &Model, thing: Thing) -> String {
    as_part(&model[thing.item].about.name, thing.is_part)
}

fn topic(model: &Model, subject: Subject) -> (String, Option<ItemId>) {
    match subject {
        Subject::Item(thing) => (thing_name(model, thing), Some(thing.item)),
        Subject::Marked(thing, property, _) | Subject::Sum(thing, property, _) => {
            (format!("{} with {}", thing_name(model, thing), model[property].about.name), Some(thing.item))
        }
        Subject::Everything { of_parts } => (EVERYTHING[usize::from(of_parts)].to_owned(), None),
        Subject::State(state) => (format!("after the roll, {}", model[state].about.name), None),
        Subject::Size(set) => (format!("after the roll, size({})", model[set].about.name), None),
    }
}

pub(super) fn equals(model: &Model, domain: Domain, value: Option<i64>) -> String {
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
