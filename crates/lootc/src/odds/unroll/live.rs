//! Liveness: what no later line reads is forgotten, so that the branches that differ only in it are one again.

use std::rc::Rc;

use super::{Unroller, several};
use crate::model::Action;
use crate::odds::distribution::Distribution;
use crate::odds::flow::{Flow, Flowing};
use crate::odds::marks::Marks;
use crate::odds::memory::{Cell, Memory};
use crate::odds::survey::{BlockTouches, Key, Touches, is_late};

/// Keys that are read later, sorted, each with how many of an item's marks are still in use by then.
pub(super) type Live = Rc<[(Key, u8)]>;

/// What is still to run at one level, with the number of marks that are in use there.
pub(super) enum Frame {
    /// The lines of a block after this position.
    Lines(Rc<BlockTouches>, usize, u8),
    /// Another round of a loop, or an `else`.
    Piece(Rc<Touches>, u8),
    /// All that comes after a table or a `with`.
    Outside(Live),
}

impl<'a> Unroller<'a> {
    pub(super) fn tracks_reads(&self) -> bool {
        self.is_exact() && self.slice.is_tied()
    }

    /// None if nothing reads the key again; otherwise how many of an item's marks such a read can see.
    pub(super) fn liveness(&self, key: Key) -> Option<u8> {
        self.frames.iter().rev().find_map(|frame| match frame {
            Frame::Lines(block, position, bits) => {
                block.last_reads.get(&key).filter(|last| *last > position).map(|_| *bits)
            }
            Frame::Piece(touches, bits) => touches.reads.contains(&key).then_some(*bits),
            Frame::Outside(live) => live.binary_search_by_key(&key, |(key, _)| *key).ok().map(|at| live[at].1),
        })
    }

    pub(super) fn is_live(&self, cell: Cell) -> bool {
        matches!(cell, Cell::Room(_)) || self.liveness(Key::Cell(cell)).is_some()
    }

    pub(super) fn before<T>(&mut self, frame: Option<Frame>, work: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.frames.len();
        self.frames.extend(frame);
        let result = work(self);
        self.frames.truncate(depth);
        result
    }

    /// Runs `work` with nothing after it but `live`.
    pub(super) fn apart<T>(&mut self, live: Live, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frames, vec![Frame::Outside(live)]);
        let result = work(self);
        self.frames = outer;
        result
    }

    /// Runs the rounds of an action, each of which may be followed by another.
    pub(super) fn looping<T>(
        &mut self,
        action: &'a Action,
        times: &Distribution,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = (self.tracks_reads() && several(times))
            .then(|| Frame::Piece(self.survey.touches_of_action(action, self.context.counting), self.context.bits));
        self.before(frame, work)
    }

    pub(super) fn forget(&self, flow: Flow<Memory>) -> Flowing<Memory> {
        if self.tracks_reads() { self.graph.map_exits(flow, |memory| self.forget_in(memory)) } else { Ok(flow) }
    }

    /// Tells whether there was anything to forget.
    pub(super) fn forget_in(&self, memory: &mut Memory) -> bool {
        let before = memory.cells.len() + memory.parts.len();
        memory.cells.retain(|(cell, _)| self.is_live(*cell));
        let mut watchers = self.slice.watchers.iter().map(|holds| &holds.0);
        if !memory.parts.is_empty()
            && !watchers.any(|holds| self.is_live(Cell::Holds(holds.address())) && is_late(holds))
        {
            memory.parts.clear();
        }
        let unmarked = memory.marked.change(|entry| match self.liveness(Key::Item(entry.kind)) {
            Some(bits) => Marks { bits: entry.marks.bits & ((1 << bits) - 1), ..entry.marks },
            None => Marks::default(),
        });
        unmarked || memory.cells.len() + memory.parts.len() < before
    }

    /// What the question looks at when the roll is over, and before that the containers.
    pub(super) fn after_the_roll(&self, containers: bool) -> Frame {
        let focus = &self.survey.plan.focus;
        let mut keys: Vec<_> = focus.states.iter().map(|state| Key::Cell(Cell::State(*state))).collect();
        if focus.carrying {
            let cells = self.slice.needed.range(..Key::Set(crate::model::SetId(0)));
            keys.extend(cells.filter(|key| matches!(key, Key::Cell(cell) if !cell.is_of_drop())));
            keys.extend(self.slice.alike.kinds().map(|kind| Key::Item(kind[0])));
        }
        for table in self.slice.containers.iter().filter(|_| containers && self.tracks_reads()) {
            keys.extend(&self.survey.touches_of_block(&self.survey.model[*table].body, false, false).all.reads);
        }
        keys.sort_unstable();
        keys.dedup();
        Frame::Outside(keys.into_iter().map(|key| (key, self.context.bits)).collect())
    }
}
