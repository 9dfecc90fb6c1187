//! Semantic tokens: each word coloured by what it stands for.

use crate::resolve::SymbolKind;
use crate::syntax::outline::{Role, Word, outline};
use serde_json::{Value, json};

use super::requests::Question;
use super::wire::Answer;

/// Standard types only, so that every theme has a colour for them.
pub(super) const TYPES: [&str; 15] = [
    "comment",
    "keyword",
    "number",
    "string",
    "operator",
    "decorator",
    "class",
    "struct",
    "property",
    "enum",
    "enumMember",
    "variable",
    "parameter",
    "function",
    "macro",
];
const DECLARATION: u32 = 1;

pub(super) fn legend() -> Value {
    json!({ "tokenTypes": TYPES, "tokenModifiers": ["declaration"] })
}

pub(super) fn tokens(question: &Question) -> Answer {
    let outline = outline(question.file, question.text());
    let words = outline
        .phrases
        .iter()
        .flat_map(|phrase| phrase.words.iter().enumerate().map(move |(at, word)| (word, phrase.words.get(at + 1))));
    let mut coloured: Vec<_> =
        words.filter_map(|(word, next)| Some((word.span, colour(question, word, next)?))).collect();
    coloured.extend(outline.comments.iter().map(|&comment| (comment, ("comment", 0))));
    coloured.sort();
    let (mut data, mut line, mut column) = (Vec::new(), 0, 0);
    for (span, (name, modifiers)) in coloured {
        let range = question.view.places.range(span);
        let (start, end) = (range.start, range.end);
        // A number and its `%` may be on two lines, which a token may not.
        if start.line == end.line {
            let kind = TYPES.iter().position(|&known| known == name).unwrap_or_default() as u32;
            let step = if start.line == line { start.character - column } else { start.character };
            data.extend([start.line - line, step, end.character - start.character, kind, modifiers]);
            (line, column) = (start.line, start.character);
        }
    }
    Ok(json!({ "data": data }))
}

fn colour(question: &Question, word: &Word, next: Option<&Word>) -> Option<(&'static str, u32)> {
    let index = &question.view.analysis.index;
    if let Some(mention) = index.at(word.span.file, word.span.start).filter(|mention| mention.span == word.span) {
        let symbol = &index[mention.symbol];
        return Some((symbol_type(symbol.kind), if symbol.about.span == Some(word.span) { DECLARATION } else { 0 }));
    }
    let name = match word.role {
        Role::Keyword | Role::Times => "keyword",
        Role::Number => "number",
        Role::Label => "string",
        Role::Operator | Role::Minus | Role::Dots => "operator",
        Role::Tag => "decorator",
        Role::Name if next?.role == Role::OpenList => "function",
        _ => return None,
    };
    Some((name, 0))
}

fn symbol_type(kind: SymbolKind) -> &'static str {
    match kind {
        SymbolKind::Item => "struct",
        SymbolKind::Table => "class",
        SymbolKind::Tag => "decorator",
        SymbolKind::Property | SymbolKind::Column => "property",
        SymbolKind::Enum => "enum",
        SymbolKind::Variant => "enumMember",
        SymbolKind::Input | SymbolKind::Parameter => "parameter",
        SymbolKind::State | SymbolKind::Let => "variable",
        SymbolKind::Formula => "function",
        SymbolKind::Band => "macro",
    }
}
