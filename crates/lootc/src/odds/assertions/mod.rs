//! Checks what the rules claim about their own odds, for every allowed combination.

mod blame;
mod decide;
mod failures;
mod formula;
mod guards;
mod measured;
mod obtainable;
mod search;
mod waits;
mod wording;

use std::collections::BTreeSet;
use std::sync::OnceLock;

use measured::Measured;
use obtainable::Hunt;
pub(super) use search::widest;
use wording::Wording;
pub use wording::explain_fault;

use super::budget::{Budget, STEPS};
use super::distribution::Distribution;
use super::evaluate::{Evaluator, anything_in};
use super::memory::{Cell, Memory};
use super::walk::each_part;
use super::{Case, Memo, Mistake, Selection};
use crate::diagnostic::Diagnostic;
use crate::model::{
    Assertion, Claim, Comparison, Expr, ExprKind, ItemId, ItemSet, Measure, Model, NumberKind, PropertyId, Reads,
    TableSet, Type,
};
use crate::parallel;
use crate::prove::Proofs;
use crate::prove::search::{self as prover, Found, Verdict};
use crate::source::Files;

/// The most tables whose failures of one assertion are each shown.
const SHOWN: usize = 5;

/// Checks every assertion whose tables are sound.
pub fn check_assertions(files: &Files, model: &Model, proofs: &Proofs, diagnostics: &mut Vec<Diagnostic>) {
    let checker = Checker::new(files, model, proofs);
    let assertions: Vec<_> = model.assertions.iter().collect();
    diagnostics.extend(parallel::map(&assertions, |assertion| checker.check(assertion)).into_iter().flatten());
}

/// Checks assertions one at a time.
pub struct Checker<'m> {
    files: &'m Files,
    model: &'m Model,
    proofs: &'m Proofs,
    /// The properties that some `with` sets.
    rolled: OnceLock<BTreeSet<PropertyId>>,
}

type Checked<T = ()> = Result<T, Vec<Diagnostic>>;

impl<'m> Checker<'m> {
    pub fn new(files: &'m Files, model: &'m Model, proofs: &'m Proofs) -> Self {
        Self { files, model, proofs, rolled: OnceLock::new() }
    }

    /// Nothing if it holds. Tables with errors of their own are passed over.
    pub fn check(&self, assertion: &'m Assertion) -> Vec<Diagnostic> {
        let wording = Wording { files: self.files, model: self.model, assertion };
        self.check_when(&wording).and_then(|()| self.check_claim(&wording)).err().unwrap_or_default()
    }

    fn check_when(&self, wording: &Wording) -> Checked {
        let Some(when) = &wording.assertion.when else { return Ok(()) };
        let conditions = std::slice::from_ref(when);
        let always = Expr::constant(1, Type::Bool, when.span());
        if let Verdict::Faulty { example, span, fault } = prover::decide(self.model, conditions, &always, prover::STEPS)
        {
            return Err(vec![wording.faulty(Mistake { fault, span }, &Case::from(&example))]);
        }
        match prover::find(self.model, conditions, prover::STEPS) {
            Found::Example(_) => Ok(()),
            Found::Nothing => Err(vec![wording.no_combination(when)]),
            Found::Undecided => Err(vec![wording.too_wide(None)]),
        }
    }

    fn check_claim(&self, wording: &Wording<'m>) -> Checked {
        let (model, assertion) = (self.model, wording.assertion);
        let when = assertion.when.as_ref();
        let against_zero =
            |comparison| vec![(comparison, Expr::constant(0, Type::Number(NumberKind::Plain), assertion.span))];
        let (items, tables, measure, expected, weight, long_run) = match &assertion.claim {
            Claim::Wait { statistic, goal, tables, expected } => {
                return self.check_wait(wording, &waits::Awaited { model, statistic, goal, expected, when }, tables);
            }
            Claim::That(condition) => return self.check_that(wording, condition),
            Claim::Obtainable { items, tables } => return self.check_obtainable(wording, items, tables),
            Claim::Never { items, tables } => {
                (items, tables, Measure::Max, against_zero(Comparison::Equal), None, false)
            }
            Claim::Always { items, tables } => {
                (items, tables, Measure::Min, against_zero(Comparison::Greater), None, false)
            }
            Claim::Measure { long_run, measure, items, weight, tables, expected } => {
                (items, tables, *measure, expected.clone(), weight.clone(), *long_run)
            }
        };
        self.check_coverage(wording, items, tables)?;
        let claim = Measured {
            model,
            selection: Selection { weight, ..Selection::of_set(items) },
            measure,
            long_run,
            expected,
            when,
            memo: Memo::default(),
        };
        let sound: Vec<_> =
            tables.tables.iter().copied().filter(|table| self.proofs.tables[table.index()].sound).collect();
        let broken = claim.broken_in(&sound);
        let mut found: Vec<_> =
            broken.iter().take(SHOWN).map(|(table, outcome)| wording.outcome(&claim, *table, outcome)).collect();
        if let Some(last) = found.last_mut().filter(|_| broken.len() > SHOWN) {
            last.notes.push(wording.also(broken[SHOWN..].iter().map(|(table, _)| *table)));
        }
        Err(found)
    }

