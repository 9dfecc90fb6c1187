//! Rolls `assets/wolf.loot` once.

use bevy::prelude::*;
use bevy_lootrt::lootrt::Rng;
use bevy_lootrt::{LootPlugin, LootReady, LootRoller, Rolled};

fn main() -> AppExit {
    App::new()
        .add_plugins((MinimalPlugins, bevy::log::LogPlugin::default(), AssetPlugin::default(), LootPlugin))
        .add_systems(Startup, spawn_player)
        .add_observer(kill_a_wolf)
        .run()
}

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(LootRoller::new(assets.load("wolf.loot"), Rng::new(7)));
}

fn kill_a_wolf(_: On<LootReady>, mut player: Single<&mut LootRoller>, mut exit: MessageWriter<AppExit>) -> Result {
    let Rolled { rules, drops } = player.roll("wolf", &[("level", 12.into())])?;
    for drop in drops.iter() {
        println!("{} x {}", rules.item_name(drop.item()).unwrap_or("?"), drop.count());
    }
    exit.write(AppExit::Success);
    Ok(())
}
