//! Why an entry does not fit the grammar, in a designer's words.

use super::codes;
use super::layout::Entry;
use super::node::{Failure, Rule};
use super::reader::Reader;
use crate::diagnostic::Diagnostic;

pub fn explain(reader: &Reader, entry: &Entry, _rule: Rule, failure: &Failure) -> Diagnostic {
    let _ = &failure.expected;
    let found = reader.scanned.own_tokens(entry).find(|&index| reader.scanned.tokens[index].end as usize > failure.at);
    Diagnostic::new(codes::SYNTAX, reader.token_span(found.unwrap_or(entry.tokens.end - 1)), "this line cannot be read")
}
