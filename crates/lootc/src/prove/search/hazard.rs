//! The ways in which rules can fail, each with the condition under which it does.

use std::sync::Arc;

use super::Term;
use crate::model::{MatchOrigin, PropertyId, StateId, Type};
use crate::number::Number;
use crate::source::Span;

#[derive(Clone, Debug)]
pub(crate) struct Hazard {
    pub trouble: Trouble,
    pub span: Span,
    /// When it happens, given that the expression or line is reached.
    pub when: Term,
    /// The value at fault.
    pub value: Term,
}

#[derive(Clone, Debug)]
pub(crate) enum Trouble {
    DivisionByZero,
    BadPower,
    Oversized,
    /// The hazard's value is the lower end.
    ReversedClamp {
        most: Term,
    },
    EmptyRange {
        most: Term,
    },
    Chance,
    Negative(Quantity),
    Fractional(Quantity),
    CountTooLarge,
    /// The hazard's value is the item.
    MissingProperty(PropertyId),
    /// No arm takes the values between these two, each with its pattern.
    Gap {
        key: Key,
        after: Option<(Number, Span)>,
        before: Option<(Number, Span)>,
    },
    Overlap {
        key: Key,
        patterns: [Span; 2],
    },
    /// The hazard's value is the total. With a `rest:` row only too much is wrong.
    Shares {
        rest: bool,
    },
    EmptyPick,
    OutsideState(StateId),
    OutsideProperty(PropertyId),
    /// The table that is rolled here could not be followed.
    Unfollowed,
}

/// What a number is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantity {
    Count,
    Weight,
    Repeats,
    Limit,
    Picks,
    RangeEnd,
    Tries,
    State(StateId),
    Property(PropertyId),
}

/// What a `match` or a band chooses by.
#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub span: Span,
    pub ty: Type,
    pub origin: MatchOrigin,
}

impl Key {
    pub(crate) fn band(&self) -> Option<&Arc<str>> {
        match &self.origin {
            MatchOrigin::Band(name, _) => Some(name),
            _ => None,
        }
    }
}

impl Trouble {
    /// Whether the expression is left with no value, so that what follows from it means nothing.
    pub(crate) fn spoils_value(&self) -> bool {
        match self {
            Self::Negative(quantity) | Self::Fractional(quantity) => {
                matches!(quantity, Quantity::Tries | Quantity::RangeEnd)
            }
            Self::Chance | Self::CountTooLarge | Self::Shares { .. } | Self::EmptyPick => false,
            Self::OutsideState(_) | Self::OutsideProperty(_) | Self::Unfollowed => false,
            _ => true,
        }
    }
}

/// An arm or a band row that an expression may take.
#[derive(Clone, Debug)]
pub(crate) struct Visit {
    pub pattern: Span,
    pub key: Key,
    pub value: Term,
    /// When the choice is made at all, and when it falls on this arm.
    pub asked: Term,
    pub taken: Term,
}
