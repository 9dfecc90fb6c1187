//! Claims about a figure of one table: `never`, `always` and the measures.

use std::collections::BTreeSet;

use super::search::Judgement;
use crate::model::{Comparison, Expr, Measure, Model, Reads, TableId, Variable};
use crate::number::Number;
use crate::odds::budget::{Budget, OverBudget, STEPS};
use crate::odds::distribution::Extent;
use crate::odds::evaluate::{Evaluator, Failure};
use crate::odds::fold::{Chance, Mean};
use crate::odds::inquiry::{Inquiry, Reading};
use crate::odds::memory::Memory;
use crate::odds::unroll::Precision;
use crate::odds::{Case, Figure, Halt, Kind, LongRun, Memo, Mistake, Selection, Space, Split};

pub(super) struct Measured<'m> {
    pub model: &'m Model,
    pub selection: Selection,
    pub measure: Measure,
    pub long_run: bool,
    pub expected: Vec<(Comparison, Expr)>,
    pub when: Option<&'m Expr>,
    /// For the tables that several of its own roll.
    pub memo: Memo,
}

/// A claim's figure for one case.
pub(super) struct Sighting {
    pub figure: Result<Figure, Trouble>,
    /// Whether it is known to be above zero, and below one, even if its bounds touch them.
    inside: [bool; 2],
    open: BTreeSet<Variable>,
    pub steps: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Trouble {
    Mistake(Mistake),
    TooManyStates,
    /// It may be a mistake, for some combination in the case.
    Unclear,
}

impl<'m> Measured<'m> {
    pub(super) fn space(&self, table: TableId) -> Space<'m> {
        let mut reads = self.selection.reads();
        self.expected.iter().map(|(_, expr)| expr).chain(self.when).for_each(|expr| reads.add_expr(expr));
        let space = Space::of_table_and(self.model, table, reads.variables).when(self.when);
        let states =
            space.variables.iter().copied().filter(|variable| self.long_run && matches!(variable, Variable::State(_)));
        let start = Case::default().or_defaults(self.model, states);
        space.given(&start)
    }

    pub(super) fn inquiry(&self, table: TableId) -> Inquiry<'m> {
        Inquiry::new(self.model, table, &self.selection, Split::default()).sharing(&self.memo)
    }

    pub(super) fn sight(&self, table: TableId, case: &Case) -> Sighting {
        self.sight_within(&self.inquiry(table), table, case, STEPS)
    }

    /// With no steps, it is the bounds from one look at each line.
    pub(super) fn sight_within(&self, inquiry: &Inquiry, table: TableId, case: &Case, steps: u64) -> Sighting {
        if self.long_run { self.in_the_long_run(table, case) } else { self.in_one_roll(inquiry, case, steps) }
    }

    fn in_one_roll(&self, inquiry: &Inquiry, case: &Case, steps: u64) -> Sighting {
        let answer = inquiry.ask(case, steps, |reading| self.read(reading));
        let (figure, inside) = answer.value;
        let figure = match &answer.failure {
            None => Ok(figure),
            Some(failure) if answer.open.is_empty() && answer.precision == Precision::Exact => {
                Err(Trouble::Mistake(failure.into()))
            }
            Some(_) => Err(Trouble::Unclear),
        };
        Sighting { figure, inside, open: answer.open, steps: answer.steps }
    }

    fn read(&self, reading: &Reading) -> Result<(Figure, [bool; 2]), OverBudget> {
        let figure = match self.measure {
            Measure::Chance => reading.total::<Chance>()?.0,
            Measure::Mean => reading.total::<Mean>()?.0,
            Measure::Min => reading.total::<Extent>()?.least,
            Measure::Max => reading.total::<Extent>()?.most,
        };
        if self.measure != Measure::Chance || figure.is_exact() {
            return Ok((figure, [false; 2]));
        }
        let Extent { least, most } = reading.total()?;
        Ok((figure, [most.is_positive(), least.is_zero() && self.selection.weight.is_none()]))
    }

    fn in_the_long_run(&self, table: TableId, case: &Case) -> Sighting {
        let (figure, open, steps) = match LongRun::new(self.model, table, case, &self.selection, Split::default()) {
            Ok(run) => {
                let summary = run.summary(&Kind::default());
                let figure = match self.measure {
                    Measure::Chance => summary.chance,
                    Measure::Mean => summary.mean,
                    Measure::Min => summary.least,
                    Measure::Max => summary.most,
                };
                (Ok(figure), run.open().clone(), run.steps())
            }
            Err(Halt::Open(open)) => (Err(Trouble::Unclear), open, 1_000),
            Err(Halt::Mistake(mistake)) => (Err(Trouble::Mistake(mistake)), BTreeSet::new(), 0),
            // Fewer steps than a roll's quick look, so that it is not tried again with more.
            Err(Halt::TooLarge) => (Err(Trouble::TooManyStates), BTreeSet::new(), STEPS / 10 - 1),
        };
        Sighting { figure, inside: [false; 2], open, steps }
    }

    /// The value of one of its comparisons' right sides.
    pub(super) fn expectation(&self, expr: &Expr, case: &Case) -> Result<(Figure, Vec<Variable>), Failure> {
        let budget = Budget::new(STEPS);
        let mut values = Evaluator::new(self.model, case, &budget);
        values.unproved = true;
        let known = values.eval(expr, &Memory::default())?;
        Ok((known.distribution.hull(), known.causes.iter().map(|cause| cause.variable).collect()))
    }

    pub(super) fn judge(&self, sighting: &Sighting, case: &Case) -> Judgement {
        let mut open = sighting.open.clone();
        let figure = match &sighting.figure {
            Ok(figure) => figure,
            Err(Trouble::Mistake(_)) => return Judgement::Fails,
            Err(_) => return Judgement::Unsure(open),
        };
        let mut sure = true;
        for (comparison, expr) in &self.expected {
            let (holds, causes) = match self.expectation(expr, case) {
                Ok((expected, causes)) => (compare(figure, sighting.inside, *comparison, &expected), causes),
                Err(failure)
                    if failure.causes.is_empty()
                        && Reads::of_expr(expr).variables.iter().all(|read| case.value(*read).is_some()) =>
                {
                    return Judgement::Fails;
                }
                Err(_) => (None, Reads::of_expr(expr).variables.into_iter().collect()),
            };
            match holds {
                Some(true) => {}
                Some(false) => return Judgement::Fails,
                None => {
                    sure = false;
                    open.extend(causes);
                }
            }
        }
        if sure { Judgement::Holds } else { Judgement::Unsure(open) }
    }
}

fn compare(
    figure: &Figure,
    [above_zero, below_one]: [bool; 2],
    comparison: Comparison,
    expected: &Figure,
) -> Option<bool> {
    match expected.exact() {
        Some(expected) if above_zero && *expected == Number::ZERO => {
            Some(comparison.holds(std::cmp::Ordering::Greater))
        }
        Some(expected) if below_one && *expected == Number::ONE => Some(comparison.holds(std::cmp::Ordering::Less)),
        _ => figure.satisfies(comparison, expected),
    }
}
