//! The component.

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use lootrt::{
    DropsIn, Error, InputsIn, ItemOdds, Rng, RollOptions, RolledProperty, Situation, Stack, StateIn, SwitchesIn, Table,
    Total, TotalsIn,
};

use crate::inputs::{Inputs, look_up};
use crate::{LootError, LootRules, Value};

type State = StateIn<Vec<i64>>;
type Drops = DropsIn<Vec<Stack>, Vec<RolledProperty>>;

/// Rolls loot for one player, whose state and generator it holds.
///
/// It refuses every call until its rules have loaded. From then on it follows their reloads, and outlasts a failed one.
#[derive(Component)]
pub struct LootRoller {
    /// Its rules. When this is set to others, the state moves to them once they have loaded.
    pub handle: Handle<LootRules>,
    /// The generator, to save, or to replace with that of an event.
    pub rng: Rng,
    switches: SwitchesIn<Vec<u32>>,
    version: Result<Version, LootError>,
    /// A save that has not been restored.
    saved: Option<Vec<u8>>,
}

/// All that belongs to one version of the rules.
struct Version {
    rules: LootRules,
    state: State,
    inputs: Inputs,
    drops: Drops,
}

/// What a roll gave.
#[derive(Clone, Copy, Debug)]
pub struct Rolled<'a> {
    /// The rules that know the drops' names, labels and values.
    pub rules: &'a LootRules,
    /// The drops, in the order of their lines.
    pub drops: &'a Drops,
}

impl LootRoller {
    /// Starts at the initial state.
    pub fn new(handle: Handle<LootRules>, rng: Rng) -> Self {
        let switches = SwitchesIn::with_storage(Vec::new());
        Self { handle, rng, switches, version: Err(LootError::NotLoaded), saved: None }
    }

    /// Starts from what [`LootRoller::save`] gave, under these rules or any others. If the bytes cannot be read, the
    /// roller refuses every call, and `save` gives them back.
    #[must_use]
    pub fn with_save(self, saved: impl Into<Vec<u8>>) -> Self {
        Self { version: Err(LootError::NotLoaded), saved: Some(saved.into()), ..self }
    }

    /// The state as bytes. There are none while it has neither rules nor a save.
    pub fn save(&self) -> Option<Vec<u8>> {
        let Ok(Version { rules, state, .. }) = &self.version else { return self.saved.clone() };
        state.save(rules, &mut vec![0; rules.saved_state_bytes()]).ok().map(<[u8]>::to_vec)
    }

    /// The version of the rules that it rolls.
    pub fn rules(&self) -> Result<&LootRules, LootError> {
        Ok(&self.version()?.rules)
    }

    /// The state, with the rules that its methods take.
    pub fn state(&self) -> Result<(&LootRules, &State), LootError> {
        self.version().map(|version| (&version.rules, &version.state))
    }

    /// The same, to set a variable or to change a set.
    pub fn state_mut(&mut self) -> Result<(&LootRules, &mut State), LootError> {
        let version = self.version.as_mut().map_err(|error| error.clone())?;
        Ok((&version.rules, &mut version.state))
    }

