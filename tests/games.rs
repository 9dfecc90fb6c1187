//! The example rule sets, against the odds in `sheets/` and the stories that they were written for.

use std::collections::BTreeMap;

use lootc::internals::Number;
use lootc::internals::RuleSet;
use lootc::internals::model::{Model, Variable};
use lootc::internals::odds::{Case, Figure, Roll};
use lootc::internals::{Goal, analyse};
use lootrt::{Drops, Inputs, Rng, Rules};

use crate::language::odds_in;
use crate::support::{Scratch, json_lines, lootc, repository};

/// An item, its chance and its mean.
type Row = [String; 3];

/// The rows of a sheet, by table and inputs.
fn sheet(game: &str) -> BTreeMap<String, Vec<Row>> {
    let mut cases: BTreeMap<_, Vec<Row>> = BTreeMap::new();
    for line in std::fs::read_to_string(repository(&format!("tests/sheets/{game}.tsv"))).unwrap().lines().skip(1) {
        let [table, inputs, item, chance, mean] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        cases.entry(format!("{table} {inputs}")).or_default().push([item, chance, mean].map(str::to_string));
    }
    cases
}

fn copy_of(game: &str) -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.copy(&format!("rules/{game}"), game);
    scratch
}

#[track_caller]
fn edit(scratch: &Scratch, path: &str, old: &str, new: &str) {
    let text = scratch.text(path);
    assert_eq!(text.matches(old).count(), 1, "{old:?} in {path}");
    scratch.write(path, text.replace(old, new));
}

#[test]
fn every_rule_set_builds_without_a_warning() {
    for rules in [
        "rules/mmo",
        "rules/rarity",
        "rules/mining",
        "rules/cookbook",
        "rules/cookbook --patch rules/cookbook/patches",
        "rules/mmo --patch rules/mmo/patches/live.loot",
    ] {
        lootc(&format!("check {rules} --deny-warnings")).succeeds();
    }
}

/// The total of each item in each roll.
fn totals(printed: &str) -> Vec<BTreeMap<String, u64>> {
    let total = |roll: &serde_json::Value| {
        let mut totals = BTreeMap::new();
        for drop in roll["drops"].as_array().unwrap() {
            *totals.entry(drop["item"].as_str().unwrap().to_string()).or_default() += drop["count"].as_u64().unwrap();
        }
        totals
    };
    json_lines(printed).iter().map(total).collect()
}

#[test]
fn the_mmo_s_legendary_band_cannot_start_above_the_highest_boss() {
    let scratch = copy_of("mmo");
    edit(&scratch, "mmo/keys.loot", "50..  ", "80..  ");
    scratch.lootc("build mmo -o mmo.lootb").exits(1).says("keys.loot");
    // With the gap closed, every level has a key, but one colour has no source.
    edit(&scratch, "mmo/keys.loot", "40..49", "40..79");
    scratch.lootc("build mmo -o mmo.lootb").exits(1).says("legendary_scale").says("| 80..");
    assert!(!scratch.path("mmo.lootb").exists());
}

#[test]
fn a_mob_cannot_drop_a_key_equipment_or_an_unknown_item() {
    let scratch = copy_of("mmo");
    for (line, said) in [
        ("1/1000000000: grey_claw", "Common mobs drop no keys"),
        ("1/1000000000: ring", "Mobs drop no equipment"),
        ("1%: stell", "did you mean `steel`?"),
    ] {
        scratch.write("slip.loot", format!("patch table wolf {{ add {{ {line} }} }}"));
        scratch.lootc("check mmo --patch slip.loot").exits(1).says(said).says("slip.loot");
    }
}

