//! The audit of each table, case by case.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Model, TableId, Variable};
use crate::odds::{Case, Space};
use crate::parallel;
use lootrt::{Table, name_id};

use super::contents::unlisted;
use super::expect::Expectation;
use super::finding::{self, Finding};
use super::gauge::{Aspect, Subject, Test, Thing};
use super::sets::{Sizes, fillings};
use super::statistics::{Interval, threshold};
use super::tally::Roller;
use crate::query::compiled::Rules;

pub(super) struct Trial<'a> {
    pub model: &'a Model,
    pub rules: &'a Rules,
    pub sizes: Option<Sizes>,
    /// For each case.
    pub rolls: u64,
    pub seed: u64,
    pub progress: &'a (dyn Fn(u64) + Sync),
}

/// One item's odds in one case, beside what the rolls gave.
pub(super) struct ItemTally {
    pub thing: Thing,
    pub chance: Interval,
    pub mean: Interval,
    pub rolled_chance: f64,
    pub rolled_mean: f64,
}

#[derive(Default)]
pub(super) struct CaseResult {
    pub case: Case,
    pub tests: u64,
    pub is_rough: bool,
    pub items: Vec<ItemTally>,
    /// Those that would fail an audit of one test. How many tests there are is known only at the end.
    pub suspects: Vec<Finding>,
}

pub(super) struct TableResult {
    pub table: TableId,
    pub cases: Vec<CaseResult>,
    /// What is wrong whatever the case.
    pub findings: Vec<Finding>,
}

/// The worst finding about one thing.
pub(super) struct Failed<'a> {
    pub finding: &'a Finding,
    pub case: Option<&'a Case>,
    /// In how many cases it fails.
    pub cases: usize,
}

/// Each fixes the inputs that the table needs, and the state and sets that it reads or changes.
pub(super) fn cases(model: &Model, table: TableId, most: usize) -> Vec<Case> {
    let state = model[table].reads.states();
    let space = Space::of_table(model, table);
    let fillings =
        fillings(model, table, if space.variables.is_empty() { most } else { most.isqrt().max(2).min(most) });
    let samples = space.samples(most / fillings.len()).into_iter();
    let samples = samples.map(|case| case.or_defaults(model, state.iter().copied().map(Variable::State)));
    samples.flat_map(|case| fillings.iter().map(move |sets| case.clone().with_sets_of(sets))).collect()
}

impl Trial<'_> {
    pub(super) fn table(&self, table: TableId, cases: &[Case]) -> TableResult {
        let Ok(compiled) = self.rules.table(&self.model[table].about.name) else {
            (self.progress)(self.rolls.saturating_mul(cases.len() as u64));
            return TableResult {
                table,
                cases: Vec::new(),
                findings: vec![Finding::certain("the file has no such table")],
            };
        };
        let numbered = Vec::from_iter((0..).zip(cases));
        let cases = parallel::map(&numbered, |(number, case)| self.case(table, compiled, *number, (*case).clone()));
        let tallies = cases.iter().flat_map(|case| &case.items).filter(|tally| !tally.thing.is_part);
        let items: BTreeSet<_> =
            tallies.filter(|tally| tally.chance.least > 0.0).map(|tally| tally.thing.item).collect();
        TableResult { table, cases, findings: unlisted(self.model, self.rules, compiled, &items) }
    }

    fn case(&self, table: TableId, compiled: Table, number: u64, case: Case) -> CaseResult {
        let expected = Expectation::of(self.model, table, &case, self.sizes.as_ref());
        let keys = [name_id(&self.model[table].about.name).into(), number];
        let roller = Roller::new(self.model, self.rules, compiled, &case, &expected);
        let mut result = CaseResult { case, is_rough: expected.is_rough, ..CaseResult::default() };
        let tally = match roller.and_then(|roller| roller.tally(self.rolls, self.seed, keys, self.progress)) {
            Ok(tally) => tally,
            Err(error) => {
                result.suspects.push(Finding::certain(format!("it does not roll: {}", self.rules.describe(error))));
                return result;
            }
        };
        // A table that is badly wrong can give thousands of values that the rules do not have.
        let strangers = tally.strangers.keys().take(100);
        result.suspects.extend(strangers.map(|stranger| Finding::of_stranger(self.model, self.rules, *stranger)));
        for (gauge, reading) in expected.gauges.iter().zip(&tally.readings) {
            result.tests += gauge.test_count();
            let tests = gauge.tests(reading, self.rolls).into_iter().filter(|test| test.surprise > threshold(1));
            result
                .suspects
                .extend(clearest(tests.collect()).map(|it| Finding::of_test(self.model, gauge.subject, &it)));
            if let Subject::Item(thing) = gauge.subject {
                let (rolled_chance, rolled_mean) =
                    (reading.recorded() as f64 / self.rolls as f64, reading.mean(self.rolls));
                result.items.push(ItemTally {
                    thing,
                    chance: gauge.chance(),
                    mean: gauge.mean(),
                    rolled_chance,
                    rolled_mean,
                });
            }
        }
        result
    }
}

/// The most surprising test and, as it is the easiest to read, that of the item's plain chance.
fn clearest(tests: Vec<Test>) -> impl Iterator<Item = Test> {
    let plain = tests.iter().find(|test| matches!(test.aspect, Aspect::AtLeast(1))).cloned();
    plain.into_iter().chain(tests.into_iter().max_by(|left, right| left.surprise.total_cmp(&right.surprise)))
}

impl TableResult {
    /// In order of topic. A wrong item makes the count of all items wrong too, which is then left unsaid.
    pub(super) fn failures(&self, threshold: f64) -> Vec<Failed<'_>> {
        let mut worst = BTreeMap::<&str, Failed>::new();
        for result in &self.cases {
            let failed = || result.suspects.iter().filter(|finding| finding.surprise > threshold);
            let blames_an_item = failed().any(|finding| finding.item.is_some());
            let mut seen = BTreeSet::new();
            for finding in failed().filter(|it| !(blames_an_item && finding::EVERYTHING.contains(&&*it.topic))) {
                if seen.insert(&finding.topic) {
                    let kept =
                        worst.entry(&finding.topic).or_insert(Failed { finding, case: Some(&result.case), cases: 0 });
                    kept.cases += 1;
                    if finding.surprise > kept.finding.surprise {
                        (kept.finding, kept.case) = (finding, Some(&result.case));
                    }
                }
            }
        }
        for finding in &self.findings {
            worst.insert(&finding.topic, Failed { finding, case: None, cases: 0 });
        }
        worst.into_values().collect()
    }
}
