//! `lootc audit`.

use serde_json::json;

use crate::support::{Run, Scratch, entries};

const DECLARATIONS: &str = "
enum Hue { red = 9, blue = 4 }
property hue: Hue = red
property price: -5..5000
tag #loot
item gold #loot { id = 1 }
item gem #loot { id = 2 }
input level: 1..1000 = 1
input hard: bool = false
input side: Hue = red
state dry: 0..5 = 0
state owned: set of #loot
";

/// Rules whose table `t` has the lines `source`, and `shipped.lootb`, built from the lines `shipped`.
fn shipping(source: &str, shipped: &str) -> Scratch {
    let rules = |lines: &str| format!("{DECLARATIONS}table t {{\n{lines}\n}}\n");
    let scratch = Scratch::with(&[
        ("r/t.loot", &rules(source)),
        ("r/loot.toml", "[lints]\nwarnings = 'allow'"),
        ("shipped.loot", &rules(shipped)),
    ]);
    scratch.lootc("build shipped.loot -o shipped.lootb --optimise size --strip names,labels").succeeds();
    scratch
}

fn audit(source: &str, shipped: &str) -> Run {
    shipping(source, shipped).lootc("audit r --table shipped.lootb --rolls 4000")
}

#[test]
fn a_chance_moved_by_two_points_is_caught_and_the_true_table_passes() {
    let scratch = shipping("gold x 15..40; 25%: gem x 1..3", "gold x 15..40; 27%: gem x 1..3");
    let before = entries(&scratch.path(""));
    scratch
        .lootc("audit r")
        .succeeds()
        .prints("audit passed: 1 table, 1 case, 80,000 rolls")
        .prints("1 audit in 1,000,000");
    let run =
        scratch.lootc("audit r --table shipped.lootb").exits(1).prints("1 difference").says("is not byte for byte");
    run.prints("t: gem drops in 2").prints("of rolls, and the rules say 25%\n");
    let report = scratch.lootc("audit r --table shipped.lootb --json").exits(1).json();
    assert_eq!((&report["passed"], &report["failures"][0]["item"]), (&json!(false), &json!("gem")));
    assert_eq!(entries(&scratch.path("")), before);
}

/// The source, what was shipped in its place, and what the audit must say.
const FAULTS: &[(&str, &str, &str)] = &[
    ("gold", "gold; 1%: gem", "t: gem drops, which the rules never allow"),
    ("gold x 1..6", "gold x 1..7", "gold comes to 7, which the rules never allow"),
    ("gold x 2 * (1..3)", "gold x 2..6", "gold comes to 3, which the rules never allow"),
    ("gold", "99%: gold", "gold comes to 0, which the rules never allow"),
    ("gold; 1/1000000000000: gem", "gold", "gem can never drop"),
    ("1/1000000000000: gem", "1/200: gem", "gem drops in 0."),
    ("gold x 2..12", "gold x (1..6) + (1..6)", "gold comes to"),
    ("gold x 1..1000000", "gold x 1..900000", "a roll, and the rules say 500,000"),
    ("pick { gold; gem }", "50%: gold; 50%: gem", "the count of all items together comes to 0"),
    ("gem with { 20%: hue = blue }", "gem with { 30%: hue = blue }", "gem with hue = "),
    ("gem", "gem with { 1%: hue = blue }", "gem with hue = blue drops, which the rules never allow"),
    ("gem with { price = 1..500 }", "gem with { price = 1..430 }", "gem with price averages lower"),
    ("gem with { price = 1..5000 }", "gem with { price = 1..4200 }", "gem with price averages lower"),
    ("gem with { price = 5 }", "gem", "gem with price unset drops"),
    ("50%: gem if hard and side == blue", "70%: gem if hard and side == blue", "t hard=true side=blue: gem drops in"),
    ("gem if level >= 700", "gem if level > 700", "t level=700: gem comes to 0"),
    ("dry * 10%: gem", "min(dry, 4) * 10%: gem", "t dry=5: gem drops in"),
    ("50%: set dry = 1", "60%: set dry = 1", "after the roll, dry comes to 1 or more in"),
    ("set dry = min(5, dry + 1)", "set dry = min(4, dry + 1)", "(and 1 other case)"),
    ("try 2 { 50%: gem }", "try { 50%: gem }", "and the rules say 75%"),
    ("distinct { gem; gem }", "gem; gem", "gem comes to 2, which the rules never allow"),
    ("gold with { 20%: gem }", "gold with { 30%: gem }", "t: the part gem drops in"),
    ("gold with { gem }", "gold; gem", "the part gem comes to 0"),
    ("gold; gem", "gold with { gem }; gem", "the part gem drops, which the rules never allow"),
    ("gold with { gem with { price = 1..5 } }", "gold with { gem with { price = 1..4 } }", "the part gem with price"),
    ("gold with { pick { gold; gem } }", "gold with { 50%: gold; 50%: gem }", "the count of all parts together"),
    ("gem if not (gold in owned)", "gem if size(owned) == 0", "t owned=gem: gem comes to 0"),
    ("distinct in owned { 50%: gem }", "50%: gem if not (gem in owned)", "after the roll, size(owned) comes to"),
    ("10%: set owned = nothing", "20%: set owned = nothing", "after the roll, size(owned) comes to"),
];

