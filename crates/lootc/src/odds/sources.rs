//! Where an item comes from.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::assertions::widest;
use super::budget::STEPS;
use super::fold::{Chance, Mean};
use super::inquiry::Inquiry;
use super::{Case, Cover, Memo, Mistake, Roll, Selection, Space, Split, Summary, set_cases};
use crate::model::{Model, TableId};
use crate::number::Number;

/// A table whose odds take more cases than this shows only its best and its usual one.
const CASES: usize = 400;
/// Many tables share this many cases between them, but each has a few.
const ALL_CASES: usize = 40_000;
const FEWEST_CASES: usize = 16;
/// Ranges that the search for the best case may look at, for each case that may be listed.
const LOOKS_PER_CASE: usize = 5;
/// How many tables share one memo, and one core.
const BATCH: usize = 256;

#[derive(Clone, Debug)]
pub struct Source {
    pub table: TableId,
    /// The inputs and state that give these odds. What it leaves out makes no difference.
    pub case: Case,
    /// One allowed combination in the case.
    pub example: Case,
    pub odds: Summary,
    /// The odds are those after every container is opened.
    pub opened: bool,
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

/// Those of `tables` that can give the selected drops, for any inputs and state within `given`. An inactive item has none.
pub fn sources_among(
    model: &Model,
    tables: impl IntoIterator<Item = TableId>,
    selection: &Selection,
    given: &Case,
) -> Result<Sources, Mistake> {
    let tables = Vec::from_iter(tables);
    let most = (ALL_CASES / tables.len().max(1)).clamp(FEWEST_CASES, CASES);
    let batches = crate::parallel::map(&Vec::from_iter(tables.chunks(BATCH)), |tables| {
        let (memo, mut sources) = (Memo::default(), Sources::default());
        tables.iter().try_for_each(|table| sources.look_at(Roll::new(model, *table, given), selection, most, &memo))?;
        Ok::<_, Mistake>(sources)
    });
    let mut sources = Sources::default();
    batches.into_iter().try_for_each(|batch| batch.map(|batch| sources.merge(batch)))?;
    sources.sort();
    Ok(sources)
}

impl Sources {
    pub fn merge(&mut self, other: Self) {
        self.list.extend(other.list);
        self.abridged.extend(other.abridged);
    }

    pub fn sort(&mut self) {
        self.list.sort_by_cached_key(|source| Reverse(rank(&source.odds)));
    }

    /// The case of `asked` is what is given.
    fn look_at(&mut self, asked: Roll, selection: &Selection, most: usize, memo: &Memo) -> Result<(), Mistake> {
        let Roll { model, table, case: given, .. } = asked;
        let total = |case: &Case| Roll::new(model, table, case).sharing(memo).total(selection);
        let open = |case: &Case| Roll::new(model, table, case).sharing(memo).open(selection, Split::default());
        let space = Space::of_table_and(model, table, selection.reads_from(model, table).variables).given(given);
        let Cover { mut cases, complete } = space.cover([most, 1], open, total)?;
        let inquiry = || Inquiry::new(model, table, selection, Split::default()).sharing(memo);
        if !complete && let Some((case, best)) = best_case(&space, &inquiry(), LOOKS_PER_CASE * most) {
            cases.retain(|(other, _)| *other != case);
            cases.push((case.clone(), total(&case)?));
            self.abridged.insert(table, best);
        }
        // So far every set that is not given was empty. The others are tried in the best of those cases.
        if let Some((case, odds)) = cases.iter().max_by_key(|(_, odds)| rank(odds)) {
            let (fillings, all) = set_cases(model, table, selection, &space.example(case).unwrap_or_default(), most);
            let tried = fillings.into_iter().skip(1).map(|case| total(&case).map(|odds| (case, odds)));
            let tried = tried.collect::<Result<Vec<_>, _>>()?;
            if !all || tried.iter().any(|(_, other)| other != odds) {
                self.abridged
                    .insert(table, if all && complete && cases.len() == 1 { Best::Proved } else { Best::Found });
            }
            let better = tried.into_iter().filter(|(_, other)| rank(other) > rank(odds));
            cases.extend(better.min_by_key(|(_, odds)| Reverse(rank(odds))));
        }
        let found = cases.into_iter().filter(|(_, odds)| !odds.chance.is_zero()).map(|(case, odds)| Source {
            table,
            example: space.example(&case).unwrap_or_default(),
            case,
            odds,
            opened: selection.opened,
        });
        self.list.extend(found);
        Ok(())
    }
}

fn rank(odds: &Summary) -> (Number, Number) {
    (odds.chance.high().clone(), odds.mean.high().clone())
}

/// Narrows the most promising range until it is a single answer. None if no case gives anything.
fn best_case(space: &Space, inquiry: &Inquiry, looks: usize) -> Option<(Case, Best)> {
    let look = |case: Case| {
        let answer =
            inquiry.ask(&case, STEPS / 100, |reading| Ok((reading.total::<Chance>()?.0, reading.total::<Mean>()?.0)));
        let hope = (answer.value.0.high().clone(), answer.value.1.high().clone());
        let is_sure = *answer.value.0.low() > Number::ZERO;
        (hope, Reverse(space.size(&case)), case, answer.open, is_sure)
    };
    let mut ranges = BinaryHeap::from([look(space.given.clone())]);
    for _ in 0..looks {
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
