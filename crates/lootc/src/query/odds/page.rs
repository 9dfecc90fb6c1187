//! The figures that `odds` shows for a table, before they take a format.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::model::{ItemId, Model, PropertyId, TableId, TagId, Variable};
use crate::odds::{
    Case, Counts, Cover, Kind, LongRun, NoLongRun, Roll, Routes, Selection, Space, Split, Summary, Wait,
};
use crate::pipeline::Analysis;
use crate::resolve::Purpose;
use crate::source::Span;
use crate::syntax::quote_name;

use super::OddsQuestion;
use crate::failure::{Failure, Fallible};
use crate::query::cases::{Setting, carries_state};
use crate::query::selection::{mistake, select, with_properties};
use crate::query::{Rules, names};
use crate::text::number::grouped;

pub(super) struct Question {
    pub setting: Setting,
    selection: Selection,
    by: Option<PropertyId>,
    tags: bool,
    /// Each `--total` as typed, and the drops with its weight.
    totals: Vec<(String, Selection)>,
    explain: bool,
    pub counts: bool,
    pub long_run: bool,
}

pub(super) struct Page {
    pub table: TableId,
    /// The values that were given, and the defaults that were taken.
    pub given: Case,
    pub cover: Cover<Figures>,
}

#[derive(PartialEq)]
pub(super) struct Figures {
    pub rows: Vec<Row>,
    /// How many states the long run reaches.
    pub states: Option<usize>,
}

#[derive(PartialEq)]
pub(super) struct Row {
    pub subject: Subject,
    pub odds: Summary,
    /// None if it was not asked for, or is too long.
    pub counts: Option<Counts>,
    pub wait: Option<Wait>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Subject {
    Item(ItemId),
    Value(ItemId, PropertyId, Option<i64>),
    /// The `roll`s that lead to the item, then its own line.
    Path(ItemId, Vec<Span>),
    Tag(TagId),
    /// All that the question selects.
    Any,
    Total(String),
}

/// The rows of one case, and how many states it reaches in the long run.
type Rows = (Vec<(Kind, Row)>, Option<usize>);

impl Page {
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Case, &Row)> {
        self.cover.cases.iter().flat_map(|(case, figures)| figures.rows.iter().map(move |row| (case, row)))
    }
}

impl Row {
    /// With the lines of its path, if it has one.
    pub(super) fn full_name(&self, analysis: &Analysis) -> String {
        let route = if let Subject::Path(_, route) = &self.subject { &route[..] } else { &[] };
        let name = self.subject.name(&analysis.model);
        route.iter().fold(name, |name, span| format!("{name} via {}", analysis.files.place(*span)))
    }
}

impl Subject {
    pub(super) fn item(&self) -> Option<ItemId> {
        match self {
            Self::Item(item) | Self::Value(item, ..) | Self::Path(item, _) => Some(*item),
            _ => None,
        }
    }

    pub(super) fn name(&self, model: &Model) -> String {
        match self {
            Self::Item(item) | Self::Path(item, _) => model[*item].about.name.to_string(),
            Self::Value(item, property, value) => {
                let value =
                    value.map_or("none".to_owned(), |value| model.show(&value.into(), model[*property].domain.ty));
                format!("{} with {} = {value}", model[*item].about.name, model[*property].about.name)
            }
            Self::Tag(tag) => format!("#{}", model[*tag].about.name),
            Self::Any => "any of these".to_owned(),
            Self::Total(weight) => format!("total {weight}"),
        }
    }
}

impl Question {
    pub(super) fn new(asked: &OddsQuestion, rules: &mut Rules) -> Fallible<Self> {
        let setting = Setting::new(rules.model(), &asked.values, &asked.sweep)?;
        let selection = select(rules, asked.item.as_deref(), asked.filter.as_deref())?;
        let mut totals = Vec::new();
        for typed in &asked.totals {
            let property = names::property(rules.model(), typed);
            let text =
                property.map_or(typed.clone(), |id| format!("item.{}", quote_name(&rules.model()[id].about.name)));
            let weight = Some(rules.expression("--total", &text, Purpose::DropWeight)?);
            totals.push((typed.clone(), with_properties(rules.model(), Selection { weight, ..selection.clone() })));
        }
        let model = rules.model();
        let by = asked.by.as_deref().and_then(|typed| names::property(model, typed));
        let by_tag = by.is_none() && asked.by.as_deref() == Some("tag");
        if let Some(typed) = asked.by.as_deref().filter(|_| by.is_none() && !by_tag) {
            let known = model.properties.iter().map(|property| &*property.about.name);
            return Err(Failure::unknown("property", typed, known));
        }
        let (tags, explain) = (asked.tags || by_tag, asked.paths);
        Ok(Self { setting, selection, by, tags, totals, explain, counts: asked.counts, long_run: asked.long_run })
    }

    /// Whether it is about only some drops.
    pub(super) fn is_narrowed(&self) -> bool {
        self.selection.items.is_some() || self.selection.filter.is_some()
    }

    fn selections(&self) -> impl Iterator<Item = &Selection> {
        std::iter::once(&self.selection).chain(self.totals.iter().map(|(_, selection)| selection))
    }

