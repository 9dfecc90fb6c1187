//! The game's own tables against odds that were calculated independently. They are not ours to
//! keep here: `.ci/checks/minecraft` runs this where `MINECRAFT_DATA` names a folder that has them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{by_table, float, import};
use crate::support::Scratch;

const MOST_BYTES: usize = 155_000;

/// Every combination of the inputs that the expected odds speak of.
fn cases() -> Vec<String> {
    let pairs = |level: &'static str, flag: &'static str| {
        (0..8).map(move |n| format!("{level}={} {flag}={}", n / 2, n % 2 == 1))
    };
    pairs("fortune", "silk_touch")
        .zip(pairs("looting", "killed_by_player"))
        .map(|(tool, kill)| format!("{tool} {kill}"))
        .collect()
}

#[test]
#[ignore = "needs the game's data; .ci/checks/minecraft runs it"]
fn the_whole_game_imports_with_its_odds() {
    let data = PathBuf::from(std::env::var_os("MINECRAFT_DATA").expect("MINECRAFT_DATA is not set"));
    let scratch = Scratch::with(&[]);
    import(&scratch, &format!("minecraft '{}'", data.join("vanilla").display())).says("Imported 1,324 tables");

    let sheet = std::fs::read_to_string(data.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = sheet.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let tables: BTreeSet<_> = rows.iter().map(|row| row[0]).collect();
    let mut matched = BTreeSet::new();
    for case in cases() {
        let odds = scratch.lootc(&format!("odds out {case} --json")).succeeds().json();
        let mut unexpected: BTreeMap<_, _> =
            by_table(&odds).into_iter().filter(|(table, _)| tables.contains(table)).collect();
        for (index, row) in
            rows.iter().enumerate().filter(|(_, row)| row[1].split_whitespace().all(|input| case.contains(input)))
        {
            let item = unexpected
                .get_mut(row[0])
                .and_then(|items| items.remove(row[2]))
                .unwrap_or_else(|| panic!("{row:?} never drops"));
            for (key, expected) in [("chance", float(row[3])), ("mean", float(row[4]))] {
                let found = float(item[key].as_str().unwrap());
                assert!((found - expected).abs() <= 1e-6 * expected, "{row:?}: the {key} is {found} at {case}");
            }
            matched.insert(index);
        }
        unexpected.retain(|_, items| !items.is_empty());
        assert!(unexpected.is_empty(), "at {case}: {unexpected:?}");
    }
    assert_eq!(matched.len(), rows.len());
    println!("{} rows of {} tables match", rows.len(), tables.len());

    scratch.lootc("build out -o out.lootb").succeeds();
    scratch.lootc("audit out --table out.lootb").succeeds();
    let size = scratch.bytes("out.lootb").len();
    assert!(size <= MOST_BYTES, "the table takes {size} bytes");
}
