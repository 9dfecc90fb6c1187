//! Reads sheets into a [`Book`], going on past each mistake so that one run shows them all.

use std::collections::HashSet;

use super::amounts::Scale;
use super::catalogue::Catalogue;
use super::drops::Table;
use super::figure::{self, DecimalMark, Doubt};
use super::grid::{Cell, Row};
use super::header::Role;
use super::layout::Layout;
use super::register::Register;
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;
use crate::text::words::some_of;

/// All that the sheets say.
#[derive(Default)]
pub(super) struct Book {
    pub items: Register,
    pub catalogue: Catalogue,
    pub table_names: Register,
    /// One for each entry of `table_names`.
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
    pub problems: Vec<Problem>,
}

/// The reading of one sheet.
pub(super) struct Reader<'a> {
    pub book: &'a mut Book,
    pub layout: &'a Layout<'a>,
    pub mark: Option<DecimalMark>,
    pub scale: Option<Scale>,
    /// One answer settles these for the whole sheet, so each is asked once.
    asked: HashSet<Doubt>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        book: &'a mut Book,
        layout: &'a Layout<'a>,
        mark: Option<DecimalMark>,
        scale: Option<Scale>,
    ) -> Self {
        let figures = [Role::Chance, Role::Weight, Role::Count, Role::Min, Role::Max].map(|role| layout.column(role));
        let columns: Vec<_> =
            figures.into_iter().flatten().chain(layout.others.iter().filter(|_| !layout.has_drops)).collect();
        let cells = layout.rows().flat_map(|row| columns.iter().filter_map(|column| row.get(column.index)));
        let stated = layout.column(Role::Chance).and_then(|column| Scale::stated_in(&column.header));
        Self {
            book,
            layout,
            mark: mark.or_else(|| figure::usual_mark(cells)),
            scale: scale.or(stated),
            asked: HashSet::new(),
        }
    }

    pub(super) fn read(mut self) {
        let unheaded = self.layout.unheaded();
        if !unheaded.is_empty() {
            self.note(format!("column {} has no header, and is left out", some_of(unheaded, 5)));
        }
        let outcome = match self.layout.has_drops {
            _ if !self.layout.has_items() => Err(self.layout.lacks("the items", Role::Item)),
            true => self.drops(),
            false => self.catalogue(),
        };
        self.keep(outcome);
    }

    pub(super) fn note(&mut self, note: String) {
        self.book.notes.push(format!("{}: {note}", self.layout.sheet.place()));
    }

    pub(super) fn keep<T>(&mut self, outcome: Parsed<T>) -> Option<T> {
        outcome.map_err(|problem| self.book.problems.push(problem)).ok()
    }

    /// The value, or None once the doubt about it is reported. `what` is "a count", say.
    pub(super) fn settle<T>(
        &mut self,
        read: Result<T, Doubt>,
        what: &str,
        row: &Row,
        (cell, column): (&Cell, usize),
    ) -> Option<T> {
        let doubt = match read {
            Ok(value) => return Some(value),
            Err(doubt) => doubt,
        };
        if matches!(doubt, Doubt::Scale | Doubt::Thousands) && !self.asked.insert(doubt) {
            return None;
        }
        let (message, help) = wording(doubt, &excerpt(&cell.to_string()), what);
        self.keep(Err(self.layout.sheet.problem(row, column, message).help(help)))
    }
}

fn wording(doubt: Doubt, text: &str, what: &str) -> (String, &'static str) {
    let forms = match what {
        "a chance" => "write it like 25%, 1/512 or 1 in 512",
        "a count" => "write a whole number, or a range like 4–14",
        _ => "write a plain number",
    };
    match doubt {
        Doubt::Unreadable => (format!("`{text}` is not {what}"), forms),
        Doubt::Negative => (format!("`{text}` is below zero, which {what} cannot be"), forms),
        Doubt::NotWhole => (format!("`{text}` is not whole, as {what} must be"), forms),
        Doubt::TooLarge => (format!("`{text}` is too large, or has too many digits, for {what}"), forms),
        Doubt::Backwards => (format!("`{text}` makes a range that runs backwards"), "put the least first"),
        Doubt::AboveCertain => {
            (format!("`{text}` is a chance of more than 100%"), "check the cell, and the column's scale")
        }
        Doubt::Date => (
            format!("`{text}` is a date, not {what}: spreadsheets turn text like 4-14 or 1/20 into one"),
            "format the column as text and type the cell again, as 4–14 or 1 in 20",
        ),
        Doubt::Thousands => (
            format!("does `{text}` have a decimal mark, or a mark for thousands?"),
            "say which mark is the decimal one: --decimal comma or --decimal point",
        ),
        Doubt::Scale => (
            format!("is the chance `{text}` out of 1, in percent, or per 10,000?"),
            "say so: --chance-scale fraction, --chance-scale percent or --chance-scale 10000 (or one-in, for 1 in N)",
        ),
    }
}
