//! Asks the odds engine about one table in one case.

use std::collections::{BTreeMap, BTreeSet};

use super::data::{Histogram, Odds, Shown};
use super::waits::Waiting;
use crate::model::{ItemId, Model, PropertyId, TableId, TagId, Variable};
use crate::number::{self, Number};
use crate::odds::{Case, Counted, Figure, Kind, Memo, Roll, Selection, Split, Summary, show, show_values};
use crate::query::bars::bars;
use crate::query::cases::carries_state;

/// A property with more values than this gets no histogram.
const MOST_BARS: usize = 192;
/// Nor does a count that spreads wider than this.
const WIDEST_COUNT: f64 = 100_000.0;
/// The most tags that get a total: those with the most items.
const MOST_TOTALS: usize = 24;
const LONG_BITS: usize = 256;

#[derive(Clone, Default, PartialEq)]
pub(super) struct View {
    /// Likeliest first.
    pub rows: Vec<Row<ItemId>>,
    pub parts: Vec<Row<ItemId>>,
    pub totals: Vec<Row<TagId>>,
    pub nothing: Option<Shown>,
    pub brief: bool,
}

#[derive(Clone, PartialEq)]
pub(super) struct Row<Subject> {
    pub subject: Subject,
    pub summary: Summary,
    pub odds: Odds,
    pub wait: Option<Waiting>,
    pub histograms: Vec<Histogram>,
}

impl<Subject> Row<Subject> {
    pub(super) fn new(subject: Subject, exact: Summary) -> Self {
        let fraction = show::fraction(&exact.chance);
        let summary = Summary { chance: shortened(&exact.chance), mean: shortened(&exact.mean), ..exact };
        let mut odds = Odds::of(&summary);
        odds.fraction = fraction;
        Self { subject, odds, summary, wait: None, histograms: Vec::new() }
    }
}

/// A very long fraction is slow to print and to sort, and its nearest float reads the same. That of
/// one near 1 would read as certain.
fn shortened(figure: &Figure) -> Figure {
    figure.map(|end| {
        let float = (number::bits(end) > LONG_BITS).then(|| end.to_f64().value());
        let float = float.filter(|float| float.is_normal() && (float - 1.0).abs() > 1e-6);
        float.and_then(|float| Number::try_from(float).ok()).unwrap_or_else(|| end.clone())
    })
}

/// How much a view says.
#[derive(Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Depth {
    /// Enough to draw curves.
    Items,
    Totals,
    /// With histograms and waits.
    Everything,
}

pub(super) fn counting(counted: Counted) -> Selection {
    Selection { counted, ..Selection::default() }
}

/// The tags that more than one of the items has, each with its items.
pub(super) fn tags_among(model: &Model, items: impl IntoIterator<Item = ItemId>) -> Vec<(TagId, Selection)> {
    let mut tags = BTreeMap::<TagId, usize>::new();
    for item in BTreeSet::from_iter(items) {
        model[item].tags.iter().for_each(|tag| *tags.entry(*tag).or_default() += 1);
    }
    let mut tags: Vec<_> = tags.into_iter().filter(|(_, items)| *items > 1).collect();
    tags.sort_by_key(|(_, items)| std::cmp::Reverse(*items));
    let selection = |tag| {
        let items = model.items().filter(|(_, item)| item.tags.contains(&tag)).map(|(id, _)| id);
        Selection { items: Some(items.collect()), ..counting(Counted::Both) }
    };
    tags.into_iter().take(MOST_TOTALS).map(|(tag, _)| (tag, selection(tag))).collect()
}

/// One table, and what has been worked out about those that it rolls.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub model: &'a Model,
    pub table: TableId,
    pub memo: &'a Memo,
}

