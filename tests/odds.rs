//! `odds`, `eval` and `sources`. The expected figures are worked out independently.

use serde_json::{Value, json};

use crate::support::{Scratch, lootc};

const RULES: &str = r#"
property value: 0..1000
property power: 0..3 = 0
tag #metal, #gear
item copper "Cobre" #metal { value = 1 }
item steel #metal { value = 10 }
item sword #gear
item relic { active = false }
input level: 1..1000000
input luck: 0..3 = 0
input cursed: bool = false
require not (cursed and luck > 0)
formula bonus = 1..(luck + 1)

private table scraps { 50%: steel }
table bear {
  copper x 15..40
  25%: steel x 1..3
  roll scraps
  relic
}
table smith { 50%: sword with { power = 1..3 } }
table boss { 10%: steel x bonus if level >= 500 and not cursed }
"#;

fn odds(arguments: &str) -> Value {
    Scratch::rules(RULES).lootc(&format!("odds rules.loot {arguments} --json")).succeeds().json()["tables"].take()
}

fn figures(entry: &Value) -> [&str; 2] {
    ["chance", "mean"].map(|name| entry[name].as_str().unwrap())
}

#[test]
fn paths_are_combined_and_inactive_items_left_out() {
    let items = odds("bear --counts")[0]["items"].take();
    assert_eq!(items.as_array().unwrap().len(), 2);
    let counts = json!({"0": "3/8", "1": "5/12", "2": "1/12", "3": "1/12", "4": "1/24"});
    assert_eq!(
        items[1],
        json!({"item": "steel", "chance": "5/8", "mean": "1", "min": "0", "max": "4", "counts": counts})
    );
}

#[test]
fn text_has_the_percentage_the_fraction_and_the_rolls_needed() {
    let run = Scratch::rules(RULES).lootc("odds rules.loot bear --explain steel").succeeds();
    let words: Vec<Vec<_>> = run.stdout.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(words[2].join(" "), "steel 62.5% 1 in 1.6 5/8 1 0..4 1 3 5");
    let ways: Vec<_> = words[6..].iter().map(|line| line.join(" ")).collect();
    assert_eq!(
        ways,
        ["50% 0.5 rules.loot:19 roll scraps", "rules.loot:15 50%: steel", "25% 0.5 rules.loot:18 25%: steel x 1..3"]
    );
}

#[test]
fn totals_by_tag_and_by_value() {
    let totals = odds("bear --tags --total value")[0]["totals"].take();
    assert_eq!((&totals[0]["tag"], figures(&totals[0])), (&json!("metal"), ["1", "57/2"]));
    assert_eq!((&totals[1]["weight"], figures(&totals[1])), (&json!("value"), ["1", "75/2"]));
}

#[test]
fn rolled_properties_by_where_and_by_value() {
    assert_eq!(figures(&odds("smith --where 'item.power >= 2'")[0]["items"][0]), ["1/3", "1/3"]);
    let by = odds("smith --by power")[0]["items"][0]["by"].take();
    let values: Vec<_> =
        by.as_array().unwrap().iter().map(|entry| (entry["value"].as_i64().unwrap(), figures(entry)[0])).collect();
    assert_eq!(values, [(1, "1/6"), (2, "1/6"), (3, "1/6")]);
}

#[test]
fn a_wide_input_without_a_default_is_shown_in_ranges() {
    let cases = odds("boss");
    assert_eq!(cases[0]["ranges"], json!({"level": [1, 499]}));
    assert_eq!(cases[0]["items"], json!([]));
    assert_eq!(cases[1]["inputs"], json!({"cursed": false, "level": 500, "luck": 0}));
    assert_eq!(figures(&cases[1]["items"][0]), ["1/10", "1/10"]);
}

#[test]
fn a_sweep_keeps_to_allowed_combinations() {
    let cases = odds("boss level=500 --sweep luck");
    let means: Vec<_> = cases.as_array().unwrap().iter().map(|case| figures(&case["items"][0])[1]).collect();
    assert_eq!(means, ["1/10", "3/20", "1/5", "1/4"]);
    assert_eq!(odds("boss level=500 cursed=true --sweep luck").as_array().unwrap().len(), 1);
}

#[test]
fn slips_on_the_command_line_are_usage_errors() {
    let scratch = Scratch::rules(RULES);
    scratch.lootc("odds rules.loot baer").exits(2).says("bear");
    scratch.lootc("odds rules.loot boss luck=1 cursed=true").exits(2).says("forbid");
    scratch.lootc("odds rules.loot boss --sweep lukc").exits(2).says("luck");
    scratch.lootc("odds rules.loot smith --by powr").exits(2).says("power");
    scratch.lootc("odds rules.loot smith --where 'item.power +'").exits(2);
    scratch.lootc("odds rules.loot smith --where '1 / (item.power - 2) > 0'").exits(1).says("divides by zero");
}

