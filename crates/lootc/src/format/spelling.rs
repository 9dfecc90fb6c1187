//! How each word is spelt, and which words have a space between them.

use std::borrow::Cow;

use crate::syntax::outline::{Role, Word};

/// Pasted forms become the plain ones.
pub(super) fn spell(role: Role, written: &str) -> Cow<'_, str> {
    match role {
        Role::Number => {
            written.chars().filter(|found| found.is_ascii_graphic()).collect::<String>().replace(',', ".").into()
        }
        Role::Label => {
            let mut inside = written.chars();
            inside.next();
            inside.next_back();
            format!("\"{}\"", inside.as_str()).into()
        }
        Role::Times => "x".into(),
        Role::Dots => "..".into(),
        Role::Minus => "-".into(),
        Role::Operator if written == "−" => "-".into(),
        _ => written.into(),
    }
}

/// Whether a space goes before `words[at]`, which is not the first.
pub(super) fn has_space_before(text: &str, words: &[Word], at: usize) -> bool {
    let is_number = |at: usize| words.get(at).is_some_and(|word| word.role == Role::Number);
    // `1/512` and `luck/100` read as one value.
    let is_tight = |at: usize| match &text[words[at].span.range()] {
        "/" => is_number(at - 1) || is_number(at + 1),
        sign => sign == "^",
    };
    match (words[at - 1].role, words[at].role) {
        (_, Role::Pipe) | (Role::Dots, Role::Keyword) => true,
        (Role::Minus | Role::Dots | Role::Dot | Role::OpenList | Role::OpenGroup, _) => false,
        (_, Role::Dots | Role::Dot | Role::OpenList | Role::Close | Role::Colon | Role::Comma) => false,
        _ => !is_tight(at - 1) && !is_tight(at),
    }
}
