//! A game that carries its loot inside its executable.

use lootrt::{Drops, Error, Inputs, Rng, Rules};

mod loot {
    include!(concat!(env!("OUT_DIR"), "/loot.rs"));
}

/// The gold that one wolf leaves.
pub fn gold_from_a_wolf(level: i64, rng: &mut Rng) -> Result<u32, Error> {
    let rules = Rules::from_bytes(loot::BYTES)?;
    let mut inputs = Inputs::<{ loot::capacity::INPUTS }>::new(&rules)?;
    inputs.set(rules.input(loot::input::LEVEL)?, level)?;
    let mut drops = Drops::<{ loot::capacity::DROPS }>::new();
    rules.roll(rules.table(loot::table::WOLF)?, &inputs, rng, &mut drops)?;
    Ok(drops.iter().filter(|drop| drop.item() == loot::item::GOLD).map(|drop| drop.count()).sum())
}

#[test]
fn a_wolf_leaves_its_level_in_gold() {
    assert_eq!(gold_from_a_wolf(12, &mut Rng::new(1)), Ok(12));
}
