//! A sheet's cells, whichever kind of file they came from.

use std::fmt;

use crate::number::Number;
use unicode_normalization::UnicodeNormalization;

use crate::import::problem::Problem;

/// The cells that hold something, in one file.
pub(super) const CELLS: usize = 4_000_000;

#[derive(Default)]
pub(crate) struct Sheet {
    pub file: String,
    /// The tab's name, in a workbook.
    pub tab: Option<String>,
    /// Only those that hold something.
    pub rows: Vec<Row>,
    pub is_hidden: bool,
    /// The encoding that it was read in, if that is not Unicode.
    pub legacy_encoding: Option<&'static str>,
    /// The cells with formulas, if every one of them holds 0.
    pub zero_formulas: Vec<String>,
}

pub(crate) struct Row {
    /// Counted from 1.
    pub number: usize,
    pub is_hidden: bool,
    /// How many fields it had, in a text file.
    pub width: Option<usize>,
    /// Those that hold something, each with its column, from left to right.
    pub cells: Vec<(usize, Cell)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cell {
    Text(String),
    Number(Number),
    /// A number that a workbook shows as a percentage or a fraction: 1/4 for 25%.
    Share(Number),
    /// A workbook's date or time, in words.
    Date(String),
    /// A formula that failed, such as `#REF!`.
    Error(String),
    /// A formula with no result.
    Uncalculated(String),
}

/// What a cell shows while its formula waits for data.
const WAITING: [&str; 5] = ["Loading", "Carregando", "Cargando", "Chargement", "Wird geladen"];
/// The errors that do not end in `!` or `?`: "not available", in many languages.
const UNMARKED_ERRORS: [&str; 10] =
    ["#N/A", "#N/D", "#NV", "#N/B", "#I/T", "#YOK", "#Н/Д", "#NEDOSTUPNÝ", "#HIÁNYZIK", "#GETTING_DATA"];

/// Whether this is how some spreadsheet, in some language, shows that a formula failed.
fn is_error(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(word) if word.ends_with(['!', '?']) => {
            word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
        }
        Some(word) => UNMARKED_ERRORS.contains(&text) || (word.len() > 2 && word.bytes().all(|byte| byte == b'#')),
        None => {
            let code = ["Err:", "Erro:", "Fehler:"].iter().find_map(|prefix| text.strip_prefix(prefix));
            let waiting = text.strip_suffix("...").or_else(|| text.strip_suffix('…'));
            code.is_some_and(|code| code.parse::<u16>().is_ok()) || waiting.is_some_and(|word| WAITING.contains(&word))
        }
    }
}

impl Cell {
    /// Text as it looks on the screen. None if that is blank.
    pub(super) fn text(raw: &str) -> Option<Self> {
        // Most cells of a large export are plain numbers.
        if !raw.is_empty() && raw.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Self::Text(raw.to_owned()));
        }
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
            _ if is_error(text) => Some(Self::Error(text.to_owned())),
            _ if text
                .strip_prefix('=')
                .is_some_and(|rest| rest.starts_with(char::is_alphanumeric) && !rest.ends_with('=')) =>
            {
                Some(Self::Uncalculated(text.to_owned()))
            }
            _ => Some(Self::Text(text.to_owned())),
        }
    }

    /// A dash or the like, typed to show that there is no figure.
    pub(super) fn is_placeholder(&self) -> bool {
        self.is_dash()
            || matches!(self, Self::Text(text) if ["n/a", "null"].iter().any(|word| text.eq_ignore_ascii_case(word)))
    }

    pub(super) fn is_dash(&self) -> bool {
        matches!(self, Self::Text(text) if ["-", "–", "—"].contains(&text.as_str()))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) | Self::Date(text) | Self::Error(text) | Self::Uncalculated(text) => {
                formatter.write_str(text)
            }
            Self::Number(value) => formatter.write_str(&crate::text::number::show(value)),
            Self::Share(value) => formatter.write_str(&crate::text::number::show_chance(value)),
        }
    }
}

impl Row {
    pub(crate) fn get(&self, column: usize) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |(column, _)| *column).ok().map(|found| &self.cells[found].1)
    }
}

impl Sheet {
    pub(super) fn place(&self) -> String {
        self.tab.as_ref().map_or_else(|| self.file.clone(), |tab| format!("{}, sheet `{tab}`", self.file))
    }

    pub(crate) fn row_place(&self, row: &Row) -> String {
        format!("{}, row {}", self.place(), row.number)
    }

    pub(crate) fn problem(&self, row: &Row, column: usize, message: impl Into<String>) -> Problem {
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
