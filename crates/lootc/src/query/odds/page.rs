//! The figures that `odds` shows for a table, before they take a format.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::disclosure;
use super::estimates::Estimates;
use super::question::{Horizon, Question, Subject};
use super::rows;
use crate::failure::Fallible;
use crate::model::{ItemId, Model, TableId, Variable};
use crate::odds::{Case, Cover, Figure, Memo, Roll, Split, Summary, Totals, Wait};
use crate::pipeline::Analysis;
use crate::query::cases::carries_state;

pub(super) struct Page {
    pub table: TableId,
    /// The values that were given, and the defaults that were taken.
    pub given: Case,
    pub cover: Cover<Figures>,
}

#[derive(Default, PartialEq)]
pub(super) struct Figures {
    pub rows: Vec<Row>,
    /// How many states the long run reaches.
    pub states: Option<usize>,
    /// How many trials its estimates come from, if it has any.
    pub trials: Option<u64>,
}

#[derive(PartialEq)]
pub(super) struct Row {
    pub subject: Subject,
    pub odds: Summary,
    /// None if it was not asked for, or is too long.
    pub totals: Option<Totals>,
    /// One for each of the question's shares, if they were asked for.
    pub percentiles: Vec<Figure>,
    pub wait: Option<Wait>,
    /// For a disclosure: the chance on a player's first roll.
    pub base: Option<Figure>,
    pub estimates: Estimates,
}

impl Page {
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Case, &Row)> {
        self.cover.cases.iter().flat_map(|(case, figures)| figures.rows.iter().map(move |row| (case, row)))
    }
}

impl Row {
    pub(super) fn new(subject: Subject, odds: Summary) -> Self {
        Self {
            subject,
            odds,
            totals: None,
            percentiles: Vec::new(),
            wait: None,
            base: None,
            estimates: Estimates::default(),
        }
    }

    /// With the lines of its path, if it has one.
    pub(super) fn full_name(&self, analysis: &Analysis) -> String {
        let route = if let Subject::Path(_, route) = &self.subject { &route[..] } else { &[] };
        let name = self.subject.name(&analysis.model);
        route.iter().fold(name, |name, span| format!("{name} via {}", analysis.files.place(*span)))
    }
}

impl Question {
    /// Whether one roll, with its containers, can change the odds of the next.
    pub(super) fn is_stateful(&self, model: &Model, table: TableId) -> bool {
        carries_state(model, table) || (self.selection.opened && self.reads(model, table).changes_state())
    }

    pub(super) fn page(&self, analysis: &Analysis, table: TableId) -> Fallible<Page> {
        let model = &analysis.model;
        let space = self.setting.narrow(self.space(model, table))?;
        let stateful = self.horizon != Horizon::One && self.is_stateful(model, table);
        let memo = Memo::default();
        let open = |case: &Case| -> BTreeSet<Variable> {
            let split = Split { property: self.by, ..Split::ITEMS };
            let parts = self.reads(model, table).adds_parts.then(|| self.scope(model, &Subject::Part(ItemId(0))).0);
            let open = self
                .selections()
                .chain(&parts)
                .flat_map(|it| Roll::new(model, table, case).sharing(&memo).open(it, split));
            // What one roll does not read, a later one may.
            if stateful { space.variables.iter().copied().collect() } else { open.collect() }
        };
        let [most, samples] = self.setting.limits();
        let limits = if stateful { [most / 20, samples / 4] } else { [most, samples] };
        let cover =
            space.cover(limits, open, |case| self.figures(analysis, Roll::new(model, table, case).sharing(&memo)))?;
        Ok(Page { table, given: space.given, cover })
    }

    fn figures(&self, analysis: &Analysis, roll: Roll) -> Fallible<Figures> {
        let (model, mut figures) = (roll.model, Figures::default());
        // Each subject stands for all of its sort.
        let mut add = |sort: Subject| {
            let found = rows::of_sort(self, analysis, roll, &sort)?;
            let items: Vec<_> = found.rows.iter().filter_map(|row| row.subject.item()).collect();
            figures.states = figures.states.max(found.states);
            figures.rows.extend(found.rows);
            Fallible::Ok(items)
        };
        let any = ItemId(0);
        let drops = add(Subject::Item(any))?;
        let parts = if self.reads(model, roll.table).adds_parts { add(Subject::Part(any))? } else { Vec::new() };
        let items = [&drops[..], &parts].concat();
        let mut sorts = Vec::from_iter(self.by.map(|property| Subject::Value(any, property, None)));
        sorts.extend(self.explain.then(|| Subject::Path(any, Vec::new())));
        let named = if self.selection.items.is_some() { items.len() } else { drops.len() };
        sorts.extend(((self.is_narrowed() && named > 1) || !self.together.is_empty()).then_some(Subject::Any));
        sorts.extend((!self.together.is_empty() && self.horizon != Horizon::LongRun).then_some(Subject::All));
        let tags = items.iter().flat_map(|item| &model[*item].tags).filter(|_| self.tags).chain(&self.named_tags);
        sorts.extend(tags.collect::<BTreeSet<_>>().into_iter().map(|tag| Subject::Tag(*tag)));
        for tier in disclosure::tiers(model, roll.table, &drops).into_iter().filter(|_| self.disclosure) {
            sorts.extend((!sorts.contains(&tier)).then_some(tier));
        }
        sorts.extend(self.totals.iter().map(|(typed, _)| Subject::Total(typed.clone())));
        sorts.into_iter().try_for_each(|sort| add(sort).map(drop))?;
        sort(model, &mut figures.rows);
        Ok(figures)
    }
}

/// The likeliest item first, each followed by its own details; then the parts; then the totals.
fn sort(model: &Model, rows: &mut [Row]) {
    let mut ranks = BTreeMap::new();
    for row in rows.iter().filter(|row| matches!(row.subject, Subject::Item(_) | Subject::Part(_))) {
        ranks
            .entry(row.subject.item())
            .or_insert((matches!(row.subject, Subject::Item(_)), row.odds.chance.high().clone()));
    }
    rows.sort_by_cached_key(|row| {
        let item = row.subject.item();
        let rank = if matches!(row.subject, Subject::Part(_)) {
            Some((false, row.odds.chance.high().clone()))
        } else {
            ranks.get(&item).cloned()
        };
        let path = matches!(row.subject, Subject::Path(..)).then(|| Reverse(row.odds.chance.high().clone()));
        (Reverse(rank), item.map(|item| &model[item].about.name), path)
    });
}