#[test]
fn every_kind_of_difference_is_caught() {
    for (source, shipped, message) in FAULTS {
        audit(source, shipped).exits(1).prints(message);
    }
}

#[test]
fn no_kind_of_table_raises_a_false_alarm() {
    let skewed = ["1/5000: gold x 1000000000", "gold x 4000000000 + (0..1)", "repeat 20 { 1/300: gem x 1..100000 }"];
    for source in FAULTS.iter().map(|(source, ..)| source).chain(&skewed) {
        audit(source, source).succeeds();
    }
}

#[test]
fn a_file_of_other_rules_is_told_apart() {
    let scratch = shipping("gold x level", "gold x level");
    let other = DECLARATIONS.replace("1..1000 = 1", "1..999 = 2") + "table t { gold x level }\ntable spare { gem }";
    scratch.write("other.loot", other);
    scratch.write("r/more.loot", "table u { gem }");
    scratch.lootc("build other.loot -o other.lootb").succeeds();
    (scratch.lootc("audit r --table other.lootb --rolls 10").exits(1))
        .prints("the file has 1 table that the rules do not: spare")
        .prints("the file starts with level = 2, and the rules with level = 1")
        .prints("t level=1000: it does not roll: 1000 is outside 1..999")
        .prints("u: the file has no such table");
    scratch.lootc("audit r --table t").exits(2).says("--only");
    scratch.lootc("audit r --only v").exits(2).says("there is no table named `v`");
}

#[test]
fn containers_texts_and_the_types_of_sets_are_compared() {
    let rules = |opens: &str, icon: &str, tag: &str| {
        format!(
            "tag #card\nproperty icon: text\nitem ace #card {{ icon = \"{icon}\" }}\nitem box {tag} opens {opens}\n\
             state owned: set of #card\ntable t {{ distinct in owned {{ ace }} }}\ntable u {{ ace }}\ntable v {{ box }}"
        )
    };
    let scratch = Scratch::with(&[("r.loot", &rules("t", "a.png", "")), ("s.loot", &rules("u", "b.png", "#card"))]);
    scratch.lootc("audit r.loot --rolls 10").succeeds();
    scratch.lootc("build s.loot -o s.lootb").succeeds();
    (scratch.lootc("audit r.loot --table s.lootb --rolls 10").exits(1))
        .prints("the set owned holds other items in the file")
        .prints("box opens t in the rules, and not in the file")
        .prints("the icon of ace is not the same");
}

#[test]
fn the_result_depends_on_the_seed_and_not_on_the_threads() {
    let scratch = shipping("repeat 60 { 1%: gem if hard }", "gem");
    let run = |flags: &str| scratch.lootc(&format!("audit r --rolls 10000 --tallies --json {flags}")).succeeds().json();
    let alone = run("--threads 1");
    assert_eq!(run("--threads 5"), alone);
    assert_ne!(run("--seed 1")["tallies"], alone["tallies"]);
}

#[test]
fn it_says_what_it_could_not_test() {
    audit("1/1000000: gem", "1/1000000: gem")
        .succeeds()
        .prints("too rare for 4,000 rolls to show a shortfall: 1 chance");
}
