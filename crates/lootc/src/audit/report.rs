//! The verdict of an audit, as text and as JSON.

use std::io::{self, Write};

use crate::model::Model;
use crate::odds::Case;
use serde_json::{Value, json};

use super::finding::{Finding, amount, percent, thing_name};
use super::statistics::{FALSE_ALARMS_ONE_IN, Interval, threshold};
use super::trial::{CaseResult, Failed, ItemTally, TableResult};
use crate::query::figures::json_case;
use crate::text::grid::Align::{Left, Right};
use crate::text::grid::Grid;
use crate::text::number::grouped;
use crate::text::words::{count, printable};

pub(crate) struct Report<'a> {
    pub(super) model: &'a Model,
    pub(super) tables: Vec<TableResult>,
    /// About the file as a whole.
    pub(super) findings: Vec<Finding>,
    pub(super) rolls_a_case: u64,
    pub(super) seed: u64,
}

impl Report<'_> {
    /// Each with its table's name.
    fn cases(&self) -> impl Iterator<Item = (&str, &CaseResult)> {
        self.tables.iter().flat_map(|table| table.cases.iter().map(|case| (self.name(table), case)))
    }

    fn name(&self, table: &TableResult) -> &str {
        &self.model[table.table].about.name
    }

    fn tests(&self) -> u64 {
        self.cases().map(|(_, case)| case.tests).sum()
    }

    fn rolls(&self) -> u64 {
        self.rolls_a_case * self.cases().count() as u64
    }

    pub(crate) fn passed(&self) -> bool {
        self.failures().is_empty()
    }

    fn failures(&self) -> Vec<(Option<&str>, Failed<'_>)> {
        let threshold = threshold(self.tests());
        let whole = self.findings.iter().map(|finding| (None, Failed { finding, case: None, cases: 0 }));
        let each = self
            .tables
            .iter()
            .flat_map(|table| table.failures(threshold).into_iter().map(|failed| (Some(self.name(table)), failed)));
        whole.chain(each).collect()
    }

    /// Drops that could fail to come up at all without failing the audit.
    fn too_rare(&self) -> Vec<(&str, &Case, &ItemTally)> {
        let least = threshold(self.tests()) / self.rolls_a_case as f64;
        let all = self.cases().flat_map(|(name, it)| it.items.iter().map(move |tally| (name, &it.case, tally)));
        all.filter(|(_, _, tally)| -(-tally.chance.most.min(1.0)).ln_1p() < least).collect()
    }

    fn place(&self, table: &str, case: Option<&Case>) -> String {
        printable(format!("{table} {}", case.map(|case| case.show(self.model)).unwrap_or_default()).trim_end())
    }

    pub(crate) fn write_tallies(&self, out: &mut impl Write) -> io::Result<()> {
        let exactly = |value| Interval { least: value, most: value };
        for (table, result) in self.cases() {
            let columns = [("item", Left), ("chance", Right), ("rolled", Right), ("mean", Right), ("rolled", Right)];
            let mut grid = Grid::new(columns).indented(2);
            for tally in &result.items {
                let name = thing_name(self.model, tally.thing);
                let rolled = [percent(exactly(tally.rolled_chance)), amount(exactly(tally.rolled_mean))];
                grid.row([&name, &percent(tally.chance), &rolled[0], &amount(tally.mean), &rolled[1]]);
            }
            writeln!(out, "{}\n{grid}", self.place(table, Some(&result.case)))?;
        }
        Ok(())
    }

    pub(crate) fn write_verdict(&self, out: &mut impl Write) -> io::Result<()> {
        let failures = self.failures();
        for (table, Failed { finding, case, cases }) in &failures {
            let place = table.map(|table| self.place(table, *case) + ": ").unwrap_or_default();
            let others = if *cases > 1 { format!(" (and {})", count(cases - 1, "other case")) } else { String::new() };
            writeln!(out, "{place}{}{others}", printable(&finding.message))?;
        }
        let verdict = match failures.len() {
            0 => "audit passed:".to_owned(),
            found => format!("\naudit failed: {} in", count(found, "difference")),
        };
        let (tables, cases) = (count(self.tables.len(), "table"), count(self.cases().count(), "case"));
        writeln!(out, "{verdict} {tables}, {cases}, {}, {}", count(self.rolls(), "roll"), count(self.tests(), "test"))?;
        writeln!(out, "false alarms: at most 1 audit in {}", grouped(FALSE_ALARMS_ONE_IN))?;

        let too_rare = self.too_rare();
        if let Some((table, case, tally)) = too_rare.iter().min_by(|a, b| a.2.chance.most.total_cmp(&b.2.chance.most)) {
            writeln!(
                out,
                "too rare for {} to show a shortfall: {}, down to {} for {} from {}",
                count(self.rolls_a_case, "roll"),
                count(too_rare.len(), "chance"),
                percent(tally.chance),
                printable(&thing_name(self.model, tally.thing)),
                self.place(table, Some(case)),
            )?;
        }
        let rough: Vec<_> = self.cases().filter(|(_, case)| case.is_rough).collect();
        if let Some((table, first)) = rough.first() {
            let (cases, first) = (count(rough.len(), "case"), self.place(table, Some(&first.case)));
            writeln!(out, "tested in part, as some exact odds are too long to work out: {cases}, such as {first}")?;
        }
        Ok(())
    }

    pub(crate) fn json(&self, with_tallies: bool) -> Value {
        let failures = self.failures();
        let failures_json = failures.iter().map(|(table, Failed { finding, case, cases })| {
            let failure = json!({ "table": table, "item": finding.item, "message": finding.message, "cases": cases });
            self.in_case(failure, case.unwrap_or(&Case::default()))
        });
        let mut report = json!({
            "passed": failures.is_empty(),
            "seed": self.seed,
            "tables": self.tables.len(),
            "cases": self.cases().count(),
            "rolls": self.rolls(),
            "tests": self.tests(),
            "false_alarm_rate": format!("1/{FALSE_ALARMS_ONE_IN}"),
            "too_rare": self.too_rare().len(),
            "tested_in_part": self.cases().filter(|(_, case)| case.is_rough).count(),
            "failures": failures_json.collect::<Value>(),
        });
        if with_tallies {
            report["tallies"] = self.cases().map(|(table, result)| self.tallies_json(table, result)).collect();
        }
        report
    }

    fn tallies_json(&self, table: &str, result: &CaseResult) -> Value {
        let json = |tally: &ItemTally| {
            let name = &*self.model[tally.thing.item].about.name;
            json!({ "item": name, "rolled_chance": tally.rolled_chance, "rolled_mean": tally.rolled_mean })
        };
        let (parts, items): (Vec<_>, Vec<_>) = result.items.iter().partition(|tally| tally.thing.is_part);
        let mut tallies = json!({ "table": table, "items": Value::from_iter(items.into_iter().map(json)) });
        if !parts.is_empty() {
            tallies["parts"] = parts.into_iter().map(json).collect();
        }
        self.in_case(tallies, &result.case)
    }

    /// `object`, with the `inputs` of a case, and its `state` if it has any.
    fn in_case(&self, mut object: Value, case: &Case) -> Value {
        json_case(self.model, case, case).into_iter().for_each(|(key, values)| object[key] = values);
        object
    }
}
