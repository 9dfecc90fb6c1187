//! Drop rows and item catalogues from CSV, TSV and xlsx.
//!
//! `delimited` and `workbook` give a `grid` of cells, `header` and `layout` say what its columns
//! are, `reader` takes its rows into a book, and `write` prints that.

mod amounts;
mod catalogue;
mod delimited;
mod drops;
mod figure;
mod grid;
mod header;
mod layout;
mod reader;
mod register;
mod review;
mod workbook;
mod write;

use self::amounts::Scale;
use self::figure::DecimalMark;
use self::grid::Sheet;
use self::header::{Mapping, Role};
use self::layout::Layout;
use self::reader::{Book, Reader};
use super::output::{self, Imported, Note};
use super::problem::{self, Error, Parsed, Problem};
use super::text::excerpt;
use crate::stack::with_deep_stack;
use crate::text::words::some_of;

/// The most that the command reads of one file.
pub(crate) const FILE_BYTES: usize = 64 << 20;

/// A CSV, TSV or xlsx file, or rows that were pasted.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// What the flags of `lootc import sheet` say.
#[derive(Clone, Debug, Default)]
pub struct SheetOptions {
    columns: Vec<Mapping>,
    chance_scale: Option<Scale>,
    decimal: Option<DecimalMark>,
    tabs: Vec<String>,
}

/// Imports drop rows and item catalogues.
pub fn sheets(sources: &[Source], options: &SheetOptions) -> Result<Imported, Error> {
    with_deep_stack(|| import(sources, options))
}

fn import(sources: &[Source], args: &SheetOptions) -> Result<Imported, Error> {
    let sheets = args.sheets(sources)?;
    let mut book = Book::default();
    let mut layouts = args.layouts(&sheets, &mut book)?;
    // Catalogues go first, so that a drop can name an item by its id or its label.
    layouts.sort_by_key(|layout| layout.has_drops);
    let has_drops = layouts.iter().any(|layout| layout.has_drops);
    for layout in &layouts {
        if layout.has_items() && layout.is_doubtful() && !has_drops && !layout.others.is_empty() {
            let help = "for drops: --column 'table=HEADER' --column 'chance=HEADER' (or weight); for a catalogue: --column 'property=HEADER'";
            book.problems
                .push(layout.lacks("the tables, so these could be drops or a catalogue", Role::Table).help(help));
        } else {
            Reader::new(&mut book, layout, args.decimal, args.chance_scale.clone()).read();
        }
    }
    book.review();
    if !book.problems.is_empty() {
        return Err(Error::Problems(problem::each_once(book.problems)));
    }
    if book.tables.is_empty() && book.items.entries.is_empty() {
        return Err(
            Problem::general("there is nothing to import: no drops and no items stand under the headers").into()
        );
    }

    let (drafts, notes) = write::drafts(&book);
    let notes = book.notes.into_iter().chain(notes).map(Note::Remark).collect();
    Ok(Imported { files: output::laid_out(drafts)?, notes, tables: book.tables.len(), items: book.items.entries.len() })
}

impl SheetOptions {
    /// Does what the flag `--option value` does. The error says what the value should be.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), String> {
        match (option, value) {
            ("column", _) => self.columns.push(Mapping::parse(value)?),
            ("chance-scale", _) => self.chance_scale = Some(Scale::parse(value)?),
            ("decimal", "comma") => self.decimal = Some(DecimalMark::Comma),
            ("decimal", "point") => self.decimal = Some(DecimalMark::Point),
            ("sheet", _) => self.tabs.push(value.to_owned()),
            _ => return Err(format!("there is no option `{option}` that takes `{value}`")),
        }
        Ok(())
    }

    fn sheets(&self, sources: &[Source]) -> Parsed<Vec<Sheet>> {
        let mut sheets = Vec::new();
        for &Source { name, bytes } in sources {
            if bytes.starts_with(b"PK\x03\x04") {
                sheets.extend(workbook::read(bytes, name)?);
            } else {
                sheets.push(delimited::read(bytes, name, &self.columns)?);
            }
        }
        let same = |tab: &str, wanted: &str| tab.trim().to_lowercase() == wanted.trim().to_lowercase();
        let tabs = || sheets.iter().filter_map(|sheet| sheet.tab.as_deref());
        if let Some(unknown) = self.tabs.iter().find(|wanted| !tabs().any(|tab| same(tab, wanted))) {
            return Err(Problem::unknown("sheet", unknown, tabs()));
        }
        let is_wanted = |tab: &String| self.tabs.is_empty() || self.tabs.iter().any(|wanted| same(tab, wanted));
        sheets.retain(|sheet| sheet.tab.as_ref().is_none_or(is_wanted));
        Ok(sheets)
    }

    /// A workbook may hold sheets that are not about loot, so long as one is.
    fn layouts<'a>(&self, sheets: &'a [Sheet], book: &mut Book) -> Parsed<Vec<Layout<'a>>> {
        let top = sheets.iter().flat_map(|sheet| sheet.rows.iter().take(header::SEARCHED_ROWS));
        let texts: Vec<_> = top.flat_map(|row| &row.cells).map(|(_, cell)| cell.to_string()).collect();
        if let Some(unused) = self.columns.iter().find(|mapping| !texts.iter().any(|text| mapping.matches(text))) {
            return Err(Problem::unknown("column", &unused.header, texts.iter().map(String::as_str)));
        }
        let (mut layouts, mut unknown) = (Vec::new(), Vec::new());
        for sheet in sheets {
            match Layout::of(sheet, &self.columns) {
                Ok(Some(layout)) if layout.has_items() || layout.has(Role::Chance) || sheet.tab.is_none() => {
                    layouts.push(layout)
                }
                Ok(_) => unknown.push(sheet),
                Err(problem) => book.problems.push(problem),
            }
        }
        for sheet in unknown {
            let has_other = layouts.iter().any(|layout| layout.sheet.file == sheet.file) && self.tabs.is_empty();
            match sheet.rows.is_empty() {
                true if has_other => {}
                false if has_other => {
                    book.notes.push(format!("{}: left out, as it has no header of drops or items", sheet.place()))
                }
                _ => book.problems.push(headerless(sheet)),
            }
        }
        Ok(layouts)
    }
}

fn headerless(sheet: &Sheet) -> Problem {
    let Some(row) = sheet.rows.iter().find(|row| row.cells.len() > 1).or(sheet.rows.first()) else {
        return Problem::new(sheet.place(), "this is empty");
    };
    let cells = some_of(row.cells.iter().map(|(_, cell)| format!("`{}`", excerpt(&cell.to_string()))), 8);
    Problem::new(sheet.place(), format!("no row is a header that lootc knows; row {} holds {cells}", row.number))
        .help("add a row such as `table, item, chance, count`, or name the columns: --column 'table=HEADER' --column 'item=HEADER' …")
}
