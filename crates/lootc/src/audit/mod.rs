//! The runtime's rolls against the odds engine's figures.

mod contents;
mod expect;
mod finding;
mod gauge;
mod report;
mod sets;
mod statistics;
mod tally;
mod trial;
mod watch;

use std::collections::BTreeSet;
use std::fmt;

use self::report::Report;
use self::trial::Trial;
use crate::model::{Model, TableId};
use crate::pipeline::{Goal, analyse};
use crate::query::compiled::Rules;
use crate::stack::with_deep_stack;
use crate::{Config, Error, Sources, parallel};

/// Rolls a compiled table many times, and tests the tallies against the exact odds of its rules.
///
/// ```
/// use lootc::{Audit, Config, Sources};
///
/// let rules = |chance| Sources::single("wolf.loot", format!("item pelt\ntable wolf {{ {chance}: pelt }}"));
/// let config = Config::default();
/// let shipped = lootrt::Rules::from_bytes(lootc::compile(&rules("40%"), &config)?.into_bytes())?;
/// assert!(Audit::default().run(&rules("40%"), &config, &shipped)?.passed());
/// assert!(!Audit::default().run(&rules("45%"), &config, &shipped)?.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// For each case of each table. At least one is made.
    pub rolls: u64,
    /// A table with more combinations of inputs and state than this is tested at their edges.
    pub cases: u32,
    pub seed: u64,
}

impl Default for Audit {
    fn default() -> Self {
        Self { rolls: 80_000, cases: 256, seed: 0 }
    }
}

impl Audit {
    /// Audits every public table. It fails only if the rules have errors.
    pub fn run(&self, sources: &Sources, config: &Config, table: &lootrt::Rules<Vec<u8>>) -> Result<Verdict, Error> {
        with_deep_stack(|| {
            let analysis = analyse(sources, config, Goal::Proofs);
            if analysis.has_errors() {
                return Err(Error::in_rules(analysis.diagnostics, analysis.files));
            }
            let report = self.report(&analysis.model, table, &BTreeSet::new(), &|_, _| {});
            let mut text = Vec::new();
            report.write_verdict(&mut text).expect("memory takes every write");
            Ok(Verdict { passed: report.passed(), text: String::from_utf8_lossy(&text).into_owned() })
        })
    }

    /// Audits `only` these tables or, given none, the whole file. `progress` is told of each batch
    /// of rolls, and of how many there will be in all.
    pub(crate) fn report<'a>(
        &self,
        model: &'a Model,
        rules: &Rules,
        only: &BTreeSet<TableId>,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Report<'a> {
        let tables: Vec<_> =
            model.public_tables().map(|(id, _)| id).filter(|id| only.is_empty() || only.contains(id)).collect();
        let plans = parallel::map(&tables, |table| (*table, trial::cases(model, *table, self.cases.max(1) as usize)));
        let rolls = self.rolls.max(1);
        let all = rolls.saturating_mul(plans.iter().map(|(_, cases)| cases.len() as u64).sum());
        let sizes = sets::Sizes::new(model, &tables);
        let trial = Trial { model, rules, sizes, rolls, seed: self.seed, progress: &|rolls| progress(rolls, all) };
        let tables = parallel::map(&plans, |(table, cases)| trial.table(*table, cases));
        let findings = if only.is_empty() { contents::about_the_whole(model, rules) } else { Vec::new() };
        Report { model, tables, findings, rolls_a_case: rolls, seed: self.seed }
    }
}

/// What an audit found. `Display` prints what `lootc audit` does.
#[derive(Clone, Debug)]
pub struct Verdict {
    passed: bool,
    text: String,
}

impl Verdict {
    /// A table that is right fails at most one audit in a million.
    pub fn passed(&self) -> bool {
        self.passed
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
