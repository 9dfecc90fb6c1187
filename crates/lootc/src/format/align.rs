//! Lines up odds, band columns and trailing comments.

use unicode_width::UnicodeWidthStr;

const INDENT: &str = "  ";
/// Odds, cells and rows that are wider than these stick out, and push no neighbour along.
const WIDEST_ODDS: usize = 20;
const WIDEST_CELL: usize = 48;
const WIDEST_COMMENTED: usize = 80;

pub(super) struct Row {
    pub depth: usize,
    pub text: String,
    pub shape: Shape,
    pub comment: String,
}

pub(super) enum Shape {
    Plain,
    /// The offset just after the `:`.
    Odds(usize),
    /// The offset of each `|` but the first.
    Cells(Vec<usize>),
    /// A Markdown rule, whose text is drawn here.
    Rule,
}

impl Row {
    pub(super) fn new(depth: usize) -> Self {
        Self { depth, text: String::new(), shape: Shape::Plain, comment: String::new() }
    }

    fn odds_width(&self) -> Option<usize> {
        let Shape::Odds(end) = self.shape else { return None };
        Some(self.text[..end].width()).filter(|&width| width <= WIDEST_ODDS)
    }

    /// Each with the `|` before it.
    fn cells(&self) -> Vec<&str> {
        let Shape::Cells(stops) = &self.shape else { return Vec::new() };
        std::iter::once(&0).chain(stops).zip(stops).map(|(&start, &end)| &self.text[start..end]).collect()
    }

    fn commented_width(&self) -> Option<usize> {
        let is_commented = !self.comment.is_empty() && !self.text.is_empty();
        is_commented.then(|| INDENT.len() * self.depth + self.text.width()).filter(|&width| width <= WIDEST_COMMENTED)
    }
}

pub(super) fn join(mut rows: Vec<Row>, line_end: &str) -> String {
    // Only a declaration's first and last rows, and blank ones, are at the margin.
    rows.split_mut(|row| row.depth == 0 && !row.text.is_empty()).for_each(align_cells);
    let same_block = |above: &Row, below: &Row| above.depth == below.depth;
    let is_note = |row: &Row| row.text.is_empty() && !row.comment.is_empty();
    for block in rows.chunk_by_mut(same_block) {
        block.split_mut(|row| row.odds_width().is_none() && !is_note(row)).for_each(align_odds);
    }
    rows.split_mut(|row| row.commented_width().is_none()).for_each(align_comments);
    let mut text = String::new();
    for row in &rows {
        let space = if row.text.is_empty() || row.comment.is_empty() { "" } else { " " };
        text.extend([&INDENT.repeat(row.depth), &row.text, space, &row.comment, line_end]);
    }
    text
}

fn align_odds(rows: &mut [Row]) {
    let widest = rows.iter().filter_map(Row::odds_width).max().unwrap_or(0);
    for row in rows {
        if let (Some(width), Shape::Odds(end)) = (row.odds_width(), &row.shape) {
            row.text.insert_str(*end, &" ".repeat(widest - width));
        }
    }
}

fn align_comments(rows: &mut [Row]) {
    let widest = rows.iter().filter_map(Row::commented_width).max().unwrap_or(0);
    for row in rows {
        row.text += &" ".repeat(widest - row.commented_width().unwrap_or(widest));
    }
}

fn align_cells(rows: &mut [Row]) {
    let mut widths: Vec<usize> = Vec::new();
    for cells in rows.iter().map(Row::cells) {
        widths.resize(widths.len().max(cells.len()), 0);
        for (widest, cell) in widths.iter_mut().zip(cells).filter(|(_, cell)| cell.width() <= WIDEST_CELL) {
            *widest = cell.width().max(*widest);
        }
    }
    for row in rows {
        let pad = |(cell, width): (&str, &usize)| cell.to_owned() + &" ".repeat(width.saturating_sub(cell.width()));
        let dashes = |width: &usize| format!("|{}", "-".repeat(width.saturating_sub(1).max(3)));
        row.text = match row.shape {
            Shape::Cells(_) => row.cells().into_iter().zip(&widths).map(pad).collect::<String>() + "|",
            Shape::Rule if widths.is_empty() => "|---|".to_owned(),
            Shape::Rule => widths.iter().map(dashes).collect::<String>() + "|",
            _ => continue,
        };
    }
}
