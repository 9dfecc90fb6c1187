//! The words of the language. The tests hold the parser's and the editors' grammars to this list.

/// Where a word can stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Position {
    Declaration,
    /// It starts a line, and no name can stand there in its place.
    Statement,
    /// Anything else that a line can start with.
    LineStart,
    Edit,
    Claim,
    Inside,
    /// In one fixed phrase, such as `add beside`.
    Phrase,
}

use Position::{Claim, Declaration, Edit, Inside, LineStart, Phrase, Statement};

/// Each word, whether it is a name only in backticks, and where it stands. No free word may become reserved.
#[rustfmt::skip]
const WORDS: &[(&str, bool, &[Position])] = &[
    ("table", false, &[Declaration]), ("item", true, &[Declaration, Inside]), ("tag", false, &[Declaration]),
    ("enum", false, &[Declaration]), ("rarity", false, &[Declaration]), ("property", false, &[Declaration]),
    ("input", false, &[Declaration]), ("state", false, &[Declaration]), ("require", false, &[Declaration]),
    ("formula", false, &[Declaration]), ("band", false, &[Declaration]), ("assert", false, &[Declaration]),
    ("patch", false, &[Declaration]), ("private", false, &[Phrase]), ("opens", false, &[Phrase]),

    ("pick", true, &[Statement]), ("first", true, &[Statement]), ("roll", true, &[Statement]),
    ("repeat", true, &[Statement]), ("limit", true, &[Statement]), ("if", true, &[Statement, Inside]),
    ("else", true, &[LineStart, Inside]), ("match", true, &[Statement, Inside]), ("let", true, &[Statement]),
    ("set", true, &[Statement]), ("nothing", true, &[LineStart]), ("rest", false, &[LineStart]),
    ("weight", false, &[LineStart, Inside]), ("try", false, &[LineStart]), ("distinct", true, &[Statement, Inside]),

    ("scale", false, &[Edit]), ("replace", false, &[Edit]), ("remove", false, &[Edit]), ("add", false, &[Edit]),
    ("all", false, &[Phrase]), ("beside", false, &[Phrase]), ("by", false, &[Phrase]),

    ("never", false, &[Claim]), ("always", false, &[Claim]), ("obtainable", false, &[Claim]),
    ("that", false, &[Claim]), ("chance", false, &[Claim]), ("mean", false, &[Claim]), ("min", false, &[Claim]),
    ("max", false, &[Claim]), ("long_run", false, &[Claim]), ("rolls", false, &[Phrase]), ("for", false, &[Phrase]),
    ("each", false, &[Phrase]),

    ("and", true, &[Inside]), ("holds", false, &[Inside]), ("false", true, &[Inside]), ("from", false, &[Inside]),
    ("has", false, &[Inside]), ("in", true, &[Inside]), ("items", true, &[Inside]), ("not", true, &[Inside]),
    ("of", false, &[Inside]), ("or", true, &[Inside]), ("then", true, &[Inside]), ("true", true, &[Inside]),
    ("when", true, &[Inside]), ("where", true, &[Inside]), ("with", true, &[Inside]), ("x", false, &[Inside]),
];

/// The words that can stand at any of these positions.
pub(crate) fn at(positions: &[Position]) -> impl Iterator<Item = &'static str> {
    WORDS.iter().filter(|(_, _, own)| own.iter().any(|one| positions.contains(one))).map(|(word, ..)| *word)
}

pub(crate) fn starts_declaration(word: &str) -> bool {
    at(&[Declaration]).any(|known| known == word)
}

/// Whether it is a name only in backticks.
pub(crate) fn is_reserved(word: &str) -> bool {
    WORDS.iter().any(|(known, reserved, _)| *reserved && *known == word)
}

#[cfg(test)]
pub(crate) fn all() -> impl Iterator<Item = &'static str> {
    WORDS.iter().map(|(word, ..)| *word)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    const GRAMMAR: &str = include_str!("grammar.pest");

    fn quoted_words(text: &str) -> BTreeSet<&str> {
        let quoted = text.split('"').skip(1).step_by(2);
        quoted.filter(|word| word.len() > 1 && word.chars().all(|c| c.is_ascii_lowercase() || c == '_')).collect()
    }

    #[test]
    fn the_grammar_has_these_words_and_no_others() {
        let rules = GRAMMAR.lines().filter(|line| !line.trim_start().starts_with("//"));
        let in_grammar: BTreeSet<_> = rules.flat_map(quoted_words).collect();
        assert_eq!(in_grammar, all().filter(|word| word.len() > 1).collect());
    }

    #[test]
    fn the_grammar_reserves_the_same_words() {
        let rule = GRAMMAR.split_once("\nkeyword ").unwrap().1.split_once('}').unwrap().0;
        assert_eq!(quoted_words(rule), all().filter(|word| is_reserved(word)).collect());
    }
}
