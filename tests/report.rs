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

fn pooled<'a>(report: &'a Value, pool: &str, position: &Value) -> &'a Value {
    &report[pool][position.as_u64().unwrap() as usize]
}

/// The view that the first table has, among its `cases` or `longRuns`, for a value of each variable.
fn view<'a>(report: &'a Value, among: &str, values: &[i64]) -> Option<&'a Value> {
    let holds = |(within, value): (&Value, &i64)| match within {
        Value::Null => true,
        Value::Array(ends) => (ends[0].as_i64().unwrap()..=ends[1].as_i64().unwrap()).contains(value),
        only => only == value,
    };
    let case = list(&report["held"][0][among]).iter().find(|case| list(&case[0]).iter().zip(values).all(holds))?;
    Some(pooled(report, "views", &case[1]))
}

/// The chance and the mean of the first row.
fn odds<'a>(report: &'a Value, values: &[i64]) -> Option<[&'a str; 2]> {
    let odds = pooled(report, "odds", &view(report, "cases", values)?["rows"][0][1]);
    Some([&odds[0], &odds[3]].map(|text| text.as_str().unwrap()))
}

#[test]
fn a_row_has_its_odds_counts_and_wait() {
    let report = report("item steel; table bear { 25%: steel x 1..3 }");
    let row = &view(&report, "cases", &[]).unwrap()["rows"][0];
    assert_eq!(pooled(&report, "odds", &row[1]), &json!(["25%", 0.25, "1 in 4", "0.5", 0.5, "0..3", "1/4"]));
    let bars = list(&pooled(&report, "histograms", &row[3])[0]["bars"]);
    let bars: Vec<_> = bars.iter().map(|bar| [&bar[0], &bar[1][0]]).collect();
    assert_eq!(json!(bars), json!([["0", "75%"], ["1", "8.333%"], ["2", "8.333%"], ["3", "8.333%"]]));
    assert_eq!(pooled(&report, "waits", &row[2])["curve"][1], json!([["2", 2.0], ["43.75%", 0.4375]]));
}

#[test]
fn a_long_wait_has_the_right_digits() {
    let report = report("item gem; table t { 1/1000: gem }");
    let curve = list(&report["waits"][0]["curve"]);
    // 0.999 to the power 1,000 is 0.367695.
    assert_eq!(curve.iter().find(|point| point[0][0] == "1,000").unwrap()[1][0], "≈ 63.23%");
}

#[test]
fn equal_odds_are_held_once_with_the_inputs_that_lead_to_them() {
    let report = report(
        "input gold: 0..1000000000 = 77; item gem
        table t { (if gold < 123456 then 1% else 2%): gem }
        table u { 2%: gem }",
    );
    assert_eq!(report["held"][0]["cases"], json!([[[[0, 123455]], 0], [[[123456, 1000000000]], 1]]));
    assert_eq!(report["held"][0]["complete"], true);
    assert_eq!(list(&report["views"]).len(), 2);
}

#[test]
fn wide_inputs_are_thinned_only_where_they_matter() {
    let report = report(
        "input age: 0..7 = 0; input blast: 0..500 = 0; input luck: -1024..1024 = 0; item grain
        table crop { (1/(blast + 1)): grain x (if age == 7 then 2000 + luck else 1) }",
    );
    assert_eq!(odds(&report, &[7, 3, 9]), Some(["25%", "502.25"]));
    assert_eq!(odds(&report, &[3, 4, -777]), Some(["20%", "0.2"]));
    assert_eq!(odds(&report, &[7, 333, -777]), None);
    assert!(report["held"][0]["complete"].is_null() && list(&report["held"][0]["cases"]).len() <= 2_000);
}

#[test]
fn the_best_case_is_held_though_it_is_no_round_value() {
    let report = report(
        "input heat: 0..5000 = 0; item ore
        table vein { (1/(2 + max(3 * heat - 11151, 11151 - 3 * heat))): ore }",
    );
    assert_eq!(odds(&report, &[3717]), Some(["50%", "0.5"]));
    let best = report["held"][0]["best"][0][1].as_u64().unwrap() as usize;
    assert_eq!(report["held"][0]["cases"][best][0], json!([3717]));
}

#[test]
fn with_many_inputs_each_value_still_has_a_case() {
    let inputs: String = (10..40).map(|index| format!("input f{index}: bool = false\n")).collect();
    let lines: String = (10..40).map(|index| format!("gem if f{index}\n")).collect();
    let report = report(&format!("{inputs}require f10 == f11; item gem; table t {{ {lines} }}"));
    for input in 2..30 {
        let values: Vec<_> = (0..30).map(|other| i64::from(other == input)).collect();
        assert_eq!(odds(&report, &values), Some(["100%", "1"]));
    }
    let cases = list(&report["held"][0]["cases"]);
    assert!(cases.iter().all(|case| case[0][0] == case[0][1]) && cases.iter().any(|case| case[0][0] == 1));
}

