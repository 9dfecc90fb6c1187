//! Expressions for numbers. Each knows its bounds, so that a clamp is written only where needed.

use std::ops::{Add, Mul};
use std::rc::Rc;

use crate::number::Number;

use super::{Condition, Domain, Input, Name, Test};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quantity {
    pub shape: Rc<Shape>,
    pub least: Number,
    pub most: Number,
    /// How many parts it has when written out.
    pub size: usize,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Plain(Number),
    Percent(Number),
    Input(Rc<Input>),
    /// A `let` or a parameter.
    Local(Name),
    Binary(Operator, [Quantity; 2]),
    BuiltIn(&'static str, Vec<Quantity>),
    Formula(Rc<Formula>, Vec<Quantity>),
    If(Condition, [Quantity; 2]),
    /// A `match` with an arm for 0, 1, 2 and so on. The last arm takes all that is higher too.
    ByLevel(Quantity, Vec<Quantity>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Range,
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Formula {
    pub name: Name,
    pub doc: String,
    pub parameters: Vec<Name>,
    pub body: Quantity,
}

impl Shape {
    fn operands(&self) -> &[Quantity] {
        match self {
            Self::Binary(_, operands) | Self::If(_, operands) => operands,
            Self::BuiltIn(_, operands) | Self::Formula(_, operands) | Self::ByLevel(_, operands) => operands,
            _ => &[],
        }
    }
}

impl Quantity {
    pub(crate) fn new(shape: Shape, least: Number, most: Number) -> Self {
        let own = if let Shape::If(condition, _) = &shape { condition.size() } else { 1 };
        let size = own + shape.operands().iter().map(|operand| operand.size).sum::<usize>();
        Self { shape: shape.into(), least, most, size }
    }

    /// As `new`, but a constant if the bounds meet.
    fn folded(shape: Shape, least: Number, most: Number) -> Self {
        match shape {
            _ if least != most => Self::new(shape, least, most),
            _ if shape.operands().iter().any(Self::is_percent) => Self::percent(least),
            _ => Self::plain(least),
        }
    }

    pub(crate) fn plain(value: impl Into<Number>) -> Self {
        let value = value.into();
        Self::new(Shape::Plain(value.clone()), value.clone(), value)
    }

    pub(crate) fn percent(value: Number) -> Self {
        Self::new(Shape::Percent(value.clone()), value.clone(), value)
    }

    /// A flag counts as 0 or 1.
    pub(crate) fn input(input: &Rc<Input>) -> Self {
        if input.domain == Domain::Flag {
            return Self::choose(Condition::Input(input.clone(), Test::Set), Self::plain(1), Self::plain(0));
        }
        let (least, most) = input.domain.ends();
        Self::new(Shape::Input(input.clone()), least.into(), most.into())
    }

    /// A name that stands for this.
    pub(crate) fn held_in(&self, name: impl Into<Name>) -> Self {
        Self::new(Shape::Local(name.into()), self.least.clone(), self.most.clone())
    }

    /// A call of a formula that has this for its body.
    pub(crate) fn into_formula(self, name: Name, doc: impl Into<String>, arguments: Vec<(Name, Self)>) -> Self {
        let (least, most) = (self.least.clone(), self.most.clone());
        let (parameters, arguments) = arguments.into_iter().unzip();
        let formula = Formula { name, doc: doc.into(), parameters, body: self };
        Self::folded(Shape::Formula(formula.into(), arguments), least, most)
    }

    pub(crate) fn constant(&self) -> Option<&Number> {
        (self.least == self.most).then_some(&self.least)
    }

    pub(crate) fn is(&self, value: i64) -> bool {
        self.constant() == Some(&value.into())
    }

    fn is_percent(&self) -> bool {
        matches!(*self.shape, Shape::Percent(_)) || self.shape.operands().iter().any(Self::is_percent)
    }

    pub(crate) fn mentions(&self, local: &Name) -> bool {
        match &*self.shape {
            Shape::Local(name) => name == local,
            Shape::If(condition, _) if condition.mentions(local) => true,
            shape => shape.operands().iter().any(|operand| operand.mentions(local)),
        }
    }

    /// `least` must never be above `most`.
    pub(crate) fn range(least: Self, most: Self) -> Self {
        let bounds = (least.least.clone(), most.most.clone());
        Self::folded(Shape::Binary(Operator::Range, [least, most]), bounds.0, bounds.1)
    }

    pub(crate) fn binomial(tries: Self, chance: Self) -> Self {
        match tries {
            _ if chance.is(0) => Self::plain(0),
            _ if chance.is(1) => tries,
            _ => {
                let most = tries.most.clone();
                Self::folded(Shape::BuiltIn("binomial", vec![tries, chance]), Number::ZERO, most)
            }
        }
    }

    pub(crate) fn choose(condition: Condition, then: Self, otherwise: Self) -> Self {
        match condition {
            Condition::Always => then,
            Condition::Never => otherwise,
            _ if then == otherwise => then,
            _ => {
                let least = (&then.least).min(&otherwise.least).clone();
                let most = (&then.most).max(&otherwise.most).clone();
                Self::folded(Shape::If(condition, [then, otherwise]), least, most)
            }
        }
    }

    pub(crate) fn at_least(self, floor: Self) -> Self {
        match self {
            _ if self.least >= floor.most => self,
            _ if self.most <= floor.least => floor,
            _ => {
                let bounds = ((&self.least).max(&floor.least).clone(), (&self.most).max(&floor.most).clone());
                Self::folded(Shape::BuiltIn("max", vec![floor, self]), bounds.0, bounds.1)
            }
        }
    }

    pub(crate) fn at_most(self, ceiling: Self) -> Self {
        match self {
            _ if self.most <= ceiling.least => self,
            _ if self.least >= ceiling.most => ceiling,
            _ => {
                let bounds = ((&self.least).min(&ceiling.least).clone(), (&self.most).min(&ceiling.most).clone());
                Self::folded(Shape::BuiltIn("min", vec![self, ceiling]), bounds.0, bounds.1)
            }
        }
    }

    pub(crate) fn not_negative(self) -> Self {
        self.at_least(Self::plain(0))
    }

    pub(crate) fn as_probability(&self) -> Self {
        self.clone().at_least(Self::percent(Number::ZERO)).at_most(Self::percent(Number::ONE))
    }

    /// `divisor` is above zero, and this is not below it unless the divisor is constant.
    pub(crate) fn divided_by(self, divisor: Self) -> Self {
        if divisor.is(1) {
            return self;
        }
        let (least, most) = (&self.least / &divisor.most, &self.most / &divisor.least);
        Self::folded(Shape::Binary(Operator::Divide, [self, divisor]), least, most)
    }

    pub(crate) fn floor(self) -> Self {
        let (least, most) = (self.least.floor(), self.most.floor());
        Self::folded(Shape::BuiltIn("floor", vec![self]), least.into(), most.into())
    }

    pub(crate) fn round(self) -> Self {
        let (least, most) = (crate::number::round(&self.least), crate::number::round(&self.most));
        Self::folded(Shape::BuiltIn("round", vec![self]), least.into(), most.into())
    }

    /// Its opposite, if it is written with a minus sign in front.
    fn without_minus(&self) -> Option<Self> {
        match &*self.shape {
            Shape::Plain(value) if *value < Number::ZERO => Some(Self::plain(-value)),
            Shape::Percent(value) if *value < Number::ZERO => Some(Self::percent(-value)),
            Shape::Binary(Operator::Multiply, [left, right]) => Some(left.without_minus()? * right.clone()),
            _ => None,
        }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (least, most) = (&self.least + &other.least, &self.most + &other.most);
        match other.without_minus() {
            _ if self.is(0) => other,
            _ if other.is(0) => self,
            Some(opposite) => Self::folded(Shape::Binary(Operator::Subtract, [self, opposite]), least, most),
            None => Self::folded(Shape::Binary(Operator::Add, [self, other]), least, most),
        }
    }
}

impl Mul for Quantity {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let is_one = |factor: &Self| factor.is(1) && !factor.is_percent();
        let mut corners = [&self.least, &self.most].map(|end| [end * &other.least, end * &other.most]).concat();
        corners.sort();
        match self {
            _ if is_one(&self) => other,
            _ if is_one(&other) => self,
            _ => Self::folded(Shape::Binary(Operator::Multiply, [self, other]), corners[0].clone(), corners[3].clone()),
        }
    }
}
