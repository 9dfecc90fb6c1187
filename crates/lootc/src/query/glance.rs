//! The odds of a table or an item at a glance, as a hover shows them. The rules may have errors.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::convert::Infallible;

use super::figures::summary_cells;
use crate::model::{ItemId, Model};
use crate::odds::{Case, Roll, Selection, Space, Split, Summary};
use crate::pipeline::Analysis;
use crate::text::grid::{Align, Grid};
use crate::text::words::count;

/// The commands have the rest.
const MOST_ROWS: usize = 24;
const MOST_CASES: usize = 8;
/// How many ranges may be looked at before those with equal odds are joined.
const MOST_RANGES: usize = 64;

fn grid(heading: &str) -> Grid {
    let figures = [("chance", Align::Right), ("", Align::Left), ("mean", Align::Right), ("count", Align::Right)];
    Grid::new([(heading, Align::Left)].into_iter().chain(figures).chain([("when", Align::Left)]))
}

fn cells(name: &str, odds: &Summary, case: String) -> [String; 6] {
    let [chance, one_in, _, mean, range] = summary_cells(odds);
    [name.to_owned(), chance, one_in, mean, range, case]
}

fn and_more(all: usize, command: &str) -> String {
    if all > MOST_ROWS { format!("and {} more: see `lootc {command}`\n", all - MOST_ROWS) } else { String::new() }
}

pub(crate) fn of_table(analysis: &Analysis, name: &str) -> String {
    let model = &analysis.model;
    let Some(table) = model.table_named(name) else {
        return "It has odds only where it is rolled: see a table that rolls it.".to_owned();
    };
    if model[table].damaged || model[table].public && !analysis.proofs.tables[table.index()].sound {
        return "Mend the errors in it, and in what it rolls, to see its odds.".to_owned();
    }
    let space = Space::of_table(model, table);
    let open = |case: &Case| Roll::new(model, table, case).open(&Selection::default(), Split::ITEMS);
    let drops = |case: &Case| Roll::new(model, table, case).items();
    let Ok(cover) = space.cover([MOST_RANGES, 0], open, |case| Ok::<_, Infallible>(drops(case)));
    let rows: usize = cover.cases.iter().map(|(_, items)| items.len()).sum();
    if cover.complete && (cover.cases.len() == 1 || (cover.cases.len() <= MOST_CASES && rows <= MOST_ROWS)) {
        let listings = cover.cases.into_iter().map(|(case, items)| listing(model, &case, items));
        return listings.collect::<Vec<_>>().join("\n");
    }
    let usual = space.example(&Case::default()).map(|case| {
        let items = cover.at(&case).cloned().unwrap_or_else(|| drops(&case));
        listing(model, &case, items)
    });
    usual.unwrap_or_default() + "For other inputs, see `lootc odds`."
}

fn listing(model: &Model, case: &Case, mut items: Vec<(ItemId, Summary)>) -> String {
    let heading = if case.is_empty() { String::new() } else { format!("when {}\n", case.show(model)) };
    items.sort_by_cached_key(|(item, odds)| (Reverse(odds.chance.high().clone()), &model[*item].about.name));
    let mut grid = grid("item");
    items
        .iter()
        .take(MOST_ROWS)
        .for_each(|(item, odds)| grid.row(cells(&model[*item].about.name, odds, String::new())));
    if items.is_empty() {
        heading + "nothing drops\n"
    } else {
        format!("{heading}{grid}{}", and_more(items.len(), "odds"))
    }
}

pub(crate) fn of_item(analysis: &Analysis, name: &str) -> Option<String> {
    let model = &analysis.model;
    let item = model.item_named(name)?;
    if !model[item].active {
        return Some("It is not active, so it never drops.".to_owned());
    }
    let broken = model.public_tables().filter(|(id, _)| !analysis.proofs.tables[id.index()].sound).count();
    let mut sources = super::sources::find(analysis, Selection::item(item), &Case::default()).ok()?.0.list;
    // Only each table's best case, which comes first.
    let mut listed = BTreeSet::new();
    sources.retain(|source| listed.insert(source.table));
    let mut grid = grid("from");
    for source in sources.iter().take(MOST_ROWS) {
        let name = format!("{}{}", model[source.table].about.name, if source.opened { ", opened" } else { "" });
        grid.row(cells(&name, &source.odds, source.case.show(model)));
    }
    let found = if sources.is_empty() { "No table drops it.\n".to_owned() } else { grid.to_string() };
    let unknown =
        if broken == 0 { String::new() } else { format!("Left out: {} with errors.", count(broken, "table")) };
    Some(found + &and_more(sources.len(), "sources") + &unknown)
}

pub(crate) fn of_tag(model: &Model, name: &str) -> Option<String> {
    let (tag, _) = model.tags().find(|(_, tag)| &*tag.about.name == name)?;
    let items = model.items.iter().filter(|item| item.tags.contains(&tag)).map(|item| &*item.about.name);
    let tables = model.tables.iter().filter(|table| table.tags.contains(&tag)).map(|table| &*table.about.name);
    let line = |mut names: Vec<&str>, noun| {
        names.sort_unstable();
        let (shown, rest) =
            (names[..names.len().min(MOST_ROWS)].join(", "), if names.len() > MOST_ROWS { ", …" } else { "" });
        (!names.is_empty()).then(|| format!("{}: {shown}{rest}\n", count(names.len(), noun)))
    };
    let lines: String =
        [line(items.collect(), "item"), line(tables.collect(), "table")].into_iter().flatten().collect();
    Some(if lines.is_empty() { "Nothing has this tag.".to_owned() } else { lines })
}
