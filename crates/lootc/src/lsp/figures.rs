//! The odds in a hover, as plain text.

use std::collections::BTreeSet;

use crate::model::{ItemId, Model, TableId};
use crate::odds::{Case, Roll, Selection, Space, Summary, show, sources_among};
use crate::pipeline::Analysis;

use crate::text::grid::{Align, Grid};
use crate::text::words::count;

/// A hover is a glance: the commands have the rest.
const MOST_ROWS: usize = 24;
const MOST_CASES: usize = 8;

fn grid(heading: &str) -> Grid {
    let figures = [("chance", Align::Right), ("", Align::Left), ("mean", Align::Right), ("count", Align::Right)];
    Grid::new([(heading, Align::Left)].into_iter().chain(figures).chain([("when", Align::Left)]))
}

fn cells(name: &str, odds: &Summary, case: String) -> [String; 6] {
    let (chance, range) = (&odds.chance, show::range(&odds.least, &odds.most));
    [name.to_owned(), show::percent(chance), show::one_in(chance), show::amount(&odds.mean), range, case]
}

fn and_more(all: usize, command: &str) -> String {
    if all > MOST_ROWS { format!("and {} more: see `lootc {command}`\n", all - MOST_ROWS) } else { String::new() }
}

pub(super) fn of_table(analysis: &Analysis, name: &str) -> String {
    let model = &analysis.model;
    let Some(table) = model.table_named(name) else {
        return "It has odds only where it is rolled: see a table that rolls it.".to_owned();
    };
    if model[table].damaged || model[table].public && !analysis.proofs.tables[table.index()].sound {
        return "Mend the errors in it, and in what it rolls, to see its odds.".to_owned();
    }
    let space = Space::of_table(model, table);
    let drops = |case: Case| (case.clone(), Roll::new(model, table, &case).items());
    let every = space.every(MOST_CASES).map(|cases| space.join(cases.into_iter().map(drops).collect()));
    match every
        .filter(|cases| cases.len() == 1 || cases.iter().map(|(_, items)| items.len()).sum::<usize>() <= MOST_ROWS)
    {
        Some(cases) => {
            cases.into_iter().map(|(case, items)| listing(model, &case, items)).collect::<Vec<_>>().join("\n")
        }
        None => {
            let example = space.example(&Case::default()).map(drops).map(|(case, items)| listing(model, &case, items));
            example.unwrap_or_default() + "For other inputs, see `lootc odds`."
        }
    }
}

fn listing(model: &Model, case: &Case, mut items: Vec<(ItemId, Summary)>) -> String {
    let heading = if case.is_empty() { String::new() } else { format!("when {}\n", case.show(model)) };
    items.sort_by(|(_, one), (_, other)| other.chance.low().cmp(one.chance.low()));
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

pub(super) fn of_item(analysis: &Analysis, name: &str) -> Option<String> {
    let model = &analysis.model;
    let item = model.item_named(name)?;
    if !model[item].active {
        return Some("It is not active, so it never drops.".to_owned());
    }
    let proof = |table: TableId| &analysis.proofs.tables[table.index()];
    let (sound, broken): (Vec<_>, Vec<_>) = model.public_tables().map(|(id, _)| id).partition(|&id| proof(id).sound);
    let tables = sound.into_iter().filter(|&id| proof(id).drops.contains(&item));
    let mut sources = sources_among(model, tables, &Selection::item(item), &Case::default()).ok()?.list;
    // Only each table's best case, which comes first.
    let mut listed = BTreeSet::new();
    sources.retain(|source| listed.insert(source.table));
    let mut grid = grid("from");
    for source in sources.iter().take(MOST_ROWS) {
        grid.row(cells(&model[source.table].about.name, &source.odds, source.case.show(model)));
    }
    let found = if sources.is_empty() { "No table drops it.\n".to_owned() } else { grid.to_string() };
    let unknown = if broken.is_empty() {
        String::new()
    } else {
        format!("Left out: {} with errors.", count(broken.len(), "table"))
    };
    Some(found + &and_more(sources.len(), "sources") + &unknown)
}

pub(super) fn of_tag(model: &Model, name: &str) -> Option<String> {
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
