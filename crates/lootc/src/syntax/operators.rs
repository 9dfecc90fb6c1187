//! Precedence, and the ranges that could be read two ways.

use super::ast::{Comparison, Expr, ExprKind, Operator};
use super::expressions::{expr, invalid};
use super::node::{Node, Nodes, Rule};
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Or,
    And,
    Not,
    Compare,
    Range,
    Sum,
    Product,
    Negate,
    Power,
}

#[derive(Clone, Copy)]
enum Infix {
    Binary(Operator),
    In,
    Dots,
}

pub(super) fn comparison(sign: &str) -> Comparison {
    match sign {
        "==" => Comparison::Equal,
        "!=" => Comparison::NotEqual,
        "<" => Comparison::Less,
        "<=" => Comparison::AtMost,
        ">" => Comparison::Greater,
        _ => Comparison::AtLeast,
    }
}

/// What a sign does, how tightly it binds, and the loosest that its right side may be.
fn infix(sign: &str) -> (Infix, Binding, Binding) {
    match sign {
        "or" => (Infix::Binary(Operator::Or), Binding::Or, Binding::And),
        "and" => (Infix::Binary(Operator::And), Binding::And, Binding::Not),
        "in" => (Infix::In, Binding::Compare, Binding::Sum),
        ".." | "–" => (Infix::Dots, Binding::Range, Binding::Sum),
        "+" => (Infix::Binary(Operator::Add), Binding::Sum, Binding::Product),
        "-" | "−" => (Infix::Binary(Operator::Subtract), Binding::Sum, Binding::Product),
        "*" => (Infix::Binary(Operator::Multiply), Binding::Product, Binding::Negate),
        "/" => (Infix::Binary(Operator::Divide), Binding::Product, Binding::Negate),
        "^" => (Infix::Binary(Operator::Power), Binding::Power, Binding::Negate),
        _ => (Infix::Binary(Operator::Compare(comparison(sign))), Binding::Compare, Binding::Range),
    }
}

