use std::hash::{BuildHasher, RandomState};

use godot::prelude::*;
use lootrt::{DropsIn, Error, Rng, RollOptions, RolledProperty, Situation, Stack, StateIn, Table, Total, TotalsIn};

use crate::drop::LootDrop;
use crate::odds::LootOdds;
use crate::rules::{LootRules, Switches};
use crate::state::{self, Changes, State};
use crate::values::{self, Inputs};
use crate::{Fallible, Version, about, names, reported};

/// Rolls loot for one player, whose inputs, state and generator it holds.
///
/// A call that is refused changes nothing. It prints an error, sets `error`, and gives an empty value.
#[derive(GodotClass)]
#[class(init)]
pub(crate) struct LootRoller {
    /// When they are reloaded or replaced, the state moves to the new rules at the next call.
    #[var]
    rules: Option<Gd<LootRules>>,
    /// The inputs by name. Each is an `int`, a `bool`, or a variant's name.
    #[var]
    inputs: VarDictionary,
    /// Why the last call was refused, or `""` if it was not.
    #[var(no_set)]
    error: GString,
    state: Option<State>,
    #[init(val = Rng::new(RandomState::new().hash_one(())))]
    rng: Rng,
    base: Base<RefCounted>,
}

#[godot_api]
impl LootRoller {
    /// The state came from a save or from other rules, and did not fit as it was. Each difference has its `change`
    /// and the variable's `name`.
    #[signal]
    fn state_migrated(changes: Array<VarDictionary>);

    /// A roller with the initial state, and a random seed.
    #[func]
    fn create(rules: Gd<LootRules>) -> Gd<Self> {
        let mut roller = Self::new_gd();
        roller.bind_mut().rules = Some(rules);
        roller
    }

    /// Rolls a table. The drops are in the order of their lines, and two of one item are not merged.
    #[func]
    fn roll(&mut self, table: GString) -> Array<Gd<LootDrop>> {
        self.with_table(&table, |Roll { rules, table, inputs, state, switches, rng }| {
            let mut drops = room_for(table);
            rules.roll_with(table, &inputs, rng, &mut drops, RollOptions::new().state(state).switches(switches))?;
            Ok(drops.iter().map(|drop| LootDrop::with_parts(rules, drop)).collect())
        })
    }

    /// Rolls a table that many times, and gives how many dropped of each item, by name.
    #[func]
    fn roll_many(&mut self, table: GString, times: i64) -> VarDictionary {
        let Ok(times) = u64::try_from(times) else {
            return self.finish(Err(format!("`{table}` cannot be rolled {times} times")));
        };
        self.with_table(&table, |Roll { rules, table, inputs, state, switches, rng }| {
            let mut totals = TotalsIn::with_storage(vec![Total::default(); rules.can_drop(table, switches)?.count()]);
            let options = RollOptions::new().state(state).switches(switches);
            rules.roll_many(table, &inputs, rng, times, &mut room_for(table), &mut totals, options)?;
            let mut counts = VarDictionary::new();
            for total in totals.iter() {
                counts.set(&names::of_item(rules, total.item()), i64::try_from(total.count()).unwrap_or(i64::MAX));
            }
            Ok(counts)
        })
    }

    /// The odds of each item that the next roll can drop. `odds` in `loot.toml` must name the table.
    #[func]
    fn get_odds(&mut self, table: GString) -> Array<Gd<LootOdds>> {
        self.with_table(&table, |Roll { rules, table, inputs, state, switches, .. }| {
            let odds = rules.odds(table, &inputs, Situation::new().state(state).switches(switches))?;
            Ok(odds.map(|odds| LootOdds::new(rules, odds)).collect())
        })
    }

    /// The receipt of the next roll, for `lootc explain`. It holds the generator, so keep it from players.
    #[func]
    fn get_receipt(&mut self, table: GString) -> GString {
        self.with_table(&table, |Roll { rules, table, inputs, state, switches, rng }| {
            let receipt = rules.receipt(table, &inputs, rng, Situation::new().state(state).switches(switches))?;
            Ok(GString::from(&receipt.to_string()))
        })
    }

    /// Starts the generator again, as `lootc roll --seed --keys` does. Keys such as the kill and the player make an
    /// event's loot independent of every other roll.
    #[func]
    fn set_seed(&mut self, seed: i64, #[opt(default = &PackedInt64Array::new())] keys: PackedInt64Array) {
        let keys: Vec<_> = keys.as_slice().iter().map(|key| key.cast_unsigned()).collect();
        self.rng = Rng::for_keys(seed.cast_unsigned(), &keys);
    }

    /// The generator's exact position.
    #[func]
    fn save_generator(&self) -> PackedByteArray {
        self.rng.save().into()
    }

