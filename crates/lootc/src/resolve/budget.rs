//! Bounds the work of putting templates in place, which can grow exponentially with the text.

use super::Resolver;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::EXPANDED_DEPTH;
use crate::source::Span;

/// The lines and operations that formulas, bands, tables and `pick from` may add to one declaration.
pub(super) const EXPANSION: usize = 1_000_000;
/// The same, for a whole rule set.
pub(super) const TOTAL_EXPANSION: usize = 5_000_000;

#[derive(Default)]
pub(super) struct Budget {
    /// By the declaration that is being resolved.
    spent: usize,
    total: usize,
    depth: u32,
}

impl Budget {
    pub(super) fn start_declaration(&mut self) {
        self.spent = 0;
    }

    /// Whether so much has been copied that even small tables had better be shared.
    pub(super) fn is_running_low(&self) -> bool {
        self.spent > EXPANSION / 2 || self.total > TOTAL_EXPANSION / 2
    }

    fn is_exhausted(&self) -> bool {
        self.spent > EXPANSION || self.total > TOTAL_EXPANSION
    }
}

impl Resolver<'_> {
    /// Resolves one line or operation, one level down.
    pub(super) fn step<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        // What is written out costs nothing: the size of the text bounds it.
        if !self.reporter.uses.is_empty() {
            self.spend(1, span)?;
        }
        if self.budget.depth >= EXPANDED_DEPTH {
            return self.too_deep(span);
        }
        self.budget.depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        result
    }

    /// Resolves a shared table, which has a budget of its own, in the middle of its first use.
    pub(super) fn as_declaration<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        if self.budget.is_exhausted() {
            return work(self);
        }
        let spent = std::mem::take(&mut self.budget.spent);
        let result = work(self);
        self.budget.spent = spent;
        result
    }

    /// Counts `size` new lines and operations.
    pub(super) fn spend(&mut self, size: usize, span: Span) -> Option<()> {
        self.charge(size, size, span)
    }

    /// Counts parts that are shared with another use. Later stages walk them, but they take no memory.
    pub(super) fn spend_shared(&mut self, size: usize, span: Span) -> Option<()> {
        self.charge(size, if self.frame.on_trial { 0 } else { size / 8 }, span)
    }

    /// Counts operations that were evaluated and left nothing behind.
    pub(super) fn spend_time(&mut self, operations: usize, span: Span) -> Option<()> {
        self.charge(0, operations / 6, span)
    }

    fn charge(&mut self, size: usize, total: usize, span: Span) -> Option<()> {
        if self.budget.is_exhausted() {
            return None;
        }
        self.budget.spent = self.budget.spent.saturating_add(size);
        self.budget.total = self.budget.total.saturating_add(total);
        if !self.budget.is_exhausted() {
            return Some(());
        }
        let (whole, limit) = if self.budget.spent > EXPANSION {
            ("one declaration", EXPANSION)
        } else {
            ("a rule set", TOTAL_EXPANSION)
        };
        self.refuse(span, |span| {
            Diagnostic::new(codes::EXPANSION_LIMIT, span, "this grows too large once it is written out in full")
                .note(format!("formulas, bands, tables with parameters and `pick from` may add {} million parts to {whole}", limit / 1_000_000))
                .help("work a repeated value out once, with `let` or a parameter, or move repeated lines to a table with no parameters")
        })
    }

    pub(super) fn too_deep<T>(&mut self, span: Span) -> Option<T> {
        self.refuse(span, |span| {
            Diagnostic::new(codes::EXPANSION_LIMIT, span, "this is nested too deeply once it is written out in full")
                .note(format!("lines, rolled tables and formulas may lie {EXPANDED_DEPTH} levels inside one another"))
                .help("shorten the chain: a `match`, a band or a `first` can hold many cases at one level")
        })
    }

    /// Blames the outermost use, and gives up on its template so that other uses cost nothing.
    fn refuse<T>(&mut self, span: Span, diagnostic: impl FnOnce(Span) -> Diagnostic) -> Option<T> {
        let uses = std::mem::take(&mut self.reporter.uses);
        self.broken.extend(uses.first().map(|outermost| outermost.template));
        self.reporter.report::<()>(diagnostic(uses.first().map_or(span, |outermost| outermost.span)));
        self.reporter.uses = uses;
        None
    }
}
