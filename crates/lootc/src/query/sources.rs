//! Where an item comes from.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::figures::{BOUNDS_NOTE, Object, SUMMARY_COLUMNS, json_case, json_summary, summary_cells};
use super::selection::{mistake, select};
use super::{Row, Rules, names, values};
use crate::error::Error;
use crate::odds::{self, Best, Case};
use crate::text::grid::Align;
use crate::text::sheet::Sheet;
use crate::text::words::{count, printable};

/// The most cases of one table that the text shows, unless all are asked for.
const CASES: usize = 8;

/// The question of `lootc sources`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SourcesQuestion {
    /// An item, or a `#tag` for any item that has it.
    pub item: String,
    /// Inputs and state, each as `name=value`. The others take every value that they can.
    pub values: Vec<String>,
    /// Only the drops that meet a condition, such as `item.fortune == 3`.
    pub filter: Option<String>,
    /// Print every case of each table, and not just its best few.
    pub all: bool,
}

impl SourcesQuestion {
    pub fn new(item: impl Into<String>) -> Self {
        Self { item: item.into(), ..Self::default() }
    }
}

/// The answer to a [`SourcesQuestion`].
pub struct ItemSources {
    rules: Rules,
    name: String,
    found: odds::Sources,
    all: bool,
}

impl Rules {
    pub fn sources(&self, asked: &SourcesQuestion) -> Result<ItemSources, Error> {
        self.answer(|mut rules| {
            let selection = select(&mut rules, Some(&asked.item), asked.filter.as_deref())?;
            let given = Case::from(&values::given(rules.model(), &asked.values)?);
            let found = odds::sources(rules.model(), &selection, &given);
            let found = found.map_err(|found| mistake(&rules.analysis, found, &given))?;
            Ok(ItemSources { rules, name: names::name(&asked.item), found, all: asked.all })
        })
    }
}

impl ItemSources {
    /// Best first: by chance, then by mean.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        let rows = self.found.list.iter();
        rows.map(|source| Row::new(self.rules.model(), source.table, &source.case, self.name.clone(), &source.odds))
    }
}

impl Serialize for ItemSources {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let model = self.rules.model();
        let entries = self.found.list.iter().map(|source| {
            let mut entry = Object::from_iter([("table".to_owned(), json!(*model[source.table].about.name))]);
            entry.extend(json_case(model, &source.case, &source.example));
            entry.extend(json_summary(&source.odds));
            entry.extend(self.found.abridged.get(&source.table).map(|best| {
                let best = match best {
                    Best::Proved => "proved",
                    Best::Found => "found",
                    Best::Unknown => "unknown",
                };
                ("best".to_owned(), json!(best))
            }));
            entry
        });
        json!({ "item": self.name, "sources": entries.collect::<Vec<_>>() }).serialize(serializer)
    }
}

impl fmt::Display for ItemSources {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (model, found, most) = (self.rules.model(), &self.found, if self.all { usize::MAX } else { CASES });
        let item = model.item_named(&self.name).map(|item| &model[item]);
        let label = item.and_then(|item| item.about.label.as_ref()).map(|label| format!(" ({label})"));
        let title = printable(&(self.name.clone() + &label.unwrap_or_default()));
        if found.list.is_empty() {
            let reason = if item.is_some_and(|item| !item.active) { ": it is inactive" } else { "" };
            return writeln!(out, "{title} has no source{reason}");
        }
        let names = [("table", Align::Left), ("", Align::Left), ("when", Align::Left)];
        let mut sheet = Sheet::new(names.into_iter().chain(SUMMARY_COLUMNS));
        let mut cases = BTreeMap::new();
        for source in &found.list {
            let seen = cases.entry(source.table).or_insert(0);
            *seen += 1;
            if *seen <= most {
                let about = &model[source.table].about;
                let names = [about.name.to_string(), about.label.clone().unwrap_or_default(), source.case.show(model)];
                sheet.row(names.into_iter().chain(summary_cells(&source.odds)));
            }
        }
        write!(out, "{title} comes from {}\n{}", count(cases.len(), "table"), sheet.text())?;
        for (table, seen) in cases {
            let name = &model[table].about.name;
            if let Some(best) = found.abridged.get(&table) {
                let shown = match best {
                    Best::Proved => "these are its best and its usual one",
                    Best::Found => "these are the best that was found and its usual one",
                    Best::Unknown => "none that was tried gives it, but one of the others may",
                };
                writeln!(out, "`{name}` has too many cases to list: {shown}.")?;
            } else if seen > most {
                let more = count(seen - most, "more case");
                writeln!(out, "`{name}` has {more} with lower odds, which `--all` shows.")?;
            }
        }
        if found.list.iter().any(|source| !source.odds.is_exact()) {
            writeln!(out, "{BOUNDS_NOTE}")?;
        }
        Ok(())
    }
}
