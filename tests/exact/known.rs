//! Small tables whose odds are worked out in the test.

use lootc::internals::{Number, ratio};

use super::every_outcome::{AIMS, compiled, env, joint};

/// Checks the chance of every list of drops, written as `a3 b1`, under each way of compiling.
#[track_caller]
fn check(rules: &str, values: &[(&str, i64)], every_face: bool, expected: &[(&str, Number)]) {
    let mut expected: Vec<_> = expected.iter().map(|(drops, chance)| (drops.to_string(), chance.clone())).collect();
    expected.sort();
    for aim in AIMS {
        let analysis = compiled(&format!("item a, b, c\n{rules}"), aim);
        let model = &analysis.model;
        let found = joint(&analysis, &env(model, values), every_face, 100_000).unwrap();
        let found = found.into_iter().map(|(outcome, chance)| (outcome.show_drops(model), chance));
        let mut found: Vec<_> = found.collect();
        found.sort();
        assert_eq!(found, expected, "{aim:?}");
    }
}

#[track_caller]
fn check_rare(rules: &str, values: &[(&str, i64)], chance: Number) {
    check(rules, values, false, &[("", Number::ONE - &chance), ("a1", chance)]);
}

#[test]
fn independent_chances_multiply() {
    let (neither, potion, steel, both) = (ratio(3 * 22, 100), ratio(3 * 3, 100), ratio(22, 200), ratio(3, 200));
    let expected =
        [("", neither), ("b1", potion), ("a1", steel.clone()), ("a2", steel), ("a1 b1", both.clone()), ("a2 b1", both)];
    check("table t { 25%: a x 1..2; 12%: b }", &[], true, &expected);
}

#[test]
fn nested_picks_keep_their_weights() {
    let rules = "private table inner { pick { 2: b; 5: c x 1..2 } }\ntable t { pick { 3: a; 1: roll inner } }";
    check(rules, &[], true, &[("a1", ratio(3, 4)), ("b1", ratio(1, 14)), ("c1", ratio(5, 56)), ("c2", ratio(5, 56))]);
}

#[test]
fn fortune_three_multiplies_by_one_twice_as_often() {
    let rules = "input fortune: 0..3\ntable t { a x max(1, 0..(fortune + 1)) }";
    check(
        rules,
        &[("fortune", 3)],
        true,
        &[("a1", ratio(2, 5)), ("a2", ratio(1, 5)), ("a3", ratio(1, 5)), ("a4", ratio(1, 5))],
    );
}

#[test]
fn distinct_picks_draw_without_replacement() {
    let expected = [("a1 b1", 20), ("a1 c1", 10), ("b1 a1", 15), ("b1 c1", 5), ("c1 a1", 6), ("c1 b1", 4)];
    check(
        "table t { pick 2 distinct { 3: a; 2: b; 1: c } }",
        &[],
        true,
        &expected.map(|(drops, sixtieths)| (drops, ratio(sixtieths, 60))),
    );
}

#[test]
fn one_in_a_trillion_is_not_rounded() {
    check_rare("table t { 1/1000000000000: a }", &[], ratio(1, 1_000_000_000_000));
}

#[test]
fn powers_past_64_bits_are_exact() {
    let growth = ratio(21, 20).pow(60);
    let rules = "input level: 1..60\ninput luck: 0..3\n";
    let values = [("level", 60), ("luck", 2)];
    check_rare(&format!("{rules}table t {{ 1% * 1.05 ^ level: a }}"), &values, ratio(1, 100) * &growth);
    check_rare(
        &format!("{rules}table t {{ let boost = 1.05 ^ level; 1% * boost * (1 + luck): a }}"),
        &values,
        ratio(3, 100) * &growth,
    );
    check_rare(
        &format!("{rules}table t {{ pick {{ weight 1.05 ^ level: a; 7: nothing }} }}"),
        &values,
        &growth / (&growth + ratio(7, 1)),
    );
    check(&format!("{rules}table t {{ a x floor(100 * 1.05 ^ level) }}"), &values, true, &[("a1867", Number::ONE)]);
}

#[test]
fn state_in_a_long_power_is_read_afresh_after_it_is_set() {
    let rules = "state dry: 0..40 = 0\ntable t { pick 2 { weight 1.05 ^ dry: set dry = 0; 1: a } }";
    let growth = ratio(21, 20).pow(40);
    let (hit, half) = (Number::ONE / (&growth + Number::ONE), ratio(1, 2));
    let miss = Number::ONE - &hit;
    let expected = [("", &miss * &half), ("a1", &miss * &half + &hit * &miss), ("a1 a1", &hit * &hit)];
    check(rules, &[("dry", 40)], false, &expected);
}

#[test]
fn a_product_has_128_bits_until_it_is_divided() {
    let rules =
        "input p: 0..1000000000000\ninput q: 0..1000000000000\ntable t { a x floor(p * q / 1000000000000000000) }";
    check(rules, &[("p", 999_999_999_999), ("q", 1_000_000_000_000)], true, &[("a999999", Number::ONE)]);
}

#[test]
fn weights_too_long_for_an_alias_table_are_exact() {
    let rules = "table t { pick { 100000000000000000000000: nothing; 2: a; 1: a } }";
    check_rare(rules, &[], Number::from(3) / (Number::from(10).pow(23) + Number::from(3)));
}

#[test]
fn many_rows_that_depend_on_an_input_are_weighed_without_holding_them() {
    let rows = |odds: &str| {
        (1..=40).map(|row| format!("{odds}: {} if level >= {row};", ["a", "b"][row % 2])).collect::<String>()
    };
    let rules = |rows: String| format!("input level: 0..500\ntable t {{ pick {{ {rows} }} }}");
    check(&rules(rows("2")), &[("level", 7)], true, &[("a1", ratio(3, 7)), ("b1", ratio(4, 7))]);
    check(&rules(rows("2")), &[("level", 0)], true, &[("", Number::ONE)]);
    check(
        &rules(rows("2%") + "rest: c"),
        &[("level", 39)],
        true,
        &[("a1", ratio(38, 100)), ("b1", ratio(40, 100)), ("c1", ratio(22, 100))],
    );
}

#[test]
fn distinct_remembers_rows_past_the_first_word() {
    let rules = format!("table t {{ pick 2 distinct {{ {} a }} }}", "nothing;".repeat(69));
    check_rare(&rules, &[], ratio(2, 70));
}

#[test]
fn a_band_looked_up_by_case_keeps_each_rows_odds() {
    let rules = "enum Place { town, wild }\ninput place: Place\ninput level: 1..60
        band keys {
          | level | odds | key |
          | 1..19 | 15%  | a   |
          | 20..  | 1/7  | b   |
        }
        table t { let key = keys[level].key; keys[level].odds * (if place == wild then 1/3 else 1): key }";
    for (level, place, key, chance) in [
        (19, 0, "a1", ratio(3, 20)),
        (1, 1, "a1", ratio(1, 20)),
        (20, 0, "b1", ratio(1, 7)),
        (60, 1, "b1", ratio(1, 21)),
    ] {
        check(rules, &[("level", level), ("place", place)], true, &[("", Number::ONE - &chance), (key, chance)]);
    }
}

#[test]
fn a_chance_from_two_wide_inputs_is_exact_and_stops_at_certain() {
    let rules = "input find: 0..1000\ninput level: 1..99\ntable t { min(100%, 0.3% * level * (1 + find / 100)): a }";
    check_rare(rules, &[("find", 37), ("level", 11)], ratio(3 * 11 * 137, 100_000));
    check(rules, &[("find", 1000), ("level", 99)], false, &[("a1", Number::ONE)]);
}
