//! Excel workbooks, with the formats that say what a number means.

mod markup;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx, XlsxError, XlsxFormulaMetadata};

use self::markup::{Markup, Tab};
use super::grid::{self, Cell, Row, Sheet};
use super::{Source, figure};
use crate::import::archive;
use crate::import::problem::{Parsed, Problem};
use crate::number::Number;

const UNPACKED_BYTES: u64 = 256 << 20;

/// By row and column, from 0.
type Cells = BTreeMap<u32, BTreeMap<u32, Cell>>;

struct Workbook<'a> {
    file: &'a str,
    xlsx: Xlsx<Cursor<&'a [u8]>>,
    /// The cells so far, and their bytes: one shared string or one merge can fill any number.
    size: (usize, u64),
}

pub(super) fn read(&Source { name: file, bytes }: &Source) -> Parsed<Vec<Sheet>> {
    let markup = unpack(bytes, file)?;
    let xlsx = Xlsx::new(Cursor::new(bytes)).map_err(broken(file))?;
    let damaged = || Problem::new(file, "this workbook is damaged: its XML cannot be read");
    let mut markup = markup.ok_or_else(damaged)?;
    let tabs: Vec<_> = xlsx.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet).cloned().collect();
    let mut workbook = Workbook { file, xlsx, size: (0, 0) };
    let mut sheets = Vec::new();
    for calamine::Sheet { name, visible, .. } in tabs {
        let tab = markup.tab(&name).ok_or_else(damaged)?;
        let mut cells = workbook.cells(&name)?;
        let mut sheet =
            Sheet { file: file.to_owned(), is_hidden: visible != SheetVisible::Visible, ..Sheet::default() };
        if tab.has_formulas {
            sheet.zero_formulas = workbook.mark_uncalculated(&name, markup.awaits_calculation, &mut cells)?;
        }
        if tab.has_merges {
            workbook.fill_merges(&name, &mut cells)?;
        }
        sheets.push(Sheet { tab: Some(name), rows: rows_of(cells, &tab), ..sheet });
    }
    Ok(sheets)
}

fn broken(file: &str) -> impl Fn(XlsxError) -> Problem {
    move |error| {
        Problem::new(file, format!("cannot read this as an xlsx workbook: {error}")).help("save it as .xlsx or as CSV")
    }
}

fn count(cell: &Cell, (cells, bytes): &mut (usize, u64), file: &str) -> Parsed<()> {
    *cells += 1;
    *bytes += if let Cell::Text(text) = cell { text.len() as u64 } else { 0 };
    if *cells > grid::CELLS || *bytes > UNPACKED_BYTES { Err(grid::too_many_cells(file)) } else { Ok(()) }
}

impl Workbook<'_> {
    fn cells(&mut self, tab: &str) -> Parsed<Cells> {
        let mut reader = self.xlsx.worksheet_cells_reader(tab).map_err(broken(self.file))?;
        let mut cells = Cells::new();
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(broken(self.file))? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            if let Some(value) = cell_of(cell.get_value(), format.map_or("", |format| &format.format_code)) {
                count(&value, &mut self.size, self.file)?;
                let (row, column) = cell.get_position();
                cells.entry(row).or_default().insert(column, value);
            }
        }
        Ok(cells)
    }

    /// A program that writes formulas and cannot work them out leaves them empty, or puts 0 in every
    /// one. Gives the cells where it may have done the second and has not said so.
    fn mark_uncalculated(&mut self, tab: &str, awaits_calculation: bool, cells: &mut Cells) -> Parsed<Vec<String>> {
        let mut reader = self.xlsx.worksheet_cells_reader(tab).map_err(broken(self.file))?;
        let (mut empty, mut zeros, mut has_results) = (Vec::new(), Vec::new(), false);
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(broken(self.file))? {
            let text = match cell.formula {
                None => continue,
                Some(XlsxFormulaMetadata::Normal { formula }) => format!("={formula}"),
                Some(_) => "=…".to_owned(),
            };
            match cell.value {
                DataRef::Empty => empty.push((cell.pos, text)),
                DataRef::Float(0.0) | DataRef::Int(0) => zeros.push((cell.pos, text)),
                _ => has_results = true,
            }
        }
        zeros.retain(|_| !has_results);
        if awaits_calculation {
            empty.append(&mut zeros);
        }
        for ((row, column), text) in empty {
            let cell = Cell::Uncalculated(text);
            count(&cell, &mut self.size, self.file)?;
            cells.entry(row).or_default().insert(column, cell);
        }
        let name = |((row, column), _)| format!("{}{}", grid::letters(column as usize), u64::from(row) + 1);
        Ok(zeros.into_iter().map(name).collect())
    }

    /// A merged cell counts for each of its rows that holds anything else.
    fn fill_merges(&mut self, tab: &str, cells: &mut Cells) -> Parsed<()> {
        for Dimensions { start: (top, column), end: (bottom, _) } in
            self.xlsx.merge_cells_by_sheet_name(tab).map_err(broken(self.file))?
        {
            let Some(value) = cells.get(&top).and_then(|row| row.get(&column)).cloned() else { continue };
            for (_, row) in cells.range_mut(top..=bottom.max(top)).skip(1) {
                count(&value, &mut self.size, self.file)?;
                row.insert(column, value.clone());
            }
        }
        Ok(())
    }
}

/// Unpacks everything once, into nothing, as the sizes that a zip states may be false.
fn unpack<'a>(bytes: &'a [u8], file: &str) -> Parsed<Option<Markup<'a>>> {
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
    Ok(Markup::read(zip, names))
}

fn rows_of(cells: Cells, tab: &Tab) -> Vec<Row> {
    let row = |(row, cells): (u32, BTreeMap<u32, Cell>)| {
        let (number, cells) = (row as usize + 1, cells.into_iter().map(|(column, cell)| (column as usize, cell)));
        Row { number, is_hidden: tab.hidden_rows.contains(&number), width: None, cells: cells.collect() }
    };
    cells.into_iter().map(row).collect()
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
