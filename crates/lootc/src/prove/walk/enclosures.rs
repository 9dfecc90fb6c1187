//! The blocks that watch the drops made inside them: `limit`, `try` and `distinct`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Walk;
use super::branches::Reach;
use crate::model::{Action, Distinct, Expr, Lines, Reads};
use crate::number::Number;
use crate::prove::findings::{Doubt, Missed};
use crate::prove::search::{Cell, Memory, Quantity, Recall, Term};

/// A drop of more possible items than this, or one made among more cells, leaves a memory vague.
const TRACKED_ITEMS: usize = 32;
const TRACKED_CELLS: usize = 96;

#[derive(Clone, Copy)]
pub(super) enum Enclosure<'a> {
    /// With the cell that says how many more drops it keeps.
    Limit(Cell),
    /// With the cell that says whether it has made a drop.
    Try(Cell),
    Distinct(Memory, &'a Distinct),
    /// Whatever `distinct` blocks are around the table that is being walked.
    Unseen,
}

impl<'a> Walk<'a> {
    /// Runs `work` inside a block, and then removes the cells that were the block's own.
    fn enclosed(&mut self, enclosure: Enclosure<'a>, is_own: impl Fn(&Cell) -> bool, work: impl FnOnce(&mut Self)) {
        let before = self.symbols.store.clone();
        self.enclosures.push(enclosure);
        work(self);
        self.enclosures.pop();
        if self.symbols.store.keys().any(&is_own) {
            Rc::make_mut(&mut self.symbols.store).retain(|cell, _| !is_own(cell));
        }
        if self.is_current(&before) {
            self.symbols.store = before;
        }
    }

    pub(super) fn limit(&mut self, most: &Expr, body: &'a Lines) {
        let (most, room) = (self.count(most, Quantity::Limit), Cell::Room(self.enclosures.len() as u32));
        let work = |walk: &mut Self| {
            walk.keep(room, most);
            walk.block(body);
        };
        self.enclosed(Enclosure::Limit(room), |cell| *cell == room, work);
    }

    pub(super) fn attempt(&mut self, action: &Action, times: &Expr, body: &'a Lines, otherwise: Option<&'a Lines>) {
        let (line, made) = (self.line, Cell::Made(self.enclosures.len() as u32));
        let mut count = self.count(times, Quantity::Tries);
        // Unless it leaves state behind, a round that fails leads to one just like it.
        if !Reads::of_lines(self.context.model, body).changes_state() {
            count = self.symbols.terms.min(count, Term::ONE);
        }
        let (mut failed, mut always_drops) = (Term::TRUE, None);
        let mut round = |walk: &mut Self, round: Option<u64>| {
            let goes_on = walk.lacks(made);
            let after = walk.branch(goes_on, |walk| {
                walk.block(body);
                let fails = walk.lacks(made);
                always_drops.get_or_insert_with(|| round.is_some() && walk.reach(fails) == Reach::Never);
            });
            after.inspect(|after| walk.join(goes_on, after));
        };
        let work = |walk: &mut Self| {
            let inside = body.first().map(|line| (line.span, times.span()));
            walk.rounds(action, count, inside, &mut round);
            failed = walk.lacks(made);
        };
        self.enclosed(Enclosure::Try(made), |cell| *cell == made, work);
        if let Some(always_drops) = always_drops {
            self.found.suspect(line, always_drops.then_some(Doubt::TryNeverFails));
        }
        let Some(lines) = otherwise else { return };
        match (self.branch(failed, |walk| walk.block(lines)), lines.first()) {
            (Some(after), _) => self.join(failed, &after),
            (None, Some(first)) if always_drops != Some(true) => {
                self.note_reach(first.span, false, |_| Missed::SomeRoundDrops)
            }
            (None, _) => {}
        }
    }

    fn lacks(&mut self, cell: Cell) -> Term {
        let has = self.symbols.read(cell);
        self.symbols.terms.not(has)
    }

    pub(super) fn distinct(&mut self, distinct: &'a Distinct) {
        self.serials += 1;
        let own = Memory::Block(self.serials);
        let enclosure = Enclosure::Distinct(distinct.set.map_or(own, Memory::Set), distinct);
        self.enclosed(enclosure, |cell| cell.memory() == Some(own), |walk| walk.block(&distinct.body));
        if self.checked_blocks.insert(std::ptr::from_ref(distinct) as usize) {
            self.found.suspect(distinct.span, self.shortage(distinct));
        }
    }

    /// Whether the lines that can drop nothing else ask for more classes than they have between them.
    fn shortage(&self, distinct: &Distinct) -> Option<Doubt> {
        let (mut wanted, mut classes) = (0u64, BTreeSet::new());
        for line in distinct.body.iter() {
            let (fewest, mut items) = (self.context.fewest_of_lines(std::slice::from_ref(line)), BTreeSet::new());
            if fewest > 0
                && self.context.named_drops(&line.action, &mut items)
                && let Some(own) = items.iter().map(|item| distinct.class(*item)).collect::<Option<Vec<_>>>()
            {
                wanted = wanted.saturating_add(fewest);
                classes.extend(own);
            }
        }
        let there = classes.len() as u64;
        (wanted > there && there > 0).then_some(Doubt::BlockRunsOut { wanted, there })
    }

