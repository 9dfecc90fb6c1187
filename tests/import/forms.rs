//! Conditions as inputs, the spellings of older versions, and the text that is written.

use serde_json::{Value, json};

use super::{import, item, odds, pack, table, with};

/// A table with a pool for each item and its condition.
fn guarded(kind: &str, rows: &[(&str, Value)]) -> Value {
    let pool =
        |(name, condition): &(&str, Value)| json!({ "rolls": 1, "entries": [item(name)], "conditions": [condition] });
    json!({ "type": kind, "pools": rows.iter().map(pool).collect::<Vec<_>>() })
}

fn tool(predicate: Value) -> Value {
    json!({ "condition": "match_tool", "predicate": predicate })
}

fn entity(which: &str, predicate: Value) -> Value {
    json!({ "condition": "entity_properties", "entity": which, "predicate": predicate })
}

#[test]
fn tools_and_block_states_become_inputs() {
    let state =
        |properties| json!({ "condition": "block_state_property", "block": "mymod:crop", "properties": properties });
    let rows = [
        ("shears", tool(json!({ "items": "minecraft:shears" }))),
        ("b", tool(json!({ "items": "#mymod:cutters" }))),
        ("c", tool(json!({ "predicates": { "minecraft:enchantments": [{ "enchantments": "silk_touch" }] } }))),
        ("d", state(json!({ "age": { "min": "3" }, "half": "upper", "wet": false }))),
    ];
    let rules = pack(&[
        ("mymod/loot_table/blocks/crop", guarded("block", &rows)),
        ("mymod/tags/item/cutters", json!({ "values": ["shears", "mymod:knife"] })),
    ]);
    import(&rules, "minecraft pack");
    let odds = |inputs| odds(&rules, &format!("mymod:blocks/crop {inputs}"));
    assert_eq!(odds(""), "");
    assert_eq!(odds("tool=shears"), "b 1 1, shears 1 1");
    assert_eq!(odds("tool=mymod:knife silk_touch=true"), "b 1 1, c 1 1");
    assert_eq!(odds("block_age=7 block_half=upper"), "d 1 1");
    assert_eq!(odds("block_age=7 block_half=upper block_wet=true"), "");
}

#[test]
fn a_test_of_an_entity_needs_the_entity() {
    let rows =
        [("a", entity("this", json!({}))), ("b", entity("attacker", json!({ "flags": { "is_on_fire": false } })))];
    let rules = pack(&[
        ("minecraft/loot_table/block", guarded("block", &rows)),
        ("minecraft/loot_table/mob", guarded("entity", &rows)),
    ]);
    import(&rules, "minecraft pack");
    assert_eq!([odds(&rules, "block"), odds(&rules, "mob")], ["", "a 1 1"]);
    assert_eq!(odds(&rules, "block has_entity=true has_attacker=true"), "a 1 1, b 1 1");
}

#[test]
fn an_unknown_condition_is_a_reported_input_that_starts_false() {
    let moon = |phase| json!({ "condition": "mymod:moon", "phase": phase });
    let rows =
        [("a", moon("full")), ("b", moon("new")), ("c", moon("full")), ("d", tool(json!({ "items": "#c:knives" })))];
    let rules = pack(&[("minecraft/loot_table/t", guarded("block", &rows))]);
    import(&rules, "minecraft pack").says("the input `mymod_moon_full`").says("the input `tool_in_c_knives`");
    assert_eq!(odds(&rules, "t"), "");
    assert_eq!(odds(&rules, "t mymod_moon_full=true"), "a 1 1, c 1 1");
    assert!(rules.text("out/import-notes.txt").contains("mymod_moon_new"));
}

