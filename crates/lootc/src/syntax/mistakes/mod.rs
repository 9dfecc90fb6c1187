//! Why an entry does not fit the grammar, in a designer's words.
//!
//! Each hint knows one slip that people make. If none applies, `expected` says what could have stood there.

mod characters;
mod collections;
mod declarations;
mod expected;
mod lines;

use super::layout::Entry;
use super::node::{Failure, Rule};
use super::reader::Reader;
use super::scan::Kind;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;

type Hint = fn(&Stuck) -> Option<Diagnostic>;

/// An entry, and the token at which the grammar gave up.
struct Stuck<'a> {
    reader: &'a Reader<'a>,
    entry: &'a Entry,
    rule: Rule,
    expected: &'a [Rule],
    /// The entry's own tokens. The methods take positions in this list.
    tokens: Vec<usize>,
    /// One past the last token if the entry ended too soon.
    at: usize,
}

pub(super) fn explain(reader: &Reader, entry: &Entry, rule: Rule, failure: &Failure) -> Diagnostic {
    let tokens: Vec<usize> = reader.scanned.own_tokens(entry).collect();
    let at = tokens.partition_point(|&index| reader.scanned.tokens[index].end as usize <= failure.at);
    let stuck = Stuck { reader, entry, rule, expected: &failure.expected, tokens, at };
    let mut hints = [lines::EARLY_HINTS, characters::HINTS, collections::HINTS, declarations::HINTS, lines::HINTS]
        .into_iter()
        .flatten();
    hints.find_map(|hint| hint(&stuck)).unwrap_or_else(|| expected::explain(&stuck))
}

impl Stuck<'_> {
    /// Nothing outside the entry.
    fn word(&self, position: usize) -> &str {
        self.tokens.get(position).map_or("", |&index| self.reader.scanned.word(index))
    }

    fn kind(&self, position: usize) -> Option<Kind> {
        self.reader.scanned.kind(*self.tokens.get(position)?)
    }

    /// Past the last token, the end of the entry.
    fn span(&self, position: usize) -> Span {
        let end = || end_of(self.reader.entry_span(self.entry));
        self.tokens.get(position).map_or_else(end, |&index| self.reader.token_span(index))
    }

    fn found(&self) -> &str {
        self.word(self.at)
    }

    /// The position before the one where it stuck, which may be outside the entry.
    fn before(&self) -> usize {
        self.at.wrapping_sub(1)
    }

    fn find(&self, word: &str) -> Option<usize> {
        (0..self.tokens.len()).find(|&position| self.word(position) == word)
    }

    /// Whether a token follows the one before with no space.
    fn is_joined(&self, position: usize) -> bool {
        (1..self.tokens.len()).contains(&position) && self.span(position - 1).end == self.span(position).start
    }

    fn wants(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn is_line(&self) -> bool {
        matches!(self.rule, Rule::line_entry | Rule::odds_line_entry | Rule::line_arm_entry)
    }

    /// The position of a line's action.
    fn action(&self) -> usize {
        self.find(":").map_or(0, |colon| colon + 1)
    }

    fn source(&self, span: Span) -> &str {
        self.reader.source(span)
    }

    fn error(&self, position: usize, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(codes::SYNTAX, self.span(position), title)
    }

    /// An error whose fix is to write `replacement` in place of `span`.
    fn respell(&self, span: Span, title: impl Into<String>, replacement: &str) -> Diagnostic {
        Diagnostic::new(codes::SYNTAX, span, title).fix(
            format!("write `{}`", short(replacement.trim())),
            span,
            replacement,
        )
    }
}

fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

/// A designer's text, cut to fit in a title.
fn short(text: &str) -> String {
    let cut = text.floor_char_boundary(40);
    text[..cut].replace(char::is_control, " ") + if cut < text.len() { "…" } else { "" }
}
