//! A source's own text, in messages.

use crate::text::words::some_of;

/// As much of a text as a message has room for.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// The first few texts, each in backticks.
pub(super) fn quoted(texts: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    some_of(texts.into_iter().map(|text| format!("`{}`", excerpt(&text.to_string()))), most)
}
