//! Drop rows and item catalogues from CSV, TSV and xlsx.
//!
//! Nothing that could change the odds is dropped, merged or guessed in silence: it is a question,
//! whose answers are options, or at the least a note.
//!
//! `delimited` and `workbook` give a `grid` of cells. `header`, `layout` and `slots` say what its
//! columns are, and `columns` asks about the rest. `reader` takes the rows into a book, `runs`,
//! `nesting` and `groups` make tables of them, and `write` prints those.

mod amounts;
mod catalogue;
mod columns;
mod conditions;
mod delimited;
mod drops;
pub(super) mod figure;
mod files;
pub(super) mod grid;
mod groups;
mod header;
mod layout;
mod nesting;
mod odds;
mod options;
mod reader;
mod register;
mod review;
mod runs;
mod slots;
mod workbook;
mod write;

pub(super) use self::files::read_export;
pub use self::options::SheetOptions;
use self::reader::{Book, Reader};
use super::output::{self, Imported};
use super::problem::{self, Error, Problem};
use crate::stack::with_deep_stack;

/// The most that the command reads of one file.
pub(crate) const FILE_BYTES: usize = 64 << 20;

/// A CSV, TSV or xlsx file, or rows that were pasted.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// What messages call it. A sheet with no column of tables is one table, named after it.
    pub name: &'a str,
    pub bytes: &'a [u8],
}

/// Imports drop rows and item catalogues. It reads and writes no file.
pub fn sheets(sources: &[Source], options: &SheetOptions) -> Result<Imported, Error> {
    with_deep_stack(|| import(sources, options))
}

fn import(sources: &[Source], options: &SheetOptions) -> Result<Imported, Error> {
    let mut book = Book::new(options);
    let sheets = book.open(sources)?;
    let mut layouts = book.layouts(&sheets)?;
    // Catalogues go first, so that a drop can name an item by its id or its label.
    layouts.sort_by_key(|layout| layout.has_drops);
    book.look_ahead(&layouts);
    let has_drops = layouts.iter().any(|layout| layout.has_drops);
    for layout in &layouts {
        match layout.may_be_drops(has_drops) {
            Some(question) => book.problems.push(question),
            None => Reader::new(&mut book, layout).read(),
        }
    }
    book.settle_runs();
    book.settle_nesting();
    book.review();
    let tables = book.arrange();
    if !book.problems.is_empty() {
        return Err(Error::Problems(problem::each_once(book.problems)));
    }
    if tables.is_empty() && book.items.entries.is_empty() {
        return Err(
            Problem::general("there is nothing to import: no drops and no items stand under the headers").into()
        );
    }
    let (drafts, notes) = write::drafts(&book, &tables);
    book.notes.extend(notes);
    let files = output::laid_out(drafts)?;
    Ok(Imported { files, notes: book.notes, tables: tables.len(), items: book.items.entries.len() })
}
