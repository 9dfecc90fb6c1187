//! Choices by weights that are not known ahead: add them up, draw, and walk along them.

use lootrt::format::data::Operator;

use super::int::{Int, fit};
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Comparison, Expr};
use crate::number::Number;
use crate::plan::code::{I, Label, Register};
use crate::plan::refusal::Reason;

/// Up to this many weights are kept in registers. More are worked out twice instead.
const MOST_HELD: usize = 32;

/// Some rows that are weighed as one.
pub(super) trait Weighable {
    /// Jumps to `out` if it is not in the running, and otherwise gives what multiplies its odds.
    fn admit(&self, builder: &mut Builder, out: Label) -> Lowered<Value>;

    fn odds(&self) -> Option<&Expr>;
}

impl Builder<'_, '_> {
    /// Jumps to the label of one of `groups`. With `shares`, what they leave of 1 goes to `none`, as
    /// otherwise does a total of 0.
    pub(super) fn walk(&mut self, groups: &[impl Weighable], shares: bool, labels: &[Label], none: Label) -> Lowered {
        let short = |this: &mut Self| {
            let weighed = groups.iter().map(|group| this.fragment(|this| this.weight(group)));
            let (code, mut weights): (Vec<Fragment>, Vec<Value>) = weighed.collect::<Lowered<_>>()?;
            weights.extend(shares.then(|| Number::ONE.into()));
            if groups.len() <= MOST_HELD {
                this.walk_held(code, &weights, labels, none)
            } else {
                this.walk_twice(code, &weights, labels, none)
            }
        };
        let long = |this: &mut Self| {
            let push = |this: &mut Self, position: usize, out| {
                let factor = groups[position].admit(this, out)?;
                let Some(odds) = groups[position].odds() else { return this.push_value(&factor) };
                let short = |this: &mut Self| {
                    let weight = this.value(odds).and_then(|odds| this.product(&odds, &factor))?;
                    this.push_value(&weight)
                };
                this.short_or_long(short, |this| {
                    let odds = this.push_long(odds)?;
                    this.combine(odds, Operator::Multiply, |this| this.push_value(&factor))
                })
            };
            this.walk_long(labels, none, shares, push)
        };
        self.short_or_long(short, long)
    }

    fn weight(&mut self, group: &impl Weighable) -> Lowered<Value> {
        let out = self.label();
        let (code, value) = self.fragment(|this| {
            let factor = group.admit(this, out)?;
            let Some(odds) = group.odds() else { return Ok(factor) };
            this.value(odds).and_then(|odds| this.product(&odds, &factor))
        })?;
        if !code.jumps_to(out) {
            self.append(code);
            return Ok(value);
        }
        // The factor stays outside the merge, since it may be of any length.
        let unit = if value.factor.is_zero() { Number::ONE } else { value.factor.clone() };
        let (running, value) = (self.label(), value.scaled(&(Number::ONE / &unit)));
        Ok(self.merge(vec![(running, code, value), (out, Fragment::default(), Number::ZERO.into())])?.scaled(&unit))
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

    pub(super) fn draw_into(&mut self, left: Register, total: Int, none: Label) -> Lowered {
        self.jump_by_sign(Comparison::Equal, total, none)?;
        let drawn = self.draw(total)?;
        self.assign(left, drawn);
        Ok(())
    }
}
