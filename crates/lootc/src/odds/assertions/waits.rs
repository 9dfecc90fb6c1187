//! Claims about how many rolls a goal takes.

use std::collections::BTreeSet;

use super::search::{ALL_STEPS, Judgement, SearchResult, search};
use super::wording::Wording;
use super::{Checked, Checker, SHOWN};
use crate::diagnostic::Diagnostic;
use crate::model::{Comparison, Expr, Goal, Measure, Model, Reads, TableId, TableSet, Variable, WaitStatistic};
use crate::number::Number;
use crate::odds::budget::STEPS;
use crate::odds::{Case, Figure, Halt, Pursuit, Rolls, Selection, Space, TermWait, Timing, show, value_odds_over};
use crate::text::number::{grouped, show_chance};

/// What timing a goal costs, beside finding its states.
const TIMING_STEPS: u64 = 2_000;

pub(super) struct Awaited<'m> {
    pub model: &'m Model,
    pub statistic: &'m WaitStatistic,
    pub goal: &'m Goal,
    pub expected: &'m [(Comparison, Expr)],
    pub when: Option<&'m Expr>,
}

impl<'m> Awaited<'m> {
    fn shares(&self) -> &[Number] {
        if let WaitStatistic::Share(share) = self.statistic { std::slice::from_ref(share) } else { &[] }
    }

    fn figure<'t>(&self, timing: &'t Timing) -> &'t Rolls {
        match self.statistic {
            WaitStatistic::Mean => &timing.mean,
            WaitStatistic::Max => &timing.worst,
            WaitStatistic::Share(_) => &timing.rolls_for[0],
        }
    }

    fn time(&self, table: TableId, case: &Case) -> Result<(Pursuit<'m>, Timing), Halt> {
        let pursuit = Pursuit::new(self.model, table, case, self.goal, false)?;
        let timing = pursuit.time(self.shares(), *self.statistic == WaitStatistic::Mean);
        Ok((pursuit, timing))
    }

    fn decide(&self, table: TableId) -> SearchResult {
        let mut reads = Reads::default();
        self.goal.terms.iter().for_each(|term| reads.include(&Selection::of_set(&term.items).reads()));
        self.expected.iter().map(|(_, expr)| expr).chain(self.when).for_each(|expr| reads.add_expr(expr));
        let space = Space::of_table_and(self.model, table, reads.variables).when(self.when);
        let states = space.variables.iter().copied().filter(|variable| matches!(variable, Variable::State(_)));
        let mut start = Case::default().or_defaults(self.model, states);
        self.model[table].reads.sets.iter().for_each(|set| start.set_members(*set, []));
        search(&space.given(&start), ALL_STEPS, |case, _| self.judge(table, case))
    }

    fn judge(&self, table: TableId, case: &Case) -> (Judgement, u64) {
        let (pursuit, timing) = match self.time(table, case) {
            Ok(timed) => timed,
            Err(Halt::Mistake(_)) => return (Judgement::Fails, 0),
            Err(Halt::Open(open)) => return (Judgement::Unsure(open), TIMING_STEPS),
            Err(Halt::TooLarge) => return (Judgement::Unsure(BTreeSet::new()), TIMING_STEPS),
        };
        let (mut open, mut answers) = (pursuit.open().clone(), Vec::new());
        for (comparison, expr) in self.expected {
            let (expected, causes) = value_odds_over(self.model, expr, case, 0);
            answers.push(match expected {
                Ok(expected) => self.figure(&timing).satisfies(*comparison, &expected.least.hull(&expected.most)),
                Err(_) => causes.is_empty().then_some(false),
            });
            open.extend(causes);
        }
        let steps = pursuit.steps() + TIMING_STEPS;
        match () {
            () if answers.contains(&Some(false)) => (Judgement::Fails, steps),
            // Fewer steps than a roll's quick look, so that it is not tried again with more.
            () if answers.contains(&None) => {
                (Judgement::Unsure(open.clone()), if open.is_empty() { steps.min(STEPS / 10 - 1) } else { steps })
            }
            () => (Judgement::Holds, steps),
        }
    }
}

