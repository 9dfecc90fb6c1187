//! Loot tables as most games keep them: a `Vec` of structs, walked at each roll.

use std::ops::RangeInclusive;

use rand::RngExt;
use rand_pcg::Pcg64Dxsm;

use crate::contest::Bag;

/// What the game tells a roll.
#[derive(Clone, Copy, Default)]
pub(crate) struct Context {
    pub level: u32,
    pub in_world: bool,
    pub fortune: u32,
    pub silk_touch: bool,
    pub magic_find: u32,
}

pub(crate) enum Condition {
    Always,
    SilkTouch(bool),
    Fight { levels: RangeInclusive<u32>, in_world: bool },
}

pub(crate) enum Chance {
    Certain,
    Fixed(f64),
    /// For each level, before magic find.
    PerLevel(f64),
}

pub(crate) enum Action {
    Item { id: u32, count: RangeInclusive<u32>, fortune: bool },
    Pick { times: RangeInclusive<u32>, total: u32, rows: Vec<(u32, Action)> },
}

pub(crate) struct Entry {
    pub condition: Condition,
    pub chance: Chance,
    pub action: Action,
}

impl Entry {
    pub(crate) fn new(percent: u32, action: Action) -> Self {
        let chance = if percent == 100 { Chance::Certain } else { Chance::Fixed(f64::from(percent) / 100.0) };
        Self { condition: Condition::Always, chance, action }
    }
}

fn between(range: &RangeInclusive<u32>, rng: &mut Pcg64Dxsm) -> u32 {
    if range.start() == range.end() { *range.start() } else { rng.random_range(range.clone()) }
}

impl Action {
    pub(crate) fn item(id: u32, count: RangeInclusive<u32>) -> Self {
        Self::Item { id, count, fortune: false }
    }

    pub(crate) fn pick(times: RangeInclusive<u32>, rows: impl IntoIterator<Item = (u32, Action)>) -> Self {
        let rows: Vec<_> = rows.into_iter().collect();
        Self::Pick { times, total: rows.iter().map(|(weight, _)| weight).sum(), rows }
    }

    fn run(&self, context: &Context, rng: &mut Pcg64Dxsm, bag: &mut Bag) {
        match self {
            Self::Item { id, count, fortune } => {
                let bonus = if *fortune { rng.random_range(0..=context.fortune + 1).max(1) } else { 1 };
                bag.push(*id, between(count, rng) * bonus);
            }
            Self::Pick { times, total, rows } => {
                for _ in 0..between(times, rng) {
                    let mut left = rng.random_range(0..*total);
                    for (weight, action) in rows {
                        if left < *weight {
                            action.run(context, rng, bag);
                            break;
                        }
                        left -= weight;
                    }
                }
            }
        }
    }
}

pub(crate) fn roll(table: &[Entry], context: &Context, rng: &mut Pcg64Dxsm, bag: &mut Bag) {
    bag.clear();
    for entry in table {
        let holds = match &entry.condition {
            Condition::Always => true,
            Condition::SilkTouch(wanted) => context.silk_touch == *wanted,
            Condition::Fight { levels, in_world } => levels.contains(&context.level) && context.in_world == *in_world,
        };
        let passes = holds
            && match entry.chance {
                Chance::Certain => true,
                Chance::Fixed(chance) => rng.random_bool(chance),
                Chance::PerLevel(chance) => rng.random_bool(
                    (chance * f64::from(context.level) * (1.0 + f64::from(context.magic_find) / 100.0)).min(1.0),
                ),
            };
        if passes {
            entry.action.run(context, rng, bag);
        }
    }
}
