//! Follows one table through all its cases at once.
//!
//! Values are terms, and the conditions on the way to a line are its path. Where branches meet
//! again, each cell that they changed becomes a choice between them, so nothing is lost.

mod branches;
mod drops;
mod hazards;
mod lines;
mod loops;
mod picks;
mod rolls;

use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Findings, Mistake};
use super::path::Path;
use super::search::{STEPS, Symbols, Term};
use crate::model::{ItemId, Lines, Model, Reads, TableId};
use crate::source::Span;

/// How closely loops and rolled tables are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    Usual,
    /// For a table that the usual care left in doubt.
    Great,
}

/// What all walks share.
pub(super) struct Context<'a> {
    pub model: &'a Model,
    /// Which `require`s can be assumed.
    pub requires: Vec<bool>,
    /// Of each table that has been walked, as if the engine rolled it.
    pub findings: Vec<Option<Findings>>,
    /// Mistakes that a public table already failed to rule out. They are not tried again.
    pub given_up: FxHashSet<Mistake>,
}

pub(super) struct Walk<'a> {
    context: &'a Context<'a>,
    precision: Precision,
    pub symbols: Symbols<'a>,
    path: Path,
    /// The conditions that come from `require`s, sorted.
    allowed: Vec<Term>,
    found: Findings,
    /// The positions of each mistake among the failures.
    mistakes: FxHashMap<Mistake, Vec<usize>>,
    /// Steps that may be spent on following things exactly. It grows with each line that is new.
    allowance: u64,
    /// How many later rounds of loops, and rolled tables, it is inside.
    revisits: u32,
    line: Span,
    outermost_roll: Option<Span>,
    /// The item whose row of a `pick from` it is in.
    candidate: Option<ItemId>,
    /// The `with` blocks of the rolls around this line, outermost first.
    pending: Vec<&'a Lines>,
    /// Changes whenever a `let` or a `with` comes into force.
    scope: u64,
    serials: u32,
    decorated: FxHashSet<drops::Occasion>,
    rolled: FxHashSet<rolls::Occasion>,
    /// By the address of a block.
    reads: FxHashMap<usize, Reads>,
}

/// Added to the allowance for each new line or row.
const STEPS_PER_LINE: u64 = 400;

impl<'a> Walk<'a> {
    /// Under the `require`s at these positions. `start` is where failures are until a line begins.
    pub(super) fn new(context: &'a Context<'a>, precision: Precision, requires: Vec<usize>, start: Span) -> Self {
        let mut symbols = Symbols::new(context.model);
        let allowed = symbols.allowed(requires);
        let mut path = Path::default();
        path.assume(&symbols, allowed, true);
        Self {
            context,
            precision,
            allowed: symbols.terms.conjuncts(allowed),
            symbols,
            path,
            found: Findings::default(),
            mistakes: FxHashMap::default(),
            allowance: if precision == Precision::Usual { STEPS / 64 } else { STEPS },
            revisits: 0,
            line: start,
            outermost_roll: None,
            candidate: None,
            pending: Vec::new(),
            scope: 0,
            serials: 0,
            decorated: FxHashSet::default(),
            rolled: FxHashSet::default(),
            reads: FxHashMap::default(),
        }
    }

    pub(super) fn table(context: &'a Context<'a>, precision: Precision, id: TableId) -> Findings {
        let table = &context.model[id];
        let Some(first) = table.body.first() else { return Findings::default() };
        let mut requires = context.model.needs(table.reads.inputs()).requires;
        requires.retain(|position| context.requires[*position]);
        let mut walk = Self::new(context, precision, requires, first.span);
        walk.block(&table.body);
        walk.finish()
    }

    pub(super) fn finish(self) -> Findings {
        Findings { steps: self.symbols.terms.steps, ..self.found }
    }

    /// What is left of the allowance, were it `extra` more.
    fn steps_left(&self, extra: u64) -> u64 {
        (self.allowance + extra).saturating_sub(self.symbols.terms.steps)
    }

    fn begin(&mut self, line: Span) {
        self.line = line;
        self.symbols.terms.steps += 4;
        if self.revisits == 0 {
            self.allowance += STEPS_PER_LINE;
        }
    }

    fn new_scope(&mut self, changed: bool) {
        if changed {
            self.serials += 1;
            self.scope = self.serials.into();
        }
    }

    fn revisiting<T>(&mut self, again: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        self.revisits += u32::from(again);
        let result = work(self);
        self.revisits -= u32::from(again);
        result
    }
}
