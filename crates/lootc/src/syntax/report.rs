//! One file's mistakes, up to the limit.

use std::ops::Range;

use super::limits;
use crate::diagnostic::codes;
use crate::diagnostic::{Code, Diagnostic};
use crate::source::{FileId, Span};

pub(super) struct Report {
    file: FileId,
    found: Vec<Diagnostic>,
}

impl Report {
    pub(super) fn new(file: FileId) -> Self {
        Self { file, found: Vec::new() }
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        Span::new(self.file, range)
    }

    pub(super) fn error(&self, code: Code, range: Range<usize>, title: impl Into<String>) -> Diagnostic {
        Diagnostic::new(code, self.span(range), title)
    }

    pub(super) fn add(&mut self, mistake: Diagnostic) {
        if self.found.len() < limits::MISTAKES {
            self.found.push(mistake);
        } else if !self.is_full() {
            let title = format!("this file has more than {} mistakes, so the rest was not read", limits::MISTAKES);
            let last = Diagnostic::new(codes::TEXT_LIMIT, mistake.primary.span, title);
            self.found.push(last.help("mend the ones above, or check that this really is a `.loot` file"));
        }
    }

    pub(super) fn count(&self) -> usize {
        self.found.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.found.len() > limits::MISTAKES
    }

    pub(super) fn finish(mut self, diagnostics: &mut Vec<Diagnostic>) {
        self.found.sort_by_key(|mistake| mistake.primary.span);
        diagnostics.append(&mut self.found);
    }
}
