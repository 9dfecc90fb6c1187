//! State that is saved under one version of the rules and loaded under another.

use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules, State, StateChange};

use super::rules;

const OLD: &str = "
    enum Mood { calm = 1, cross = 2, sleepy = 3 }
    state dry: 0..89 = 0
    state gone: 0..5 = 0
    state debt: -100..100 = 0
    state streak: 0..50 = 0
    state met: bool = false
    state rank: 0..1 = 0
    state mood: Mood = calm
    state night: Mood = calm";

const NEW: &str = "
    enum Temper { cross = 30, calm = 20 }
    state night: Temper = calm
    state mood: Temper = calm
    state rank: bool = false
    state met: bool = false
    state streak: 0..10 = 0
    state debt: -10..10 = 0
    state dry: 0..1000 = 0
    state added: 0..9 = 4

    item token
    table report { token x dry if met and mood == cross }";

fn old_save() -> Vec<u8> {
    let old = rules(OLD);
    let mut state = State::<8>::new(&old).unwrap();
    let numbers = [("dry", 77), ("gone", 3), ("debt", -50), ("streak", 50), ("met", 1), ("rank", 1)];
    for (name, value) in numbers.into_iter().chain([("mood", 2), ("night", 3)]) {
        state.set(&old, name, value).unwrap();
    }
    state.save(&old, &mut vec![0; old.saved_state_bytes()]).unwrap().to_vec()
}

fn values(rules: &Rules<Vec<u8>>, state: &State<8>) -> Vec<i64> {
    let names = ["added", "debt", "dry", "met", "mood", "night", "rank", "streak"];
    names.iter().map(|name| state.get(rules, name).unwrap()).collect()
}

#[test]
fn a_save_loads_after_variables_are_added_removed_reordered_narrowed_and_retyped() {
    let (new, saved, mut changes) = (rules(NEW), old_save(), Vec::new());
    let mut state = State::<8>::load(&new, &saved, |change| changes.push(change)).unwrap();
    assert_eq!(values(&new, &state), [4, -10, 77, 1, 30, 20, 0, 10]);
    assert_eq!(
        changes,
        [
            StateChange::Added { name: "added" },
            StateChange::Clamped { name: "debt", saved: -50, now: -10 },
            StateChange::Removed { name: "gone" },
            StateChange::Reset { name: "night" },
            StateChange::Reset { name: "rank" },
            StateChange::Clamped { name: "streak", saved: 50, now: 10 },
        ]
    );

    let (inputs, mut drops) = (Inputs::<0>::new(&new).unwrap(), Drops::<1>::new());
    let options = RollOptions::new().state(&mut state);
    new.roll_with(new.table("report").unwrap(), &inputs, &mut Rng::new(0), &mut drops, options).unwrap();
    assert_eq!(drops.iter().map(|drop| drop.count()).collect::<Vec<_>>(), [77]);
}

#[test]
fn rules_without_state_take_any_save_and_give_one_that_any_rules_take() {
    let (none, new, mut removed, mut added) = (rules(""), rules(NEW), 0, 0);
    let state = State::<0>::load(&none, &old_save(), |_| removed += 1).unwrap();
    let state = State::load(&new, state.save(&none, &mut [0; 32]).unwrap(), |_| added += 1).unwrap();
    assert_eq!((removed, added, values(&new, &state)), (8, 8, vec![4, 0, 0, 0, 20, 20, 0, 0]));
}

#[test]
fn a_damaged_save_is_refused_and_changes_nothing() {
    let (new, saved) = (rules(NEW), old_save());
    let mut state = State::<8>::load(&new, &saved, |_| {}).unwrap();
    let before = state;
    for at in 0..saved.len() {
        let mut flipped = saved.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&saved[..at], &flipped] {
            assert!(state.restore(&new, damaged, |change| panic!("{change:?}")).is_err(), "byte {at}");
        }
    }
    assert_eq!(state, before);
}

#[test]
fn a_save_from_a_newer_format_is_called_that() {
    let mut saved = old_save();
    saved[4] = 3;
    assert_eq!(State::<8>::load(&rules(NEW), &saved, |_| {}), Err(Error::NewerFormat { found: 3, supported: 2 }));
}

#[test]
fn a_short_buffer_is_refused_and_a_padded_save_loads() {
    let new = rules(NEW);
    let (state, needed) = (State::<8>::new(&new).unwrap(), new.saved_state_bytes());
    let mut buffer = [0; 256];
    let refusal = Error::NoRoomToSave { needed: needed as u32, room: needed as u32 - 1 };
    assert_eq!(state.save(&new, &mut buffer[..needed - 1]), Err(refusal));
    assert_eq!(state.save(&new, &mut buffer).map(<[u8]>::len), Ok(needed));
    assert_eq!(State::load(&new, &buffer, |change| panic!("{change:?}")), Ok(state));
}
