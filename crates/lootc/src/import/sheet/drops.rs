//! Drop rows. Rows with chances are rolled each alone; rows with weights make a pick.

use std::collections::HashMap;
use std::path::Path;

use crate::number::Number;

use super::amounts::{self, Chance, Count};
use super::grid::Row;
use super::header::Role;
use super::reader::Reader;
use super::register::{Mention, key};
use crate::import::problem::{Parsed, Problem};
use crate::text::words::some_of;

const TABLE: [Role; 3] = [Role::Table, Role::TableId, Role::TableLabel];
const NOTHING: [&str; 12] =
    ["nothing", "none", "empty", "no_drop", "nada", "nenhum", "vazio", "rien", "nichts", "-", "–", "—"];
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "sum", "soma"];

#[derive(Default)]
pub(super) struct Table {
    pub parts: Vec<Part>,
    /// The position of each pick, by its group's name and whether it has weights.
    picks: HashMap<(String, bool), usize>,
}

/// A row that is rolled alone, or the rows of a pick.
pub(super) struct Part {
    pub is_pick: bool,
    pub rolls: Option<Count>,
    pub rows: Vec<Drop>,
}

pub(super) struct Drop {
    pub place: String,
    pub odds: Odds,
    pub gift: Gift,
    pub count: Count,
    pub note: Option<String>,
}

pub(super) enum Odds {
    Chance(Chance),
    Weight(Number),
}

pub(super) enum Gift {
    Item(usize),
    /// A cell that says `roll NAME`.
    Table(String),
    Nothing,
}

