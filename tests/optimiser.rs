//! What the optimiser promises beyond exact odds.

use lootc::internals::RuleSet;
use lootc::{Config, Optimise, Sources};
use lootrt::{Drops, Inputs, Rng, Rules};

use crate::support::repository;

fn load(text: &str) -> Rules<Vec<u8>> {
    let compiled = lootc::compile(&Sources::single("rules.loot", text), &Config::default());
    Rules::from_bytes(compiled.unwrap_or_else(|error| panic!("{error}")).into_bytes()).unwrap()
}

fn rolls(rules: &Rules<Vec<u8>>, table: &str) -> Vec<Vec<(u32, u32)>> {
    let (table, inputs) = (rules.table(table).unwrap(), Inputs::<8>::new(rules).unwrap());
    let (mut rng, mut drops) = (Rng::new(9), Drops::<16>::new());
    let roll = |_| {
        rules.roll(table, &inputs, &mut rng, &mut drops).unwrap();
        drops.iter().map(|drop| (drop.item(), drop.count())).collect()
    };
    (0..200).map(roll).collect()
}

#[test]
fn an_edit_leaves_other_tables_rolling_as_they_did() {
    let untouched = "
        item m, n, o
        input luck: 0..500 = 40
        private table gems { pick { 3: m; 1: n x 1..4; 2: o } }
        table chest { repeat 1..3 { roll gems }; 1/(2 + luck/10): o }
        table spider { let prize = if chance(1/3) then m else o; 1/(1 + luck/40): prize }";
    let edits = "
        item a, z
        input heat: 0..3 = 1
        state kills: 0..9 = 0
        table ant { repeat 9 { roll gems }; a x heat; set kills = 1 }
        table bat { let prize = if chance(1/3) then z else a; 1/(1 + luck/40): prize }";
    let (before, after) = (load(untouched), load(&format!("{untouched}{edits}")));
    for table in ["chest", "spider"] {
        assert_eq!(rolls(&before, table), rolls(&after, table));
    }
}

#[test]
fn tables_that_differ_only_in_their_items_share_code_and_keep_their_items() {
    let blocks = |count: u32| {
        let table = |id| {
            format!("item i{id} {{ id = {} }}\ntable t{id} {{ 1/max(1, blast): i{id} x 1 + blast }}\n", u32::MAX - id)
        };
        load(&format!("input blast: 0..100 = 0\n{}", (0..count).map(table).collect::<String>()))
    };
    let code = |rules: &Rules<Vec<u8>>| rules.view().section(lootrt::format::Section::Code).len();
    let (few, many) = (blocks(10), blocks(110));
    // One instruction loads the item, and one jumps.
    assert_eq!(code(&many) - code(&few), 100 * (6 + 5));
    assert_eq!(rolls(&many, "t57")[0], [(u32::MAX - 57, 1)]);
}

#[test]
fn the_mmo_fits_its_budgets() {
    let mut set = RuleSet::find(&repository("rules/mmo"), &[]).unwrap();
    set.config.odds.clear();
    let size = |set: &RuleSet| lootc::compile(&set.read().unwrap(), &set.config).unwrap().bytes().len();
    assert!(size(&set) <= 12_000, "{}", size(&set));
    (set.config.optimise, set.config.strip_names, set.config.strip_labels) = (Optimise::Size, true, true);
    set.config.strip_catalogue = true;
    assert!(size(&set) <= 4_000, "{}", size(&set));
}

#[test]
fn a_table_knows_its_most_drops() {
    let cases = [
        ("repeat 2..5 { a; 1%: a }", 10),
        ("first { 1%: { a; a; a }; a }", 3),
        ("limit 6 { repeat 1000 { a } }", 6),
        ("pick 1..9 distinct { a; a }", 2),
        ("if n <= 10 { repeat n { a } }", 10),
        ("repeat floor(12 * n / (n + 5)) { a }", 11),
    ];
    for (lines, most) in cases {
        let rules = load(&format!("item a\ninput n: 0..1000\ntable t {{ {lines} }}"));
        assert_eq!(rules.table("t").unwrap().most_drops(), most, "{lines}");
    }
}

#[test]
fn a_private_table_is_bounded_by_the_place_that_rolls_it() {
    let rules =
        load("item a\ninput n: 0..1000000000\nprivate table many { repeat n { a } }\ntable t { roll many if n <= 5 }");
    assert_eq!(rules.table("t").unwrap().most_drops(), 5);
}

#[test]
fn tables_that_each_roll_the_next_twice_stay_small_and_quick() {
    for shape in ["pick { 1: roll NEXT; 2: roll NEXT; 1: a }", "first { 1/2: roll NEXT if n > 0; roll NEXT }"] {
        let link =
            |link: u32| format!("private table t{link} {{ {} }}\n", shape.replace("NEXT", &format!("t{}", link + 1)));
        let links: String = (0..60).map(link).collect();
        let rules = load(&format!(
            "item a {{ id = 1 }}\ninput n: 0..999 = 1\ntable t {{ roll t0 }}\n{links}private table t60 {{ a }}"
        ));
        assert!(rolls(&rules, "t").iter().all(|drops| drops == &[(1, 1)]));
    }
}

#[test]
fn reading_a_large_enum_in_a_loop_stays_within_the_tables_steps() {
    let variants: String = (0..200).map(|variant| format!("v{variant}, ")).collect();
    let declarations =
        format!("enum Zone {{ {variants} }}\ninput zone: Zone = v7\nproperty local: bool = false\nitem a");
    let rules = load(&format!("{declarations}\ntable t {{ repeat 16 {{ a with {{ local = zone == v7 }} }} }}"));
    assert_eq!(rolls(&rules, "t")[0].len(), 16);
}

#[test]
fn distinct_stops_when_its_rows_run_out() {
    let rules = load("item a, b\ntable t { pick 1000000000 distinct { a; b } }");
    assert!(rolls(&rules, "t").iter().all(|drops| drops.len() == 2 && drops[0] != drops[1]));
}

#[test]
fn a_chain_of_tables_longer_than_the_registers_rolls() {
    let links: String =
        (0..300).map(|link| format!("private table t{link} {{ roll t{} if n > 0 }}\n", link + 1)).collect();
    let rules = load(&format!(
        "item a {{ id = 1 }}\ninput n: 0..999 = 1\ntable t {{ roll t0 }}\n{links}private table t300 {{ a }}"
    ));
    assert_eq!(rolls(&rules, "t")[0], [(1, 1)]);
}
