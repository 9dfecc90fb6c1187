//! Expressions without their places, so that equal ones can be found.

use crate::model::{Expr, ExprKind, Variable};
use crate::number::Number;

/// One node of an expression, without its place.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Token {
    Kind(std::mem::Discriminant<ExprKind>),
    Number(Option<Number>),
    Variable(Variable),
    Unary(crate::model::Unary),
    Binary(crate::model::Binary),
    Id(u32),
}

/// Equal for expressions that always have equal values.
pub(super) fn shape(expr: &Expr) -> Vec<Token> {
    fn visit(expr: &Expr, tokens: &mut Vec<Token>, bound: &mut Vec<Variable>) {
        tokens.push(Token::Kind(std::mem::discriminant(expr.kind())));
        match expr.kind() {
            ExprKind::Constant(value) => tokens.push(Token::Number(Some(value.clone()))),
            ExprKind::Variable(variable) => tokens.push(match bound.iter().rposition(|local| local == variable) {
                Some(position) => Token::Id(position as u32),
                None => Token::Variable(*variable),
            }),
            ExprKind::Unary(operator, _) => tokens.push(Token::Unary(*operator)),
            ExprKind::Binary(operator, ..) => tokens.push(Token::Binary(*operator)),
            ExprKind::Let { local, .. } => bound.push(Variable::Local(*local)),
            ExprKind::ItemProperty { property, .. } | ExprKind::DropProperty(property) => {
                tokens.push(Token::Id(property.0))
            }
            ExprKind::ItemHasTag { tag, .. } => tokens.push(Token::Id(tag.0)),
            ExprKind::Match(choice) => {
                for arm in &choice.arms {
                    tokens.push(Token::Id(arm.ranges.len() as u32));
                    tokens.extend(
                        arm.ranges
                            .iter()
                            .flat_map(|range| [Some(range.least.clone()), range.most.clone()])
                            .map(Token::Number),
                    );
                }
            }
            ExprKind::InSet { set, .. } | ExprKind::SetSize(set) => tokens.push(Token::Id(set.0)),
            ExprKind::Holds { items, filter } => {
                tokens.extend([filter.is_some().into(), items.len() as u32].map(Token::Id));
                tokens.extend(items.iter().map(|item| Token::Id(item.0)));
            }
            _ => {}
        }
        expr.kind().each_child(|child| visit(child, tokens, bound));
    }
    let mut tokens = Vec::new();
    visit(expr, &mut tokens, &mut Vec::new());
    tokens
}
