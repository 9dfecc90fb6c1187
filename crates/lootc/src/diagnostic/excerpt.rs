//! The part of a file that a message shows. The renderer reads all the text that it is handed,
//! so it is never handed much.

use std::ops::Range;

use annotate_snippets::{Origin, Snippet};

use crate::source::{Files, Span};

/// Bytes on each side of the place that a message points at.
const MARGIN: usize = 4_096;
/// Bytes before that place, where its line is too long to show.
const MARGIN_IN_A_LINE: usize = 40;

pub(super) struct Excerpt<'a> {
    files: &'a Files,
    focus: Span,
    shown: Span,
    /// The renderer would count columns from the wrong place.
    starts_mid_line: bool,
}

impl<'a> Excerpt<'a> {
    pub(super) fn around(focus: Span, files: &'a Files) -> Self {
        let text = &*files.get(focus.file).text;
        let at = text.floor_char_boundary(focus.start as usize);
        let earliest = text.floor_char_boundary(at.saturating_sub(MARGIN));
        let line_start = if earliest == 0 { Some(0) } else { text[earliest..at].find('\n').map(|n| earliest + n + 1) };
        let start = line_start.unwrap_or_else(|| text.floor_char_boundary(at - MARGIN_IN_A_LINE));
        let latest = text.ceil_char_boundary(at + MARGIN);
        let line_end = text[at..latest].rfind('\n').filter(|_| latest < text.len());
        let end = line_end.map_or(latest, |n| at + n + 1);
        Self { files, focus, shown: Span::new(focus.file, start..end), starts_mid_line: line_start.is_none() }
    }

    pub(super) fn holds(&self, span: Span) -> bool {
        span == self.focus || (span.file == self.shown.file && self.shown.range().contains(&(span.start as usize)))
    }

    /// As much of `span` as is shown. The renderer panics on a range outside the text or inside a character.
    pub(super) fn range_of(&self, span: Span) -> Range<usize> {
        let text = self.files.text(self.shown);
        let [start, end] = [span.start, span.end].map(|offset| offset.saturating_sub(self.shown.start) as usize);
        let start = text.floor_char_boundary(start);
        start..text.ceil_char_boundary(end).max(start)
    }

    /// The heading, where the snippet cannot have its own.
    pub(super) fn origin(&self) -> Option<Origin<'a>> {
        let (line, column) = self.files.position(self.focus);
        self.starts_mid_line.then(|| Origin::path(self.path()).line(line).char_column(column))
    }

    pub(super) fn snippet<T: Clone>(&self) -> Snippet<'a, T> {
        let snippet = Snippet::source(self.files.text(self.shown)).line_start(self.files.position(self.shown).0);
        snippet.path((!self.starts_mid_line).then(|| self.path()))
    }

    fn path(&self) -> &'a str {
        &self.files.get(self.focus.file).path
    }
}
