//! Conditions and numbers as text, with no more parentheses than they need.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::number::Number;

use super::Writer;
use crate::import::minecraft::rules::{Condition, Domain, Input, Name, Operator, Quantity, Shape, Test};
use crate::import::writer;

/// How tightly an expression holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    If,
    Range,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Signed,
}

fn fitted((text, precedence): (String, Precedence), needed: Precedence) -> String {
    if precedence < needed { format!("({text})") } else { text }
}

fn literal(value: &Number, text: String) -> (String, Precedence) {
    let precedence = if !value.is_int() && text.contains('/') { Precedence::Product } else { Precedence::Signed };
    (text, precedence)
}

/// As a percentage, unless the fraction is the shorter to read.
fn chance(value: &Number) -> String {
    let (percent, fraction) = (crate::text::number::show_chance(value), value.to_string());
    if value.is_int() || percent.len() <= fraction.len().max(5) { percent } else { fraction }
}

impl Writer<'_> {
    pub(super) fn quantity(&mut self, quantity: &Quantity, needed: Precedence) -> String {
        let written = match &*quantity.shape {
            Shape::Plain(value) => literal(value, value.to_string()),
            Shape::Percent(value) => literal(value, chance(value)),
            Shape::Input(input) => (self.mentions.input(input, None), Precedence::Signed),
            Shape::Local(name) => (name.to_string(), Precedence::Signed),
            Shape::Binary(Operator::Multiply, [sign, size])
                if sign.is(-1) && matches!(*size.shape, Shape::Input(_)) =>
            {
                (format!("-{}", self.quantity(size, Precedence::Signed)), Precedence::Signed)
            }
            Shape::Binary(operator, operands) => self.binary(*operator, operands),
            Shape::BuiltIn(name, arguments) => (self.call(name, arguments), Precedence::Signed),
            Shape::Formula(formula, arguments) => {
                self.define(&formula.name, &formula.doc, &formula.parameters, |writer| {
                    writer.quantity(&formula.body, Precedence::If)
                });
                (self.call(&formula.name, arguments), Precedence::Signed)
            }
            Shape::If(..) if let Some(text) = self.as_match(quantity) => (text, Precedence::If),
            Shape::If(condition, [then, otherwise]) => {
                let (condition, then) =
                    (self.condition(condition, Precedence::Or), self.quantity(then, Precedence::Range));
                (
                    format!("if {condition} then {then} else {}", self.quantity(otherwise, Precedence::If)),
                    Precedence::If,
                )
            }
            Shape::ByLevel(level, arms) => (self.by_level(level, arms), Precedence::If),
        };
        fitted(written, needed)
    }

    fn binary(&mut self, operator: Operator, [left, right]: &[Quantity; 2]) -> (String, Precedence) {
        let (sign, precedence, needs) = match operator {
            Operator::Add => (" + ", Precedence::Sum, [Precedence::Sum, Precedence::Sum]),
            Operator::Subtract => (" - ", Precedence::Sum, [Precedence::Sum, Precedence::Product]),
            Operator::Multiply => (" * ", Precedence::Product, [Precedence::Product, Precedence::Product]),
            Operator::Divide => (" / ", Precedence::Product, [Precedence::Product, Precedence::Signed]),
            Operator::Range => ("..", Precedence::Range, [Precedence::Signed, Precedence::Signed]),
        };
        (format!("{}{sign}{}", self.quantity(left, needs[0]), self.quantity(right, needs[1])), precedence)
    }

    fn call(&mut self, name: &str, arguments: &[Quantity]) -> String {
        let arguments: Vec<_> = arguments.iter().map(|argument| self.quantity(argument, Precedence::If)).collect();
        if arguments.is_empty() { name.to_owned() } else { format!("{name}({})", arguments.join(", ")) }
    }

    /// A run of `if`s that each ask for one value of a numbered state, as a `match`.
    fn as_match(&mut self, mut rest: &Quantity) -> Option<String> {
        let mut subject = None;
        let mut arms = BTreeMap::new();
        while let Shape::If(Condition::Input(input, test @ Test::Within(value, most)), [then, otherwise]) = &*rest.shape
            && value == most
            && input.domain == Domain::Counter
            && *subject.get_or_insert(input) == input
        {
            arms.entry(value).or_insert((test, then));
            rest = otherwise;
        }
        let subject = subject.filter(|_| arms.len() > 1)?;
        let mut text = format!("match {} {{ ", subject.name);
        for (value, (test, then)) in arms {
            self.mentions.input(subject, Some(test));
            text += &format!("{value}: {}, ", self.quantity(then, Precedence::Range));
        }
        Some(format!("{text}else: {} }}", self.quantity(rest, Precedence::Range)))
    }

    fn by_level(&mut self, level: &Quantity, arms: &[Quantity]) -> String {
        let mut text = format!("match {} {{\n", self.quantity(level, Precedence::Or));
        for (index, arm) in arms.iter().enumerate() {
            let and_up = if index + 1 == arms.len() { ".." } else { "" };
            text += &format!("  {index}{and_up}: {}\n", self.quantity(arm, Precedence::Range));
        }
        text + "}"
    }

    pub(super) fn condition(&mut self, condition: &Condition, needed: Precedence) -> String {
        let mut joined = |parts: &[Condition], word: &str| {
            parts.iter().map(|part| self.condition(part, Precedence::Not)).collect::<Vec<_>>().join(word)
        };
        let written = match condition {
            Condition::All(parts) => (joined(parts, " and "), Precedence::And),
            Condition::Any(parts) => (joined(parts, " or "), Precedence::Or),
            Condition::Always => ("true".to_owned(), Precedence::Signed),
            Condition::Never => ("false".to_owned(), Precedence::Signed),
            Condition::Input(input, test) => self.test(input, test, true),
            Condition::Local(name) => (name.to_string(), Precedence::Signed),
            Condition::Chance(chance) => {
                (format!("chance({})", self.quantity(chance, Precedence::If)), Precedence::Signed)
            }
            Condition::AtLeast(sides) => {
                let [value, least] = sides.each_ref().map(|side| self.quantity(side, Precedence::Sum));
                (format!("{value} >= {least}"), Precedence::Comparison)
            }
            Condition::Not(inner) => match &**inner {
                Condition::Input(input, test) => self.test(input, test, false),
                _ => (format!("not {}", self.condition(inner, Precedence::Signed)), Precedence::Not),
            },
            Condition::Named(name, doc, inner) => {
                self.define(name, doc, &[], |writer| writer.wrapped(inner));
                (name.to_string(), Precedence::Signed)
            }
        };
        fitted(written, needed)
    }

    /// A tag's many members, a few to a line. Long runs of `or` are bracketed so as not to nest deeply.
    fn wrapped(&mut self, condition: &Condition) -> String {
        const RUN: usize = 64;
        let mut parts: Vec<_> = condition.children().iter().map(|part| self.condition(part, Precedence::Not)).collect();
        let run = |parts: &[String]| parts.chunks(3).map(|line| line.join(" or ")).collect::<Vec<_>>().join(" or\n  ");
        while parts.len() > RUN {
            parts = parts.chunks(RUN).map(|parts| format!("({})", run(parts))).collect();
        }
        run(&parts)
    }

    fn test(&mut self, input: &Rc<Input>, test: &Test, holds: bool) -> (String, Precedence) {
        let name = self.mentions.input(input, Some(test));
        let (lowest, highest) = input.domain.ends();
        let (signs, value) = match *test {
            Test::Set if holds => return (name, Precedence::Signed),
            Test::Set => return (format!("not {name}"), Precedence::Not),
            Test::Is(ref variant) => (["!=", "=="], self.variant(&input.name, variant)),
            Test::Within(least, most) if least == most => (["!=", "=="], least.to_string()),
            Test::Within(1, most) if (lowest, most) == (0, highest) => (["==", ">"], "0".to_owned()),
            Test::Within(least, most) if most == highest => (["<", ">="], least.to_string()),
            Test::Within(least, most) if least == lowest => ([">", "<="], most.to_string()),
            Test::Within(least, most) if holds => {
                return (format!("{name} in {least}..{most}"), Precedence::Comparison);
            }
            Test::Within(least, most) => return (format!("not ({name} in {least}..{most})"), Precedence::Not),
        };
        (format!("{name} {} {value}", signs[usize::from(holds)]), Precedence::Comparison)
    }

    /// With its enum's name if the bare word could mean something else.
    pub(super) fn variant(&self, of: &str, variant: &str) -> String {
        writer::variant(of, variant, self.items.contains(variant) || self.names.is_taken(variant))
    }

    fn define(&mut self, name: &Name, doc: &str, parameters: &[Name], body: impl FnOnce(&mut Self) -> String) {
        if !self.mentions.formulas.contains_key(name) {
            let parameters = if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
            let text = writer::documented(doc, &format!("formula {name}{parameters} = {}", body(self)));
            self.mentions.formulas.insert(name.clone(), text);
        }
    }
}
