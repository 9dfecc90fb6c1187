//! Packs over one another, zips, and packs that cannot be imported.

use serde_json::{Value, json};

use super::{import, item, odds, pack, refused, table, with, zipped};
use crate::support::Scratch;

fn giving(name: &str) -> Value {
    table(json!([item(name)]))
}

fn rolling(name: &str) -> Value {
    table(json!([{ "type": "loot_table", "value": name }]))
}

#[test]
fn later_packs_replace_tables_add_to_tags_and_hide_files() {
    let rules = pack(&[
        ("minecraft/loot_table/t", giving("old")),
        ("minecraft/loot_table/hidden", giving("old")),
        ("minecraft/loot_table/tagged", table(json!([{ "type": "tag", "name": "set", "expand": false }]))),
        ("minecraft/tags/item/set", json!({ "values": ["a"] })),
    ]);
    let tag =
        |replace| json!({ "replace": replace, "values": ["b", { "id": "#absent", "required": false }] }).to_string();
    let zip = |replace| {
        zipped(&[
            ("top/pack.mcmeta", br#"{"pack": {}, "filter": {"block": [{"path": "loot_table/hid.*"}]}}"#),
            ("top/data/minecraft/loot_table/t.json", giving("new").to_string().as_bytes()),
            ("top/data/minecraft/loot_table/._t.json", b"\0litter"),
            ("top/data/minecraft/tags/item/set.json", tag(replace).as_bytes()),
        ])
    };
    rules.write("adds.zip", zip(false));
    import(&rules, "minecraft pack adds.zip").says("Imported 2 tables");
    assert_eq!([odds(&rules, "t"), odds(&rules, "tagged")], ["new 1 1", "a 1 1, b 1 1"]);
    rules.write("replaces.jar", zip(true));
    import(&rules, "minecraft pack replaces.jar");
    assert_eq!(odds(&rules, "tagged"), "b 1 1");
}

#[test]
fn the_pack_format_chooses_overlays_and_folders() {
    let rules = pack(&[("minecraft/loot_table/t", giving("base")), ("minecraft/loot_tables/t", giving("plural"))]);
    let entries = json!([{ "directory": "one", "formats": [57, 70] }, { "directory": "two", "min_format": [70, 0], "max_format": 99 }]);
    rules.write(
        "pack/pack.mcmeta",
        json!({ "pack": { "pack_format": 61 }, "overlays": { "entries": entries } }).to_string(),
    );
    for overlay in ["one", "two"] {
        rules.write(&format!("pack/{overlay}/data/minecraft/loot_table/t.json"), giving(overlay).to_string());
    }
    for (flag, item) in
        [("", "one"), ("--pack-format 70", "two"), ("--pack-format 48", "base"), ("--pack-format 15", "plural")]
    {
        import(&rules, &format!("minecraft pack {flag}")).says("the overlay `one`");
        assert_eq!(odds(&rules, "t"), format!("{item} 1 1"));
    }
}

#[test]
fn json_may_come_from_any_editor() {
    let rules = pack(&[]);
    let text = format!("\u{feff}{:#}", giving("a")).replace('\n', "\r\n");
    rules.write("pack/data/minecraft/loot_table/bom.json", &text);
    rules.write(
        "pack/data/minecraft/loot_table/wide.json",
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    import(&rules, "minecraft pack");
    assert_eq!([odds(&rules, "bom"), odds(&rules, "wide")], ["a 1 1", "a 1 1"]);
}

#[test]
fn one_run_names_every_cause_and_no_consequence() {
    let modded = with(item("a"), json!({ "functions": [{ "function": "mymod:double" }] }));
    let rules = pack(&[
        ("minecraft/loot_table/fine", giving("a")),
        ("minecraft/loot_table/lost", rolling("mymod:absent")),
        ("minecraft/loot_table/ping", rolling("pong")),
        ("minecraft/loot_table/pong", rolling("ping")),
        ("minecraft/loot_table/modded", table(json!([modded]))),
        ("minecraft/loot_table/outer", rolling("modded")),
        ("minecraft/loot_table/typed", table(json!([with(item("a"), json!({ "weight": "heavy" }))]))),
        ("minecraft/loot_table/untagged", table(json!([{ "type": "tag", "name": "absent" }]))),
    ]);
    rules.write("pack/data/minecraft/loot_table/torn.json", "{\n  \"pools\": [,]\n}");
    let run = refused(&rules, "minecraft pack")
        .says("torn.json:2:13: broken JSON")
        .says("lost.json, at pools[0].entries[0].value: the loot table `mymod:absent` is missing")
        .says("in a cycle: ping → pong → ping")
        .says("modded.json, at pools[0].entries[0].functions[0].function: there is no knowing what the function `mymod:double`")
        .says("weight: expected a whole number, found \"heavy\"")
        .says("the item tag `absent` is missing")
        .says("because of 6 errors");
    assert!(!run.stderr.contains("outer"));

    import(&rules, "minecraft pack --skip-unsupported")
        .says("skipped outer: it rolls modded")
        .says("Imported 1 table into out, and skipped 8");
    assert_eq!(odds(&rules, "fine"), "a 1 1");
}

#[test]
fn references_that_loop_or_multiply_are_refused() {
    let refer = |name: &str| json!({ "condition": "reference", "name": name });
    let asking = |name| table(json!([with(item("a"), json!({ "conditions": [refer(name)] }))]));
    let rules = pack(&[
        ("minecraft/loot_table/loops", asking("again")),
        ("minecraft/predicate/again", refer("again")),
        ("minecraft/loot_table/tagged", table(json!([{ "type": "tag", "name": "again" }]))),
        ("minecraft/tags/item/again", json!({ "values": ["#again"] })),
        ("minecraft/loot_table/grows", asking("p0")),
        ("minecraft/predicate/p9", json!([])),
    ]);
    for level in 0..9 {
        rules.write(
            &format!("pack/data/minecraft/predicate/p{level}.json"),
            json!(vec![refer(&format!("p{}", level + 1)); 20]).to_string(),
        );
    }
    refused(&rules, "minecraft pack")
        .says("cycle: again → again")
        .says("cycle: #again → #again")
        .says("the table is too large");
}

#[test]
fn a_zip_may_not_point_outside_or_unpack_to_too_much() {
    let scratch = Scratch::with(&[]);
    let table = giving("a").to_string();
    let beside = |name, bytes| zipped(&[("data/minecraft/loot_table/t.json", table.as_bytes()), (name, bytes)]);
    for name in ["../escaped.json", "data/../../escaped.json", "/escaped.json", "..\\escaped.json", "C:/escaped.json"] {
        scratch.write("pack.zip", beside(name, b"{}"));
        refused(&scratch, "minecraft pack.zip").says("escaped.json` points outside");
    }

    let long = vec![b' '; (16 << 20) + 1];
    scratch.write("pack.zip", beside("data/minecraft/loot_table/long.json", &long));
    refused(&scratch, "minecraft pack.zip").says("long.json: this file is too large");

    // The size that the last entry of the directory states.
    let mut zip = beside("art.png", b"x");
    let entry = zip.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    zip[entry + 24..entry + 28].copy_from_slice(&(3u32 << 30).to_le_bytes());
    scratch.write("pack.zip", &zip);
    refused(&scratch, "minecraft pack.zip").says("it unpacks to more than the limit");

    scratch.write("pack.zip", &zip[..40]);
    refused(&scratch, "minecraft pack.zip").says("cannot read this as a zip");
}

#[test]
fn nothing_is_overwritten_without_force() {
    let rules = pack(&[("minecraft/loot_table/t", giving("a"))]);
    rules.write("out/items.loot", "// mine");
    rules.lootc("import minecraft pack -o out").exits(2).says("items.loot").says("--force");
    assert_eq!(rules.text("out/items.loot"), "// mine");
    assert!(!rules.path("out/minecraft").exists());
    import(&rules, "minecraft pack");
}

#[test]
fn the_top_is_marked_for_editors_unless_it_lies_in_other_rules() {
    let rules = pack(&[("minecraft/loot_table/t", giving("a"))]);
    rules.write("kept/loot.toml", "# mine");
    rules.write("bare/mobs.loot", "");
    let folders =
        [("new", true), ("kept", true), ("kept/vanilla", false), ("bare/vanilla", false), ("kept/../out", true)];
    for (folder, is_marked) in folders {
        rules.lootc(&format!("import minecraft pack -o {folder} --force")).succeeds();
        assert_eq!(rules.path(&format!("{folder}/loot.toml")).exists(), is_marked, "{folder}");
    }
    assert_eq!(rules.text("kept/loot.toml"), "# mine");
}

#[test]
fn a_path_that_is_no_pack_is_a_usage_error() {
    let scratch = Scratch::with(&[("folder/readme.txt", "")]);
    scratch.lootc("import minecraft absent -o out").exits(2).says("absent: cannot read");
    scratch.lootc("import minecraft folder -o out").exits(2).says("not a data pack");
}