#[test]
fn an_inactive_item_leaves_the_drops_and_the_list_of_sources_alike() {
    let scratch = copy_of("mmo");
    scratch.write("off.loot", "patch item steel { active = false }");
    let sources =
        |patch: &str| scratch.lootc(&format!("sources mmo steel --json {patch}")).succeeds().json()["sources"].clone();
    assert!(sources("").as_array().unwrap().iter().any(|source| source["table"] == "bear"));
    assert_eq!(sources("--patch off.loot"), serde_json::json!([]));
    let rolls = totals(&scratch.lootc("roll mmo bear --seed 1 -n 200 --json --patch off.loot").succeeds().stdout);
    assert!(rolls.iter().all(|roll| roll.contains_key("copper") && !roll.contains_key("steel")));
    assert_eq!(odds_in(&scratch, "mmo bear --patch off.loot"), "copper 1 55/2, health_potion 3/25 3/25");
}

#[test]
fn live_tuning_outlasts_new_base_tables() {
    let scratch = copy_of("mmo");
    let tuned = || odds_in(&scratch, "mmo bear --patch mmo/patches/live.loot");
    assert_eq!(tuned(), "copper 1 55/2, health_potion 3/25 3/25, steel 1/2 1");
    edit(&scratch, "mmo/mobs.loot", "15..40\n  25%", "20..40\n  30%");
    assert_eq!(tuned(), "copper 1 30, health_potion 3/25 3/25, steel 3/5 6/5");
}

#[test]
fn an_audit_of_80000_kills_passes_and_writes_nothing() {
    let scratch = Scratch::with(&[]);
    for file in ["items", "keys", "mobs"] {
        let text = std::fs::read_to_string(repository(&format!("rules/mmo/{file}.loot"))).unwrap();
        // Without the boss, whose 180 cases would be most of the work.
        scratch.write(
            &format!("{file}.loot"),
            text.split("\ntable boss").next().unwrap().split("\n/// Where a boss").next().unwrap(),
        );
    }
    let files = || {
        crate::support::entries(&scratch.path("")).iter().map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>()
    };
    let before = files();
    scratch.lootc("audit . --rolls 80000").succeeds();
    assert_eq!(files(), before);
}

#[test]
fn quests_give_their_keys_once() {
    let keys = |quests: &[&str], colour: &str| -> u64 {
        let given = quests.iter().map(|quest| {
            let rolls = totals(&lootc(&format!("roll rules/mmo {quest} --seed 1 -n 3 --json")).succeeds().stdout);
            assert!(rolls[1..].iter().all(BTreeMap::is_empty) && rolls[0].keys().all(|key| key.starts_with(colour)));
            rolls[0].values().sum::<u64>()
        });
        given.sum()
    };
    assert_eq!(keys(&["lost_nets", "wolf_den", "lighthouse"], "grey_"), 15);
    assert_eq!([keys(&["frozen_pass"], "green_"), keys(&["ice_cave"], "green_")], [1, 1]);
}

#[test]
fn the_mining_assertions_fail_when_their_rule_is_broken() {
    let scratch = copy_of("mining");
    edit(&scratch, "mining/enchanting.loot", " and not item.silk_touch\n", "\n");
    edit(&scratch, "mining/trades.loot", "enchant(5..19)", "enchant(5..22)");
    scratch.lootc("check mining").exits(1).says("never come together").says("never reach Fortune III");
}

#[test]
fn the_cookbook_page_shows_every_recipe_as_it_is() {
    let page = std::fs::read_to_string(repository("docs/cookbook.md")).unwrap();
    let files = ["rules/cookbook", "rules/cookbook/patches"]
        .map(|folder| crate::support::entries(&repository(folder)))
        .concat();
    let recipes: Vec<_> = files.iter().filter(|path| path.extension().is_some_and(|found| found == "loot")).collect();
    assert_eq!(recipes.len(), page.matches("```loot").count() - page.matches("```loot file=exactly").count());
    for recipe in recipes {
        assert!(page.contains(&format!("\n{}```", std::fs::read_to_string(recipe).unwrap())), "{}", recipe.display());
    }
}

/// Rolls of each case. Their tallies must come within six standard deviations of the sheet.
const ROLLS: u32 = 5_000;

