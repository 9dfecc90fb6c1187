//! Takes over the walks of an earlier version of the rules, for the tables that are the same.

use std::sync::Arc;

use super::context::{Context, Use};
use super::findings::{Doubt, Findings, Missed};
use super::order::Reached;
use super::search::Values;
use crate::model::TableId;
use crate::source::Span;

/// Where the things of an earlier version now are.
pub(crate) trait Moves {
    /// None unless it is the same in all that it reaches.
    fn table(&self, old: TableId) -> Option<TableId>;
    fn span(&self, old: Span) -> Option<Span>;
}

/// The walks of one version.
pub(crate) struct Walks {
    pub(super) hulls: Vec<Vec<Values>>,
    pub(super) all: Vec<(Use, Arc<Findings>)>,
    /// How many of them came from the version before.
    pub kept: usize,
}

/// Says how many it took. Walks that found a failure are made again, so that it is worded anew.
pub(super) fn take_over(context: &mut Context, reached: &[Reached], walks: &Walks, moves: &dyn Moves) -> usize {
    let mut is_same = vec![false; context.hulls.len()];
    for (old, hull) in (0..).map(TableId).zip(&walks.hulls) {
        if let Some(new) = moves.table(old) {
            is_same[new.index()] = *hull == context.hulls[new.index()];
        }
    }
    for Reached { table, rolled } in reached {
        is_same[table.index()] &= rolled.iter().all(|inner| is_same[inner.index()]);
    }
    let clean = walks.all.iter().filter(|(_, findings)| findings.is_clean());
    let cases = clean.filter_map(|(case, findings)| Some((case.moved(moves)?, findings)));
    let same = cases.filter(|(case, _)| is_same[case.table.index()]);
    same.filter_map(|(case, findings)| findings.moved(moves).map(|it| context.take_as_walked(case, it))).count()
}

impl Use {
    fn moved(&self, moves: &dyn Moves) -> Option<Self> {
        Some(Self { table: moves.table(self.table)?, ..self.clone() })
    }
}

impl Findings {
    fn moved(&self, moves: &dyn Moves) -> Option<Self> {
        let span = |old: &Span| moves.span(*old);
        let mut conditional = self.conditional.clone();
        for clause in conditional.iter_mut().flat_map(|conditional| &mut conditional.clauses) {
            for (case, _) in &mut clause.gifts.rolls {
                *case = case.moved(moves)?;
            }
        }
        let (missed, doubts, adopted) = (self.missed.iter(), self.doubts.iter(), self.adopted.iter());
        Some(Self {
            failures: Vec::new(),
            haul: self.haul.clone(),
            sure_drops: self.sure_drops.clone(),
            conditional,
            reached: self.reached.iter().map(span).collect::<Option<_>>()?,
            missed: missed.map(|(at, why)| span(at).zip(why.clone().moved(moves))).collect::<Option<_>>()?,
            doubts: doubts.map(|(at, doubt)| span(at).zip(doubt.clone().moved(moves))).collect::<Option<_>>()?,
            suspicions: self.suspicions.iter().map(|(at, it)| Some((span(at)?, it.clone()))).collect::<Option<_>>()?,
            adopted: adopted.map(|(case, roll)| case.moved(moves).zip(span(roll))).collect::<Option<_>>()?,
            ..*self
        })
    }
}

impl Missed {
    fn moved(mut self, moves: &dyn Moves) -> Option<Self> {
        match &mut self {
            Self::Condition(span)
            | Self::ConditionAlwaysHolds(span)
            | Self::EarlierLine(span)
            | Self::NoTimes(span)
            | Self::Pattern { key: span, .. } => *span = moves.span(*span)?,
            Self::NoOdds | Self::AlreadyDropped | Self::SomeRoundDrops | Self::NothingLeft => {}
        }
        Some(self)
    }
}

impl Doubt {
    fn moved(mut self, moves: &dyn Moves) -> Option<Self> {
        let spans = match &mut self {
            Self::AddsUp(spans, _) => &mut spans[..],
            Self::Duplicate(_, span) => std::slice::from_mut(span),
            Self::TryNeverFails | Self::BlockRunsOut { .. } | Self::PickRunsOut { .. } => &mut [],
        };
        for span in spans {
            *span = moves.span(*span)?;
        }
        Some(self)
    }
}
