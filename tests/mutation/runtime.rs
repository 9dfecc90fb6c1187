//! What must hold for any table at all. The fuzz targets in `.ci/fuzz` share this file.

use std::collections::BTreeMap;

use lootrt::format::layout::{HEADER_BYTES, seal};
use lootrt::{
    DropsIn, Error, InputsIn, Kind, Rng, RollOptions, RolledProperty, Rules, Stack, StateIn, Switches, Table, TotalsIn,
    Variable,
};

use super::sets::{self, State};

const TABLES: usize = 24;
const ROLLS: u64 = 6;
/// Longer rolls are stopped by the same counter, and would only slow the search.
const STEPS_LOG2: u8 = 16;

/// Takes a table followed by a saved state, and repairs both checksums so as to get past them.
/// The runtime may refuse either, but must not panic. Tells whether the table loaded.
pub fn load_and_roll(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    // The header ends with the file's length, and in format 1 is a field shorter.
    let length = field(&bytes, HEADER_BYTES - if bytes.get(4) == Some(&1) { 8 } else { 4 }).min(bytes.len());
    let (table, saved) = bytes.split_at_mut(length);
    seal(table);
    seal_state(saved);
    let Ok(rules) = Rules::from_bytes(&*table) else { return false };
    read_names(&rules);
    roll_all(&rules, saved, false);
    true
}

fn field(bytes: &[u8], at: usize) -> usize {
    bytes.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |field| u32::from_le_bytes(*field) as usize)
}

fn seal_state(saved: &mut [u8]) {
    if let Some((body, rest)) = saved.split_at_mut_checked(10 + field(saved, 6))
        && let Some(checksum) = rest.first_chunk_mut()
    {
        *checksum = xxhash_rust::xxh64::xxh64(body, 0).to_le_bytes();
    }
}

/// Looks up each name that the rules give. C is handed these as they lie, so a NUL must follow.
fn read_names(rules: &Rules<&[u8]>) {
    let bytes = rules.view().bytes;
    let look_up = |name: Option<&str>| {
        let Some(name) = name else { return };
        assert_eq!(bytes[name.as_ptr().addr() - bytes.as_ptr().addr() + name.len()], 0);
        _ = (rules.table(name), rules.input(name), rules.item(name), rules.property(name), rules.variant(name, name));
        _ = (rules.state_set(name), rules.text_property(name));
    };
    for table in rules.tables().take(TABLES) {
        [rules.table_name(table), rules.table_label(table)].into_iter().for_each(look_up);
    }
    for item in rules.items().take(TABLES) {
        [rules.item_name(item), rules.item_label(item)].into_iter().for_each(look_up);
        look_up(rules.opens(item).and_then(|table| rules.table_name(table)));
        for property in rules.text_properties().take(TABLES) {
            [property.name(), rules.item_text(item, property.id())].into_iter().for_each(look_up);
        }
    }
    rules.state_sets().take(TABLES).for_each(|set| look_up(Some(set.name()).filter(|name| !name.is_empty())));
    for variable in rules.inputs().chain(rules.state_variables()).chain(rules.properties()).take(TABLES) {
        _ = (variable.id(), variable.default());
        variable.variants().take(TABLES).map(|variant| variant.name()).chain([variable.name()]).for_each(look_up);
    }
}

/// One of a variable's values. The ends of a range come up often.
fn some_value(variable: Variable, luck: u64) -> i64 {
    match variable.kind() {
        Kind::Number { least, most } => match luck % 4 {
            0 => least,
            1 => most,
            _ => least.wrapping_add_unsigned((luck >> 2) % (most.abs_diff(least) + 1)),
        },
        Kind::Bool => (luck & 1) as i64,
        _ => variable.variants().nth(luck as usize % variable.variants().count()).unwrap().id().into(),
    }
}

fn allows(variable: Variable, value: i64) -> bool {
    match variable.kind() {
        Kind::Number { least, most } => (least..=most).contains(&value),
        Kind::Bool => (0..=1).contains(&value),
        _ => variable.variants().any(|variant| i64::from(variant.id()) == value),
    }
}

fn is_quick(rules: &Rules<&[u8]>, table: Table) -> bool {
    let facts = rules.view().facts(rules.view().tables().get(table.position()).unwrap()).unwrap();
    facts.steps_log2 <= STEPS_LOG2 && table.most_drops().max(table.most_properties()) <= 1 << STEPS_LOG2
}

