//! Spans as the editor knows them.

use std::cell::OnceCell;
use std::collections::HashMap;

use crate::source::{FileId, Files, Span};
use gen_lsp_types::{Location, Position, Range, TextEdit, Uri, WorkspaceEdit};

use super::positions::Positions;

pub(super) struct Places<'a> {
    files: &'a Files,
    each: Vec<(Uri, OnceCell<Positions>)>,
}

impl<'a> Places<'a> {
    pub(super) fn new(files: &'a Files, uri_of: impl Fn(&str) -> Uri) -> Self {
        Self { files, each: files.iter().map(|(_, file)| (uri_of(&file.path), OnceCell::new())).collect() }
    }

    pub(super) fn file(&self, uri: &Uri) -> Option<FileId> {
        self.each.iter().position(|(known, _)| known == uri).map(|index| FileId(index as u32))
    }

    pub(super) fn uri(&self, file: FileId) -> &Uri {
        &self.each[file.0 as usize].0
    }

    pub(super) fn text(&self, file: FileId) -> &'a str {
        &self.files.get(file).text
    }

    fn positions(&self, file: FileId) -> &Positions {
        self.each[file.0 as usize].1.get_or_init(|| Positions::of(self.text(file)))
    }

    pub(super) fn range(&self, span: Span) -> Range {
        self.positions(span.file).range(span.range())
    }

    pub(super) fn location(&self, span: Span) -> Location {
        Location { uri: self.uri(span.file).clone(), range: self.range(span) }
    }

    pub(super) fn span(&self, file: FileId, range: Range) -> Span {
        Span::new(file, self.positions(file).bytes(self.text(file), range))
    }

    /// An empty span.
    pub(super) fn cursor(&self, file: FileId, position: Position) -> Span {
        self.span(file, Range { start: position, end: position })
    }

    /// Writes `text` in place of each span.
    pub(super) fn replace(&self, spans: &[Span], text: &str) -> WorkspaceEdit {
        let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
        for &span in spans {
            let edit = TextEdit { range: self.range(span), new_text: text.to_owned() };
            changes.entry(self.uri(span.file).clone()).or_default().push(edit);
        }
        WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
    }
}

/// Whether two spans overlap or meet.
pub(super) fn touches(one: Span, other: Span) -> bool {
    one.file == other.file && one.start <= other.end && other.start <= one.end
}
