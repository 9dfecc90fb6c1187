//! Moves every span of a tree. The patterns name every field, so that a new one cannot be missed.

use super::ast::*;
use crate::diagnostic::{Diagnostic, Fix, Label};
use crate::source::Span;

pub(super) trait Shift {
    /// By so many bytes.
    fn shift(&mut self, by: i32);
}

impl Shift for Span {
    fn shift(&mut self, by: i32) {
        (self.start, self.end) = (self.start.wrapping_add_signed(by), self.end.wrapping_add_signed(by));
    }
}

impl<T: Shift> Shift for Vec<T> {
    fn shift(&mut self, by: i32) {
        self.iter_mut().for_each(|each| each.shift(by));
    }
}

impl<T: Shift> Shift for Option<T> {
    fn shift(&mut self, by: i32) {
        self.iter_mut().for_each(|each| each.shift(by));
    }
}

impl<T: Shift> Shift for Box<T> {
    fn shift(&mut self, by: i32) {
        T::shift(self, by);
    }
}

impl<A: Shift, B: Shift> Shift for (A, B) {
    fn shift(&mut self, by: i32) {
        self.0.shift(by);
        self.1.shift(by);
    }
}

/// Each shape of a type, with the fields that hold spans.
macro_rules! shift {
    ($($ty:ty { $($shape:pat => [$($field:ident),*]),* $(,)? })*) => {$(
        impl Shift for $ty {
            fn shift(&mut self, by: i32) {
                match self {
                    $($shape => { $($field.shift(by);)* })*
                }
            }
        }
    )*};
}

