//! Patches by tag, targets that mean many lines, and layers that undo one another.

use crate::patches::{check, odds};

/// `a`, `b` and `c` have no tags.
const HERBS: &str = "tag #herb, #mob, #boss\nitem mint #herb\nitem sage #herb\n";

#[track_caller]
fn edited(lines: &str, edits: &str) -> String {
    odds(&format!("{HERBS}table t #mob {{ {lines} }}"), &[&format!("patch table #mob {{ {edits} }}")])
}

#[test]
fn a_scale_takes_the_nearest_odds_once() {
    let double = "scale #herb by 2";
    assert_eq!(edited("10%: { mint; sage; a }; 10%: b", double), "a 1/5 1/5, b 1/10 1/10, mint 1/5 1/5, sage 1/5 1/5");
    assert_eq!(edited("50%: { a; 10%: mint }", double), "a 1/2 1/2, mint 1/10 1/10");
    assert_eq!(edited("10%: repeat 2 { 100%: mint }", double), "mint 1/5 2/5");
    assert_eq!(edited("pick { 1: mint; 2: a }", double), "a 1/2 1/2, mint 1/2 1/2");
    assert_eq!(edited("10%: pick { 3: mint; 1: sage }", double), "mint 3/20 3/20, sage 1/20 1/20");
}

#[test]
fn a_scale_stops_at_certain_and_spares_what_has_no_odds() {
    assert_eq!(edited("60%: mint; sage", "scale #herb by 2"), "mint 1 1, sage 1 1");
    assert_eq!(edited("60%: mint; sage", "scale items by 1/2"), "mint 3/10 3/10, sage 1 1");
    assert_eq!(edited("pick { 10%: mint; rest: sage }", "scale #herb by 2"), "mint 1/5 1/5, sage 4/5 4/5");
    let overfull = format!("{HERBS}table t {{ pick {{ 40%: mint; 30%: a; rest: b }} }}");
    check(&overfull, &["patch table t { scale #herb by 2 }"]).exits(1).says("shares-total");
    check(&format!("{HERBS}table t {{ mint }}"), &["patch table t { scale #herb by 2 }"])
        .succeeds()
        .says("changes nothing");
}

#[test]
fn a_pick_from_matches_whole_or_by_its_weights() {
    let triple = "scale #herb by 3";
    assert_eq!(edited("10%: pick from #herb", triple), "mint 3/20 3/20, sage 3/20 3/20");
    assert_eq!(edited("10%: pick from items where item has #herb", triple), "mint 3/20 3/20, sage 3/20 3/20");
    assert_eq!(edited("10%: pick from #herb", "scale mint by 3"), "mint 3/40 3/40, sage 1/40 1/40");
    assert_eq!(
        edited("pick from items weight 1 + 1", triple),
        "a 1/9 1/9, b 1/9 1/9, c 1/9 1/9, mint 1/3 1/3, sage 1/3 1/3"
    );
    assert_eq!(edited("pick from items where item == a or item == mint", "remove #herb"), "a 1 1");
    assert_eq!(edited("let herb = pick from #herb; 10%: herb", triple), "mint 3/20 3/20, sage 3/20 3/20");
    assert_eq!(edited("let herb = pick from #herb; herb", "scale sage by 3"), "mint 1/4 1/4, sage 3/4 3/4");
}

#[test]
fn a_where_on_written_values_narrows_a_pick_from() {
    let base = "rarity { common, rare }\ntag #gear, #prize\nitem cap #gear { rarity = common }\nitem crown #gear #prize { rarity = rare }\n\
        table t { 10%: pick from #gear where item.rarity >= rare }";
    assert_eq!(odds(base, &["patch table t { scale #prize by 2 }"]), "crown 1/5 1/5");
}

#[test]
fn the_other_edits_take_every_line() {
    assert_eq!(edited("mint; a; match 1..2 { 1: sage; 2: b }", "remove #herb"), "a 1 1, b 1/2 1/2");
    assert_eq!(edited("mint; sage", "replace #herb { 50%: a }; scale a by 1/2"), "a 7/16 1/2");
    assert_eq!(edited("pick { 1: mint; 1: a }", "add beside items { 1: b }"), "a 1/4 1/4, b 1/2 1/2, mint 1/4 1/4");
    assert_eq!(edited("mint", "replace all { a }; add { b }"), "a 1 1, b 1 1");
}

