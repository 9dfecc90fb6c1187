//! What the compiler proves, and that it raises no false alarm.

mod agreement;
mod brute_force;
mod collections;
pub mod generated;
mod obtainable;
mod search;
mod shared;

use lootc::internals::{Analysis, Goal, Sharing, analyse};
use lootc::{Config, Sources};

fn proved(rules: &str) -> Analysis {
    proved_with(rules, Config::default().sharing)
}

fn proved_with(rules: &str, sharing: Sharing) -> Analysis {
    let mut config = Config::default();
    config.sharing = sharing;
    analyse(&Sources::single("rules.loot", rules), &config, Goal::Proofs)
}

const DECLARATIONS: &str = "
    input a: 0..1000000000; input b: 0..1000000000; input c: 0..1000000000
    input n: 0..10; input luck: -5..5; input lucky: bool
    state dry: 0..89 = 0
    property grade: 0..5; property shiny: bool = false
    tag #gem
    item ruby #gem { grade = 1 }; item opal #gem { grade = 3 }; item rock
";

/// The lines as a table, with more declarations after a `|||`.
fn table(lines: &str) -> Analysis {
    table_with(lines, Config::default().sharing)
}

fn table_with(lines: &str, sharing: Sharing) -> Analysis {
    let (lines, more) = lines.split_once("|||").unwrap_or((lines, ""));
    proved_with(&format!("{DECLARATIONS}\ntable t {{\n{lines}\n}}\n{more}"), sharing)
}

#[track_caller]
fn expect(cases: &[(&str, &[&str])]) {
    expect_with(Config::default().sharing, cases);
}

