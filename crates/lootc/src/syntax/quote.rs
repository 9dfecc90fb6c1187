//! Names and labels as `.loot` text must spell them.

use std::borrow::Cow;

use super::keywords::is_reserved;
use super::limits::NAME_BYTES;
use super::scan::{continues_word, is_refused, starts_word};

fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(continues_word)
}

/// Whether this can be a name at all, in backticks if need be.
pub(crate) fn is_name(name: &str) -> bool {
    !name.trim().is_empty() && name.len() <= NAME_BYTES && !name.contains(|found| found == '`' || is_refused(found))
}

/// In backticks only if it needs them. See [`is_name`] for what backticks cannot hold.
pub(crate) fn quote_name(name: &str) -> Cow<'_, str> {
    if is_word(name) && !is_reserved(name) { name.into() } else { format!("`{name}`").into() }
}

/// As [`quote_name`], but `blocks/stone` needs no backticks.
pub(crate) fn quote_table_name(name: &str) -> Cow<'_, str> {
    let is_part = |part: &str| !part.is_empty() && part.chars().all(continues_word);
    match name.split_once('/') {
        Some((first, rest)) if is_word(first) && rest.split('/').all(is_part) => name.into(),
        _ => quote_name(name),
    }
}

/// With its `#`.
pub(crate) fn quote_tag(name: &str) -> String {
    if is_word(name) { format!("#{name}") } else { format!("#`{name}`") }
}

/// In quotes. A label is one line, so line ends and other control characters become spaces.
pub(crate) fn quote_label(label: &str) -> String {
    let escaped = label.replace('\\', "\\\\").replace('"', "\\\"").replace(is_refused, " ");
    format!("\"{escaped}\"")
}
