//! Drop rows: the table that each is in, and what it gives.

use std::path::Path;

use super::amounts::{Chance, Count};
use super::catalogue::ITEM;
use super::conditions::When;
use super::grid::Row;
use super::header::Role;
use super::layout::Layout;
use super::reader::Reader;
use super::register::{Mention, key};
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;
use crate::number::Number;

pub(super) const TABLE: [Role; 3] = [Role::Table, Role::TableId, Role::TableLabel];
/// Without spaces or underscores.
const NOTHING: [&str; 14] = [
    "nothing", "none", "empty", "nodrop", "noitem", "noloot", "nada", "nenhum", "vazio", "rien", "nichts", "-", "–",
    "—",
];
const TOTALS: [&str; 5] = ["total", "totals", "subtotal", "sum", "soma"];

#[derive(Clone)]
pub(super) struct Drop {
    pub place: String,
    /// Rows that follow one another under one table have the same number.
    pub run: usize,
    /// Its sheet is, which has a note of its own.
    pub is_hidden: bool,
    /// The chance of its whole table.
    pub gate: Option<Chance>,
    pub group: Option<String>,
    pub odds: Odds,
    /// How often it is rolled, or its pick is.
    pub rolls: Option<Count>,
    pub when: When,
    pub gift: Gift,
    pub count: Count,
    pub note: Option<String>,
    /// It can never happen, and is kept as a comment.
    pub is_off: bool,
}

#[derive(Clone)]
pub(super) enum Odds {
    Chance(Chance),
    Weight(Number),
    /// An equal share of what its group's chances leave.
    Rest,
    /// A problem has said why. The row is kept so that the other questions about it are asked.
    Unknown,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Gift {
    Item(usize),
    /// Until every table is known.
    Reference(Mention),
    Table(usize),
    Nothing,
}

/// What a row takes from those above it.
#[derive(Default)]
struct Heading {
    table: Option<Mention>,
    gate: Option<Chance>,
    /// The row above named no table.
    was_inherited: bool,
}

impl Layout<'_> {
    /// The name of the one table that a sheet with no column of tables is.
    pub(super) fn own_table(&self) -> Option<Mention> {
        let stem = || Path::new(&self.sheet.file).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (!self.has_table()).then(|| Mention::named(self.sheet.tab.clone().unwrap_or_else(stem)))
    }

    /// Databases write 0 for no group.
    pub(super) fn group(&self, row: &Row) -> Option<String> {
        let group = self.figure(row, Role::Group).map(|(cell, _)| key(&cell.to_string()))?;
        Some(group.strip_suffix(".0").unwrap_or(&group).to_owned()).filter(|group| group != "0")
    }

    fn has_figures(&self, row: &Row) -> bool {
        [Role::Chance, Role::Weight, Role::Count, Role::Min, Role::Max]
            .into_iter()
            .any(|role| self.figure(row, role).is_some())
    }

    fn has_gift(&self, row: &Row) -> bool {
        [Role::Item, Role::ItemId, Role::NestedTable].into_iter().any(|role| self.cell(row, role).is_some())
    }

    /// A row of several drops fills the places that it does not need with dashes or zeros.
    fn is_unused(&self, row: &Row) -> bool {
        let is_void = |role| {
            self.figure(row, role)
                .is_none_or(|(cell, _)| cell.to_string().trim_matches(['0', '.', ',', '%', ' ']).is_empty())
        };
        [Role::Item, Role::ItemId, Role::NestedTable, Role::Chance, Role::Weight].into_iter().all(is_void)
    }
}

impl Reader<'_, '_> {
    pub(super) fn drops(&mut self) {
        self.check_drop_columns();
        let layout = self.layout;
        let mut heading = Heading { table: layout.own_table(), ..Heading::default() };
        if let Some(table) = &heading.table {
            self.note(format!("there is no table column, so the rows make one table, `{}`", table.shown()));
        }
        self.book.runs += 1;
        for row in layout.all_rows() {
            self.layout = layout;
            // A hidden row may still name the table of those below it.
            let is_skipped = layout.skips(row);
            let read = layout.check(row, is_skipped).and_then(|()| Mention::read(layout, row, TABLE));
            let Some(named) = self.keep(read) else { continue };
            if self.is_aside(row) {
                continue;
            }
            self.follow(row, named, &mut heading);
            for slot in layout.each_drop().filter(|slot| !(is_skipped || layout.is_wide() && slot.is_unused(row))) {
                self.layout = slot;
                let outcome = self.drop_row(row, &heading);
                self.keep(outcome);
            }
        }
    }

