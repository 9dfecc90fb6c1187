//! Renames a thing everywhere, unless that would change what the rules mean.

use crate::pipeline::{Analysis, Goal};
use crate::resolve::{Mention, Symbol, SymbolKind};
use crate::source::Span;
use crate::syntax::ast::DeclarationKind;
use crate::syntax::{self, continues_word, is_name};

use super::requests::Question;
use super::revision::Source;
use super::wire::{self, Answer, Refusal, json};
use crate::query::names;

fn target(question: &Question) -> Answer<Mention> {
    let mention = question.mention()?.ok_or_else(|| Refusal::because("there is no name here to rename"))?;
    let symbol = &question.view.analysis.index[mention.symbol];
    if symbol.built_in {
        return Err(Refusal::because(format!("`{}` is part of the language", symbol.shown())));
    }
    Ok(mention)
}

pub(super) fn prepare(question: &Question) -> Answer {
    json(question.view.places.range(target(question)?.span))
}

pub(super) fn rename(question: &Question) -> Answer {
    let (analysis, id) = (question.view.analysis, target(question)?.symbol);
    let renamed = renamed(&analysis.index[id], &wire::read::<String>(&question.params["newName"])?)?;
    let spans: Vec<Span> = analysis.index.mentions_of(id).collect();
    if let Some(place) = unread_use(analysis, &analysis.index[id].about.name) {
        return Err(Refusal::because(format!(
            "mend the mistake at {} first: it may hide a use",
            analysis.files.place(place)
        )));
    }
    let typed = renamed.typed();
    let trial = question.revision.with(edited(question, &spans, &typed));
    let (before, after) = (question.revision.with(question.revision.files.clone()), trial.analysis(Goal::Names));
    let errors = |analysis: &Analysis| analysis.diagnostics.iter().filter(|found| found.is_error()).count();
    // The first mention has not moved, since nothing before it in its file changed.
    let uses = after.index.at(spans[0].file, spans[0].start).map(|first| after.index.mentions_of(first.symbol).count());
    if errors(after) > errors(before.analysis(Goal::Names)) || uses != Some(spans.len()) {
        return Err(Refusal::because(format!(
            "`{}` would be taken for something else with that name",
            renamed.shown()
        )));
    }
    json(question.view.places.replace(&spans, &typed))
}

/// The new name may come with or without its `#` and backticks.
fn renamed(symbol: &Symbol, typed: &str) -> Answer<Symbol> {
    let bare = typed.trim().strip_prefix('#').filter(|_| symbol.kind == SymbolKind::Tag).unwrap_or(typed.trim());
    let name = names::name(bare);
    if !is_name(&name) {
        let limit = syntax::limits::NAME_BYTES;
        return Err(Refusal::because(format!("a name has 1 to {limit} bytes, and no backtick or control character")));
    }
    let mut renamed = symbol.clone();
    renamed.about.name = name.into();
    Ok(renamed)
}

/// A line or a declaration that could not be read, and that holds the name.
fn unread_use(analysis: &Analysis, name: &str) -> Option<Span> {
    let mistakes = analysis.diagnostics.iter().filter(|found| crate::diagnostic::codes::ALL.contains(&found.code));
    let lines = mistakes.map(|mistake| {
        let (span, text) = (mistake.primary.span, &analysis.files.get(mistake.primary.span.file).text);
        let (before, after) = text.split_at(span.start as usize);
        Span::new(
            span.file,
            before.rfind('\n').map_or(0, |end| end + 1)..before.len() + after.find('\n').unwrap_or(after.len()),
        )
    });
    let declarations = analysis.trees.iter().flat_map(|tree| &tree.declarations);
    let invalid =
        declarations.filter(|found| matches!(found.kind, DeclarationKind::Invalid { .. })).map(|found| found.span);
    let is_known = |span: Span, at: usize| analysis.index.at(span.file, span.start + at as u32).is_some();
    lines.chain(invalid).find(|&span| {
        let text = analysis.files.text(span);
        let stands_alone =
            |at: usize| !text[..at].ends_with(continues_word) && !text[at + name.len()..].starts_with(continues_word);
        text.match_indices(name).any(|(at, _)| stands_alone(at) && !is_known(span, at))
    })
}

fn edited(question: &Question, spans: &[Span], typed: &str) -> Vec<Source> {
    let places = &question.view.places;
    let mut files = question.revision.files.clone();
    for spans in spans.chunk_by(|one, next| one.file == next.file) {
        let (old, mut text, mut done) = (places.text(spans[0].file), String::new(), 0);
        for span in spans {
            text.extend([&old[done..span.start as usize], typed]);
            done = span.end as usize;
        }
        text.push_str(&old[done..]);
        for file in files.iter_mut().filter(|file| file.uri == *places.uri(spans[0].file)) {
            *file = Source::typed(file.uri.clone(), file.layer, &text);
        }
    }
    files
}
