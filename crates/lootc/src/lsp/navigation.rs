//! From a name to its declaration and its uses.

use crate::source::Span;
use gen_lsp_types::DocumentHighlight;

use super::requests::Question;
use super::wire::{Answer, json};

fn declaration(question: &Question) -> Answer<Option<Span>> {
    Ok(question.mention()?.and_then(|mention| question.view.analysis.index[mention.symbol].about.span))
}

fn mentions(question: &Question) -> Answer<Vec<Span>> {
    let index = &question.view.analysis.index;
    Ok(question.mention()?.into_iter().flat_map(|mention| index.mentions_of(mention.symbol)).collect())
}

pub(super) fn definition(question: &Question) -> Answer {
    json(declaration(question)?.map(|span| question.view.places.location(span)))
}

pub(super) fn references(question: &Question) -> Answer {
    let left_out = declaration(question)?.filter(|_| question.params["context"]["includeDeclaration"] == false);
    let spans = mentions(question)?.into_iter().filter(|&span| Some(span) != left_out);
    json(spans.map(|span| question.view.places.location(span)).collect::<Vec<_>>())
}

pub(super) fn highlights(question: &Question) -> Answer {
    let spans = mentions(question)?.into_iter().filter(|span| span.file == question.file);
    json(
        spans.map(|span| DocumentHighlight { range: question.view.places.range(span), kind: None }).collect::<Vec<_>>(),
    )
}
