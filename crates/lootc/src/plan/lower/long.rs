//! Values that outgrow the registers, as growth formulas do, on the runtime's stack of long fractions.

use dashu_base::{Abs, BitTest, UnsignedAbs};
use dashu_int::UBig;
use lootrt::format::data::Operator;
use lootrt::format::{LONG_DEPTH, LONG_WORDS};

use super::chance::long_fraction;
use super::int::{Int, fit};
use super::scope::Binding;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Binary, Expr, ExprKind, Unary};
use crate::number::{Number, ratio};
use crate::plan::code::{Cost, I, Label};
use crate::plan::refusal::Reason;

/// A product is given the words of both its factors before it is trimmed.
const MOST_BITS: usize = 64 * (LONG_WORDS - 2);

/// What is known of a fraction on the stack.
#[derive(Clone, Default)]
pub(super) struct Long {
    least: Number,
    most: Number,
    top_bits: usize,
    bottom_bits: usize,
    /// The most that its bottom can be, if that is one word.
    short_bottom: Option<i64>,
}

fn bits(int: Int) -> usize {
    (u64::BITS - int.least.unsigned_abs().max(int.most.unsigned_abs()).leading_zeros()) as usize
}

fn hull(values: impl IntoIterator<Item = Number>) -> (Number, Number) {
    let ends = values.into_iter().map(|value| (value.clone(), value));
    ends.reduce(|(least, most), (low, high)| (least.min(low), most.max(high))).unwrap_or_default()
}

impl Long {
    fn new((least, most): (Number, Number), top_bits: usize, bottom_bits: usize) -> Lowered<Self> {
        let long = Self { least, most, top_bits, bottom_bits, short_bottom: None };
        if top_bits.max(bottom_bits) <= MOST_BITS { Ok(long) } else { Err(Reason::Number.into()) }
    }

    fn words(&self) -> u64 {
        self.top_bits.max(self.bottom_bits).div_ceil(64) as u64
    }

    fn combined(&self, operator: Operator, other: &Self) -> Lowered<Self> {
        let corners = |combine: fn(&Number, &Number) -> Number| {
            hull([&self.least, &self.most].into_iter().flat_map(|a| [&other.least, &other.most].map(|b| combine(a, b))))
        };
        let crossed = [self.top_bits + other.bottom_bits, self.bottom_bits + other.top_bits];
        let (aligned, bottom_bits) = (crossed[0].max(crossed[1]) + 1, self.bottom_bits + other.bottom_bits);
        match operator {
            Operator::Add => Self::new(corners(|a, b| a + b), aligned, bottom_bits),
            Operator::Subtract => Self::new(corners(|a, b| a - b), aligned, bottom_bits),
            Operator::Min => Self::new(corners(|a, b| a.min(b).clone()), aligned, bottom_bits),
            Operator::Max => Self::new(corners(|a, b| a.max(b).clone()), aligned, bottom_bits),
            Operator::Multiply => Self::new(corners(|a, b| a * b), self.top_bits + other.top_bits, bottom_bits),
            Operator::Divide if other.least > Number::ZERO || other.most < Number::ZERO => {
                Self::new(corners(|a, b| a / b), crossed[0], crossed[1])
            }
            Operator::Divide => {
                let most = Number::from(UBig::ONE << crossed[0]);
                Self::new((-&most, most), crossed[0], crossed[1])
            }
        }
    }

    fn raised(&self, exponent: Int) -> Lowered<Self> {
        let times = usize::from(u16::try_from(exponent.most).map_err(|_| Reason::Number)?).max(1);
        let sized = Self::new(Default::default(), self.top_bits * times, self.bottom_bits * times)?;
        let reach = self.least.clone().abs().max(self.most.clone().abs());
        let bases =
            if self.least < Number::ZERO { [reach.clone(), reach] } else { [self.least.clone(), self.most.clone()] };
        let (least, most) =
            hull(bases.iter().flat_map(|base| [exponent.least, exponent.most].map(|it| base.pow(it as isize))));
        Ok(Self { least: if self.least < Number::ZERO { -&most } else { least }, most, ..sized })
    }
}

impl Builder<'_, '_> {
    /// Tries `short`, and then `long` if the numbers outgrew the registers and nothing else is left to try.
    pub(super) fn short_or_long<T>(
        &mut self,
        short: impl FnOnce(&mut Self) -> Lowered<T>,
        long: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        match self.scoped(short) {
            Err(refusal) if refusal.reason == Reason::Number && self.may_be_long => self.scoped(long),
            result => result,
        }
    }

