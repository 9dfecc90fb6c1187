//! `lootc import sheet`: drop rows and item catalogues from CSV, TSV and xlsx.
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

use std::path::PathBuf;

use crate::disk;

use self::amounts::Scale;
use self::figure::DecimalMark;
use self::grid::Sheet;
use self::header::{Mapping, Role};
use self::layout::Layout;
use self::reader::{Book, Reader};
use super::output::Destination;
use super::problem::{self, Problem};
use super::text::excerpt;
use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::text::words::some_of;
use crate::text::words::{count, printable};

/// Import drop rows and item catalogues from CSV, TSV or xlsx
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Sheets of drops (table, item, chance or weight, count), of items, or both
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// What a column with an unusual header holds. Roles: table, table-id, table-label, item, item-id,
    /// item-label, chance, weight, count, min, max, group, rolls, tags, rarity, active, note, property, ignore
    #[arg(long = "column", alias = "map", value_name = "ROLE=HEADER", value_parser = Mapping::parse)]
    columns: Vec<Mapping>,
    /// What a chance with no % means: fraction, percent, one-in, or the number that is certain, such as 10000
    #[arg(long, value_name = "SCALE", value_parser = Scale::parse)]
    chance_scale: Option<Scale>,
    /// The decimal mark, for numbers such as 1.500 that could be read two ways
    #[arg(long, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// Read only this sheet of a workbook; may be repeated
    #[arg(long = "sheet", value_name = "NAME")]
    tabs: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  lootc import sheet drops.xlsx -o loot                      every sheet of a workbook
  lootc import sheet items.csv drops.csv -o loot             a catalogue and its drops
  lootc import sheet export.tsv -o loot --column 'table=Spawn' --chance-scale 10000";

const FILE_BYTES: usize = 64 << 20;

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let sheets = args.sheets()?;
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
        return Err(problem::report(book.problems, console));
    }
    if book.tables.is_empty() && book.items.entries.is_empty() {
        return Err(Failure::failed("there is nothing to import: no drops and no items stand under the headers"));
    }

    let (drafts, notes) = write::drafts(&book);
    args.destination.write(drafts, console)?;
    book.notes.iter().chain(&notes).for_each(|note| console.status(format!("note: {}", printable(note))));
    let (tables, items) = (count(book.tables.len(), "table"), count(book.items.entries.len(), "item"));
    console.status(format!("Imported {tables} and {items} into {}", args.destination.output.display()));
    Ok(())
}

impl Args {
    fn sheets(&self) -> Fallible<Vec<Sheet>> {
        let mut sheets = Vec::new();
        for path in &self.files {
            let (bytes, file) = (disk::read(path, FILE_BYTES)?, disk::shown(path));
            if bytes.starts_with(b"PK\x03\x04") {
                sheets.extend(workbook::read(&bytes, &file)?);
            } else {
                sheets.push(delimited::read(&bytes, &file, &self.columns)?);
            }
        }
        let same = |tab: &str, wanted: &str| tab.trim().to_lowercase() == wanted.trim().to_lowercase();
        let tabs = || sheets.iter().filter_map(|sheet| sheet.tab.as_deref());
        if let Some(unknown) = self.tabs.iter().find(|wanted| !tabs().any(|tab| same(tab, wanted))) {
            return Err(Failure::unknown("sheet", unknown, tabs()));
        }
        let is_wanted = |tab: &String| self.tabs.is_empty() || self.tabs.iter().any(|wanted| same(tab, wanted));
        sheets.retain(|sheet| sheet.tab.as_ref().is_none_or(is_wanted));
        Ok(sheets)
    }

    /// A workbook may hold sheets that are not about loot, so long as one is.
    fn layouts<'a>(&self, sheets: &'a [Sheet], book: &mut Book) -> Fallible<Vec<Layout<'a>>> {
        let top = sheets.iter().flat_map(|sheet| sheet.rows.iter().take(header::SEARCHED_ROWS));
        let texts: Vec<_> = top.flat_map(|row| &row.cells).map(|(_, cell)| cell.to_string()).collect();
        if let Some(unused) = self.columns.iter().find(|mapping| !texts.iter().any(|text| mapping.matches(text))) {
            return Err(Failure::unknown("column", &unused.header, texts.iter().map(String::as_str)));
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
