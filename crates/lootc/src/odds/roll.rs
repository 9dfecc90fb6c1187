//! The odds of one roll.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::budget::{Budget, OverBudget, STEPS};
use super::distribution::{Distribution, Extent};
use super::evaluate::{Evaluator, Failure};
use super::fold::{Chance, Mean, Spread};
use super::inquiry::{Answer, Inquiry, Reading};
use super::memory::{Cell, Memory};
use super::unroll::Precision;
use super::{Case, Counts, Figure, Kind, Memo, Routes, Selection, Split};
use crate::model::{Expr, Fault, ItemId, Model, TableId, Variable};
use crate::number::{Number, whole};
use crate::source::Span;

/// The odds of a total count in one roll.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Summary {
    /// That at least one drop counts.
    pub chance: Figure,
    pub mean: Figure,
    /// Zero, unless something always drops.
    pub least: Figure,
    pub most: Figure,
}

impl Summary {
    pub const NOTHING: Self =
        Self { chance: Figure::ZERO, mean: Figure::ZERO, least: Figure::ZERO, most: Figure::ZERO };

    pub fn is_exact(&self) -> bool {
        [&self.chance, &self.mean, &self.least, &self.most].into_iter().all(Figure::is_exact)
    }
}

/// A fault in an expression that came with the question, which no proof has looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub fault: Fault,
    pub span: Span,
}

impl From<&Failure> for Mistake {
    fn from(failure: &Failure) -> Self {
        Self { fault: failure.fault, span: failure.span }
    }
}

pub type Summaries = BTreeMap<Kind, Summary>;

/// One roll of a table. The engine recurses over the model, so ask inside `with_deep_stack`.
#[derive(Clone, Copy)]
pub struct Roll<'a> {
    pub model: &'a Model,
    pub table: TableId,
    /// The inputs, and the state that the roll starts with.
    pub case: &'a Case,
    memo: Option<&'a Memo>,
}

impl<'a> Roll<'a> {
    pub fn new(model: &'a Model, table: TableId, case: &'a Case) -> Self {
        Self { model, table, case, memo: None }
    }

    /// Takes what it can from earlier questions, and leaves its own work for later ones.
    pub fn sharing(self, memo: &'a Memo) -> Self {
        Self { memo: Some(memo), ..self }
    }

    fn inquiry(&self, selection: &Selection, split: Split) -> Inquiry<'a> {
        let inquiry = Inquiry::new(self.model, self.table, selection, split);
        match self.memo {
            Some(memo) => inquiry.sharing(memo),
            None => inquiry,
        }
    }

    /// Every active item that can drop, in order of id.
    pub fn items(&self) -> Vec<(ItemId, Summary)> {
        by_item(self.answer(&Selection::default(), Split::ITEMS).value)
    }

    /// Bounds on the same, from one look at each line. It may hold items that cannot drop.
    pub fn rough_items(&self) -> Vec<(ItemId, Summary)> {
        by_item(self.inquiry(&Selection::default(), Split::ITEMS).ask(self.case, 0, summarise).value)
    }

    /// The selected drops, all together.
    pub fn total(&self, selection: &Selection) -> Result<Summary, Mistake> {
        Ok(self.split(selection, Split::default())?.into_values().next().unwrap_or(Summary::NOTHING))
    }

    /// The selected drops by kind, without the kinds that cannot drop.
    pub fn split(&self, selection: &Selection, split: Split) -> Result<Summaries, Mistake> {
        self.answer(selection, split).checked()
    }

    /// The variables that the case leaves open and that the selected drops may depend on.
    pub fn open(&self, selection: &Selection, split: Split) -> BTreeSet<Variable> {
        let inquiry = self.inquiry(selection, split);
        let reads = !selection.reads().variables.is_empty();
        inquiry
            .ask(self.case, STEPS / 10, |reading| if reads { reading.tally::<Mean>().map(drop) } else { Ok(()) })
            .open
    }

    /// The distribution of the selected drops' total count, unless it is inexact or too long to list.
    pub fn counts(&self, selection: &Selection) -> Option<Counts> {
        let inquiry = self.inquiry(selection, Split::default()).of_every_count();
        let answer = inquiry.attempt(self.case, STEPS, Precision::Exact, |reading| reading.total::<Spread>()).ok()?;
        answer.checked().ok()?.0.map(Rc::unwrap_or_clone)
    }

    /// The same for each of `kinds`.
    pub fn counts_by(&self, selection: &Selection, split: Split, kinds: &[&Kind]) -> Vec<Option<Counts>> {
        let together = |selection: &Selection, steps| {
            let inquiry = self.inquiry(selection, split).of_every_count();
            let answer = inquiry.attempt(self.case, steps, Precision::Exact, |reading| reading.tally::<Spread>());
            answer.map_or((Default::default(), steps), |answer| (answer.value, answer.steps))
        };
        let (mut found, _) = together(selection, STEPS);
        let mut left = 2 * STEPS;
        let each = kinds.iter().map(|kind| {
            // One long distribution may have used up the steps of the short ones.
            let counts = found.remove(*kind).and_then(|spread| spread.0).or_else(|| {
                let item = kind.item.filter(|_| kinds.len() > 1 && left > 0)?;
                let (mut alone, steps) =
                    together(&Selection { items: Some(vec![item]), ..selection.clone() }, left.min(STEPS));
                left = left.saturating_sub(steps + 1);
                alone.remove(*kind)?.0
            });
            counts.map(Rc::unwrap_or_clone)
        });
        each.collect()
    }

    /// Each state that the roll can end in, as values of the state that the table sets, with its chance.
    pub fn next_states(&self) -> Option<Vec<(Case, Figure)>> {
        let nothing = Selection { items: Some(Vec::new()), ..Selection::default() };
        let inquiry = self.inquiry(&nothing, Split::default());
        let inquiry = inquiry.following(self.model[self.table].reads.sets_state.clone());
        let exits = |reading: &Reading| {
            Ok(reading.flow.iter().map(|branch| Some((state_of(&branch.exit)?, branch.chance.clone()))).collect())
        };
        inquiry.attempt(self.case, STEPS, Precision::Exact, exits).ok()?.value
    }

    pub(super) fn answer(&self, selection: &Selection, split: Split) -> Answer<Summaries> {
        if split.routes == Routes::Whole {
            let whole = self.inquiry(selection, split).attempt(self.case, STEPS / 20, Precision::Exact, summarise);
            return whole.unwrap_or_else(|_| self.answer(selection, Split { routes: Routes::OwnLine, ..split }));
        }
        let mut answer = self.inquiry(selection, split).ask(self.case, STEPS, summarise);
        if answer.precision == Precision::Rough
            && split.items
            && selection.items.as_ref().is_none_or(|items| items.len() > 1)
        {
            self.refine(&mut answer, selection, split);
        }
        answer
    }

    /// Asks again item by item, since what is too much for all may be little for one.
    fn refine(&self, answer: &mut Answer<Summaries>, selection: &Selection, split: Split) {
        let loose = answer.value.iter().filter(|(_, summary)| !summary.is_exact());
        let items: BTreeSet<_> = loose.filter_map(|(kind, _)| kind.item).collect();
        let mut left = 2 * STEPS;
        for (position, item) in items.iter().enumerate() {
            let steps = (left / 2).min(8 * left / (items.len() - position) as u64);
            let alone = Selection { items: Some(vec![*item]), ..selection.clone() };
            let attempt = self.inquiry(&alone, split).attempt(self.case, steps, Precision::Exact, summarise);
            let spent = attempt.as_ref().map_or(steps, |exact| exact.steps);
            (left, answer.steps) = (left - spent.min(left), answer.steps + spent);
            if let Ok(exact) = attempt {
                answer.value.retain(|kind, _| kind.item != Some(*item));
                answer.value.extend(exact.value);
            }
        }
    }
}

