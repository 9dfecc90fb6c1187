//! What could be typed at the cursor. The line is half written, so this reads its text, not the tree.

use crate::resolve::{FUNCTIONS, Index, Symbol, SymbolKind};
use crate::source::Span;
use crate::syntax::continues_word;
use crate::syntax::keywords::{self, Position, starts_declaration};
use gen_lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionList, Documentation, TextEdit,
};

use super::places::touches;
use super::requests::Question;
use super::symbols::{icons, suits};
use super::wire::{Answer, json};

/// Past this the list is marked incomplete, and the editor asks again as the word grows.
const MOST_OFFERED: usize = 2_000;

/// What suits a place: kinds of symbol, likeliest first, and words of the language.
#[derive(Default)]
struct Wanted<'a> {
    kinds: &'a [SymbolKind],
    /// The name of the enum or band that they must belong to.
    owner: Option<&'a str>,
    words: Vec<&'a str>,
}

pub(super) fn complete(question: &Question) -> Answer {
    let cursor = question.cursor()?;
    let line = question.text()[..cursor.start as usize].rsplit('\n').next().unwrap_or_default();
    let (before, typed) = split(line);
    let declarations = question.view.analysis.trees.iter().flat_map(|tree| &tree.declarations);
    let around = declarations.map(|found| found.span).find(|&span| touches(span, cursor));
    let opening = around.map_or("", |span| &question.text()[span.start as usize..cursor.start as usize]);
    let wanted = if is_prose(before) { Wanted::default() } else { wanted(before, typed, opening) };

    let mut items = symbols(&question.view.analysis.index, &wanted, cursor);
    if wanted.kinds.contains(&SymbolKind::Formula) {
        items.extend(FUNCTIONS.map(|(name, parameters)| CompletionItem {
            detail: Some(format!("{name}({})", parameters.join(", "))),
            ..offer(name.to_owned(), CompletionItemKind::Function, wanted.kinds.len())
        }));
    }
    items.extend(
        wanted.words.iter().map(|&word| offer(word.to_owned(), CompletionItemKind::Keyword, wanted.kinds.len())),
    );
    items.retain(|item| suits(&item.label, typed));
    let is_incomplete = items.len() > MOST_OFFERED;
    items.sort_by_key(|item| !item.label.starts_with(typed));
    items.truncate(MOST_OFFERED);
    let range = question.view.places.range(replaced(question.text(), cursor, typed));
    for item in &mut items {
        item.text_edit = Some(CompletionItemTextEdit::TextEdit(TextEdit { range, new_text: item.label.clone() }));
    }
    json(CompletionList { is_incomplete, items, ..CompletionList::default() })
}

/// The line before the word that is being typed, and that word so far.
fn split(line: &str) -> (&str, &str) {
    let before_path = line.trim_end_matches(|found| continues_word(found) || found == '/');
    let before = match line.rsplit_once('`') {
        Some((before, _)) if before.matches('`').count().is_multiple_of(2) => before,
        _ if matches!(last_word(before_path), "roll" | "from" | "table" | "opens") => before_path,
        _ => line.trim_end_matches(continues_word),
    };
    line.split_at(before.strip_suffix('#').unwrap_or(before).len())
}

/// With the closing backtick that an editor adds by itself.
fn replaced(text: &str, cursor: Span, typed: &str) -> Span {
    let closing = typed.contains('`') && text[cursor.end as usize..].starts_with('`');
    Span { start: cursor.start - typed.len() as u32, end: cursor.end + u32::from(closing), ..cursor }
}

fn last_word(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.trim_end_matches(continues_word).len()..]
}

/// In a comment or a label.
fn is_prose(before: &str) -> bool {
    let unescaped = before.replace("\\\"", "");
    let parts: Vec<&str> = unescaped.split(['"', '“', '”']).collect();
    parts.len().is_multiple_of(2) || parts.iter().step_by(2).any(|outside| outside.contains("//"))
}

