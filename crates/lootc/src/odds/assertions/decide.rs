//! The arguments for a claim about a figure, the cheapest first.

use std::cell::Cell;

use super::formula;
use super::guards::Guards;
use super::measured::Measured;
use super::search::{ALL_STEPS, Judgement, OVERHEAD, SearchResult, search};
use crate::model::{Binary, Comparison, Expr, ExprKind, Measure, TableId, Type};
use crate::number::Number;
use crate::odds::budget::STEPS;
use crate::odds::inquiry::Inquiry;
use crate::odds::set_cases::Fillings;
use crate::odds::{Case, Space};
use crate::prove::search::{self as prover, Verdict};

/// Ranges settle most claims at once. Past these steps, a formula for the figure is tried.
const QUICK_STEPS: u64 = 10_000;
/// After a look that took more steps than this, the next tries bounds first.
const COSTLY_STEPS: u64 = STEPS / 50;
/// With more ways to fill the sets than this, only a few are tried, in the hope of a failure.
const MOST_FILLINGS: u128 = 100_000;

/// A claim about one table.
struct Trial<'c, 'm> {
    claim: &'c Measured<'m>,
    table: TableId,
    inquiry: Inquiry<'m>,
    space: Space<'m>,
    bounds_first: Cell<bool>,
    spent: Cell<u64>,
}

impl Measured<'_> {
    /// The tables for which it is not shown to hold.
    pub(super) fn broken_in(&self, tables: &[TableId]) -> Vec<(TableId, SearchResult)> {
        let mut guards = self.holds_of_zero().then(|| Guards::new(self.model, &self.selection, tables));
        let outcomes = tables.iter().copied().filter_map(|table| {
            let (inquiry, space) = (self.inquiry(table), self.space(table));
            if guards.as_mut().is_some_and(|guards| guards.rule_out(table, &inquiry.survey(&space.given), &space)) {
                return None;
            }
            let (bounds_first, spent) = (Cell::new(!self.long_run), Cell::new(0));
            Some((table, Trial { claim: self, table, inquiry, space, bounds_first, spent }.decide()))
        });
        outcomes.filter(|(_, outcome)| !matches!(outcome, SearchResult::Holds)).collect()
    }

    /// Whether it is true of a roll that drops nothing selected.
    fn holds_of_zero(&self) -> bool {
        let holds = |(comparison, expected): &(Comparison, Expr)| {
            expected.as_constant().is_some_and(|expected| comparison.holds(Number::ZERO.cmp(expected)))
        };
        !self.long_run && self.expected.iter().all(holds)
    }
}

impl Trial<'_, '_> {
    fn decide(&self) -> SearchResult {
        let claim = self.claim;
        let conditions: Vec<_> = claim.expected.iter().map(|(_, expr)| expr).chain(claim.when).cloned().collect();
        let fillings = Fillings::new(claim.model, self.table, &claim.selection, &conditions, &self.space.given);
        if !claim.long_run && !fillings.sets.is_empty() {
            return self.over_sets(&fillings);
        }
        if !claim.long_run && self.space.size(&self.space.given) > 256 {
            match self.search(&self.space, QUICK_STEPS) {
                SearchResult::TooWide if let Some(outcome) = self.by_formula() => return outcome,
                SearchResult::TooWide | SearchResult::TooRough(_) => {}
                outcome => return outcome,
            }
        }
        match self.search(&self.space, ALL_STEPS) {
            SearchResult::TooWide => {
                let mut samples = self.space.samples(32).into_iter();
                let broken = samples.find(|case| self.judge(case, STEPS / 10).0 == Judgement::Fails);
                broken.map_or(SearchResult::TooWide, SearchResult::Fails)
            }
            outcome => outcome,
        }
    }

    fn search(&self, space: &Space, steps: u64) -> SearchResult {
        search(space, steps, |case, steps| self.judge(case, steps))
    }

    fn judge(&self, case: &Case, steps: u64) -> (Judgement, u64) {
        let look = |steps| {
            let sighting = self.claim.sight_within(&self.inquiry, self.table, case, steps);
            self.spent.set(self.spent.get() + sighting.steps + OVERHEAD);
            (self.claim.judge(&sighting, case), sighting.steps)
        };
        let rough = match self.bounds_first.get().then(|| look(0)) {
            Some((Judgement::Unsure(_), steps)) => steps,
            Some(settled) => return settled,
            None => 0,
        };
        let (judgement, steps) = look(steps);
        self.bounds_first.set(steps > COSTLY_STEPS && !self.claim.long_run);
        (judgement, rough + steps)
    }

    /// First for any members at all, then for any so many, and then for each number of each kind.
    fn over_sets(&self, fillings: &Fillings) -> SearchResult {
        let search = |case: &Case, most: u64| {
            self.spent.set(self.spent.get() + OVERHEAD + fillings.members() as u64 / 4);
            let left = ALL_STEPS.saturating_sub(self.spent.get());
            self.search(&self.space.clone().given(case), left.min(most))
        };
        let holds = |case: &Case| matches!(search(case, STEPS / 10), SearchResult::Holds);
        let mut open = self.space.given.clone();
        fillings.sets.iter().for_each(|set| open.open_set(*set));
        if holds(&open) {
            return SearchResult::Holds;
        }
        if let [set] = fillings.sets[..] {
            let sizes = self.claim.model[set].members.len() + 1;
            let of_size = |size| {
                open.open_set_of_size(set, size);
                holds(&open)
            };
            if fillings.count() > sizes as u128 && (0..sizes).all(of_size) {
                return SearchResult::Holds;
            }
        }
        let (mut outcome, mut left) =
            (SearchResult::Holds, if fillings.count() > MOST_FILLINGS { 64 } else { u64::MAX });
        let complete = fillings.each(&self.space.given, &mut |case| {
            match (search(case, ALL_STEPS), &outcome) {
                (SearchResult::Holds, _) | (SearchResult::TooRough(_), SearchResult::TooRough(_)) => {}
                (found, _) => outcome = found,
            }
            left -= 1;
            left > 0
                && self.spent.get() < ALL_STEPS
                && matches!(outcome, SearchResult::Holds | SearchResult::TooRough(_))
        });
        if complete || matches!(outcome, SearchResult::Fails(_)) {
            return outcome;
        }
        match self.search(&self.space.clone().given(&fillings.full(&self.space.given)), STEPS / 10) {
            broken @ SearchResult::Fails(_) => broken,
            _ => SearchResult::TooWide,
        }
    }

    fn by_formula(&self) -> Option<SearchResult> {
        let Measured { model, selection, measure, expected, .. } = self.claim;
        // The most is zero just where the chance is.
        let zero = |(_, expected): &(Comparison, Expr)| expected.as_constant().is_some_and(Number::is_zero);
        let as_chance = *measure == Measure::Max && selection.weight.is_none() && expected.iter().all(zero);
        let figure =
            formula::of_table(model, self.table, selection, if as_chance { Measure::Chance } else { *measure })?;
        let test =
            |operator, left, right| Expr::new(ExprKind::Binary(operator, left, right), Type::Bool, figure.span());
        let tests = expected
            .iter()
            .map(|(comparison, expected)| test(Binary::Compare(*comparison), figure.clone(), expected.clone()));
        let claim = tests.reduce(|left, right| test(Binary::And, left, right))?;
        match prover::decide(model, self.space.conditions(), &claim, prover::STEPS) {
            Verdict::Proved => Some(SearchResult::Holds),
            Verdict::Refuted(env) => self.space.example(&Case::from(&env)).map(SearchResult::Fails),
            Verdict::Faulty { .. } | Verdict::Undecided => None,
        }
    }
}
