//! Where an item comes from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::assertions::widest;
use super::budget::STEPS;
use super::fold::{Chance, Mean};
use super::inquiry::Inquiry;
use super::{Case, Cover, Mistake, Roll, Selection, Space, Split, Summary};
use crate::model::{Model, TableId};
use crate::number::Number;

/// A table whose odds take more cases than this shows only its best and its usual one.
const CASES: usize = 400;
/// Ranges that the search for the best case may look at.
const LOOKS: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Source {
    pub table: TableId,
    /// The inputs and state that give these odds. What it leaves out makes no difference.
    pub case: Case,
    /// One allowed combination in the case.
    pub example: Case,
    pub odds: Summary,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    /// Best first: by chance, then by mean.
    pub list: Vec<Source>,
    /// The tables that have more cases than are listed.
    pub abridged: BTreeMap<TableId, Best>,
}

/// What the search for a table's best case came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Best {
    /// No other case can be better.
    Proved,
    /// It is the best of those that were tried.
    Found,
    /// None that was tried gave anything, so the case is the whole range, with bounds.
    Unknown,
}

/// Every public table that can give the selected drops, for any inputs and state within `given`.
/// An inactive item has none.
pub fn sources(model: &Model, selection: &Selection, given: &Case) -> Result<Sources, Mistake> {
    sources_among(model, model.public_tables().map(|(table, _)| table), selection, given)
}

/// The same, of some tables only.
pub fn sources_among(
    model: &Model,
    tables: impl IntoIterator<Item = TableId>,
    selection: &Selection,
    given: &Case,
) -> Result<Sources, Mistake> {
    let mut sources = Sources::default();
    for table in tables {
        let space = Space::of_table_and(model, table, selection.reads().variables).given(given);
        let Cover { mut cases, complete } = space.cover(
            [CASES, 1],
            |case| Roll::new(model, table, case).open(selection, Split::default()),
            |case| Roll::new(model, table, case).total(selection),
        )?;
        if !complete {
            let best = best_case(&space, &Inquiry::new(model, table, selection, Split::default()));
            if let Some((case, best)) = best {
                cases.retain(|(other, _)| *other != case);
                cases.push((case.clone(), Roll::new(model, table, &case).total(selection)?));
                sources.abridged.insert(table, best);
            }
        }
        let found = cases.into_iter().filter(|(_, odds)| !odds.chance.is_zero());
        sources.list.extend(found.map(|(case, odds)| Source {
            table,
            example: space.example(&case).unwrap_or_default(),
            case,
            odds,
        }));
    }
    sources
        .list
        .sort_by_cached_key(|source| Reverse((source.odds.chance.high().clone(), source.odds.mean.high().clone())));
    Ok(sources)
}

/// Narrows the most promising range until it is a single answer. None if no case gives anything.
fn best_case(space: &Space, inquiry: &Inquiry) -> Option<(Case, Best)> {
    let look = |case: Case| {
        let answer =
            inquiry.ask(&case, STEPS / 100, |reading| Ok((reading.total::<Chance>()?.0, reading.total::<Mean>()?.0)));
        let hope = (answer.value.0.high().clone(), answer.value.1.high().clone());
        let is_sure = *answer.value.0.low() > Number::ZERO;
        (hope, Reverse(space.size(&case)), case, answer.open, is_sure)
    };
    let mut ranges = BinaryHeap::from([look(space.given.clone())]);
    for _ in 0..LOOKS {
        let (_, _, case, open, is_sure) = ranges.pop().filter(|((chance, _), ..)| *chance > Number::ZERO)?;
        match widest(space, &case, &open) {
            Some(variable) => {
                let halves = case.halves(space.model, variable).into_iter();
                ranges.extend(halves.filter(|half| space.allows(half) != Ok(false)).map(look));
            }
            None if let Some(example) = space.example(&case) => {
                return Some((example, if is_sure { Best::Proved } else { Best::Found }));
            }
            None => {}
        }
    }
    let hopeful: Vec<_> = std::iter::from_fn(|| ranges.pop()).take(50).map(|(_, _, case, ..)| case).collect();
    let tried = hopeful.iter().filter_map(|case| space.example(case)).chain(space.samples(50)).map(look);
    let best = tried.filter(|(.., is_sure)| *is_sure).max().map(|(_, _, case, ..)| (case, Best::Found));
    Some(best.unwrap_or_else(|| (space.given.clone(), Best::Unknown)))
}
