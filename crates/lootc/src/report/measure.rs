//! Asks the odds engine about one table, case by case.

use std::collections::BTreeMap;

use crate::model::{ItemId, Model, PropertyId, TableId, Variable};
use crate::odds::{Case, Figure, Kind, LongRun, Roll, Selection, Space, Split, Summary, show_values};
use crate::parallel;
use crate::query::bars::bars;
use crate::query::cases::carries_state;
use indexmap::IndexSet;

use super::cases::Spread;
use super::data;
use super::figures::{self, Bars, Waiting};

/// The most cases of one table, and the most rows in all of them.
const MOST_CASES: usize = 512;
const MOST_ROWS: usize = 20_000;
/// The cases of all tables together, and the fewest that one table is cut to.
const ALL_CASES: usize = 60_000;
const FEWEST_CASES: usize = 8;
/// A property with more values than this gets no histogram.
const MOST_BARS: usize = 192;
/// A count that spreads wider than this gets no histogram.
const WIDEST_COUNT: f64 = 100_000.0;
/// How many combinations of a table's inputs get long-run figures, and how many items each.
const MOST_LONG_RUNS: usize = 16;
const MOST_WAITS: usize = 64;

pub(super) struct Measured {
    pub spread: Spread,
    /// For each case, its position in `views`.
    pub view_of: Vec<usize>,
    pub views: Vec<View>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct View {
    /// Likeliest first.
    pub rows: Vec<Row>,
    pub nothing: Figure,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub item: ItemId,
    pub summary: Summary,
    pub counts: Option<Bars>,
    pub wait: Option<Waiting>,
    pub properties: Vec<(PropertyId, Bars)>,
}

/// `varying` is how many tables have more than one case.
pub(super) fn table(model: &Model, table: TableId, varying: usize) -> Measured {
    let space = Space::of_table(model, table);
    let Some(usual) = space.example(&Case::default()) else {
        let spread = Spread { variables: Vec::new(), cases: Vec::new(), complete: true };
        return Measured { spread, view_of: Vec::new(), views: Vec::new() };
    };
    let first = view(Roll::new(model, table, &usual));
    // Bounds mean that the engine spent its whole budget, as it would on each further case.
    let is_costly = first.rows.iter().any(|row| !row.summary.is_exact());
    let most =
        if is_costly { 0 } else { MOST_CASES.min(MOST_ROWS / (first.rows.len() + 1)).min(ALL_CASES / varying.max(1)) };
    let spread = Spread::new(&space, &usual, most.max(FEWEST_CASES));
    let mut views = vec![first];
    views.extend(parallel::map(&spread.cases[1..], |case| view(Roll::new(model, table, case))));
    add_waits(model, table, &spread, &mut views);
    let mut pool = IndexSet::new();
    let view_of = views.into_iter().map(|view| pool.insert_full(view).0).collect();
    Measured { spread, view_of, views: Vec::from_iter(pool) }
}

fn view(roll: Roll) -> View {
    let everything = Selection::default();
    let row = |(item, summary)| Row { item, summary, counts: None, wait: None, properties: Vec::new() };
    let mut rows: Vec<_> = roll.items().into_iter().map(row).collect();
    add_counts(roll, &mut rows);
    for property in &roll.model[roll.table].reads.sets_properties {
        add_property(roll, *property, &mut rows);
    }
    let rarity = |row: &Row| roll.model.rarity.and_then(|rarity| roll.model.declared(row.item, rarity));
    rows.sort_by_cached_key(|row| (-row.summary.chance.high(), rarity(row), &roll.model[row.item].about.name));
    let any = match &rows[..] {
        [] => Figure::ZERO,
        [first, others @ ..] if others.is_empty() || first.summary.chance.is_one() => first.summary.chance.clone(),
        _ => roll.total(&everything).map_or_else(|_| Figure::any_chance(), |total| total.chance),
    };
    View { rows, nothing: any.complement() }
}

/// `rows` are in order of item.
fn add_counts(roll: Roll, rows: &mut [Row]) {
    let varies = |Summary { least, most, .. }: &Summary| {
        least != most && !most.is_one() && most.approximate() - least.approximate() <= WIDEST_COUNT
    };
    let mut rows: Vec<_> = rows.iter_mut().filter(|row| row.summary.is_exact() && varies(&row.summary)).collect();
    if rows.is_empty() {
        return;
    }
    let selection = Selection { items: Some(rows.iter().map(|row| row.item).collect()), ..Selection::default() };
    let kinds: Vec<_> = rows.iter().map(|row| Kind { item: Some(row.item), ..Kind::default() }).collect();
    for (row, counts) in rows.iter_mut().zip(roll.counts_by(&selection, Split::ITEMS, &Vec::from_iter(&kinds))) {
        row.counts = counts.as_ref().map(bars);
    }
}

/// `rows` are in order of item.
fn add_property(roll: Roll, property: PropertyId, rows: &mut [Row]) {
    let Ok(kinds) = roll.split(&Selection::default(), Split { property: Some(property), ..Split::ITEMS }) else {
        return;
    };
    let mut by_item = BTreeMap::<_, Vec<_>>::new();
    for (kind, summary) in kinds {
        by_item.entry(kind.item).or_default().push((kind.value, summary.chance));
    }
    let ty = roll.model[property].domain.ty;
    let label =
        |value: Option<i64>| value.map_or_else(|| "none".into(), |value| show_values(roll.model, ty, value..=value));
    for row in rows {
        let values = by_item.remove(&Some(row.item)).unwrap_or_default();
        let is_rolled = values.iter().any(|(value, _)| *value != roll.model.declared(row.item, property));
        if is_rolled && values.len() <= MOST_BARS {
            row.properties.push((property, values.into_iter().map(|(value, chance)| (label(value), chance)).collect()));
        }
    }
}

fn add_waits(model: &Model, table: TableId, spread: &Spread, views: &mut [View]) {
    if !carries_state(model, table) {
        let rows = views.iter_mut().flat_map(|view| &mut view.rows).filter(|row| !row.summary.chance.is_one());
        return rows.for_each(|row| row.wait = Some(Waiting::Independent(row.summary.chance.clone())));
    }
    let inputs: Vec<_> =
        spread.variables.iter().copied().filter(|variable| matches!(variable, Variable::Input(_))).collect();
    let mut known = BTreeMap::new();
    for (case, view) in spread.cases.iter().zip(views) {
        let case = case.only(&inputs);
        if known.len() < MOST_LONG_RUNS || known.contains_key(&case) {
            let waits = known.entry(case).or_insert_with_key(|case| long_run(model, table, case));
            view.rows.iter_mut().for_each(|row| row.wait = waits.get(&row.item).cloned().map(Waiting::Remembered));
        }
    }
}

fn long_run(model: &Model, table: TableId, case: &Case) -> BTreeMap<ItemId, data::Wait> {
    let Ok(run) = LongRun::new(model, table, case, &Selection::default(), Split::ITEMS) else { return BTreeMap::new() };
    let waits = run.summaries().into_iter().take(MOST_WAITS);
    waits.filter_map(|(kind, summary)| Some((kind.item?, figures::remembered(&summary, &run.wait(&kind))))).collect()
}
