//! The engine against figures worked out independently.

use super::*;
use crate::model::Model;
use crate::number::{Number, ratio};
use crate::pipeline::{Analysis, Goal, analyse};
use crate::resolve::Purpose;
use crate::{Config, Sources};

pub(super) fn rules(text: &str) -> Analysis {
    let analysis = analyse(&Sources::single("rules.loot", text), &Config::default(), Goal::Proofs);
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    analysis
}

fn text(figure: &Figure) -> String {
    figure.exact().map_or_else(|| "bounds".to_owned(), Number::to_string)
}

fn line(summary: &Summary) -> String {
    format!("{} {} {}..{}", text(&summary.chance), text(&summary.mean), text(&summary.least), text(&summary.most))
}

fn with_roll<T>(model: &Model, ask: impl FnOnce(Roll) -> T) -> T {
    let table = model.table_named("t").unwrap();
    let case = Case::default().or_defaults(model, Space::of_table(model, table).variables);
    ask(Roll::new(model, table, &case))
}

fn summary(source: &str, item: &str) -> Summary {
    let model = rules(source).model;
    let found = with_roll(&model, |roll| roll.items()).into_iter().find(|(id, _)| &*model[*id].about.name == item);
    found.map_or(Summary::NOTHING, |(_, summary)| summary)
}

/// The chance, mean and range of `a` in a table with these lines.
#[track_caller]
fn check(lines: &str, expected: &str) {
    check_with("", lines, expected);
}

#[track_caller]
fn check_with(declarations: &str, lines: &str, expected: &str) {
    let source = format!("item a, b, c, d\n{declarations}\ntable t {{\n{lines}\n}}");
    assert_eq!(line(&summary(&source, "a")), expected, "{lines}");
}

#[test]
fn paths_to_one_item_are_combined() {
    check("50%: a; 50%: a x 2", "3/4 3/2 0..3");
    check("pick { 1: a; 1: a x 2; 2: b }", "1/2 3/4 0..2");
    check("first { 50%: b; 50%: a; a x 3 }", "1/2 1 0..3");
    check("repeat 0..2 { 50%: a }", "5/12 1/2 0..2");
}

#[test]
fn wide_ranges_stay_in_closed_form() {
    check("repeat 100 { a x 1..1000000 }", "1 50000050 100..100000000");
    check("a x (1..1000000) * 2 + 5", "1 1000006 7..2000005");
    check("a x (0..999999) + (0..999999)", "999999999999/1000000000000 999999 0..1999998");
    check("a x min(1..1000000000, 3)", "1 2999999997/1000000000 1..3");
    check("a x floor((0..999999999) / 10)", "99999999/100000000 99999999/2 0..99999999");
    check("a x mod(1..1000000000, 4)", "3/4 3/2 0..3");
    check("a x round_random((1..1000000000) / 2)", "1999999999/2000000000 1000000001/4 0..500000000");
    check_with("formula f(n) = n + n / 1", "a x f(1..1000000000)", "1 1000000001 2..2000000000");
}

#[test]
fn a_let_ties_lines_together_however_wide_it_is() {
    check("let n = 1..1000000; a x n", "1 1000001/2 1..1000000");
    check("let n = 0..999999999; a x n; a x 999999999 - n", "1 999999999 999999999..999999999");
    check("let n = 1..1000000000; first { b if n <= 10; a x n if n <= 13 }", "3/1000000000 9/250000000 0..13");
    check("let lucky = chance(50%); a if lucky; a if not lucky", "1 1 1..1");
    check("let thing = if chance(1/4) then a else b; thing; thing", "1/4 1/2 0..2");
    check("let n = 1..2; repeat 2 { a if n == 1 }", "1/2 1 0..2");
}

#[test]
fn drawn_conditions_change_the_weights_of_the_others() {
    check("pick { 1: a; 1: b if chance(50%) }", "3/4 3/4 0..1");
    check("pick { 1: a if chance(50%); 3: b if chance(50%) }", "5/16 5/16 0..1");
    check("pick { 40%: b if chance(50%); rest: a; rest: c if chance(50%) }", "3/5 3/5 0..1");
}

