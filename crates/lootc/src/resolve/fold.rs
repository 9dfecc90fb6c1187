//! Builds expressions, working out what is constant.
//!
//! An operation that fails is left as it is, since only the prover knows whether it is reached.
//! So is a `match` or a band lookup, whose arms the prover checks.

use crate::model::{
    Arm, Binary, Candidate, Env, Expr, ExprKind, Fault, LocalId, Match, MatchOrigin, Model, Type, Variable, WithLocal,
};
use crate::number::Number;
use crate::source::Span;

pub(super) fn node(model: &Model, kind: ExprKind, ty: Type, span: Span) -> Expr {
    if let Some(simpler) = simplify(&kind, ty, span) {
        return simpler;
    }
    let mut constant = match &kind {
        ExprKind::Match(choice) => matches!(choice.origin, MatchOrigin::RarityWeight),
        ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Clamp { .. } => true,
        ExprKind::ItemProperty { .. } | ExprKind::ItemHasTag { .. } => true,
        _ => false,
    };
    if constant {
        kind.each_child(|child| constant &= child.as_constant().is_some());
    }
    let expr = Expr::new(kind, ty, span);
    match constant.then(|| model.eval(&expr, &Env::default())) {
        Some(Ok(value)) => Expr::constant(value, ty, span),
        _ => expr,
    }
}

fn simplify(kind: &ExprKind, ty: Type, span: Span) -> Option<Expr> {
    match kind {
        ExprKind::If { condition, then, otherwise } => {
            let taken = if condition.as_constant()?.is_zero() { otherwise } else { then };
            Some(if taken.ty() == ty { taken.clone() } else { Expr::new(taken.kind().clone(), ty, taken.span()) })
        }
        ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
            let (value, other, skippable) = match left.as_constant() {
                Some(value) => (value, right, true),
                None => (right.as_constant()?, left, is_harmless(left)),
            };
            if operator.is_decided_by(value) {
                skippable.then(|| Expr::constant(value.clone(), ty, span))
            } else {
                Some(other.clone())
            }
        }
        ExprKind::Let { value, body, .. } => (body.as_constant().is_some() && is_harmless(value)).then(|| body.clone()),
        _ => None,
    }
}

/// Whether it is short, and can neither draw nor fail.
fn is_harmless(expr: &Expr) -> bool {
    let mut harmless = expr.size() <= 32
        && match expr.kind() {
            ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::Unary(..) | ExprKind::ItemHasTag { .. } => true,
            ExprKind::Binary(operator, ..) => matches!(operator, Binary::Compare(_) | Binary::And | Binary::Or),
            _ => false,
        };
    expr.kind().each_child(|child| harmless = harmless && is_harmless(child));
    harmless
}

/// The same value, shown at another place. Only a leaf is moved: an operation keeps the place where it can fail.
pub(super) fn moved(expr: &Expr, span: Span) -> Expr {
    if is_leaf(expr) { Expr::new(expr.kind().clone(), expr.ty(), span) } else { expr.clone() }
}

/// Whether using it twice is the same as evaluating it once, as long as no line runs in between.
pub(super) fn is_leaf(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Constant(_) | ExprKind::Variable(_) | ExprKind::DropItem)
}

/// The first part of `expr` that `wanted` accepts.
pub(super) fn find<'a>(expr: &'a Expr, wanted: &impl Fn(&Expr) -> bool) -> Option<&'a Expr> {
    let mut found = wanted(expr).then_some(expr);
    expr.kind().each_child(|child| found = found.or_else(|| find(child, wanted)));
    found
}

/// An expression of a `pick from`, to be worked out for one item after another.
pub(super) struct PerItem {
    pub expr: Expr,
    pub item: LocalId,
    /// Evaluating it hides nothing from the prover.
    plain: bool,
}

