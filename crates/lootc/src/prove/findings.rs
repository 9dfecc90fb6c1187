//! What following a table through all its cases turns up.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::search::Trouble;
use crate::model::{ItemId, TableId, Type, Variable};
use crate::number::Number;
use crate::source::Span;

/// How many of the places that lead to one mistake are pointed at.
pub(super) const MOST_USES: usize = 4;

#[derive(Default)]
pub(super) struct Findings {
    pub failures: Vec<Failure>,
    pub drops: BTreeSet<ItemId>,
    /// Lines, rows and patterns that some roll may reach.
    pub reached: FxHashSet<Span>,
    /// Those that could not be reached in one use. Another use may have reached them.
    pub missed: BTreeMap<Span, Missed>,
    pub doubts: BTreeMap<Span, Doubt>,
    /// Tables that it rolls in all their cases, so that their findings are its own too, each with
    /// the outermost `roll` that leads there.
    pub adopted: BTreeMap<TableId, Span>,
    /// One of the adopted tables has a failure.
    pub inherits_failure: bool,
    /// Some loop or rolled table was not followed exactly.
    pub blurred: bool,
    pub steps: u64,
}

impl Findings {
    pub(super) fn is_clean(&self) -> bool {
        self.failures.is_empty() && !self.inherits_failure
    }

    pub(super) fn is_decided(&self) -> bool {
        self.failures.iter().all(|failure| failure.example.is_some())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub trouble: Trouble,
    pub span: Span,
    /// The line, and the outermost `roll`, through which it was reached.
    pub line: Span,
    pub roll: Option<Span>,
    /// None if it was neither found nor ruled out within the budget.
    pub example: Option<Example>,
}

/// The same for every report of one mistake.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mistake(Discriminant<Trouble>, [Option<Span>; 2]);

impl Mistake {
    pub(super) fn new(trouble: &Trouble, span: Span) -> Self {
        let places = match trouble {
            Trouble::Gap { after, before, .. } if after.is_some() || before.is_some() => {
                [after, before].map(|side| side.as_ref().map(|(_, pattern)| *pattern))
            }
            Trouble::Overlap { patterns, .. } => patterns.map(Some),
            _ => [Some(span), None],
        };
        Self(discriminant(trouble), places)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Example {
    pub value: Number,
    /// The upper end of a range or a `clamp`.
    pub most: Number,
    pub clues: Vec<Clue>,
    /// For patterns: the runs of values at fault, and the least and most that the key can be.
    pub runs: Vec<(Number, Number)>,
    pub extent: Option<(Number, Number)>,
}

/// One part of the case that shows a failure.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Clue {
    Variable(Variable, Number),
    Draw(Span, Type, Number),
    Luck(Span, bool),
    Item(ItemId),
}

/// Why a place was not reached.
#[derive(Clone, Debug)]
pub(super) enum Missed {
    Condition(Span),
    ConditionAlwaysHolds(Span),
    NoOdds,
    NothingLeft,
    EarlierLine(Span),
    NoTimes(Span),
    /// With the name of its band, and the least and most that the key can be there.
    Pattern {
        band: Option<Arc<str>>,
        key: Span,
        ty: Type,
        extent: Option<(Number, Number)>,
    },
}

/// Something that is allowed, but seldom meant.
#[derive(Clone, Debug)]
pub(super) enum Doubt {
    /// These lines and the one at the doubt's place have chances that add up to 100%.
    AddsUp(Vec<Span>),
    /// The row at the doubt's place can give the item, and so can this earlier one.
    Duplicate(ItemId, Span),
}
