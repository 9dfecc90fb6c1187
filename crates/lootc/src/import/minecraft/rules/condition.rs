//! Conditions. Each mention of a chance is a draw of its own, as in the game.

use std::ops::Not;
use std::rc::Rc;

use crate::number::Number;

use super::{Domain, Input, Name, Quantity};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Condition {
    Always,
    Never,
    Input(Rc<Input>, Test),
    /// A `let` that holds a draw.
    Local(Name),
    Chance(Quantity),
    /// The first is at least the second.
    AtLeast(Rc<[Quantity; 2]>),
    Not(Rc<Condition>),
    All(Rc<[Condition]>),
    Any(Rc<[Condition]>),
    /// Written once, as a formula with this name and comment.
    Named(Name, Rc<str>, Rc<Condition>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Test {
    Set,
    Is(Name),
    Within(i64, i64),
}

impl Condition {
    pub(crate) fn constant(holds: bool) -> Self {
        if holds { Self::Always } else { Self::Never }
    }

    pub(crate) fn chance(chance: Quantity) -> Self {
        match chance {
            _ if chance.most <= Number::ZERO => Self::Never,
            _ if chance.least >= Number::ONE => Self::Always,
            _ => Self::Chance(chance.as_probability()),
        }
    }

    pub(crate) fn at_least(value: Quantity, least: Quantity) -> Self {
        match () {
            () if value.least >= least.most => Self::Always,
            () if value.most < least.least => Self::Never,
            () => Self::AtLeast([value, least].into()),
        }
    }

    pub(crate) fn within(input: Rc<Input>, least: i64, most: i64) -> Self {
        let (lowest, highest) = input.domain.ends();
        let (least, most) = (least.max(lowest), most.min(highest));
        match input.domain {
            _ if least > most => Self::Never,
            _ if (least, most) == (lowest, highest) => Self::Always,
            Domain::Flag if least == 1 => Self::Input(input, Test::Set),
            Domain::Flag => !Self::Input(input, Test::Set),
            _ => Self::Input(input, Test::Within(least, most)),
        }
    }

    pub(crate) fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Never => return Self::Never,
                part => kept.extend_from_slice(part.conjuncts()),
            }
        }
        if kept.len() <= 1 { kept.pop().unwrap_or(Self::Always) } else { Self::All(kept.into()) }
    }

    pub(crate) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Always => return Self::Always,
                Self::Never => {}
                Self::Any(inner) => kept.extend_from_slice(&inner),
                part => kept.push(part),
            }
        }
        if kept.len() <= 1 { kept.pop().unwrap_or(Self::Never) } else { Self::Any(kept.into()) }
    }

    pub(crate) fn and(&self, other: &Self) -> Self {
        Self::all([self.clone(), other.clone()])
    }

    /// The parts that must all hold.
    pub(crate) fn conjuncts(&self) -> &[Self] {
        match self {
            Self::Always => &[],
            Self::All(parts) => parts,
            single => std::slice::from_ref(single),
        }
    }

    pub(crate) fn children(&self) -> &[Self] {
        match self {
            Self::Not(inner) | Self::Named(_, _, inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) => parts,
            _ => &[],
        }
    }

    /// Whether two mentions of it could disagree.
    pub(crate) fn draws(&self) -> bool {
        matches!(self, Self::Chance(_) | Self::AtLeast(..)) || self.children().iter().any(Self::draws)
    }

    pub(crate) fn mentions(&self, local: &Name) -> bool {
        match self {
            Self::Local(name) => name == local,
            Self::Chance(chance) => chance.mentions(local),
            Self::AtLeast(sides) => sides.iter().any(|side| side.mentions(local)),
            _ => self.children().iter().any(|child| child.mentions(local)),
        }
    }

    /// How many parts it has when written out.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Named(..) => 1,
            Self::Chance(chance) => chance.size,
            Self::AtLeast(sides) => sides[0].size + sides[1].size,
            _ => 1 + self.children().iter().map(Self::size).sum::<usize>(),
        }
    }

    /// Whether it holds while every input has its neutral value.
    pub(crate) fn holds_by_default(&self) -> bool {
        match self {
            Self::Always => true,
            Self::Input(_, Test::Within(least, most)) => (*least..=*most).contains(&0),
            Self::Not(inner) => !inner.holds_by_default(),
            Self::All(parts) => parts.iter().all(Self::holds_by_default),
            _ => self.children().iter().any(Self::holds_by_default),
        }
    }
}

impl Not for Condition {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::Not(inner) => Rc::unwrap_or_clone(inner),
            other => Self::Not(other.into()),
        }
    }
}

impl Domain {
    pub(crate) fn ends(self) -> (i64, i64) {
        match self {
            Self::Flag | Self::Choice => (0, 1),
            Self::Between(least, most) => (least, most),
            Self::Counter => (0, i32::MAX.into()),
        }
    }
}
