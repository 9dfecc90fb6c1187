//! The one layout of `.loot` text.
//!
//! Spacing, indentation, separators and spelling are the formatter's. Where lines break, and whether
//! a block sits on one line, stay as the designer chose.

mod align;
mod printer;
mod spelling;

use crate::diagnostic::Diagnostic;
use crate::source::FileId;
use crate::syntax::outline::outline;

/// `text` laid out, with the kind of line end that its first line has. Text with syntax errors
/// gives those, placed in the file `id`.
pub fn format(id: FileId, text: &str) -> Result<String, Vec<Diagnostic>> {
    let outline = outline(id, text);
    if !outline.mistakes.is_empty() {
        return Err(outline.mistakes);
    }
    let uses_returns = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(align::join(printer::print(text, &outline), if uses_returns { "\r\n" } else { "\n" }))
}
