//! Exact fractions at run time, as whole numbers.

use dashu_base::{Gcd, UnsignedAbs};
use dashu_int::UBig;

use super::int::{Int, fit};
use super::{Builder, Fragment, Lowered};
use crate::number::Number;
use crate::plan::code::{I, Label};
use crate::plan::refusal::Reason;

/// `factor * top / bottom`, where `bottom` is above 0. The factor may be of any length, and
/// constants cancel in it before they cost anything at run time.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub factor: Number,
    pub top: Int,
    pub bottom: Int,
}

impl From<Number> for Value {
    fn from(factor: Number) -> Self {
        Self { factor, top: Int::ONE, bottom: Int::ONE }
    }
}

impl From<Int> for Value {
    fn from(int: Int) -> Self {
        Self::new(Number::ONE, int, Int::ONE)
    }
}

impl Value {
    pub(super) fn new(factor: Number, top: Int, bottom: Int) -> Self {
        let (mut factor, mut parts) = (factor, [top, bottom.at_least(1)]);
        for (part, is_top) in parts.iter_mut().zip([true, false]) {
            // Twice, since what is left may turn out to have only one value.
            for _ in 0..2 {
                let (constant, rest) = part.factored();
                *part = rest;
                if constant != 1 {
                    factor = if is_top { factor * Number::from(constant) } else { factor / Number::from(constant) };
                }
            }
        }
        if factor.is_zero() { factor.into() } else { Self { factor, top: parts[0], bottom: parts[1] } }
    }

    pub(super) fn known(&self) -> Option<&Number> {
        (self.top == Int::ONE && self.bottom == Int::ONE).then_some(&self.factor)
    }

    pub(super) fn scaled(self, by: &Number) -> Self {
        Self::new(self.factor * by, self.top, self.bottom)
    }

    /// A numerator, and a denominator above 0.
    pub(super) fn pair(&self) -> Lowered<(Int, Int)> {
        Ok((
            self.top.affine(fit(self.factor.numerator())?, 0)?,
            self.bottom.affine(fit(self.factor.denominator())?, 0)?,
        ))
    }

    /// As a whole number, if it is one without dividing.
    pub(super) fn int(&self) -> Option<Int> {
        self.pair().ok().filter(|(_, denominator)| *denominator == Int::ONE).map(|(numerator, _)| numerator)
    }
}

/// The largest number that goes a whole number of times into each factor.
fn common_unit(values: &[Value]) -> Number {
    let mut factors = values.iter().map(|value| &value.factor).filter(|factor| !factor.is_zero());
    let Some(first) = factors.next() else { return Number::ONE };
    let start: (UBig, UBig) = (first.numerator().unsigned_abs(), first.denominator().clone());
    let (numerator, denominator) = factors.fold(start, |(numerator, denominator), factor| {
        let shared = (&denominator).gcd(factor.denominator());
        (numerator.gcd(factor.numerator().unsigned_abs()), denominator / shared * factor.denominator())
    });
    Number::from_parts(numerator.into(), denominator)
}

impl Builder<'_, '_> {
    /// The values as whole multiples of one unit above 0. It emits nothing if no bottom varies.
    pub(super) fn align(&mut self, values: &[Value]) -> Lowered<(Vec<Int>, Value)> {
        let unit = common_unit(values);
        let mut bottoms: Vec<Int> = Vec::new();
        for value in values {
            if value.bottom != Int::ONE && !bottoms.contains(&value.bottom) {
                bottoms.push(value.bottom);
            }
        }
        let bottom = bottoms.iter().try_fold(Int::ONE, |product, &bottom| self.multiply(product, bottom))?;
        let multiples = values.iter().map(|value| {
            let others = bottoms.iter().filter(|&&bottom| bottom != value.bottom);
            let top = others.into_iter().try_fold(value.top, |top, &bottom| self.multiply(top, bottom))?;
            top.affine(fit((&value.factor / &unit).numerator())?, 0)
        });
        Ok((multiples.collect::<Lowered<_>>()?, Value::new(unit, Int::ONE, bottom)))
    }

    /// Applies what commutes with scaling: sums, `min`, `max` and `mod`.
    pub(super) fn aligned(
        &mut self,
        a: Value,
        b: Value,
        combine: impl FnOnce(&mut Self, Int, Int) -> Lowered<Int>,
    ) -> Lowered<Value> {
        let (multiples, unit) = self.align(&[a, b])?;
        let top = combine(self, multiples[0], multiples[1])?;
        Ok(Value::new(unit.factor, top, unit.bottom))
    }