fn check_sheet(game: &str, cases: usize) {
    let sheet = sheet(game);
    assert_eq!(sheet.len(), cases);
    let set = RuleSet::find(&repository(&format!("rules/{game}")), &[]).unwrap();
    let analysis = analyse(&set.read().unwrap(), &set.config, Goal::Table);
    let rules =
        Rules::from_bytes(analysis.bytes.as_deref().unwrap_or_else(|| panic!("{}", analysis.messages()))).unwrap();
    for (case, rows) in &sheet {
        let mut words = case.split_whitespace();
        let table = words.next().unwrap();
        let given: Vec<_> = words.map(|word| word.split_once('=').unwrap()).collect();
        let mut expected = rows.clone();
        expected.sort();
        assert_eq!(exact_odds(&analysis.model, table, &given), expected, "{case}");
        check_rolls(&rules, table, &given, rows);
    }
}

fn exact_odds(model: &Model, table: &str, given: &[(&str, &str)]) -> Vec<Row> {
    let mut case = Case::default();
    for (name, text) in given {
        let variable = model.variable_named(name).unwrap();
        let domain = model.slot(variable).unwrap().domain;
        case.set(
            variable,
            (domain.least..=domain.most).find(|value| model.show(&(*value).into(), domain.ty) == *text).unwrap(),
        );
    }
    let case = case.or_defaults(model, model.inputs().map(|(id, _)| Variable::Input(id)));
    let items = Roll::new(model, model.table_named(table).unwrap(), &case).items();
    let exact = |figure: &Figure| figure.exact().unwrap().to_string();
    let mut rows: Vec<_> = items
        .iter()
        .map(|(item, odds)| [model[*item].about.name.to_string(), exact(&odds.chance), exact(&odds.mean)])
        .collect();
    rows.sort();
    rows
}

fn check_rolls(rules: &Rules<&[u8]>, table: &str, given: &[(&str, &str)], rows: &[Row]) {
    let mut inputs = Inputs::<8>::new(rules).unwrap();
    for (name, text) in given {
        let value = text.parse().or(text.parse::<bool>().map(i64::from));
        let value = value.unwrap_or_else(|_| rules.variant("Source", text).unwrap().into());
        inputs.set(rules.input(name).unwrap(), value).unwrap();
    }
    let ids: Vec<_> = rows.iter().map(|[item, ..]| rules.item(item).unwrap()).collect();
    let (handle, mut rng, mut drops) = (rules.table(table).unwrap(), Rng::new(2), Drops::<16>::new());
    // For each row: the rolls that dropped it, and the sums of its count and of that squared.
    let mut tallies = vec![[0.0; 3]; rows.len()];
    for _ in 0..ROLLS {
        rules.roll(handle, &inputs, &mut rng, &mut drops).unwrap();
        let mut counts = [0.0; 16];
        drops
            .iter()
            .for_each(|drop| counts[ids.iter().position(|id| *id == drop.item()).unwrap()] += f64::from(drop.count()));
        for (tally, count) in tallies.iter_mut().zip(counts).filter(|(_, count)| *count > 0.0) {
            *tally = [tally[0] + 1.0, tally[1] + count, tally[2] + count * count];
        }
    }
    for ([item, chance, mean], tally) in rows.iter().zip(tallies) {
        let [chance, mean] = [chance, mean].map(|text| text.parse::<Number>().unwrap().to_f64().value());
        let [hit, seen, square] = tally.map(|sum| sum / f64::from(ROLLS));
        let slack = |variance: f64| 6.0 * (variance / f64::from(ROLLS)).sqrt() + 1e-9;
        assert!((hit - chance).abs() <= slack(chance * (1.0 - chance)), "{table} {given:?} {item}: chance {hit}");
        // The variance of a whole number is at least that of a coin with its mean.
        let variance = (square - seen * seen).max(mean.fract() * (1.0 - mean.fract()));
        assert!((seen - mean).abs() <= slack(variance), "{table} {given:?} {item}: mean {seen}");
    }
}

#[test]
fn the_mmo_matches_its_sheet() {
    check_sheet("mmo", 41);
}

#[test]
fn rarity_matches_its_sheet() {
    check_sheet("rarity", 4);
}

#[test]
fn mining_matches_its_sheet() {
    check_sheet("mining", 142);
}