    fn check_that(&self, wording: &Wording, condition: &Expr) -> Checked {
        Err(vec![match prover::decide(self.model, wording.assertion.when.as_slice(), condition, prover::STEPS) {
            Verdict::Proved => return Ok(()),
            Verdict::Refuted(example) => wording.untrue(condition, &example),
            Verdict::Faulty { example, span, fault } => wording.faulty(Mistake { fault, span }, &Case::from(&example)),
            Verdict::Undecided => wording.too_wide(None),
        }])
    }

    fn check_obtainable(&self, wording: &Wording, items: &ItemSet, tables: &TableSet) -> Checked {
        self.check_coverage(wording, items, tables)?;
        if self.model.damaged || tables.tables.iter().any(|table| !self.proofs.tables[table.index()].sound) {
            return Ok(());
        }
        let mut wanted = BTreeSet::new();
        let active = || items.items.iter().copied().filter(|item| self.model[*item].active);
        for item in active() {
            let matches =
                self.can_match(items, item).map_err(|mistake| vec![wording.faulty(mistake, &Case::default())])?;
            wanted.extend(matches.then_some(item));
        }
        if wanted.is_empty() && self.reads_rolled(items) {
            wanted.extend(active());
        }
        if wanted.is_empty() {
            return Err(vec![wording.no_active_item(items)]);
        }
        let selection = Selection { items: Some(wanted.iter().copied().collect()), ..Selection::of_set(items) };
        let hunt = Hunt {
            model: self.model,
            proofs: self.proofs,
            selection: &selection,
            when: wording.assertion.when.as_ref(),
        };
        Err(wording.unobtainable(&hunt, hunt.missing(wanted, &tables.tables), tables))
    }

    fn check_coverage(&self, wording: &Wording, items: &ItemSet, tables: &TableSet) -> Checked {
        let mut found = Vec::from_iter(tables.tables.is_empty().then(|| wording.no_table(tables)));
        let mut matches = items.items.iter().map(|item| self.can_match(items, *item));
        if items.items.is_empty() || !(self.reads_rolled(items) || matches.clone().any(|matches| matches == Ok(true))) {
            let mistake = matches.find_map(Result::err);
            found.push(
                mistake.map_or_else(|| wording.no_item(items), |mistake| wording.faulty(mistake, &Case::default())),
            );
        }
        match found.is_empty() {
            true => Ok(()),
            // What it should have covered may be what is missing.
            false if self.model.damaged => Err(Vec::new()),
            false => Err(found),
        }
    }

    fn rolled(&self) -> &BTreeSet<PropertyId> {
        let tables = self.model.tables.iter();
        self.rolled.get_or_init(|| tables.flat_map(|table| &table.reads.sets_properties).copied().collect())
    }

    fn reads_rolled(&self, items: &ItemSet) -> bool {
        items.filter.as_ref().is_some_and(|filter| !Reads::of_expr(filter).properties.is_disjoint(self.rolled()))
    }

    /// Whether the `where` may hold for an item, for some inputs, state, rolled properties and parts.
    fn can_match(&self, items: &ItemSet, item: ItemId) -> Result<bool, Mistake> {
        let Some(filter) = &items.filter else { return Ok(true) };
        let (drop, mut case) = (any_drop(self.model, item, filter, self.rolled()), Case::default());
        self.model.sets().for_each(|(set, _)| case.open_set(set));
        match Evaluator::new(self.model, &case, &Budget::new(STEPS)).eval(filter, &drop) {
            Ok(known) => Ok(!known.distribution.hull().is_zero()),
            Err(failure) if failure.causes.is_empty() && drop.cells.is_empty() => Err((&failure).into()),
            Err(_) => Ok(true),
        }
    }
}

/// A drop of an item, with any values of the `rolled` properties and any parts, as far as `filter` reads them.
fn any_drop(model: &Model, item: ItemId, filter: &Expr, rolled: &BTreeSet<PropertyId>) -> Memory {
    let mut drop = Memory::of_item(item);
    each_part(filter, &mut |part| match part.kind() {
        ExprKind::DropProperty(property) if rolled.contains(property) => {
            drop.set(Cell::Property(*property), anything_in(model[*property].domain).into());
        }
        ExprKind::Holds { .. } => drop.set(Cell::Holds(part.address()), Distribution::between(0, 1).into()),
        _ => {}
    });
    drop
}
