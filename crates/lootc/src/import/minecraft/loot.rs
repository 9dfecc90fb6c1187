//! A loot table in the game's own structure, whichever version's spelling it was read from.

use std::rc::Rc;

use super::id::Id;
use super::rules::{Condition, Quantity, Setting};

pub(super) struct LootTable {
    pub pools: Vec<Pool>,
    pub functions: Vec<Function>,
}

pub(super) struct Pool {
    pub when: Condition,
    pub rolls: Quantity,
    pub entries: Vec<Entry>,
    pub functions: Vec<Function>,
}

pub(super) struct Entry {
    pub when: Condition,
    pub kind: EntryKind,
}

/// Only a leaf can be picked. The others decide which leaves are on offer.
pub(super) enum EntryKind {
    Leaf(Leaf),
    Alternatives(Vec<Entry>),
    Sequence(Vec<Entry>),
    Group(Vec<Entry>),
}

pub(super) struct Leaf {
    pub weight: Quantity,
    pub gift: Gift,
    pub functions: Vec<Function>,
}

pub(super) enum Gift {
    /// One of each.
    Items(Rc<[Id]>),
    /// Each is on offer with the leaf's whole weight.
    OneOf(Rc<[Id]>),
    Table(Id),
    Inline(LootTable),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Function {
    pub when: Condition,
    pub effect: Rc<Effect>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Effect {
    SetCount(Quantity),
    /// A count below zero then stays there, for later functions to build on.
    SetSignedCount(Quantity),
    Add(Quantity),
    Multiply(Quantity),
    Clamp {
        least: Option<Quantity>,
        most: Option<Quantity>,
    },
    /// Adds `bonus`, then caps the total, but only on a kill with the enchantment.
    CappedBonus {
        bonus: Quantity,
        enchanted: Condition,
        cap: Quantity,
    },
    /// Each unit survives with this chance.
    Decay(Quantity),
    Smelt(Yield),
    SetItem(Id),
    /// Turns a book into an enchanted book: a single one, unless it `keeps_count`.
    EnchantBook {
        keeps_count: bool,
    },
    Decorate(Vec<Setting>),
    Discard,
    Sequence(Vec<Function>),
    Filter {
        items: Rc<[Id]>,
        pass: Vec<Function>,
        fail: Vec<Function>,
    },
}

/// How many a smelted stack holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Yield {
    SameCount,
    /// The recipe's count for each item that went in, up to a full stack.
    ForEach,
    /// The recipe's count, however many went in.
    ForAll,
}

impl Function {
    pub(super) fn always(effect: Effect) -> Self {
        Self { when: Condition::Always, effect: effect.into() }
    }
}