impl Checker<'_> {
    pub(super) fn check_wait(&self, wording: &Wording, claim: &Awaited, tables: &TableSet) -> Checked {
        claim.goal.terms.iter().try_for_each(|term| self.check_coverage(wording, &term.items, tables))?;
        let sound = tables.tables.iter().filter(|table| self.proofs.tables[table.index()].sound);
        let outcomes = sound.map(|table| (*table, claim.decide(*table)));
        let broken: Vec<_> = outcomes.filter(|(_, outcome)| !matches!(outcome, SearchResult::Holds)).collect();
        let mut found: Vec<_> =
            broken.iter().take(SHOWN).map(|(table, outcome)| wording.wait_outcome(claim, *table, outcome)).collect();
        if let Some(last) = found.last_mut().filter(|_| broken.len() > SHOWN) {
            last.notes.push(wording.also(broken[SHOWN..].iter().map(|(table, _)| *table)));
        }
        Err(found)
    }
}

fn in_words(rolls: &Rolls) -> String {
    match rolls {
        Rolls::Finite(figure) => super::failures::measured(Measure::Mean, figure),
        Rolls::AtLeast(least) => format!("{} or more", grouped(least.floor())),
        Rolls::Endless => "without limit".to_owned(),
    }
}

impl Wording<'_> {
    fn wait_outcome(&self, claim: &Awaited, table: TableId, outcome: &SearchResult) -> Diagnostic {
        let (SearchResult::Fails(case) | SearchResult::TooRough(case)) = outcome else {
            return self.too_wide(Some(table));
        };
        let expected = claim
            .expected
            .iter()
            .map(|(comparison, expr)| Ok((*comparison, value_odds_over(self.model, expr, case, 0).0?.mean)));
        let (expected, (pursuit, timing)) =
            match (expected.collect::<Result<Vec<(_, Figure)>, _>>(), claim.time(table, case)) {
                (Err(mistake), _) | (_, Err(Halt::Mistake(mistake))) => return self.faulty(mistake, case),
                (_, Err(Halt::Open(_) | Halt::TooLarge)) => return self.too_wide(Some(table)),
                (Ok(expected), Ok(timed)) => (expected, timed),
            };
        let inputs = case.only(&Vec::from_iter(
            case.iter().map(|(variable, _)| variable).filter(|it| matches!(it, Variable::Input(_))),
        ));
        let (inputs, found) = (inputs.with_sets_of(&Case::default()), in_words(claim.figure(&timing)));
        if matches!(outcome, SearchResult::TooRough(_)) {
            let label = format!("the figure is known only by bounds, which do not settle it: {found}");
            let help =
                "leave more room in the comparison; an assertion never rests on the estimate that `lootc until` gives";
            return self.with_case(self.undecided(Some(table)).label(label).help(help), &inputs);
        }
        let goal = self.quote(claim.goal.terms[0].span.to(claim.goal.terms[claim.goal.terms.len() - 1].span));
        let wait = match claim.statistic {
            WaitStatistic::Mean => "the mean number of rolls".to_owned(),
            WaitStatistic::Max => "the greatest number of rolls".to_owned(),
            WaitStatistic::Share(share) => format!("the number of rolls that {} of players need", show_chance(share)),
        };
        let wanted = super::failures::expectation(Measure::Mean, &expected);
        let what = format!("{wait} for {goal} from {} is {found}, but should be {wanted}", self.table(table));
        let terms = pursuit.terms(claim.shares(), &timing);
        let slowest = TermWait::slowest(&terms, |timing| claim.figure(timing)).unwrap_or(0);
        let (term, span) = (&terms[slowest], claim.goal.terms[slowest].span);
        let item = term.item.map(|item| format!("`{}`", self.model[item].about.name));
        let label = match term.obstacle {
            Some(obstacle) => obstacle.explain(&item.unwrap_or_else(|| self.quote(span)), &self.table(table)),
            None => {
                let own = (terms.len() > 1).then(|| {
                    format!("this holds the goal back most: by itself it is {}", in_words(claim.figure(&term.timing)))
                });
                let parts: Vec<_> =
                    own.into_iter().chain(item.map(|item| format!("its rarest item is {item}"))).collect();
                if parts.is_empty() { format!("this is {found}") } else { parts.join(", and ") }
            }
        };
        let mut diagnostic = self.with_case(self.failed(span, &what).label(label), &inputs);
        if *timing.ever.high() < Number::ONE {
            diagnostic =
                diagnostic.note(format!("the chance of ever meeting the goal is {}", show::percent(&timing.ever)));
        }
        diagnostic.help("change the rules; or, if this is the wait that you want, the assertion")
    }
}
