//! Figures that are worked out beside the rules.

use lootc::internals::model::Model;
use lootc::internals::odds::{Case, Counted, Figure, Roll, Selection, Space, Split, Summary, set_cases};
use lootc::internals::{Analysis, Goal, Purpose, Sharing, with_deep_stack};

use super::analysed;

fn rules(text: &str) -> Analysis {
    let analysis = analysed(text, Sharing::Always, Goal::Proofs);
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    analysis
}

fn line(summary: &Summary) -> String {
    let text = |figure: &Figure| figure.exact().map_or_else(|| "bounds".to_owned(), ToString::to_string);
    format!("{} {} {}..{}", text(&summary.chance), text(&summary.mean), text(&summary.least), text(&summary.most))
}

fn total(model: &Model, selection: &Selection, case: Case) -> String {
    let table = model.table_named("t").unwrap();
    let case = case.or_defaults(model, Space::of_table(model, table).variables);
    with_deep_stack(|| line(&Roll::new(model, table, &case).total(selection).unwrap()))
}

fn item(model: &Model, name: &str) -> Selection {
    Selection::item(model.item_named(name).unwrap())
}

/// The chance, mean and range of `a` in a table with these lines.
#[track_caller]
fn check(declarations: &str, lines: &str, expected: &str) {
    let model = rules(&format!("item a, b, c\n{declarations}\ntable t {{\n{lines}\n}}")).model;
    assert_eq!(total(&model, &item(&model, "a"), Case::default()), expected, "{lines}");
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| text(number) + "\n").collect()
}

#[test]
fn a_try_ends_with_the_first_round_that_makes_a_drop() {
    check("", "try 2 { 50%: b } else { a }", "1/4 1/4 0..1");
    check("", "try 2 { 50%: a; 50%: b }", "5/8 5/8 0..1");
    check("", "try { b x 0..2 } else { a }", "1/3 1/3 0..1");
    check("", "try { limit 0..1 { b } } else { a }", "1/2 1/2 0..1");
    check("item off { active = false }", "try { 25%: off } else { a }", "3/4 3/4 0..1");
    check("state n: 0..9 = 0", "try 3 { set n = min(9, n + 1); 50%: b }; a x n", "1 7/4 1..3");
}

#[test]
fn a_line_that_would_repeat_acts_as_if_its_condition_failed() {
    check("", "distinct { 50%: a; a x 2 }", "1 3/2 1..2");
    check("", "distinct { b; pick { 3: b; 1: a; 1: c } }", "1/2 1/2 0..1");
    check("", "distinct { b; pick { 25%: b; 25%: c; rest: a } }", "3/4 3/4 0..1");
    check("", "distinct { b; pick { 75%: b; 25%: a } }", "1/4 1/4 0..1");
    check("", "distinct { b; pick { 3: { b }; 1: a } }", "1/4 1/4 0..1");
    check("", "distinct { 50%: b; first { b; a } }", "1/2 1/2 0..1");
    check("", "distinct { limit 1 { 50%: b; a }; a x 3 }", "1 2 1..3");
}

#[test]
fn arguments_are_drawn_once_for_each_roll() {
    let twice = "table twice(n) { a x n; a x n }";
    check(twice, "roll twice(0..1)", "1/2 1 0..2");
    check(twice, "roll twice(1); roll twice(1..1000000)", "1 1000003 4..2000002");
    check("table both(thing) { thing; thing }", "roll both(if chance(1/4) then a else b)", "1/4 1/2 0..2");
    // 2^40 paths, which bring only 41 different arguments to the last table.
    let levels = each(40, |n| format!("table l{n}(k) {{ pick {{ roll l{0}(k); roll l{0}(k + 1) }} }}", n + 1));
    check(&(levels + "table l40(k) { a x k }"), "roll l0(0)", "1099511627775/1099511627776 20 0..40");
}

#[test]
fn flags_that_no_later_line_reads_are_forgotten() {
    let flags = each(300, |n| format!("state f{n}: bool = false"));
    let lines = each(300, |n| format!("1/3: {{ a; set f{n} = true }} if not f{n}"));
    let model = rules(&format!("item a\n{flags}table t {{\n{lines}}}")).model;
    assert!(total(&model, &item(&model, "a"), Case::default()).ends_with(" 100 0..300"));
    // Each line reads the flag before it: the last is set only if all are.
    let chain = each(29, |n| format!("1/2: set f{} = true if f{n}", n + 1));
    check(&flags, &format!("set f0 = true\n{chain}a if f29"), "1/536870912 1/536870912 0..1");
}

#[test]
fn flags_that_are_all_read_at_the_end_give_bounds() {
    let (flags, lines) =
        (each(200, |n| format!("state f{n}: bool = false")), each(200, |n| format!("50%: set f{n} = true")));
    let all: Vec<_> = (0..200).map(|n| format!("f{n}")).collect();
    check(&flags, &format!("{lines}a if {}", all.join(" and ")), "bounds bounds bounds..bounds");
}

fn collection(cards: usize, table: &str) -> Model {
    let items = each(cards, |n| format!("item card{n} #card"));
    rules(&format!("tag #card\nitem shard\n{items}state owned: set of #card\ntable t {{ {table} }}")).model
}

fn owning(model: &Model, cards: usize) -> Case {
    let mut case = Case::default();
    case.set_members(
        model.set_named("owned").unwrap(),
        (0..cards).map(|n| model.item_named(&format!("card{n}")).unwrap()),
    );
    case
}

