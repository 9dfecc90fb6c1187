//! Numbers and lists in sentences.

use std::borrow::Borrow;

use super::number::grouped;

/// `1 table`, `1,324 tables`.
pub(crate) fn count(number: impl TryInto<u64>, noun: &str) -> String {
    with_noun(&grouped(number.try_into().unwrap_or(u64::MAX)), noun)
}

/// The same, for a number that is written already.
pub(crate) fn with_noun(number: &str, noun: &str) -> String {
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn joined(parts: &[impl Borrow<str>], conjunction: &str) -> String {
    match parts.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {}", others.join(", "), last.borrow()),
        _ => parts.concat(),
    }
}

/// `a, b, c and 7 more`.
pub(crate) fn some_of(all: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    joined(&shortened(all, most), "and")
}

/// A list in a message, which has room for eight parts.
pub(crate) fn listed(parts: &[String], conjunction: &str) -> String {
    const ROOM: usize = 8;
    joined(&shortened(parts, if parts.len() > ROOM { ROOM - 1 } else { ROOM }), conjunction)
}

fn shortened(all: impl IntoIterator<Item = impl ToString>, most: usize) -> Vec<String> {
    let mut all = all.into_iter();
    let mut shown: Vec<_> = all.by_ref().take(most).map(|one| one.to_string()).collect();
    shown.extend(Some(all.count()).filter(|more| *more > 0).map(|more| format!("{more} more")));
    shown
}

/// The text on one line, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_english() {
        assert_eq!([0, 1, 1_002_030].map(|n| count(n, "roll")), ["0 rolls", "1 roll", "1,002,030 rolls"]);
    }
}