shift! {
    Diagnostic { Self { primary, related, fixes, .. } => [primary, related, fixes] }
    Label { Self { span, text: _ } => [span] }
    Fix { Self { span, title: _, replacement: _ } => [span] }
    Name { Self { span, text: _ } => [span] }
    Text { Self { span, text: _ } => [span] }
    Declaration { Self { kind, span, doc: _ } => [kind, span] }
    DeclarationKind {
        Self::Enum { name, variants } => [name, variants],
        Self::Rarity { keyword, tiers } => [keyword, tiers],
        Self::Tags(names) | Self::Invalid { names } => [names],
        Self::Property(it) | Self::Input(it) | Self::State(it) => [it],
        Self::Items(it) => [it],
        Self::Require(it) => [it],
        Self::Formula(it) => [it],
        Self::Band(it) => [it],
        Self::Table(it) => [it],
        Self::Assert(it) => [it],
        Self::Patch(it) => [it],
    }
    Variant { Self { name, id, weight, doc: _ } => [name, id, weight] }
    Variable { Self { name, ty, default } => [name, ty, default] }
    Type { Self::Named(it) => [it], Self::Set(it) => [it], Self::Range { least, most } => [least, most] }
    Item { Self { name, label, tags, opens, properties } => [name, label, tags, opens, properties] }
    Formula { Self { name, parameters, body } => [name, parameters, body] }
    Parameter { Self { name, is_state: _ } => [name] }
    Band { Self { name, key, columns, rows, damaged: _ } => [name, key, columns, rows] }
    BandRow { Self { pattern, cells, span } => [pattern, cells, span] }
    Table { Self { name, parameters, label, tags, body, private: _ } => [name, parameters, label, tags, body] }
    Block { Self { lines, span } => [lines, span] }
    Line { Self { odds, action, action_span, condition, span, scales } => [odds, action, action_span, condition, span, scales] }
    Scale { Self { by, span, stops_at_certain: _ } => [by, span] }
    Odds { Self::Value(it) | Self::Weight(it) => [it], Self::Rest(it) => [it] }
    Action {
        Self::Let { name, value } | Self::Set { state: name, value } => [name, value],
        Self::SetProperty { property, value } => [property, value],
        Self::Drop { item, count, with } => [item, count, with],
        Self::Nothing => [],
        Self::Block(it) | Self::First(it) => [it],
        Self::Roll { table, arguments, with } => [table, arguments, with],
        Self::Repeat { times: count, body } | Self::Limit { most: count, body } => [count, body],
        Self::Pick { times, distinct, rows } => [times, distinct, rows],
        Self::PickFrom(it) => [it],
        Self::If { branches, otherwise } => [branches, otherwise],
        Self::Match { value, arms } => [value, arms],
        Self::Try { times, body, otherwise } => [times, body, otherwise],
        Self::Distinct { memory, body } => [memory, body],
        Self::EmptySet(it) => [it],
        Self::Invalid { binds } => [binds],
    }
    Memory { Self::Block { tag, by: key } => [tag, key], Self::Set(it) => [it] }
    PickFrom { Self { times, distinct, items, weight, count, with } => [times, distinct, items, weight, count, with] }
    Items { Self { scope, filter, span } => [scope, filter, span] }
    ItemScope { Self::Named(it) | Self::Tagged(it) => [it], Self::All => [] }
    Arm<Line> { Self { pattern, body } => [pattern, body] }
    Arm<Expr> { Self { pattern, body } => [pattern, body] }
    Pattern { Self { choices, span } => [choices, span] }
    Choice { Self::Value(it) => [it], Self::Range { least, most } => [least, most] }
    Expr { Self { kind, span } => [kind, span] }
    ExprKind {
        Self::Number { value: _, percent: _ } | Self::Bool(_) | Self::Item | Self::Text(_) | Self::Invalid => [],
        Self::Name(it) | Self::Tag(it) => [it],
        Self::Field { of: expr, name } | Self::Index { band: name, key: expr } => [expr, name],
        Self::Has { item, tag: name } | Self::InSet { item, set: name } => [item, name],
        Self::Call { name, arguments } => [name, arguments],
        Self::Holds { drop, parts } => [drop, parts],
        Self::PickItem { items, weight } => [items, weight],
        Self::Parenthesised(it) | Self::Negate(it) | Self::Not(it) => [it],
        Self::Binary { left, right, operator: _ } | Self::Range { least: left, most: right } => [left, right],
        Self::In { value, least, most } => [value, least, most],
        Self::If { condition, then, otherwise } => [condition, then, otherwise],
        Self::Match { value, arms } => [value, arms],
    }
    Assertion { Self { name, claim, when } => [name, claim, when] }
    Claim {
        Self::Never { items, tables } | Self::Always { items, tables } => [items, tables],
        Self::Obtainable { items, tables } => [items, tables],
        Self::Measure { items, weight, tables, expected, long_run: _, measure: _ } => [items, weight, tables, expected],
        Self::Wait { statistic, goal, tables, expected } => [statistic, goal, tables, expected],
        Self::That(it) => [it],
    }
    Statistic { Self::Measure(_, it) => [it], Self::Share(it) => [it] }
    Goal { Self { terms } => [terms] }
    GoalTerm { Self { items, count, span, each: _ } => [items, count, span] }
    Tables { Self::Named(it) | Self::Tagged(it) => [it] }
    Expected { Self::Compare(_, it) => [it], Self::Within { least, most } => [least, most] }
    Patch {
        Self::Table { name, edits } | Self::Tables { tag: name, edits } => [name, edits],
        Self::Item(it) => [it],
        Self::Formula(it) => [it],
        Self::Band(it) => [it],
        Self::Assert(it) => [it],
    }
    Edit { Self { kind, span } => [kind, span] }
    EditKind {
        Self::Scale { target, by: factor } => [target, factor],
        Self::Replace { target, lines } | Self::AddBeside { target, lines } => [target, lines],
        Self::ReplaceAll(it) | Self::Add(it) => [it],
        Self::Remove(it) => [it],
        Self::Invalid => [],
    }
    Target { Self::Item(it) | Self::Roll(it) | Self::Tagged(it) => [it], Self::All(it) => [it] }
}
