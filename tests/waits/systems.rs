//! Systems of live games, held to figures that were worked out elsewhere. `.ci/checks/systems` runs these.

use serde_json::Value;

use super::{assert_between, assert_close, float, rolls_for};
use crate::support::{Run, lootc};

fn holds(tag: &str, group: &str) -> String {
    format!("item holds (#{tag} where item.group == {group})")
}

fn life_and_resistances() -> String {
    [holds("prefix", "increased_life"), holds("suffix", "fire_resistance"), holds("suffix", "cold_resistance")]
        .join(" and ")
}

fn run(command: &str, file: &str, rest: &str) -> Run {
    let folder = std::env::var("SYSTEMS_DATA").expect("SYSTEMS_DATA names the folder of systems");
    lootc(&format!("{command} '{folder}/{file}.loot' {rest}")).succeeds()
}

fn odds(file: &str, rest: &str) -> Value {
    run("odds", file, &format!("{rest} --json")).json()["tables"][0].take()
}

fn item<'a>(table: &'a Value, name: &str) -> &'a Value {
    table["items"].as_array().unwrap().iter().find(|item| item["item"] == name).unwrap()
}

#[test]
#[ignore = "needs SYSTEMS_DATA"]
fn every_file_checks_and_passes_an_audit() {
    for file in ["affixes", "banners", "box", "cards", "crafting", "raid"] {
        run("check", file, "");
        run("audit", file, "--rolls 20000 --cases 4");
    }
}

#[test]
#[ignore = "needs SYSTEMS_DATA"]
fn waits_match() {
    let ring = format!("rare_ring 'ring where {}'", life_and_resistances());
    for (file, question, mean, rolls, worst) in [
        ("crafting", "wolf 'steel x 30, key'", 76.4615667, [67, 115, 228], None),
        ("crafting", "wolf 'steel x 30, hide x 30, herb x 25'", 81.2830159, [79, 102, 131], None),
        ("crafting", "boss 'each #set'", 685.0 / 24.0, [26, 47, 75], None),
        ("crafting", "bear gem --open", 200.0, [139, 460, 919], None),
        ("cards", "plain_pack 'each #legendary'", 12885.28389, [12_376, 16_889, 22_526], None),
        ("cards", "converting_pack 'each #legendary'", 12885.28389, [12_376, 16_889, 22_526], None),
        ("cards", "protected_pack 'each #legendary'", 2400.0, [2_394, 2_677, 2_925], None),
        ("banners", "spring spring_hero", 93.4459981, [80, 155, 161], Some(180)),
        ("banners", "spring 'spring_hero x 7'", 654.1219864, [654, 801, 917], Some(1_260)),
        ("affixes", &ring, 65.7010610, [46, 151, 301], None),
    ] {
        let answer = run("until", file, &format!("{question} --json")).json();
        assert_close(&answer, "mean", mean);
        assert_eq!(
            (rolls_for(&answer), answer["worst"].as_u64(), answer.get("estimated")),
            (rolls, worst, None),
            "{question}"
        );
    }
}

#[test]
#[ignore = "needs SYSTEMS_DATA"]
fn the_box_is_estimated() {
    let answer = run("until", "box", "box jackpot --json").json();
    assert_between(&answer["mean_estimate"], 150.5);
    for (share, rolls) in [("50", 150.0), ("90", 270.0), ("99", 297.0)] {
        assert_between(&answer["rolls_for_estimate"][share], rolls);
    }
}

#[test]
#[ignore = "needs SYSTEMS_DATA"]
fn rates_match() {
    let solved = run("solve", "crafting", "set_rate --in 0%..100% 'Most have it in 50' --json").json();
    assert_eq!([&solved["least"], &solved["most"], &solved["value"]], ["0.373527673", "1", "0.374"]);

    assert_close(&odds("banners", "spring --long-run --item '#four'")["totals"][0], "chance", 0.130566567);
    let heroes = odds("banners", "spring --rolls 180 --item spring_hero --counts")["items"][0]["counts"].take();
    for (least, expected) in [(1, 1.0), (2, 0.486684549), (3, 0.095500152)] {
        let enough = heroes.as_object().unwrap().iter().filter(|(count, _)| count.parse::<u32>().unwrap() >= least);
        assert!(
            (enough.map(|(_, chance)| float(chance)).sum::<f64>() / expected - 1.0).abs() < 1e-6,
            "at least {least}"
        );
    }

    let (boss, vein) = (odds("raid", "raid_boss"), odds("raid", "vein"));
    assert_eq!(["helm", "cape", "ring"].map(|name| &item(&boss, name)["chance"]), ["5/8", "1/2", "7/8"]);
    assert_eq!(item(&boss, "gold")["mean"], "20");
    assert_eq!(["ore", "crystal"].map(|name| &item(&vein, name)["chance"]), ["858117/1000000", "20269/100000"]);

    let life = holds("prefix", "increased_life");
    for (filter, values, expected) in
        [(&life, "", 0.389203402), (&life, "item_level=30", 0.530317599), (&life_and_resistances(), "", 0.0152204543)]
    {
        assert_close(
            item(&odds("affixes", &format!("rare_ring {values} --where '{filter}'")), "ring"),
            "chance",
            expected,
        );
    }
}
