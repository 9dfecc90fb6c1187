//! The game's traps, each with odds worked out independently.

use serde_json::{Value, json};

use super::{import, item, odds, pack, table, with};
use crate::support::Scratch;

/// Imports one table, `t`, beside some other files.
#[track_caller]
fn imported(t: Value, others: &[(&str, Value)]) -> Scratch {
    let scratch = pack(&[&[("minecraft/loot_table/t", t)], others].concat());
    import(&scratch, "minecraft pack");
    scratch
}

fn half(entry: Value) -> Value {
    with(entry, json!({ "conditions": [{ "condition": "random_chance", "chance": 0.5 }] }))
}

fn after(name: &str, functions: Value) -> Value {
    with(item(name), json!({ "functions": functions }))
}

fn count(least: i32, most: i32) -> Value {
    json!({ "function": "set_count", "count": { "min": least, "max": most } })
}

fn looting(limit: i32) -> Value {
    json!({ "function": "enchanted_count_increase", "enchantment": "looting", "count": { "min": 0, "max": 1 }, "limit": limit })
}

#[test]
fn a_failed_entry_gives_its_share_away_on_each_roll() {
    // `a` wins a roll one time in four, so it misses both 9 times in 16.
    let rules = imported(json!({ "pools": [{ "rolls": 2, "entries": [half(item("a")), item("b")] }] }), &[]);
    assert_eq!(odds(&rules, "t"), "a 7/16 1/2, b 15/16 3/2");
}

#[test]
fn a_group_and_a_sequence_only_offer_candidates() {
    let group = half(json!({ "type": "group", "children": [item("a"), item("b")] }));
    assert_eq!(odds(&imported(table(json!([group, item("c")])), &[]), "t"), "a 1/6 1/6, b 1/6 1/6, c 2/3 2/3");

    // The sequence offers `a`, and then `b` or, having failed, lets `c` be offered.
    let sequence = json!({ "type": "sequence", "children": [item("a"), half(item("b"))] });
    let rules = imported(table(json!([{ "type": "alternatives", "children": [sequence, item("c")] }])), &[]);
    assert_eq!(odds(&rules, "t"), "a 1/2 1/2, b 1/4 1/4, c 1/4 1/4");
}

#[test]
fn an_alternative_of_weight_zero_still_succeeds() {
    let children = [half(with(item("a"), json!({ "weight": 0 }))), half(item("b"))];
    assert_eq!(
        odds(&imported(table(json!([{ "type": "alternatives", "children": children }])), &[]), "t"),
        "b 1/4 1/4"
    );
}

#[test]
fn counts_below_zero_revive_under_uneven_looting() {
    let rules = imported(table(json!([after("eye", json!([count(-1, 1), looting(0)]))])), &[]);
    let expected = ["eye 1/3 1/3", "eye 2/3 5/6", "eye 5/6 4/3", "eye 8/9 11/6"];
    assert_eq!([0, 1, 2, 3].map(|level| odds(&rules, &format!("t looting={level}"))), expected);
}

#[test]
fn the_looting_limit_sleeps_at_level_zero() {
    let rules = imported(table(json!([after("a", json!([count(5, 5), looting(2)]))])), &[]);
    assert_eq!([odds(&rules, "t"), odds(&rules, "t looting=1")], ["a 1 5", "a 1 2"]);
}

#[test]
fn luck_moves_weights_and_rolls() {
    let entries = [with(item("a"), json!({ "weight": 2, "quality": -1 })), with(item("b"), json!({ "quality": 1 }))];
    let rules = imported(json!({ "pools": [{ "rolls": 1, "bonus_rolls": 0.5, "entries": entries }] }), &[]);
    assert_eq!(odds(&rules, "t"), "a 2/3 2/3, b 1/3 1/3");
    assert_eq!(odds(&rules, "t luck=3"), "b 1 2");
    assert_eq!(odds(&rules, "t luck=-1"), "");
}

#[test]
fn functions_run_from_the_entry_outwards_on_each_nested_stack() {
    let add = |count| json!([{ "function": "set_count", "count": count, "add": true }]);
    let cap = json!([{ "function": "limit_count", "limit": { "max": 3 } }]);
    let inner =
        json!({ "pools": [{ "rolls": 2, "entries": [after("a", add(4))], "functions": cap }], "functions": add(10) });
    let outer = table(json!([{ "type": "loot_table", "value": "inner", "functions": add(100) }]));
    let rules = imported(outer, &[("minecraft/loot_table/inner", inner)]);
    assert_eq!([odds(&rules, "inner"), odds(&rules, "t")], ["a 1 26", "a 1 226"]);
    assert!(rules.text("out/minecraft/tables.loot").contains("private table inner_for_t"));
}

#[test]
fn an_expanded_tag_weighs_once_for_each_member_and_skips_its_functions() {
    let tags = [
        ("minecraft/tags/item/ab", json!({ "values": ["a", "#b", "a"] })),
        ("minecraft/tags/item/b", json!({ "values": ["b"] })),
    ];
    let entries = |expand| {
        table(json!([{ "type": "tag", "name": "ab", "expand": expand, "functions": [count(2, 2)] }, item("c")]))
    };
    assert_eq!(odds(&imported(entries(true), &tags), "t"), "a 1/3 1/3, b 1/3 1/3, c 1/3 1/3");
    assert_eq!(odds(&imported(entries(false), &tags), "t"), "a 1/2 1, b 1/2 1, c 1/2 1/2");
}