#[test]
fn alike_cards_are_counted() {
    // Ten of the 600 that are left, in two steps, so that the second has to remember the first.
    let model = collection(1_000, "distinct in owned { pick 4 from #card; pick 6 from #card }");
    let case = owning(&model, 400);
    let table = model.table_named("t").unwrap();
    let items = with_deep_stack(|| Roll::new(&model, table, &case).items());
    assert_eq!(items.len(), 600);
    assert!(items.iter().all(|(_, odds)| line(odds) == "1/60 1/60 0..1"));
    assert_eq!(total(&model, &item(&model, "card7"), case), "0 0 0..0");
}

#[test]
fn a_drawn_card_is_the_same_card_on_every_line() {
    let model =
        collection(100, "repeat 2 { let card = pick from #card; try { distinct in owned { card } } else { shard } }");
    // With 30 owned, a shard at 30%; then at 30%, or at 31% after a new card.
    assert_eq!(total(&model, &item(&model, "shard"), owning(&model, 30)), "517/1000 607/1000 0..2");
}

#[test]
fn a_set_of_alike_items_has_a_case_for_each_size() {
    let model = collection(50, "distinct in owned { pick from #card }");
    let cases = |selection: &Selection, most| {
        let (cases, complete) = set_cases(&model, model.table_named("t").unwrap(), selection, &Case::default(), most);
        (cases.len(), complete)
    };
    assert_eq!(cases(&Selection::default(), 51), (51, true));
    assert_eq!(cases(&Selection::default(), 50), (50, false));
    // That card or not, and so many of the others.
    assert_eq!(cases(&item(&model, "card7"), 1_000), (2 * 50, true));
}

#[test]
fn groups_of_affixes_are_an_urn() {
    // 40 groups of 5 tiers, all of one weight: six picks hold a given group 6 times in 40.
    let tiers = each(200, |n| format!("item tier{n} #affix {{ group = {}, rank = {} }}", n / 5, n % 5 + 1));
    let table = "ring with { distinct by item.group { pick 6 from #affix weight item.rank } }";
    let mut analysis = rules(&format!(
        "tag #affix\nproperty group: 0..39\nproperty rank: 1..5\nitem ring\n{tiers}table t {{ {table} }}"
    ));
    let mut holding = |condition: &str| {
        let filter = analysis.expression("where", condition, Purpose::DropCondition).ok();
        total(&analysis.model, &Selection { filter, ..Selection::default() }, Case::default())
    };
    assert_eq!(holding("item holds (#affix where item.group == 3)"), "3/20 3/20 0..1");
    // 6/40 × 5/39, and the best tier of one of the two is 5 in 15.
    assert_eq!(holding("item holds (#affix where item.group == 3) and item holds tier4"), "1/156 1/156 0..1");
    let (model, case) = (&analysis.model, Case::default());
    let parts = Selection { counted: Counted::Parts, ..Selection::default() };
    let each = Roll::new(model, model.table_named("t").unwrap(), &case).split(&parts, Split::ITEMS).unwrap();
    assert_eq!(each.len(), 200);
    assert_eq!(total(model, &item(model, "tier0"), Case::default()), "1/100 1/100 0..1");
    assert_eq!(total(model, &Selection::default(), Case::default()), "1 1 1..1");
}

#[test]
fn tiers_that_are_only_compared_are_one_value() {
    let properties = each(12, |n| format!("property g{n}: 0..1000000 = 0"));
    let rows = each(12, |n| format!("g{n} = 1..1000000 if item.g{n} == 0"));
    let mut analysis = rules(&format!("item ring\n{properties}table t {{ ring with {{ pick 4 {{\n{rows}}} }} }}"));
    let filter = analysis.expression("where", "item.g5 > 750000", Purpose::DropCondition).ok();
    // Four of twelve, and a quarter of its values.
    assert_eq!(
        total(&analysis.model, &Selection { filter, ..Selection::default() }, Case::default()),
        "1/12 1/12 0..1"
    );
}

#[test]
fn parts_take_no_room_and_vanish_with_their_drop() {
    check("", "limit 1 { b with { a; a x 2 } }", "1 3 3..3");
    check("", "limit 1 { 50%: c; b x 5 with { a } }", "1/2 1/2 0..1");
    check("", "b x 0..2 with { a }", "2/3 2/3 0..1");
    check("private table two { b; 50%: c }", "roll two with { a }", "1 3/2 1..2");
    check("", "distinct { a; b with { a } }", "1 2 2..2");
}

#[test]
fn containers_are_opened_in_turn_when_the_roll_is_over() {
    let model = rules(
        "item gem, key\nitem chest opens in_chest\nitem crate opens in_crate\nstate found: bool = false\n\
         table in_chest { 50%: { gem; set found = true } if not found }\n\
         table in_crate { chest x 2 }\n\
         table t { crate; key if found; 50%: chest }",
    )
    .model;
    let opened = |name| total(&model, &Selection { opened: true, ..item(&model, name) }, Case::default());
    // Two chests or three: (3/4 + 7/8) / 2.
    assert_eq!(opened("gem"), "13/16 13/16 0..1");
    assert_eq!([opened("key"), opened("chest")], ["0 0 0..0"; 2]);
    assert_eq!(total(&model, &item(&model, "chest"), Case::default()), "1/2 1/2 0..1");
}
