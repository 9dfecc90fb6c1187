//! `lootc until`, and the assertions about waits. Expected figures come from closed forms.

use serde_json::{Value, json};

use super::{assert_between, assert_close, numbered, rolls_for};
use crate::support::Scratch;

fn until(rules: &str, question: &str) -> Value {
    Scratch::rules(rules).lootc(&format!("until rules.loot t {question} --json")).succeeds().json()
}

fn harmonic(count: usize) -> f64 {
    (1..=count).map(|term| 1.0 / term as f64).sum()
}

fn cards(count: usize, table: &str) -> String {
    format!("tag #card\nstate owned: set of #card\ntable t {{ {table} }}\n{}", numbered("card", count, "#card"))
}

#[test]
fn a_set_of_five_has_its_exact_mean() {
    let answer = until(&cards(5, "40%: pick from #card"), "'each #card'");
    assert_eq!([&answer["mean"], &answer["worst"], &answer["ever"]], [&json!("685/24"), &Value::Null, &json!("1")]);
    assert_eq!(rolls_for(&answer), [26, 47, 75]);
}

#[test]
fn a_share_that_a_roll_reaches_exactly_is_reached_on_that_roll() {
    assert_eq!(rolls_for(&until("item a\ntable t { 90%: a }", "a")), [1, 1, 2]);
    assert_eq!(
        until("item a, b\ntable t { 1/3: a; 1/3: b }", "'a, b' --shares 11.11,11.12")["rolls_for"],
        json!({"11.11": 1, "11.12": 2})
    );
}

#[test]
fn items_that_are_alike_are_one_count() {
    assert_close(&until(&cards(300, "5%: pick from #card"), "'each #card'"), "mean", 6_000.0 * harmonic(300));
    let protected = cards(40, "10%: distinct in owned { pick from #card }");
    assert_eq!(until(&protected, "'each #card'")["mean"], "400");
    // What the player has already never drops again.
    assert_eq!(until(&protected, "card_0 owned=card_1,card_2,card_3")["mean"], "190");
    assert_eq!(until(&protected, "'each #card' owned=card_1")["ever"], "0");
}

#[test]
fn independent_lines_multiply_even_through_a_shared_table() {
    let lines: String = (0..40).map(|line| format!("roll rare(find_{line}, 1/{})\n", 100 + 7 * line)).collect();
    let rules = format!(
        "tag #log\ntable rare(what, odds) {{ odds: what }}\ntable t {{\n{lines}}}\n{}",
        numbered("find", 40, "#log")
    );
    let done =
        |rolls: i32| (0..40).map(|line| 1.0 - (1.0 - 1.0 / f64::from(100 + 7 * line)).powi(rolls)).product::<f64>();
    let answer = until(&rules, "'each #log'");
    assert_close(&answer, "mean", (0..20_000).map(|rolls| 1.0 - done(rolls)).sum());
    assert_eq!(
        rolls_for(&answer),
        [0.5, 0.9, 0.99].map(|share| (1..).find(|rolls| done(*rolls) >= share).unwrap() as u64)
    );
    assert_eq!(answer["terms"][0]["item"], "find_39");
}

#[test]
fn very_long_waits_are_strode_over() {
    let answer = until("item a\ntable t { 1/1000000000: a }", "a");
    assert_eq!(
        (&answer["mean"], rolls_for(&answer)),
        (&json!("1000000000"), [693_147_181, 2_302_585_092, 4_605_170_184])
    );
    // Twelve waits that are all but exponential: the last takes the harmonic sum of their mean.
    let lines: String = (0..12).map(|line| format!("1/100000000: find_{line}\n")).collect();
    let rules = format!("tag #log\ntable t {{\n{lines}}}\n{}", numbered("find", 12, "#log"));
    assert_close(&until(&rules, "'each #log'"), "mean", 1e8 * harmonic(12));
}

#[test]
fn containers_are_opened_on_request() {
    let rules = "item gem\nitem chest opens inside\ntable t { 5%: chest }\ntable inside { 10%: gem }";
    assert_eq!(until(rules, "gem --open")["mean"], "200");
    Scratch::rules(rules).lootc("until rules.loot t gem").succeeds().prints("only from a container").prints("--open");
    assert!(!Scratch::rules(rules).lootc("until rules.loot t chest --open").succeeds().stdout.contains("--open"));
}