    /// Goes on from `save_generator`, and tells whether it could.
    #[func]
    fn restore_generator(&mut self, saved: PackedByteArray) -> bool {
        let restored = Rng::restore(saved.as_slice()).map(|rng| self.rng = rng);
        self.finish(restored.map(|()| true).map_err(|error| error.to_string()))
    }

    /// A state variable's value. That of a set is a `PackedStringArray` of its members.
    #[func]
    fn get_state(&mut self, name: GString) -> Variant {
        let name = name.to_string();
        self.with_state(|State { rules, values }, _| {
            if let Ok(members) = values.members(rules, &name) {
                return Ok(members.map(|item| names::of_item(rules, item)).collect::<PackedStringArray>().to_variant());
            }
            Ok(values::to_godot(state::variable(rules, &name)?, values.get(rules, &name).map_err(about(&name))?))
        })
    }

    /// Sets a state variable other than a set, and tells whether it could.
    #[func]
    fn set_state(&mut self, name: GString, value: Variant) -> bool {
        let name = name.to_string();
        self.with_state(|State { rules, values }, _| {
            let value = values::from_godot(state::variable(rules, &name)?, &value).map_err(about(&name))?;
            values.set(rules, &name, value).map(|()| true).map_err(about(&name))
        })
    }

    /// Adds an item to a set, and tells whether it was new there.
    #[func]
    fn add_member(&mut self, set: GString, item: GString) -> bool {
        self.with_state(|State { rules, values }, _| {
            values.insert(rules, &set.to_string(), names::item(rules, &item)?).map_err(about(&set))
        })
    }

    /// Takes an item out of a set, and tells whether it was there.
    #[func]
    fn remove_member(&mut self, set: GString, item: GString) -> bool {
        self.with_state(|State { rules, values }, _| {
            values.remove(rules, &set.to_string(), names::item(rules, &item)?).map_err(about(&set))
        })
    }

    /// The state as bytes, which later rules can restore.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        self.with_state(|state, _| state.save().map(PackedByteArray::from).map_err(|error| error.to_string()))
    }

    /// Takes the state from `save_state`, and tells whether it could.
    #[func]
    fn restore_state(&mut self, saved: PackedByteArray) -> bool {
        let restored = self.current_rules().and_then(|rules| self.start(&rules, Some(saved.as_slice())));
        self.finish(restored.map(|()| true))
    }
}

/// All that one roll reads or changes.
struct Roll<'a> {
    rules: &'a Version,
    table: Table,
    inputs: Inputs,
    state: &'a mut StateIn<Vec<i64>>,
    switches: &'a Switches,
    rng: &'a mut Rng,
}

fn room_for(table: Table) -> DropsIn<Vec<Stack>, Vec<RolledProperty>> {
    let properties = vec![RolledProperty::default(); table.most_properties()];
    DropsIn::with_storage(vec![Stack::default(); table.most_drops()], properties)
}

const NO_RULES: &str = "this LootRoller has no rules";

impl LootRoller {
    fn finish<T: Default>(&mut self, result: Fallible<T>) -> T {
        self.error = result.as_ref().err().map(GString::from).unwrap_or_default();
        reported(result)
    }

    fn current_rules(&self) -> Fallible<Version> {
        self.rules.as_ref().ok_or(NO_RULES)?.bind().version().cloned()
    }

    fn start(&mut self, rules: &Version, saved: Option<&[u8]>) -> Fallible<()> {
        let (state, changes): (_, Changes) = State::new(rules, saved).map_err(|error| error.to_string())?;
        self.state = Some(state);
        if !changes.is_empty() {
            self.signals().state_migrated().emit(&changes);
        }
        Ok(())
    }

    fn follow_rules(&mut self) -> Fallible<()> {
        let rules = self.current_rules()?;
        if self.state.as_ref().is_some_and(|state| state.rules.fingerprint() == rules.fingerprint()) {
            return Ok(());
        }
        let saved = self.state.as_ref().map(State::save).transpose().map_err(|error| error.to_string())?;
        self.start(&rules, saved.as_deref())
    }

    fn with_state<T: Default>(&mut self, action: impl FnOnce(&mut State, &mut Rng) -> Fallible<T>) -> T {
        let result = self.follow_rules().and_then(|()| action(self.state.as_mut().ok_or(NO_RULES)?, &mut self.rng));
        self.finish(result)
    }

    fn with_table<T: Default>(&mut self, name: &GString, action: impl FnOnce(Roll) -> Result<T, Error>) -> T {
        let (resource, given) = (self.rules.clone(), self.inputs.clone());
        self.with_state(|State { rules, values }, rng| {
            let resource = resource.as_ref().ok_or(NO_RULES)?.bind();
            let (table, inputs) = (names::table(rules, name)?, values::inputs(rules, &given)?);
            let result = action(Roll { rules, table, inputs, state: values, switches: &resource.switches, rng });
            result.map_err(|error| rules.describe(error)).map_err(about(name))
        })
    }
}
