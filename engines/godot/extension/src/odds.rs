use godot::prelude::*;
use lootrt::ItemOdds;

use crate::{Version, names};

/// An item's odds in one roll.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct LootOdds {
    /// The item's name.
    #[var(no_set)]
    item: GString,
    /// The chance of at least one, to 15 decimal places. It is never 0, and is 1 only for a certain drop.
    #[var(no_set)]
    chance: f64,
    /// The average count, to 9 decimal places.
    #[var(no_set)]
    mean: f64,
}

impl LootOdds {
    pub(crate) fn new(rules: &Version, odds: ItemOdds) -> Gd<Self> {
        Gd::from_object(Self {
            item: names::of_item(rules, odds.item),
            chance: odds.chance as f64 / ItemOdds::CERTAIN as f64,
            mean: odds.mean as f64 / ItemOdds::ONE as f64,
        })
    }
}
