//! Table format 1 and saved state 1.

use lootrt::format::instruction::LAST_OF_FORMAT_1;
use lootrt::{Rng, Rules};

use super::Stored;
use crate::support::Scratch;

const RAID: i64 = lootrt::name_id("raid") as i64;
const STORED: Stored = Stored {
    folder: "tests/format1",
    files: &["speed", "size", "none"],
    tables: &[
        "mob", "ore", "chest", "scaled", "large", "branches", "bag", "wish", "find", "picks", "held", "banded", "twin",
    ],
    cases: &[
        &[("level", 1)],
        &[("level", 99), ("luck", 1000), ("fortune", 3), ("debt", 1_000_000_000_000), ("source", 4_000_000_000)],
        &[("level", 17), ("luck", 17), ("fortune", 1), ("debt", -987_654_321_987), ("source", RAID)],
        &[("level", 60), ("luck", 333), ("silk", 1), ("debt", -5), ("source", RAID)],
        &[("level", 5), ("luck", 40), ("fortune", 2), ("debt", 123_456), ("source", 4_000_000_000)],
        &[("level", 5), ("silk", 1), ("fortune", 1)],
        &[],
    ],
};

#[test]
fn old_tables_roll_the_same_drops() {
    STORED.assert_the_same_drops();
}

#[test]
fn those_rolls_run_every_instruction_that_a_roll_can_reach() {
    assert_eq!(STORED.never_run(0..=LAST_OF_FORMAT_1), ["Fault"]);
}

#[test]
fn old_saves_mean_what_they_did_and_are_written_the_same() {
    let (rules, saved) = (STORED.rules("size"), STORED.read("saved.state"));
    let state = STORED.state(&rules);
    let cross = lootrt::name_id("cross").into();
    assert_eq!(["dry", "met", "mood"].map(|name| state.get(&rules, name).unwrap()), [7, 0, cross]);
    assert_eq!(state.save(&rules, &mut [0; 128]), Ok(&saved[..]));
    assert_eq!(Rng::for_keys(2024, &[1, 2, 3]).save()[..], STORED.read("saved.rng"));
}

#[test]
fn the_old_source_and_settings_still_build() {
    let scratch = Scratch::with(&[]);
    scratch.copy("tests/format1", "loot");
    scratch.lootc("build loot").succeeds();
    let rules = Rules::from_bytes(scratch.bytes("loot/out/loot.lootb")).unwrap();
    let mob = rules.table("mob").unwrap();
    assert_eq!((mob.most_drops(), rules.table_name(mob)), (4, None), "the patch and the stripping apply");
}
