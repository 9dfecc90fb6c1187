//! Rolled tables. What holds of a table in all its cases is known from its own walk, so it is
//! followed again only where the place that rolls it makes a difference.

use std::collections::btree_map::Entry;

use super::{Precision, Walk};
use crate::model::{Lines, TableId};
use crate::prove::findings::Findings;
use crate::prove::search::{Cell, STEPS, Term, Trouble};

/// All that following a table depends on, if it sets no state and is under no limit.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Occasion {
    table: TableId,
    /// The values that it reads, then the conditions that bear on them.
    terms: Vec<Term>,
    /// Under a `with`, which can read anything: the scope and the path.
    with: Option<(u64, u64)>,
}

impl<'a> Walk<'a> {
    pub(super) fn rolling(&mut self, with: Option<&'a Lines>, work: impl FnOnce(&mut Self)) {
        let outermost = self.outermost_roll;
        self.outermost_roll.get_or_insert(self.line);
        self.pending.extend(with);
        self.new_scope(with.is_some());
        work(self);
        self.new_scope(with.is_some());
        self.pending.truncate(self.pending.len() - usize::from(with.is_some()));
        self.outermost_roll = outermost;
    }

    pub(super) fn roll(&mut self, id: TableId) {
        let (table, Some(own)) = (&self.context.model[id], &self.context.findings[id.index()]) else { return };
        // A public table's failures are reported whoever rolls it.
        let safe = own.is_clean() || table.public;
        let passive = table.reads.sets_state.is_empty() && !self.symbols.store.contains_key(&Cell::Room);
        if passive && self.is_nothing_new(id, own, safe) {
            return;
        }
        let too_costly = self.steps_left(0) < own.steps || (own.blurred && self.precision == Precision::Usual);
        let left = match self.precision {
            Precision::Great => self.steps_left(0),
            Precision::Usual if own.failures.iter().any(|failure| matches!(failure.trouble, Trouble::Unfollowed)) => 0,
            Precision::Usual => self.steps_left(STEPS / 16),
        };
        if safe && too_costly {
            self.estimate(id, own);
        } else if left == 0 {
            self.give_up(Trouble::Unfollowed, self.outermost_roll.unwrap_or(self.line));
            self.estimate(id, own);
        } else {
            self.revisiting(true, |walk| walk.block(&table.body));
        }
    }

    /// Whether following the table can be skipped without loss.
    fn is_nothing_new(&mut self, id: TableId, own: &Findings, safe: bool) -> bool {
        let variables = &self.context.model[id].reads.variables;
        let mut terms: Vec<_> = variables.iter().map(|variable| self.symbols.variable(*variable)).collect();
        let untouched = variables.iter().zip(&terms).all(|(variable, term)| self.symbols.initial(*variable) == *term);
        let bearing = self.path.bearing_on(&mut self.symbols, &terms);
        self.symbols.terms.steps += terms.len() as u64;
        if self.pending.is_empty() {
            let free = untouched && bearing.iter().all(|condition| self.allowed.binary_search(condition).is_ok());
            if free && (safe || (own.is_decided() && self.path.is_sure())) {
                self.adopt(id, own);
                return true;
            }
            if safe && self.has_seen_all_of(id) {
                return true;
            }
        }
        terms.extend(bearing);
        let with = (!self.pending.is_empty()).then(|| {
            terms.extend(self.symbols.store.values());
            (self.scope, self.path.serial())
        });
        let occasion = Occasion { table: id, terms, with };
        // A visit on a path that perhaps no roll takes cannot stand for one on another path.
        if with.is_some() || self.path.is_sure() {
            !self.rolled.insert(occasion)
        } else {
            self.rolled.contains(&occasion)
        }
    }

    fn adopt(&mut self, id: TableId, own: &Findings) {
        if let Entry::Vacant(entry) = self.found.adopted.entry(id) {
            entry.insert(self.outermost_roll.unwrap_or(self.line));
            self.found.drops.extend(&own.drops);
            self.found.inherits_failure |= !own.is_clean();
        }
    }

    /// Whether earlier rolls of the table have between them reached all that it can reach.
    fn has_seen_all_of(&mut self, id: TableId) -> bool {
        let Some(own) = &self.context.findings[id.index()] else { return true };
        if self.found.adopted.contains_key(&id) {
            return true;
        }
        let steps = &mut self.symbols.terms.steps;
        let seen = own.reached.iter().inspect(|_| *steps += 1).all(|place| self.found.reached.contains(place))
            && own.drops.is_subset(&self.found.drops)
            && own.adopted.keys().all(|inner| self.has_seen_all_of(*inner));
        if seen {
            self.adopt(id, own);
        }
        seen
    }

    /// Takes it that the table may do here whatever it can do anywhere.
    fn estimate(&mut self, id: TableId, own: &Findings) {
        let table = &self.context.model[id];
        self.found.blurred = true;
        if own.is_clean() || table.public {
            self.adopt(id, own);
        } else {
            self.found.drops.extend(&own.drops);
        }
        table.reads.sets_state.iter().for_each(|state| self.forget_state(*state));
        if self.pending.is_empty() {
            return;
        }
        self.branch(Term::TRUE, |walk| {
            walk.cast_doubt();
            for item in &own.drops {
                let item = walk.symbols.terms.constant(item.0);
                let rolled = &table.reads.sets_properties;
                walk.decorate(item, None, |walk| rolled.iter().for_each(|property| walk.forget_property(*property)));
            }
        });
    }
}
