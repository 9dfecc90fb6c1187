//! What following a table through all its cases turns up.

use std::collections::BTreeMap;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::conditional::Conditional;
use super::context::Use;
use super::haul::Haul;
use super::search::Trouble;
use crate::model::{ItemId, SetId, Type, Variable};
use crate::number::Number;
use crate::source::Span;

/// How many of the places that lead to one mistake are pointed at.
pub(super) const MOST_USES: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Findings {
    /// The walk covered only cases that its use has, so that a failure is one of that use.
    pub is_exact: bool,
    pub failures: Vec<Failure>,
    /// What it can give whatever its arguments, and what only for some.
    pub haul: Arc<Haul>,
    pub conditional: Option<Conditional>,
    /// Those of the first for which a roll was found.
    pub sure_drops: Arc<Haul>,
    /// Lines, rows and patterns that some roll may reach.
    pub reached: FxHashSet<Span>,
    /// Those that could not be reached in one use. Another use may have reached them.
    pub missed: BTreeMap<Span, Missed>,
    pub doubts: BTreeMap<Span, Doubt>,
    /// Doubts that stand only if every use has them. None where one has not.
    pub suspicions: BTreeMap<Span, Option<Doubt>>,
    /// Tables that it rolls in all their cases, so that their findings are its own too, each with
    /// the outermost `roll` that leads there.
    pub adopted: BTreeMap<Use, Span>,
    /// One of the adopted tables has a failure.
    pub inherits_failure: bool,
    /// Some loop or rolled table was not followed exactly.
    pub blurred: bool,
    pub steps: u64,
    /// With those of the adopted tables, which following it would take too.
    pub steps_with_rolls: u64,
    pub lines: u64,
}

impl Findings {
    pub(super) fn is_clean(&self) -> bool {
        self.failures.is_empty() && !self.inherits_failure
    }

    pub(super) fn is_decided(&self) -> bool {
        self.failures.iter().all(|failure| failure.example.is_some())
    }

    pub(super) fn undecided(&self) -> impl Iterator<Item = Mistake> {
        let failures = self.failures.iter().filter(|failure| failure.example.is_none());
        failures.map(|failure| Mistake::new(&failure.trouble, failure.span))
    }

    pub(super) fn suspect(&mut self, place: Span, doubt: Option<Doubt>) {
        if doubt.is_none() || !self.suspicions.contains_key(&place) {
            self.suspicions.insert(place, doubt);
        }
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
    Member(SetId, ItemId, bool),
    /// In place of more members than can be listed: how many of them the set holds.
    Members(SetId, usize),
}

/// Why a place was not reached.
#[derive(Clone, Debug)]
pub(super) enum Missed {
    Condition(Span),
    ConditionAlwaysHolds(Span),
    NoOdds,
    AlreadyDropped,
    SomeRoundDrops,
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
    /// These lines and the one at the doubt's place have chances that add up to this: 100%, but for rounding.
    AddsUp(Vec<Span>, Number),
    /// The row at the doubt's place can give the item, and so can this earlier one.
    Duplicate(ItemId, Span),
    TryNeverFails,
    /// A `distinct` block makes more drops than it has classes for.
    BlockRunsOut {
        wanted: u64,
        there: u64,
    },
    /// A `distinct` pick takes more rows than it has.
    PickRunsOut {
        wanted: u64,
        there: u64,
        nests: bool,
    },
}
