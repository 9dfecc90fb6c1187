//! Drops, the `with` blocks that run on them, and the limits that count them.

use std::rc::Rc;

use super::Walk;
use super::branches::Reach;
use crate::limits::COUNT;
use crate::model::{Expr, Lines, Reads};
use crate::prove::search::{Cell, Quantity, Store, Term, Trouble};

/// All that running `with` blocks on a drop depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Occasion {
    own: Option<usize>,
    item: Option<Term>,
    scope: u64,
    path: u64,
    store: Store,
}

fn address(lines: &Lines) -> usize {
    lines.as_ptr() as usize
}

impl<'a> Walk<'a> {
    pub(super) fn drop(&mut self, item: &Expr, count: &Expr, with: Option<&'a Lines>) {
        let item = self.value(item);
        let failures = self.found.failures.len();
        let amount = self.count(count, Quantity::Count);
        let terms = &mut self.symbols.terms;
        let (some, too_many) = (terms.is_positive(amount), terms.exceeds(amount, &COUNT.into()));
        self.symbols.risk(Trouble::CountTooLarge, count.span(), amount, too_many);
        self.settle();
        // A count with a mistake was surely meant to drop something.
        let some = if failures == self.found.failures.len() { some } else { Term::TRUE };
        let room = self.symbols.store.get(&Cell::Room).copied();
        let fits = room.map_or(Term::TRUE, |room| self.symbols.terms.is_positive(room));
        let kept = self.symbols.terms.and(some, fits);
        self.note_drop(item, kept);
        if with.is_some() || !self.pending.is_empty() {
            self.branch(some, |walk| walk.decorate(item, with, |_| {}));
        }
        if let Some(room) = room {
            let left = self.symbols.terms.subtract(room, some);
            self.keep(Cell::Room, left);
        }
    }

    fn note_drop(&mut self, item: Term, kept: Term) {
        for candidate in self.symbols.candidates(item) {
            if !self.found.drops.contains(&candidate) {
                let is_it = self.symbols.terms.is(item, &candidate.0.into());
                let dropped = self.symbols.terms.and(kept, is_it);
                if self.reach(dropped) != Reach::Never {
                    self.found.drops.insert(candidate);
                }
            }
        }
    }

    /// Runs a drop's own `with`, then those of the rolls around it. `prepare` runs before them.
    pub(super) fn decorate(&mut self, item: Term, own: Option<&'a Lines>, prepare: impl FnOnce(&mut Self)) {
        let blocks: Vec<_> = own.into_iter().chain(self.pending.iter().rev().copied()).collect();
        let model = self.context.model;
        let reads_drop = (blocks.iter())
            .any(|lines| self.reads.entry(address(lines)).or_insert_with(|| Reads::of_lines(model, lines)).drop);
        let (scope, store) = (self.scope, self.symbols.store.clone());
        let occasion = Occasion {
            own: own.map(address),
            item: reads_drop.then_some(item),
            scope,
            path: self.path.serial(),
            store: store.clone(),
        };
        if self.decorated.insert(occasion) {
            let pending = std::mem::take(&mut self.pending);
            self.symbols.item = Some(item);
            prepare(self);
            blocks.into_iter().for_each(|lines| self.block(lines));
            (self.symbols.item, self.symbols.store, self.scope, self.pending) = (None, store, scope, pending);
        }
    }

    pub(super) fn limit(&mut self, most: &Expr, body: &'a Lines) {
        let most = self.count(most, Quantity::Limit);
        let (before, outer) = (self.symbols.store.clone(), self.symbols.store.get(&Cell::Room).copied());
        let room = outer.map_or(most, |outer| self.symbols.terms.min(outer, most));
        self.keep(Cell::Room, room);
        self.block(body);
        let Some(outer) = outer else {
            Rc::make_mut(&mut self.symbols.store).remove(&Cell::Room);
            if self.is_current(&before) {
                self.symbols.store = before;
            }
            return;
        };
        // Room runs on below zero, but drops past the end do not reach the outer limit.
        let left = self.symbols.read(Cell::Room);
        let terms = &mut self.symbols.terms;
        let left = terms.max(left, Term::ZERO);
        let used = terms.subtract(room, left);
        let outer = terms.subtract(outer, used);
        self.keep(Cell::Room, outer);
    }
}
