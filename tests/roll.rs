//! `lootc roll` and `lootc dump`.

use lootrt::{Drops, Inputs, Rng, Rules};
use serde_json::json;

use crate::support::{Scratch, json_lines};

const RULES: &str = r#"
enum Source { raid = 5, world = 2 }
property origin: Source = raid
property shiny: bool = false
property grade: -3..3 = 0
item gold "Ouro" { id = 1 }
item `mymod:poção` { id = 2 }
item relic { id = 3, active = false }
input level: 1..60
input source: Source
input fortune: 0..3 = 0
input silk: bool = false
require not (silk and fortune > 0)
state dry: 0..2 = 0

table wolf "Lobo" { gold x 1..1000; 50%: `mymod:poção`; relic }
table boss { gold x level with { origin = source; shiny = true; grade = -2 } }
table ore { gold x 1 + fortune if not silk; roll hidden }
table pity { if dry == 2 { gold; set dry = 0 } else { set dry = dry + 1 } }
private table hidden { nothing }
"#;

/// The source, its table, and its table without names.
const FORMS: [&str; 3] = ["rules.loot", "named.lootb", "stripped.bin"];

fn built() -> Scratch {
    let scratch = Scratch::rules(RULES);
    scratch.lootc("build rules.loot -o named.lootb").succeeds();
    scratch.lootc("build rules.loot -o stripped.bin --strip names,labels").succeeds();
    scratch
}

#[test]
fn rolls_are_those_of_the_runtime_from_one_generator() {
    let scratch = built();
    let rules = Rules::from_bytes(scratch.bytes("named.lootb")).unwrap();
    for (flags, mut rng) in [("--seed 42", Rng::new(42)), ("--seed 42 --keys 7,9", Rng::for_keys(42, &[7, 9]))] {
        let (inputs, mut drops) = (Inputs::<4>::new(&rules).unwrap(), Drops::<4>::new());
        let expected: Vec<_> = (0..20)
            .map(|_| {
                rules.roll(rules.table("wolf").unwrap(), &inputs, &mut rng, &mut drops).unwrap();
                let drop = |it: lootrt::Dropped| json!({ "item": rules.item_name(it.item()), "count": it.count(), "properties": {} });
                json!({ "drops": drops.iter().map(drop).collect::<Vec<_>>() })
            })
            .collect();
        for form in &FORMS[..2] {
            let run = scratch.lootc(&format!("roll {form} wolf {flags} -n 20 --json")).succeeds();
            assert_eq!(json_lines(&run.stdout), expected);
            assert!(!run.stderr.contains("--seed"), "{}", run.stderr);
        }
    }
}

#[test]
fn a_fresh_seed_is_reported_and_repeats_the_rolls() {
    let scratch = Scratch::rules(RULES);
    let [first, second] = [(); 2].map(|()| scratch.lootc("roll rules.loot wolf -n 9").succeeds());
    assert_ne!(first.stdout, second.stdout);
    let flag = first.stderr.lines().find_map(|line| line.strip_prefix("rolling with ")).unwrap();
    assert_eq!(scratch.lootc(&format!("roll rules.loot wolf -n 9 {flag}")).stdout, first.stdout);
}

#[test]
fn inputs_go_in_and_properties_come_out_by_name() {
    let scratch = built();
    let roll =
        |form: &str, flags: &str| scratch.lootc(&format!("roll {form} boss level=7 source=world --seed 1 {flags}"));
    for form in &FORMS[..2] {
        roll(form, "silk=TRUE").succeeds().prints("gold x 7 with { grade = -2, origin = world, shiny = true }\n");
        let properties = json!({ "grade": -2, "origin": "world", "shiny": true });
        assert_eq!(
            roll(form, "--json").json(),
            json!({ "drops": [{ "item": "gold", "count": 7, "properties": properties }] })
        );
    }
    let drop = &roll("stripped.bin", "--json").json()["drops"][0];
    assert_eq!((&drop["item"], &drop["properties"][lootrt::name_id("origin").to_string()]), (&json!("1"), &json!(2)));
}

