//! Expressions, as values in registers.

use super::int::{Int, fit};
use super::value::Value;
use super::{Builder, Lowered};
use crate::model::{Binary, Comparison, Expr, ExprKind, Fault, Type, Unary};
use crate::number::{Number, ratio, truth};
use crate::plan::code::I;
use crate::plan::notes::{Note, Question};
use crate::plan::refusal::Reason;

/// A base that varies is multiplied out, so higher powers cannot fit.
const MOST_POWER: i64 = 63;

impl Builder<'_, '_> {
    /// A whole count, condition, chance or `let`, noted if it draws.
    pub(super) fn operand(&mut self, expr: &Expr) -> Lowered<Value> {
        let value = self.value(expr)?;
        self.note_value(expr, &value)?;
        Ok(value)
    }

    pub(super) fn note_value(&mut self, expr: &Expr, value: &Value) -> Lowered {
        if self.with_notes() && expr.draws() {
            let question = Question::value_of(expr);
            let note = match value.known() {
                Some(known) => Note::Is(question, known.clone()),
                None if expr.ty() == Type::Item => {
                    let id = self.item_id(value)?;
                    Note::Item { question, id: self.hold(id) }
                }
                None => {
                    let (numerator, denominator) = (self.hold(value.top), self.hold(value.bottom));
                    Note::Ratio { question, factor: value.factor.clone(), numerator, denominator }
                }
            };
            self.note(|| note);
        }
        Ok(())
    }

