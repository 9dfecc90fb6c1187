//! Where an item comes from.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::json;

use super::figures::{BOUNDS_NOTE, Object, SUMMARY_COLUMNS, json_case, json_summary, summary_cells};
use super::selection::{mistake, select};
use super::{Row, Rules, names, values};
use crate::error::Error;
use crate::model::{ItemId, TableId};
use crate::odds::{self, Best, Case, Counted, Mistake, Selection, Source};
use crate::pipeline::Analysis;
use crate::text::grid::Align;
use crate::text::sheet::Sheet;
use crate::text::words::{count, printable};

/// The most cases of one table that the text shows, unless all are asked for.
const CASES: usize = 8;
/// The most members of sets that a case shows.
const SHOWN_MEMBERS: usize = 4;
/// The most tables whose missing cases are each given a sentence.
const REMARKS: usize = 12;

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
    through: Ways,
    all: bool,
}

impl Rules {
    pub fn sources(&self, asked: &SourcesQuestion) -> Result<ItemSources, Error> {
        self.answer(|mut rules| {
            let selection = select(&mut rules, Some(&asked.item), asked.filter.as_deref())?;
            let given = Case::from(&values::given(rules.model(), &asked.values)?);
            let found = find(&rules.analysis, selection, &given);
            let (found, through) = found.map_err(|found| mistake(&rules.analysis, found, &given))?;
            Ok(ItemSources { rules, name: names::name(&asked.item), found, through, all: asked.all })
        })
    }
}

/// For each table that gives the drops inside a container, the containers on the shortest way, outermost first.
type Ways = BTreeMap<TableId, Vec<ItemId>>;

/// Of the tables that are proved sound.
pub(crate) fn find(analysis: &Analysis, selection: Selection, given: &Case) -> Result<(odds::Sources, Ways), Mistake> {
    let model = &analysis.model;
    let sound = || {
        model.public_tables().map(|(id, _)| (id, &analysis.proofs.tables[id.index()])).filter(|(_, proof)| proof.sound)
    };
    let is_wanted = |item: &ItemId| selection.items.as_ref().is_none_or(|items| items.binary_search(item).is_ok());
    let direct: BTreeSet<_> =
        sound().filter(|(_, proof)| proof.drops.iter().any(is_wanted)).map(|(id, _)| id).collect();

    let (mut ways, mut reached) = (Ways::new(), BTreeMap::from_iter(direct.iter().map(|table| (*table, Vec::new()))));
    while !reached.is_empty() {
        let way_from = |item: &ItemId| {
            let inside = reached.get(&model[*item].opens.filter(|_| model[*item].active)?)?;
            Some([&[*item], &inside[..]].concat())
        };
        let further = sound().filter(|(id, _)| !ways.contains_key(id));
        reached = further.filter_map(|(id, proof)| Some((id, proof.drops.iter().find_map(way_from)?))).collect();
        ways.extend(reached.clone());
    }
    let selection = Selection { counted: Counted::Both, ..selection };
    let mut found = odds::sources_among(model, direct, &selection, given)?;
    found.merge(odds::sources_among(model, ways.keys().copied(), &Selection { opened: true, ..selection }, given)?);
    found.sort();
    Ok((found, ways))
}

impl ItemSources {
    fn through(&self, source: &Source) -> Vec<&str> {
        let way = self.through.get(&source.table).filter(|_| source.opened);
        way.into_iter().flatten().map(|item| &*self.rules.model()[*item].about.name).collect()
    }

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
            entry.extend(source.opened.then(|| ("through".to_owned(), json!(self.through(source)))));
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
                let way = [vec![&*about.name], self.through(source)].concat().join(", then ");
                let mut when = source.case.show(model);
                if let Some((at, _)) = when.match_indices(',').nth(SHOWN_MEMBERS - 1) {
                    when = format!("{} and {} more", &when[..at], when[at..].matches(',').count());
                }
                let names = [way, about.label.clone().unwrap_or_default(), when];
                sheet.row(names.into_iter().chain(summary_cells(&source.odds)));
            }
        }
        write!(out, "{title} comes from {}\n{}", count(cases.len(), "table"), sheet.text())?;
        cases.retain(|table, seen| found.abridged.contains_key(table) || *seen > most);
        let remarks = if self.all { usize::MAX } else { REMARKS };
        for (&table, &seen) in cases.iter().take(remarks) {
            let name = &model[table].about.name;
            if let Some(best) = found.abridged.get(&table) {
                let shown = match best {
                    Best::Proved => "these are its best and its usual one",
                    Best::Found => "these are the best that was found and its usual one",
                    Best::Unknown => "none that was tried gives it, but one of the others may",
                };
                writeln!(out, "`{name}` has too many cases to list: {shown}.")?;
            } else {
                let more = count(seen - most, "more case");
                writeln!(out, "`{name}` has {more} with lower odds, which `--all` shows.")?;
            }
        }
        if cases.len() > remarks {
            writeln!(out, "{} have cases that are not shown.", count(cases.len() - remarks, "more table"))?;
        }
        if found.list.iter().any(|source| !source.odds.is_exact()) {
            writeln!(out, "{BOUNDS_NOTE}")?;
        }
        Ok(())
    }
}
