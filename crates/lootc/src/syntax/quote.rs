//! Names and labels as `.loot` text must spell them.

use std::borrow::Cow;

use super::limits::NAME_BYTES;
use super::scan::{continues_word, is_refused, starts_word};

/// The words that are names only in backticks. Sorted.
pub const KEYWORDS: [&str; 24] = [
    "and", "distinct", "else", "false", "first", "if", "in", "item", "items", "let", "limit", "match", "not",
    "nothing", "or", "pick", "repeat", "roll", "set", "then", "true", "when", "where", "with",
];

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
}

fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word)
}

/// Whether this can be a name at all, in backticks if need be.
pub fn is_name(name: &str) -> bool {
    !name.trim().is_empty() && name.len() <= NAME_BYTES && !name.contains(|found| found == '`' || is_refused(found))
}

/// In backticks only if it needs them. See [`is_name`] for what backticks cannot hold.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    if is_word(name) && !is_keyword(name) { name.into() } else { format!("`{name}`").into() }
}

/// As [`quote_name`], but `blocks/stone` needs no backticks.
pub fn quote_table_name(name: &str) -> Cow<'_, str> {
    let is_part = |part: &str| !part.is_empty() && part.chars().all(continues_word);
    match name.split_once('/') {
        Some((first, rest)) if is_word(first) && rest.split('/').all(is_part) => name.into(),
        _ => quote_name(name),
    }
}

/// With its `#`.
pub fn quote_tag(name: &str) -> String {
    if is_word(name) { format!("#{name}") } else { format!("#`{name}`") }
}

/// In quotes. A label is one line, so line ends and other control characters become spaces.
pub fn quote_label(label: &str) -> String {
    let escaped = label.replace('\\', "\\\\").replace('"', "\\\"").replace(is_refused, " ");
    format!("\"{escaped}\"")
}
