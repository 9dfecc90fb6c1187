//! Goals, many rolls, solving for a rate, and disclosure.

mod disclosure;
mod generated;
mod many;
mod markov;
mod solve;
mod stages;
mod systems;
mod until;

use lootc::internals::Number;
use serde_json::Value;

fn float(fraction: &Value) -> f64 {
    fraction.as_str().unwrap_or_else(|| panic!("{fraction} is no fraction")).parse::<Number>().unwrap().to_f64().value()
}

/// Checks that a figure, or each of its guaranteed bounds, is within a relative 1e-6.
#[track_caller]
fn assert_close(object: &Value, name: &str, expected: f64) {
    let bounds = &object[format!("{name}_bounds")];
    let ends = if object[name].is_null() { [&bounds[0], &bounds[1]] } else { [&object[name]; 2] };
    for end in ends.map(float) {
        assert!((end - expected).abs() <= 1e-6 * expected, "{name} is {end}, not {expected}");
    }
}

#[track_caller]
fn assert_between(ends: &Value, expected: f64) {
    let (least, most) = (float(&ends[0]), if ends[1].is_null() { f64::INFINITY } else { float(&ends[1]) });
    assert!(least <= expected && expected <= most, "{expected} is not from {least} to {most}");
}

/// The rolls for 50%, 90% and 99%.
fn rolls_for(answer: &Value) -> [u64; 3] {
    ["50", "90", "99"]
        .map(|share| answer["rolls_for"][share].as_u64().unwrap_or_else(|| panic!("{}", answer["rolls_for"])))
}

/// `item NAME_0 TAGS`, and so on.
fn numbered(name: &str, count: usize, tags: &str) -> String {
    (0..count).map(|number| format!("item {name}_{number} {tags}\n")).collect()
}
