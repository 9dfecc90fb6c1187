//! `lootc import wow`. The figures are worked out by hand from the core's rules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{by_table, float, import, odds, refused};
use crate::support::Scratch;

const HEADER: &str = "Entry,Item,Reference,Chance,QuestRequired,LootMode,GroupId,MinCount,MaxCount,Comment\n";

/// Rows are parted by spaces.
fn database(creatures: &str, references: &str) -> Scratch {
    let export = |rows: &str| HEADER.to_owned() + &rows.split_whitespace().collect::<Vec<_>>().join("\n");
    Scratch::with(&[
        ("db/creature_loot_template.csv", &export(creatures)),
        ("db/world.reference_loot_template_2024.csv", &export(references)),
        ("db/readme.txt", "not an export"),
    ])
}

#[test]
fn rows_are_rolled_alone_or_share_a_group() {
    let db = database(
        "7,1,0,25,0,0,0,2,4,Pelt 7,2,0,150,0,1,0,1,1, 7,3,0,40,0,1,1,1,1, 7,4,0,0,0,1,1,1,1, 7,5,0,0,1,1,1,1,1,",
        "",
    );
    import(&db, "wow db").says("Imported 1 table and 5 items").says("not modelled");
    let always = "item_1 1/4 3/4, item_2 1 1, item_3 2/5 2/5, item_4 3/10 3/10";
    assert_eq!(odds(&db, "creature/7"), always);
    assert_eq!(odds(&db, "creature/7 on_quest=true"), format!("{always}, item_5 3/10 3/10"));
    assert_eq!(odds(&db, "creature/7 mode_1=false"), "");
    assert!(db.text("out/items.loot").contains("item item_4 { id = 4 }"));
}

#[test]
fn a_group_past_certainty_cuts_its_last_rows_short() {
    let db = database("7,1,0,70,0,1,1,1,1, 7,2,0,0,0,1,1,1,1, 7,3,0,50,0,1,1,1,1, 7,4,0,5,0,1,1,1,1,", "");
    import(&db, "wow db")
        .says("Entry 7, GroupId 1: the chances add up to 125%, so Item 3 gets 30% of its 50% and Item 4 gets 0% of its 5%")
        .says("nothing is left for Item 2");
    assert_eq!(odds(&db, "creature/7"), "item_1 7/10 7/10, item_3 3/10 3/10");
}

#[test]
fn modes_decide_who_is_in_a_group() {
    let db = database("7,1,0,70,0,1,1,1,1, 7,2,0,60,0,2,1,1,1, 7,3,0,0,0,3,1,1,1, 7,4,0,0,0,2,1,1,1,", "");
    import(&db, "wow db");
    assert_eq!(odds(&db, "creature/7"), "item_1 7/10 7/10, item_3 3/10 3/10");
    assert_eq!(odds(&db, "creature/7 mode_1=false mode_2=true"), "item_2 3/5 3/5, item_3 1/5 1/5, item_4 1/5 1/5");
    assert_eq!(odds(&db, "creature/7 mode_2=true"), "item_1 7/10 7/10, item_2 3/10 3/10");
}

#[test]
fn a_reference_runs_an_entry_or_one_group_of_it() {
    let db = database(
        "1,90,90,50,0,1,0,1,2, 2,90,90,100,0,1,2,1,1, 2,9,0,0,0,1,2,1,1, 3,90,-90,25,0,1,2,1,1, 3,9,0,0,0,1,2,1,1, 4,91,91,100,0,1,0,1,1, 4,90,90,100,0,1,5,1,1,",
        "90,1,0,100,0,1,0,1,1, 90,2,0,50,0,1,2,1,1, 99,3,0,100,0,1,0,1,1,",
    );
    import(&db, "wow db")
        .says("2 references to an entry or group that is not there")
        .says("MinCount is 1, but")
        .says("Entry 99");
    assert_eq!(odds(&db, "creature/1"), "item_1 1/2 1, item_2 3/8 1/2");
    assert_eq!(odds(&db, "creature/2"), "item_2 1/2 1/2, item_9 1 1");
    assert_eq!(odds(&db, "creature/3"), "item_2 1/8 1/8, item_9 3/4 3/4");
    assert_eq!(odds(&db, "creature/4"), "");
    db.lootc("odds out reference/90").exits(2);
    assert!(db.text("out/import-notes.txt").contains("only group 5 of reference 90, which has no such group"));
}

