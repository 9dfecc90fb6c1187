//! How long the odds engine takes, and how that grows with the rules.

#[allow(dead_code)]
#[path = "support/mod.rs"]
mod support;

use std::hint::black_box;

use lootc::internals::odds::{Case, Roll, check_assertions};
use lootc::internals::{Analysis, Goal, analyse, with_deep_stack};
use lootc::{Config, Sources};
use support::{is_wanted, race, repository};

const TURNS: usize = 5;

const WIDE: &str = "
item gem
input luck: 0..1000
input level: 1..99
input party: 1..8
formula rate = 1% * (1 + floor(250 * luck / (luck + 250)) / 100) * (1 + level / 100) * (1 + party / 4)
table t { rate: gem x 1..party }
";

const LONG_PITY: &str = "
item prize
state dry: 0..999 = 0
table t { first { (if dry == 999 then 100% else 0.6%): { prize; set dry = 0 }; set dry = min(999, dry + 1) } }
assert long_run chance of prize from t in 0.6%..0.61%
";

fn proved(text: &str) -> Analysis {
    let analysis = analyse(&Sources::single("bench.loot", text), &Config::default(), Goal::Proofs);
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    analysis
}

/// Checks the assertions if there are any, and otherwise works out every table's odds.
fn answer(Analysis { files, model, proofs, .. }: &Analysis) {
    let mut failures = Vec::new();
    check_assertions(files, model, proofs, &mut failures);
    assert_eq!(failures, []);
    for (table, _) in model.public_tables().filter(|_| model.assertions.is_empty()) {
        black_box(Roll::new(model, table, &Case::default()).items());
    }
}

fn mobs(tables: usize) -> String {
    let table = |mob: usize| {
        let (most, chance, weight) = (25 + mob % 40, 1 + mob % 23, 1 + mob % 9);
        format!(
            "table mob{mob} {{ gold x 1..{most}; {chance}%: ore x 1..3; pick 2 {{ {weight}: gem; 7: ore; 20: nothing }} }}\n"
        )
    };
    (0..tables).map(table).fold("item gold, ore, gem\n".to_owned(), |text, table| text + &table)
}

fn pick(header: &str, rows: usize) -> String {
    let items: String = (0..rows).map(|row| format!("item i{row}\n")).collect();
    let rows: String = (0..rows).map(|row| format!("{}: i{row}\n", row + 1)).collect();
    format!("{items}table t {{ {header} {{\n{rows}}} }}")
}

fn growth(name: &str, sizes: [usize; 2], rules: impl Fn(usize) -> String) {
    if is_wanted(name) {
        let [small, large] = sizes.map(|size| proved(&rules(size)));
        let times = race(TURNS, &mut [&mut || answer(&small), &mut || answer(&large)]);
        let ([few, many], [short, long]) = (sizes, [times[0] * 1e3, times[1] * 1e3]);
        println!("{name}: {few} in {short:.1} ms, {many} in {long:.1} ms, {:.1} times as long", long / short);
    }
}

fn main() {
    let recipe = std::fs::read_to_string(repository("rules/cookbook/featured_prize.loot")).unwrap();
    let questions = [
        ("a hundred wide ranges", "item gold\ntable t { repeat 100 { gold x 1..1000000 } }".to_owned()),
        ("a million tries", "item gem\ntable t { repeat 1000000 { 1/512: gem } }".to_owned()),
        ("a bound over wide inputs", format!("{WIDE}assert chance of gem from t <= 17.91%")),
        ("an equality over wide inputs", format!("{WIDE}assert mean of gem from t == rate * (1 + party) / 2")),
        ("ten distinct of a hundred weights", pick("pick 10 distinct", 100)),
        ("pity over 180 states", recipe),
        ("pity over 1,000 states", LONG_PITY.to_owned()),
    ];
    with_deep_stack(|| {
        growth("tables", [2_000, 20_000], mobs);
        growth("rows of a pick", [1_000, 10_000], |rows| pick("pick 5", rows));
        for (name, text) in questions.iter().filter(|(name, _)| is_wanted(name)) {
            let analysis = proved(text);
            println!("{name}: {:.2} ms", race(TURNS, &mut [&mut || answer(&analysis)])[0] * 1e3);
        }
    });
}
