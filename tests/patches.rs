//! Patch layers over a base that they never rewrite.

use crate::language::odds_in;
use crate::support::{Run, Scratch};

const ITEMS: &str = "item a, b, c\n";

fn layered(base: &str, layers: &[&str]) -> (Scratch, String) {
    let scratch = Scratch::rules(&format!("{ITEMS}{base}"));
    let mut arguments = String::new();
    for (position, layer) in layers.iter().enumerate() {
        scratch.write(&format!("layer{position}.loot"), layer);
        arguments += &format!(" --patch layer{position}.loot");
    }
    (scratch, arguments)
}

/// The odds of the table `t`.
#[track_caller]
pub(crate) fn odds(base: &str, layers: &[&str]) -> String {
    let (scratch, patches) = layered(base, layers);
    odds_in(&scratch, &format!("rules.loot t{patches}"))
}

pub(crate) fn check(base: &str, layers: &[&str]) -> Run {
    let (scratch, patches) = layered(base, layers);
    scratch.lootc(&format!("check rules.loot{patches}"))
}

#[test]
fn scale_follows_a_retuned_base() {
    let patch = ["patch table t { scale a by 2 }"];
    assert_eq!(odds("table t { 25%: a }", &patch), "a 1/2 1/2");
    assert_eq!(odds("table t { b; repeat 1 { 1/10: a x 3 } }", &patch), "a 1/5 3/5, b 1 1");
    check("table t { 60%: a }", &patch).exits(1).says("120%").says("layer0.loot");
    check("table t { b }", &patch).exits(1).says("no line of `t` drops `a`");
}

#[test]
fn scale_keeps_a_weight_a_weight_and_a_chance_a_chance() {
    let halve = ["patch table t { scale a by 1/2 }"];
    assert_eq!(odds("table t { pick { 6: a; 1: b } }", &halve), "a 3/4 3/4, b 1/4 1/4");
    assert_eq!(odds("table t { pick { a; b } }", &halve), "a 1/3 1/3, b 2/3 2/3");
    assert_eq!(odds("table t { pick { 50%: a; rest: b } }", &halve), "a 1/4 1/4, b 3/4 3/4");
    assert_eq!(odds("table t { first { a; b } }", &halve), "a 1/2 1/2, b 1/2 1/2");
    assert_eq!(odds("table t { match 1..2 { 1: a; 2: b } }", &halve), "a 1/4 1/4, b 1/2 1/2");
    assert_eq!(odds("table t { pick { 2: a; 1: b } }", &["patch table t { scale a by 150% }"]), "a 3/4 3/4, b 1/4 1/4");
}

#[test]
fn a_scale_can_read_an_input_that_its_layer_declares() {
    assert_eq!(
        odds("table t { 10%: a }", &["input boost: 1..5 = 3\npatch table t { scale a by boost }"]),
        "a 3/10 3/10"
    );
}

#[test]
fn new_lines_are_spliced_where_the_target_is() {
    let base = "table t { pick { 3: a; 1: b } }";
    assert_eq!(odds(base, &["patch table t { add beside a { 4: c } }"]), "a 3/8 3/8, b 1/8 1/8, c 1/2 1/2");
    assert_eq!(odds(base, &["patch table t { replace a { 1: a; 2: c } }"]), "a 1/4 1/4, b 1/4 1/4, c 1/2 1/2");
    assert_eq!(odds(base, &["patch table t { remove a }"]), "b 1 1");
    assert_eq!(odds(base, &["patch table t { add { c } }"]), "a 3/4 3/4, b 1/4 1/4, c 1 1");
    assert_eq!(
        odds("table t { first { 50%: a; b } }", &["patch table t { add beside a { 50%: c } }"]),
        "a 1/2 1/2, b 1/4 1/4, c 1/4 1/4"
    );
    let arms = "table t { match 1..2 { 1: a; 2: b } }";
    assert_eq!(odds(arms, &["patch table t { remove a; add beside b { c } }"]), "b 1/2 1/2, c 1/2 1/2");
}

#[test]
fn a_roll_is_a_target_and_a_template_can_be_patched() {
    let base = "table u(n) { a x n }\ntable t { 50%: roll u(2); b }";
    assert_eq!(
        odds(base, &["patch table t { scale roll u by 1/2 }\npatch table u { add { c x n } }"]),
        "a 1/4 1/2, b 1 1, c 1/4 1/2"
    );
}

#[test]
fn edits_and_layers_see_those_before_them() {
    let base = "table t { 10%: a }";
    let (double, replace) = ("patch table t { scale a by 2 }", "patch table t { replace a { 30%: a } }");
    assert_eq!(odds(base, &[double, double]), "a 2/5 2/5");
    assert_eq!(odds(base, &[double, replace]), "a 3/10 3/10");
    assert_eq!(odds(base, &[replace, double]), "a 3/5 3/5");
    assert_eq!(odds(base, &["patch table t { replace all { 5%: b }; scale b by 2; add { a } }"]), "a 1 1, b 1/10 1/10");
    check(base, &["patch table u { add { a } }", "table u { b }"]).exits(1).says("patch-target-missing");
}

#[test]
fn an_item_keeps_what_the_patch_does_not_name() {
    let base = "tag #gem\nproperty size: 0..9 = 1\nproperty cut: 1..9 = 1\nitem ruby #gem { size = 3, cut = 2 }\n\
        table t { pick from #gem weight item.size x item.cut }";
    assert_eq!(odds(base, &["patch item ruby { size = 1 }\npatch item a #gem"]), "a 1/2 1/2, ruby 1/2 1");
    assert_eq!(odds(base, &["patch item b #gem { active = false }"]), "ruby 3/4 3/2");
}

#[test]
fn an_item_can_be_given_a_new_label() {
    let (scratch, patches) = layered("item ruby \"Ruby\"\ntable t { ruby }", &["patch item ruby \"Rubi\""]);
    scratch.lootc(&format!("dump rules.loot{patches}")).succeeds().prints("Rubi");
}

#[test]
fn formulas_bands_and_assertions_are_replaced_whole() {
    let base = "formula f(n) = n + 1\nband z {\n| k | p |\n| 1 | 10% |\n}\ntable t { z[1].p: a x f(2) }\n\
        assert \"Mean\" mean of a from t == 0.3";
    let tuned = "patch formula f(m) = m * 4\npatch band z {\n| k | p |\n| 0.. | 50% |\n}\n";
    assert_eq!(odds(base, &[tuned]), "a 1/2 4");
    check(base, &[tuned]).exits(1).says("Mean");
    check(base, &[tuned, "patch assert \"Mean\" mean of a from t == 4"]).succeeds();
}

#[test]
fn what_only_a_removed_line_used_is_not_called_unused() {
    let run = check(
        "formula n = 2\nprivate table u { c }\ntable t { a x n; b; roll u }",
        &["patch table t { remove a; remove roll u }"],
    );
    assert!(!run.stderr.contains("[unused]"), "{}", run.succeeds().stderr);
}
