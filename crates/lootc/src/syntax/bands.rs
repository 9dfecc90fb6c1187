//! Bands: a row of headings, then rows of cells.

use super::ast::{Band, BandRow, Name};
use super::layout::{Entry, Level};
use super::node::{Node, Nodes, Rule};
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::text::words::count;

#[derive(Default)]
pub(super) struct Rows {
    headings: Vec<Name>,
    heading_row: Option<Span>,
    rows: Vec<BandRow>,
    damaged: bool,
}

impl Reader<'_> {
    pub(super) fn band(&mut self, node: &Node) -> Band {
        let name = self.name(&node.need(Rule::name));
        let Rows { headings, rows, damaged, .. } = self.rows(node.need(Rule::braces).brace());
        let mut headings = headings.into_iter();
        Band { key: headings.next().unwrap_or_else(|| name.clone()), name, columns: headings.collect(), rows, damaged }
    }

    pub(super) fn rows(&mut self, brace: usize) -> Rows {
        let mut band = Rows { damaged: self.is_unclosed(brace), ..Rows::default() };
        self.each_inside(brace, Level::Block, |reader, entry| match band.heading_row {
            _ if reader.is_markdown_rule(entry) => reader.record_markdown_rule(entry),
            None => reader.headings(entry, &mut band),
            Some(heading_row) => {
                let row = reader.read(entry, Rule::row_entry, Self::row);
                let row = row.filter(|row| reader.fits(row, band.headings.len(), heading_row));
                band.damaged |= row.is_none();
                band.rows.extend(row);
            }
        });
        band
    }

    fn is_markdown_rule(&self, entry: &Entry) -> bool {
        let text = &self.scanned.masked[self.entry_span(entry).range()];
        text.contains(['-', '–', '—']) && text.chars().all(|found| "|-–—:+ ".contains(found))
    }

    fn headings(&mut self, entry: &Entry, band: &mut Rows) {
        band.heading_row = Some(self.entry_span(entry));
        let headings = self.read(entry, Rule::heading_entry, |reader, parts| {
            parts.only(Rule::field_name).map(|heading| reader.name(&heading)).collect()
        });
        band.damaged |= headings.is_none();
        band.headings = headings.unwrap_or_default();
    }

    fn row(&mut self, parts: Nodes) -> BandRow {
        let (span, pattern) = (parts.entry_span(), self.pattern(&parts.need(Rule::pattern)));
        let cell = |cell| {
            let value = self.expression(&cell);
            self.not_a_dashed_range(value, false)
        };
        BandRow { pattern, cells: parts.only(Rule::expr).map(cell).collect(), span }
    }

    /// There are no headings if their row was refused.
    fn fits(&mut self, row: &BandRow, headings: usize, heading_row: Span) -> bool {
        let cells = row.cells.len() + 1;
        if cells != headings && headings > 0 {
            let title =
                format!("this row has {}, but the band has {}", count(cells, "cell"), count(headings, "column"));
            let mistake = Diagnostic::new(codes::BAND_SHAPE, row.span, title).related(heading_row, "the columns");
            self.report.add(mistake.help("give each column one value, with `|` between them"));
        }
        cells == headings
    }
}