    pub(super) fn product(&mut self, a: &Value, b: &Value) -> Lowered<Value> {
        let factor = &a.factor * &b.factor;
        if crate::number::bits(&factor) > crate::limits::NUMBER_BITS {
            return Err(Reason::Number.into());
        }
        Ok(Value::new(factor, self.multiply(a.top, b.top)?, self.multiply(a.bottom, b.bottom)?))
    }

    /// `1 / value`, which is proved not to be 0.
    pub(super) fn reciprocal(&mut self, value: &Value) -> Lowered<Value> {
        if value.factor.is_zero() {
            self.unreachable();
            return Ok(value.clone());
        }
        let sign = self.sign(value.top)?;
        let (top, bottom) = (self.multiply(value.bottom, sign)?, self.multiply(value.top, sign)?);
        Ok(Value::new(Number::ONE / &value.factor, top, bottom))
    }

    /// -1 or 1, for a number that is proved not to be 0.
    fn sign(&mut self, int: Int) -> Lowered<Int> {
        match () {
            () if int.least >= 0 => Ok(Int::ONE),
            () if int.most <= 0 => Ok(Int::constant(-1)),
            () => self.compute([int, Int::ZERO], [0, 1], |to, [a, b]| I::Less { to, a, b })?.affine(-2, 1),
        }
    }

    pub(super) fn modulo(&mut self, a: Int, b: Int) -> Lowered<Int> {
        let range = [(i128::from(b.least) + 1).min(0), (i128::from(b.most) - 1).max(0)];
        self.compute([a, b], range, |to, [a, b]| I::Modulo { to, a, b })
    }

    pub(super) fn floor(&mut self, value: &Value) -> Lowered<Int> {
        if let Some(known) = value.known() {
            return Ok(Int::constant(fit(known.floor())?));
        }
        let denominator = value.bottom.affine(fit(value.factor.denominator())?, 0)?;
        self.multiply_divide(value.top, Int::constant(fit(value.factor.numerator())?), denominator)
    }

    /// A whole number with the sign of `a - b`.
    pub(super) fn difference(&mut self, a: &Value, b: &Value) -> Lowered<Int> {
        let narrow = self.scoped(|this| {
            let (multiples, _) = this.align(&[a.clone(), b.clone()])?;
            this.subtract(multiples[0], multiples[1])
        });
        narrow.or_else(|_| {
            let ((a, a_under), (b, b_under)) = (a.pair()?, b.pair()?);
            self.compute([a, b_under, b, a_under], [-1, 1], |to, [a, b, c, d]| I::CompareProducts { to, a, b, c, d })
        })
    }

    /// The value of whichever arm is jumped to.
    pub(super) fn merge(&mut self, arms: Vec<(Label, Fragment, Value)>) -> Lowered<Value> {
        let values: Vec<Value> = arms.iter().map(|(.., value)| value.clone()).collect();
        let fixed_bottoms = values.iter().all(|value| value.bottom == Int::ONE);
        let (unit, pairs): (_, Vec<(Int, Int)>) = match fixed_bottoms.then(|| self.align(&values)) {
            Some(Ok((tops, unit))) => (unit.factor, tops.into_iter().map(|top| (top, Int::ONE)).collect()),
            _ => (Number::ONE, values.iter().map(Value::pair).collect::<Lowered<_>>()?),
        };
        let [top, bottom] = [|pair: &(Int, Int)| pair.0, |pair: &(Int, Int)| pair.1].map(|part| {
            let ends = pairs.iter().map(part).map(|int| (int.least, int.most));
            let (least, most) = ends.reduce(|(a, b), (least, most)| (a.min(least), b.max(most))).unwrap_or((1, 1));
            (self.register(), least, most)
        });
        let mut assigned = Vec::new();
        for ((label, code, _), pair) in arms.into_iter().zip(pairs) {
            let (arm, ()) = self.fragment(|this| {
                this.append(code);
                this.assign(top.0, pair.0);
                this.assign(bottom.0, pair.1);
                Ok(())
            })?;
            assigned.push((label, arm));
        }
        self.arms(assigned);
        Ok(Value::new(unit, Int::register(top.0, top.1, top.2), Int::register(bottom.0, bottom.1, bottom.2)))
    }
}