#[test]
fn a_pack_for_1_16_is_read_in_its_own_spelling() {
    let silk = tool(json!({ "enchantments": [{ "enchantment": "minecraft:silk_touch", "levels": { "min": 1 } }] }));
    let rows = [
        ("a", json!({ "condition": "minecraft:alternative", "terms": [tool(json!({ "item": "shears" })), silk] })),
        ("b", json!({ "condition": "random_chance_with_looting", "chance": 0.025, "looting_multiplier": 0.01 })),
        ("c", tool(json!({ "tag": "axes" }))),
    ];
    let count = json!({ "function": "set_count", "count": { "min": 1.5, "max": 3.5, "type": "minecraft:uniform" } });
    let rules = pack(&[
        ("minecraft/loot_tables/inner", guarded("entity", &rows)),
        ("minecraft/loot_tables/t", table(json!([{ "type": "loot_table", "name": "inner", "functions": [count] }]))),
        ("minecraft/tags/items/axes", json!({ "values": ["axe"] })),
    ]);
    rules.write("pack/pack.mcmeta", r#"{"pack": {"pack_format": 6}}"#);
    import(&rules, "minecraft pack").says("rounded down");
    assert_eq!(odds(&rules, "t silk_touch=true looting=2 tool=axe"), "a 1 2, b 9/200 9/100, c 1 2");
}

#[test]
fn a_flag_widens_the_levels() {
    let chances =
        json!({ "condition": "table_bonus", "enchantment": "fortune", "chances": [0.1, 0.14285715, 0.25, 0.5, 0.75] });
    let rules = pack(&[("minecraft/loot_table/t", guarded("block", &[("a", chances)]))]);
    import(&rules, "minecraft pack");
    assert_eq!(odds(&rules, "t fortune=1"), "a 1/7 1/7");
    rules.lootc("odds out t fortune=4").exits(2);
    import(&rules, "minecraft pack --max-level 6");
    assert_eq!(odds(&rules, "t fortune=6"), "a 3/4 3/4");
}

#[test]
fn awkward_names_stay_apart() {
    let names = ["minecraft:item", "luck", "mymod:luck", "2x", "weight", "rest", "x", "min", "other"];
    let mut entries = names.map(item).to_vec();
    entries[0]["quality"] = json!(1);
    entries[8]["conditions"] =
        json!([{ "condition": "inverted", "term": tool(json!({ "items": ["other", "luck", "x"] })) }]);
    let rules = pack(&[
        ("my.mod/loot_table/if/a-b", table(entries.into())),
        ("minecraft/loot_table/roll", table(json!([item("table")]))),
    ]);
    import(&rules, "minecraft pack");
    let expected = ["2x", "item", "min", "minecraft:luck", "mymod:luck", "other", "rest", "weight", "x"];
    assert_eq!(odds(&rules, "my.mod:if/a-b"), expected.map(|name| format!("{name} 1/9 1/9")).join(", "));
}

#[test]
fn decorations_are_properties_or_listed() {
    let functions = json!([{ "function": "set_potion", "id": "minecraft:luck" }, { "function": "set_damage", "damage": 0.25 }, { "function": "set_name" }]);
    let pools = [
        json!([with(item("potion"), json!({ "functions": functions }))]),
        json!([{ "type": "dynamic", "name": "contents" }]),
    ];
    let rules = pack(&[(
        "minecraft/loot_table/t",
        json!({ "pools": pools.map(|entries| json!({ "rolls": 1, "entries": entries })) }),
    )]);
    import(&rules, "minecraft pack")
        .says("`set_name` adds to a drop is left out")
        .says("`dynamic_contents` is a placeholder");
    let drops = &rules.lootc("roll out t --seed 1 --json").succeeds().json()["drops"];
    assert_eq!(drops[0]["properties"], json!({ "potion": "luck", "durability": 25 }));
    assert_eq!(drops[1]["item"], "dynamic_contents");
}

#[test]
fn tables_of_one_shape_share_a_private_table() {
    let silk = tool(json!({ "enchantments": [{ "enchantment": "silk_touch" }] }));
    let bonus = json!({ "function": "apply_bonus", "enchantment": "fortune", "formula": "ore_drops" });
    let ore = |metal: &str| {
        let children = [
            with(item(&format!("{metal}_ore")), json!({ "conditions": [silk] })),
            with(item(metal), json!({ "functions": [bonus] })),
        ];
        table(json!([{ "type": "alternatives", "children": children }]))
    };
    let rules = pack(&[
        ("minecraft/loot_table/blocks/lead_ore", ore("lead")),
        ("minecraft/loot_table/blocks/tin_ore", ore("tin")),
        ("minecraft/loot_table/blocks/zinc_ore", ore("zinc")),
        (
            "minecraft/loot_table/blocks/peat",
            guarded("block", &[("peat", json!({ "condition": "survives_explosion" }))]),
        ),
    ]);
    import(&rules, "minecraft pack");
    let blocks = rules.text("out/minecraft/blocks.loot");
    assert!(
        blocks.contains(
            "table blocks/peat { survives_explosion: peat }\ntable blocks/tin_ore { roll ore_drops(tin_ore, tin) }\n"
        ),
        "{blocks}"
    );
    assert_eq!(odds(&rules, "blocks/tin_ore fortune=3"), "tin 1 11/5");
    assert_eq!(odds(&rules, "blocks/zinc_ore fortune=3 silk_touch=true"), "zinc_ore 1 1");
}
