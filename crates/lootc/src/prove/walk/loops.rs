//! Loops. Rounds that change nothing are alike; others are followed one by one while that is
//! affordable, and after that whatever they set may hold any value of its type.

use super::{Precision, Walk};
use crate::model::{Action, Domain, Expr, PropertyId, Reads};
use crate::number::Number;
use crate::prove::findings::Missed;
use crate::prove::search::{Cell, Memory, Quantity, Term};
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
        (times, quantity): (&Expr, Quantity),
        inside: Option<Span>,
        round: Round<'_, 'a>,
    ) {
        let count = self.count(times, quantity);
        self.rounds(action, count, inside.map(|inside| (inside, times.span())), round);
    }

    /// `inside` comes with the place of the count.
    pub(super) fn rounds(&mut self, action: &Action, count: Term, inside: Option<(Span, Span)>, round: Round<'_, 'a>) {
        let is_watched = self.is_watched();
        let context = self.context;
        let reads = std::cell::LazyCell::new(|| Reads::of_action(context.model, action));
        let sets = || {
            is_watched
                || reads.changes_state()
                || !reads.sets_properties.is_empty()
                || (reads.parts && reads.adds_parts)
        };
        let growth = |walk: &Self| walk.symbols.parts.as_ref().map(|parts| parts.growth);
        let followed = match self.precision {
            Precision::Usual => USUAL_ROUNDS,
            Precision::Great if self.symbols.terms.values(count).most <= MOST_ROUNDS.into() => MOST_ROUNDS,
            Precision::Great => OPENING_ROUNDS,
        };
        let mut done = 0;
        loop {
            let exact = (done < followed && self.steps_left(0) > 0)
                || (done == 0 && (!sets() || self.symbols.terms.values(count).most <= Number::ONE));
            if !exact && !sets() {
                // Only the room under a limit changes, and too much room loses no drop.
                return;
            }
            let test = self.symbols.terms.exceeds(count, &done.into());
            let parts_before = growth(self);
            let after = self.branch(test, |walk| {
                if exact {
                    return walk.revisiting(done > 0, |walk| round(walk, Some(done)));
                }
                walk.cast_doubt();
                // A round may ask for the parts that another adds.
                let mut known = None;
                while known.replace(growth(walk)) != Some(growth(walk)) {
                    walk.forget(&reads);
                    walk.revisiting(done > 0, |walk| round(walk, None));
                }
                walk.forget(&reads);
            });
            if let (None, 0, Some((inside, times))) = (&after, done, inside) {
                self.note_reach(inside, false, |_| Missed::NoTimes(times));
            }
            let has_new_parts = growth(self) != parts_before && reads.parts;
            let Some(after) = after.filter(|after| has_new_parts || !self.is_current(after)) else { return };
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
        self.forget_state(reads);
        self.pass_on_unseen(0);
        // Outside `with`, the properties that a loop sets belong to the drops that it makes.
        if self.symbols.item.is_some() {
            reads.sets_properties.iter().for_each(|property| self.forget_property(*property));
        }
    }

    fn forget_cell(&mut self, cell: Cell, Domain { least, most, .. }: Domain) {
        let value = self.symbols.blur(least.into(), most.into());
        self.symbols.write(cell, value);
    }

    pub(super) fn forget_state(&mut self, reads: &Reads) {
        for state in &reads.sets_state {
            self.forget_cell(Cell::State(*state), self.context.model[*state].domain);
        }
        for set in &reads.changes_sets {
            self.symbols.empty(*set);
            self.symbols.make_vague(Memory::Set(*set));
        }
    }

    pub(super) fn forget_property(&mut self, property: PropertyId) {
        self.forget_cell(Cell::Property(property), self.context.model[property].domain);
        let (had, gained) = (self.symbols.read(Cell::Has(property)), self.symbols.guess());
        let has = self.symbols.terms.or(had, gained);
        self.symbols.write(Cell::Has(property), has);
    }
}
