//! Tables and their lines.

use std::collections::BTreeSet;

use super::{Condition, Name, Quantity};
use crate::import::minecraft::id::Id;

pub(crate) struct Table {
    pub id: Id,
    /// For a private copy: what it is a copy of, and why.
    pub copy: Option<String>,
    pub lines: Vec<Line>,
    /// The functions that the rules do not carry.
    pub left_out: BTreeSet<Id>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    /// Of a pick's row.
    pub weight: Option<Quantity>,
    pub when: Condition,
    pub action: Action,
}

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Let(Name, Value),
    Drop { item: Id, count: Quantity, with: Vec<Setting> },
    Nothing,
    Roll(Id),
    Block(Vec<Line>),
    First(Vec<Line>),
    Repeat(Quantity, Vec<Line>),
    Pick(Quantity, Vec<Line>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Number(Quantity),
    Truth(Condition),
    Variant(Name),
}

/// A line of a `with` block.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Setting {
    pub property: Property,
    pub value: Value,
    pub when: Condition,
}

/// What the engine is left to do to a drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Property {
    Amplifier,
    Durability,
    EnchantLevels,
    EnchantOptions,
    EnchantRandomly,
    Potion,
}

impl Property {
    pub(crate) fn name_and_doc(self) -> (&'static str, &'static str) {
        match self {
            Self::Amplifier => ("amplifier", "The strength of an ominous bottle."),
            Self::Durability => ("durability", "The durability that is left, in whole percent."),
            Self::EnchantLevels => ("enchant_levels", "Enchant the drop as an enchanting table would at this level."),
            Self::EnchantOptions => ("enchant_options", "The tag or the enchantments that `enchant_levels` draws on."),
            Self::EnchantRandomly => ("enchant_randomly", "Give the drop one enchantment from this tag or list."),
            Self::Potion => ("potion", "The potion in a bottle or on an arrow."),
        }
    }
}

impl Line {
    pub(crate) fn new(when: Condition, action: Action) -> Self {
        Self { weight: None, when, action }
    }

    pub(crate) fn always(action: Action) -> Self {
        Self::new(Condition::Always, action)
    }

    pub(crate) fn mentions(&self, local: &Name) -> bool {
        let own = match &self.action {
            Action::Let(_, value) => value.mentions(local),
            Action::Drop { count, with, .. } => {
                count.mentions(local) || with.iter().any(|setting| setting.when.mentions(local))
            }
            _ => false,
        };
        own || self.when.mentions(local) || self.action.lines().iter().any(|line| line.mentions(local))
    }
}

impl Value {
    fn mentions(&self, local: &Name) -> bool {
        match self {
            Self::Number(number) => number.mentions(local),
            Self::Truth(condition) => condition.mentions(local),
            Self::Variant(_) => false,
        }
    }
}

impl Action {
    pub(crate) fn lines(&self) -> &[Line] {
        match self {
            Self::Block(lines) | Self::First(lines) | Self::Repeat(_, lines) | Self::Pick(_, lines) => lines,
            _ => &[],
        }
    }
}

impl Table {
    /// Visits every action, outermost first.
    pub(crate) fn each_action<'a>(&'a self, mut visit: impl FnMut(&'a Action)) {
        let mut waiting: Vec<_> = self.lines.iter().rev().collect();
        while let Some(line) = waiting.pop() {
            visit(&line.action);
            waiting.extend(line.action.lines().iter().rev());
        }
    }
}
