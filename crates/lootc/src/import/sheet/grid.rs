//! A sheet's cells, whichever kind of file they came from.

use std::fmt;

use crate::number::Number;
use unicode_normalization::UnicodeNormalization;

use crate::import::problem::Problem;

/// The cells that hold something, in one file.
pub(super) const CELLS: usize = 4_000_000;

pub(super) struct Sheet {
    pub file: String,
    /// The tab's name, in a workbook.
    pub tab: Option<String>,
    /// Only those that hold something.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    /// Counted from 1.
    pub number: usize,
    /// How many fields it had, in a text file.
    pub width: Option<usize>,
    /// Those that hold something, each with its column, from left to right.
    pub cells: Vec<(usize, Cell)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Text(String),
    Number(Number),
    /// A number that a workbook shows as a percentage or a fraction: 1/4 for 25%.
    Share(Number),
    /// A workbook's date or time, in words.
    Date(String),
    /// A formula that failed, such as `#REF!`.
    Error(String),
}

impl Cell {
    /// Text as it looks on the screen. None if that is blank.
    pub(super) fn text(raw: &str) -> Option<Self> {
        let visible: String = raw
            .chars()
            .filter(|c| {
                !matches!(
                    c,
                    '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' | '\u{ad}'
                )
            })
            .nfc()
            .collect();
        let words: Vec<_> =
            visible.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
        let text = words.join(" ");
        // `="4-14"` is how a CSV keeps a spreadsheet from seeing a date.
        let text = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(&text);
        match text {
            "" | "NULL" | "\\N" => None,
            "#REF!" | "#N/A" | "#NAME?" | "#VALUE!" | "#DIV/0!" | "#NUM!" | "#N/D" | "#NOME?" | "#VALOR!" => {
                Some(Self::Error(text.to_owned()))
            }
            _ => Some(Self::Text(text.to_owned())),
        }
    }

    /// A dash or the like, typed to show that there is no figure.
    pub(super) fn is_placeholder(&self) -> bool {
        matches!(self, Self::Text(text) if ["-", "–", "—", "n/a", "null"].contains(&text.to_lowercase().as_str()))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Date(text) | Self::Error(text) => formatter.write_str(text),
            Self::Number(value) => formatter.write_str(&crate::text::number::show(value)),
            Self::Share(value) => formatter.write_str(&crate::text::number::show_chance(value)),
        }
    }
}

impl Row {
    pub(super) fn get(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |(column, _)| *column).ok().map(|found| &self.cells[found].1)
    }
}

impl Sheet {
    pub(super) fn place(&self) -> String {
        self.tab.as_ref().map_or_else(|| self.file.clone(), |tab| format!("{}, sheet `{tab}`", self.file))
    }

    pub(super) fn row_place(&self, row: &Row) -> String {
        format!("{}, row {}", self.place(), row.number)
    }

    pub(super) fn problem(&self, row: &Row, column: usize, message: impl Into<String>) -> Problem {
        Problem::new(format!("{}, column {}", self.row_place(row), letters(column)), message)
    }
}

/// A column's name in a spreadsheet: A to Z, then AA.
pub(super) fn letters(column: usize) -> String {
    let before = if column >= 26 { letters(column / 26 - 1) } else { String::new() };
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

pub(super) fn too_many_cells(file: &str) -> Problem {
    Problem::new(file, format!("this is too large: the limit is {CELLS} cells"))
}
