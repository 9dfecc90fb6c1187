//! `lootc report`: the data in the page. `report/page.test.js` drives the page itself.

use serde_json::{Value, json};

use crate::support::Scratch;

fn data(scratch: &Scratch) -> Value {
    let page = scratch.text("page.html");
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn report(rules: &str) -> Value {
    let scratch = Scratch::rules(rules);
    scratch.lootc("report rules.loot -o page.html").succeeds();
    data(&scratch)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The entry of `pool` that a field of the first row points to, in one case of the first table.
fn first_row<'a>(report: &'a Value, case: &Value, field: &str, pool: &str) -> &'a Value {
    let row = &report["tables"][0]["views"][case["view"].as_u64().unwrap() as usize]["rows"][0];
    &report[pool][row[field].as_u64().unwrap() as usize]
}

#[test]
fn a_row_has_its_odds_counts_and_wait() {
    let report = report("item steel; table bear { 25%: steel x 1..3 }");
    let case = &report["tables"][0]["cases"][0];
    let odds =
        json!({"chance": ["25%", 0.25], "oneIn": "1 in 4", "fraction": "1/4", "mean": ["0.5", 0.5], "range": "0..3"});
    assert_eq!(first_row(&report, case, "odds", "odds"), &odds);
    let bars = list(first_row(&report, case, "counts", "bars"));
    let bars: Vec<_> = bars.iter().map(|bar| [&bar[0], &bar[1][0]]).collect();
    assert_eq!(json!(bars), json!([["0", "75%"], ["1", "8.333%"], ["2", "8.333%"], ["3", "8.333%"]]));
    assert_eq!(first_row(&report, case, "wait", "waits")["curve"][1], json!([["2", 2.0], ["43.75%", 0.4375]]));
}

#[test]
fn a_long_wait_has_the_right_digits() {
    let report = report("item gem; table t { 1/1000: gem }");
    let curve = list(&first_row(&report, &report["tables"][0]["cases"][0], "wait", "waits")["curve"]);
    // 0.999 to the power 1,000 is 0.367695.
    assert_eq!(curve.iter().find(|point| point[0][0] == "1,000").unwrap()[1][0], "≈ 63.23%");
}

#[test]
fn a_wide_input_keeps_its_ends_its_default_and_both_sides_of_each_step() {
    let report = report(
        "input gold: 0..1000000000 = 77; item gem
        table t { (if gold < 123456 then 1% else 2%): gem }",
    );
    let table = &report["tables"][0];
    let values = list(&table["controls"][0]["values"]);
    for (value, chance) in [("0", "1%"), ("77", "1%"), ("123455", "1%"), ("123456", "2%"), ("1000000000", "2%")] {
        let position = values.iter().position(|offered| offered == value).unwrap();
        let case = list(&table["cases"]).iter().find(|case| case["at"][0] == position).unwrap();
        assert_eq!(first_row(&report, case, "odds", "odds")["chance"][0], chance);
    }
    assert!(values.len() <= 140 && table["controls"][0]["partial"] == true);
}

#[test]
fn with_many_inputs_each_value_still_has_a_case() {
    let inputs: String = (0..30).map(|index| format!("input f{index}: bool = false\n")).collect();
    let lines: String = (0..30).map(|index| format!("gem if f{index}\n")).collect();
    let report = report(&format!("{inputs}require f0 == f1; item gem; table t {{ {lines} }}"));
    let table = &report["tables"][0];
    assert!(list(&table["controls"]).iter().all(|control| control["values"] == json!(["false", "true"])));
    assert!(list(&table["cases"]).iter().all(|case| case["at"][0] == case["at"][1]));
    assert!(list(&table["cases"]).len() <= 512 && table["complete"] == false);
}

#[test]
fn inactive_items_have_no_source() {
    let report = report("item old { active = false }; item new; table t { pick { old; new } }");
    let sources: Vec<_> =
        list(&report["items"]).iter().map(|item| (&item["name"], list(&item["sources"]).len())).collect();
    assert_eq!(json!(sources), json!([["new", 1], ["old", 0]]));
}

#[test]
fn a_failed_assertion_is_in_the_page_and_in_the_exit_status() {
    let scratch = Scratch::rules("item key; table t { 1%: key }\nassert \"No keys\" never key from t");
    let rules = scratch.path("rules.loot");
    let mut command = scratch.command("report -o page.html");
    crate::support::Run::of(command.arg(&rules)).exits(1).says("No keys");
    let assertion = &data(&scratch)["assertions"][0];
    assert_eq!([&assertion["text"], &assertion["place"]], ["never key from t", "rules.loot:2"]);
    assert_eq!(list(&assertion["failures"]).len(), 1);
    assert!(!scratch.text("page.html").contains(rules.parent().unwrap().to_str().unwrap()));
}

#[test]
fn broken_rules_leave_the_old_page_and_rules_are_never_overwritten() {
    let scratch = Scratch::with(&[("rules.loot", "item key; table t { 150%: key }"), ("page.html", "old")]);
    scratch.lootc("report rules.loot -o page.html").exits(1);
    assert_eq!(scratch.text("page.html"), "old");
    scratch.lootc("report rules.loot -o rules.loot").exits(2).says("not for a page");
}

#[test]
fn a_slipped_zero_shows_against_the_old_rules() {
    let rules = "item key; table t { 5%: key }";
    let scratch = Scratch::with(&[("old.loot", rules), ("new.loot", &rules.replace("5%", "0.5%"))]);
    scratch.lootc("report new.loot -o page.html --against old.loot").succeeds();
    let cells = &data(&scratch)["changes"]["tables"][0]["changes"][0]["cells"];
    assert_eq!([&cells[0], &cells[1]], ["5% → 0.5%", "÷10"]);
}

#[test]
fn the_page_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::with(&[]);
    scratch.copy("rules/rarity", "rarity");
    let pages = ["1", "3"].map(|threads| {
        crate::support::Run::of(scratch.command("report rarity -o page.html").env("RAYON_NUM_THREADS", threads))
            .succeeds();
        scratch.text("page.html")
    });
    assert!(pages[0] == pages[1]);
}

#[test]
fn a_dash_is_stdout() {
    let scratch = Scratch::rules("item key; table t { 5%: key }");
    scratch.lootc("report rules.loot -o page.html").succeeds();
    assert!(scratch.lootc("report rules.loot -o -").succeeds().stdout == scratch.text("page.html"));
    assert!(!scratch.path("-").exists());
}