impl Reader<'_> {
    pub(super) fn drops(&mut self) -> Parsed<()> {
        self.check_drop_columns()?;
        let mut table = None;
        if !self.layout.has_table() {
            let sheet = self.layout.sheet;
            let stem = Path::new(&sheet.file).file_stem().unwrap_or_default().to_string_lossy();
            let name = sheet.tab.clone().unwrap_or_else(|| stem.into_owned());
            self.note(format!("there is no table column, so the rows make one table, `{name}`"));
            table = Some(Mention { name: Some(name), ..Mention::default() });
        }
        let mut has_inherited = false;
        for row in self.layout.rows() {
            let read = self.layout.check_width(row).and_then(|()| Mention::read(self.layout, row, TABLE));
            let Some(named) = self.keep(read) else { continue };
            if self.is_aside(row) {
                continue;
            }
            if named.is_none() && self.layout.has_table() && !std::mem::replace(&mut has_inherited, true) {
                self.note(format!("row {} names no table, so it and others like it take the one above", row.number));
            }
            table = named.or(table);
            let outcome = self.drop_row(row, table.as_ref());
            self.keep(outcome);
        }
        Ok(())
    }

    fn check_drop_columns(&mut self) -> Parsed<()> {
        let layout = self.layout;
        let unexplained: Vec<_> = layout.others.iter().filter(|column| !column.is_mapped).collect();
        let holds_counts = |index| {
            let mut cells = layout.rows().filter_map(|row| row.get(index)).peekable();
            cells.peek().is_some() && cells.all(|cell| amounts::count(cell, self.mark).is_ok())
        };
        let has_counts = [Role::Count, Role::Min, Role::Max].into_iter().any(|role| layout.has(role));
        match layout.column(Role::Group) {
            _ if !layout.has(Role::Chance) && !layout.has(Role::Weight) => {
                return Err(layout.lacks("chances or weights", Role::Chance));
            }
            _ if !layout.has_table() && !unexplained.is_empty() => return Err(layout.lacks("the tables", Role::Table)),
            _ if layout.has(Role::Min) && !layout.has(Role::Max) => {
                return Err(layout.lacks("the most of each drop", Role::Max));
            }
            _ if layout.has(Role::Max) && !layout.has(Role::Min) => {
                return Err(layout.lacks("the least of each drop", Role::Min));
            }
            _ if !has_counts && let Some(column) = unexplained.iter().find(|column| holds_counts(column.index)) => {
                let problem = Problem::new(
                    layout.sheet.row_place(layout.header),
                    format!("does `{}` hold the counts?", column.header),
                );
                return Err(
                    problem.help(format!("say so: --column 'count={0}', or --column 'ignore={0}'", column.header))
                );
            }
            Some(group)
                if !group.is_mapped
                    && layout
                        .rows()
                        .any(|row| self.group(row).is_some() && layout.figure(row, Role::Chance).is_some()) =>
            {
                let message = format!("do rows with chances and the same `{}` exclude one another?", group.header);
                let help = format!("if so: --column 'group={0}'; if not: --column 'ignore={0}'", group.header);
                return Err(Problem::new(layout.sheet.row_place(layout.header), message).help(help));
            }
            _ => {}
        }
        if !layout.others.is_empty() {
            let headers = some_of(layout.others.iter().map(|column| format!("`{}`", column.header)), 12);
            self.note(format!("left out, as no part of a drop: {headers}"));
        }
        Ok(())
    }

    /// Totals, and remarks above or below the rows.
    fn is_aside(&mut self, row: &Row) -> bool {
        let first = row.cells[0].1.to_string();
        let has_item = [Role::Item, Role::ItemId].into_iter().any(|role| self.layout.cell(row, role).is_some());
        let has_table = TABLE.into_iter().any(|role| self.layout.cell(row, role).is_some());
        let is_total = TOTALS.contains(&key(first.trim_end_matches(':')).as_str()) && !(has_item && has_table);
        let is_remark =
            first.starts_with("# ") || first.starts_with("//") || (!has_item && !has_table && !self.has_figures(row));
        if is_total || is_remark {
            self.note(format!("row {} is not a drop, and is left out", row.number));
        }
        is_total || is_remark
    }

    fn has_figures(&self, row: &Row) -> bool {
        [Role::Chance, Role::Weight, Role::Count, Role::Min, Role::Max]
            .into_iter()
            .any(|role| self.layout.figure(row, role).is_some())
    }

    /// Databases write 0 for no group.
    fn group(&self, row: &Row) -> Option<String> {
        self.layout.figure(row, Role::Group).map(|(cell, _)| key(&cell.to_string())).filter(|group| group != "0")
    }

    fn drop_row(&mut self, row: &Row, table: Option<&Mention>) -> Parsed<()> {
        let place = self.layout.sheet.row_place(row);
        let table = table.ok_or_else(|| Problem::new(&place, "this row names no table, and nor does one above it"))?;
        let Some(gift) = self.gift(row, &place)? else {
            if self.has_figures(row) {
                return Err(Problem::new(place, "this row has no item").help("name one, or write `nothing`"));
            }
            // A heading for the rows below, or a remark: only a drop makes a table of it.
            return Ok(());
        };
        let index = self.book.table_names.enter(table, false, &place)?;
        self.book.tables.resize_with(self.book.table_names.entries.len(), Table::default);
        let (odds, count) = (self.odds(row, &place), self.count(row, &place));
        let rolls = self
            .layout
            .figure(row, Role::Rolls)
            .map(|at| self.settle(amounts::count(at.0, self.mark), "a count", row, at));
        let (Some(odds), Some(count), None | Some(Some(_))) = (odds, count, rolls) else { return Ok(()) };
        let note = self.layout.figure(row, Role::Note).map(|(cell, _)| cell.to_string());
        let group = self.group(row);
        self.book.tables[index].add(Drop { place, odds, gift, count, note }, group, rolls.flatten())
    }

    fn gift(&mut self, row: &Row, place: &str) -> Parsed<Option<Gift>> {
        let Some(mention) = Mention::read(self.layout, row, super::catalogue::ITEM)? else { return Ok(None) };
        let name = mention.name.as_deref().unwrap_or_default();
        let is_listed = !self.book.items.named(name).is_empty();
        Ok(Some(match name.strip_prefix("roll ") {
            Some(table) if !is_listed => Gift::Table(table.to_owned()),
            _ if !is_listed && NOTHING.contains(&key(name.trim_matches(['(', ')'])).as_str()) => Gift::Nothing,
            _ => Gift::Item(self.item(row, &mention, place)?),
        }))
    }

    fn odds(&mut self, row: &Row, place: &str) -> Option<Odds> {
        let problem = match (self.layout.figure(row, Role::Chance), self.layout.figure(row, Role::Weight)) {
            (Some(at), None) => {
                let chance = amounts::chance(at.0, self.scale.as_ref(), self.mark);
                return self.settle(chance, "a chance", row, at).map(Odds::Chance);
            }
            (None, Some(at)) => {
                return self.settle(amounts::weight(at.0, self.mark), "a weight", row, at).map(Odds::Weight);
            }
            (None, None) => {
                Problem::new(place, "this row has neither a chance nor a weight").help("write 100% if it always drops")
            }
            (Some(_), Some(_)) => Problem::new(place, "this row has both a chance and a weight")
                .help("keep one on each row; if a column only repeats the other, add --column 'ignore=HEADER'"),
        };
        self.keep(Err(problem))
    }

    fn count(&mut self, row: &Row, place: &str) -> Option<Count> {
        let [count, least, most] = [Role::Count, Role::Min, Role::Max].map(|role| self.layout.figure(row, role));
        let mut read = |at: (&_, usize)| self.settle(amounts::count(at.0, self.mark), "a count", row, at);
        let problem = match (count, least, most) {
            (None, None, None) => return Some(Count::ONE),
            (Some(only), None, None) | (None, Some(only), None) => return read(only),
            (None, Some(least), Some(most)) => match (read(least), read(most)) {
                (Some(least), Some(most)) if least.most <= most.least => {
                    return Some(Count { least: least.least, most: most.most });
                }
                (Some(least), Some(most)) => {
                    Problem::new(place, format!("the least, {}, is above the most, {}", least.most, most.least))
                }
                _ => return None,
            },
            (None, None, Some(_)) => Problem::new(place, "this row has a most and no least"),
            (Some(_), ..) => Problem::new(place, "this row has both a count and a least or most"),
        };
        self.keep(Err(problem))
    }
}

impl Table {
    fn add(&mut self, drop: Drop, group: Option<String>, rolls: Option<Count>) -> Parsed<()> {
        let is_weighted = matches!(drop.odds, Odds::Weight(_));
        let is_pick = is_weighted || group.is_some();
        let next = self.parts.len();
        let index =
            if is_pick { *self.picks.entry((group.unwrap_or_default(), is_weighted)).or_insert(next) } else { next };
        self.parts.extend((index == next).then(|| Part { is_pick, rolls, rows: Vec::new() }));
        let part = &mut self.parts[index];
        part.rolls = part.rolls.or(rolls);
        if rolls.is_some() && rolls != part.rolls {
            return Err(Problem::new(
                drop.place,
                "this row gives its pick another number of rolls than a row above does",
            )
            .help("a `group` column parts a table's rows into several picks"));
        }
        part.rows.push(drop);
        Ok(())
    }
}

impl Part {
    /// What its chances add up to.
    pub(super) fn total_chance(&self) -> Number {
        let chance =
            |drop: &Drop| if let Odds::Chance(chance) = &drop.odds { chance.value.clone() } else { Number::ZERO };
        self.rows.iter().fold(Number::ZERO, |total, drop| total + chance(drop))
    }
}