    pub(super) fn allowing_long<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let outer = std::mem::replace(&mut self.may_be_long, true);
        let lowered = self.scoped(lower);
        self.may_be_long = outer;
        lowered
    }

    /// Emits an instruction that leaves `top` on the stack, above what is waiting there.
    fn emit_long(&mut self, instruction: I, top: Long) -> Lowered<Long> {
        self.add_cost(Cost::steps(self.waiting.iter().copied().fold(top.words(), u64::max).pow(2)));
        self.emit(instruction);
        if self.waiting.len() < LONG_DEPTH { Ok(top) } else { Err(Reason::Number.into()) }
    }

    pub(super) fn pop(&mut self, instruction: I) -> Lowered {
        self.emit_long(instruction, Long::default()).map(|_| ())
    }

    fn above<T>(&mut self, below: &Long, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.waiting.push(below.words());
        let lowered = lower(self);
        self.waiting.pop();
        lowered
    }

    pub(super) fn combine(
        &mut self,
        left: Long,
        operator: Operator,
        right: impl FnOnce(&mut Self) -> Lowered<Long>,
    ) -> Lowered<Long> {
        let right = self.above(&left, right)?;
        self.emit_long(I::Combine { operator }, left.combined(operator, &right)?)
    }

    fn push_ratio(&mut self, top: Int, bottom: Int) -> Lowered<Long> {
        let ratios =
            [top.least, top.most].map(|top| [bottom.least, bottom.most].map(|it| Number::from(top) / Number::from(it)));
        let long = Long::new(hull(ratios.into_iter().flatten()), bits(top), bits(bottom))?;
        let instruction = I::Push { top: self.hold(top), bottom: self.hold(bottom) };
        self.emit_long(instruction, Long { short_bottom: Some(bottom.most), ..long })
    }

    pub(super) fn push_value(&mut self, value: &Value) -> Lowered<Long> {
        if let Ok((top, bottom)) = value.pair() {
            return self.push_ratio(top, bottom);
        }
        let rest =
            self.push_ratio(value.top.affine(if value.factor < Number::ZERO { -1 } else { 1 }, 0)?, value.bottom)?;
        let factor = value.factor.clone().abs();
        let (top, bottom) = (factor.numerator().unsigned_abs(), factor.denominator());
        let long = Long::new(hull([factor.clone()]), top.bit_len(), bottom.bit_len())?;
        let fraction = self.data.add(&long_fraction(&top, bottom));
        self.combine(rest, Operator::Multiply, |this| this.emit_long(I::PushLong { fraction }, long))
    }

    /// Whatever fits is worked out in registers first.
    pub(super) fn push_long(&mut self, expr: &Expr) -> Lowered<Long> {
        let short = |this: &mut Self| this.value(expr).and_then(|value| this.push_value(&value));
        self.short_or_long(short, |this| this.push_in_parts(expr)).map_err(|refusal| refusal.at(expr.span()))
    }

    fn push_in_parts(&mut self, expr: &Expr) -> Lowered<Long> {
        let mut apply = |left: &Expr, steps: &[(Operator, &Expr)]| {
            let first = self.push_long(left)?;
            steps
                .iter()
                .try_fold(first, |left, &(operator, right)| self.combine(left, operator, |this| this.push_long(right)))
        };
        match expr.kind() {
            ExprKind::Binary(Binary::Add, left, right) => apply(left, &[(Operator::Add, right)]),
            ExprKind::Binary(Binary::Subtract, left, right) => apply(left, &[(Operator::Subtract, right)]),
            ExprKind::Binary(Binary::Multiply, left, right) => apply(left, &[(Operator::Multiply, right)]),
            ExprKind::Binary(Binary::Divide, left, right) => apply(left, &[(Operator::Divide, right)]),
            ExprKind::Binary(Binary::Min, left, right) => apply(left, &[(Operator::Min, right)]),
            ExprKind::Binary(Binary::Max, left, right) => apply(left, &[(Operator::Max, right)]),
            ExprKind::Clamp { value, least, most } => apply(value, &[(Operator::Max, least), (Operator::Min, most)]),
            ExprKind::Unary(Unary::Negate, operand) => self.push_negated(operand),
            ExprKind::Binary(Binary::Power, base, exponent) => {
                let base = self.push_long(base)?;
                let times = self.above(&base, |this| this.floor_of(exponent, false))?.at_least(0);
                let exponent = self.hold(times);
                self.emit_long(I::Raise { exponent }, base.raised(times)?)
            }
            ExprKind::If { condition, then, otherwise } => {
                self.push_either(condition, |this, holds| this.push_long(if holds { then } else { otherwise }))
            }
            ExprKind::Match(choice) => {
                let key = self.value(&choice.value)?;
                let arms = self.match_arms(choice, &key, Self::push_long)?;
                self.join(arms)
            }
            ExprKind::Let { local, value, body } => {
                self.bind_local(*local, value, Self::value)?;
                self.push_long(body)
            }
            ExprKind::Variable(variable)
                if let Some(Binding::Deferred(deferred)) = self.bindings.get(*variable).cloned() =>
            {
                self.as_it_was(&deferred, Self::push_long)
            }
            _ => Err(Reason::Number.into()),
        }
    }

    fn push_negated(&mut self, expr: &Expr) -> Lowered<Long> {
        let value = self.push_long(expr)?;
        self.combine(value, Operator::Multiply, |this| this.push_value(&Number::NEG_ONE.into()))
    }

    fn push_either(
        &mut self,
        condition: &Expr,
        mut push: impl FnMut(&mut Self, bool) -> Lowered<Long>,
    ) -> Lowered<Long> {
        if let Some(holds) = self.known(condition) {
            return push(self, !holds.is_zero());
        }
        let otherwise = self.label();
        self.jump_if(condition, false, otherwise)?;
        let arms = self.both_ways(condition, otherwise, push)?;
        self.join(arms)
    }

    /// Places arms that each push one fraction.
    fn join(&mut self, arms: Vec<(Label, Fragment, Long)>) -> Lowered<Long> {
        let all = || arms.iter().map(|(.., long)| long);
        let most = |bits: fn(&Long) -> usize| all().map(bits).max().unwrap_or(0);
        let ends = hull(all().flat_map(|long| [long.least.clone(), long.most.clone()]));
        let joined = Long::new(ends, most(|long| long.top_bits), most(|long| long.bottom_bits));
        self.arms(arms.into_iter().map(|(label, code, _)| (label, code)));
        joined
    }

    fn pop_into(&mut self, [least, most]: [i64; 2], instruction: fn(crate::plan::code::Register) -> I) -> Lowered<Int> {
        let to = self.register();
        self.pop(instruction(to))?;
        Ok(Int::register(to, least, most))
    }

    /// The floor of an expression or of its negation.
    pub(super) fn long_floor(&mut self, expr: &Expr, negated: bool) -> Lowered<Int> {
        let value = if negated { self.push_negated(expr)? } else { self.push_long(expr)? };
        self.pop_floor(&value)
    }

    fn pop_floor(&mut self, value: &Long) -> Lowered<Int> {
        self.pop_into([fit(value.least.floor())?, fit(value.most.floor())?], |to| I::PopFloor { to })
    }

    /// The value of an expression that is short although its operands are not.
    pub(super) fn shortened(&mut self, expr: &Expr) -> Lowered<Value> {
        Ok(Value::from(match expr.kind() {
            ExprKind::Unary(Unary::Floor, operand) => self.long_floor(operand, false)?,
            ExprKind::Unary(Unary::Ceil, operand) => self.long_floor(operand, true)?.affine(-1, 0)?,
            ExprKind::Unary(Unary::Round, operand) => {
                let value = self.push_long(operand)?;
                let raised = self.combine(value, Operator::Add, |this| this.push_value(&ratio(1, 2).into()))?;
                self.pop_floor(&raised)?
            }
            ExprKind::RoundRandom(operand) => {
                let value = self.push_long(operand)?;
                self.pop_into([fit(value.least.floor())?, fit(value.most.ceil())?], |to| I::PopRounded { to })?
            }
            ExprKind::Binary(Binary::Compare(comparison), left, right) => {
                let left = self.push_long(left)?;
                self.combine(left, Operator::Subtract, |this| this.push_long(right))?;
                let sign = self.pop_into([-1, 1], |to| I::PopSign { to })?;
                self.compare_to_zero(*comparison, sign)?
            }
            _ => return Err(Reason::Number.into()),
        }))
    }

    /// Jumps to one of the labels by the weights that `push` gives, as `walk` does. Each weight in turn
    /// takes over by its share of the total so far, so each is worked out once.
    pub(super) fn walk_long(
        &mut self,
        labels: &[Label],
        none: Label,
        shares: bool,
        mut push: impl FnMut(&mut Self, usize, Label) -> Lowered<Long>,
    ) -> Lowered {
        let (chosen, total) = (self.copy(Int::ZERO), self.push_ratio(Int::ZERO, Int::ONE)?);
        let mut weights = Vec::new();
        let (code, ()) = self.fragment(|this| {
            for position in 0..labels.len() {
                let next = this.label();
                weights.push(this.above(&total, |this| this.scoped(|this| push(this, position, next)))?);
                this.emit(I::PopWeight { target: next });
                this.assign(chosen, Int::constant(position as i64 + 1));
                this.place(next);
            }
            Ok(())
        })?;
        // The least common multiple of the numbers up to n has fewer than 1.5 n bits.
        let (short, long): (Vec<&Long>, Vec<&Long>) = weights.iter().partition(|weight| weight.short_bottom.is_some());
        let product = |weights: &[&Long]| weights.iter().map(|weight| weight.bottom_bits).sum::<usize>();
        let largest = short.iter().filter_map(|weight| weight.short_bottom).max().unwrap_or(0).min(MOST_BITS as i64);
        let bottom_bits = product(&long) + product(&short).min(3 * largest as usize / 2 + 2);
        let top_bits = bottom_bits + weights.iter().map(|weight| weight.top_bits).max().unwrap_or(0) + 32;
        let words = Long::new(Default::default(), top_bits, bottom_bits)?.words();
        self.add_cost(Cost::steps(code.ops.len() as u64 * words.pow(2)));
        self.append(code);
        if shares {
            self.pop(I::PopChance { target: none })?;
        } else {
            self.pop_into([0, 1], |to| I::PopSign { to })?;
        }
        self.push(crate::plan::code::Op::Switch { index: chosen, labels: [&[none], labels].concat() });
        Ok(())
    }
}
