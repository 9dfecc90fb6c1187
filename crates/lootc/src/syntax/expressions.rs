//! Expressions and patterns, but for their operators.

use super::ast::{Arm, Choice, Expr, ExprKind, Pattern};
use super::layout::{Entry, Level};
use super::node::{Node, Nodes, Rule};
use super::reader::Reader;
use crate::diagnostic::codes;
use crate::source::Span;

pub(super) fn expr(kind: ExprKind, span: Span) -> Expr {
    Expr { kind: Box::new(kind), span }
}

pub(super) fn invalid(span: Span) -> Expr {
    expr(ExprKind::Invalid, span)
}

impl Reader<'_> {
    pub(super) fn lone_expression(&mut self) -> Option<Expr> {
        let entry =
            self.whole_text("there is nothing here to work out", "give a value, such as `1..6` or `25% * 2`")?;
        self.read(&entry, Rule::expression_entry, |reader, parts| reader.expression(&parts.need(Rule::expr)))
    }

    /// The text as one entry. The message is for a text that is empty.
    pub(super) fn whole_text(&mut self, title: &str, help: &str) -> Option<Entry> {
        if self.scanned.tokens.is_empty() {
            self.report.add(self.report.error(codes::SYNTAX, 0..0, title).help(help));
            return None;
        }
        Some(Entry { tokens: 0..self.scanned.tokens.len(), has_colon: false })
    }

    /// An `expr` or a `sum`.
    pub(super) fn expression(&mut self, node: &Node) -> Expr {
        let mut parts = node.parts();
        match parts.next_if(Rule::conditional) {
            Some(conditional) => self.conditional(&conditional),
            None if parts.left() == 1 => self.primary(&parts.take_one()),
            None => self.operators(parts, node.span()),
        }
    }

    /// The expression of a node that has one, such as `where …`.
    pub(super) fn expression_of(&mut self, owner: &Node) -> Expr {
        self.expression(&owner.need(Rule::expr))
    }

    /// The expression of the part that is a `clause`, if there is one.
    pub(super) fn clause(&mut self, parts: &Nodes, clause: Rule) -> Option<Expr> {
        parts.part(clause).map(|clause| self.expression_of(&clause))
    }

    /// Nothing if one has a mistake such as `0,3%`, after which not even their number is known.
    pub(super) fn arguments(&mut self, node: &Node) -> Option<Vec<Expr>> {
        let mistakes = self.report.count();
        Some(self.parenthesised(node)).filter(|_| self.report.count() == mistakes)
    }

    fn parenthesised(&mut self, node: &Node) -> Vec<Expr> {
        let outer = std::mem::replace(&mut self.in_parentheses, true);
        let arguments = node.parts().filter_map(|part| match part.rule() {
            Rule::expr => Some(self.expression(&part)),
            Rule::tag => Some(expr(ExprKind::Tag(self.name(&part)), part.span())),
            _ => None,
        });
        let arguments = arguments.collect();
        self.in_parentheses = outer;
        arguments
    }

    pub(super) fn bounds(&mut self, node: &Node) -> (Expr, Expr) {
        let mut parts = node.parts();
        let [least, _dots, most] = std::array::from_fn(|_| parts.take_one());
        (self.expression(&least), self.expression(&most))
    }

    fn conditional(&mut self, node: &Node) -> Expr {
        let starts: Vec<Span> = node.parts().only(Rule::kw_if).map(|keyword| keyword.span()).collect();
        let built = self.chained(starts.len(), node.span(), |reader| {
            let mut values: Vec<Expr> = node.parts().only(Rule::expr).map(|part| reader.expression(&part)).collect();
            let last = values.pop()?;
            starts.iter().rev().try_fold(last, |otherwise, start| {
                let (then, condition, span) = (values.pop()?, values.pop()?, start.to(otherwise.span));
                Some(expr(ExprKind::If { condition, then, otherwise }, span))
            })
        });
        built.flatten().unwrap_or_else(|| invalid(node.span()))
    }

    pub(super) fn primary(&mut self, node: &Node) -> Expr {
        let kind = match node.rule() {
            Rule::number => self.number(node),
            Rule::reference => self.reference(node.parts()),
            Rule::group => ExprKind::Parenthesised(self.parenthesised(node).remove(0)),
            Rule::kw_item => ExprKind::Item,
            Rule::value_match => ExprKind::Match { value: self.expression_of(node), arms: self.value_arms(node) },
            rule => ExprKind::Bool(rule == Rule::kw_true),
        };
        expr(kind, node.span())
    }

    fn reference(&mut self, mut parts: Nodes) -> ExprKind {
        let name = self.name(&parts.take_one());
        match parts.next() {
            None => ExprKind::Name(name),
            Some(key) if key.rule() == Rule::index => {
                ExprKind::Index { band: name, key: self.parenthesised(&key).remove(0) }
            }
            Some(list) => {
                self.arguments(&list).map_or(ExprKind::Invalid, |arguments| ExprKind::Call { name, arguments })
            }
        }
    }

    fn value_arms(&mut self, node: &Node) -> Vec<Arm<Expr>> {
        let body = |reader: &mut Self, parts: Nodes| reader.expression(&parts.need(Rule::expr));
        self.arms(node, Rule::value_arm_entry, body, |reader, entry| invalid(reader.entry_span(entry)))
    }

    /// The arms of a `match`. One that is refused gets a pattern that is `Invalid`, and the body `refused`.
    pub(super) fn arms<T>(
        &mut self,
        node: &Node,
        rule: Rule,
        body: impl Fn(&mut Self, Nodes) -> T,
        refused: impl Fn(&mut Self, &Entry) -> T,
    ) -> Vec<Arm<T>> {
        let mut arms = Vec::new();
        self.each_inside(node.need(Rule::braces).brace(), Level::Block, |reader, entry| {
            let arm = reader.read(entry, rule, |reader, mut parts| {
                let [pattern, _colon] = std::array::from_fn(|_| parts.take_one());
                Arm { pattern: reader.pattern(&pattern), body: body(reader, parts) }
            });
            arms.push(arm.unwrap_or_else(|| {
                let span = reader.entry_span(entry);
                Arm {
                    pattern: Pattern { choices: vec![Choice::Value(invalid(span))], span },
                    body: refused(reader, entry),
                }
            }));
        });
        arms
    }

    pub(super) fn pattern(&mut self, node: &Node) -> Pattern {
        let choices = node.parts().only(Rule::choice).map(|choice| self.choice(choice.parts())).collect();
        Pattern { choices, span: node.span() }
    }

    fn choice(&mut self, mut parts: Nodes) -> Choice {
        let least = self.expression(&parts.take_one());
        match parts.next() {
            None => Choice::Value(self.not_a_dashed_range(least, true)),
            Some(_) => Choice::Range { least, most: parts.next().map(|most| self.expression(&most)) },
        }
    }
}
