//! `odds --rolls`, several items together, percentiles, histograms, and figures past the budget.

use serde_json::{Value, json};

use super::{assert_between, assert_close, float, numbered};
use crate::support::Scratch;

const PITY: &str = "item a\nstate dry: 0..2 = 0\n\
                    table t { first { (if dry == 2 then 100% else 50%): { a; set dry = 0 }; set dry = min(2, dry + 1) } }";

fn odds(rules: &str, options: &str) -> Value {
    Scratch::rules(rules).lootc(&format!("odds rules.loot t {options} --json")).succeeds().json()["tables"][0].take()
}

#[test]
fn state_is_carried_from_roll_to_roll() {
    // Of the eight ways that three coins can fall, only three misses differ: the last is made a hit.
    let found = odds(PITY, "--rolls 3 --counts")["items"][0].take();
    assert_eq!(found["counts"], json!({"1": "1/2", "2": "3/8", "3": "1/8"}));
    assert_eq!([&found["chance"], &found["mean"], &found["min"], &found["max"]], ["1", "13/8", "1", "3"]);
    assert_eq!(odds(PITY, "--rolls 2 dry=1")["items"][0]["chance"], "1");
}

#[test]
fn many_rolls_are_those_of_a_table_that_repeats() {
    let rules = format!("{PITY}\ntable seven {{ repeat 7 {{ roll t }} }}");
    let repeated = Scratch::rules(&rules).lootc("odds rules.loot seven --counts --json").json();
    assert_eq!(odds(&rules, "--rolls 7 --counts")["items"], repeated["tables"][0]["items"]);
}

#[test]
fn a_long_run_of_rolls_has_close_bounds() {
    let found = odds(PITY, "--rolls 3000 --counts")["items"][0].take();
    assert_eq!([&found["min"], &found["max"]], ["1000", "3000"]);
    let counts = found["counts_bounds"].as_object().unwrap();
    let mean: f64 = counts.iter().map(|(count, bounds)| count.parse::<f64>().unwrap() * float(&bounds[0])).sum();
    assert_close(&found, "mean", mean);
    // Four in seven, less a little for the slow start.
    assert!((mean - 3_000.0 * 4.0 / 7.0).abs() < 0.5, "{mean}");
}

#[test]
fn one_member_of_a_set_is_not_taken_for_any_other() {
    let rules = format!(
        "tag #card\nstate owned: set of #card\ntable t {{ distinct in owned {{ pick from #card }} }}\n{}",
        numbered("card", 4, "#card")
    );
    let found = odds(&rules, "--rolls 3")["items"][2].take();
    assert_eq!([&found["chance"], &found["max"]], ["3/4", "1"]);
    let found = odds(&rules, "--long-run")["items"][2].take();
    assert_eq!([&found["first_mean_wait"], &found["first_worst_wait"]], [&json!("5/2"), &json!(4)]);
}

#[test]
fn several_items_give_each_any_and_all() {
    let rules = "item a, b, c\ntable t { pick { 1: a; 2: b; 1: c } }";
    let chances = |options: &str| {
        let totals = odds(rules, &format!("--item a --item b {options}"))["totals"].take();
        assert_eq!([&totals[0]["any"], &totals[1]["all"]], [true, true]);
        [0, 1].map(|row| totals[row]["chance"].as_str().unwrap().to_owned())
    };
    assert_eq!(chances(""), ["3/4", "0"]);
    assert_eq!(chances("--rolls 2"), ["15/16", "1/4"]);
}

#[test]
fn a_total_has_percentiles() {
    let rules = "property value: 0..9 = 0\nitem coin { value = 5 }\ntable t { coin x 1..6 }";
    let found = odds(rules, "--rolls 2 --total value --shares 10,50,100")["totals"][0].take();
    assert_eq!(found["percentiles"], json!({"10": "20", "50": "35", "100": "60"}));
    // Ten thousand dice are all but normal: 35,000, and 2.326 times a deviation of 170.78.
    assert_eq!(
        odds(rules, "--rolls 10000 --total value --shares 99")["totals"][0]["percentiles"]["99"],
        (5 * 35_397).to_string()
    );
}

#[test]
fn bars_are_spent_where_the_chance_is() {
    let bars = |line: &str| {
        let run = Scratch::rules(&format!("item a\ntable t {{ {line} }}")).lootc("odds rules.loot --counts").succeeds();
        let lines = run.stdout.lines().skip_while(|line| !line.contains("Count of")).skip(1);
        lines
            .filter_map(|line| line.split_whitespace().nth(1)?.trim_end_matches('%').parse().ok())
            .collect::<Vec<f64>>()
    };
    for line in ["repeat 1000 { 1%: a }", "first { 1%: a x 1000..5000; a x 1..10 }", "a x 1..100000"] {
        let bars = bars(line);
        assert!(bars.len() > 12 && bars.len() < 50 && bars.iter().all(|percent| *percent < 15.0), "{line}: {bars:?}");
        assert!(bars.iter().filter(|percent| **percent < 0.001).count() <= 2, "{line}: {bars:?}");
        assert!((bars.iter().sum::<f64>() - 100.0).abs() < 0.1, "{line}: {bars:?}");
    }
}

#[test]
fn items_with_state_of_their_own_are_followed_one_by_one() {
    let each = |form: &dyn Fn(usize) -> String| (0..20).map(form).collect::<String>();
    let states = each(&|k| format!("item k{k}\nstate s{k}: bool = false\n"));
    let lines = each(&|k| format!("if s{k} {{ k{k}; set s{k} = false }} else {{ 50%: set s{k} = true }}\n"));
    assert_eq!(odds(&format!("{states}table t {{\n{lines}}}"), "--long-run")["items"][7]["chance"], "1/3");
}

#[test]
fn a_long_run_past_the_budget_is_estimated() {
    let rules = "item a\nstate n: 0..999999 = 0\ntable t { (if mod(n, 2) == 0 then 10% else 30%): a; set n = mod(n + 1, 1000000) }";
    let found = odds(rules, "--long-run")["items"][0].take();
    assert_between(&found["chance_bounds"], 0.2);
    assert_between(&found["chance_estimate"], 0.2);
    assert!(float(&found["chance_estimate"][1]) - float(&found["chance_estimate"][0]) < 0.01);
}

#[test]
fn parts_follow_the_drops_and_containers_can_be_opened() {
    let rules = "item ring, gem, coin\nitem chest opens inside\ntable t { ring with { 25%: gem }; 50%: chest }\ntable inside { coin x 4 }";
    let found = odds(rules, "--open");
    assert_eq!([&found["items"][1]["item"], &found["items"][1]["mean"]], ["coin", "2"]);
    assert_eq!([&found["parts"][0]["item"], &found["parts"][0]["chance"]], ["gem", "1/4"]);
}