#[test]
fn labels_stay_text_in_csv_and_markdown() {
    let scratch = Scratch::rules("item a \"=1+1, a|b <i>\"\ntable t { 1/1000000000000: a }");
    scratch
        .lootc("odds rules.loot --format csv")
        .succeeds()
        .prints("t,,a,\"'=1+1, a|b <i>\",0.000000000001,1/1000000000000,");
    scratch.lootc("odds rules.loot --format markdown").succeeds().prints("| =1+1, a\\|b \\<i\\> | 0.0000000001% |");
}

#[test]
fn an_answer_past_the_budget_is_labelled_as_bounds() {
    let scratch = Scratch::rules("item a\ntable t { repeat 100000 { 1/512000: a } }");
    scratch.lootc("odds rules.loot").succeeds().prints("≈ 17.74%").prints("guaranteed bounds");
    let item = scratch.lootc("odds rules.loot --json --counts").succeeds().json()["tables"][0]["items"][0].take();
    assert_eq!([&item["chance"], &item["mean"], &item["counts"]], [&Value::Null, &json!("25/128"), &Value::Null]);
    assert_eq!(item["chance_bounds"].as_array().unwrap().len(), 2);
}

fn long_run(lines: &str) -> Value {
    let scratch = Scratch::rules(&format!("item a\nstate n: 0..1199 = 0\ntable t {{\n{lines}\n}}"));
    scratch.lootc("odds rules.loot --long-run --json").succeeds().json()["tables"][0]["items"][0].take()
}