fn by_item(summaries: Summaries) -> Vec<(ItemId, Summary)> {
    summaries.into_iter().filter_map(|(kind, summary)| Some((kind.item?, summary))).collect()
}

impl<T> Answer<T> {
    pub(super) fn checked(self) -> Result<T, Mistake> {
        match &self.failure {
            Some(failure) if self.open.is_empty() => Err(failure.into()),
            _ => Ok(self.value),
        }
    }
}

pub(super) fn summarise(reading: &Reading) -> Result<Summaries, OverBudget> {
    let (mut chances, mut means) = (reading.tally::<Chance>()?, reading.tally::<Mean>()?);
    let summaries = reading.tally::<Extent>()?.into_iter().filter_map(|(kind, Extent { least, most })| {
        let summary = Summary { chance: chances.remove(&kind)?.0, mean: means.remove(&kind)?.0, least, most };
        (!summary.chance.is_zero()).then_some((kind, summary))
    });
    Ok(summaries.collect())
}

/// The state in a memory, if it is all exact.
pub(super) fn state_of(memory: &Memory) -> Option<Case> {
    let states = memory.cells.iter().filter_map(|(cell, known)| match cell {
        Cell::State(state) => Some((Variable::State(*state), known)),
        Cell::Size(_) | Cell::Room(_) | Cell::Property(_) | Cell::Holds(_) => None,
    });
    states.map(|(state, known)| Some((state, whole(known.distribution.constant()?)?))).collect()
}

/// What an expression can come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ValueOdds {
    pub mean: Figure,
    pub least: Figure,
    pub most: Figure,
    /// Each value, ascending, with its chance; unless there are too many.
    pub values: Option<Vec<(Number, Figure)>>,
}

/// The distribution of an expression, listing up to `most_values` values.
pub fn value_odds(model: &Model, expr: &Expr, case: &Case, most_values: usize) -> Result<ValueOdds, Mistake> {
    value_odds_over(model, expr, case, most_values).0
}

/// The same, with the variables that the case leaves open and that it may depend on.
pub fn value_odds_over(
    model: &Model,
    expr: &Expr,
    case: &Case,
    most_values: usize,
) -> (Result<ValueOdds, Mistake>, BTreeSet<Variable>) {
    let budget = Budget::new(STEPS);
    let mut values = Evaluator::new(model, case, &budget);
    values.unproved = true;
    let (result, causes) = match values.eval(expr, &Memory::default()) {
        Ok(known) => (Ok(describe(&known.distribution, most_values)), known.causes),
        Err(failure) => (Err((&failure).into()), failure.causes),
    };
    (result, causes.iter().map(|cause| cause.variable).collect())
}

fn describe(distribution: &Distribution, most_values: usize) -> ValueOdds {
    let points =
        distribution.points(&Budget::new(most_values as u64 * 32)).filter(|points| points.len() <= most_values);
    let values = points.and_then(|points| {
        let exact = points.into_iter().map(|(chance, value)| Some((value.exact()?.clone(), chance)));
        let mut values: Vec<_> = exact.collect::<Option<_>>()?;
        values.sort_by(|left, right| left.0.cmp(&right.0));
        Some(values)
    });
    let Extent { least, most } = distribution.extent();
    ValueOdds { mean: distribution.mean(), least, most, values }
}
