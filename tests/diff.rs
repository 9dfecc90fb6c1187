//! `lootc diff`.

use crate::support::{Run, Scratch};

const DECLARATIONS: &str = "
property power: 0..3 = 0
item a, b
input luck: 0..1000
input level: 1..99
input party: 1..8
state dry: 0..9 = 0
formula wide = 1% * (1 + luck / 1000) * (1 + level / 100) * party
";

/// The diff between two bodies of one table, with runs of spaces closed up.
fn diff(old: &str, new: &str) -> Run {
    let [old, new] = [old, new].map(|lines| format!("{DECLARATIONS}table t {{\n{lines}\n}}"));
    of_files(&old, &new)
}

fn of_files(old: &str, new: &str) -> Run {
    let mut run = Scratch::with(&[("old.loot", old), ("new.loot", new)]).lootc("diff old.loot new.loot --exit-code");
    run.stdout = run.stdout.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ") + "\n").collect();
    run
}

#[test]
fn a_slipped_zero_shows_as_a_factor() {
    diff("25%: a; b", "2.5%: a; b").exits(1).prints("a 25% → 2.5% ÷10 0.25 → 0.025 ÷10 0..1");
    diff("25%: a", "25.0001%: a").exits(1).prints("25% → 25.0001% ×1.000004");
}

#[test]
fn layout_and_order_are_no_change_however_wide_the_inputs() {
    let old = "let n = 1..3; wide: a x n; pick { 1: b x n; 2: nothing }";
    let run = diff(old, "let count = 1..3\n// moved\npick { 2: nothing, 1: b x count }\nwide:   a x count");
    assert_eq!(run.succeeds().stdout, "No change in the odds.\n");
}

#[test]
fn order_is_a_change_where_it_matters() {
    diff("limit 1 { 50%: a; b }", "limit 1 { b; 50%: a }")
        .exits(1)
        .prints("a 50% → 0% lost")
        .prints("No longer obtainable: a");
    diff("first { 50%: a; 50%: b }", "first { 50%: b; 50%: a }").exits(1).prints("a 50% → 25% ÷2");
    diff("let n = 0..1; a x n; a x n", "let n = 0..1; let m = 0..1; a x n; a x m").exits(1).prints("50% → 75%");
}

#[test]
fn the_same_odds_in_other_words_are_no_change() {
    diff("25%: a", "pick { 1: a; 3: nothing }").succeeds().prints("Written differently");
}

#[test]
fn a_change_is_pinned_to_its_inputs() {
    let run = diff("wide: b; 10%: a if luck > 700", "wide: b; 10%: a if luck > 702").exits(1);
    assert!(!run.prints("a luck=701..702 10% → 0% lost").stdout.contains("samples"));
}

#[test]
fn wide_tables_are_sampled_and_never_passed_unseen() {
    diff("wide: a", "wide / 2: a").exits(1).prints("÷2").prints("samples");
    let needle = "(if luck * level == 48373 then 0% else wide): a";
    assert!(!diff("wide: a", needle).exits(1).stdout.contains("No change"));
}

#[test]
fn the_same_mean_can_hide_another_distribution() {
    diff("a x 2..6", "a x (1..3) + (1..3)").exits(1).prints("exactly 2: 20% → 11.11%");
    diff("50%: a; 50%: b", "pick { a; b }").exits(1).prints("all drops together 75% → 100%");
}

#[test]
fn rolled_properties_and_state_are_compared() {
    diff("a with { power = 1..3 }", "a with { power = 1..2 }").exits(1).prints("a with power = 3 33.33% → 0% lost");
    let pity = |step| format!("a if dry == 0; set dry = mod(dry + {step}, 10)");
    diff(&pity(1), &pity(2)).exits(1).prints("a in the long run 10% → 20% ×2").prints("the state after a roll");
}

#[test]
fn inputs_are_matched_by_name_and_variants_too() {
    let rules = |variants, default| {
        format!("item a\nenum Zone {{ {variants} }}\ninput zone: Zone = {default}\ntable t {{ a if zone == cave }}")
    };
    of_files(&rules("cave, sea", "sea"), &rules("sea, cave", "sea")).succeeds();
    of_files(&rules("cave, sea", "sea"), &rules("cave, sea", "cave"))
        .exits(1)
        .prints("the default of `zone`: sea → cave");
    of_files(&rules("cave, sea", "sea"), "item a\ntable t { a }").exits(1).prints("a zone=sea 0% → 100% gained");
}

#[test]
fn tables_come_and_go() {
    let run = of_files("item a, b\ntable x { a }", "item a, b\ntable y { a; b }").exits(1);
    run.prints("1 table added, 1 table removed.").prints("Now obtainable: b.");
}

