//! What sets and `distinct` blocks remember.
//!
//! Each class that is added has a cell. Where that would take too many, the memory turns vague:
//! it may then hold anything more.

use std::rc::Rc;

use super::symbols::{Cell, Origin, Symbols};
use super::{Term, Values};
use crate::model::{ItemId, SetId};
use crate::number::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Memory {
    Set(SetId),
    /// One run of a `distinct` block, known by a serial number.
    Block(u32),
}

/// Whether a memory holds something. The two differ only if it is vague.
#[derive(Clone, Copy)]
pub(crate) struct Recall {
    pub surely: Term,
    pub at_all: Term,
}

impl Recall {
    pub(crate) const NEVER: Self = Self { surely: Term::FALSE, at_all: Term::FALSE };
}

impl Symbols<'_> {
    /// Whether the member at this position is in the set as the roll begins.
    pub(crate) fn starts_in(&mut self, set: SetId, position: u32) -> Term {
        if let Some(term) = self.members.get(&(set, position)) {
            return *term;
        }
        let item = self.model[set].members[position as usize];
        let either = Values::whole(Number::ZERO, Number::ONE);
        let term =
            self.chosen(either, |terms, bit| terms.is_positive(bit), |is_in| Origin::Member { set, item, is_in });
        self.members.insert((set, position), term);
        term
    }

    pub(crate) fn recall(&mut self, memory: Memory, class: u32) -> Recall {
        let mut surely = self.read(Cell::Added(memory, class));
        if let Memory::Set(set) = memory {
            let (was_in, emptied) = (self.starts_in(set, class), self.read(Cell::Emptied(set)));
            let stayed = self.terms.and_not(was_in, emptied);
            surely = self.terms.or(surely, stayed);
        }
        let vague = self.read(Cell::Vague(memory));
        if vague == Term::FALSE {
            return Recall { surely, at_all: surely };
        }
        let key = (memory, class, self.read(Cell::Version(memory)));
        let guess = self.guesses.get(&key).copied().unwrap_or_else(|| self.guess());
        self.guesses.insert(key, guess);
        let unseen = self.terms.and(vague, guess);
        Recall { surely, at_all: self.terms.or(surely, unseen) }
    }

    /// Whether a memory holds the class of an item, which may be one of several.
    pub(crate) fn recall_item(&mut self, memory: Memory, item: Term, class: impl Fn(ItemId) -> Option<u32>) -> Recall {
        let (mut surely, mut at_all) = (Vec::new(), Vec::new());
        for candidate in self.candidates(item) {
            let Some(class) = class(candidate) else { continue };
            let (is_it, recall) = (self.terms.is(item, &candidate.0.into()), self.recall(memory, class));
            surely.push(self.terms.and(is_it, recall.surely));
            at_all.push(self.terms.and(is_it, recall.at_all));
        }
        Recall { surely: self.terms.any(surely), at_all: self.terms.any(at_all) }
    }

    pub(crate) fn members_now(&mut self, set: SetId) -> Vec<Term> {
        let positions = 0..self.model[set].members.len() as u32;
        self.terms.steps += positions.len() as u64;
        positions.map(|position| self.recall(Memory::Set(set), position).at_all).collect()
    }

    pub(super) fn size_of(&mut self, set: SetId) -> Term {
        if let Some((store, size)) = self.sizes.get(&set)
            && Rc::ptr_eq(store, &self.store)
        {
            return *size;
        }
        let members = self.members_now(set);
        let size = self.terms.sum(members);
        self.sizes.insert(set, (self.store.clone(), size));
        size
    }

    /// From here on it may hold more than is known. Branches that exclude each other may share a version.
    pub(crate) fn make_vague(&mut self, memory: Memory) {
        let version = self.read(Cell::Version(memory));
        let next = self.terms.offset(version, 1);
        self.write(Cell::Version(memory), next);
        self.write(Cell::Vague(memory), Term::TRUE);
    }

    pub(crate) fn empty(&mut self, set: SetId) {
        let keeps = |cell: &Cell| matches!(cell, Cell::Version(_)) || cell.memory() != Some(Memory::Set(set));
        Rc::make_mut(&mut self.store).retain(|cell, _| keeps(cell));
        self.write(Cell::Emptied(set), Term::TRUE);
    }
}
