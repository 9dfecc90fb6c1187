//! From any name in the rules to an identifier that Rust, C and C# all accept.

use std::collections::hash_map::{self, HashMap};

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::groups::Entry;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;

/// `HEALTH_POTION`.
pub(super) fn upper_snake(name: &str) -> String {
    words(name).join("_").to_uppercase().nfc().collect()
}

/// `health_potion`.
pub(super) fn lower_snake(name: &str) -> String {
    words(name).join("_").to_lowercase().nfc().collect()
}

/// `HealthPotion`, but `Tier1_2`, so that it differs from `Tier12`.
pub(super) fn pascal(name: &str) -> String {
    let mut joined = String::new();
    for word in words(name) {
        if joined.ends_with(char::is_numeric) && word.starts_with(char::is_numeric) {
            joined.push('_');
        }
        let mut letters = word.chars();
        joined.extend(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters));
    }
    joined.nfc().collect()
}

/// Puts `_` before an identifier that starts with a digit or a mark.
pub(super) fn startable(identifier: String) -> String {
    let starts = |c| unicode_ident::is_xid_start(c) && !is_combining_mark(c);
    if identifier.starts_with(starts) { identifier } else { format!("_{identifier}") }
}

/// Never empty. Latin letters lose their accents, other scripts stay, `+` is spelt out and any
/// other symbol outside ASCII becomes its code point.
fn words(name: &str) -> Vec<String> {
    let code_point = |c: char| format!("u{:x}", u32::from(c));
    let mut spaced = String::new();
    for c in without_accents(name).chars() {
        match c {
            '+' => spaced.push_str(" plus "),
            '\'' | '’' => {}
            _ if is_portable(c) => {
                if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                    spaced.push(' ');
                }
                spaced.push(c);
            }
            _ if c.is_ascii() || c.is_whitespace() => spaced.push(' '),
            _ => spaced.push_str(&format!(" {} ", code_point(c))),
        }
    }
    let words: Vec<_> = spaced.split_whitespace().map(str::to_owned).collect();
    match (words.is_empty(), name.is_empty()) {
        (false, _) => words,
        (true, false) => name.chars().map(code_point).collect(),
        (true, true) => vec!["unnamed".to_owned()],
    }
}

/// C# has no identifiers beyond the basic plane, and no variation selectors belong in one.
fn is_portable(c: char) -> bool {
    let is_letter = c.is_alphabetic() || is_combining_mark(c);
    let is_filler = matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{fe00}'..='\u{fe0f}');
    c.is_ascii_digit() || (c <= '\u{ffff}' && is_letter && !is_filler && unicode_ident::is_xid_continue(c))
}

fn without_accents(name: &str) -> String {
    let mut bare = String::new();
    for c in name.nfkd() {
        if !(is_combining_mark(c) && bare.ends_with(|base: char| base.is_ascii())) {
            bare.push(c);
        }
    }
    bare.nfc().collect()
}

/// The identifiers of one scope in the generated code.
pub(super) struct Scope<'a> {
    language: &'static str,
    taken: HashMap<String, &'a Entry<'a>>,
}

impl<'a> Scope<'a> {
    pub(super) fn new(language: &'static str) -> Self {
        Self { language, taken: HashMap::new() }
    }

    /// Gives `identifier` back, and reports it if another name has it already.
    pub(super) fn claim(&mut self, identifier: String, entry: &'a Entry, clashes: &mut Vec<Diagnostic>) -> String {
        match self.taken.entry(identifier.clone()) {
            hash_map::Entry::Vacant(free) => {
                free.insert(entry);
            }
            hash_map::Entry::Occupied(taken) => clashes.extend(clash(taken.get(), entry, &identifier, self.language)),
        }
        identifier
    }
}

/// What is built in never clashes with itself, so one of the two has a place.
fn clash(first: &Entry, second: &Entry, identifier: &str, language: &str) -> Option<Diagnostic> {
    let title = format!("`{}` and `{}` would both be `{identifier}` in {language}", first.name, second.name);
    let mut diagnostic = Diagnostic::new(codes::CONSTANT_CLASH, second.span.or(first.span)?, title);
    if let Some(other) = first.span.filter(|_| second.span.is_some()) {
        diagnostic = diagnostic.related(other, "the other name");
    }
    Some(diagnostic.help("rename one: names in generated code keep no accents, punctuation or difference of case"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_has_an_identifier() {
        let cases = [
            ("poção_maior", "POCAO_MAIOR", "PocaoMaior"),
            ("mymod:blocks/rubyOre", "MYMOD_BLOCKS_RUBY_ORE", "MymodBlocksRubyOre"),
            ("king's sword+1", "KINGS_SWORD_PLUS_1", "KingsSwordPlus1"),
            ("tier_1_2", "TIER_1_2", "Tier1_2"),
            ("йод", "ЙОД", "Йод"),
            ("宝石", "宝石", "宝石"),
            ("💎", "U1F48E", "U1f48e"),
            ("?!", "U3F_U21", "U3fU21"),
            ("10 gold", "_10_GOLD", "_10Gold"),
        ];
        for (name, upper, camel) in cases {
            assert_eq!([startable(upper_snake(name)), startable(pascal(name))], [upper, camel]);
        }
    }
}
