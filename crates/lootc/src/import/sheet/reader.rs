//! Reads sheets into a [`Book`], going on past each mistake so that one run shows them all.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::catalogue::Catalogue;
use super::conditions::Inputs;
use super::drops::Drop;
use super::figure::{self, DecimalMark, Doubt};
use super::grid::{Cell, Row};
use super::header::Role;
use super::layout::Layout;
use super::register::Register;
use super::{SheetOptions, amounts};
use crate::import::output::Note;
use crate::import::problem::{Answer, Parsed, Problem};
use crate::import::text::excerpt;
use crate::text::words::some_of;

const MARKS: [(&str, &str); 2] = [("1,5 is one and a half", "comma"), ("1.5 is one and a half", "point")];
const SCALES: [(&str, &str); 4] =
    [("out of 1", "fraction"), ("in percent", "percent"), ("per 10,000", "10000"), ("one in that many", "one-in")];

/// All that the sheets say.
pub(super) struct Book<'o> {
    pub options: &'o SheetOptions,
    pub items: Register,
    pub catalogue: Catalogue,
    pub inputs: Inputs,
    pub table_names: Register,
    /// The rows of each entry of `table_names`.
    pub tables: Vec<Vec<Drop>>,
    /// The runs of rows so far.
    pub runs: usize,
    /// The key of every table's name, in all the sheets.
    pub coming_tables: HashSet<String>,
    /// The items that are named like tables, and where each first is.
    pub namesakes: IndexMap<String, String>,
    pub notes: Vec<Note>,
    pub problems: Vec<Problem>,
}

impl<'o> Book<'o> {
    pub(super) fn new(options: &'o SheetOptions) -> Self {
        Self {
            options,
            items: Register::new(options.spellings),
            catalogue: Catalogue::default(),
            inputs: Inputs::default(),
            table_names: Register::new(options.spellings),
            tables: Vec::new(),
            runs: 0,
            coming_tables: HashSet::new(),
            namesakes: IndexMap::new(),
            notes: Vec::new(),
            problems: Vec::new(),
        }
    }

    pub(super) fn remark(&mut self, text: String) {
        self.notes.push(Note::Remark(text));
    }
}

/// The reading of one sheet.
pub(super) struct Reader<'a, 'o> {
    pub book: &'a mut Book<'o>,
    /// Of the drop in hand, where a row holds several.
    pub layout: &'a Layout<'a>,
    pub mark: Option<DecimalMark>,
    /// One answer settles these for the whole sheet, so each is asked once.
    asked: HashSet<Doubt>,
    noted: HashSet<String>,
}

impl<'a, 'o> Reader<'a, 'o> {
    pub(super) fn new(book: &'a mut Book<'o>, layout: &'a Layout<'a>) -> Self {
        let roles = [Role::Chance, Role::TableChance, Role::Weight, Role::Count, Role::Min, Role::Max];
        let figures = layout.each_drop().flat_map(|slot| roles.map(|role| slot.column(role))).flatten();
        let columns: Vec<_> = figures.chain(layout.others.iter().filter(|_| !layout.has_drops)).collect();
        let cells = layout.rows().flat_map(|row| columns.iter().filter_map(|column| row.get(column.index)));
        let mark = book.options.decimal.or_else(|| figure::usual_mark(cells));
        Self { book, layout, mark, asked: HashSet::new(), noted: HashSet::new() }
    }

    pub(super) fn read(mut self) {
        let layout = self.layout;
        let above = layout.sheet.rows.iter().take_while(|row| row.number < layout.header.number);
        let like_drops = above.filter(|row| row.cells.iter().any(|(_, cell)| amounts::is_plainly_a_chance(cell)));
        if let rows @ [_, ..] = &like_drops.map(|row| row.number).collect::<Vec<_>>()[..] {
            let (rows, header) = (some_of(rows, 5), layout.header.number);
            let text = format!(
                "{}: rows with chances are left out, as they stand above the header in row {header}: {rows}",
                layout.sheet.place()
            );
            self.book.notes.push(Note::Warning(text));
        }
        if !layout.has_items() {
            self.book.problems.push(layout.lacks_items());
        }
        match (layout.has_drops, layout.has_items()) {
            (true, true) => self.drops(),
            (true, false) => self.check_drop_columns(),
            (false, true) => self.catalogue(),
            (false, false) => {}
        }
    }

    pub(super) fn note(&mut self, note: String) {
        self.book.remark(format!("{}: {note}", self.layout.sheet.place()));
    }

    /// A note that the first case of its `kind` in the sheet gives for all.
    pub(super) fn note_once(&mut self, kind: &str, note: impl FnOnce() -> String) {
        if !self.noted.contains(kind) {
            self.noted.insert(kind.to_owned());
            self.note(note());
        }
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
        let problem = self.layout.sheet.problem(row, column, message);
        let answers = |option, all: &[(&str, &str)]| {
            all.iter().map(|(label, value)| Answer::new(*label, option, *value)).collect::<Vec<_>>()
        };
        self.keep(Err(match doubt {
            Doubt::Thousands => problem.answers(answers("decimal", &MARKS)),
            Doubt::Scale => problem.answers(answers("chance-scale", &SCALES)),
            _ => problem.help(help),
        }))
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
        Doubt::Thousands => (format!("does `{text}` have a decimal mark, or a mark for thousands?"), forms),
        Doubt::Scale => (format!("is the chance `{text}` out of 1, in percent, or per 10,000?"), forms),
    }
}
