//! Lines as text.

use crate::number::Number;
use crate::syntax::quote_table_name;

use super::Writer;
use super::expression::Precedence;
use super::shapes::Body;
use crate::import::minecraft::rules::{Action, Condition, Line, Quantity, Setting, Table, Value};
use crate::import::writer::{self, braces};

/// The most chances that are multiplied into one line's odds, which keeps the fraction small.
const FACTORS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// Chances before lines that add up to 100% would be taken for a mistaken `pick`, so there they
    /// are written as conditions.
    Block {
        adds_up: bool,
    },
    First,
    Pick {
        shows_weights: bool,
    },
}

impl Writer<'_> {
    pub(super) fn body(&mut self, table: &Table) -> Body {
        let template = self.block(&table.lines);
        Body { template, items: self.slots.take() }
    }

    fn block(&mut self, lines: &[Line]) -> String {
        let fixed = |line: &Line| match split(&line.when) {
            (Some(chance), Condition::Always) => chance.constant().cloned(),
            _ => None,
        };
        let total = lines.iter().filter_map(fixed).fold(Number::ZERO, |total, chance| total + chance);
        self.lines(lines, Within::Block { adds_up: total == Number::ONE })
    }

    fn lines(&mut self, lines: &[Line], within: Within) -> String {
        lines.iter().map(|line| self.line(line, within)).collect::<Vec<_>>().join("\n")
    }

    fn line(&mut self, line: &Line, within: Within) -> String {
        let (odds, condition) = match (within, &line.weight) {
            (Within::Pick { shows_weights: true }, Some(weight)) => {
                let word = if weight.constant().is_some() { "" } else { "weight " };
                (Some(format!("{word}{}", self.quantity(weight, Precedence::Or))), line.when.clone())
            }
            (Within::Pick { .. } | Within::Block { adds_up: true }, _) => (None, line.when.clone()),
            _ => {
                let (odds, rest) = split(&line.when);
                (odds.map(|odds| self.quantity(&odds, Precedence::Or)), rest)
            }
        };
        let bare = writer::Line::new(odds, self.action(&line.action));
        if condition == Condition::Always {
            return bare.to_string();
        }
        let condition = self.condition(&condition, Precedence::Or);
        match line.action {
            // A condition is easy to miss at the end of a long block.
            _ if !matches!(within, Within::Block { .. }) || !bare.action.contains('\n') => {
                writer::Line { condition: Some(condition), ..bare }.to_string()
            }
            Action::Block(_) if bare.odds.is_none() => writer::when(&condition, &bare.action),
            _ => writer::when(&condition, &braces(&bare.to_string())),
        }
    }

    fn action(&mut self, action: &Action) -> String {
        match action {
            Action::Let(name, value) => format!("let {name} = {}", self.value(value, "")),
            Action::Drop { item, count, with } => {
                let count = self.times(count);
                writer::drop(&self.slots.mark(item), &count) + &self.with(with)
            }
            Action::Nothing => writer::NOTHING.to_owned(),
            Action::Roll(table) => writer::roll(&quote_table_name(table.as_str())),
            Action::Block(lines) => braces(&self.block(lines)),
            Action::First(lines) => writer::first(&self.lines(lines, Within::First)),
            Action::Repeat(times, lines) => writer::repeat(&self.times(times), &self.block(lines)),
            Action::Pick(times, rows) => {
                let shows_weights = rows.iter().any(|row| row.weight.as_ref().is_some_and(|weight| !weight.is(1)));
                writer::pick(&self.times(times), &self.lines(rows, Within::Pick { shows_weights }))
            }
        }
    }

    fn times(&mut self, times: &Quantity) -> String {
        if times.is(1) { "1".to_owned() } else { self.quantity(times, Precedence::Range) }
    }

    fn with(&mut self, settings: &[Setting]) -> String {
        let mut lines = Vec::new();
        for setting in settings {
            self.mentions.setting(setting);
            let (name, _) = setting.property.name_and_doc();
            let mut line = format!("{name} = {}", self.value(&setting.value, name));
            if setting.when != Condition::Always {
                line += &format!(" if {}", self.condition(&setting.when, Precedence::Or));
            }
            lines.push(line);
        }
        if lines.is_empty() { String::new() } else { format!(" with {{ {} }}", lines.join(", ")) }
    }

    fn value(&mut self, value: &Value, property: &str) -> String {
        match value {
            Value::Number(number) => {
                self.quantity(number, if property.is_empty() { Precedence::If } else { Precedence::Range })
            }
            Value::Truth(condition) => self.condition(condition, Precedence::If),
            Value::Variant(variant) => self.variant(property, variant),
        }
    }
}

/// Splits a condition into the odds before a line and what is left for after it.
fn split(when: &Condition) -> (Option<Quantity>, Condition) {
    let (mut chances, mut rest) = (Vec::new(), Vec::new());
    for part in when.conjuncts() {
        match part {
            Condition::Chance(chance) if chances.len() < FACTORS => chances.push(chance.clone()),
            _ => rest.push(part.clone()),
        }
    }
    (chances.into_iter().reduce(|product, chance| product * chance), Condition::all(rest))
}
