//! `match`, bands, and jumps by a whole number.

use super::int::Int;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Comparison, Expr, ExprKind, Match, Type};
use crate::number::Number;
use crate::plan::code::{I, Label, Op};

/// The keys from `least` up to the next stretch go to one arm, or to none.
#[derive(Clone, Copy)]
struct Stretch {
    least: i64,
    arm: Option<usize>,
}

pub(super) type Arms<T> = Vec<(Label, Fragment, T)>;

impl Builder<'_, '_> {
    /// Jumps to an arm for each value of `key`, and lowers them.
    pub(super) fn switch<T>(
        &mut self,
        key: Int,
        mut lower: impl FnMut(&mut Self, i64) -> Lowered<T>,
    ) -> Lowered<Arms<T>> {
        self.spend(key.size() as usize)?;
        let index = self.hold(key.affine(1, -key.least)?);
        let labels: Vec<Label> = (key.least..=key.most).map(|_| self.label()).collect();
        self.push(Op::Switch { index, labels: labels.clone() });
        let arms = labels
            .into_iter()
            .zip(key.least..=key.most)
            .map(|(label, value)| self.fragment(|this| lower(this, value)).map(|(code, result)| (label, code, result)));
        arms.collect()
    }

    pub(super) fn match_value(&mut self, choice: &Match<Expr>, ty: Type) -> Lowered<Value> {
        let key = self.value(&choice.value)?;
        self.unstored(ty, |this| {
            let arms = this.match_arms(choice, &key, Self::arm_value)?;
            match <[_; 1]>::try_from(arms) {
                // A lone arm needs no register, so its value may be of any length.
                Ok([(label, code, value)]) => {
                    this.arms([(label, code)]);
                    Ok(value)
                }
                Err(arms) => this.merge(arms),
            }
        })
    }

    /// Jumps to the arm that takes `key`, and lowers each arm that can.
    pub(super) fn match_arms<T, R>(
        &mut self,
        choice: &Match<T>,
        key: &Value,
        mut lower: impl FnMut(&mut Self, &T) -> Lowered<R>,
    ) -> Lowered<Arms<R>> {
        self.spend(choice.arms.len() / 4)?;
        if let Some(known) = key.known() {
            let Some(arm) = choice.arm_for(known) else {
                self.unreachable();
                return Ok(Vec::new());
            };
            let (code, result) = self.fragment(|this| lower(this, &arm.body))?;
            return Ok(vec![(self.label(), code, result)]);
        }
        let labels: Vec<Label> = choice.arms.iter().map(|_| self.label()).collect();
        let mut reach = vec![Some((i64::MIN, i64::MAX)); labels.len()];
        match key.pair()? {
            (numerator, denominator) if denominator.known().is_some() && choice.value.ty() != Type::Item => {
                let stretches = stretches(choice, numerator, denominator.most);
                self.jump_by_stretch(numerator, &stretches, &labels)?;
                reach = reaches(&stretches, labels.len());
            }
            _ => self.jump_by_each_pattern(choice, key, &labels)?,
        }
        let mut arms = Vec::new();
        for ((arm, label), reach) in choice.arms.iter().zip(labels).zip(reach) {
            let Some((least, most)) = reach else { continue };
            let (code, result) = self.fragment(|this| {
                if let (ExprKind::Variable(variable), Some(_)) = (choice.value.kind(), key.int()) {
                    this.narrow(*variable, least, most);
                }
                lower(this, &arm.body)
            })?;
            arms.push((label, code, result));
        }
        Ok(arms)
    }

    /// A binary search.
    fn jump_by_stretch(&mut self, key: Int, stretches: &[Stretch], labels: &[Label]) -> Lowered {
        if let [only] = stretches {
            match only.arm {
                Some(arm) => self.emit(I::Jump { target: labels[arm] }),
                None => self.unreachable(),
            }
            return Ok(());
        }
        let key = Int::register(self.hold(key), key.least, key.most);
        let (low, high) = stretches.split_at(stretches.len() / 2);
        let above = self.label();
        self.jump_by_sign(Comparison::AtLeast, key.affine(1, -high[0].least)?, above)?;
        let (low, ()) = self.fragment(|this| this.jump_by_stretch(key, low, labels))?;
        let (high, ()) = self.fragment(|this| this.jump_by_stretch(key, high, labels))?;
        let below = self.label();
        self.arms([(below, low), (above, high)]);
        Ok(())
    }

    fn jump_by_each_pattern<T>(&mut self, choice: &Match<T>, key: &Value, labels: &[Label]) -> Lowered {
        for (arm, &label) in choice.arms.iter().zip(labels) {
            for range in &arm.ranges {
                let next = self.label();
                for (end, outside) in
                    [(Some(&range.least), Comparison::Less), (range.most.as_ref(), Comparison::Greater)]
                {
                    let Some(end) = end else { continue };
                    let end = self.storable(end.clone().into(), choice.value.ty());
                    let difference = self.difference(key, &end)?;
                    self.jump_by_sign(outside, difference, next)?;
                }
                self.emit(I::Jump { target: label });
                self.place(next);
            }
        }
        self.jump_by_stretch(Int::ZERO, &[Stretch { least: 0, arm: else_arm(choice) }], labels)
    }
}

fn else_arm<T>(choice: &Match<T>) -> Option<usize> {
    choice.arms.iter().position(|arm| arm.ranges.is_empty())
}

/// Splits the range of `key / denominator` among the arms. Where they overlap, no roll comes.
fn stretches<T>(choice: &Match<T>, key: Int, denominator: i64) -> Vec<Stretch> {
    let (scale, [first, last]) = (Number::from(denominator), key.range());
    let clip =
        |end: dashu_int::IBig| i128::try_from(end.clamp((first - 1).into(), (last + 1).into())).unwrap_or_default();
    let mut ranges = Vec::new();
    for (arm, ranges_of_arm) in choice.arms.iter().map(|arm| &arm.ranges).enumerate() {
        ranges.extend(ranges_of_arm.iter().map(|range| {
            (
                clip((&range.least * &scale).ceil()),
                range.most.as_ref().map_or(last, |most| clip((most * &scale).floor())),
                arm,
            )
        }));
    }
    ranges.sort_unstable();
    let otherwise = else_arm(choice);
    let (mut stretches, mut next) = (Vec::new(), first);
    for (least, most, arm) in ranges {
        let least = least.max(next);
        if least > most.min(last) {
            continue;
        }
        if least > next {
            stretches.push(Stretch { least: next as i64, arm: otherwise });
        }
        stretches.push(Stretch { least: least as i64, arm: Some(arm) });
        next = most + 1;
    }
    if next <= last {
        stretches.push(Stretch { least: next as i64, arm: otherwise });
    }
    stretches
}

/// For each arm that takes any key, the least and the most of them.
fn reaches(stretches: &[Stretch], arms: usize) -> Vec<Option<(i64, i64)>> {
    let mut reaches = vec![None; arms];
    for (position, stretch) in stretches.iter().enumerate() {
        let most = stretches.get(position + 1).map_or(i64::MAX, |next| next.least - 1);
        if let Some(arm) = stretch.arm {
            reaches[arm].get_or_insert((stretch.least, most)).1 = most;
        }
    }
    reaches
}
