//! Keeps each mistake once, however many times the template that holds it is used.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::SymbolId;
use crate::diagnostic::{Code, Diagnostic, Label, codes};
use crate::source::Span;

/// The most uses that one message points at.
const SHOWN_USES: usize = 4;

/// The mistakes that may go away once a parameter is known to be a constant, or a literal 0.
const MENDED_BY_CONSTANTS: [Code; 6] = [
    codes::NOT_CONSTANT,
    codes::NOT_A_CHANCE,
    codes::MIXED_NUMBERS,
    codes::MIXED_ODDS,
    codes::MISPLACED,
    codes::MISPLACED_DRAW,
];

/// A try at resolving a table without the values of its arguments.
#[derive(Default)]
pub(super) struct Attempt {
    needs_constants: bool,
    /// By position among the diagnostics.
    mistakes: Vec<usize>,
}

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
    /// The innermost one.
    attempt: Option<Attempt>,
}

impl Reporter {
    /// Always None, to be returned in place of what had the mistake.
    pub(super) fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        if self.muted {
            return None;
        }
        let key = (diagnostic.code, diagnostic.primary.span);
        if let Some(attempt) = &mut self.attempt
            && MENDED_BY_CONSTANTS.contains(&key.0)
            && self.seen.get(&key).is_none_or(|(_, by_use)| *by_use)
        {
            attempt.needs_constants = true;
            return None;
        }
        let (position, by_use) = *self.seen.entry(key).or_insert((self.diagnostics.len(), !self.uses.is_empty()));
        if position == self.diagnostics.len() {
            self.diagnostics.push(diagnostic);
        }
        if by_use {
            self.blame_uses(position);
        }
        None
    }

    /// Makes a diagnostic point at the uses that are being resolved.
    pub(super) fn blame_uses(&mut self, position: usize) {
        let Diagnostic { primary, related, .. } = &mut self.diagnostics[position];
        for used in self.uses.first().into_iter().chain(self.uses.last()) {
            let label = Label { span: used.span, text: format!("when `{}` is used here", used.name) };
            if related.len() < SHOWN_USES && !related.contains(&label) && used.span != primary.span {
                related.push(label);
            }
        }
        if let Some(attempt) = self.attempt.as_mut().filter(|_| related.len() < SHOWN_USES) {
            attempt.mistakes.push(position);
        }
    }

    /// Holds back what constant arguments could mend. It gives the attempt that this one is inside.
    pub(super) fn begin_attempt(&mut self) -> Option<Attempt> {
        self.attempt.replace(Attempt::default())
    }

    /// The mistakes that depend on the use, or None if one was held back.
    pub(super) fn end_attempt(&mut self, outer: Option<Attempt>) -> Option<Vec<usize>> {
        let mut attempt = std::mem::replace(&mut self.attempt, outer).filter(|it| !it.needs_constants)?;
        attempt.mistakes.sort_unstable();
        attempt.mistakes.dedup();
        Some(attempt.mistakes)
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