impl Reader<'_> {
    /// A flat chain of operands and operators.
    pub(super) fn operators(&mut self, mut parts: Nodes, span: Span) -> Expr {
        let is_link = |node: &Node| matches!(node.rule(), Rule::operator | Rule::arithmetic | Rule::prefix | Rule::dot);
        let links = parts.clone().filter(is_link).count();
        self.chained(links, span, |reader| reader.climb(&mut parts, Binding::Or)).unwrap_or_else(|| invalid(span))
    }

    fn climb(&mut self, parts: &mut Nodes, loosest: Binding) -> Expr {
        let mut left = self.operand(parts);
        while let Some(sign) = parts.clone().next() {
            let (infix, binding, right_binding) = infix(sign.text());
            if binding < loosest {
                break;
            }
            parts.next();
            let right = self.climb(parts, right_binding);
            left = match infix {
                Infix::Binary(operator) => self.binary(operator, left, right),
                Infix::Dots => self.range(left, &sign, right),
                Infix::In => self.within(left, right, parts),
            };
        }
        left
    }

    fn operand(&mut self, parts: &mut Nodes) -> Expr {
        let first = parts.take_one();
        if first.rule() != Rule::prefix {
            return self.suffixed(&first, parts);
        }
        let is_not = first.text() == "not";
        let inner = self.climb(parts, if is_not { Binding::Not } else { Binding::Negate });
        let span = first.span().to(inner.span);
        expr(if is_not { ExprKind::Not(inner) } else { ExprKind::Negate(inner) }, span)
    }

    fn suffixed(&mut self, primary: &Node, parts: &mut Nodes) -> Expr {
        let mut value = self.primary(primary);
        while let Some(Rule::dot | Rule::kw_has) = parts.peek() {
            let is_field = parts.take_one().rule() == Rule::dot;
            let name = self.name(&parts.take_one());
            let span = value.span.to(name.span);
            let kind =
                if is_field { ExprKind::Field { of: value, name } } else { ExprKind::Has { item: value, tag: name } };
            value = expr(kind, span);
        }
        if parts.next_if(Rule::kw_holds).is_some() {
            let held = parts.take_one();
            let parts = Box::new(self.item_scope(&held.part(Rule::items).unwrap_or_else(|| held.clone())));
            let span = value.span.to(held.span());
            value = expr(ExprKind::Holds { drop: value, parts }, span);
        }
        value
    }

    fn refuse(&mut self, mistake: Diagnostic) -> Expr {
        let span = mistake.primary.span;
        self.report.add(mistake);
        invalid(span)
    }

    fn binary(&mut self, operator: Operator, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        if let Operator::Compare(_) = operator
            && let Some(mistake) = self.bad_comparison(&left, &right)
        {
            return self.refuse(mistake);
        }
        expr(ExprKind::Binary { operator, left, right }, span)
    }

    fn bad_comparison(&self, left: &Expr, right: &Expr) -> Option<Diagnostic> {
        let span = left.span.to(right.span);
        if let ExprKind::Binary { operator: Operator::Compare(_), right: middle, .. }
        | ExprKind::In { value: middle, .. } = &*left.kind
        {
            let (end, again) = (Span { start: left.span.end, ..left.span }, self.source(middle.span));
            let mistake = Diagnostic::new(codes::SYNTAX, span, "comparisons cannot be chained");
            return Some(mistake.fix("join them with `and`", end, format!(" and {again}")));
        }
        let range = [left, right].into_iter().find(|side| matches!(*side.kind, ExprKind::Range { .. }))?.span;
        let mistake = Diagnostic::new(codes::AMBIGUOUS_RANGE, span, "a range next to a comparison needs parentheses")
            .note("to test whether a value lies in a range, write `value in 1..3`");
        Some(mistake.fix("to draw a number and compare that", range, format!("({})", self.source(range))))
    }

    /// `least` was read already; the rest of the range follows, unless it is the name of a set.
    fn within(&mut self, value: Expr, least: Expr, parts: &mut Nodes) -> Expr {
        if !parts.clone().next().is_some_and(|sign| matches!(infix(sign.text()).0, Infix::Dots)) {
            let span = value.span.to(least.span);
            if let ExprKind::Name(set) = &*least.kind {
                return match self.bad_comparison(&value, &least) {
                    Some(mistake) => self.refuse(mistake),
                    None => expr(ExprKind::InSet { item: value, set: set.clone() }, span),
                };
            }
            let mistake = Diagnostic::new(codes::SYNTAX, span, "`in` needs a range after it");
            if let (ExprKind::Number { .. }, ExprKind::Number { .. }) = (&*value.kind, &*least.kind) {
                let fraction = format!("{}/{}", self.source(value.span), self.source(least.span));
                return self.refuse(mistake.fix("for a chance, write a fraction", span, fraction));
            }
            return self.refuse(mistake.help("write both ends with no parentheses around them: `level in 10..19`"));
        }
        parts.next();
        let most = self.climb(parts, Binding::Sum);
        let span = value.span.to(most.span);
        match self.bad_comparison(&value, &most) {
            Some(mistake) => self.refuse(mistake),
            None => expr(ExprKind::In { value, least, most }, span),
        }
    }

    fn range(&mut self, least: Expr, dots: &Node, most: Expr) -> Expr {
        let (span, sign) = (least.span.to(most.span), dots.span());
        // Word processors turn a minus between spaces into an en dash.
        let could_subtract = dots.text() == "–"
            && least.span.end < sign.start
            && ![&least, &most].iter().all(|end| matches!(*edge_operand(end, true).kind, ExprKind::Number { .. }));
        if could_subtract {
            let mistake = Diagnostic::new(codes::AMBIGUOUS_RANGE, span, "this dash could be a range or a minus");
            return self.refuse(mistake.fix("for a range", sign, "..").fix("to subtract", sign, "-"));
        }
        if is_range_end(&least) && is_range_end(&most) {
            return expr(ExprKind::Range { least, most }, span);
        }
        if matches!(*least.kind, ExprKind::Range { .. }) {
            return self.refuse(Diagnostic::new(codes::SYNTAX, span, "a range has only two ends"));
        }
        let inner = edge_operand(&least, true).span.to(edge_operand(&most, false).span);
        let end = |end: &Expr| match self.source(end.span) {
            written if is_range_end(end) => written.to_owned(),
            written => format!("({written})"),
        };
        let mistake = Diagnostic::new(codes::AMBIGUOUS_RANGE, span, "a range next to arithmetic can be read two ways")
            .fix("to draw first, then do the arithmetic", inner, format!("({})", self.source(inner)))
            .fix("to work out the ends first", span, format!("{}..{}", end(&least), end(&most)));
        self.refuse(mistake)
    }

    /// Refuses `4-14` where a designer may well mean `4..14`: with spaces too, if `even_spaced`.
    pub(super) fn not_a_dashed_range(&mut self, value: Expr, even_spaced: bool) -> Expr {
        let ExprKind::Binary { operator: Operator::Subtract, left, right } = &*value.kind else { return value };
        let (ExprKind::Number { value: least, .. }, ExprKind::Number { value: most, .. }) = (&*left.kind, &*right.kind)
        else {
            return value;
        };
        let written = self.source(value.span);
        if least > most || !even_spaced && written.contains(char::is_whitespace) {
            return value;
        }
        let range = format!("{}..{}", self.source(left.span), self.source(right.span));
        let mistake =
            Diagnostic::new(codes::AMBIGUOUS_RANGE, value.span, format!("`{written}` is a subtraction, not a range"))
                .label(format!("this comes to {}", crate::text::number::show(&(least - most))));
        self.refuse(mistake.fix("write a range with two dots", value.span, range))
    }
}

fn is_range_end(end: &Expr) -> bool {
    match &*end.kind {
        ExprKind::Negate(inner) => is_range_end(inner),
        ExprKind::Binary { .. } | ExprKind::Range { .. } | ExprKind::Not(_) => false,
        _ => true,
    }
}

/// The operand at the right or the left edge of some arithmetic.
fn edge_operand(value: &Expr, rightmost: bool) -> &Expr {
    match &*value.kind {
        ExprKind::Binary { left, right, .. } => edge_operand(if rightmost { right } else { left }, rightmost),
        _ => value,
    }
}
