//! What a player is waiting for.

use super::ItemSet;
use crate::number::Number;
use crate::source::Span;

/// Met once all its terms are. Drops add up from nothing, and one drop counts towards every term that it matches.
#[derive(Clone, Debug)]
pub struct Goal {
    /// In the order written; never empty.
    pub terms: Vec<GoalTerm>,
}

#[derive(Clone, Debug)]
pub struct GoalTerm {
    /// Its filter may read inputs, but no state.
    pub items: ItemSet,
    /// `count` of every active item that matches, instead of `count` in all. An item does not match if
    /// the filter is false of it as declared, and reads no part and no property that the table rolls.
    pub each: bool,
    /// At least 1.
    pub count: u64,
    pub span: Span,
}

/// A figure of the number of rolls that a goal takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WaitStatistic {
    Mean,
    Max,
    /// The first roll by which this share of players is done: above 0, and at most 1.
    Share(Number),
}
