//! What a table drops, and how often.

mod data;
mod details;
mod disclosure;
mod estimates;
mod page;
mod prose;
mod question;
mod rows;
mod sheet;

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::{Row, Rules, names};
use crate::error::Error;
use crate::stack::{Deep, with_deep_stack};
use page::Page;
use question::Question;

/// The question of `lootc odds`. The default asks about every table.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct OddsQuestion {
    pub table: Option<String>,
    /// Inputs and state, each as `name=value`. One that is not given takes its default, and one
    /// with no default is shown case by case.
    pub values: Vec<String>,
    /// The inputs and state to show case by case, though they have defaults.
    pub sweep: Vec<String>,
    /// Only this item, or those with this `#tag`.
    pub item: Option<String>,
    /// More items or `#tag`s, for the odds of each, of any and of all together.
    pub also: Vec<String>,
    /// Only the drops that meet a condition, such as `item.fortune == 3`.
    pub filter: Option<String>,
    /// A property to split each item by.
    pub by: Option<String>,
    /// Properties or expressions, for a total of each count times that.
    pub totals: Vec<String>,
    /// Add a total for each tag.
    pub tags: bool,
    /// Add the distribution of each count.
    pub counts: bool,
    /// Add the ways to each item, with their lines.
    pub paths: bool,
    /// Average over endless rolls, with the state carried along, and add the waits.
    pub long_run: bool,
    /// The long run with base rates and tiers, which make [`Odds::markdown`] and [`Odds::csv`] fit to publish.
    pub disclosure: bool,
    /// Give the total of so many rolls, with the state carried along.
    pub rolls: Option<u64>,
    /// The percentiles to give of each total. With none, 1, 10, 50, 90 and 99.
    pub shares: Vec<String>,
    /// Count what containers hold, in their place.
    pub open: bool,
    /// Give no estimates, however loose the bounds.
    pub exact: bool,
}

impl OddsQuestion {
    pub fn new(table: impl Into<String>) -> Self {
        Self { table: Some(table.into()), ..Self::default() }
    }

    /// Gives an input or a state variable a value.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.values.push(format!("{name}={value}"));
        self
    }
}

/// The answer to an [`OddsQuestion`].
pub struct Odds {
    rules: Rules,
    question: Deep<Question>,
    pages: Vec<Page>,
}

impl Rules {
    pub fn odds(&self, asked: &OddsQuestion) -> Result<Odds, Error> {
        self.answer(|mut rules| {
            let tables = match &asked.table {
                Some(name) => vec![names::table(rules.model(), name)?],
                None => rules.model().public_tables().map(|(id, _)| id).collect(),
            };
            let question = Deep::new(Question::new(asked, &mut rules)?);
            rules.report("working out the odds", None);
            let pages = crate::parallel::map(&tables, |table| question.page(&rules.analysis, *table));
            let mut pages = pages.into_iter().collect::<Result<Vec<_>, _>>()?;
            // A question about some drops, put to every table, leaves out those that have none.
            if asked.table.is_none() && question.is_narrowed() {
                pages.retain(|page| page.rows().next().is_some());
            }
            if !question.exact {
                estimates::add(&rules, &question, &mut pages);
            }
            Ok(Odds { rules, question, pages })
        })
    }
}

impl Odds {
    /// Table by table and case by case: the likeliest item first, and the totals last.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let model = self.rules.model();
        let rows = self.pages.iter().flat_map(|page| page.rows().map(|(case, row)| (page.table, case, row)));
        rows.map(|(table, case, row)| Row::new(model, table, case, row.full_name(&self.rules.analysis), &row.odds))
    }

    /// The tables that have too many cases to list, whose rows are samples.
    pub fn sampled_tables(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().filter(|page| !page.cover.complete).map(|page| &*self.rules.model()[page.table].about.name)
    }

    pub fn markdown(&self) -> String {
        if self.question.disclosure && !self.pages.is_empty() {
            return disclosure::markdown(self.rules.model(), &self.question, &self.pages);
        }
        prose::write(&self.rules.analysis, &self.question, &self.pages, true)
    }

    pub fn csv(&self) -> String {
        sheet::csv(&self.rules.analysis, &self.question, &self.pages)
    }
}

impl fmt::Display for Odds {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&prose::write(&self.rules.analysis, &self.question, &self.pages, false))
    }
}

impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_deep_stack(|| data::json(&self.rules.analysis, &self.question, &self.pages)).serialize(serializer)
    }
}
