//! A whole game against odds that were calculated independently. Its data is not ours to keep here:
//! `.ci/checks/diablo2` runs this where `DIABLO2_DATA` names a folder that has it.

use std::collections::BTreeSet;

use super::chance_of;
use crate::support::Scratch;

const MOST_BYTES: usize = 2_000_000;
const BOSSES: [&str; 5] = ["andariel_h", "duriel_h", "mephisto_h", "diablo_h", "baalcrab_h"];
const AUDITED: usize = 50;

fn game() -> (Scratch, String) {
    let data = std::path::PathBuf::from(std::env::var_os("DIABLO2_DATA").expect("DIABLO2_DATA is not set"));
    let read = |name| std::fs::read_to_string(data.join(name)).unwrap();
    (Scratch::rules(&read("rules.loot")), read("expected.tsv"))
}

fn rows(sheet: &str) -> impl Iterator<Item = Vec<&str>> {
    sheet.lines().skip(1).map(|line| line.split('\t').collect())
}

#[test]
#[ignore = "needs the game's data; .ci/checks/diablo2 runs it"]
fn every_expected_chance_matches() {
    let (scratch, sheet) = game();
    assert!(rows(&sheet).count() > 100);
    for row in rows(&sheet) {
        let [table, inputs, item, expected] = row[..] else { panic!("{row:?}") };
        let found = chance_of(
            &scratch.lootc(&format!("odds rules.loot {table} {inputs} --item {item} --json")).succeeds().json(),
        );
        assert!((found / expected.parse::<f64>().unwrap() - 1.0).abs() < 1e-9, "{row:?}: {found}");
    }
}

#[test]
#[ignore = "needs the game's data; .ci/checks/diablo2 runs it"]
fn it_builds_small_and_rolls_its_odds() {
    let (scratch, sheet) = game();
    scratch.lootc("build rules.loot -o game.lootb").succeeds();
    let bytes = scratch.bytes("game.lootb").len();
    assert!(bytes <= MOST_BYTES, "{bytes} bytes");

    let rules = scratch.text("rules.loot");
    let monsters =
        rules.lines().filter_map(|line| line.strip_prefix("table ")?.split_once(" #mon")).map(|(name, _)| name);
    let wanted = BOSSES.iter().map(|boss| format!("mon/{boss}")).chain(rows(&sheet).map(|row| row[0].to_owned()));
    let mut tables = BTreeSet::new();
    for table in wanted.chain(monsters.step_by(97).map(str::to_owned)) {
        tables.extend((tables.len() < AUDITED).then_some(table));
    }
    assert_eq!(tables.len(), AUDITED);
    let only: String = tables.iter().map(|table| format!(" --only {table}")).collect();
    scratch.lootc(&format!("audit rules.loot --table game.lootb --cases 2{only}")).succeeds();
}
