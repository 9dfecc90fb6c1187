//! `lootc import minecraft` follows the pack's version.

use serde_json::{Value, json};

use super::{import, item, odds, pack, refused, table, with};
use crate::support::Scratch;

fn for_format(format: u32, files: &[(&str, Value)]) -> Scratch {
    let scratch = pack(files);
    scratch.write("pack/pack.mcmeta", json!({ "pack": { "pack_format": format } }).to_string());
    scratch
}

/// The table `t`, of one item and its functions.
fn dropping(name: &str, functions: Value) -> (&'static str, Value) {
    ("minecraft/loot_table/t", table(json!([with(item(name), json!({ "functions": functions }))])))
}

#[test]
fn looting_adds_to_a_negative_count_up_to_1_16() {
    let functions = json!([{ "function": "set_count", "count": { "min": -2, "max": 1 } }, { "function": "looting_enchant", "count": 1 }]);
    let rules = for_format(6, &[dropping("eye", functions)]);
    // The counts are -1, 0, 1 and 2; later they are 1, 1, 1 and 2.
    for (flag, expected) in [("", "eye 1/2 3/4"), ("--pack-format 7", "eye 1 5/4")] {
        import(&rules, &format!("minecraft pack {flag}"));
        assert_eq!(odds(&rules, "t looting=1"), expected);
    }
}

#[test]
fn set_count_stops_at_a_stack_from_1_17_to_1_20_4() {
    let count = |count: u32, add: bool| json!({ "function": "set_count", "count": count, "add": add });
    for functions in [json!([count(90, false)]), json!([count(50, false), count(40, true)])] {
        let rules = for_format(26, &[dropping("sand", functions)]);
        import(&rules, "minecraft pack").says("some items stack lower");
        assert_eq!(odds(&rules, "t"), "sand 1 64");
        import(&rules, "minecraft pack --pack-format 41");
        assert_eq!(odds(&rules, "t"), "sand 1 90");
    }
}

#[test]
fn a_sequence_function_ignores_its_conditions() {
    let never = json!([{ "condition": "random_chance", "chance": 0.25 }]);
    let sequence =
        json!({ "function": "sequence", "conditions": never, "functions": [{ "function": "set_count", "count": 5 }] });
    let rules = for_format(57, &[dropping("sand", json!([sequence]))]);
    import(&rules, "minecraft pack").says("as the game ignores them");
    assert_eq!(odds(&rules, "t"), "sand 1 5");
}

#[test]
fn a_filter_takes_its_namespace_and_its_path_from_any_entries() {
    let giving = || table(json!([item("sand")]));
    let rules =
        pack(&[("red/loot_table/y", giving()), ("red/loot_table/z", giving()), ("green/loot_table/x", giving())]);
    let entries = json!([{ "namespace": "red", "path": "x.json" }, { "namespace": "blue", "path": "y.json" }]);
    rules.write("top/pack.mcmeta", json!({ "pack": {}, "filter": { "block": entries } }).to_string());
    import(&rules, "minecraft pack top").says("Imported 2 tables");
    rules.lootc("odds out red:y").exits(2);
}

#[test]
fn the_entity_predicates_of_26_2_mean_what_the_older_ones_do() {
    let old = json!({
        "type": "sheep", "flags": { "is_baby": false }, "components": { "minecraft:sheep/color": "red" },
        "type_specific": { "type": "sheep", "sheared": false }, "vehicle": { "type": "boat" },
    });
    let new = json!({
        "minecraft:entity_type": "sheep", "minecraft:flags": { "is_baby": false },
        "minecraft:components": { "minecraft:sheep/color": "red" },
        "minecraft:type_specific/sheep": { "sheared": false }, "minecraft:vehicle": { "entity_type": "boat" },
    });
    let [old, new] = [(94, old), (107, new)].map(|(format, predicate)| {
        let conditions = json!([{ "condition": "entity_properties", "entity": "this", "predicate": predicate }]);
        let t = table(json!([with(item("wool"), json!({ "conditions": conditions }))]));
        let rules = for_format(format, &[("minecraft/loot_table/t", with(t, json!({ "type": "entity" })))]);
        import(&rules, "minecraft pack");
        assert_eq!(odds(&rules, "t entity_type=sheep sheep_color=red entity_vehicle_type=boat"), "wool 1 1");
        ["inputs.loot", "minecraft/tables.loot", "import-notes.txt"].map(|file| rules.text(&format!("out/{file}")))
    });
    assert_eq!(old, new);
}

#[test]
fn sums_and_the_counts_of_recipes_are_read_from_26_1() {
    let sum = json!({ "type": "minecraft:sum", "summands": [1.0, { "type": "binomial", "n": 2, "p": 0.5 }] });
    let recipe = json!({ "type": "smelting", "ingredient": "ore", "result": { "id": "nugget", "count": 3 } });
    for (by_count, expected) in [(true, "nugget 1 6"), (false, "nugget 1 3")] {
        let functions = json!([{ "function": "set_count", "count": sum }, { "function": "furnace_smelt", "use_input_count": by_count }]);
        let rules = for_format(107, &[dropping("ore", functions), ("minecraft/recipe/nugget", recipe.clone())]);
        import(&rules, "minecraft pack");
        assert_eq!(odds(&rules, "t"), expected);
    }
}

#[test]
fn a_newer_pack_is_said_to_be_one() {
    let rules = for_format(130, &[dropping("sand", json!([]))]);
    import(&rules, "minecraft pack").says("warning: pack is for pack format 130, which is newer than lootc knows");
    let entry = with(item("sand"), json!({ "modifier": { "type": "set_count", "count": 4 } }));
    rules.write("pack/data/minecraft/loot_table/t.json", table(json!([entry])).to_string());
    let run = refused(&rules, "minecraft pack").says("`modifier`").says("newer than lootc knows");
    assert!(!run.stderr.contains("`functions`"));

    let open_ended = for_format(0, &[dropping("sand", json!([]))]);
    open_ended.write("pack/pack.mcmeta", r#"{"pack": {"min_format": 88, "max_format": 9999}}"#);
    assert!(!import(&open_ended, "minecraft pack").stderr.contains("newer"));
}