    /// Moves on to the row's table and its chance, and to a new run if the row starts one.
    fn follow(&mut self, row: &Row, named: Option<Mention>, heading: &mut Heading) {
        let is_inherited = named.is_none() && self.layout.has_table();
        if is_inherited {
            self.note_once("inherited", || {
                format!("row {} names no table, so it and others like it take the one above", row.number)
            });
        }
        if let Some(named) = named {
            let is_another = heading.table.as_ref().is_none_or(|table| !self.book.table_names.is_same(table, &named));
            if is_another || heading.was_inherited || self.layout.is_wide() {
                self.book.runs += 1;
                heading.gate = None;
            }
            heading.table = Some(named);
        }
        heading.was_inherited = is_inherited;
        if let Some(gate) = self.gate(row) {
            self.book.runs += usize::from(heading.gate.as_ref().is_none_or(|earlier| earlier.value != gate.value));
            heading.gate = Some(gate);
        }
    }

    /// Totals, and remarks above or below the rows.
    fn is_aside(&mut self, row: &Row) -> bool {
        let layout = self.layout;
        let first = row.cells[0].1.to_string();
        let has_item = layout.each_drop().any(|slot| slot.has_gift(row));
        let has_table = TABLE.into_iter().any(|role| layout.cell(row, role).is_some());
        let has_figures = layout.each_drop().any(|slot| slot.has_figures(row));
        let is_total = TOTALS.contains(&key(first.trim_end_matches(':')).as_str()) && !(has_item && has_table);
        let is_remark = first.starts_with("# ") || first.starts_with("//") || (!has_item && !has_table && !has_figures);
        if is_total || is_remark {
            self.note(format!("row {} is not a drop, and is left out", row.number));
        }
        is_total || is_remark
    }

    fn drop_row(&mut self, row: &Row, heading: &Heading) -> Parsed<()> {
        let layout = self.layout;
        let mut place = layout.sheet.row_place(row);
        if let [header, ..] = layout.own_headers()[..] {
            place += &format!(", under `{}`", excerpt(header));
        }
        let table = heading.table.as_ref();
        let table = table.ok_or_else(|| Problem::new(&place, "this row names no table, and nor does one above it"))?;
        let Some(gift) = self.gift(row, table, &place)? else {
            if layout.has_figures(row) {
                return Err(Problem::new(place, "this row has no item").help("name one, or write `nothing`"));
            }
            // A heading for the rows below, or a remark: only a drop makes a table of it.
            self.book.runs += 1;
            return Ok(());
        };
        let index = self.book.table_names.enter(table, false, &place)?;
        self.book.tables.resize_with(self.book.table_names.entries.len(), Vec::new);
        let mut note = layout.figure(row, Role::Note).map(|(cell, _)| cell.to_string());
        let (odds, rolls) = self.odds(row, &place);
        let count = self.count(row, &gift, &place, &mut note).unwrap_or(Count::ONE);
        let is_off = !layout.is_active(row)?;
        if is_off {
            self.note_once("off", || {
                format!("row {} is switched off, so it and others like it are kept only as comments", row.number)
            });
        }
        let (run, gate, group, when) = (self.book.runs, heading.gate.clone(), layout.group(row), self.when(row)?);
        self.book.tables[index].push(Drop {
            place,
            run,
            is_hidden: layout.sheet.is_hidden,
            gate,
            group,
            odds,
            rolls,
            when,
            gift,
            count,
            note,
            is_off,
        });
        Ok(())
    }

    fn gift(&mut self, row: &Row, table: &Mention, place: &str) -> Parsed<Option<Gift>> {
        let mention = Mention::read(self.layout, row, ITEM)?;
        if let Some(nested) = self.nested_table(row, mention.as_ref(), place)? {
            return Ok(Some(Gift::Reference(nested)));
        }
        let Some(mention) = mention else { return Ok(None) };
        let name = mention.name.as_deref().unwrap_or_default();
        let is_known = !self.book.items.named(name).is_empty();
        let word = key(name.trim_matches(['(', ')'])).replace('_', "");
        Ok(Some(match name.strip_prefix("roll ") {
            Some(table) if !is_known => Gift::Reference(Mention::named(table.to_owned())),
            _ if !is_known && word == "n/a" && mention.id.is_none() => return Ok(None),
            _ if !is_known && NOTHING.contains(&word.as_str()) => {
                if word != "nothing" {
                    self.note_once(&word, || format!("`{name}` is taken to mean that nothing drops"));
                }
                Gift::Nothing
            }
            _ if self.rolls_namesake(&mention, table, place) => Gift::Reference(mention),
            _ => Gift::Item(self.item(row, &mention, place)?),
        }))
    }
}
