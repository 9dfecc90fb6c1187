//! The built-in functions.

use super::value::{Literal, PLAIN, Value};
use super::{Resolver, fold};
use crate::model::{Binary, Expr, ExprKind, Model, Type, Unary};
use crate::source::Span;
use crate::syntax::ast;

#[derive(Clone, Copy)]
pub(super) enum Function {
    Extreme(Binary),
    Clamp,
    Rounding(Unary),
    Mod,
    Binomial,
    RoundRandom,
    Chance,
    Size,
}

/// Each built-in function's name, and its parameters as messages and editors show them.
pub(crate) const FUNCTIONS: [(&str, &[&str]); 11] = [
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("clamp", &["value", "least", "most"]),
    ("floor", &["value"]),
    ("ceil", &["value"]),
    ("round", &["value"]),
    ("mod", &["a", "b"]),
    ("binomial", &["tries", "chance"]),
    ("round_random", &["value"]),
    ("chance", &["probability"]),
    ("size", &["set"]),
];

impl Function {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "min" => Self::Extreme(Binary::Min),
            "max" => Self::Extreme(Binary::Max),
            "clamp" => Self::Clamp,
            "floor" => Self::Rounding(Unary::Floor),
            "ceil" => Self::Rounding(Unary::Ceil),
            "round" => Self::Rounding(Unary::Round),
            "mod" => Self::Mod,
            "binomial" => Self::Binomial,
            "round_random" => Self::RoundRandom,
            "chance" => Self::Chance,
            "size" => Self::Size,
            _ => return None,
        })
    }
}

impl Resolver<'_> {
    pub(super) fn function(
        &mut self,
        function: Function,
        name: &str,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Value> {
        let (kind, ty) = match (function, arguments) {
            (Function::Extreme(operator), [_, _, ..]) => {
                let (operands, ty) = self.comparable(arguments, true)?;
                return Some(Value::new(extreme(&self.model, operator, &operands, ty, span), span));
            }
            (Function::Mod, [left, right]) => {
                return Some(Value::new(self.operate(Binary::Mod, left, right, PLAIN, span)?, span));
            }
            (Function::Clamp, [_, _, _]) => {
                let (operands, ty) = self.comparable(arguments, true)?;
                let [value, least, most] = operands.try_into().ok()?;
                (ExprKind::Clamp { value, least, most }, ty)
            }
            (Function::Rounding(operator), [value]) => (ExprKind::Unary(operator, self.number(value)?), PLAIN),
            (Function::RoundRandom, [value]) => (ExprKind::RoundRandom(self.number(value)?), PLAIN),
            (Function::Chance, [chance]) => (ExprKind::Chance(self.chance(chance, Literal::ZeroOrOne)?), Type::Bool),
            (Function::Size, [only]) => {
                let ast::ExprKind::Name(set) = &*only.kind else {
                    self.argument(only)?;
                    return self.not_a_set(only.span, "`size` counts the items in a set, as in `size(owned)`");
                };
                return self.set_size(set, span);
            }
            (Function::Binomial, [tries, chance]) => {
                let (tries, chance) = (self.number(tries), self.chance(chance, Literal::ZeroOrOne));
                (ExprKind::Binomial { tries: tries?, chance: chance? }, PLAIN)
            }
            _ => {
                self.check_only(arguments);
                let (_, parameters) = FUNCTIONS.iter().find(|(known, _)| *known == name)?;
                return self.report(super::arguments::wrong_arguments(name, parameters, arguments.len(), span));
            }
        };
        Some(Value::new(self.node(kind, ty, span), span))
    }
}

/// A balanced tree, so that a long list is not a deep one.
fn extreme(model: &Model, operator: Binary, operands: &[Expr], ty: Type, span: Span) -> Expr {
    if let [only] = operands {
        return only.clone();
    }
    let (left, right) = operands.split_at(operands.len().div_ceil(2));
    let [left, right] = [left, right].map(|half| extreme(model, operator, half, ty, span));
    fold::node(model, ExprKind::Binary(operator, left, right), ty, span)
}
