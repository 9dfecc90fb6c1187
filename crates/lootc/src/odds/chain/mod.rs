//! Markov chains: in fractions while they are short, and in floating point with outward rounding after that.

mod absorbing;
mod interval;
mod linear;
mod lump;
mod order;
mod race;
mod stationary;
mod sweep;
mod walk;
mod weight;

pub(super) use absorbing::{Absorbing, Row};
pub(super) use interval::Interval;
pub(super) use lump::{lump, merged};
pub use race::Timing;
pub(super) use race::{Race, Runner};
pub(super) use stationary::Stationary;
pub(super) use walk::Walk;
pub(super) use weight::{Meter, Weight};

use super::Figure;
use crate::model::Comparison;
use crate::number::Number;

/// What one part of a question may spend on fractions, in the units of a [`Meter`].
pub(super) const WORK: u64 = 10_000_000;

/// For each state, where it moves and with what chance.
pub(super) type Matrix<T = Figure> = Vec<Vec<(usize, T)>>;

/// A number of rolls.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rolls {
    Finite(Figure),
    /// No upper bound was found, and it may be endless.
    AtLeast(Number),
    /// Greater than any number.
    Endless,
}

impl Rolls {
    pub(super) fn between(least: u64, most: Option<u64>) -> Self {
        most.map_or(Self::AtLeast(least.into()), |most| Self::Finite(Figure::between(least.into(), most.into())))
    }

    pub fn finite(&self) -> Option<&Figure> {
        match self {
            Self::Finite(figure) => Some(figure),
            Self::AtLeast(_) | Self::Endless => None,
        }
    }

    /// None if it is endless.
    pub fn least(&self) -> Option<&Number> {
        match self {
            Self::Finite(figure) => Some(figure.low()),
            Self::AtLeast(least) => Some(least),
            Self::Endless => None,
        }
    }

    /// The number, if it is exact and whole.
    pub fn whole(&self) -> Option<u64> {
        u64::try_from(crate::number::whole(self.finite()?.exact()?)?).ok()
    }

    /// Whether `self COMPARISON other` is true, if the bounds settle it.
    pub fn satisfies(&self, comparison: Comparison, other: &Figure) -> Option<bool> {
        match self {
            Self::Finite(figure) => figure.satisfies(comparison, other),
            Self::AtLeast(least) => {
                Figure::between(least.clone(), least.max(other.high()) + Number::ONE).satisfies(comparison, other)
            }
            Self::Endless => Some(comparison.holds(std::cmp::Ordering::Greater)),
        }
    }

    /// The later of two.
    pub(super) fn max(&self, other: &Self) -> Self {
        match (self, other, self.least().zip(other.least())) {
            (Self::Finite(own), Self::Finite(their), _) => Self::Finite(own.max(their)),
            (.., Some((own, their))) => Self::AtLeast(own.max(their).clone()),
            (.., None) => Self::Endless,
        }
    }

    /// What two sets of bounds on one number say together.
    pub(crate) fn and(self, other: &Self) -> Self {
        match (self, other) {
            (Self::Endless, _) | (_, Self::Endless) => Self::Endless,
            (Self::Finite(own), Self::Finite(their)) => Self::Finite(own.within(their.low(), their.high())),
            (Self::Finite(own), Self::AtLeast(least)) => Self::Finite(own.max(&least.clone().into())),
            (Self::AtLeast(least), Self::Finite(their)) => Self::Finite(their.max(&least.into())),
            (Self::AtLeast(own), Self::AtLeast(their)) => Self::AtLeast(own.max(their.clone())),
        }
    }
}

impl From<Interval> for Rolls {
    fn from(bounds: Interval) -> Self {
        bounds.figure().map_or_else(|| Self::AtLeast(Number::try_from(bounds.low).unwrap_or_default()), Self::Finite)
    }
}