    pub(super) fn may_be_blocked(&self) -> bool {
        self.enclosures.iter().any(|enclosure| matches!(enclosure, Enclosure::Distinct(..) | Enclosure::Unseen))
    }

    /// Whether what happens later can depend on the drops made here.
    pub(super) fn is_watched(&self) -> bool {
        self.enclosures.iter().any(|enclosure| matches!(enclosure, Enclosure::Distinct(..) | Enclosure::Try(_)))
    }

    /// When a line or row whose condition is `passes` is passed over, since its item has dropped already.
    pub(super) fn blocked(&mut self, action: &Action, passes: Term) -> Recall {
        let (Action::Drop { item, .. } | Action::AddPart { item, .. }) = action else { return Recall::NEVER };
        if !self.may_be_blocked() {
            return Recall::NEVER;
        }
        let (symbols, mut all) = (&mut self.symbols, Recall::NEVER);
        let item = symbols.lower_if(passes, item);
        for enclosure in &self.enclosures {
            let Recall { surely, at_all } = match *enclosure {
                Enclosure::Distinct(memory, distinct) => symbols.recall_item(memory, item, |item| distinct.class(item)),
                Enclosure::Unseen => Recall { surely: Term::FALSE, at_all: symbols.guess() },
                Enclosure::Limit(_) | Enclosure::Try(_) => continue,
            };
            all = Recall { surely: symbols.terms.or(all.surely, surely), at_all: symbols.terms.or(all.at_all, at_all) };
        }
        self.settle();
        all
    }

    /// When every `limit` has room for one more drop.
    pub(super) fn has_room(&mut self) -> Term {
        let symbols = &mut self.symbols;
        self.enclosures.iter().fold(Term::TRUE, |so_far, enclosure| {
            let Enclosure::Limit(cell) = enclosure else { return so_far };
            let room = symbols.read(*cell);
            let fits = symbols.terms.is_positive(room);
            symbols.terms.and(so_far, fits)
        })
    }

    /// Tells the blocks around, innermost first, of so many drops: one at most, if `item` is given.
    /// What a `limit` cuts goes no further, though its room runs on below zero.
    pub(super) fn pass_on(&mut self, item: Option<Term>, mut amount: Term) {
        for position in (0..self.enclosures.len()).rev() {
            match self.enclosures[position] {
                _ if amount == Term::ZERO => return,
                Enclosure::Limit(cell) => {
                    let (room, terms) = (self.symbols.read(cell), &mut self.symbols.terms);
                    let left = terms.subtract(room, amount);
                    if position > 0 && item.is_some() {
                        let fits = terms.is_positive(room);
                        amount = terms.and(amount, fits);
                    } else if position > 0 {
                        let room = terms.max(room, Term::ZERO);
                        amount = terms.min(amount, room);
                    }
                    self.keep(cell, left);
                }
                Enclosure::Try(cell) => self.raise(cell, amount),
                Enclosure::Distinct(memory, distinct) => self.remember(memory, distinct, item, amount),
                Enclosure::Unseen => {}
            }
        }
    }

    /// Tells them of drops that were not followed. Where only a `limit` cares, too much room loses nothing.
    pub(super) fn pass_on_unseen(&mut self, fewest: u64) {
        let amount = match self.is_watched() {
            true => self.symbols.blur(fewest.into(), Number::from(u64::MAX)),
            false => self.symbols.terms.constant(fewest),
        };
        self.pass_on(None, amount);
    }

    fn raise(&mut self, cell: Cell, amount: Term) {
        let (before, now) = (self.symbols.read(cell), self.symbols.terms.is_positive(amount));
        let either = self.symbols.terms.or(before, now);
        self.keep(cell, either);
    }

    fn remember(&mut self, memory: Memory, distinct: &Distinct, item: Option<Term>, made: Term) {
        let Some(item) = item else { return self.symbols.make_vague(memory) };
        let candidates = self.symbols.candidates(item).into_iter();
        let classes: Vec<_> = candidates.filter_map(|item| Some((item, distinct.class(item)?))).collect();
        let is_crowded = self.in_long_pick || self.symbols.store.len() > TRACKED_CELLS;
        if classes.len() > if is_crowded { 0 } else { TRACKED_ITEMS } {
            return self.symbols.make_vague(memory);
        }
        for (candidate, class) in classes {
            let is_it = self.symbols.terms.is(item, &candidate.0.into());
            let joins = self.symbols.terms.and(made, is_it);
            self.raise(Cell::Added(memory, class), joins);
        }
    }
}
