//! `assert obtainable`, through containers, sets, parts and inputs that are tied together.

use lootc::internals::{Goal, analyse};
use lootc::{Config, Sources};

/// The titles of the errors.
fn errors(rules: &str) -> Vec<String> {
    let analysis = analyse(&Sources::single("rules.loot", rules), &Config::default(), Goal::Everything);
    analysis.diagnostics.iter().filter(|found| found.is_error()).map(|found| found.title.clone()).collect()
}

#[track_caller]
fn fails_for(rules: &str, item: &str) {
    let errors = errors(rules);
    assert!(errors.len() == 1 && errors[0].contains(&format!("`{item}`")), "{errors:?}");
}

#[test]
fn contents_count_only_if_their_container_can_be_had() {
    let rules = |line| {
        format!(
            "input level: 1..9; item gem, bone; item chest opens in_chest; item purse opens in_purse
            table in_chest {{ purse }}; table in_purse {{ gem }}; table bear {{ bone; {line} }}
            assert obtainable gem when level < 5"
        )
    };
    assert_eq!(errors(&rules("1%: chest if level > 3")), [""; 0]);
    fails_for(&rules("1%: chest if level > 4"), "gem");
    fails_for(&rules(""), "gem");
}

#[test]
fn any_filling_of_a_set_counts() {
    let rules = |test| {
        format!(
            "tag #card; item a #card; item b #card; item c #card; item shard; state album: set of #card
            table t {{ distinct in album {{ pick from #card }} }}
            table u {{ limit 1 {{ shard if {test} }} }}
            assert obtainable items"
        )
    };
    assert_eq!(errors(&rules("size(album) == 3")), [""; 0]);
    assert_eq!(errors(&rules("size(album) == 2 and not (a in album)")), [""; 0]);
    fails_for(&rules("size(album) == 3 and not (a in album)"), "shard");
}

#[test]
fn a_part_counts_where_it_is_named() {
    let rules = |what| format!("item ring, gem; table t {{ ring with {{ 1%: gem }} }}; assert obtainable {what}");
    assert_eq!(errors(&rules("gem")), [""; 0]);
    fails_for(&rules("items"), "gem");
}

#[test]
fn each_step_of_a_chain_of_quests_is_found() {
    let each = |line: &dyn Fn(usize) -> String| (1..=40).map(line).collect::<String>();
    let declared = each(&|n| format!("input q{n}: 0..2 = 0; item k{n}; require q{n} == 0 or q{} == 2\n", n - 1));
    let lines = each(&|n| format!("20%: k{n} if q{n} == 1\n"));
    let rules = |when| format!("input q0: 0..2 = 0\n{declared}table t {{\n{lines}}}\nassert obtainable items {when}");
    assert_eq!(errors(&rules("")), [""; 0]);
    fails_for(&rules("when q40 == 0"), "k40");
}
