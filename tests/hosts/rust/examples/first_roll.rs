//! The program that `docs/embedding.md` begins with.

use lootrt::{Drops, Inputs, Rng, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::from_bytes(std::fs::read("mining.lootb")?)?;
    let ore = rules.table("diamond_ore")?;
    let fortune = rules.input("fortune")?;

    let mut inputs = Inputs::<8>::new(&rules)?;
    let mut rng = Rng::new(42);
    let mut drops = Drops::<64>::new();

    inputs.set(fortune, 3)?;
    rules.roll(ore, &inputs, &mut rng, &mut drops)?;
    for drop in drops.iter() {
        println!("{} x {}", rules.item_name(drop.item()).unwrap_or("?"), drop.count());
    }
    Ok(())
}
