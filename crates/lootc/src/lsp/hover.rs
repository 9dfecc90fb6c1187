//! What a name stands for: its declaration and, for a table or an item, its odds.

use crate::pipeline::{Analysis, Goal};
use crate::query::glance;
use crate::resolve::{Symbol, SymbolKind};
use crate::syntax::quote_label;
use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use super::requests::Question;
use super::wire::{Answer, json};

/// Of a declaration's text.
const MOST_LINES: usize = 12;
const MOST_BYTES: usize = 1_000;

pub(super) fn hover(question: &Question) -> Answer {
    let Some(mention) = question.mention()? else { return json(()) };
    let symbol = &question.view.analysis.index[mention.symbol];
    let proved = || question.revision.analysis(Goal::Proofs);
    let figures = match symbol.kind {
        SymbolKind::Table => Some(glance::of_table(proved(), &symbol.about.name)),
        SymbolKind::Item => glance::of_item(proved(), &symbol.about.name),
        SymbolKind::Tag => glance::of_tag(&question.view.analysis.model, &symbol.about.name),
        _ => None,
    };
    let mut value = fenced("loot", &declaration(question.view.analysis, symbol));
    value.extend(figures.map(|figures| fenced("text", &figures)));
    let contents = Contents::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value });
    json(Hover { contents, range: Some(question.view.places.range(mention.span)) })
}

/// In a fence that nothing inside can close, so that no label or comment is taken for Markdown.
fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|found| found != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

fn declaration(analysis: &Analysis, symbol: &Symbol) -> String {
    let doc = symbol.about.doc.iter().flat_map(|doc| doc.lines()).map(|line| format!("/// {line}\n"));
    let written = symbol.extent.map(|extent| analysis.files.text(extent));
    let heading = match (symbol.kind, written) {
        (SymbolKind::Item, Some(text)) if text.split('{').next().is_some_and(|names| !names.contains(',')) => cut(text),
        (SymbolKind::Enum | SymbolKind::Property | SymbolKind::Band, Some(text)) => cut(text),
        (SymbolKind::Input | SymbolKind::State | SymbolKind::Formula, Some(text)) => cut(text),
        _ => summary(analysis, symbol),
    };
    doc.chain([heading]).collect()
}

fn summary(analysis: &Analysis, symbol: &Symbol) -> String {
    let owner = symbol.owner.map(|owner| format!("{}.", analysis.index[owner].typed())).unwrap_or_default();
    let name = if symbol.parameters.is_empty() { symbol.typed() } else { symbol.signature() };
    let label = symbol.about.label.as_deref().map(|label| format!(" {}", quote_label(label))).unwrap_or_default();
    format!("{} {owner}{name}{label}", symbol.kind.noun().trim_matches('`'))
}

fn cut(text: &str) -> String {
    let lines: usize = text.split_inclusive('\n').take(MOST_LINES).map(str::len).sum();
    let end = text.floor_char_boundary(lines.min(MOST_BYTES));
    format!("{}{}", &text[..end], if end < text.len() { "…" } else { "" })
}