#[test]
fn pity_has_a_rate_a_worst_wait_and_a_chance_at_each_step() {
    // Waits of 1, 2 and 3 have the chances 1/2, 1/4 and 1/4.
    let found = long_run("first { (if n == 2 then 100% else 50%): { a; set n = 0 }; set n = min(2, n + 1) }");
    assert_eq!(
        [&found["chance"], &found["mean_wait"], &found["worst_wait"]],
        [&json!("4/7"), &json!("7/4"), &json!(3)]
    );
    let steps: Vec<_> = found["steps"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| format!("{} {}", step["chance"], step["by_then"]))
        .collect();
    assert_eq!(steps, [r#""1/2" "1/2""#, r#""1/2" "3/4""#, r#""1" "1""#]);
}

#[test]
fn a_cycle_of_over_a_thousand_states_has_its_exact_rate() {
    let found = long_run("a x 3 if n == 1199; set n = mod(n + 1, 1200)");
    assert_eq!((figures(&found), &found["worst_wait"]), (["1/1200", "1/400"], &json!(1200)));
}

#[test]
fn a_chain_with_two_ends_is_averaged_over_both() {
    let found = long_run("50%: a if n == 1\nif n == 0 { pick { 1: set n = 1; 3: set n = 2 } }");
    assert_eq!(
        [&found["chance"], &found["ever"], &found["first_mean_wait"]],
        [&json!("1/8"), &json!("1/4"), &Value::Null]
    );
}

#[test]
fn a_once_only_reward_has_no_rate_but_a_first_wait() {
    let found = long_run("10%: { a; set n = 1 } if n == 0");
    assert_eq!(
        [&found["chance"], &found["mean_wait"], &found["first_mean_wait"]],
        [&json!("0"), &Value::Null, &json!("10")]
    );
}

#[test]
fn a_first_wait_is_told_however_late_it_starts() {
    // The 150th success at one in two: 300 rolls on average, and 99% are there by roll 342.
    let rules = "item a\nstate n: 0..150 = 0\ntable t { 50%: if n < 150 { set n = n + 1; a if n == 150 } }";
    let scratch = Scratch::rules(rules);
    scratch.lootc("odds rules.loot --long-run").succeeds().prints("The first a: 300 rolls on average").prints(" 342 ");
    let steps = scratch.lootc("odds rules.loot --long-run --json").json()["tables"][0]["items"][0]["steps"].take();
    assert_eq!((steps.as_array().unwrap().len(), &steps[148]["by_then"]), (342, &json!("0")));
}

#[test]
fn the_steps_of_a_rare_drop_go_on_in_round_numbers() {
    // 99% takes 4,605,168 rolls.
    let steps = long_run("1/1000000: a")["steps"].take();
    assert_eq!(steps.as_array().unwrap().last().unwrap()["roll"], 4_700_000);
}

#[test]
fn a_counter_that_no_drop_reads_is_not_followed() {
    let scratch = Scratch::rules(
        "item a\nstate kills: 0..1000000000 = 0\ntable t { 25%: a; set kills = min(kills + 1, 1000000000) }",
    );
    scratch.lootc("odds rules.loot --long-run").succeeds().prints("over 1 state").prints("25%");
}

#[test]
fn the_featured_prize_takes_its_published_number_of_pulls() {
    lootc("odds rules/cookbook banner --long-run --item featured_hero")
        .succeeds()
        .prints("180 states")
        .prints("93.446");
}

#[test]
fn eval_gives_a_value_or_a_distribution() {
    let scratch = Scratch::rules(RULES);
    assert_eq!(scratch.lootc("eval rules.loot 'luck * 2 + 1' luck=3").succeeds().stdout, "7\n");
    let found = scratch.lootc("eval rules.loot 'bonus * bonus' luck=1 --json").succeeds().json()["cases"][0].take();
    assert_eq!(found["distribution"], json!({"1": "1/4", "2": "1/2", "4": "1/4"}));
    scratch
        .lootc("eval rules.loot '(1..1000000000) * 2'")
        .succeeds()
        .prints("from 2 to 2000000000, with a mean of 1000000001");
    scratch.lootc("eval rules.loot '1 / (level - 77)'").exits(1).says("divides by zero");
}

#[test]
fn sources_are_best_first_with_the_inputs_they_take() {
    let scratch = Scratch::rules(RULES);
    let found = scratch.lootc("sources rules.loot steel --json").succeeds().json()["sources"].take();
    assert_eq!((&found[0]["table"], figures(&found[0])), (&json!("bear"), ["5/8", "1"]));
    assert_eq!(
        (&found[1]["inputs"], figures(&found[1])),
        (&json!({"cursed": false, "level": 500, "luck": 3}), ["1/10", "1/4"])
    );
    assert_eq!(found.as_array().unwrap().len(), 5);
    scratch.lootc("sources rules.loot relic").succeeds().prints("no source: it is inactive");
}

#[test]
fn the_best_case_of_a_wide_table_is_found_wherever_it_lies() {
    let scratch = Scratch::rules("item a\ninput n: 0..100000\ntable t { min(n, 123456 - n) / 100000: a }");
    let best = scratch.lootc("sources rules.loot a --json").succeeds().json()["sources"][0].take();
    assert_eq!([&best["inputs"]["n"], &best["chance"]], [&json!(61728), &json!("1929/3125")]);
}

#[test]
fn state_that_no_roll_reads_leaves_the_rolls_independent() {
    let scratch = Scratch::rules("item gem\nstate met: bool = false\ntable t { 50%: { gem; set met = true } }");
    scratch.lootc("odds rules.loot t --format csv").succeeds().prints(",true,1,4,7\n");
    assert!(!scratch.lootc("odds rules.loot t").prints("rolls for 50%").stdout.contains("--long-run"));
}

#[test]
fn sources_calls_a_case_the_best_only_if_it_is() {
    let inputs = "item gem\ninput x: 0..1000000000\ninput y: 1..1000000\n";
    let needle = Scratch::rules(&format!("{inputs}table t {{ gem if x * x == 25 * y * y + 11 * y }}"));
    let run = needle.lootc("sources rules.loot gem").succeeds();
    // Only x=6 y=1 gives it.
    assert!(run.stdout.contains("x=6 y=1") || run.stdout.contains("none that was tried gives it"), "{}", run.stdout);
    let slope = Scratch::rules(&format!("{inputs}table t {{ y / 1000000: gem }}"));
    slope.lootc("sources rules.loot gem").prints("y=1000000").prints("its best and its usual one");
}

#[test]
fn sources_go_through_containers_parts_and_sets() {
    let scratch = Scratch::rules(
        "tag #card\nitem ace #card\nitem king #card\nitem gem, ring\nitem chest opens in_chest\nitem box opens in_box
        state had: set of #card\ntable bear { 10%: chest }\ntable in_chest { 50%: box }\ntable in_box { 20%: gem }
        table smith { ring with { 5%: gem } }\ntable pack { distinct in had { pick from #card } }",
    );
    let found = scratch.lootc("sources rules.loot gem --json").json();
    let rows = found["sources"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {} {}", it["table"], it["through"], it["chance"]));
    let expected = [
        r#""in_box" null "1/5""#,
        r#""in_chest" ["box"] "1/10""#,
        r#""smith" null "1/20""#,
        r#""bear" ["chest","box"] "1/100""#,
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    scratch.lootc("sources rules.loot gem").prints("bear, then chest, then box");
    scratch.lootc("sources rules.loot ace").prints("had=king").prints("always").prints("50%");
}
