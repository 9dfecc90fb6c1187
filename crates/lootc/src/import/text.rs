//! Text as other programs save it, and the pieces of `.loot` text that both importers write.

use std::borrow::Cow;

use crate::syntax::quote_name;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Text in Unicode, or else in Windows-1252. None if the bytes are not text.
pub(super) fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    (!text.contains('\0')).then_some(text)
}

fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

/// As much of a text as a message has room for.
pub(super) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 120;
    text.char_indices().nth(LONGEST).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Lines, indented between braces.
pub(super) fn braces(lines: &str) -> String {
    format!("{{\n  {}\n}}", lines.replace('\n', "\n  "))
}

/// `head` is `enum Name` or `rarity`.
pub(super) fn enumeration<'a>(head: &str, variants: impl IntoIterator<Item = &'a str>) -> String {
    const SHORT: usize = 80;
    let variants: Vec<_> = variants.into_iter().map(quote_name).collect();
    match variants.join(", ") {
        short if short.len() <= SHORT => format!("{head} {{ {short} }}"),
        _ => format!("{head} {}", braces(&variants.join("\n"))),
    }
}

/// `SheepColor` for `sheep_color`. Different names give different types.
pub(super) fn type_name(of: &str) -> String {
    let word = |word: &str| match word.chars().next() {
        Some(initial) if initial.is_lowercase() => initial.to_uppercase().chain(word.chars().skip(1)).collect(),
        _ => format!("_{word}"),
    };
    quote_name(&of.split('_').map(word).collect::<String>()).into()
}
