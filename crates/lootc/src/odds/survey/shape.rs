//! What a row says of its item, in a form that is equal for rows that say the same of theirs.

use std::mem::{Discriminant, discriminant};

use crate::model::{Binary, Expr, ExprKind, ItemId, LocalId, Type, Unary, Variable};
use crate::number::Number;
use crate::source::Span;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Token {
    /// The row's own item.
    Own,
    Absent,
    Kind(Discriminant<ExprKind>),
    Number(Number),
    Variable(Variable),
    Index(usize),
    Unary(Unary),
    Binary(Binary),
    Place(Span),
}

pub(super) struct Shape {
    own: ItemId,
    /// The locals that the row binds itself, whose numbers differ from row to row.
    bound: Vec<LocalId>,
    pub tokens: Vec<Token>,
}

impl Shape {
    pub(super) fn new<'e>(own: ItemId, exprs: impl IntoIterator<Item = Option<&'e Expr>>) -> Self {
        let mut shape = Self { own, bound: Vec::new(), tokens: Vec::new() };
        for expr in exprs {
            match expr {
                Some(expr) => shape.write(expr),
                None => shape.tokens.push(Token::Absent),
            }
        }
        shape
    }

    fn write(&mut self, expr: &Expr) {
        let tokens = &mut self.tokens;
        tokens.push(Token::Kind(discriminant(expr.kind())));
        match expr.kind() {
            ExprKind::Constant(value) if expr.ty() == Type::Item && ItemId::from_value(value) == self.own => {
                tokens.push(Token::Own);
            }
            ExprKind::Constant(value) => tokens.push(Token::Number(value.clone())),
            ExprKind::Variable(variable) => {
                let position = self.bound.iter().rposition(|local| Variable::Local(*local) == *variable);
                tokens.push(position.map_or(Token::Variable(*variable), Token::Index));
            }
            ExprKind::Let { local, .. } => self.bound.push(*local),
            ExprKind::Unary(operator, _) => tokens.push(Token::Unary(*operator)),
            ExprKind::Binary(operator, ..) => tokens.push(Token::Binary(*operator)),
            ExprKind::Match(choice) => {
                tokens.push(Token::Index(choice.arms.len()));
                for arm in &choice.arms {
                    tokens.push(Token::Place(arm.pattern_span));
                    let ends = arm.ranges.iter().flat_map(|range| [Some(range.least.clone()), range.most.clone()]);
                    tokens.extend(ends.map(|end| end.map_or(Token::Absent, Token::Number)));
                }
            }
            ExprKind::ItemProperty { property, .. } | ExprKind::DropProperty(property) => {
                tokens.push(Token::Index(property.index()));
            }
            ExprKind::ItemHasTag { tag, .. } => tokens.push(Token::Index(tag.index())),
            ExprKind::InSet { set, .. } | ExprKind::SetSize(set) => tokens.push(Token::Index(set.index())),
            ExprKind::Holds { .. } | ExprKind::PickItem(_) => tokens.push(Token::Index(expr.address())),
            ExprKind::If { .. }
            | ExprKind::Clamp { .. }
            | ExprKind::Range { .. }
            | ExprKind::Binomial { .. }
            | ExprKind::RoundRandom(_)
            | ExprKind::Chance(_)
            | ExprKind::DropItem => {}
        }
        expr.kind().each_child(|child| self.write(child));
    }
}
