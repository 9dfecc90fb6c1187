//! The odds engine against figures worked out by hand, and against a plain reading of the rules.

mod by_hand;
mod claims;
mod diablo2;
mod generated;
mod plain;
mod rules;
mod scale;

use lootc::internals::{Analysis, Goal, Number, Sharing, analyse};
use lootc::{Config, Sources};

fn analysed(text: &str, sharing: Sharing, goal: Goal) -> Analysis {
    let mut config = Config::default();
    config.sharing = sharing;
    analyse(&Sources::single("rules.loot", text), &config, goal)
}

/// From `odds --json`: the exact chance of any of the items, or else of the only one.
fn chance_of(odds: &serde_json::Value) -> f64 {
    let table = &odds["tables"][0];
    let row = table["totals"].get(0).unwrap_or(&table["items"][0]);
    row["chance"].as_str().expect("an exact chance").parse::<Number>().unwrap().to_f64().value()
}
