//! Excel workbooks, with the formats that say what a number means.

use std::io::{self, Cursor, Read};

use crate::number::Number;
use calamine::{DataRef, Reader, Xlsx};

use super::figure;
use super::grid::{self, Cell, Row, Sheet};
use crate::import::archive;
use crate::import::problem::{Parsed, Problem};

const UNPACKED_BYTES: u64 = 256 << 20;

pub(super) fn read(bytes: &[u8], file: &str) -> Parsed<Vec<Sheet>> {
    check_size(bytes, file)?;
    let broken = |error| {
        Problem::new(file, format!("cannot read this as an xlsx workbook: {error}")).help("save it as .xlsx or as CSV")
    };
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(broken)?;
    let tabs = workbook.sheets_metadata().iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet);
    let tabs: Vec<_> = tabs.map(|tab| tab.name.clone()).collect();
    let mut sheets = Vec::new();
    let (mut count, mut characters) = (0, 0);
    for tab in tabs {
        let mut reader = workbook.worksheet_cells_reader(&tab).map_err(broken)?;
        let mut cells = Vec::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let Some(value) = cell_of(cell.get_value(), format.map_or("", |format| &format.format_code)) else {
                continue;
            };
            // One shared string can fill any number of cells.
            characters += if let DataRef::SharedString(text) = cell.get_value() { text.len() as u64 } else { 0 };
            count += 1;
            if count > grid::CELLS || characters > UNPACKED_BYTES {
                return Err(grid::too_many_cells(file));
            }
            cells.push((cell.get_position(), value));
        }
        sheets.push(Sheet { file: file.to_owned(), tab: Some(tab), rows: rows_of(cells) });
    }
    Ok(sheets)
}

/// Unpacks everything once, into nothing, as the sizes that a zip states may be false.
fn check_size(bytes: &[u8], file: &str) -> Parsed<()> {
    let (mut zip, names) = archive::open(Cursor::new(bytes), file, UNPACKED_BYTES)?;
    for (index, name) in names.iter().enumerate() {
        let fits = zip.by_index(index).map_err(io::Error::other).and_then(|entry| {
            let stated = entry.size();
            Ok(io::copy(&mut entry.take(stated + 1), &mut io::sink())? <= stated)
        });
        if !fits.is_ok_and(|fits| fits) {
            return Err(Problem::new(file, format!("this workbook is damaged: `{name}` cannot be unpacked")));
        }
    }
    Ok(())
}

fn rows_of(mut cells: Vec<((u32, u32), Cell)>) -> Vec<Row> {
    cells.sort_by_key(|(position, _)| *position);
    let mut rows: Vec<Row> = Vec::new();
    for ((row, column), cell) in cells {
        let number = row as usize + 1;
        match rows.last_mut().filter(|last| last.number == number) {
            Some(last) => last.cells.push((column as usize, cell)),
            None => rows.push(Row { number, width: None, cells: vec![(column as usize, cell)] }),
        }
    }
    rows
}

fn cell_of(value: &DataRef, format: &str) -> Option<Cell> {
    match value {
        DataRef::Empty => None,
        DataRef::String(text) => Cell::text(text),
        DataRef::SharedString(text) => Cell::text(text),
        DataRef::Bool(truth) => Cell::text(&truth.to_string()),
        DataRef::Int(whole) => Some(formatted((*whole).into(), format)),
        DataRef::Float(float) => Some(
            figure::from_float(*float).map_or_else(|| Cell::Error(float.to_string()), |value| formatted(value, format)),
        ),
        DataRef::DateTime(time) if time.as_f64() < 1.0 || time.is_duration() => {
            Some(Cell::Date("a time of day".to_owned()))
        }
        DataRef::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            Some(Cell::Date(format!("{year}-{month:02}-{day:02}")))
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Some(Cell::Date(text.clone())),
        DataRef::Error(error) => Some(Cell::Error(error.to_string())),
    }
}

/// A `%` in a format multiplies by 100, unless it is quoted or escaped and so only shown.
fn formatted(value: Number, format: &str) -> Cell {
    let multiplies = format.split('"').step_by(2).any(|bare| bare.replace("\\%", "").replace("_%", "").contains('%'));
    match format {
        _ if multiplies || format.contains("?/") => Cell::Share(value),
        _ if format.replace("_%", "").contains('%') => Cell::Share(value / Number::from(100)),
        _ => Cell::Number(value),
    }
}
