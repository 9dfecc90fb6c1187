//! Taking a branch, and joining branches again.

use std::rc::Rc;

use super::Walk;
use crate::prove::findings::Missed;
use crate::prove::search::{Cell, Origin, STEPS, Solution, Store, Term};
use crate::source::Span;

/// For one question about reach, and for all of them beyond the allowance.
const REACH_STEPS: u64 = STEPS / 50;
const ALL_REACH_STEPS: u64 = STEPS / 4;
/// A cell's value is blurred once its history is deeper than this.
const DEEPEST_HISTORY: u32 = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Never,
    Maybe,
    Surely,
}

impl Walk<'_> {
    /// Whether some roll that gets here meets `test`.
    pub(super) fn reach(&mut self, test: Term) -> Reach {
        let steps = self.steps_left(ALL_REACH_STEPS).min(REACH_STEPS);
        match test {
            Term::TRUE => Reach::Surely,
            Term::FALSE => Reach::Never,
            _ if steps == 0 => Reach::Maybe,
            _ => match self.path.ask(&mut self.symbols, test, steps) {
                (Solution::Impossible, _) => Reach::Never,
                (Solution::Possible(_), asked) if !self.path.is_blurred(&mut self.symbols, asked) => Reach::Surely,
                _ => Reach::Maybe,
            },
        }
    }

    /// Adds `test` to the path, unless it cannot hold.
    pub(super) fn enter(&mut self, test: Term) -> bool {
        let reach = self.reach(test);
        if reach != Reach::Never {
            self.path.assume(&self.symbols, test, reach == Reach::Surely);
        }
        reach != Reach::Never
    }

    /// Makes the rest of this branch one that perhaps no roll takes.
    pub(super) fn cast_doubt(&mut self) {
        self.found.blurred = true;
        let test = self.symbols.guess();
        self.path.assume(&self.symbols, test, false);
    }

    /// Runs `work` where `test` holds, and gives the store that it leaves, without keeping it.
    /// None if it cannot hold.
    pub(super) fn branch(&mut self, test: Term, work: impl FnOnce(&mut Self)) -> Option<Store> {
        let (mark, line) = (self.path.mark(), self.line);
        self.enter(test).then(|| {
            let before = self.symbols.store.clone();
            work(self);
            self.path.back_to(mark);
            self.line = line;
            std::mem::replace(&mut self.symbols.store, before)
        })
    }

    /// Records whether `place` was reached, and if not, why.
    pub(super) fn note_reach(&mut self, place: Span, reached: bool, why: impl FnOnce(&mut Self) -> Missed) {
        if reached {
            self.found.reached.insert(place);
        } else if !self.found.reached.contains(&place) && !self.found.missed.contains_key(&place) {
            let why = why(self);
            self.found.missed.insert(place, why);
        }
    }

    pub(super) fn is_current(&self, store: &Store) -> bool {
        Rc::ptr_eq(store, &self.symbols.store) || *store == self.symbols.store
    }

    /// The store becomes `then` where `test` holds, and stays as it is elsewhere.
    pub(super) fn join(&mut self, test: Term, then: &Store) {
        if self.is_current(then) {
            return;
        }
        let mut cells: Vec<_> = then.keys().chain(self.symbols.store.keys()).copied().collect();
        self.symbols.terms.steps += cells.len() as u64;
        cells.sort_unstable();
        cells.dedup();
        for cell in cells {
            let (old, new) = (self.symbols.read(cell), then.get(&cell).copied());
            let new = new.unwrap_or_else(|| self.symbols.unwritten(cell));
            if new != old {
                let value = match cell {
                    Cell::Version(_) => self.symbols.terms.max(new, old),
                    _ => self.symbols.terms.choice(test, new, old),
                };
                self.keep(cell, value);
            }
        }
    }

    /// Like `join`, for a line or row that is taken by luck if `may`, and always if `must`.
    pub(super) fn join_by_luck(&mut self, (may, must): (Term, Term), span: Span, then: &Store) {
        if !self.is_current(then) {
            let taken = self.symbols.coin(may, must, |taken| Origin::Luck { span, taken });
            self.join(taken, then);
        }
    }

    pub(super) fn keep(&mut self, cell: Cell, mut value: Term) {
        if self.symbols.terms.depth(value) > DEEPEST_HISTORY {
            self.found.blurred = true;
            let values = self.symbols.terms.values(value).clone();
            value = self.symbols.blur(values.least, values.most);
        }
        let terms = &mut self.symbols.terms;
        let value = if cell.is_condition() { terms.is_positive(value) } else { terms.held(value) };
        self.symbols.write(cell, value);
    }
}