    /// Of all that the table and the question read.
    pub(super) fn space<'m>(&self, model: &'m Model, table: TableId) -> Space<'m> {
        Space::of_table_and(model, table, self.selections().flat_map(|selection| selection.reads().variables))
    }

    pub(super) fn page(&self, analysis: &Analysis, table: TableId) -> Fallible<Page> {
        let model = &analysis.model;
        let space = self.setting.narrow(self.space(model, table))?;
        let stateful = self.long_run && carries_state(model, table);
        let memo = crate::odds::Memo::default();
        let open = |case: &Case| -> BTreeSet<Variable> {
            let split = Split { property: self.by, ..Split::ITEMS };
            let open = self.selections().flat_map(|selection| Roll::new(model, table, case).sharing(&memo).open(selection, split));
            // What one roll does not read, a later one may.
            if stateful { space.variables.iter().copied().collect() } else { open.collect() }
        };
        let [most, samples] = self.setting.limits();
        let limits = if stateful { [most / 20, samples / 4] } else { [most, samples] };
        let cover = space.cover(limits, open, |case| self.figures(analysis, Roll::new(model, table, case).sharing(&memo)))?;
        Ok(Page { table, given: space.given, cover })
    }

    fn figures(&self, analysis: &Analysis, roll: Roll) -> Fallible<Figures> {
        let model = roll.model;
        let mut figures = Figures { rows: Vec::new(), states: None };
        let mut add = |selection: &Selection, split, subject: &dyn Fn(Kind) -> Option<Subject>| {
            let (rows, states) = self.rows(analysis, roll, selection, split)?;
            let found: Vec<_> = rows.iter().filter_map(|(kind, _)| kind.item).collect();
            figures.states = figures.states.max(states);
            figures
                .rows
                .extend(rows.into_iter().filter_map(|(kind, row)| Some(Row { subject: subject(kind)?, ..row })));
            Fallible::Ok(found)
        };
        let items = add(&self.selection, Split::ITEMS, &|kind| kind.item.map(Subject::Item))?;
        if let Some(property) = self.by {
            let split = Split { property: self.by, ..Split::ITEMS };
            add(&self.selection, split, &|kind| Some(Subject::Value(kind.item?, property, kind.value)))?;
        }
        if self.explain {
            add(&self.selection, Split { routes: Routes::Whole, ..Split::ITEMS }, &|kind| {
                Some(Subject::Path(kind.item?, kind.route))
            })?;
        }
        if self.is_narrowed() && items.len() > 1 {
            add(&self.selection, Split::default(), &|_| Some(Subject::Any))?;
        }
        for tag in items.iter().flat_map(|item| &model[*item].tags).filter(|_| self.tags).collect::<BTreeSet<_>>() {
            let tagged = items.iter().copied().filter(|item| model[*item].tags.contains(tag)).collect();
            add(&Selection { items: Some(tagged), ..self.selection.clone() }, Split::default(), &|_| {
                Some(Subject::Tag(*tag))
            })?;
        }
        for (typed, selection) in &self.totals {
            add(selection, Split::default(), &|_| Some(Subject::Total(typed.clone())))?;
        }
        sort(model, &mut figures.rows);
        Ok(figures)
    }

    fn rows(&self, analysis: &Analysis, roll: Roll, selection: &Selection, split: Split) -> Fallible<Rows> {
        let row = |kind, odds, counts, wait| (kind, Row { subject: Subject::Any, odds, counts, wait });
        if self.long_run {
            let run =
                LongRun::new(roll.model, roll.table, roll.case, selection, split).map_err(|reason| match reason {
                    NoLongRun::Mistake(found) => mistake(analysis, found, roll.case),
                    _ => too_many_states(roll),
                })?;
            let rows =
                run.summaries().into_iter().map(|(kind, odds)| row(kind.clone(), odds, None, Some(run.wait(&kind))));
            return Ok((rows.collect(), Some(run.states())));
        }
        let found = roll.split(selection, split).map_err(|found| mistake(analysis, found, roll.case))?;
        let wanted = self.counts && split.routes == Routes::None;
        let mut counts =
            if wanted { roll.counts_by(selection, split, &found.keys().collect::<Vec<_>>()) } else { Vec::new() }
                .into_iter();
        Ok((found.into_iter().map(|(kind, odds)| row(kind, odds, counts.next().flatten(), None)).collect(), None))
    }
}

fn too_many_states(roll: Roll) -> Failure {
    let (name, most) = (&roll.model[roll.table].about.name, grouped(LongRun::MOST_STATES as u64));
    Failure::failed(format!("the state of `{name}` takes too many values to follow: the limit is {most} combinations"))
        .help("ask about one item with `--item`, or give the state a narrower range")
}

/// The likeliest item first, each followed by its own parts; then the totals.
fn sort(model: &Model, rows: &mut [Row]) {
    let items = rows.iter().filter(|row| matches!(row.subject, Subject::Item(_)));
    let chances: std::collections::BTreeMap<_, _> =
        items.map(|row| (row.subject.item(), row.odds.chance.high().clone())).collect();
    rows.sort_by_cached_key(|row| {
        let item = row.subject.item();
        let path = matches!(row.subject, Subject::Path(..)).then(|| Reverse(row.odds.chance.high().clone()));
        (Reverse(chances.get(&item).cloned()), item.map(|item| &model[item].about.name), path)
    });
}
