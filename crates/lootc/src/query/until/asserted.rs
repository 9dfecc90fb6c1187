//! The goals that assertions set for a table.

use super::{SHARES, Until, UntilQuestion, reads_of};
use crate::failure::{Failure, Fallible};
use crate::model::{Assertion, Claim, Expr, Goal, TableId, WaitStatistic};
use crate::number::Number;
use crate::odds::{Case, Space};
use crate::query::{Rules, shares};

/// Assertions with the same goal and the same `when` are one of these.
pub(crate) struct AssertedGoal<'a> {
    pub names: Vec<&'a str>,
    pub text: &'a str,
    rules: &'a Rules,
    table: TableId,
    goal: &'a Goal,
    when: Option<&'a Expr>,
    shares: Vec<Number>,
}

impl Rules {
    pub(crate) fn asserted_goals(&self, table: TableId) -> Vec<AssertedGoal<'_>> {
        let (files, mut goals) = (&self.analysis.files, Vec::<AssertedGoal>::new());
        let written = |when: Option<&Expr>| when.map(|when| files.text(when.span()));
        let mut assertions = Vec::from_iter(&self.model().assertions);
        assertions.sort_by_key(|assertion| assertion.span);
        for Assertion { name, claim, when, .. } in assertions {
            let Claim::Wait { statistic, goal, tables, .. } = claim else { continue };
            if tables.tables.binary_search(&table).is_err() {
                continue;
            }
            let (text, when) =
                (files.text(goal.terms[0].span.to(goal.terms[goal.terms.len() - 1].span)), when.as_ref());
            let known = goals.iter().position(|it| it.text == text && written(it.when) == written(when));
            let position = known.unwrap_or_else(|| {
                let shares = shares::parse(&[], &SHARES).unwrap_or_default();
                goals.push(AssertedGoal { names: Vec::new(), text, rules: self, table, goal, when, shares });
                goals.len() - 1
            });
            let AssertedGoal { names, shares, .. } = &mut goals[position];
            names.extend(name.as_deref());
            if let WaitStatistic::Share(share) = statistic
                && let Err(place) = shares.binary_search(share)
            {
                shares.insert(place, share.clone());
            }
        }
        goals
    }
}

impl AssertedGoal<'_> {
    /// With the `wanted` values if the assertion is about them, and otherwise with usual ones that it is about.
    pub(crate) fn pursue(&self, wanted: &Case) -> Fallible<Until> {
        let model = self.rules.model();
        let mut reads = reads_of(model, self.table, self.goal, false);
        self.when.into_iter().for_each(|when| reads.add_expr(when));
        let space = Space::of_table_and(model, self.table, reads.variables).when(self.when);
        let case = space.example(wanted).or_else(|| space.example(&Case::default()));
        let given = case.ok_or_else(|| Failure::failed("no inputs were found that the assertion is about"))?.env();
        self.rules.clone().follow(self.table, self.goal, given, self.shares.clone(), &UntilQuestion::default())
    }
}
