//! Plays the game of `tests/hosts` on each asset that is named, for `.ci/checks/bevy`.

use bevy::prelude::*;
use bevy_lootrt::lootrt::{self, Rng, Table};
use bevy_lootrt::{LootError, LootPlugin, LootRoller, LootRules};
use hosts::{Digest, ROUNDS, SEED};

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin { file_path: "tables".into(), ..default() }, LootPlugin));
    let server = app.world().resource::<AssetServer>().clone();
    for path in std::env::args().skip(1) {
        let handle = server.load(&path);
        while !server.is_loaded(&handle) {
            if let bevy::asset::LoadState::Failed(error) = server.load_state(&handle) {
                return Err(error.into());
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
            app.update();
        }
        println!("{path} {}", play(app.world_mut().spawn(LootRoller::new(handle, Rng::new(0))))?);
    }
    Ok(())
}

fn play(mut player: EntityWorldMut) -> Result<Digest> {
    let rules = player.get::<LootRoller>().ok_or("no roller")?.rules()?.clone();
    let mut digest = Digest::default();
    for table in rules.tables() {
        digest.add_bytes(rules.table_name(table).unwrap_or_default().as_bytes());
        let mut roller = player.take::<LootRoller>().ok_or("no roller")?;
        for round in 0..ROUNDS {
            play_round(&mut roller, &rules, table, round, &mut digest)?;
        }
        let saved = roller.save().ok_or("no save")?;
        digest.add_bytes(&saved);
        player.insert(roller.with_save(saved));
    }
    Ok(digest)
}

fn play_round(roller: &mut LootRoller, rules: &LootRules, table: Table, round: u64, digest: &mut Digest) -> Result {
    let inputs = digest.vary_inputs(rules)?;
    roller.rng = Rng::for_keys(SEED, &[table.position() as u64, round]);
    let mut first_item = None;
    for _ in 0..2 {
        let drops = match roller.roll_table(table, &inputs) {
            Err(LootError::Refused { cause: lootrt::Error::Forbidden { .. }, .. }) => {
                digest.add(1);
                return Ok(());
            }
            rolled => rolled?.drops,
        };
        first_item = first_item.or(drops.iter().next().map(|drop| drop.item()));
        drops.iter().for_each(|drop| digest.add_drop(drop));
    }
    digest.add_bytes(&roller.rng.save());
    if round % 4 == 3 {
        let off = roller.switches().off().first().copied();
        if let Some(item) = off.or(first_item) {
            roller.set_item_enabled(item, off.is_some());
        }
        rules.can_drop(table, roller.switches())?.for_each(|item| digest.add(item.into()));
    }
    Ok(())
}
