//! Finds the walk of a rolled table that can stand for one `roll` of it.

use std::sync::Arc;

use super::Walk;
use crate::model::{TableId, TableOrigin};
use crate::prove::context::{Narrowed, Use};
use crate::prove::findings::Findings;
use crate::prove::search::{Memory, Term};
use crate::source::Span;

/// One `roll`, and the walk of its table that comes closest to it.
pub(super) struct Call {
    pub span: Span,
    pub arguments: Vec<Term>,
    /// The inputs and state that the table reads, then the members of its sets.
    pub read: Vec<Term>,
    /// They may be anything here that they can be when the engine rolls.
    pub is_free: bool,
    pub case: Use,
    pub own: Arc<Findings>,
    /// Following it could show no failure that is not reported anyway.
    pub is_safe: bool,
}

impl Walk<'_> {
    pub(super) fn call(&mut self, id: TableId, arguments: Vec<Term>, span: Span) -> Call {
        let (context, table) = (self.context, &self.context.model[id]);
        let variables = &table.reads.variables;
        let mut read: Vec<_> = variables.iter().map(|variable| self.symbols.variable(*variable)).collect();
        let mut untouched =
            variables.iter().zip(&read).all(|(variable, term)| self.symbols.initial(*variable) == *term);
        for set in &table.reads.sets {
            untouched &= self.symbols.store.keys().all(|cell| cell.memory() != Some(Memory::Set(*set)));
            read.extend(self.symbols.members_now(*set));
        }
        self.symbols.terms.steps += read.len() as u64;
        let bearing = self.path.bearing_on(&mut self.symbols, &read);
        let is_free = untouched && bearing.iter().all(|condition| self.allowed.binary_search(condition).is_ok());
        let case = Use { blockable: self.may_be_blocked(), ..Use::general(id) };
        let own = context.findings(&case);
        // A public table's failures are reported whoever rolls it.
        let is_safe = own.is_clean() || (table.public && !context.findings(&Use::general(id)).is_clean());
        let mut call = Call { span, arguments, read, is_free, case, own, is_safe };
        if !call.is_safe && !call.arguments.is_empty() {
            self.narrow(&mut call, false);
        }
        if !call.is_safe && !is_free && self.steps_left(0) < call.own.steps {
            self.narrow(&mut call, true);
        }
        call
    }

    /// Turns to a walk over just these arguments, and perhaps just the inputs and state that can get
    /// here. Other rolls that are alike share it.
    fn narrow(&mut self, call: &mut Call, variables_too: bool) {
        let id = call.case.table;
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.narrowed(*argument)).collect();
        let mut variables = Vec::new();
        for (variable, term) in self.context.model[id].reads.variables.iter().zip(&call.read).filter(|_| variables_too)
        {
            let (values, initial) = (self.narrowed(*term), self.symbols.initial(*variable));
            variables.extend((values != *self.symbols.terms.values(initial)).then_some((*variable, values)));
        }
        if !self.context.is_spent() && (!variables.is_empty() || arguments != self.context.hulls[id.index()]) {
            call.case.narrowed = Some(Arc::new(Narrowed { arguments, variables }));
            call.own = self.context.findings(&call.case);
            call.is_safe = call.own.is_clean();
        }
    }

    /// Makes the findings of the table's own walk count here too.
    pub(super) fn adopt(&mut self, call: &Call) {
        let table = &self.context.model[call.case.table];
        if matches!(table.origin, TableOrigin::PickFrom(_)) && !call.own.is_clean() {
            let outer = self.rolled_at.replace((table, call.span));
            for failure in &call.own.failures {
                self.fail(failure.trouble.clone(), failure.span, failure.example.clone());
            }
            self.rolled_at = outer;
        } else if !self.found.adopted.contains_key(&call.case) {
            self.found.adopted.insert(call.case.clone(), self.outermost_roll.unwrap_or(self.line));
            self.found.inherits_failure |= !call.own.is_clean();
            self.found.steps_with_rolls = self.found.steps_with_rolls.saturating_add(call.own.steps_with_rolls);
        }
    }

    /// The drops of a `pick from` are noted by its inputs and state as well as by its arguments.
    pub(super) fn telling_terms(&self, call: &Call) -> Vec<Term> {
        let table = &self.context.model[call.case.table];
        let variables = if matches!(table.origin, TableOrigin::PickFrom(_)) { table.reads.variables.len() } else { 0 };
        [&call.arguments[..], &call.read[..variables]].concat()
    }

    pub(super) fn note_call(&mut self, call: &Call, kept: Term) {
        self.note_roll(&call.case, &self.telling_terms(call), kept);
    }
}