    /// Rolls a table. Inputs that are not given have their defaults. It allocates only to refuse.
    pub fn roll(&mut self, table: &str, given: &[(&str, Value)]) -> Result<Rolled<'_>, LootError> {
        let Version { rules, state, inputs, drops } = self.version.as_mut().map_err(|error| error.clone())?;
        let found = look_up(rules, table, given, inputs)?;
        let options = RollOptions::new().state(state).switches(&self.switches);
        let rolled = rules.roll_with(found, inputs, &mut self.rng, drops, options);
        rolled.map(|()| Rolled { rules, drops }).map_err(|cause| LootError::about(table, rules, cause))
    }

    /// [`LootRoller::roll`] with no search by name. After each [`LootReady`](crate::LootReady), make the table and
    /// the inputs anew.
    pub fn roll_table<S>(&mut self, table: Table, inputs: &InputsIn<S>) -> Result<Rolled<'_>, LootError>
    where
        S: AsRef<[i64]> + ?Sized,
    {
        let Version { rules, state, drops, .. } = self.version.as_mut().map_err(|error| error.clone())?;
        let options = RollOptions::new().state(state).switches(&self.switches);
        let rolled = rules.roll_with(table, inputs, &mut self.rng, drops, options);
        rolled.map(|()| Rolled { rules, drops }).map_err(|cause| LootError::in_table(table, rules, cause))
    }

    /// Rolls a table that many times, and gives how many dropped of each item.
    pub fn roll_many(&mut self, table: &str, given: &[(&str, Value)], times: u64) -> Result<Vec<Total>, LootError> {
        let Version { rules, state, inputs, drops } = self.version.as_mut().map_err(|error| error.clone())?;
        let found = look_up(rules, table, given, inputs)?;
        let mut totals = TotalsIn::with_storage(vec![Total::default(); rules.capacities().totals]);
        let options = RollOptions::new().state(state).switches(&self.switches);
        let rolled = rules.roll_many(found, inputs, &mut self.rng, times, drops, &mut totals, options);
        rolled.map(|()| totals.iter().collect()).map_err(|cause| LootError::about(table, rules, cause))
    }

    /// The odds of each item that the next roll can drop. `odds` in `loot.toml` must name the table.
    pub fn odds(&self, table: &str, given: &[(&str, Value)]) -> Result<Vec<ItemOdds>, LootError> {
        self.ask(table, given, |rules, table, inputs, now| Ok(rules.odds(table, inputs, now)?.collect()))
    }

    /// The receipt of the next roll, for `lootc explain`. It holds the generator, so keep it from players.
    pub fn receipt(&self, table: &str, given: &[(&str, Value)]) -> Result<String, LootError> {
        self.ask(table, given, |rules, table, inputs, now| {
            Ok(rules.receipt(table, inputs, &self.rng, now)?.to_string())
        })
    }

    /// The items that are switched off, as `Rules::can_drop` takes them.
    pub fn switches(&self) -> &SwitchesIn<Vec<u32>> {
        &self.switches
    }

    /// Switches an item off or on, across reloads. No other item's odds move.
    pub fn set_item_enabled(&mut self, item: u32, enabled: bool) {
        if enabled {
            return self.switches.switch_on(item);
        }
        let off = [self.switches.off(), &[item]].concat();
        self.switches = SwitchesIn::with_storage(vec![0; off.len()]);
        // There is room for each.
        off.into_iter().for_each(|item| _ = self.switches.switch_off(item));
    }

    pub(crate) fn is_behind(&self, latest: &LootRules) -> bool {
        match &self.version {
            Ok(version) => version.rules.fingerprint() != latest.fingerprint(),
            Err(error) => *error == LootError::NotLoaded,
        }
    }

    pub(crate) fn start(&mut self, rules: &LootRules, saved: Option<&[u8]>) -> Result<(), LootError> {
        self.version = Version::new(rules, saved).map_err(LootError::BadSave);
        self.saved = saved.filter(|_| self.version.is_err()).map(<[u8]>::to_vec);
        self.version().map(drop)
    }

    fn version(&self) -> Result<&Version, LootError> {
        self.version.as_ref().map_err(LootError::clone)
    }

    fn ask<T>(
        &self,
        table: &str,
        given: &[(&str, Value)],
        question: impl FnOnce(&LootRules, Table, &Inputs, Situation) -> Result<T, Error>,
    ) -> Result<T, LootError> {
        let Version { rules, state, inputs, .. } = self.version()?;
        let mut inputs = inputs.clone();
        let found = look_up(rules, table, given, &mut inputs)?;
        let now = Situation::new().state(state).switches(&self.switches);
        question(rules, found, &inputs, now).map_err(|cause| LootError::about(table, rules, cause))
    }
}

impl Version {
    fn new(rules: &LootRules, saved: Option<&[u8]>) -> Result<Self, Error> {
        let room = rules.capacities();
        let mut state = State::with_storage(rules, vec![0; room.state])?;
        saved.map(|saved| state.restore(rules, saved, |_| {})).transpose()?;
        let inputs = Inputs::with_storage(rules, vec![0; room.inputs])?;
        let properties = vec![RolledProperty::default(); room.properties];
        let drops = Drops::with_storage(vec![Stack::default(); room.drops], properties);
        Ok(Self { rules: rules.clone(), state, inputs, drops })
    }
}
