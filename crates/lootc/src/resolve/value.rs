//! An expression whose type may not be decided yet.
//!
//! `epic` can be a variant of two enums, and `diamond` both an item and a variant. Such a name
//! has a reading for each type, and so does an `if` or a band column made of such names. The place
//! where the value ends up chooses among them.

use std::rc::Rc;

use super::index::Mention;
use crate::model::{Expr, NumberKind, Type};
use crate::source::Span;

pub(super) const PLAIN: Type = Type::Number(NumberKind::Plain);

#[derive(Clone)]
pub(super) struct Value {
    /// Where it is written. A reading's own span may be inside a formula.
    pub span: Span,
    pub literal: Literal,
    readings: Readings,
}

/// A literal 0 or 1 goes with any kind of number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Literal {
    Zero,
    ZeroOrOne,
    No,
}

#[derive(Clone)]
enum Readings {
    One(Reading),
    /// Of different types. A declared name comes before variants.
    Many(Rc<[Reading]>),
}

#[derive(Clone)]
pub(super) struct Reading {
    pub expr: Expr,
    /// What its ambiguous names stand for, if this reading is the one chosen.
    pub mentions: Vec<Mention>,
}

impl Value {
    pub(super) fn new(expr: Expr, span: Span) -> Self {
        Self { span, literal: Literal::No, readings: Readings::One(Reading { expr, mentions: Vec::new() }) }
    }

    /// None if there is no reading.
    pub(super) fn among(mut readings: Vec<Reading>, literal: Literal, span: Span) -> Option<Self> {
        let readings =
            if readings.len() > 1 { Readings::Many(readings.into()) } else { Readings::One(readings.pop()?) };
        Some(Self { span, literal, readings })
    }

    pub(super) fn with_literal(self, literal: Literal) -> Self {
        Self { literal, ..self }
    }

    /// Never empty.
    pub(super) fn readings(&self) -> &[Reading] {
        match &self.readings {
            Readings::One(reading) => std::slice::from_ref(reading),
            Readings::Many(readings) => readings,
        }
    }

    /// The reading that can be used as a `ty`.
    pub(super) fn reading(&self, ty: Type) -> Option<&Reading> {
        self.readings().iter().find(|reading| same_sort(reading.expr.ty(), ty))
    }

    pub(super) fn first(&self) -> &Expr {
        &self.readings()[0].expr
    }

    pub(super) fn map(&self, mut change: impl FnMut(&Expr) -> Expr) -> Self {
        let mut map = |reading: &Reading| Reading { expr: change(&reading.expr), mentions: reading.mentions.clone() };
        let readings = match &self.readings {
            Readings::One(reading) => Readings::One(map(reading)),
            Readings::Many(readings) => Readings::Many(readings.iter().map(map).collect()),
        };
        Self { readings, ..*self }
    }

    /// The value of a name or a call at `span` that stands for this one. A 0 is 0% too, so it
    /// still goes with anything; a 1 behind a name is the slip that the kinds are there to catch.
    pub(super) fn named_at(&self, span: Span) -> Self {
        let literal = if self.literal == Literal::Zero { Literal::Zero } else { Literal::No };
        Self { span, literal, ..self.map(|expr| super::fold::moved(expr, span)) }
    }

    /// Whether it is a plain number that a percentage must not meet.
    pub(super) fn is_plain(&self) -> bool {
        self.literal == Literal::No && self.reading(PLAIN).is_some_and(|reading| reading.expr.ty() == PLAIN)
    }
}

/// Whether two types are the same, but for their kind of number.
pub(super) fn same_sort(a: Type, b: Type) -> bool {
    a == b || matches!((a, b), (Type::Number(_), Type::Number(_)))
}

/// The type of a result that both went into: a percentage if either is, else a fraction if either is.
pub(super) fn joined(a: Type, b: Type) -> Type {
    let kinds = [NumberKind::Percentage, NumberKind::Fraction].map(Type::Number);
    kinds.into_iter().find(|kind| a == *kind || b == *kind).unwrap_or(a)
}