impl PerItem {
    pub(super) fn new(expr: Expr, item: LocalId) -> Self {
        let has_arms = |part: &Expr| matches!(part.kind(), ExprKind::Match(choice) if !matches!(choice.origin, MatchOrigin::RarityWeight));
        Self { plain: find(&expr, &has_arms).is_none(), expr, item }
    }

    pub(super) fn eval(&self, model: &Model, item: Number) -> Result<Number, Fault> {
        model.eval(&self.expr, &WithLocal { outer: &Env::default(), local: self.item, value: item })
    }

    /// Its value, if that depends on the item alone.
    pub(super) fn value(&self, model: &Model, item: &Expr) -> Option<Number> {
        let value = item.as_constant().filter(|_| self.plain)?.clone();
        self.eval(model, value).ok()
    }

    pub(super) fn for_item(&self, model: &Model, item: &Expr) -> Expr {
        match self.value(model, item).filter(|_| self.expr.as_constant().is_none()) {
            Some(value) => Expr::constant(value, self.expr.ty(), self.expr.span()),
            None => substitute(model, &self.expr, &mut vec![(self.item, item.clone())]),
        }
    }
}

/// Puts leaves in the place of locals. What does not change stays shared.
fn substitute(model: &Model, expr: &Expr, known: &mut Vec<(LocalId, Expr)>) -> Expr {
    let kind = match expr.kind() {
        ExprKind::Variable(Variable::Local(local)) => {
            let value = known.iter().rfind(|(bound, _)| bound == local);
            return value.map_or_else(|| expr.clone(), |(_, value)| moved(value, expr.span()));
        }
        ExprKind::Let { local, value, body } => {
            let value = substitute(model, value, known);
            if value.as_constant().is_some() {
                known.push((*local, value));
                let body = substitute(model, body, known);
                known.pop();
                return body;
            }
            ExprKind::Let { local: *local, value, body: substitute(model, body, known) }
        }
        kind => {
            let mut changed = false;
            let kind = map_children(kind, |child| {
                let new = substitute(model, child, known);
                changed |= new.address() != child.address();
                new
            });
            if !changed {
                return expr.clone();
            }
            kind
        }
    };
    node(model, kind, expr.ty(), expr.span())
}

fn map_children(kind: &ExprKind, mut map: impl FnMut(&Expr) -> Expr) -> ExprKind {
    use ExprKind::*;
    match kind {
        Constant(_) | Variable(_) | DropItem | DropProperty(_) | SetSize(_) => kind.clone(),
        Holds { items, filter } => Holds { items: items.clone(), filter: filter.as_ref().map(map) },
        InSet { item, set } => InSet { item: map(item), set: *set },
        PickItem(candidates) => PickItem(
            candidates
                .iter()
                .map(|it| Candidate {
                    item: it.item,
                    condition: it.condition.as_ref().map(&mut map),
                    weight: map(&it.weight),
                })
                .collect(),
        ),
        Unary(operator, operand) => Unary(*operator, map(operand)),
        Binary(operator, left, right) => Binary(*operator, map(left), map(right)),
        If { condition, then, otherwise } => {
            If { condition: map(condition), then: map(then), otherwise: map(otherwise) }
        }
        Match(choice) => {
            let value = map(&choice.value);
            let arms = choice.arms.iter().map(|arm| Arm { body: map(&arm.body), ..arm.clone() }).collect();
            Match(Box::new(self::Match { value, arms, origin: choice.origin.clone() }))
        }
        Let { local, value, body } => Let { local: *local, value: map(value), body: map(body) },
        Clamp { value, least, most } => Clamp { value: map(value), least: map(least), most: map(most) },
        Range { least, most } => Range { least: map(least), most: map(most) },
        Binomial { tries, chance } => Binomial { tries: map(tries), chance: map(chance) },
        RoundRandom(value) => RoundRandom(map(value)),
        Chance(chance) => Chance(map(chance)),
        ItemProperty { item, property } => ItemProperty { item: map(item), property: *property },
        ItemHasTag { item, tag } => ItemHasTag { item: map(item), tag: *tag },
    }
}
