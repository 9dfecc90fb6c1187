//! Picks whose weights are not known ahead: add them up, draw, and walk along them.

use super::int::{Int, fit};
use super::pick::{Round, Weighed};
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Comparison, Expr, PickKind};
use crate::number::Number;
use crate::plan::code::{I, Label, Register};
use crate::plan::refusal::Reason;

/// Up to this many weights are kept in registers. More are worked out twice instead.
const MOST_HELD: usize = 32;

/// Rows that are in the running together. Each weighs `odds` times its own weight.
pub(super) struct Group<'a> {
    /// The one row, if it is out while its bit is set.
    pub bit: Option<usize>,
    pub condition: Option<&'a Expr>,
    pub odds: Option<&'a Expr>,
    pub rows: Vec<Weighed>,
}

impl Group<'_> {
    pub(super) fn is_fixed(&self) -> bool {
        self.bit.is_none() && self.condition.is_none() && self.odds.is_none()
    }
}

impl Builder<'_, '_> {
    /// Picks one of `groups`. What their shares leave goes to `rest`.
    pub(super) fn weigh(&mut self, round: &Round, groups: Vec<Group>, rest: Vec<Group>) -> Lowered {
        let shares = round.pick.kind == PickKind::Shares && !rest.is_empty();
        if !shares && groups.iter().all(Group::is_fixed) {
            return groups.into_iter().try_for_each(|group| self.fixed_pick(round, group.rows));
        }
        let weighed = groups.iter().map(|group| self.fragment(|this| this.group_weight(round, group)));
        let (code, mut weights): (Vec<Fragment>, Vec<Value>) = weighed.collect::<Lowered<_>>()?;
        weights.extend(shares.then(|| Number::ONE.into()));
        let labels: Vec<Label> = groups.iter().map(|_| self.label()).collect();
        let none = self.label();
        if groups.len() <= MOST_HELD {
            self.walk_held(code, &weights, &labels, none)?;
        } else {
            self.walk_twice(code, &weights, &labels, none)?;
        }
        let mut arms = vec![(none, self.fragment(|this| this.weigh(round, rest, Vec::new()))?.0)];
        for (label, group) in labels.into_iter().zip(groups) {
            let (code, ()) = self.fragment(|this| {
                group.condition.iter().for_each(|condition| this.assume(condition, true));
                this.fixed_pick(round, group.rows)
            })?;
            arms.push((label, code));
        }
        self.arms(arms);
        Ok(())
    }

    fn group_weight(&mut self, round: &Round, group: &Group) -> Lowered<Value> {
        let total = group.rows.iter().fold(Number::ZERO, |total, (_, weight)| total + weight);
        let weight = |this: &mut Self| match (group.condition, group.odds) {
            (None, None) => Ok(Number::ONE.into()),
            (Some(only), None) | (None, Some(only)) => this.value(only),
            (Some(condition), Some(odds)) => {
                this.select(condition, |this, holds| if holds { this.value(odds) } else { Ok(Number::ZERO.into()) })
            }
        };
        let Some(((bits, bit), out)) =
            group.bit.zip(round.blocked.as_ref()).map(|(row, blocked)| (blocked.of(row), self.label()))
        else {
            return Ok(weight(self)?.scaled(&total));
        };
        self.emit(I::JumpIfBit { bits, bit, target: out });
        let (running, (code, value)) = (self.label(), self.fragment(weight)?);
        Ok(self.merge(vec![(running, code, value), (out, Fragment::default(), Number::ZERO.into())])?.scaled(&total))
    }

    /// A last weight with no label is the whole, of which the others are shares.
    fn walk_held(&mut self, code: Vec<Fragment>, weights: &[Value], labels: &[Label], none: Label) -> Lowered {
        code.into_iter().for_each(|code| self.append(code));
        let (weights, _) = self.align(weights)?;
        let mut held = Vec::new();
        for weight in weights.into_iter().map(|weight| weight.at_least(0)) {
            held.push(if weight.known().is_some() {
                weight
            } else {
                Int::register(self.hold(weight), weight.least, weight.most)
            });
        }
        let total = match held.get(labels.len()) {
            Some(&whole) => whole,
            None => held.iter().try_fold(Int::ZERO, |total, &weight| self.add(total, weight))?,
        };
        let left = self.register();
        self.draw_into(left, total, none)?;
        for (weight, &target) in held.into_iter().zip(labels) {
            let amount = self.hold(weight);
            self.emit(I::Spend { left, amount, target });
        }
        Ok(())
    }

    /// The first walk starts from more than all the weights, and so adds them up.
    fn walk_twice(&mut self, code: Vec<Fragment>, weights: &[Value], labels: &[Label], none: Label) -> Lowered {
        if weights.iter().any(|weight| weight.bottom != Int::ONE) {
            return Err(Reason::Number.into());
        }
        let (weights, _) = self.align(weights)?;
        let plenty = fit(weights.iter().map(|weight| i128::from(weight.most.max(0))).sum::<i128>())?;
        let (left, drawn, again) = (self.copy(Int::constant(plenty)), self.copy(Int::ZERO), self.label());
        let whole = weights.get(labels.len()).copied();
        if let Some(whole) = whole {
            self.draw_into(left, whole, none)?;
        }
        let (walk, ()) = self.fragment(|this| {
            this.place(again);
            for ((code, &weight), &target) in code.into_iter().zip(&weights).zip(labels) {
                this.append(code);
                let amount = this.hold(weight);
                this.emit(I::Spend { left, amount, target });
            }
            if whole.is_none() {
                this.emit(I::JumpIfNotZero { a: drawn, target: none });
                this.assign(drawn, Int::ONE);
                this.draw_into(left, Int::register(left, 0, plenty).affine(-1, plenty)?, none)?;
                this.emit(I::Jump { target: again });
            }
            Ok(())
        })?;
        self.append(Fragment { cost: walk.cost.times(2), ..walk });
        Ok(())
    }

    fn draw_into(&mut self, left: Register, total: Int, none: Label) -> Lowered {
        self.jump_by_sign(Comparison::Equal, total, none)?;
        let drawn = self.draw(total)?;
        self.assign(left, drawn);
        Ok(())
    }
}
