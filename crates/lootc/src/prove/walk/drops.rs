//! Drops and their parts, and the `with` blocks that run on them.

use std::collections::BTreeMap;

use super::Walk;
use super::branches::Reach;
use crate::limits::COUNT;
use crate::model::{Expr, Lines, Reads};
use crate::prove::haul::Role;
use crate::prove::search::{Cell, Parts, Quantity, Rolled, Store, Term, Trouble};

/// All that running `with` blocks on a drop depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Occasion {
    own: Option<usize>,
    item: Option<Term>,
    kept: Option<Term>,
    scope: u64,
    path: u64,
    store: Store,
}

fn address(lines: &Lines) -> usize {
    lines.as_ptr() as usize
}

impl<'a> Walk<'a> {
    pub(super) fn drop(&mut self, item: &Expr, count: &Expr, with: Option<&'a Lines>) {
        let (item, some) = (self.value(item), self.is_some(count));
        let fits = self.has_room();
        let kept = self.symbols.terms.and(some, fits);
        self.note_item(Role::Drop, item, kept);
        if with.is_some() || !self.pending.is_empty() {
            self.branch(some, |walk| walk.decorate((item, kept), with, None));
        }
        self.pass_on(Some(item), some);
    }

    pub(super) fn add_part(&mut self, item: &Expr, count: &Expr, with: Option<&'a Lines>) {
        let (item, some) = (self.value(item), self.is_some(count));
        let kept = self.symbols.terms.and(some, self.is_kept);
        self.note_item(Role::Part, item, kept);
        if with.is_some() || self.symbols.parts.is_some() {
            self.branch(some, |walk| walk.decorate_part(item, with));
        }
        self.pass_on(Some(item), some);
    }

    /// Checks a count, and says when it is above 0.
    fn is_some(&mut self, count: &Expr) -> Term {
        let failures = self.found.failures.len();
        let amount = self.count(count, Quantity::Count);
        let terms = &mut self.symbols.terms;
        let (some, too_many) = (terms.is_positive(amount), terms.exceeds(amount, &COUNT.into()));
        self.symbols.risk(Trouble::CountTooLarge, count.span(), amount, too_many);
        self.settle();
        // A count with a mistake was surely meant to drop something.
        if failures == self.found.failures.len() { some } else { Term::TRUE }
    }

    fn decorate_part(&mut self, item: Term, with: Option<&'a Lines>) {
        let is_asked_for = self.symbols.parts.is_some();
        let (outer, enclosures) = (self.symbols.take_up(item), std::mem::take(&mut self.enclosures));
        with.into_iter().for_each(|lines| self.block(lines));
        let mut rolled = BTreeMap::new();
        for (cell, value) in self.symbols.store.clone().iter().filter(|_| is_asked_for) {
            let Cell::Property(property) = *cell else { continue };
            let has = self.symbols.read(Cell::Has(property));
            let lacks = self.symbols.terms.not(has);
            let values = self.symbols.terms.values(*value).clone();
            rolled.insert(property, Rolled { values, is_always_set: self.reach(lacks) == Reach::Never });
        }
        self.symbols.put_down(outer);
        self.enclosures = enclosures;
        let candidates = self.symbols.candidates(item);
        if let Some(parts) = &mut self.symbols.parts {
            candidates.into_iter().for_each(|candidate| parts.add(candidate, rolled.clone()));
        }
    }

    /// Runs a drop's own `with`, then those of the rolls around it. `prepare` stands for an own
    /// `with` that was not followed.
    pub(super) fn decorate(
        &mut self,
        (item, kept): (Term, Term),
        own: Option<&'a Lines>,
        prepare: Option<&dyn Fn(&mut Self)>,
    ) {
        let blocks: Vec<_> = own.into_iter().chain(self.pending.iter().rev().copied()).collect();
        let (mut reads_drop, mut reads_parts, mut adds_parts) = (false, false, false);
        for lines in &blocks {
            let reads = self.reads.entry(address(lines)).or_insert_with(|| Reads::of_lines(self.context.model, lines));
            reads_drop |= reads.drop;
            reads_parts |= reads.parts;
            adds_parts |= reads.adds_parts;
        }
        let occasion = Occasion {
            own: own.map(address),
            item: reads_drop.then_some(item),
            kept: adds_parts.then_some(kept),
            scope: self.scope,
            path: self.path.serial(),
            store: self.symbols.store.clone(),
        };
        if self.decorated.insert(occasion) {
            let (scope, outer) = (self.scope, self.symbols.take_up(item));
            let around = (std::mem::take(&mut self.pending), std::mem::take(&mut self.enclosures));
            (self.symbols.parts, self.is_kept) = (reads_parts.then(Parts::default), kept);
            prepare.inspect(|prepare| prepare(self));
            blocks.into_iter().for_each(|lines| self.block(lines));
            self.symbols.put_down(outer);
            (self.scope, (self.pending, self.enclosures)) = (scope, around);
        }
    }
}