#[test]
fn waits_start_from_the_state_that_is_set() {
    let report = report(
        "state dry: 0..3 = 0; item gem
        table t { if dry == 3 or chance(50%) { gem; set dry = 0 } else { set dry = dry + 1 } }",
    );
    let facts = |dry| &pooled(&report, "waits", &view(&report, "longRuns", &[dry]).unwrap()["rows"][0][2])["facts"];
    // From the start 1 + 1/2 + 1/4 + 1/8 rolls, which is also the gap between drops.
    let rate = json!(["Long-run rate", "53.33%"]);
    assert_eq!(facts(0), &json!([rate, ["Average wait", "1.875 rolls"], ["Longest wait", "4 rolls"]]));
    assert_eq!(json!(list(facts(2))[..3]), json!([rate, ["Average wait", "1.5 rolls"], ["Longest wait", "2 rolls"]]));
}

#[test]
fn a_patched_table_has_its_patched_text() {
    let base = "item a, b, c; input n: 0..1 = 0
        table t {\n 25%: a\n match n {\n 0: b\n else: c\n }\n }\ntable u { a // as it was\n }";
    let patch = "patch table t {\n scale a by 2\n replace b { b x 3 }\n remove c\n add { 1%: c }\n }";
    let scratch = Scratch::with(&[("rules.loot", base), ("live.loot", patch)]);
    scratch.lootc("report rules.loot --patch live.loot -o page.html").succeeds();
    let tables = &data(&scratch)["tables"];
    let words = |table: &Value| table["text"].as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&tables[0]), "table t { 25%: a // scaled by 2 match n { 0: { b x 3 } else: {} } 1%: c }");
    assert_eq!(tables[0]["places"][1], json!(["live.loot", 1, 6]));
    assert_eq!((words(&tables[1]).as_str(), list(&tables[1]["places"]).len()), ("table u { a // as it was }", 1));
}

#[test]
fn a_public_page_has_no_source_comments_checks_or_inactive_items() {
    let scratch = Scratch::rules(
        "/// secret_doc
        input n: 0..9 = 0; require n != 4 + 1
        /// secret_doc
        item key; item secret_item { active = false }
        /// secret_doc
        table t { 1%: key if n < 9 // secret_comment
          secret_item }
        assert \"secret_promise\" never key from t",
    );
    scratch.lootc("report rules.loot -o page.html --public").exits(1).says("secret_promise");
    let page = scratch.text("page.html");
    assert!(["secret_", "rules.loot", "1%: key", "4 + 1"].iter().all(|text| !page.contains(text)));
    assert_eq!(odds(&data(&scratch), &[0]), Some(["1%", "0.01"]));
}

#[test]
fn a_failed_assertion_is_in_the_page_and_in_the_exit_status() {
    let scratch = Scratch::rules("item key; table t { 1%: key }\nassert \"No keys\" never key from t");
    let rules = scratch.path("rules.loot");
    let mut command = scratch.command("report -o page.html");
    crate::support::Run::of(command.arg(&rules)).exits(1).says("No keys");
    let assertion = &data(&scratch)["checks"]["assertions"][0];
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

#[test]
fn parts_containers_and_texts_are_in_the_page() {
    let report = report(
        "property icon: text; item sword { icon = \"a.png\" }; item keen; item chest opens inside
        table boss { 50%: sword with { 10%: keen }; chest }
        table inside { sword }",
    );
    let part = &view(&report, "cases", &[]).unwrap()["parts"][0];
    assert_eq!([&pooled(&report, "items", &part[0])["name"], &pooled(&report, "odds", &part[1])[0]], ["keen", "5%"]);
    let item = |name| list(&report["items"]).iter().find(|item| item["name"] == name).unwrap();
    assert_eq!(item("chest")["opens"], "inside");
    assert_eq!(item("sword")["properties"][1], json!(["icon", "a.png"]));
}

#[test]
fn a_collection_has_the_goal_that_its_assertion_sets() {
    let report = report(
        "tag #card; item a #card; item b #card; state owned: set of #card
        table pack { 50%: distinct in owned { pick from #card } }
        assert \"Soon\" mean rolls for each #card from pack <= 4",
    );
    assert_eq!(report["variables"][0]["members"].as_array().map(Vec::len), Some(2));
    assert_eq!(odds(&report, &[0]), Some(["25%", "0.25"]));
    // Every other pack has a new card.
    let goal = &report["goals"][0][1];
    assert_eq!(
        json!([goal["names"], goal["goal"], goal["wait"]["facts"][0]]),
        json!([["Soon"], "each #card", ["mean rolls", "4"]])
    );
}

#[test]
fn a_goal_is_for_inputs_that_its_assertions_are_about_and_has_their_shares() {
    let report = report(
        "input hard: bool = false; item gem; table t { (if hard then 50% else 1%): gem }; table u { gem }
        assert \"Soon\" mean rolls for gem from t <= 2 when hard
        assert \"Most\" 75% rolls for gem from t <= 2 when hard",
    );
    let [goal] = list(&report["goals"]) else { panic!("{}", report["goals"]) };
    assert_eq!(json!([goal[0], goal[1]["names"], goal[1]["inputs"]]), json!([0, ["Soon", "Most"], "hard=true"]));
    let facts = &list(&goal[1]["wait"]["facts"])[..3];
    assert_eq!(json!(facts), json!([["mean rolls", "2"], ["rolls for 50%", "1"], ["rolls for 75%", "2"]]));
}
