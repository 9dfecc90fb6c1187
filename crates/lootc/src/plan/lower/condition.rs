//! Conditions, as jumps.

use super::int::Int;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Binary, Comparison, Expr, ExprKind, Unary};
use crate::number::whole;
use crate::plan::code::{I, Label};
use crate::plan::refusal::Reason;

impl Comparison {
    fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    pub(super) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            either_way => either_way,
        }
    }
}

impl Builder<'_, '_> {
    /// Jumps if a line's whole condition is false.
    pub(super) fn jump_unless(&mut self, condition: &Expr, target: Label) -> Lowered {
        if condition.draws() {
            let holds = self.whole(condition)?;
            self.jump_by_sign(Comparison::Equal, holds, target)
        } else {
            self.jump_if(condition, false, target)
        }
    }

    pub(super) fn jump_if(&mut self, condition: &Expr, sense: bool, target: Label) -> Lowered {
        self.spend(1)?;
        match condition.kind() {
            ExprKind::Unary(Unary::Not, operand) => self.jump_if(operand, !sense, target),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let (decisive, skip) = (*operator == Binary::Or, self.label());
                if self.known(left).is_some_and(|holds| holds.is_zero() != decisive) {
                    return self.jump_by_sign(Comparison::NotEqual, Int::constant((decisive == sense).into()), target);
                }
                self.jump_if(left, decisive, if decisive == sense { target } else { skip })?;
                self.scoped(|this| {
                    this.assume(left, !decisive);
                    this.jump_if(right, sense, target)
                })?;
                self.place(skip);
                Ok(())
            }
            ExprKind::Chance(chance) => {
                let failed = self.label();
                self.jump_unless_chance_of(chance, if sense { failed } else { target })?;
                if sense {
                    self.emit(I::Jump { target });
                }
                self.place(failed);
                Ok(())
            }
            ExprKind::Binary(Binary::Compare(comparison), left, right) => {
                let compared = self.scoped(|this| {
                    let (a, b) = (this.arm_value(left)?, this.arm_value(right)?);
                    let difference = this.difference(&a, &b)?;
                    this.jump_by_sign(if sense { *comparison } else { comparison.negated() }, difference, target)
                });
                match compared {
                    Err(refusal) if refusal.reason == Reason::Number => self.jump_by_value(condition, sense, target),
                    result => result,
                }
            }
            _ => self.jump_by_value(condition, sense, target),
        }
    }

    fn jump_by_value(&mut self, condition: &Expr, sense: bool, target: Label) -> Lowered {
        let holds = self.value(condition)?;
        let holds = self.floor(&holds)?;
        self.jump_by_sign(if sense { Comparison::NotEqual } else { Comparison::Equal }, holds, target)
    }

    /// Jumps if `int` compares so with 0.
    pub(super) fn jump_by_sign(&mut self, comparison: Comparison, int: Int, target: Label) -> Lowered {
        let signs = int.least.signum()..=int.most.signum();
        let holds = |sign: i64| comparison.holds(sign.cmp(&0));
        if signs.clone().all(holds) {
            self.emit(I::Jump { target });
        } else if signs.clone().any(holds) {
            let (bare, offset) = int.without_offset()?;
            let inclusive = matches!(comparison, Comparison::AtMost | Comparison::Greater);
            let (int, than) = match i32::try_from(i128::from(inclusive) - i128::from(offset)) {
                Ok(than) if !matches!(comparison, Comparison::Equal | Comparison::NotEqual) => (bare, than),
                _ => (int, inclusive.into()),
            };
            let a = self.hold(int);
            self.emit(match comparison {
                Comparison::Equal => I::JumpIfZero { a, target },
                Comparison::NotEqual => I::JumpIfNotZero { a, target },
                Comparison::Less | Comparison::AtMost => I::JumpIfLess { a, than, target },
                Comparison::Greater | Comparison::AtLeast => I::JumpIfAtLeast { a, than, target },
            });
        }
        Ok(())
    }

    /// Narrows the variables that a condition compares with constants, where it is `holds`.
    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) {
        match condition.kind() {
            ExprKind::Variable(variable) => self.narrow(*variable, holds.into(), holds.into()),
            ExprKind::Unary(Unary::Not, operand) => self.assume(operand, !holds),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right)
                if holds == (*operator == Binary::And) =>
            {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            ExprKind::Binary(Binary::Compare(comparison), left, right) => {
                let comparison = if holds { *comparison } else { comparison.negated() };
                self.assume_compared(left, comparison, right);
                self.assume_compared(right, comparison.mirrored(), left);
            }
            _ => {}
        }
    }

    fn assume_compared(&mut self, left: &Expr, comparison: Comparison, right: &Expr) {
        let ExprKind::Variable(variable) = left.kind() else { return };
        let Some(bound) = self.known(right).as_ref().and_then(whole) else { return };
        let (below, above) = (bound.saturating_sub(1), bound.saturating_add(1));
        let (least, most) = match comparison {
            Comparison::Equal => (bound, bound),
            Comparison::Less => (i64::MIN, below),
            Comparison::AtMost => (i64::MIN, bound),
            Comparison::Greater => (above, i64::MAX),
            Comparison::AtLeast => (bound, i64::MAX),
            Comparison::NotEqual => match self.bindings.range(*variable) {
                Some(range) if *range.start() == bound => (above, i64::MAX),
                _ => return,
            },
        };
        self.narrow(*variable, least, most);
    }

    /// Lowers what follows where a condition is true, then where it is false.
    pub(super) fn both_ways<T>(
        &mut self,
        condition: &Expr,
        otherwise: Label,
        mut lower: impl FnMut(&mut Self, bool) -> Lowered<T>,
    ) -> Lowered<Vec<(Label, Fragment, T)>> {
        let arms = [(self.label(), true), (otherwise, false)].into_iter().map(|(label, holds)| {
            let (code, result) = self.fragment(|this| {
                this.assume(condition, holds);
                lower(this, holds)
            })?;
            Ok((label, code, result))
        });
        arms.collect()
    }

    /// One of two values, by a condition.
    pub(super) fn select(
        &mut self,
        condition: &Expr,
        lower: impl FnMut(&mut Self, bool) -> Lowered<Value>,
    ) -> Lowered<Value> {
        let otherwise = self.label();
        self.jump_if(condition, false, otherwise)?;
        let arms = self.both_ways(condition, otherwise, lower)?;
        self.merge(arms)
    }
}
