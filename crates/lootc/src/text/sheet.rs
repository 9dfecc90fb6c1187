//! A table of figures, as aligned text or as Markdown.

use crate::text::grid::{Align, Grid};
use crate::text::words::printable;

pub(crate) struct Sheet {
    columns: Vec<(String, Align)>,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(crate) fn new<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        Self {
            columns: columns.into_iter().map(|(heading, align)| (heading.to_owned(), align)).collect(),
            rows: Vec::new(),
        }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut row: Vec<_> = cells.into_iter().collect();
        row.resize(self.columns.len(), String::new());
        self.rows.push(row);
    }

    pub(crate) fn text(&self) -> String {
        let mut grid = Grid::new(self.columns.iter().map(|(heading, align)| (heading.as_str(), *align))).indented(2);
        self.rows.iter().for_each(|row| grid.row(row));
        grid.to_string()
    }

    /// Without the columns that are empty.
    pub(crate) fn markdown(&self) -> String {
        let used: Vec<_> =
            (0..self.columns.len()).filter(|at| self.rows.iter().any(|row| !row[*at].is_empty())).collect();
        let line = |cell: &dyn Fn(usize) -> String| {
            format!("| {} |\n", used.iter().map(|at| cell(*at)).collect::<Vec<_>>().join(" | "))
        };
        let rule = line(&|at| if self.columns[at].1 == Align::Left { "---" } else { "--:" }.to_owned());
        let rows: String = self.rows.iter().map(|row| line(&|at| markdown(&row[at]))).collect();
        if used.is_empty() { String::new() } else { line(&|at| markdown(&self.columns[at].0)) + &rule + &rows }
    }
}

/// Text that Markdown shows as it is.
pub(crate) fn markdown(text: &str) -> String {
    let characters: Vec<_> = printable(text).chars().collect();
    let is_letter = |at: Option<usize>| at.and_then(|at| characters.get(at)).is_some_and(|c| c.is_alphanumeric());
    let mut escaped = String::new();
    for (at, character) in characters.iter().enumerate() {
        // Inside a word, an underscore is never emphasis.
        let emphasis = *character == '_' && !(is_letter(at.checked_sub(1)) && is_letter(Some(at + 1)));
        escaped.extend((emphasis || "\\`*[]<>|#&~$@".contains(*character)).then_some('\\'));
        escaped.push(*character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_cannot_break_out_of_its_cell() {
        assert_eq!(markdown("iron_sword | <b>_x_\n[a](b)"), "iron_sword \\| \\<b\\>\\_x\\_ \\[a\\](b)");
    }
}
