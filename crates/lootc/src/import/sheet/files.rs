//! From files to the sheets that are worth reading.

use super::grid::Sheet;
use super::header::{self, Role};
use super::layout::Layout;
use super::reader::Book;
use super::{SheetOptions, Source, delimited, workbook};
use crate::import::problem::{Parsed, Problem};
use crate::import::text::quoted;
use crate::import::wow;
use crate::text::words::some_of;

/// A database's table, as CSV or TSV.
pub(crate) fn read_export(source: &Source) -> Parsed<Sheet> {
    delimited::read(source, &SheetOptions::default())
}

impl Book<'_> {
    pub(super) fn open(&mut self, sources: &[Source]) -> Parsed<Vec<Sheet>> {
        let mut sheets = Vec::new();
        for source in sources {
            if source.bytes.starts_with(b"PK\x03\x04") {
                sheets.extend(workbook::read(source)?);
            } else {
                sheets.push(delimited::read(source, self.options)?);
            }
        }
        let wanted = &self.options.tabs;
        let same = |tab: &str, wanted: &str| tab.trim().to_lowercase() == wanted.trim().to_lowercase();
        let tabs = || sheets.iter().filter_map(|sheet| sheet.tab.as_deref());
        if let Some(unknown) = wanted.iter().find(|wanted| !tabs().any(|tab| same(tab, wanted))) {
            return Err(Problem::unknown("sheet", unknown, tabs()));
        }
        sheets.retain(|sheet| match &sheet.tab {
            Some(tab) if !wanted.is_empty() => wanted.iter().any(|wanted| same(tab, wanted)),
            _ if sheet.is_hidden && self.options.skips_hidden => {
                self.remark(format!("{}: left out, as it is hidden", sheet.place()));
                false
            }
            _ => true,
        });
        Ok(sheets)
    }

    /// A workbook may hold sheets that are not about loot, so long as one is.
    pub(super) fn layouts<'a>(&mut self, sheets: &'a [Sheet]) -> Parsed<Vec<Layout<'a>>> {
        let options = self.options;
        let top = sheets.iter().flat_map(|sheet| sheet.rows.iter().take(header::SEARCHED_ROWS));
        let mut texts: Vec<_> = top.flat_map(|row| &row.cells).map(|(_, cell)| cell.to_string()).collect();
        let (mut layouts, mut unknown) = (Vec::new(), Vec::new());
        for sheet in sheets {
            match Layout::of(sheet, options) {
                Some(layout) if options.columns.is_empty() && wow::is_header(layout.header) => {
                    let message = "these are the columns of a World of Warcraft server's `*_loot_template`, which has rules of its own";
                    let help = "put the exports in one folder, each named after its table, and run `lootc import wow FOLDER -o DIR`";
                    self.problems.push(Problem::new(sheet.row_place(layout.header), message).help(help));
                }
                Some(layout) if layout.has_items() || layout.has(Role::Chance) || sheet.tab.is_none() => {
                    texts.extend(layout.headers.iter().map(|(_, header)| header.clone()));
                    layouts.push(layout);
                }
                _ => unknown.push(sheet),
            }
        }
        if let Some(unused) = options.columns.iter().find(|mapping| !texts.iter().any(|text| mapping.matches(text))) {
            return Err(Problem::unknown("column", &unused.header, texts.iter().map(String::as_str)));
        }
        layouts.iter().for_each(|layout| self.note_unseen(layout));
        for sheet in unknown {
            let has_other = layouts.iter().any(|layout| layout.sheet.file == sheet.file) && options.tabs.is_empty();
            match sheet.rows.is_empty() {
                true if has_other => {}
                false if has_other => {
                    self.remark(format!("{}: left out, as it has no header of drops or items", sheet.place()))
                }
                _ => self.problems.push(headerless(sheet)),
            }
        }
        Ok(layouts)
    }

    /// What a person who looks at the sheet does not see.
    fn note_unseen(&mut self, layout: &Layout) {
        let sheet = layout.sheet;
        let mut notes = Vec::new();
        if let Some(encoding) = sheet.legacy_encoding {
            notes.push(format!("read as {encoding}, as it is not Unicode; if names look wrong, give --encoding"));
        }
        if sheet.is_hidden && self.options.tabs.is_empty() {
            notes.push("hidden, and imported all the same; --skip-hidden leaves it out".to_owned());
        }
        let hidden: Vec<_> = layout.body.iter().filter(|row| row.is_hidden).map(|row| row.number).collect();
        if !hidden.is_empty() {
            let fate = if self.options.skips_hidden { "left out" } else { "imported, unless --skip-hidden is given" };
            notes.push(format!("hidden rows are {fate}: {}", some_of(hidden, 8)));
        }
        if let [first, ..] = &sheet.zero_formulas[..] {
            let cells = some_of(&sheet.zero_formulas, 5);
            notes.push(format!(
                "every formula ({cells}) holds 0, as it does if it was never calculated; if {first} should not, save the workbook from a spreadsheet program"
            ));
        }
        notes.into_iter().for_each(|note| self.remark(format!("{}: {note}", sheet.place())));
    }
}

fn headerless(sheet: &Sheet) -> Problem {
    let Some(row) = sheet.rows.iter().find(|row| row.cells.len() > 1).or(sheet.rows.first()) else {
        return Problem::new(sheet.place(), "this is empty");
    };
    let cells = quoted(row.cells.iter().map(|(_, cell)| cell), 8);
    let encoding = sheet.legacy_encoding.map(|encoding| format!(", read as {encoding}")).unwrap_or_default();
    Problem::new(sheet.place(), format!("no row is a header that lootc knows; row {}{encoding} holds {cells}", row.number))
        .help("add a row such as `table, item, chance, count`, or name the columns: --column 'table=HEADER' --column 'item=HEADER' …")
}
