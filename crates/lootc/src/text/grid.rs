//! Rows of text in aligned columns.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use crate::text::words::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Prints with `{}`, a line for each row. A column in which every cell is empty is left out.
pub(crate) struct Grid {
    indent: usize,
    columns: Vec<(String, Align)>,
    rows: Vec<Vec<String>>,
}

impl Grid {
    /// If every heading is empty, there is no line of headings.
    pub(crate) fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        let columns = columns.into_iter().map(|(heading, align)| (printable(heading), align)).collect();
        Self { indent: 0, columns, rows: Vec::new() }
    }

    pub(crate) fn indented(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    /// Cells that are missing at the end are empty.
    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        let mut row: Vec<_> = cells.into_iter().map(|cell| printable(cell.as_ref())).collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let widths: Vec<_> = (self.columns.iter().enumerate())
            .map(|(column, (heading, _))| {
                let widest = self.rows.iter().map(|row| row[column].width()).max();
                widest.filter(|widest| *widest > 0).map(|widest| widest.max(heading.width()))
            })
            .collect();
        let headings: Vec<_> = self.columns.iter().map(|(heading, _)| heading.clone()).collect();
        let has_headings = !self.rows.is_empty() && headings.iter().any(|heading| !heading.is_empty());
        for row in has_headings.then_some(&headings).into_iter().chain(&self.rows) {
            let mut line = " ".repeat(self.indent);
            for ((cell, width), (_, align)) in row.iter().zip(&widths).zip(&self.columns) {
                let Some(width) = width else { continue };
                let padding = " ".repeat(width - cell.width());
                line.extend(if *align == Align::Left { [&**cell, &padding, "  "] } else { [&*padding, cell, "  "] });
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_after_wide_characters() {
        let mut grid = Grid::new([("item", Align::Left), ("label", Align::Left), ("n", Align::Right)]);
        grid.row(["宝石", "", "7"]);
        grid.row(["poção\n", "", "120"]);
        assert_eq!(grid.to_string(), "item      n\n宝石      7\npoção   120\n");
    }
}