#[test]
fn a_goal_that_cannot_be_met_names_its_term_and_the_reason() {
    let scratch = Scratch::rules(
        "tag #set\nitem a #set\nitem b #set\nitem c, once, left, right\nitem old { active = false }\ninput level: 1..9 = 1\n\
         state spent: bool = false\nstate side: 0..2 = 0\n\
         table t { a; old; c if level > 5; 50%: { once; set spent = true } if not spent\n\
         if side == 0 { pick { 1: { left; set side = 1 }; 3: { right; set side = 2 } } } }",
    );
    let told =
        |goal: &str, reason: &str| scratch.lootc(&format!("until rules.loot t '{goal}'")).succeeds().prints(reason);
    told("a, b", "`b` can never be met: no line of `t` drops `b`");
    told("each #set", "`each #set` can never be met: no line of `t` drops `b`");
    told("old", "no active item is `old`");
    told("c", "in this case none of them gives it");
    told("once x 2", "before there are enough");
    told("left, right", "the state allows no player all of them");
    told("left", "`left` may never be met").prints("25%");
    let right = scratch.lootc("until rules.loot t right --shares 50,75,90 --json").json();
    assert_eq!(
        [&right["ever"], &right["mean"], &right["rolls_for"]],
        [&json!("3/4"), &Value::Null, &json!({"50": 1, "75": 1, "90": null})]
    );
}

/// Twenty-six cards, the last of them 26 times as likely as the first: 67 million states.
fn uneven() -> String {
    let items: String = (1..=26).map(|card| format!("item card_{card} #card {{ odds = {card} }}\n")).collect();
    format!("tag #card\nproperty odds: 1..99\ntable t {{ pick from #card weight item.odds }}\n{items}")
}

#[test]
fn past_the_budget_there_are_bounds_and_a_repeatable_estimate() {
    // The mean wait is the integral of the chance that a Poisson stream has not yet brought every card.
    let left = |time: f64| 1.0 - (1..=26).map(|card| 1.0 - (-f64::from(card) / 351.0 * time).exp()).product::<f64>();
    let mean: f64 = (0..20_000).map(|step| left(f64::from(step) + 0.5)).sum();
    let answer = until(&uneven(), "'each #card' --players 300");
    assert_between(&answer["mean_bounds"], mean);
    assert_between(&answer["mean_estimate"], mean);
    assert_eq!(answer, until(&uneven(), "'each #card' --players 300"));
    assert!(until(&uneven(), "'each #card' --exact").get("mean_estimate").is_none());
}

#[test]
fn a_count_too_large_to_follow_is_bounded_by_the_mean_of_a_roll() {
    let answer = until("item gold\ntable t { gold x 4..14 }", "'gold x 900000000' --exact");
    assert_close(&answer, "mean", 1e8);
    assert_eq!((&answer["worst"], &answer["ever"]), (&json!(225_000_000), &json!("1")));
    assert_between(&answer["rolls_for_bounds"]["50"], 1e8);
}

#[test]
fn mistakes_in_a_question_are_told() {
    let scratch = Scratch::rules("item steel\ninput level: 1..9\ntable t { level / 10: steel }");
    scratch.lootc("until rules.loot t stell level=1").exits(2).says("did you mean `steel`");
    scratch.lootc("until rules.loot t steel").exits(2).says("level");
    scratch.lootc("until rules.loot t steel level=1 --shares 0").exits(2).says("not a share");
}

#[test]
fn an_assertion_about_a_wait_covers_every_input() {
    let rules = "item a, b\ninput level: 1..60\nstate dry: 0..9 = 0\n\
                 table t { level / 100: a; first { (if dry == 9 then 100% else 1%): { b; set dry = 0 }; set dry = min(9, dry + 1) } }\n";
    let check = |claim: &str| Scratch::rules(&format!("{rules}assert {claim}")).lootc("check rules.loot");
    check("mean rolls for a from t == 100 / level").succeeds();
    check("max rolls for b x 3 from t == 30").succeeds();
    check("max rolls for a from t > 1000000").succeeds();
    check("90% rolls for a, b from t <= 22 when level >= 10").succeeds();
    check("90% rolls for a, b from t <= 22 when level >= 9")
        .exits(1)
        .says("is 25, but should be at most 22")
        .says("level=9")
        .says("this holds the goal back most");
    check("max rolls for a from t <= 1000000").exits(1).says("without limit");
}