#[track_caller]
fn expect_with(sharing: Sharing, cases: &[(&str, &[&str])]) {
    let mut wrong = String::new();
    for (lines, expected) in cases {
        let analysis = table_with(lines, sharing);
        let codes = analysis.diagnostics.iter().map(|diagnostic| diagnostic.code.name);
        let codes: Vec<_> = codes.filter(|code| !["unused", "never-drops"].contains(code)).collect();
        if codes != *expected {
            wrong += &format!("{lines}\n  gave {codes:?}, not {expected:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[track_caller]
fn accept(cases: &[&str]) {
    expect(&cases.iter().map(|lines| (*lines, &[][..])).collect::<Vec<_>>());
}

fn drops(analysis: &Analysis, table: &str) -> Vec<String> {
    let proof = &analysis.proofs.tables[analysis.model.table_named(table).unwrap().index()];
    let mut names: Vec<_> = proof.drops.iter().map(|item| analysis.model[*item].about.name.to_string()).collect();
    names.sort();
    names
}

#[test]
fn wide_inputs_are_proved_by_algebra() {
    accept(&[
        "let p = 100% * a / 1000000000; pick { p: ruby; 100% - p: opal }",
        "let p = min(100%, 1% * a); pick { p: ruby; (100% - p) / 2: opal; (100% - p) / 2: rock }",
        "if a + b > 0 { pick { a / (a + b): ruby; b / (a + b): opal } }",
        "pick { 1 / (a + 1): ruby; a / (a + 1): opal }",
        "(a + 1) / (a + b + c + 1): ruby",
        "ruby x a..(a + b)",
        "if a <= b and b <= c { ruby x a..c }",
        "if a <= b and b > 0 { a / b: ruby }",
        "if a >= b { ruby x floor((a - b) / 2) }",
        "if a >= b { ruby x (a - b) * n / n if n > 0 }",
        "if a >= b { pick { weight (a - b) * c: ruby; 1: opal } }",
        "pick { weight (a - b)^2: ruby; 1: opal }",
        "ruby x max(a, b) - min(a, b)",
        "ruby x min(1000, a * (a + 1) / 2)",
        "if mod(a, 4) == 0 { ruby x a / 2 }",
        "if b > 0 { mod(a, b) / b: ruby }",
        "ruby x (2 * a + 4 * n) / 2",
        "ruby x 1 + mod(a + 7, 7) - mod(a, 7) - 1",
        "let p = a / 1000000000; let q = b / 1000000000; p + q - p * q: ruby",
        "let p = a / 1000000000; 1 - (1 - p)^n: ruby",
        "let p = a / 1000000000; 4 * p * (1 - p) * 99 / 100: ruby",
        "floor(250 * a / (a + 250)) / 250: ruby",
        "if a <= b and b > 0 { 50% * a / b + 5% * n: ruby }",
        "pick { if lucky then 1 / (a + 2) else 1 / 3: ruby; if lucky then (a + 1) / (a + 2) else 2 / 3: opal }",
        "a / b: ruby ||| require a <= b; require b > 0",
        "1% * 0.99^(n * 50): ruby",
    ]);
}

#[test]
fn shares_of_a_total_of_many_inputs_add_up() {
    let names: Vec<_> = (0..20).map(|index| format!("w{index}")).collect();
    let rows: String = names.iter().map(|name| format!("{name} / total: ruby\n")).collect();
    let inputs: String = names.iter().map(|name| format!("input {name}: 1..1000000\n")).collect();
    accept(&[&format!("let total = {}; pick {{ {rows} }} ||| {inputs}", names.join(" + "))]);
}

#[test]
fn rare_failures_among_wide_inputs_are_found() {
    expect(&[
        ("ruby x floor(1 / (a - 123456789)^2)", &["division-by-zero"]),
        ("if a > 0 and b > 0 { ruby x min(1, floor(1 / (3 * a - 7 * b - 1)^2)) }", &["division-by-zero"]),
        ("a / 999999999: ruby", &["chance-range"]),
        ("if a <= b + 1 and b <= c { ruby x a..c }", &["empty-range"]),
        ("ruby x min(1000, a * (a + 1) / 3)", &["fractional-number"]),
        ("if mod(a, 2) == 0 { ruby x a / 4 }", &["fractional-number"]),
        ("pick { 1 / (a + 1): ruby; a / (a + 2): opal }", &["shares-total"]),
        ("ruby x 5 * a", &["count-too-large"]),
        ("ruby x min(1, 2^a)", &["number-too-long"]),
    ]);
}

#[test]
fn only_paths_that_can_be_taken_count() {
    accept(&[
        "if n > 0 { 1 / n: ruby }",
        "1 / n: ruby if n > 0",
        "first { rock if n == 0; 1 / n: ruby }",
        "first { 100% - 10% * n: rock; 1 / n: ruby }",
        "n / 10: { 1 / n: ruby }",
        "repeat n { 1 / n: ruby }",
        "ruby if n > 0 and 10 / n > 2",
        "ruby if n == 0 or 10 / n > 2",
        "ruby x if n == 0 then 1 else ceil(10 / n)",
        "match n { 0: rock; else: { 1 / n: ruby } }",
        "pick { weight n: { 1 / n: ruby }; 1: rock }",
        "pick { weight 1 / n: ruby if n > 0; 1: rock }",
        "let d = 0..3; if d > 0 { 1 / d: ruby }",
        "let d = 1..6; ruby x d - d",
        "ruby x n with { grade = floor(5 / n) }",
        "ruby x binomial(n, 100%) - n",
        "if n > 0 { roll inner } ||| private table inner { 1 / n: ruby }",
        "roll inner(n + 1) ||| table inner(k) { 1 / k: ruby }",
        "ruby if 10 / n > 2 ||| require n > 0; require 10 / n > 0",
    ]);
    expect(&[
        ("if (0..3) > 0 { 1 / (0..3): ruby }", &["division-by-zero"]),
        ("first { 50%: rock if n == 0; 1 / n: ruby }", &["division-by-zero"]),
        ("if n > 0 { roll inner }; roll inner ||| private table inner { 1 / n: ruby }", &["division-by-zero"]),
        ("repeat 0 { 1 / n: ruby }", &["unreachable"]),
        ("0%: { 1 / n: ruby }", &["unreachable"]),
    ]);
}

#[test]
fn state_and_properties_are_followed() {
    accept(&[
        "first { min(100%, 0.6% + 6% * max(0, dry - 72)): { ruby; set dry = 0 }; set dry = dry + 1 }",
        "repeat 10 { roll wish } ||| table wish { first { (dry + 1) / 90: { ruby; set dry = 0 }; set dry = dry + 1 } }",
        "repeat 1000000 { if dry < 89 { 50%: set dry = dry + 1 } }",
        "set dry = 0; repeat 89 { 50%: set dry = dry + 1 }",
        "set dry = 1; 1 / dry: ruby",
        "roll reset; 1 / dry: ruby ||| private table reset { set dry = 1..5 }",
        "rock with { grade = 1..4; grade = item.grade + 1 }",
        "rock with { grade = 0; pick 3 distinct { grade = item.grade + 1; grade = item.grade + 2; grade = item.grade + 2 } }",
        "roll gems with { grade = item.grade + 2 } ||| private table gems { pick from #gem }",
        "roll graded with { grade = item.grade + 1 } ||| private table graded { rock with { grade = 4 } }",
        "let it = if lucky then ruby else rock; if lucky { it x it.grade }",
    ]);
    expect(&[
        ("set dry = dry + 1", &["outside-type"]),
        ("set dry = 0; repeat 90 { 50%: set dry = dry + 1 }", &["outside-type"]),
        ("50%: set dry = 1; 1 / dry: ruby", &["division-by-zero"]),
        ("rock with { 50%: grade = 1; shiny = item.grade > 0 }", &["missing-property"]),
        ("rock with { grade = 0; pick 3 { grade = item.grade + 1; grade = item.grade + 2 } }", &["outside-type"]),
        ("roll gems with { grade = item.grade + 3 } ||| private table gems { pick from #gem }", &["outside-type"]),
    ]);
}

#[test]
fn one_mistake_gets_one_message() {
    expect(&[
        ("ruby x 1..floor(10 / n)", &["division-by-zero"]),
        ("let k = floor(10 / n); ruby x 1..k; opal x k - 1", &["division-by-zero"]),
        ("pick { 150%: ruby; 10%: opal }", &["chance-range"]),
        ("150%: ruby x -1; 1 / n: opal", &["chance-range", "negative-number", "division-by-zero"]),
        ("f(n): ruby; f(n): opal; roll u ||| formula f(k) = 1 / k; table u { f(n): rock }", &["division-by-zero"]),
        ("set dry = dry + 1; dry / 89: ruby", &["outside-type"]),
    ]);
}

#[test]
fn a_place_is_unreachable_only_if_no_use_reaches_it() {
    let band = "band odds {\n| n | p |\n| 0..4 | 1% |\n| 5.. | 2% |\n}";
    expect(&[
        ("roll u(1); roll u(2) ||| table u(k) { ruby if k == 1; opal if k == 2 }", &[]),
        ("roll u(1); roll u(3) ||| table u(k) { ruby if k == 1; opal if k == 2 }", &["unreachable"]),
        ("if lucky { roll u } else { roll u } ||| private table u { ruby if lucky; opal if not lucky }", &[]),
        ("if lucky { roll u } ||| private table u { ruby; opal if not lucky }", &["unreachable"]),
        (&format!("odds[1].p: ruby; odds[7].p: opal ||| {band}"), &[]),
        (&format!("odds[min(n, 4)].p: ruby ||| {band}"), &["unreachable"]),
        ("if n > 10 { ruby; if n > 11 { opal } }", &["unreachable"]),
        ("pick 2 distinct { ruby if lucky; ruby if not lucky; opal }", &[]),
    ]);
}

#[test]
fn drops_are_exact() {
    let cases: [(&str, &[&str]); 7] = [
        ("limit 1 { ruby; opal }", &["ruby"]),
        ("limit 2 { ruby; 50%: opal; limit 0 { rock } }", &["opal", "ruby"]),
        ("limit 3 { repeat 3 { pick { ruby; opal } }; rock }", &["opal", "ruby"]),
        ("ruby x 0; opal x min(0, n); rock x n", &["rock"]),
        ("pick from #gem where item.grade <= 1 + n / 10", &["ruby"]),
        ("let it = if a > b + 1000000000 then ruby else opal; it", &["opal"]),
        ("if not lucky { roll u } ||| table u { ruby if lucky; opal }", &["opal"]),
    ];
    for (lines, expected) in cases {
        assert_eq!(drops(&table(lines), "t"), expected, "{lines}");
    }
}

#[test]
fn a_table_is_unsound_if_what_it_rolls_is() {
    let analysis = table("if n > 0 { roll bad } ||| table bad { 1 / n: ruby }; table good { opal }");
    let sound = |name| analysis.proofs.tables[analysis.model.table_named(name).unwrap().index()].sound;
    assert_eq!([sound("t"), sound("bad"), sound("good")], [false, false, true]);
}

#[test]
fn a_long_chain_of_lets_is_followed() {
    let chain = |step: &str| -> String {
        (0..300).map(|index| format!("let v{} = {}\n", index + 1, step.replace('v', &format!("v{index}")))).collect()
    };
    let (sums, tests) = (chain("v + (0..1)"), chain("v and (0..1) == 1"));
    accept(&[&format!("let v0 = 1\n{sums} 1 / v300: ruby"), &format!("let v0 = n > 0\n{tests} 1 / n: ruby if v300")]);
    expect(&[(&format!("let v0 = 0\n{sums} v300 / 299: ruby"), &["chance-range"])]);
}

#[test]
fn tables_that_double_at_every_level_are_proved() {
    let levels = [
        ("roll NEXT; roll NEXT", "1 / n: ruby"),
        ("if flagLEVEL { roll NEXT } else { roll NEXT }", "1 / n: ruby"),
        ("roll NEXT with { shiny = true }; 50%: roll NEXT", "ruby"),
        ("roll NEXT; 50%: roll NEXT", "ruby; set dry = min(89, dry + 1)"),
    ];
    for (level, leaf) in levels {
        let tables = (0..60).map(|index| {
            let lines = level.replace("NEXT", &format!("t{}", index + 1)).replace("LEVEL", &index.to_string());
            format!("input flag{index}: bool; private table t{index} {{ {lines} }}\n")
        });
        let tables: String = tables.collect();
        let analysis = table(&format!("if n > 0 {{ roll t0 }} ||| {tables} private table t60 {{ {leaf} }}"));
        assert!(!analysis.has_errors(), "{level}\n{}", analysis.messages());
        assert!(drops(&analysis, "t").contains(&"ruby".into()));
    }
}
