//! Table format 2, saved state 2 and receipts.

use lootrt::format::instruction::LAST_OF_FORMAT_1;
use lootrt::{Inputs, ItemOdds, Rules, Situation, name_id};

use super::{Stored, saved_generator};
use crate::support::Scratch;

const CAVE: i64 = name_id("cave") as i64;
const STORED: Stored = Stored {
    folder: "tests/format2",
    files: &["speed", "size"],
    tables: &["leaves", "zoned", "wish", "gold", "sums", "gear", "routes", "pack", "forge", "growth"],
    cases: &[
        &[("level", 1)],
        &[("level", 60), ("luck", 1000), ("debt", 1_000_000_000_000), ("zone", 4_000_000_000)],
        &[("level", 17), ("luck", 17), ("debt", -987_654_321_987), ("zone", CAVE)],
        &[("level", 41), ("luck", 333), ("debt", 123_456), ("zone", CAVE)],
        &[("level", 5), ("zone", 4_000_000_000)],
        &[],
    ],
};

#[test]
fn old_tables_roll_the_same_drops() {
    STORED.assert_the_same_drops();
}

#[test]
fn those_rolls_run_every_instruction_that_the_format_added() {
    assert_eq!(STORED.never_run(LAST_OF_FORMAT_1 + 1..=0x5e), [""; 0]);
}

#[test]
fn old_saves_mean_what_they_did_and_are_written_the_same() {
    let rules = STORED.rules("size");
    let state = STORED.state(&rules);
    assert_eq!(state.get(&rules, "dry"), Ok(7));
    let is_owned = |card| state.contains(&rules, "owned", name_id(card)).unwrap();
    assert_eq!(["ace", "king", "queen", "jack"].map(is_owned), [false, true, false, true]);
    assert_eq!(state.save(&rules, &mut [0; 128]), Ok(&STORED.read("saved.state")[..]));
}

#[test]
fn an_old_table_shows_what_it_did() {
    let rules = STORED.rules("speed");
    let [ace, chest, dust, gear] = ["ace", "chest", "dust", "gear69"].map(name_id);
    assert_eq!(rules.item_text(ace, name_id("icon")), Some("ace.png"));
    assert_eq!([gear, ace].map(|item| rules.item_value(item, name_id("level"))), [Ok(Some(58)), Ok(Some(1))]);
    assert_eq!(rules.opens(chest), rules.table("pack").ok());
    assert_eq!([rules.tag("#gear").unwrap().items().count(), rules.tag("#boss").unwrap().tables().count()], [70, 2]);

    let (wish, inputs, state) = (rules.table("wish").unwrap(), Inputs::<8>::new(&rules).unwrap(), STORED.state(&rules));
    let now = || Situation::new().state(&state);
    let chance = |item| rules.odds(wish, &inputs, now()).unwrap().find(|odds| odds.item == item).unwrap().chance;
    assert_eq!([ace, dust].map(chance), [8, 2].map(|tenths| ItemOdds::CERTAIN / 10 * tenths));
    let receipt = rules.receipt(wish, &inputs, &saved_generator(), now()).unwrap().to_string();
    assert_eq!(receipt.as_bytes(), STORED.read("wish.receipt"));
}

#[test]
fn the_old_source_and_settings_still_build() {
    let scratch = Scratch::with(&[]);
    scratch.copy("tests/format2", "loot");
    scratch.lootc("build loot").succeeds();
    let rules = Rules::from_bytes(scratch.bytes("loot/out/loot.lootb")).unwrap();
    let has_odds = ["wish", "zoned", "gold"].map(|name| rules.has_odds(rules.table(name).unwrap()));
    assert_eq!((has_odds, rules.tags().count()), ([true, true, false], 0));
}
