//! The distribution of an expression, kept in closed form for as long as it can be.

mod bounds;
mod extent;
mod listing;
mod measures;
mod operators;

use std::rc::Rc;

pub(super) use bounds::any_value;
pub(super) use extent::Extent;
pub(super) use measures::tries;

use super::Figure;
use super::group::group_by_key;
use crate::number::Number;

/// Where two distributions meet, their draws are independent.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Distribution {
    /// One value; or, with bounds, anything at all that stays within them.
    Value(Figure),
    Run(Rc<Run>),
    /// Successes in so many tries, at such a chance.
    Binomial(Rc<(u128, Figure)>),
    /// A draw of which only the ends and the mean are known.
    Outline(Rc<(Extent, Figure)>),
    Sum(Rc<[Distribution; 2]>),
    Product(Rc<[Distribution; 2]>),
    /// One of the parts, by chances that add up to 1. No part is itself a mix.
    Mix(Rc<[(Figure, Distribution)]>),
}

/// Two or more evenly spaced values, ascending and equally likely.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Run {
    pub first: Number,
    pub step: Number,
    pub len: u128,
}

impl Run {
    pub(super) fn at(&self, index: u128) -> Number {
        &self.first + &self.step * Number::from(index)
    }

    pub(super) fn last(&self) -> Number {
        self.at(self.len - 1)
    }

    /// The values at some of its positions, and the chance of drawing one of them.
    pub(super) fn part(&self, positions: std::ops::Range<u128>) -> (Figure, Distribution) {
        let len = positions.end - positions.start;
        (self.share(len), Distribution::run(self.at(positions.start), self.step.clone(), len))
    }

    pub(super) fn halves(&self) -> [(Figure, Distribution); 2] {
        [self.part(0..self.len / 2), self.part(self.len / 2..self.len)]
    }

    /// The chance of drawing one of so many of its values.
    pub(super) fn share(&self, len: u128) -> Figure {
        Number::from_parts(len.into(), self.len.into()).into()
    }

    /// How many of its values are below `limit`, or at it too.
    pub(super) fn count_below(&self, limit: &Number, inclusive: bool) -> u128 {
        let position = (limit - &self.first) / &self.step;
        let count = if inclusive { position.floor() + 1 } else { position.ceil() };
        u128::try_from(count.clamp(0.into(), self.len.into())).unwrap_or(self.len)
    }
}

impl Distribution {
    pub(super) const ZERO: Self = Self::Value(Figure::ZERO);
    pub(super) const ONE: Self = Self::Value(Figure::ONE);

    pub(super) fn exactly(value: impl Into<Number>) -> Self {
        Self::Value(Figure::Exact(value.into()))
    }

    pub(super) fn between(low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self::Value(Figure::between(low.into(), high.into()))
    }

    /// `step` may have either sign, or be zero.
    pub(super) fn run(first: Number, step: Number, len: u128) -> Self {
        if len <= 1 || step.is_zero() {
            return Self::exactly(first);
        }
        let run = Run { first, step, len };
        Self::Run(Rc::new(if run.step < Number::ZERO { Run { first: run.last(), step: -run.step, len } } else { run }))
    }

    /// 1 with that chance, and otherwise 0.
    pub(super) fn coin(chance: Figure) -> Self {
        Self::mix(vec![(chance.complement(), Self::ZERO), (chance, Self::ONE)])
    }

    pub(super) fn mix(parts: Vec<(Figure, Distribution)>) -> Self {
        let mut flat = Vec::with_capacity(parts.len());
        for (chance, part) in parts.into_iter().filter(|(chance, _)| !chance.is_zero()) {
            match part {
                Self::Mix(inner) => {
                    flat.extend(inner.iter().map(|(share, distribution)| (distribution.clone(), &chance * share)))
                }
                _ => flat.push((part, chance)),
            }
        }
        let merged = group_by_key(flat).into_iter();
        let mut parts: Vec<_> = merged
            .map(|(distribution, shares)| (shares.into_iter().sum::<Figure>().as_chance(), distribution))
            .collect();
        if parts.len() > 1 { Self::Mix(parts.into()) } else { parts.pop().map_or(Self::ZERO, |(_, only)| only) }
    }

    /// Its value, if it has just one.
    pub(super) fn constant(&self) -> Option<&Number> {
        match self {
            Self::Value(value) => value.exact(),
            _ => None,
        }
    }

    /// Whether it is one distribution, and not bounds on several.
    pub(super) fn is_sharp(&self) -> bool {
        match self {
            Self::Value(value) => value.is_exact(),
            Self::Run(_) => true,
            Self::Binomial(binomial) => binomial.1.is_exact(),
            Self::Outline(_) => false,
            Self::Sum(pair) | Self::Product(pair) => pair.iter().all(Self::is_sharp),
            Self::Mix(parts) => parts.iter().all(|(chance, part)| chance.is_exact() && part.is_sharp()),
        }
    }

    /// Bounds on every value that it can take.
    pub(super) fn hull(&self) -> Figure {
        match self {
            Self::Value(value) => value.clone(),
            _ => self.extent().hull(),
        }
    }
}
