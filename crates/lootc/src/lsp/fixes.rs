//! Edits that the server offers: quick fixes, and formatting.

use crate::source::Span;
use gen_lsp_types::{CodeAction, CodeActionKind, TextEdit};

use super::diagnostics::convert;
use super::places::touches;
use super::requests::Question;
use super::wire::{Answer, json};

pub(super) fn quick_fixes(question: &Question) -> Answer {
    let (places, selection) = (&question.view.places, question.selection()?);
    let mut actions = Vec::new();
    for diagnostic in question.view.analysis.diagnostics.iter().filter(|found| touches(found.primary.span, selection)) {
        actions.extend(diagnostic.fixes.iter().map(|fix| {
            let shows_its_text = fix.replacement.trim().is_empty() || fix.title.contains(fix.replacement.trim());
            CodeAction {
                title: if shows_its_text {
                    fix.title.clone()
                } else {
                    format!("{}: {}", fix.title, fix.replacement.trim())
                },
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![convert(diagnostic, places)]),
                is_preferred: Some(diagnostic.fixes.len() == 1),
                edit: Some(places.replace(&[fix.span], &fix.replacement)),
                ..CodeAction::default()
            }
        }));
    }
    json(actions)
}

/// No edit for text with syntax errors, which the editor shows already.
pub(super) fn format(question: &Question) -> Answer {
    let text = question.text();
    let formatted = crate::format::format(question.file, text).ok().filter(|formatted| formatted != text);
    let range = question.view.places.range(Span::new(question.file, 0..text.len()));
    json(Vec::from_iter(formatted.map(|new_text| TextEdit { range, new_text })))
}