impl<'a> Subject<'a> {
    fn roll<'c>(self, case: &'c Case) -> Roll<'c>
    where
        'a: 'c,
    {
        Roll::new(self.model, self.table, case).sharing(self.memo)
    }

    /// The variables that a case leaves open and that its view may depend on.
    pub(super) fn open(self, case: &Case) -> BTreeSet<Variable> {
        let properties = self.model[self.table].reads.sets_properties.iter().copied().map(Some);
        let open = |property| self.roll(case).open(&counting(Counted::Both), Split { property, ..Split::ITEMS });
        [None].into_iter().chain(properties).flat_map(open).collect()
    }

    pub(super) fn view(self, case: &Case, depth: Depth) -> View {
        let (model, roll) = (self.model, self.roll(case));
        let rows = self.rows(roll, Counted::Drops, depth);
        let parts =
            if model[self.table].reads.adds_parts { self.rows(roll, Counted::Parts, depth) } else { Vec::new() };
        let mut view = View { rows, parts, brief: depth != Depth::Everything, ..View::default() };
        if depth == Depth::Items {
            return view;
        }
        let tags = tags_among(model, view.rows.iter().chain(&view.parts).map(|row| row.subject));
        let totals = tags.into_iter().filter_map(|(tag, selection)| {
            let mut row = Row::new(tag, roll.total(&selection).ok()?);
            if depth == Depth::Everything && count_varies(&row.summary) {
                row.histograms.extend(roll.counts(&selection).map(|counts| histogram(None, bars(&counts))));
            }
            Some(row)
        });
        view.totals = totals.collect();
        view.totals.sort_by_cached_key(|row| (-row.summary.chance.high(), row.subject));
        if depth == Depth::Everything && !carries_state(model, self.table) {
            let independent =
                |odds: &Summary| (!odds.chance.is_one()).then(|| Waiting::Independent(odds.chance.clone()));
            view.rows.iter_mut().chain(&mut view.parts).for_each(|row| row.wait = independent(&row.summary));
            view.totals.iter_mut().for_each(|row| row.wait = independent(&row.summary));
        }
        let any = match &view.rows[..] {
            [] => Figure::ZERO,
            [first, others @ ..] if others.is_empty() || first.summary.chance.is_one() => first.summary.chance.clone(),
            _ => roll.total(&Selection::default()).map_or_else(|_| Figure::any_chance(), |total| total.chance),
        };
        View { nothing: Some(Shown::chance(&any.complement())), ..view }
    }

    fn rows(self, roll: Roll, counted: Counted, depth: Depth) -> Vec<Row<ItemId>> {
        let model = self.model;
        let kinds = roll.split(&counting(counted), Split::ITEMS).unwrap_or_default();
        let mut rows: Vec<_> = kinds.into_iter().filter_map(|(kind, odds)| Some(Row::new(kind.item?, odds))).collect();
        if depth == Depth::Everything {
            add_counts(roll, counted, &mut rows);
            for property in &model[self.table].reads.sets_properties {
                add_property(roll, counted, *property, &mut rows);
            }
        }
        let rarity = |item| model.rarity.and_then(|rarity| model.declared(item, rarity));
        rows.sort_by_cached_key(|row| {
            (-row.summary.chance.high(), rarity(row.subject), &model[row.subject].about.name)
        });
        rows
    }
}

fn count_varies(summary @ Summary { least, most, .. }: &Summary) -> bool {
    summary.is_exact() && least != most && !most.is_one() && most.approximate() - least.approximate() <= WIDEST_COUNT
}

fn histogram(property: Option<String>, bars: Vec<(String, Figure)>) -> Histogram {
    Histogram { property, bars: bars.into_iter().map(|(label, chance)| (label, Shown::chance(&chance))).collect() }
}

/// `rows` are in order of item.
fn add_counts(roll: Roll, counted: Counted, rows: &mut [Row<ItemId>]) {
    let mut rows: Vec<_> = rows.iter_mut().filter(|row| count_varies(&row.summary)).collect();
    if rows.is_empty() {
        return;
    }
    let selection = Selection { items: Some(rows.iter().map(|row| row.subject).collect()), ..counting(counted) };
    let kinds: Vec<_> = rows.iter().map(|row| Kind { item: Some(row.subject), ..Kind::default() }).collect();
    for (row, counts) in rows.iter_mut().zip(roll.counts_by(&selection, Split::ITEMS, &Vec::from_iter(&kinds))) {
        row.histograms.extend(counts.map(|counts| histogram(None, bars(&counts))));
    }
}

fn add_property(roll: Roll, counted: Counted, property: PropertyId, rows: &mut [Row<ItemId>]) {
    let (model, split) = (roll.model, Split { property: Some(property), ..Split::ITEMS });
    let mut by_item = BTreeMap::<_, Vec<_>>::new();
    for (kind, summary) in roll.split(&counting(counted), split).unwrap_or_default() {
        by_item.entry(kind.item).or_default().push((kind.value, summary.chance));
    }
    let ty = model[property].domain.ty;
    let label = |value: Option<i64>| value.map_or_else(|| "none".into(), |value| show_values(model, ty, value..=value));
    for row in rows {
        let values = by_item.remove(&Some(row.subject)).unwrap_or_default();
        let is_rolled = values.iter().any(|(value, _)| *value != model.declared(row.subject, property));
        if is_rolled && values.len() <= MOST_BARS {
            let bars = values.into_iter().map(|(value, chance)| (label(value), chance)).collect();
            row.histograms.push(histogram(Some(model[property].about.name.to_string()), bars));
        }
    }
}
