//! Follows one table through all its cases at once.
//!
//! Values are terms, and the conditions on the way to a line are its path. Where branches meet
//! again, each cell that they changed becomes a choice between them, so nothing is lost.

mod branches;
mod calls;
mod drops;
mod enclosures;
mod hauls;
mod hazards;
mod lines;
mod loops;
mod picks;
mod rolls;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::enclosures::Enclosure;
use super::conditional::{Conditional, Gifts};
use super::context::{Context, Use};
use super::findings::{Findings, Mistake};
use super::path::Path;
use super::search::{STEPS, Symbols, Term, Unknown};
use crate::model::{ItemId, Lines, Reads, Table, TableOrigin, Variable};
use crate::source::Span;

/// How closely loops and rolled tables are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Precision {
    Usual,
    /// For a table that the usual care left in doubt.
    Great,
}

/// An argument that has more than one value, at its position.
struct Parameter {
    position: usize,
    unknown: Unknown,
    term: Term,
}

pub(super) struct Walk<'a> {
    context: &'a Context<'a>,
    precision: Precision,
    pub symbols: Symbols<'a>,
    path: Path,
    /// The conditions that come from `require`s, sorted.
    allowed: Vec<Term>,
    found: Findings,
    parameters: Vec<Parameter>,
    /// What drops only for some arguments, by its condition.
    clauses: IndexMap<Term, Gifts>,
    /// The positions of each mistake among the failures.
    mistakes: FxHashMap<Mistake, Vec<usize>>,
    /// Steps that may be spent on following things exactly. It grows with each line that is new.
    allowance: u64,
    /// How many later rounds of loops, and rolled tables, it is inside.
    revisits: u32,
    line: Span,
    outermost_roll: Option<Span>,
    /// The innermost table that is being followed, and the `roll` that leads into it.
    rolled_at: Option<(&'a Table, Span)>,
    copied_lines: u64,
    /// The blocks that watch the drops made here, outermost first.
    enclosures: Vec<Enclosure<'a>>,
    /// Inside `with`: when no `limit` cuts the drop.
    is_kept: Term,
    in_long_pick: bool,
    /// The item whose row of a `pick from` it is in.
    candidate: Option<ItemId>,
    /// The `with` blocks of the rolls around this line, outermost first.
    pending: Vec<&'a Lines>,
    /// Changes whenever a `let` or a `with` comes into force.
    scope: u64,
    serials: u32,
    decorated: FxHashSet<drops::Occasion>,
    rolled: FxHashSet<rolls::Occasion>,
    seen_whole: FxHashSet<Use>,
    /// The addresses of the `distinct` blocks that have been checked for running out.
    checked_blocks: FxHashSet<usize>,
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
            found: Findings { is_exact: true, ..Findings::default() },
            parameters: Vec::new(),
            clauses: IndexMap::new(),
            rolled_at: None,
            copied_lines: 0,
            enclosures: Vec::new(),
            is_kept: Term::TRUE,
            in_long_pick: false,
            seen_whole: FxHashSet::default(),
            checked_blocks: FxHashSet::default(),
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

    pub(super) fn table(context: &'a Context<'a>, precision: Precision, case: &Use) -> Findings {
        let table = &context.model[case.table];
        let Some(first) = table.body.first() else { return Findings::default() };
        let mut requires = context.model.needs(table.reads.inputs()).requires;
        requires.retain(|position| context.requires[*position]);
        let mut walk = Self::new(context, precision, requires, first.span);
        walk.take_on(table, case);
        walk.block(&table.body);
        walk.finish()
    }

    fn take_on(&mut self, table: &Table, case: &Use) {
        let (arguments, variables) = match &case.narrowed {
            Some(narrowed) => (&narrowed.arguments, &narrowed.variables[..]),
            None => (&self.context.hulls[case.table.index()], &[][..]),
        };
        self.symbols.bind_parameters(&table.parameters, arguments);
        for (variable, values) in variables {
            let term = self.symbols.initial(*variable);
            let within = self.symbols.terms.is_within(term, &values.least, Some(&values.most));
            self.path.assume(&self.symbols, within, false);
        }
        self.enclosures.extend(case.blockable.then_some(Enclosure::Unseen));
        self.found.is_exact =
            !case.blockable && variables.is_empty() && arguments.iter().all(|values| values.single().is_some());
        let is_pick = matches!(table.origin, TableOrigin::PickFrom(_));
        let read = table.reads.variables.iter().copied().filter(|_| is_pick);
        for (position, variable) in table.parameters.iter().copied().map(Variable::Local).chain(read).enumerate() {
            let term = self.symbols.variable(variable);
            self.parameters.extend(self.symbols.terms.as_unknown(term).map(|unknown| Parameter {
                position,
                unknown,
                term,
            }));
        }
    }

    pub(super) fn finish(mut self) -> Findings {
        let steps = self.symbols.terms.steps;
        let parameters: Vec<_> = self.parameters.iter().map(|it| (it.position, it.unknown)).collect();
        let conditional = (!self.clauses.is_empty())
            .then(|| Conditional::new(&mut self.symbols.terms, &parameters, self.clauses.into_iter()));
        Findings {
            steps,
            steps_with_rolls: self.found.steps_with_rolls.saturating_add(steps),
            conditional,
            ..self.found
        }
    }

    /// A walk over more cases than its uses have is of no more help once it has failed.
    fn is_lost(&self) -> bool {
        !self.found.is_exact && !self.found.is_clean()
    }

    /// What is left of the allowance, were it `extra` more.
    fn steps_left(&self, extra: u64) -> u64 {
        (self.allowance + extra).saturating_sub(self.symbols.terms.steps)
    }

    fn begin(&mut self, line: Span) {
        self.line = line;
        self.symbols.terms.steps += 4;
        self.found.lines += 1;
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
