//! The outline of a file, and the search for a name in all of them.

use std::collections::BTreeMap;

use crate::pipeline::Goal;
use crate::resolve::{Symbol, SymbolId, SymbolKind};
use crate::source::Span;
use crate::syntax::ast::DeclarationKind;
use gen_lsp_types as lsp;

use super::places::Places;
use super::requests::Question;
use super::wire::{Answer, json};
use super::workspace::Workspace;

/// More than anyone scrolls through. The editor asks again as the query grows.
const MOST_FOUND: usize = 1_000;

/// Its icons in an outline and in a list of completions.
pub(super) fn icons(kind: SymbolKind) -> (lsp::SymbolKind, lsp::CompletionItemKind) {
    use lsp::{CompletionItemKind as Offered, SymbolKind as Listed};
    match kind {
        SymbolKind::Item => (Listed::Constant, Offered::Constant),
        SymbolKind::Table => (Listed::Class, Offered::Class),
        SymbolKind::Tag => (Listed::Key, Offered::Reference),
        SymbolKind::Property => (Listed::Property, Offered::Property),
        SymbolKind::Enum => (Listed::Enum, Offered::Enum),
        SymbolKind::Variant => (Listed::EnumMember, Offered::EnumMember),
        SymbolKind::Formula => (Listed::Function, Offered::Function),
        SymbolKind::Band => (Listed::Struct, Offered::Struct),
        SymbolKind::Column => (Listed::Field, Offered::Field),
        SymbolKind::Input | SymbolKind::State | SymbolKind::Parameter | SymbolKind::Let => {
            (Listed::Variable, Offered::Variable)
        }
    }
}

/// Whether `name` holds the letters of `query` in order, whatever their case.
pub(super) fn suits(name: &str, query: &str) -> bool {
    let mut letters = name.chars().flat_map(char::to_lowercase);
    query.chars().flat_map(char::to_lowercase).all(|wanted| letters.any(|letter| letter == wanted))
}

/// Where a symbol that belongs in a list is declared.
fn listed_at(symbol: &Symbol) -> Option<Span> {
    symbol.about.span.filter(|_| !matches!(symbol.kind, SymbolKind::Parameter | SymbolKind::Let))
}

fn entry(places: &Places, name: String, kind: lsp::SymbolKind, selection: Span, whole: Span) -> lsp::DocumentSymbol {
    let holds_name = whole.file == selection.file && whole.start <= selection.start && selection.end <= whole.end;
    let (range, selection_range) = (places.range(if holds_name { whole } else { selection }), places.range(selection));
    lsp::DocumentSymbol::new(name, None, kind, None, None, range, selection_range, None)
}

pub(super) fn in_document(question: &Question) -> Answer {
    let (analysis, places) = (question.view.analysis, &question.view.places);
    let mut by_owner: BTreeMap<Option<SymbolId>, Vec<(SymbolId, lsp::DocumentSymbol)>> = BTreeMap::new();
    for (id, symbol) in analysis.index.symbols() {
        if let Some(name) = listed_at(symbol).filter(|name| name.file == question.file) {
            let listed = entry(places, symbol.signature(), icons(symbol.kind).0, name, symbol.extent.unwrap_or(name));
            by_owner
                .entry(symbol.owner)
                .or_default()
                .push((id, lsp::DocumentSymbol { detail: symbol.about.label.clone(), ..listed }));
        }
    }
    let mut outline = Vec::new();
    for (id, listed) in by_owner.remove(&None).unwrap_or_default() {
        let children = by_owner.remove(&Some(id)).map(|inner| inner.into_iter().map(|(_, child)| child).collect());
        outline.push(lsp::DocumentSymbol { children, ..listed });
    }
    for declaration in analysis.trees.iter().filter(|tree| tree.id == question.file).flat_map(|tree| &tree.declarations)
    {
        let heading = match &declaration.kind {
            DeclarationKind::Assert(crate::syntax::ast::Assertion { name: Some(name), .. }) => {
                declaration.span.to(name.span)
            }
            DeclarationKind::Assert(_) | DeclarationKind::Patch(_) => declaration.span,
            _ => continue,
        };
        let words = analysis.files.text(heading).split(['{', '\n']).next().unwrap_or_default().trim();
        outline.push(entry(places, words.to_owned(), lsp::SymbolKind::Event, heading, declaration.span));
    }
    outline.sort_by_key(|listed| (listed.selection_range.start.line, listed.selection_range.start.character));
    json(outline)
}

pub(super) fn in_workspace(workspace: &mut Workspace, query: &str) -> Answer {
    let mut found = Vec::new();
    for project in workspace.projects() {
        let revision = workspace.revision(&project);
        let view = revision.view(Goal::Names);
        let suited = view.analysis.index.symbols.iter().filter(|symbol| suits(&symbol.shown(), query));
        found.extend(suited.filter_map(|symbol| {
            Some((symbol.shown(), icons(symbol.kind).0, view.places.location(listed_at(symbol)?)))
        }));
    }
    found.sort_by(|one, other| (one.0.len(), &one.0).cmp(&(other.0.len(), &other.0)));
    found.dedup();
    let listed = |(name, kind, location)| serde_json::json!({ "name": name, "kind": kind, "location": location });
    json(found.into_iter().take(MOST_FOUND).map(listed).collect::<Vec<_>>())
}
