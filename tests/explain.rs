//! `lootc roll --explain`.

use crate::support::{Scratch, json_lines, lootc};

#[test]
fn the_story_ends_in_the_drops_that_the_seed_gives_untold() {
    for roll in [
        "rules/mmo boss level=25 source=raid",
        "rules/mining enchanting_table level=30 material=iron",
        "rules/mining lapis_ore fortune=2",
    ] {
        let drops = |flag: &str| {
            let rolls = json_lines(&lootc(&format!("roll {roll} --seed 3 -n 40 --json {flag}")).succeeds().stdout);
            rolls.iter().map(|roll| roll["drops"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(drops("--explain"), drops(""), "{roll}");
    }
}

#[test]
fn it_tells_lines_chances_candidates_and_results() {
    let scratch = Scratch::rules(
        "item sword, axe, bow, coin
input magic: bool = false
state seen: bool = false
table knight \"Knight\" {
  0%: bow
  bow if magic
  100%: pick { 3: sword x 2; 0: axe }
  limit 1 { coin; coin }
  set seen = true
}",
    );
    let story = "\
roll 1: Knight (knight) magic=false
  rules.loot:5  0% chance of bow: failed
  rules.loot:6  skips bow: `magic` is false
  rules.loot:7  100% chance of a pick: passed
  rules.loot:7    candidates: sword 100%
  rules.loot:7    picked sword, at 100%
  rules.loot:7      drops sword x 2
  rules.loot:8  keeps at most 1 drop
  rules.loot:8    drops coin
  rules.loot:8    drops coin
  rules.loot:8  the limit discards 1 drop
  rules.loot:9  sets seen = true
  result: sword x 2, coin
";
    assert_eq!(scratch.lootc("roll rules.loot knight --seed 1 --explain").succeeds().stdout, story);
}

#[test]
fn a_compiled_table_has_no_lines_to_tell() {
    let scratch = Scratch::rules("item a\ntable t { a }");
    scratch.lootc("build rules.loot -o t.lootb").succeeds();
    scratch.lootc("roll t.lootb t --explain").exits(2).says("the rules that it was built from");
}
