//! `lootc solve`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, lootc};

fn run(rules: &str, range: &str) -> Run {
    Scratch::rules(&format!("item a\n{rules}")).lootc(&format!("solve rules.loot rate --in {range} Claim --json"))
}

fn solve(rules: &str, range: &str) -> Value {
    run(rules, range).succeeds().json()
}

fn edges(found: &Value) -> [&Value; 3] {
    [&found["least"], &found["most"], &found["value"]]
}

#[test]
fn an_edge_has_nine_digits_and_the_value_is_rounded_inwards() {
    // One less the fiftieth root of a tenth is 0.04500741398.
    let found =
        solve("formula rate = 1%\ntable t { rate: a }\nassert \"Claim\" 90% rolls for a from t <= 50", "0%..100%");
    assert_eq!(edges(&found), ["0.045007414", "1", "0.0451"]);
    let found =
        solve("formula rate = 1%\ntable t { rate: a }\nassert \"Claim\" mean rolls for a from t >= 3", "0%..100%");
    assert_eq!(edges(&found), ["0", "0.333333333", "0.333"]);
}

#[test]
fn an_equality_gives_the_nearest_value() {
    let rules = "formula rate = 1%\ntable t { repeat 2 { rate: a } }\nassert \"Claim\" chance of a from t ==";
    let found = solve(&format!("{rules} 50%"), "0%..100%");
    assert_eq!((&found["value"], &found["holds"]), (&json!("0.292893219"), &json!(false)));
    let found = solve(&format!("{rules} 51%"), "0%..100%");
    assert_eq!((edges(&found), &found["holds"]), ([&json!("0.3"); 3], &json!(true)));
}

#[test]
fn the_rising_chance_recipe_gets_its_step() {
    let solved = lootc("solve rules/cookbook/rising_chance.loot step --in 0%..100% '25% in the long run'");
    solved.succeeds().prints("formula step = 8.47440919%").prints("Left out, from 0% to 8.33333333%");
}

#[test]
fn an_assertion_that_does_not_move_one_way_is_told() {
    let found = solve(
        "formula rate = 1%\ntable t { rate * (1 - rate): a }\nassert \"Claim\" chance of a from t <= 16%",
        "0%..100%",
    );
    assert_eq!((&found["ranges"], &found["monotonic"]), (&json!([["0", "0.2"], ["0.8", "1"]]), &json!(false)));
}

#[test]
fn a_count_is_searched_in_whole_numbers() {
    let found = solve(
        "formula rate = 3\ntable t { repeat rate { 10%: a } }\nassert \"Claim\" chance of a from t >= 99%",
        "1..500",
    );
    assert_eq!((edges(&found), &found["left_out"]), ([&json!("44"), &json!("500"), &json!("44")], &json!([])));
}

#[test]
fn no_value_is_a_failure_and_a_wrong_name_a_mistake() {
    let rules = "formula rate = 1%\ntable t { rate: a }\nassert \"Claim\" mean of a from t > 2";
    assert_eq!(run(rules, "0%..200%").exits(1).json()["left_out"][0]["most"], "2");
    run(rules, "5..1").exits(2).says("not a range");
    run(&rules.replace("Claim", "Clam"), "0..1").exits(2).says("Clam");
    run(&rules.replace("= 1%", "= level / 9\ninput level: 1..9"), "0..1").exits(2).says("not one number");
}
