//! Tables that are proved once for all their uses, and proofs of just what a table reaches.

use lootc::internals::{Analysis, Goal, Sharing, analyse};
use lootc::{Config, Sources};

use super::{drops, expect_with, proved_with, table_with};
use crate::support::Scratch;

fn catalogue(items: usize) -> String {
    let items: String = (1..=items).map(|level| format!("item g{level} #gear {{ level = {level} }}\n")).collect();
    format!("property level: 1..10000; tag #gear; input hero: 0..10000\n{items}")
}

fn places(analysis: &Analysis, code: &str) -> Vec<Vec<String>> {
    let found = analysis.diagnostics.iter().filter(|found| found.code.name == code);
    let labels = found.map(|found| std::iter::once(&found.primary).chain(&found.related));
    labels.map(|labels| labels.map(|label| analysis.files.text(label.span).to_owned()).collect()).collect()
}

#[test]
fn what_fails_over_the_hull_is_proved_use_by_use() {
    expect_with(
        Sharing::Always,
        &[
            ("roll u(-1); roll u(1) ||| table u(k) { 1 / k^2: ruby }", &[]),
            ("if n > 0 { roll u(n) } ||| table u(k) { 1 / k: ruby }", &[]),
            ("roll u(n, n + 1) ||| table u(p, q) { p / q: ruby }", &[]),
            ("roll u(n) ||| table u(k) { ruby x 1 + k - n }", &[]),
            ("roll u(1 / (n + 1)) ||| table u(p) { p: ruby }", &[]),
            ("roll u(ruby); roll u(opal) ||| table u(it) { it x it.grade }", &[]),
            ("roll v(1); roll v(-1) ||| table v(k) { roll u(k * k) }; table u(k) { 1 / k: ruby }", &[]),
            ("roll u(1); roll u(0) ||| table u(k) { 1 / k: ruby }", &["division-by-zero"]),
            ("roll u(2 / (n + 1)) ||| table u(p) { p: ruby }", &["chance-range"]),
            ("roll u(ruby); roll u(rock) ||| table u(it) { it x it.grade }", &["missing-property"]),
            ("let was = dry; set dry = 0; roll u(dry - was) ||| table u(k) { ruby x k }", &["negative-number"]),
        ],
    );
}

#[test]
fn an_error_points_at_the_use_that_has_it() {
    let analysis = table_with("roll u(1)\nroll u(0)\nroll u(2) ||| table u(k) { 1 / k: ruby }", Sharing::Always);
    assert_eq!(places(&analysis, "division-by-zero"), [["k", "roll u(0)"]]);
    let pick = "pick from #gear where item.level <= hero";
    let rules = format!("{}table a {{ if hero > 0 {{ {pick} }} }}\ntable b {{ {pick} }}", catalogue(100));
    let analysis = proved_with(&rules, Sharing::Always);
    let errors: Vec<_> = analysis.diagnostics.iter().map(|found| found.primary.span.start as usize).collect();
    assert_eq!(errors, [rules.rfind(pick).unwrap()], "{}", analysis.messages());
}

#[test]
fn a_warning_holds_for_every_use() {
    let u = "table u(k) { ruby if k == 1; opal if k == 2 }";
    expect_with(
        Sharing::Always,
        &[
            (&format!("roll u(1); roll u(2) ||| {u}"), &[]),
            (&format!("roll u(0); roll u(1) ||| {u}"), &["unreachable"]),
            ("roll u(1); roll u(2) ||| table u(k) { pick 2 distinct { ruby if k == 1; ruby if k == 2 } }", &[]),
        ],
    );
}