/// Rules that the compiler wrote are `proved`, and must keep its promises too. Gives the state that is left, saved.
pub fn roll_all(rules: &Rules<&[u8]>, saved: &[u8], proved: bool) -> Vec<u8> {
    let room = rules.capacities();
    let mut inputs = InputsIn::with_storage(rules, vec![0; room.inputs]).unwrap();
    let mut state = StateIn::with_storage(rules, vec![0; room.state]).unwrap();
    _ = state.restore(rules, saved, |_| {});
    let mut switches = Switches::<TABLES>::new();
    for table in rules.tables().filter(|&table| is_quick(rules, table)).take(TABLES) {
        let mut drops = buffer(table);
        for round in 0..ROLLS {
            let mut rng = Rng::for_keys(round, &[table.position() as u64]);
            let mut lucks = (0..).map(|key| field(&Rng::for_keys(round, &[key]).save(), 8) as u64);
            for ((position, input), luck) in rules.inputs().enumerate().zip(&mut lucks) {
                inputs.set(rules.input_at(position).unwrap(), some_value(input, luck)).unwrap();
            }
            for (variable, luck) in rules.state_variables().zip(&mut lucks).filter(|_| round % 2 == 1) {
                let set = state.set(rules, variable.name().unwrap_or_default(), some_value(variable, luck));
                assert!(set.is_ok() || !proved, "{set:?}");
            }
            if round % 2 == 1 {
                sets::stir(rules, &mut state, lucks.next().unwrap(), proved);
            }
            if round == 0 {
                roll_many(rules, table, &inputs, &state, proved);
            }
            let before = (rng.clone(), state.clone());
            let options = RollOptions::new().state(&mut state).switches(&switches);
            if let Err(error) = rules.roll_with(table, &inputs, &mut rng, &mut drops, options) {
                let message = rules.describe(error).to_string();
                assert!(!proved || matches!(error, Error::Forbidden { .. }), "{message}");
                assert!(!proved || (&rng, &state) == (&before.0, &before.1), "a refusal changed something");
                continue;
            }
            let listed: Vec<_> = rules.can_drop(table, &switches).unwrap().collect();
            for drop in drops.iter() {
                assert!(!proved || (drop.count() > 0 && listed.binary_search(&drop.item()).is_ok()), "{drop:?}");
                assert!(drop.parts().all(|part| part.count() > 0 || !proved), "{drop:?}");
                let all: Vec<_> = drop.parts().flat_map(|part| part.properties()).chain(drop.properties()).collect();
                for rolled in all.into_iter().filter(|_| proved) {
                    let property = rules.properties().find(|property| property.id() == rolled.id()).unwrap();
                    assert!(allows(property, rolled.value()), "{drop:?}");
                }
            }
            for variable in rules.state_variables().filter(|_| proved) {
                assert!(allows(variable, state.get(rules, variable.name().unwrap()).unwrap()), "{variable:?}");
            }
            let with_parts: Vec<_> = drops.iter().map(|drop| Vec::from_iter(drop.properties())).collect();
            drops.discard_parts();
            assert!(!proved || drops.iter().map(|drop| Vec::from_iter(drop.properties())).eq(with_parts));
            if round == ROLLS - 2
                && let Some(drop) = drops.iter().next()
            {
                switches.switch_off(drop.item()).unwrap();
            }
        }
    }
    sets::save(rules, &state, proved)
}

/// Three rolls at once must come out as three single ones.
fn roll_many(rules: &Rules<&[u8]>, table: Table, inputs: &InputsIn<Vec<i64>>, state: &State, proved: bool) {
    let mut drops = buffer(table);
    let mut totals = TotalsIn::with_storage(vec![Default::default(); rules.capacities().totals]);
    let [mut many, mut single] = [(); 2].map(|()| (Rng::new(7), state.clone()));
    let options = RollOptions::new().state(&mut many.1);
    let outcome = rules.roll_many(table, inputs, &mut many.0, 3, &mut drops, &mut totals, options);
    if !proved || matches!(outcome, Err(Error::Forbidden { .. })) {
        return;
    }
    let mut sums = BTreeMap::<u32, u64>::new();
    for _ in 0..3 {
        rules.roll_with(table, inputs, &mut single.0, &mut drops, RollOptions::new().state(&mut single.1)).unwrap();
        drops.iter().for_each(|drop| *sums.entry(drop.item()).or_default() += u64::from(drop.count()));
    }
    assert_eq!((outcome, many), (Ok(()), single));
    assert!(totals.iter().map(|total| (total.item(), total.count())).eq(sums));
}

/// With not a slot to spare, so that a roll which oversteps its stated room is a fault.
fn buffer(table: Table) -> DropsIn<Vec<Stack>, Vec<RolledProperty>> {
    DropsIn::with_storage(
        vec![Default::default(); table.most_drops()],
        vec![Default::default(); table.most_properties()],
    )
}