#[test]
fn a_base_is_compared_with_its_patched_self() {
    let scratch =
        Scratch::with(&[("base.loot", "item a\ntable t { 25%: a }"), ("live.loot", "patch table t { scale a by 2 }")]);
    let change =
        scratch.lootc("diff base.loot --patch live.loot --json").succeeds().json()["tables"][0]["changes"][0].take();
    assert_eq!([&change["old"]["chance"], &change["new"]["chance"], &change["chance_factor"]], ["1/4", "1/2", "2"]);
    scratch.lootc("diff base.loot").exits(2).says("nothing to compare");
}

#[test]
fn what_the_engine_sees_of_the_declarations_is_a_change() {
    let old = "tag #ore, #mob\nenum Cut { rough = 1, fine = 2 }\nproperty worth: 0..99 = 0\nproperty cut: Cut = rough
        item tin #ore { id = 7, worth = 3 }\nitem lead { id = 8 }\ntable vein #mob { tin; 1%: lead }";
    for (from, to, said) in [
        ("id = 7", "id = 9", "Changed the id of item `tin`: 7 → 9."),
        ("rough = 1, fine = 2", "rough = 2, fine = 1", "Changed the id of `Cut` variant `fine`: 2 → 1."),
        ("worth = 3", "worth = 30", "Changed `worth` of `tin`: 3 → 30."),
        ("id = 8", "id = 8, cut = fine", "Changed `cut` of `lead`: rough → fine."),
        ("0..99 = 0", "0..99 = 5", "Changed the default of property `worth`: 0 → 5."),
        ("item lead", "item lead #ore", "Changed the tags of `lead`: none → #ore."),
        ("vein #mob", "vein", "Changed the tags of table `vein`: #mob → none."),
        ("lead", "zinc", "Changed the item with id 8: lead → zinc."),
    ] {
        of_files(old, &old.replace(from, to)).exits(1).prints(said);
    }
    of_files(old, &old.replace("id = 8", "id = 8, worth = 0")).succeeds();
}

#[test]
fn a_change_to_a_shared_table_is_told_once() {
    let mobs: String = (1..=60).map(|n| format!("table mob_{n} {{ {n}%: roll gems }}\n")).collect();
    let old = format!("item ruby, opal\nprivate table gems {{\n  pick {{ 1: ruby; 3: opal }} // by weight\n}}\n{mobs}");
    let run = of_files(&old, &old.replace("1: ruby", "2: ruby").replace("by weight", "weighed")).exits(1);
    let run = run.prints("60 tables changed.").prints("`private table gems` at new.loot:2: `1: ruby` → `2: ruby`.");
    let run = run.prints("ruby 60 tables mob_60 15% → 24% ×1.6").prints("`--all` shows 118 more changes.");
    assert!(run.stdout.lines().count() < 15, "{}", run.stdout);
}

#[test]
fn an_edit_under_many_large_tables_is_found_by_a_glance() {
    let veins: String = (0..110).map(|n| format!("item ore{n}\nprivate table vein{n} {{ 1%: ore{n} }}\n")).collect();
    let rolls: String = (0..110).map(|n| format!("roll vein{n}\n")).collect();
    let mines: String = (1..=4).map(|n| format!("table mine{n} {{ repeat {n} {{ roll hill }} }}\n")).collect();
    let old = format!("{veins}private table hill {{\n{rolls}}}\n{mines}");
    let run = of_files(&old, &old.replace("1%: ore7 ", "10%: ore7 ")).exits(1).prints("4 tables changed.");
    run.prints("mine2 (at samples").prints("ore7 1.99% → 19% ×9.548 0.02 → 0.2 ×10");
}

#[test]
fn the_new_lines_are_compared() {
    let start = "tag #gem\nitem a #gem\nitem b #gem\nitem ring, dust\nstate had: set of #gem\n";
    let diff =
        |old: &str, new: &str| of_files(&format!("{start}table t {{ {old} }}"), &format!("{start}table t {{ {new} }}"));
    diff("try 2 { 50%: a }", "try 3 { 50%: a }").exits(1).prints("a 75% → 87.5%");
    diff("distinct { pick 2 from #gem }", "pick 2 from #gem").exits(1).prints("a 100% → 75%");
    diff("ring with { 50%: a }", "ring with { 25%: a }").exits(1).prints("a 50% → 25%");
    let shards = |count| format!("try {{ distinct in had {{ a }} }} else {{ dust x {count} }}");
    diff(&shards(1), &shards(5)).exits(1).prints("dust had=a 100% 1 → 5");
    diff(&shards(1), &shards(1)).succeeds();
}