/// `opening` is the declaration's text up to the cursor.
fn wanted<'a>(before: &'a str, typed: &str, opening: &str) -> Wanted<'a> {
    use SymbolKind::{Band, Enum, Formula, Input, Item, Let, Parameter, Property, State, Table, Tag, Variant};
    let kinds = |kinds, words: &[&'a str]| Wanted { kinds, owner: None, words: words.to_vec() };
    let depth = opening.matches('{').count().saturating_sub(opening.matches('}').count());
    let words = |positions: &[Position]| keywords::at(positions).collect::<Vec<_>>();
    let declares = opening.split_whitespace().next().unwrap_or_default();
    let starts_entry = before.trim_end().is_empty() || before.trim_end().ends_with(['{', ';']);
    if let Some(of) = before.strip_suffix('.').filter(|of| !of.ends_with('.')) {
        return fields(of);
    }
    match last_word(before) {
        _ if typed.starts_with('#') => kinds(&[Tag], &[]),
        _ if before.is_empty() && depth == 0 => {
            kinds(&[], &[&words(&[Position::Declaration])[..], &["private"]].concat())
        }
        "roll" => kinds(&[Table], &[]),
        "opens" if declares == "item" => kinds(&[Table], &[]),
        "set" if declares == "state" => kinds(&[], &["of"]),
        "set" => kinds(&[State, Parameter], &[]),
        "distinct" => kinds(&[Tag], &["by", "in", "from"]),
        "in" if last_word(before.trim_end().trim_end_matches("in")) == "distinct" => kinds(&[State, Parameter], &[]),
        "holds" => kinds(&[Item, Tag, Parameter], &[]),
        "rolls" if declares == "assert" => kinds(&[], &["for"]),
        "for" if declares == "assert" => kinds(&[Item, Tag], &["each", "items"]),
        "each" if declares == "assert" => kinds(&[Tag], &["items"]),
        "mean" | "max" if declares == "assert" => kinds(&[Item, Tag], &["of", "rolls"]),
        "has" => kinds(&[Tag], &[]),
        "let" => Wanted::default(),
        "from" if declares == "assert" => kinds(&[Table, Tag], &[]),
        "from" => kinds(&[Tag, Item, Parameter], &["items"]),
        "of" | "never" | "always" | "obtainable" => kinds(&[Item, Tag], &["items"]),
        "assert" => kinds(&[], &words(&[Position::Claim])),
        "" if declares == "assert" && before.trim_end().ends_with('"') => kinds(&[], &words(&[Position::Claim])),
        "patch" => kinds(&[], &["table", "item", "formula", "band", "assert"]),
        "table" if declares == "patch" => kinds(&[Table, Tag], &[]),
        "item" if declares == "patch" => kinds(&[Item], &[]),
        word if word == declares && word != "require" && starts_declaration(word) => Wanted::default(),
        _ if matches!(declares, "input" | "state" | "property") && !before.contains('=') => kinds(
            &[Enum],
            match declares {
                "state" => &["bool", "set"],
                "property" => &["bool", "text"],
                _ => &["bool"],
            },
        ),
        _ if declares == "item" && depth == 0 => kinds(&[Tag], &["opens"]),
        _ if declares == "item" && !before.trim_end().ends_with('=') => kinds(&[Property], &[]),
        _ if starts_entry && depth == 1 && opening.starts_with("patch table") => kinds(&[], &words(&[Position::Edit])),
        _ if starts_entry || before.trim_end().ends_with(':') => kinds(
            &[Item, Let, Parameter, Formula, Band, Input, State, Variant, Property],
            &words(&[Position::Statement, Position::LineStart]),
        ),
        _ => kinds(&[Let, Parameter, Input, State, Formula, Band, Variant, Enum, Item], &words(&[Position::Inside])),
    }
}

/// What can follow `of` and a dot.
fn fields(of: &str) -> Wanted<'_> {
    if let Some((band, _)) = of.strip_suffix(']').and_then(|open| open.rsplit_once('[')) {
        return Wanted { kinds: &[SymbolKind::Column], owner: Some(last_word(band)), words: Vec::new() };
    }
    match last_word(of) {
        "rarity" => Wanted { words: vec!["weight"], ..Wanted::default() },
        "item" => Wanted { kinds: &[SymbolKind::Property], ..Wanted::default() },
        name => Wanted { kinds: &[SymbolKind::Variant], owner: Some(name), words: Vec::new() },
    }
}

fn symbols(index: &Index, wanted: &Wanted, cursor: Span) -> Vec<CompletionItem> {
    let is_visible = |symbol: &Symbol| match symbol.kind {
        SymbolKind::Let | SymbolKind::Parameter => symbol.extent.is_some_and(|scope| touches(scope, cursor)),
        _ => wanted.owner.is_none_or(|name| symbol.owner.is_some_and(|owner| &*index[owner].about.name == name)),
    };
    let item = |symbol: &Symbol| {
        let rank = wanted.kinds.iter().position(|&kind| kind == symbol.kind).filter(|_| is_visible(symbol))?;
        let plain = || format!("{} {}", symbol.kind.noun(), symbol.signature());
        Some(CompletionItem {
            detail: Some(symbol.about.label.clone().unwrap_or_else(plain)),
            documentation: symbol.about.doc.clone().map(Documentation::String),
            ..offer(symbol.typed(), icons(symbol.kind).1, rank)
        })
    };
    index.symbols.iter().filter_map(item).collect()
}

fn offer(label: String, kind: CompletionItemKind, rank: usize) -> CompletionItem {
    CompletionItem { sort_text: Some(format!("{rank}{label}")), kind: Some(kind), label, ..CompletionItem::default() }
}