#[test]
fn wrong_inputs_are_usage_errors() {
    let scratch = built();
    let cases = [
        ("wlof", "did you mean `wolf`?"),
        ("boss levle=3", "did you mean `level`?"),
        ("boss level=61 source=raid", "`level` cannot be `61`: it is a whole number from 1 to 60"),
        ("boss level=2.5 source=raid", "`level` cannot be `2.5`"),
        ("boss level=99999999999999999999 source=raid", "from 1 to 60"),
        ("boss level=3 source=wrold", "did you mean `source=world`?"),
        ("boss level=3 level=4", "`level` is given twice"),
        ("boss level", "`name=value`"),
        ("boss", "`level` (a whole number from 1 to 60) and for `source` (one of raid, world)"),
        ("ore silk=maybe", "true or false"),
        ("ore silk=true fortune=1", "not (silk and fortune > 0)"),
        ("pity dry=3", "from 0 to 2"),
        ("wolf --off glod", "did you mean `gold`?"),
    ];
    for (arguments, message) in cases {
        for form in FORMS {
            let run = scratch.lootc(&format!("roll {form} {arguments}")).exits(2);
            assert!(run.stdout.is_empty() && (form == FORMS[2] || run.stderr.contains(message)), "{form}: {run:?}");
        }
    }
    scratch.lootc("roll rules.loot hidden").exits(2).says("`hidden` is private");
    scratch.lootc("roll rules.loot gold").exits(2).says("`lootc sources RULES gold`");
    scratch.lootc("roll named.lootb wolf --patch rules.loot").exits(2).says("is a compiled table");
    scratch.lootc("check stripped.bin").exits(2).says("is a compiled table");
}

#[test]
fn state_is_carried_from_roll_to_roll() {
    let scratch = built();
    let run = scratch.lootc("roll rules.loot pity -n 4").succeeds().says("state afterwards: dry=1");
    assert_eq!(run.stdout, "nothing\nnothing\ngold\nnothing\n");
    for form in FORMS {
        let rolls = json_lines(&scratch.lootc(&format!("roll {form} pity dry=1 -n 3 --json")).succeeds().stdout);
        assert_eq!(rolls.iter().map(|roll| &roll["state"]["dry"]).collect::<Vec<_>>(), [2, 0, 1]);
    }
}

#[test]
fn an_item_that_is_switched_off_vanishes_and_nothing_else_moves() {
    let scratch = built();
    let roll = |flags: &str| scratch.lootc(&format!("roll rules.loot wolf --seed 3 -n 30 {flags}")).succeeds();
    let all = roll("").prints("mymod:poção").stdout;
    // Typed with combining accents, as macOS may hand it over.
    assert_eq!(roll("--off mymod:poc\u{327}a\u{303}o").stdout, all.replace(", mymod:poção", ""));
    assert_eq!(roll("--off gold --off 2").stdout, "nothing\n".repeat(30));
}

#[test]
fn a_damaged_table_is_refused() {
    let scratch = built();
    let mut bytes = scratch.bytes("named.lootb");
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("named.lootb", bytes);
    scratch.write("empty.lootb", "");
    scratch.lootc("roll named.lootb wolf").exits(1).says("cannot load named.lootb: the checksum does not match");
    scratch.lootc("dump empty.lootb").exits(1).says("not a compiled loot table");
}

#[test]
fn dump_lists_what_the_table_holds() {
    let scratch = built();
    let text = scratch.lootc("dump named.lootb").succeeds().prints("raid = 5, world = 2").prints("inactive").stdout;
    assert_eq!(scratch.lootc("dump rules.loot").succeeds().stdout, text);
    scratch.lootc("dump stripped.bin").succeeds().prints("1..60");

    let dump = scratch.lootc("dump named.lootb --json").succeeds().json();
    assert_eq!(dump["bytes"], scratch.bytes("named.lootb").len());
    assert_eq!([&dump["capacities"]["inputs"], &dump["capacities"]["state"]], [4, 1]);
    let properties = json!({ "grade": 0, "origin": "raid", "shiny": false });
    let gold = json!({ "id": 1, "name": "gold", "label": "Ouro", "active": true, "tags": [], "properties": properties, "opens": null });
    assert_eq!(dump["items"][0], gold);
    let wolf = &dump["tables"][3];
    assert_eq!([&wolf["name"], &wolf["label"]], ["wolf", "Lobo"]);
    assert_eq!(wolf["can_drop"], json!(["gold", "mymod:poção"]));
}
