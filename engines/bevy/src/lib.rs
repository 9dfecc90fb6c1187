//! Loot rules as Bevy assets.
//!
//! Add [`LootPlugin`], load some [`LootRules`], and give each player a [`LootRoller`]. With the feature `source` the
//! rules can be loaded from their text.

#![forbid(unsafe_code)]
#![deny(missing_docs)]

mod error;
mod inputs;
mod reload;
mod roller;
mod rules;
#[cfg(feature = "source")]
mod source;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::{AssetApp, AssetTrackingSystems};
use bevy_ecs::prelude::*;

pub use error::LootError;
pub use inputs::Value;
pub use lootrt;
pub use reload::LootReady;
pub use roller::{LootRoller, Rolled};
pub use rules::LootRules;

/// Loads [`LootRules`], and keeps every [`LootRoller`] on their latest version. Add it after Bevy's `AssetPlugin`.
#[derive(Default)]
pub struct LootPlugin;

/// The systems in `PreUpdate` that give rollers their loaded or reloaded rules.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct LootSystems;

impl Plugin for LootPlugin {
    fn build(&self, app: &mut App) {
        #[cfg(feature = "source")]
        app.init_resource::<source::Compiler>().add_systems(PreUpdate, source::watch_folders);
        app.init_asset::<LootRules>()
            .init_asset_loader::<rules::LootLoader>()
            .configure_sets(PreUpdate, LootSystems.after(AssetTrackingSystems))
            .add_systems(PreUpdate, reload::update_rollers.in_set(LootSystems))
            .add_observer(reload::start_roller);
    }
}