#[test]
fn a_part_matches_by_its_tag_and_not_as_one_of_the_items() {
    let base = format!("{HERBS}table t {{ 10%: a with {{ 10%: mint }} }}");
    for (target, a, mint) in [("#herb", "10%", "2%"), ("items", "20%", "2%")] {
        let patch = format!(
            "patch table t {{ scale {target} by 2 }}\nassert chance of a from t == {a}\nassert chance of mint from t == {mint}"
        );
        check(&base, &[&patch]).succeeds();
    }
}

#[test]
fn a_line_added_to_many_tables_is_each_one_s_own() {
    let base = format!("{HERBS}table t #mob {{ a }}\ntable u #mob {{ b }}");
    let layers = ["patch table #mob { add { 10%: c } }", "patch table u { scale c by 5 }"];
    assert_eq!(odds(&base, &layers), "a 1 1, c 1/10 1/10");
}

#[test]
fn tags_come_after_names_and_in_their_own_order() {
    let layer = "patch table #mob { scale #herb by 2 }\npatch table #boss { add { 10%: sage } }\n\
        patch table t { add { 5%: a } }\npatch item a #herb";
    assert_eq!(odds(&format!("{HERBS}table t #mob #boss {{ b }}"), &[layer]), "a 1/10 1/10, b 1 1, sage 1/5 1/5");
}

#[test]
fn a_target_need_only_be_in_one_table() {
    let base = format!("{HERBS}table t #mob {{ 10%: a }}\ntable u #mob {{ b }}");
    assert_eq!(odds(&base, &["patch table #mob { scale a by 2 }"]), "a 1/5 1/5");
    check(&base, &["patch table #mob { remove #herb }"]).exits(1).says("no line of any `#mob` table drops");
    check(&base, &["patch table #boss { add { a } }"]).exits(1).says("no table has the tag `#boss`");
}

#[test]
fn a_rolled_table_is_warned_of_until_it_is_patched() {
    let base = format!(
        "{HERBS}private table deep {{ 5%: sage }}\nprivate table bag {{ roll deep }}\ntable t #mob {{ 10%: mint; roll bag }}"
    );
    let double = "patch table #mob { scale #herb by 2 }";
    check(&base, &[double]).succeeds().says("`bag` drops `#herb` too");
    let run = check(&base, &[&format!("{double}\npatch table deep {{ scale #herb by 2 }}")]).succeeds();
    assert!(!run.stderr.contains("patch-misses"), "{}", run.stderr);
}

#[test]
fn edits_that_multiply_the_lines_meet_a_limit() {
    let edits = format!("add beside items {{ {} }}\n", "a; ".repeat(200)).repeat(4);
    check("table t { a }", &[&format!("patch table t {{ {edits} }}")]).exits(1).says("expansion-limit");
}

#[test]
fn a_layer_that_undoes_an_earlier_one_is_warned_of() {
    let base = "property worth: 0..9 = 0\nformula n = 1\ntable t { 10%: a x n; 10%: b }";
    let table = |edit: &str| format!("patch table t {{ {edit} }}");
    for (first, second, is_undone) in [
        (table("replace a { 20%: a }"), table("replace a { 30%: a }"), true),
        (table("scale a by 2"), table("remove items"), true),
        (table("add { c }"), table("replace all { b }"), true),
        ("patch formula n = 2".into(), "patch formula n = 3".into(), true),
        ("patch item a { worth = 1 }".into(), "patch item a { worth = 2 }".into(), true),
        (table("replace a { 20%: a }"), table("scale a by 2"), false),
        (table("scale a by 2"), table("remove b"), false),
        (table("add { c }; remove c"), "patch formula n = 3".into(), false),
    ] {
        let run = check(base, &[&first, &second]).succeeds();
        assert_eq!(run.stderr.contains("patch-overwrites"), is_undone, "{first}\n{second}\n{}", run.stderr);
    }
}
