//! The same headings, notes and tables as plain text or as Markdown.

use crate::text::sheet::{Sheet, markdown};
use crate::text::words::printable;

pub(crate) struct Document {
    pub text: String,
    markdown: bool,
}

impl Document {
    pub(crate) fn new(markdown: bool) -> Self {
        Self { text: String::new(), markdown }
    }

    /// Sets each part off from the last.
    fn part(&mut self, text: &str) {
        self.text.extend([if self.text.is_empty() { "" } else { "\n" }, text]);
    }

    pub(crate) fn heading(&mut self, text: &str) {
        self.part(&if self.markdown { format!("## {}\n", markdown(text)) } else { printable(text) + "\n" });
    }

    pub(crate) fn note(&mut self, text: &str) {
        let text = if self.markdown { markdown(&text.replace('`', "")) } else { format!("  {}", printable(text)) };
        self.part(&(text + "\n"));
    }

    /// Directly under a heading or a note.
    pub(crate) fn sheet(&mut self, sheet: &Sheet) {
        self.drawing(&if self.markdown { sheet.markdown() } else { sheet.text() });
    }

    /// Indented by four, it is a block of code that nothing inside can end.
    pub(crate) fn drawing(&mut self, text: &str) {
        if self.markdown { self.part(text) } else { self.text += text }
    }
}