#[test]
fn an_explosion_takes_the_whole_entry_or_each_unit() {
    let whole =
        with(after("a", json!([count(2, 2)])), json!({ "conditions": [{ "condition": "survives_explosion" }] }));
    let each = after("b", json!([count(2, 2), { "function": "explosion_decay" }]));
    let rules =
        imported(json!({ "pools": [{ "rolls": 1, "entries": [whole] }, { "rolls": 1, "entries": [each] }] }), &[]);
    assert_eq!(odds(&rules, "t"), "a 1 2, b 1 2");
    assert_eq!(odds(&rules, "t explosion_radius=4"), "a 1/4 1/2, b 7/16 1/2");
}

#[test]
fn the_crop_bonus_acts_without_fortune_but_not_without_a_tool() {
    let parameters = json!({ "extra": 3, "probability": 0.5714286 });
    let bonus = json!({ "function": "apply_bonus", "enchantment": "fortune", "formula": "binomial_with_bonus_count", "parameters": parameters });
    let of_type = |kind| imported(with(table(json!([after("seed", json!([bonus]))])), json!({ "type": kind })), &[]);
    assert_eq!(odds(&of_type("block"), "t"), "seed 1 19/7");
    assert_eq!(odds(&of_type("chest"), "t"), "seed 1 1");
}

#[test]
fn enchanting_a_book_makes_one_enchanted_book() {
    let enchanted = |function| table(json!([after("book", json!([count(3, 3), function]))]));
    let with_levels = json!({ "function": "enchant_with_levels", "levels": 30, "options": "#no_such_tag" });
    assert_eq!(odds(&imported(enchanted(with_levels), &[]), "t"), "enchanted_book 1 1");
    assert_eq!(odds(&imported(enchanted(json!({ "function": "set_enchantments" })), &[]), "t"), "enchanted_book 1 3");
}

#[test]
fn smelting_keeps_the_count_and_passes_an_empty_stack_by() {
    let recipe = json!({ "type": "minecraft:smelting", "ingredient": [{ "item": "raw" }], "result": "cooked" });
    let functions =
        json!([count(0, 1), { "function": "furnace_smelt" }, { "function": "set_count", "count": 1, "add": true }]);
    let rules = imported(table(json!([after("raw", functions)])), &[("minecraft/recipes/cook", recipe)]);
    assert_eq!(odds(&rules, "t"), "cooked 1/2 1, raw 1/2 1/2");
}

#[test]
fn one_draw_decides_a_whole_item_modifier() {
    let modifier = json!([{ "function": "set_item", "item": "b" }, count(5, 5)]);
    let t = table(json!([after("a", json!([half(json!({ "function": "reference", "name": "mymod:swap" }))]))]));
    assert_eq!(odds(&imported(t, &[("mymod/item_modifier/swap", modifier)]), "t"), "a 1/2 1/2, b 1/2 5/2");
}

#[test]
fn a_filter_sees_the_item_so_far() {
    let filter = json!({ "function": "filtered", "item_filter": { "items": "a" }, "on_pass": count(4, 4), "on_fail": { "function": "discard" } });
    let t = with(table(json!([item("a"), item("b")])), json!({ "functions": [filter] }));
    assert_eq!(odds(&imported(t, &[]), "t"), "a 1/2 2");
}

#[test]
fn drawn_chances_and_value_checks_are_exact() {
    let when = |name, condition| json!({ "rolls": 1, "entries": [item(name)], "conditions": [condition] });
    let pools = [
        // Half of the span is certain, and the other half averages 3/4.
        when("a", json!({ "condition": "random_chance", "chance": { "min": 0.5, "max": 1.5 } })),
        when(
            "b",
            json!({ "condition": "value_check", "value": { "min": 1, "max": 10 }, "range": { "min": 3, "max": 5 } }),
        ),
    ];
    assert_eq!(odds(&imported(json!({ "pools": pools }), &[]), "t"), "a 7/8 7/8, b 3/10 3/10");
}

#[test]
fn lines_that_cannot_happen_draw_no_warning() {
    let by_player = json!({ "condition": "killed_by_player" });
    let only = |name, condition: &Value| with(item(name), json!({ "conditions": [condition] }));
    let not_by_player = json!({ "condition": "inverted", "term": by_player });
    let children = [only("a", &by_player), only("b", &by_player), only("c", &not_by_player), item("d")];
    let pools = [
        json!([{ "type": "alternatives", "children": children }]),
        json!([half(item("e"))]),
        json!([half(item("air"))]),
        json!([half(item("f"))]),
    ];
    let rules = imported(json!({ "pools": pools.map(|entries| json!({ "rolls": 1, "entries": entries })) }), &[]);
    assert_eq!(odds(&rules, "t"), "c 1 1, e 1/2 1/2, f 1/2 1/2");
}