#[test]
fn picks_without_repeats() {
    check("pick 2 distinct { a; b; c; d; nothing }", "2/5 2/5 0..1");
    // 1/6 at once, or after b (2/6 × 1/4), or after c (3/6 × 1/3).
    check("pick 2 distinct { 1: a; 2: b; 3: c }", "5/12 5/12 0..1");
    check("pick 2 distinct { 1: a; 2: a; 3: c }", "1 23/20 1..2");
    check("pick 2 distinct { 1: { 50%: a }; 1: { 50%: a }; 1: c }", "7/12 2/3 0..2");
    check("pick 9 distinct { 1: a; 2: b }", "1 1 1..1");
    check("pick 2 distinct { a if chance(50%); b }", "5/8 5/8 0..1");
}

#[test]
fn limits_keep_the_first_drops_and_count_inactive_ones() {
    check("limit 1 { 50%: b; a }", "1/2 1/2 0..1");
    check("limit 1 { b x 0..1; a x 0..2 }", "1/3 1/2 0..2");
    check("limit 2 { repeat 3 { 50%: a } }", "7/8 11/8 0..2");
    check("limit 1 { pick 2 distinct { 1: a; 2: b; 3: c } }", "1/6 1/6 0..1");
    check_with("item off { active = false }", "limit 1 { 25%: off; a }", "3/4 3/4 0..1");
}

#[test]
fn state_is_followed_within_a_roll() {
    let state = "state had: bool = false";
    check_with(state, "repeat 3 { 50%: { a; set had = true } if not had }", "7/8 7/8 0..1");
    check_with(state, "repeat 5000 { { a; set had = true } if not had }", "1 1 1..1");
}

#[test]
fn a_deep_web_of_tables_is_measured_once_a_table() {
    let levels: String = (0..60)
        .map(|n| format!("private table l{n} {{ pick {{ roll l{0}; {{ roll l{0}; b }} }} }}\n", n + 1))
        .collect();
    check_with(&(levels + "private table l60 { 50%: a }"), "roll l0", "1/2 1/2 0..1");
}

#[test]
fn a_million_tries_give_tight_bounds_and_an_exact_mean() {
    let found = summary("item a\ntable t { a x binomial(1000000, 1/512000) }", "a");
    assert_eq!(line(&found), "bounds 125/64 0..1000000");
    let expected = 1.0 - (1e6 * (-1.0f64 / 512_000.0).ln_1p()).exp();
    assert!((found.chance.approximate() - expected).abs() < 1e-12);
    assert!(found.chance.high() - found.chance.low() < ratio(1, u64::MAX));
}

#[test]
fn rolled_properties_are_seen_by_where_and_weight() {
    let mut analysis = rules(
        "property level: 0..3 = 0\nproperty shiny: bool = false\nitem a\n\
         private table inner { a x 2 with { level = 1..3 } }\n\
         table t { roll inner with { 50%: shiny = true if item.level == 3 } }",
    );
    let filter = analysis.expression("where", "item.shiny", Purpose::DropCondition).ok();
    let weight = analysis.expression("weight", "item.level", Purpose::DropWeight).ok();
    let selection = Selection { filter, weight, ..Selection::default() };
    assert_eq!(line(&with_roll(&analysis.model, |roll| roll.total(&selection)).unwrap()), "1/6 1 0..6");
}

#[test]
fn counts_follow_a_shared_draw() {
    let model = rules("item a\ntable t { let n = 1..20; a x n; 50%: a x n }").model;
    let counts = with_roll(&model, |roll| roll.counts(&Selection::default())).unwrap();
    let chance = |count| counts.chance_between(count, count);
    assert_eq!([chance(1), chance(2), chance(21), chance(40)], [ratio(1, 40), ratio(1, 20), ratio(0, 1), ratio(1, 40)]);
}

#[test]
fn equal_cases_are_joined_across_a_wide_input() {
    let model = rules("item a\ninput level: 1..1000000\ntable t { 50%: a if level >= 777 }").model;
    let table = model.table_named("t").unwrap();
    let open = |case: &Case| Roll::new(&model, table, case).open(&Selection::default(), Split::ITEMS);
    let items = |case: &Case| Ok::<_, ()>(Roll::new(&model, table, case).items().len());
    let cover = Space::of_table(&model, table).cover([100, 0], open, items).unwrap();
    let shown: Vec<_> = cover.cases.into_iter().map(|(case, items)| (case.show(&model), items)).collect();
    assert_eq!(shown, [("level=1..776".to_owned(), 0), ("level=777..1000000".to_owned(), 1)]);
}
