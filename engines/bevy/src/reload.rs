//! Gives rollers their rules, when those load and when they change.

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use lootrt::{StateChange, StateIn};

use crate::{LootRoller, LootRules};

/// A [`LootRoller`] has taken its rules, or a new version of them.
#[derive(EntityEvent, Clone, Debug)]
pub struct LootReady {
    /// The roller's entity.
    pub entity: Entity,
    /// The rules that it now rolls.
    pub rules: LootRules,
    saved: Option<Vec<u8>>,
}

impl LootReady {
    /// How the state that came from a save or from older rules had to change to fit these.
    pub fn changes(&self) -> Vec<StateChange<'_>> {
        let mut changes = Vec::new();
        let state = StateIn::with_storage(&self.rules, vec![0; self.rules.capacities().state]);
        if let (Ok(mut state), Some(saved)) = (state, &self.saved) {
            // The roller has restored these very bytes.
            _ = state.restore(&self.rules, saved, |change| changes.push(change));
        }
        changes
    }
}

pub(crate) fn update_rollers(
    mut rollers: Query<(Entity, &mut LootRoller)>,
    assets: Res<Assets<LootRules>>,
    mut commands: Commands,
) {
    for (entity, roller) in &mut rollers {
        update(entity, roller, &assets, &mut commands);
    }
}

/// So that a roller whose rules are loaded can roll in the frame in which it is spawned.
pub(crate) fn start_roller(
    inserted: On<Insert, LootRoller>,
    mut rollers: Query<&mut LootRoller>,
    assets: Res<Assets<LootRules>>,
    mut commands: Commands,
) {
    if let Ok(roller) = rollers.get_mut(inserted.entity) {
        update(inserted.entity, roller, &assets, &mut commands);
    }
}

fn update(entity: Entity, mut roller: Mut<LootRoller>, assets: &Assets<LootRules>, commands: &mut Commands) {
    let Some(rules) = assets.get(&roller.handle).filter(|rules| roller.is_behind(rules)) else { return };
    let saved = roller.save();
    match roller.start(rules, saved.as_deref()) {
        Ok(()) => commands.trigger(LootReady { entity, rules: rules.clone(), saved }),
        Err(error) => tracing::error!("{entity}: {error}"),
    }
}