#[test]
fn each_use_lists_only_its_own_drops() {
    let rules = format!(
        "{}table gear(most) {{ pick from #gear where item.level <= most }}
        table twice(k) {{ roll gear(2 * k) }}; table just(it) {{ it }}
        table low {{ roll gear(2) }}; table nested {{ limit 1 {{ roll twice(2) }} }}; table high {{ roll gear(3000) }}
        table ranged {{ roll gear(clamp(hero, 1, 3)) }}; table one {{ roll just(g7) }}; table other {{ roll just(g9) }}
        table guarded {{ if hero in 1..5 {{ pick from #gear where item.level <= hero + 1 }} }}
        table tied {{ if hero < 3 {{ pick from #gear where item.level <= hero + 1 }} }}",
        catalogue(3_000)
    );
    let analysis = proved_with(&rules, Sharing::Always);
    assert!(analysis.diagnostics.is_empty(), "{}", analysis.messages());
    let first = |count: usize| Vec::from_iter((1..=count).map(|level| format!("g{level}")));
    for (table, count) in [("low", 2), ("nested", 4), ("ranged", 3), ("guarded", 6), ("tied", 3)] {
        assert_eq!(drops(&analysis, table), first(count), "{table}");
    }
    assert_eq!((drops(&analysis, "one"), drops(&analysis, "high").len()), (vec!["g7".into()], 3_000));
}

#[test]
fn uses_that_double_at_every_level_are_proved_once() {
    let level = |n: usize| format!("table t{n}(k) {{ pick {{ roll t{0}(2 * k); roll t{0}(2 * k + 1) }} }}\n", n + 1);
    let levels: String = (0..40).map(level).collect();
    let analysis = table_with(&format!("roll t0(1) ||| {levels} table t40(k) {{ 1 / k: ruby }}"), Sharing::Always);
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    assert_eq!(drops(&analysis, "t"), ["ruby"]);
}

#[test]
fn a_question_proves_only_what_it_reaches() {
    let rules = "input n: 0..9; item a, b, c
        private table both { a if n > 5; b if n <= 5 }
        table low { if n < 3 { roll both }; b if n > 9 }
        table high { roll both }
        table broken { 1 / n: a }";
    let analysis = analyse(&Sources::single("rules.loot", rules), &Config::default(), Goal::Names);
    let id = |name| analysis.model.table_named(name).unwrap();
    let low = analysis.prove_reach(&[id("low")]);
    let said: Vec<_> = low.diagnostics.iter().map(|found| analysis.files.text(found.primary.span)).collect();
    assert_eq!((said, low.unproved), (vec!["n > 9"], 2));
    assert!(low.proofs.tables[id("low").index()].sound && !low.proofs.tables[id("high").index()].sound);
    assert!(analysis.prove_reach(&[id("broken")]).has_errors());
    let bytes = analysis.bytes_of(&[id("high")], &Config::default()).unwrap();
    let compiled = lootrt::Rules::from_bytes(&bytes[..]).unwrap();
    assert!(compiled.table("high").is_ok() && compiled.table("low").is_err());
    assert!(analysis.bytes_of(&[id("broken")], &Config::default()).is_err());
}

#[test]
fn any_number_of_threads_gives_the_same_bytes_and_messages() {
    let mob = |n: usize| {
        format!(
            "table m{n} {{ {}%: roll gear({}); g1 if hero < 0; limit 2 {{ roll gear(hero) if hero > {n} }} }}\n",
            1 + n,
            1 + n % 9
        )
    };
    let shared = format!("{}table gear(most) {{ pick from #gear where item.level <= most }}", catalogue(80));
    let (first, second): (String, String) = ((0..20).map(mob).collect(), (20..40).map(mob).collect());
    let assertion = "assert chance of g1 from m3 > 0%";
    for (more, builds) in [(assertion, true), ("table x { roll gear(0) }; table y { 1 / hero: g1 }", false)] {
        let folder =
            Scratch::with(&[("r/a.loot", &first), ("r/b.loot", &second), ("r/c.loot", &shared), ("r/d.loot", more)]);
        let [one, several] = ["1", "4"].map(|threads| {
            let mut command = folder.command(&format!("build r -o {threads}/t.lootb"));
            std::fs::create_dir(folder.path(threads)).unwrap();
            let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
            let messages = String::from_utf8(output.stderr).unwrap().replace(&format!("{threads}/t.lootb"), "");
            (messages, std::fs::read(folder.path(&format!("{threads}/t.lootb"))).ok())
        });
        assert!(one.1.is_some() == builds && one.0.contains("unreachable"), "{}", one.0);
        assert_eq!(one, several);
    }
}
