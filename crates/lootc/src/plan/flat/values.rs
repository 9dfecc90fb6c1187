//! Every value of an expression that draws, where there are few.

use std::collections::BTreeMap;

use super::Flattener;
use crate::model::{Expr, ExprKind, Scope, WithLocal, clamp};
use crate::number::{Number, ratio, truth, whole};

/// Values in ascending order, each with a chance above 0.
pub(super) type Values = Vec<(Number, Number)>;

const MOST_VALUES: usize = 64;

fn certain(value: Number) -> Option<Values> {
    Some(vec![(value, Number::ONE)])
}

/// `yes` at `chance`, and otherwise `no`.
pub(super) fn either(chance: Number, no: Number, yes: Number) -> Option<Values> {
    let valid = Number::ZERO <= chance && chance <= Number::ONE;
    valid.then(|| {
        [(no, Number::ONE - &chance), (yes, chance)].into_iter().filter(|(_, chance)| !chance.is_zero()).collect()
    })
}

impl Flattener<'_> {
    pub(crate) fn values(&mut self, expr: &Expr, scope: &dyn Scope) -> Option<Values> {
        if !expr.draws() {
            return certain(self.value(expr, scope)?);
        }
        match expr.kind() {
            ExprKind::Unary(operator, operand) => self.each(operand, scope, |_, value| certain(operator.apply(value))),
            ExprKind::Binary(operator, left, right) => self.each(left, scope, |this, left| {
                if operator.is_decided_by(left) {
                    return certain(left.clone());
                }
                this.each(right, scope, |_, right| certain(operator.apply(left, right).ok()?))
            }),
            ExprKind::If { condition, then, otherwise } => self.each(condition, scope, |this, holds| {
                this.values(if holds.is_zero() { otherwise } else { then }, scope)
            }),
            ExprKind::Match(choice) => {
                self.each(&choice.value, scope, |this, value| this.values(&choice.arm_for(value)?.body, scope))
            }
            ExprKind::Let { local, value, body } => self.each(value, scope, |this, value| {
                this.values(body, &WithLocal { outer: scope, local: *local, value: value.clone() })
            }),
            ExprKind::Clamp { value, least, most } => {
                let (least, most) = (self.value(least, scope)?, self.value(most, scope)?);
                self.each(value, scope, |_, value| certain(clamp(value.clone(), least.clone(), most.clone()).ok()?))
            }
            ExprKind::Range { least, most } => self.each(least, scope, |this, least| {
                this.each(most, scope, |_, most| {
                    let (least, most) = (whole(least)?, whole(most)?);
                    let sides =
                        u64::try_from(most.checked_sub(least)?).ok().filter(|&span| span < MOST_VALUES as u64)? + 1;
                    Some((least..=most).map(|value| (value.into(), ratio(1, sides))).collect())
                })
            }),
            ExprKind::Binomial { tries, chance } => self.each(tries, scope, |this, tries| {
                let tries = whole(tries).filter(|tries| (0..MOST_VALUES as i64).contains(tries))?;
                this.each(chance, scope, |this, chance| {
                    (0..tries).try_fold(certain(Number::ZERO)?, |so_far, _| {
                        this.bind(so_far, |_, wins| either(chance.clone(), wins.clone(), wins + Number::ONE))
                    })
                })
            }),
            ExprKind::RoundRandom(value) => self.each(value, scope, |_, value| {
                let floor = Number::from(value.floor());
                either(value - &floor, floor.clone(), floor + Number::ONE)
            }),
            ExprKind::Chance(chance) => {
                self.each(chance, scope, |_, chance| either(chance.clone(), truth(false), truth(true)))
            }
            _ => None,
        }
    }

    fn each(
        &mut self,
        expr: &Expr,
        scope: &dyn Scope,
        next: impl FnMut(&mut Self, &Number) -> Option<Values>,
    ) -> Option<Values> {
        let values = self.values(expr, scope)?;
        self.bind(values, next)
    }

    fn bind(&mut self, values: Values, mut next: impl FnMut(&mut Self, &Number) -> Option<Values>) -> Option<Values> {
        let mut merged = BTreeMap::<Number, Number>::new();
        for (value, chance) in values {
            for (result, share) in next(self, &value)? {
                self.spend(1)?;
                let total = merged.entry(result).or_default();
                *total += &chance * share;
                if crate::number::bits(total) > 64 {
                    return None;
                }
            }
        }
        (merged.len() <= MOST_VALUES).then(|| merged.into_iter().collect())
    }
}