#[test]
fn rows_that_the_core_skips_take_no_share() {
    let db = database(
        "7,1,0,0,0,1,1,1,1, 7,2,0,50,0,1,1,0,1, 7,3,0,0,0,1,1,3,2, 7,4,0,-5,0,1,0,1,1, 7,5,0,0,0,1,0,1,1, 7,6,6,0,0,1,1,1,1,",
        "",
    );
    import(&db, "wow db").says("5 rows that the core skips; first: creature_loot_template, Entry 7, Item 2 (row 3)");
    assert_eq!(odds(&db, "creature/7"), "item_1 1 1");
}

#[test]
fn other_cores_and_broken_exports_are_refused() {
    for (text, reason) in [
        ("entry,item,ChanceOrQuestChance,groupid,mincountOrRef,maxcount\n1,2,3,0,1,1\n", "a column of MaNGOS"),
        (&HEADER.replace("Reference", "ItemType"), "a later TrinityCore"),
        (&HEADER.replace("Comment", "Phase"), "what `Phase` does"),
        ("7,1,0,25,0,1,0,1,1\n", "the header lacks `Entry`"),
        (&format!("{HEADER}7,1,0,often,0,1,0,1,1\n"), "row 2, column D: `often` is not a number"),
        (&format!("{HEADER}7,1,0,2,5,0,1,0,1,1,Pelt\n"), "more cells than the header"),
    ] {
        refused(&Scratch::with(&[("db/creature_loot_template.csv", text)]), "wow db").says(reason);
    }
    refused(&database("7,1,1,50,0,1,0,1,1,", "1,2,2,50,0,1,0,1,1, 2,1,1,50,0,1,0,1,1,"), "wow db")
        .says("in a cycle: 1 → 2 → 1");
    refused(&database("", ""), "wow db").says("no loot tables");
    refused(&database("7,1,0,5,0,1,0,1,1,", ""), "sheet db/creature_loot_template.csv").says("lootc import wow");
}

#[test]
#[ignore = "needs a real database; .ci/checks/wow runs it"]
fn a_real_database_imports_with_its_odds() {
    let data = PathBuf::from(std::env::var_os("WOW_DATA").expect("WOW_DATA is not set"));
    let scratch = Scratch::with(&[]);
    scratch.lootc(&format!("import wow '{}' -o out", data.display())).succeeds();
    scratch.lootc("build out -o out.lootb").succeeds();

    let sheet = std::fs::read_to_string(data.join("expected.tsv")).unwrap();
    let mut cases: BTreeMap<&str, BTreeMap<&str, BTreeMap<&str, f64>>> = BTreeMap::new();
    for row in sheet.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        cases.entry(row[1]).or_default().entry(row[0]).or_default().insert(row[2], row[3].parse().unwrap());
    }
    let mut matched = 0;
    for (inputs, tables) in &cases {
        let odds = scratch.lootc(&format!("odds out {inputs} --json")).succeeds().json();
        let found = by_table(&odds);
        for (table, means) in tables {
            let items: BTreeSet<_> = found[table].keys().collect();
            assert_eq!(items, means.keys().collect(), "{table} {inputs}");
            for (item, expected) in means {
                let mean = float(found[table][item]["mean"].as_str().unwrap());
                assert!((mean - expected).abs() <= 1e-6 * expected, "{table} {inputs} {item}: {mean}, not {expected}");
                matched += 1;
            }
        }
    }
    assert_eq!(matched, sheet.lines().count() - 1);
    println!("{matched} rows match");
    scratch.lootc("audit out --table out.lootb --rolls 1000").succeeds();
}