    /// An operand that is proved to be whole.
    pub(super) fn whole(&mut self, expr: &Expr) -> Lowered<Int> {
        let short = |this: &mut Self| this.value(expr).and_then(|value| this.floor(&value));
        let int = self
            .short_or_long(short, |this| this.long_floor(expr, false))
            .map_err(|refusal| refusal.at(expr.span()))?;
        self.note_value(expr, &int.into())?;
        Ok(int)
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Lowered<Value> {
        self.spend(1)?;
        if let Some(known) = expr.as_constant() {
            return Ok(known.clone().into());
        }
        if let Some(value) = self.tabulate_if_quicker(expr)? {
            return Ok(value);
        }
        match self.scoped(|this| this.compute_value(expr)) {
            Err(refusal) if refusal.reason == Reason::Number => match self.tabulate_anyway(expr)? {
                Some(value) => Ok(value),
                None if self.may_be_long => {
                    self.scoped(|this| this.shortened(expr)).map_err(|refusal| refusal.at(expr.span()))
                }
                None => Err(refusal.at(expr.span())),
            },
            result => result,
        }
    }

    fn compute_value(&mut self, expr: &Expr) -> Lowered<Value> {
        match expr.kind() {
            ExprKind::Constant(value) => Ok(value.clone().into()),
            ExprKind::Variable(variable) => self.read(*variable),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(Binary::And | Binary::Or, ..) | ExprKind::Chance(_) => {
                self.select(expr, |_, holds| Ok(truth(holds).into()))
            }
            ExprKind::Binary(operator, left, right) => {
                let (a, b) = (self.value(left)?, self.value(right)?);
                if let (Some(a), Some(b)) = (a.known(), b.known()) {
                    return self.folded(operator.apply(a, b));
                }
                let (a, b) = (self.storable(a, left.ty()), self.storable(b, right.ty()));
                self.binary(*operator, a, b)
            }
            ExprKind::If { condition, then, otherwise } => match self.known(condition) {
                Some(holds) => self.value(if holds.is_zero() { otherwise } else { then }),
                None => self.unstored(expr.ty(), |this| {
                    this.select(condition, |this, holds| this.arm_value(if holds { then } else { otherwise }))
                }),
            },
            ExprKind::Match(choice) => self.match_value(choice, expr.ty()),
            ExprKind::Let { local, value, body } => {
                self.bind_local(*local, value, Self::value)?;
                self.value(body)
            }
            ExprKind::Clamp { value, least, most } => {
                let (value, least, most) = (self.value(value)?, self.value(least)?, self.value(most)?);
                let raised = self.binary(Binary::Max, value, least)?;
                self.binary(Binary::Min, raised, most)
            }
            ExprKind::Range { least, most } => {
                let (least, most) = (self.floor_of(least, false)?, self.floor_of(most, false)?);
                let sides = self.subtract(most, least)?.affine(1, 1)?;
                let drawn = self.draw(sides)?;
                Ok(self.add(least, drawn)?.within(least.least, most.most).into())
            }
            ExprKind::Binomial { tries, chance } => self.binomial(tries, chance).map(Value::from),
            ExprKind::RoundRandom(value) => {
                let value = self.value(value)?;
                self.round_randomly(value)
            }
            ExprKind::DropItem => Ok(self.decorating.as_ref().map_or(Number::ZERO.into(), |drop| drop.item.clone())),
            ExprKind::DropProperty(property) => self.drop_property(*property).map(Value::from),
            ExprKind::ItemProperty { item, property } => {
                let (model, item) = (self.model, self.value(item)?);
                self.per_item(&item, |item| model.declared(item, *property).map(Number::from))
            }
            ExprKind::ItemHasTag { item, tag } => {
                let (model, item) = (self.model, self.value(item)?);
                self.per_item(&item, |item| Some(truth(model[item].tags.contains(tag))))
            }
            ExprKind::Holds { items, filter } => self.holds(items, filter.as_ref()).map(Value::from),
            ExprKind::InSet { item, set } => {
                self.value(item).and_then(|item| self.in_set(&item, *set)).map(Value::from)
            }
            ExprKind::SetSize(set) => self.set_size(*set).map(Value::from),
            ExprKind::PickItem(candidates) => self.pick_item(candidates),
        }
    }

    pub(super) fn folded(&mut self, result: Result<Number, Fault>) -> Lowered<Value> {
        Ok(Value::from(result.unwrap_or_else(|_| {
            self.unreachable();
            Number::ZERO
        })))
    }

    fn unary(&mut self, operator: Unary, operand: &Expr) -> Lowered<Value> {
        if let Some(known) = self.known(operand) {
            return Ok(operator.apply(&known).into());
        }
        Ok(match operator {
            Unary::Negate => self.value(operand)?.scaled(&Number::NEG_ONE),
            Unary::Not => self.floor_of(operand, false)?.affine(-1, 1)?.into(),
            Unary::Floor => self.floor_of(operand, false)?.into(),
            Unary::Ceil => self.floor_of(operand, true)?.affine(-1, 0)?.into(),
            Unary::Round => {
                let value = self.value(operand)?;
                let raised = self.aligned(value, ratio(1, 2).into(), Self::add)?;
                self.floor(&raised)?.into()
            }
        })
    }

    /// The floor of an expression or of its negation. A product gets 128 bits until it is divided.
    pub(super) fn floor_of(&mut self, expr: &Expr, negated: bool) -> Lowered<Int> {
        let mut factors = vec![Value::from(if negated { Number::NEG_ONE } else { Number::ONE })];
        self.factors(expr, &mut factors)?;
        let (mut factor, mut tops, mut bottom) = (Number::ONE, Vec::new(), Int::ONE);
        for value in factors {
            factor *= value.factor;
            tops.push(value.top);
            bottom = self.multiply(bottom, value.bottom)?;
        }
        if bottom == Int::ONE && tops.iter().all(|&top| top == Int::ONE) {
            return self.floor(&factor.into());
        }
        tops.push(Int::constant(fit(factor.numerator())?));
        let (mut a, mut b) = (Int::ONE, Int::ONE);
        for top in tops {
            match self.multiply(a, top) {
                Ok(product) => a = product,
                Err(_) => b = self.multiply(b, top)?,
            }
        }
        self.multiply_divide(a, b, bottom.affine(fit(factor.denominator())?, 0)?)
    }

    fn factors(&mut self, expr: &Expr, factors: &mut Vec<Value>) -> Lowered {
        match expr.kind() {
            ExprKind::Binary(Binary::Multiply, left, right) => {
                self.factors(left, factors).and_then(|()| self.factors(right, factors))?
            }
            ExprKind::Binary(Binary::Divide, left, right) => {
                self.factors(left, factors)?;
                let divisor = self.value(right)?;
                factors.push(self.reciprocal(&divisor)?);
            }
            _ => factors.push(self.value(expr)?),
        }
        Ok(())
    }

    fn binary(&mut self, operator: Binary, a: Value, b: Value) -> Lowered<Value> {
        match operator {
            Binary::Add => self.aligned(a, b, Self::add),
            Binary::Subtract => self.aligned(a, b, Self::subtract),
            Binary::Multiply | Binary::And => self.product(&a, &b),
            Binary::Divide => self.reciprocal(&b).and_then(|b| self.product(&a, &b)),
            Binary::Mod => self.aligned(a, b, Self::modulo),
            Binary::Min => self.aligned(a, b, Self::min),
            Binary::Max | Binary::Or => self.aligned(a, b, Self::max),
            Binary::Power => self.floor(&b).and_then(|exponent| self.power(&a, exponent.at_least(0))),
            Binary::Compare(comparison) => {
                let difference = self.difference(&a, &b)?;
                Ok(self.compare_to_zero(comparison, difference)?.into())
            }
        }
    }

    pub(super) fn compare_to_zero(&mut self, comparison: Comparison, int: Int) -> Lowered<Int> {
        let (int, offset) = int.without_offset()?;
        let than = Int::constant(-offset);
        let less = |to, [a, b]: [_; 2]| I::Less { to, a, b };
        let holds = match comparison {
            Comparison::Equal | Comparison::NotEqual => {
                self.compute([int, than], [0, 1], |to, [a, b]| I::Equal { to, a, b })
            }
            Comparison::Less | Comparison::AtLeast => self.compute([int, than], [0, 1], less),
            Comparison::Greater | Comparison::AtMost => self.compute([than, int], [0, 1], less),
        }?;
        if matches!(comparison, Comparison::NotEqual | Comparison::AtLeast | Comparison::AtMost) {
            holds.affine(-1, 1)
        } else {
            Ok(holds)
        }
    }

    fn power(&mut self, base: &Value, exponent: Int) -> Lowered<Value> {
        match (base.known(), exponent.known()) {
            (Some(base), _) => self.lookup_each(exponent, |exponent| Binary::Power.apply(base, &exponent.into()).ok()),
            (None, _) if exponent.most > MOST_POWER => Err(Reason::Number.into()),
            (None, Some(times)) => (0..times).try_fold(Value::from(Number::ONE), |power, _| self.product(&power, base)),
            (None, None) => {
                let arms = self.switch(exponent, |this, times| this.power(base, Int::constant(times)))?;
                self.merge(arms)
            }
        }
    }

    /// Adding a die of the denominator carries into the units exactly as often as the fraction says.
    fn round_randomly(&mut self, value: Value) -> Lowered<Value> {
        if let Some(known) = value.known() {
            let floor = Number::from(known.floor());
            let [up, down] = [self.label(), self.label()];
            self.jump_unless_chance(&(known - &floor).into(), down)?;
            return self.merge(vec![
                (up, Default::default(), (&floor + Number::ONE).into()),
                (down, Default::default(), floor.into()),
            ]);
        }
        let (numerator, denominator) = value.pair()?;
        let drawn = self.draw(denominator)?;
        let raised = self.add(numerator, drawn)?;
        Ok(self.multiply_divide(raised, Int::ONE, denominator)?.into())
    }

    /// One arm of a choice between values.
    pub(super) fn arm_value(&mut self, expr: &Expr) -> Lowered<Value> {
        let value = self.value(expr)?;
        Ok(self.storable(value, expr.ty()))
    }
}
