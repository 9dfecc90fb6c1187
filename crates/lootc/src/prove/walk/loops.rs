//! Loops. Rounds that change nothing are alike; others are followed one by one while that is
//! affordable, and after that whatever they set may hold any value of its type.

use super::{Precision, Walk};
use crate::model::{Action, Domain, Expr, PropertyId, Reads, StateId};
use crate::number::Number;
use crate::prove::findings::Missed;
use crate::prove::search::{Cell, Quantity, Term};
use crate::source::Span;

/// How many rounds the usual care follows.
const USUAL_ROUNDS: u64 = 16;
/// Great care follows a loop of this many rounds to its end, and a longer one far enough to meet
/// most mistakes.
const MOST_ROUNDS: u64 = 10_000;
const OPENING_ROUNDS: u64 = 128;

/// Runs one round. Its number is None if it stands for all the rounds that were not followed.
pub(super) type Round<'w, 'a> = &'w mut dyn FnMut(&mut Walk<'a>, Option<u64>);

impl<'a> Walk<'a> {
    /// `inside` is where to say that no round is ever run.
    pub(super) fn repeat(
        &mut self,
        action: &Action,
        times: (&Expr, Quantity),
        inside: Option<Span>,
        round: Round<'_, 'a>,
    ) {
        let count = self.count(times.0, times.1);
        let context = self.context;
        let reads = std::cell::LazyCell::new(|| Reads::of_action(context.model, action));
        let sets = || !reads.sets_state.is_empty() || !reads.sets_properties.is_empty();
        let followed = match self.precision {
            Precision::Usual => USUAL_ROUNDS,
            Precision::Great if self.symbols.terms.values(count).most <= MOST_ROUNDS.into() => MOST_ROUNDS,
            Precision::Great => OPENING_ROUNDS,
        };
        let mut done = 0;
        loop {
            let exact = (done < followed && self.steps_left(0) > 0) || (done == 0 && !sets());
            if !exact && !sets() {
                // Only the room under a limit changes, and too much room loses no drop.
                return;
            }
            let test = self.symbols.terms.exceeds(count, &done.into());
            let after = self.branch(test, |walk| {
                if exact {
                    return walk.revisiting(done > 0, |walk| round(walk, Some(done)));
                }
                walk.cast_doubt();
                walk.forget(&reads);
                walk.revisiting(done > 0, |walk| round(walk, None));
                walk.forget(&reads);
            });
            if let (None, 0, Some(inside)) = (&after, done, inside) {
                self.note_reach(inside, false, |_| Missed::NoTimes(times.0.span()));
            }
            let Some(after) = after.filter(|after| !self.is_current(after)) else { return };
            self.join(test, &after);
            if !exact {
                return;
            }
            done += 1;
        }
    }

    /// A count of anything, checked.
    pub(super) fn count(&mut self, expr: &Expr, quantity: Quantity) -> Term {
        let value = self.symbols.lower(expr);
        let count = self.symbols.expect_count(value, quantity, expr.span());
        self.settle();
        count
    }

    fn forget(&mut self, reads: &Reads) {
        reads.sets_state.iter().for_each(|state| self.forget_state(*state));
        // Outside `with`, the properties that a loop sets belong to the drops that it makes.
        if self.symbols.item.is_some() {
            reads.sets_properties.iter().for_each(|property| self.forget_property(*property));
        }
    }

    fn forget_cell(&mut self, cell: Cell, Domain { least, most, .. }: Domain) {
        let value = self.symbols.blur(least.into(), most.into());
        self.symbols.write(cell, value);
    }

    pub(super) fn forget_state(&mut self, state: StateId) {
        self.forget_cell(Cell::State(state), self.context.model[state].domain);
    }

    pub(super) fn forget_property(&mut self, property: PropertyId) {
        self.forget_cell(Cell::Property(property), self.context.model[property].domain);
        let (had, coin) = (self.symbols.read(Cell::Has(property)), self.symbols.blur(Number::ZERO, Number::ONE));
        let gained = self.symbols.terms.is_positive(coin);
        let has = self.symbols.terms.or(had, gained);
        self.symbols.write(Cell::Has(property), has);
    }
}
