//! Expressions and their operators.

use super::scope::Let;
use super::types::PERCENTAGE;
use super::value::{Literal, PLAIN, Value, joined};
use super::{Resolver, fold};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::EXPANDED_DEPTH;
use crate::model::{Binary, Comparison, Expr, ExprKind, NumberKind, Type, Unary};
use crate::number::{self, Number, truth};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Written, Name, Operator};

impl Resolver<'_> {
    /// None if it has a mistake, which is reported, or depends on a parameter on trial.
    pub(super) fn value(&mut self, expr: &ast::Expr) -> Option<Value> {
        self.value_for(expr, None)
    }

    /// `expected` only helps to word the message for an unknown name.
    pub(super) fn value_for(&mut self, expr: &ast::Expr, expected: Option<Type>) -> Option<Value> {
        let value = self.step(expr.span, |this| this.operation(expr, expected))?;
        if value.first().depth() > EXPANDED_DEPTH {
            return self.too_deep(expr.span);
        }
        // Long numbers and many readings take more than their share of time and memory.
        let extra =
            value.first().as_constant().map_or(0, |value| number::bits(value) / 64) + value.readings().len() - 1;
        if extra > 0 && !self.reporter.uses.is_empty() {
            self.spend(extra, expr.span)?;
        }
        Some(value)
    }

    fn operation(&mut self, expr: &ast::Expr, expected: Option<Type>) -> Option<Value> {
        let span = expr.span;
        let built = match &*expr.kind {
            Written::Number { value, percent } => return Some(literal(value, *percent, span)),
            Written::Name(name) => return self.name(name, expected),
            Written::Field { of, name } => return self.field(of, name, span),
            Written::Index { band, key } => return self.band_row(band, key, span),
            Written::Call { name, arguments } => return self.call(name, arguments, span),
            Written::Match { value, arms } => return self.match_value(value, arms, expected, span),
            Written::Parenthesised(inner) => return self.value_for(inner, expected),
            Written::If { condition, then, otherwise } => {
                let condition = self.condition(condition);
                let (then, otherwise) = (self.value_for(then, expected), self.value_for(otherwise, expected));
                let (condition, then, otherwise) = (condition?, then?, otherwise?);
                return self.one_of(&[&then, &otherwise], span, |branches| ExprKind::If {
                    condition: condition.clone(),
                    then: branches[0].clone(),
                    otherwise: branches[1].clone(),
                });
            }
            Written::Bool(holds) => Expr::constant(truth(*holds), Type::Bool, span),
            Written::Item => self.item_in_hand(span)?,
            Written::Has { item, tag } => {
                let (item, tag) = (self.typed(item, Type::Item), self.tag(tag));
                self.node(ExprKind::ItemHasTag { item: item?, tag: tag? }, Type::Bool, span)
            }
            Written::Holds { drop, parts } => self.holds(drop, parts, span)?,
            Written::InSet { item, set } => self.in_set(item, set, span)?,
            Written::PickItem { items, weight } => self.pick_item(items, weight, span)?,
            Written::Tag(tag) => return self.tag(tag).and_then(|_| self.misplaced_tag(span)),
            Written::Text(text) => return self.misplaced_text(text, expected, span),
            Written::Negate(operand) => self.unary(Unary::Negate, operand, PLAIN, span)?,
            Written::Not(operand) => self.unary(Unary::Not, operand, Type::Bool, span)?,
            Written::Binary { operator, left, right } => self.binary(*operator, left, right, span)?,
            Written::In { value, least, most } => self.within(value, least, most, span)?,
            Written::Range { least, most } => self.range(least, most, span)?,
            Written::Invalid => {
                self.saw_invalid = true;
                return None;
            }
        };
        Some(Value::new(built, span))
    }

    pub(super) fn node(&self, kind: ExprKind, ty: Type, span: Span) -> Expr {
        fold::node(&self.model, kind, ty, span)
    }

    fn unary(&mut self, operator: Unary, operand: &ast::Expr, sort: Type, span: Span) -> Option<Expr> {
        let operand = self.typed(operand, sort)?;
        let ty = operand.ty();
        Some(self.node(ExprKind::Unary(operator, operand), ty, span))
    }

    fn range(&mut self, least: &ast::Expr, most: &ast::Expr, span: Span) -> Option<Expr> {
        // `5%..10%` looks like a random chance.
        let is_part =
            |end: &ast::Expr| matches!(&*end.kind, Written::Number { value, percent: true } if !value.is_int());
        if is_part(least) || is_part(most) {
            let diagnostic = Diagnostic::new(codes::WRONG_TYPE, span, "a range draws a whole number, not a percentage");
            return self.report(diagnostic.help("for a random percentage, write `(5..10) * 1%`"));
        }
        let (least, most) = (self.number(least), self.number(most));
        Some(Expr::new(ExprKind::Range { least: least?, most: most? }, PLAIN, span))
    }

    fn binary(&mut self, operator: Operator, left: &ast::Expr, right: &ast::Expr, span: Span) -> Option<Expr> {
        let (operator, sort) = match operator {
            Operator::Compare(comparison) => return self.compare(comparison, left, right, span),
            Operator::Add | Operator::Subtract => {
                let operator = if operator == Operator::Add { Binary::Add } else { Binary::Subtract };
                return self.sum(operator, left, right, span);
            }
            Operator::Or => (Binary::Or, Type::Bool),
            Operator::And => (Binary::And, Type::Bool),
            Operator::Multiply => (Binary::Multiply, PLAIN),
            Operator::Power => (Binary::Power, PLAIN),
            Operator::Divide => (Binary::Divide, Type::Number(NumberKind::Fraction)),
        };
        self.operate(operator, left, right, sort, span)
    }

    /// An operation on any two values of one sort. Its result is at least of that kind.
    pub(super) fn operate(
        &mut self,
        operator: Binary,
        left: &ast::Expr,
        right: &ast::Expr,
        sort: Type,
        span: Span,
    ) -> Option<Expr> {
        let (left, right) = (self.typed(left, sort), self.typed(right, sort));
        let (left, right) = (left?, right?);
        let ty = joined(sort, joined(left.ty(), right.ty()));
        Some(self.node(ExprKind::Binary(operator, left, right), ty, span))
    }

    fn sum(&mut self, operator: Binary, left: &ast::Expr, right: &ast::Expr, span: Span) -> Option<Expr> {
        let terms = [left, right].map(|term| {
            let value = self.value(term)?;
            Some(Value::new(self.take(&value, PLAIN)?, value.span).with_literal(value.literal))
        });
        let [Some(left), Some(right)] = terms else { return None };
        let ty = self.common_types(&[&left, &right])?[0];
        Some(self.node(ExprKind::Binary(operator, left.first().clone(), right.first().clone()), ty, span))
    }

    /// Resolves operands that are to be compared. Each may take its type from the first.
    pub(super) fn comparable<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e ast::Expr>,
        ordered: bool,
    ) -> Option<(Vec<Expr>, Type)> {
        let mut values: Vec<Option<Value>> = Vec::new();
        for operand in operands {
            let expected = values.first().and_then(|first| Some(first.as_ref()?.first().ty()));
            values.push(self.value_for(operand, expected));
        }
        let values: Vec<_> = values.iter().map(Option::as_ref).collect::<Option<_>>()?;
        let ty = self.comparison_type(&values, ordered)?;
        Some((values.iter().map(|value| self.take(value, ty)).collect::<Option<_>>()?, ty))
    }

    /// The type in which `values` are compared. For equality any that they share will do, since
    /// two bare variants are equal in one enum exactly when they are in another.
    pub(super) fn comparison_type(&mut self, values: &[&Value], ordered: bool) -> Option<Type> {
        let mut types = self.common_types(values)?;
        let first = types[0];
        if !ordered {
            return Some(first);
        }
        types.retain(|ty| matches!(ty, Type::Number(_) | Type::Enum(_)));
        if !types.is_empty() {
            return self.only_type(values[0], &types);
        }
        let title = format!("{} is {}, which has no order", self.quote(values[0].span), self.describe(first));
        let help = "only numbers and variants are less or more than one another; others are compared with `==` or `!=`";
        self.report(Diagnostic::new(codes::WRONG_TYPE, values[0].span, title).help(help))
    }

    fn compare(&mut self, comparison: Comparison, left: &ast::Expr, right: &ast::Expr, span: Span) -> Option<Expr> {
        let ordered = !matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let [left, right] = self.comparable([left, right], ordered)?.0.try_into().ok()?;
        Some(self.node(ExprKind::Binary(Binary::Compare(comparison), left, right), Type::Bool, span))
    }

    fn within(&mut self, value: &ast::Expr, least: &ast::Expr, most: &ast::Expr, span: Span) -> Option<Expr> {
        let [value, least, most] = self.comparable([value, least, most], true)?.0.try_into().ok()?;
        let [least, most] = [least, most].map(|end| self.without_draws(end, "the range after `in`"));
        let (least, most) = (least?, most?);
        let mut lets = Vec::new();
        let name = Name { text: self.quote(value.span()).replace('`', "").into(), span: value.span() };
        let held = self.hold(&name, &Value::new(value, span), fold::is_leaf, &mut lets)?;
        let [above, below] = [(Comparison::AtLeast, least), (Comparison::AtMost, most)].map(|(comparison, end)| {
            self.node(ExprKind::Binary(Binary::Compare(comparison), held.first().clone(), end), Type::Bool, span)
        });
        Some(self.after(&lets, &self.node(ExprKind::Binary(Binary::And, above, below), Type::Bool, span)))
    }

    /// `body`, once `lets` are evaluated in order.
    pub(super) fn after(&self, lets: &[Let], body: &Expr) -> Expr {
        lets.iter().rfold(body.clone(), |body, (local, value)| {
            let (ty, span) = (body.ty(), body.span());
            self.node(ExprKind::Let { local: *local, value: value.clone(), body }, ty, span)
        })
    }
}

fn literal(number: &Number, percent: bool, span: Span) -> Value {
    let literal = match number {
        _ if percent => Literal::No,
        zero if zero.is_zero() => Literal::Zero,
        one if one.is_one() => Literal::ZeroOrOne,
        _ => Literal::No,
    };
    Value::new(Expr::constant(number.clone(), if percent { PERCENTAGE } else { PLAIN }, span), span)
        .with_literal(literal)
}
