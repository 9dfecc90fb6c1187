//! Keeps each mistake once, however many times the template that holds it is used.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::SymbolId;
use crate::diagnostic::{Code, Diagnostic, Label};
use crate::source::Span;

/// The most uses that one message points at.
const SHOWN_USES: usize = 4;

/// A formula, band or table that is being put in place.
pub(super) struct Use {
    pub template: SymbolId,
    pub name: Arc<str>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Reporter {
    pub diagnostics: Vec<Diagnostic>,
    /// Outermost first.
    pub uses: Vec<Use>,
    /// Text that is no part of the rules is being read, only for the names in it.
    pub muted: bool,
    /// Names that were declared as two kinds of thing: what a use of one means is anyone's guess.
    pub clashing: FxHashSet<Arc<str>>,
    /// Where each mistake is in `diagnostics`, and whether it depends on how a template is used.
    seen: FxHashMap<(Code, Span), (usize, bool)>,
}

impl Reporter {
    /// Always None, to be returned in place of what had the mistake.
    pub(super) fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        if self.muted {
            return None;
        }
        let key = (diagnostic.code, diagnostic.primary.span);
        let (position, by_use) = *self.seen.entry(key).or_insert((self.diagnostics.len(), !self.uses.is_empty()));
        if position == self.diagnostics.len() {
            self.diagnostics.push(diagnostic);
        }
        let related = &mut self.diagnostics[position].related;
        for used in self.uses.first().into_iter().chain(self.uses.last()).filter(|_| by_use) {
            let label = Label { span: used.span, text: format!("when `{}` is used here", used.name) };
            if related.len() < SHOWN_USES && !related.contains(&label) && used.span != key.1 {
                related.push(label);
            }
        }
        None
    }

    /// Drops all that was reported so far.
    pub(super) fn forget(&mut self) {
        self.diagnostics.clear();
        self.seen.clear();
    }

    /// Whether a report of this mistake would change nothing.
    pub(super) fn would_ignore(&self, code: Code, span: Span) -> bool {
        self.muted || self.seen.contains_key(&(code, span))
    }
}
