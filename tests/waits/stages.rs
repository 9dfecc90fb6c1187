//! Tables that repeat a roll with state, which are followed a round at a time.

use serde_json::Value;

use super::assert_close;
use crate::support::Scratch;

const PULL: &str = "
property worth: -5..9 = 0
item hero { worth = 9 }
item blade { worth = -5 }
item dust { worth = 1 }
state dry: 0..39 = 0
state dull: 0..9 = 0
input pulls: 1..5 = 3
private table pull {
  first {
    (if dry == 39 then 100% else 2%): { hero; set dry = 0; set dull = min(9, dull + 1) }
    (if dull == 9 then 100% else 10%): { blade x 1..2; set dull = 0; set dry = min(39, dry + 1) }
    { 50%: dust; set dull = min(9, dull + 1); set dry = min(39, dry + 1) }
  }
}
";

fn odds(rules: &str, options: &str) -> Value {
    let run = Scratch::rules(rules).lootc(&format!("odds rules.loot t {options} --exact --json")).succeeds();
    run.json()["tables"][0].take()
}

#[test]
fn ten_pulls_give_ten_times_what_one_does() {
    let rules = format!("{PULL}table t {{ repeat 10 {{ roll pull }} }}");
    let ten = odds(&rules, "--long-run --item hero");
    // A wait is cut off at 40 pulls.
    let wait = (1.0 - 0.98f64.powi(40)) / 0.02;
    assert_close(&ten["items"][0], "mean", 10.0 / wait);
    assert_eq!([&ten["items"][0]["worst_wait"], &ten["items"][0]["first_worst_wait"]], [4, 4]);
    let until = Scratch::rules(&rules).lootc("until rules.loot t hero --json").succeeds().json();
    assert_close(&until, "mean", [0, 10, 20, 30].map(|misses| 0.98f64.powi(misses)).iter().sum());
}

/// Lines inside a block are not taken as stages.
#[test]
fn stages_come_to_what_the_whole_roll_does() {
    let pull =
        PULL.replace("39", "3").replace("dull: 0..9", "dull: 0..2").replace("min(9", "min(2").replace("== 9", "== 2");
    for body in [
        "repeat 4 { roll pull }",
        "repeat pulls { roll pull; dust }",
        "repeat 2 { roll pull }; 25%: set dry = 3; hero if dull == 0; repeat 3 { 50%: roll pull }",
        "set dry = 0; repeat 3 { set dry = dry + 1; (dry / 4): hero }; repeat 0 { blade }",
        "repeat 2 { hero if dull == 0; set dull = 1 - min(1, dull) }; 50%: repeat 2 { roll pull }",
    ] {
        for options in ["--long-run", "--rolls 3", "--rolls 2 dry=2 --total worth"] {
            let [staged, whole] = [format!("table t {{ {body} }}"), format!("table t {{ first {{ {{ {body} }} }} }}")]
                .map(|table| odds(&format!("{pull}{table}"), options));
            assert!(staged["items"][0]["chance"].is_string());
            assert_eq!(staged, whole, "{body}, {options}");
        }
    }
}
