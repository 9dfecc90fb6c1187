//! Random packs: every item's whole distribution must be what the game's own procedure gives.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use serde_json::{Value, json};

use super::oracle::Game;
use super::{by_table, float, pack, with};

const ITEMS: [&str; 5] = ["ore", "book", "gem", "ingot", "enchanted_book"];
/// The tables that the others may roll.
const INNER: usize = 4;

struct Maker {
    rng: Pcg64,
    may_refer: bool,
}

impl Maker {
    fn one<T: Clone>(&mut self, choices: &[T]) -> T {
        choices.choose(&mut self.rng).unwrap().clone()
    }

    fn some(&mut self, counts: &[usize], make: impl Fn(&mut Self) -> Value) -> Value {
        (0..self.one(counts)).map(|_| make(self)).collect()
    }

    fn condition(&mut self, depth: u32) -> Value {
        match self.rng.random_range(0..if depth == 0 { 8 } else { 11 }) {
            0 | 1 => json!({ "condition": "random_chance", "chance": self.one(&[0.0, 0.25, 0.5, 0.5, 0.8, 1.0]) }),
            2 => json!({ "condition": "killed_by_player" }),
            3 => json!({ "condition": "survives_explosion" }),
            4 => {
                json!({ "condition": "table_bonus", "enchantment": "fortune", "chances": self.one(&[json!([0.1, 0.5]), json!([0, 1, 0]), json!([0.2, 0.4, 0.6, 0.8, 1])]) })
            }
            5 => {
                json!({ "condition": "random_chance_with_looting", "chance": 0.25, "looting_multiplier": self.one(&[0.1, 0.5]) })
            }
            6 => {
                json!({ "condition": "match_tool", "predicate": { "enchantments": [{ "enchantment": "fortune", "levels": { "min": self.one(&[1, 2]) } }] } })
            }
            7 if self.may_refer => json!({ "condition": "reference", "name": "shared" }),
            7 | 8 => json!({ "condition": "inverted", "term": self.condition(0) }),
            _ => {
                json!({ "condition": self.one(&["any_of", "all_of"]), "terms": self.some(&[0, 2, 2, 3], |maker| maker.condition(depth - 1)) })
            }
        }
    }

    fn guarded(&mut self, object: Value) -> Value {
        with(object, json!({ "conditions": self.some(&[0, 0, 0, 1, 1, 2], |maker| maker.condition(1)) }))
    }

    fn whole(&mut self) -> Value {
        match self.rng.random_range(0..6) {
            0 | 1 => json!(self.one(&[-1.0, 0.0, 1.0, 1.5, 2.0, 2.4])),
            2 => json!({ "type": "binomial", "n": 2, "p": 0.3 }),
            3 => json!({ "min": { "min": 0, "max": 2 }, "max": { "min": 1, "max": 2 } }),
            _ => json!({ "min": self.one(&[-1.0, 0.0, 0.5, 1.0, 3.0]), "max": self.one(&[1.0, 1.5, 2.0]) }),
        }
    }

    fn real(&mut self) -> Value {
        self.one(&[
            json!(0.5),
            json!(1),
            json!({ "min": 0, "max": 1 }),
            json!({ "min": -0.5, "max": 0.75 }),
            json!({ "min": 0.2, "max": 1 }),
        ])
    }

    fn function(&mut self) -> Value {
        let bonus = |formula, parameters| json!({ "function": "apply_bonus", "enchantment": "fortune", "formula": formula, "parameters": parameters });
        let function = match self.rng.random_range(0..15) {
            0..=2 => json!({ "function": "set_count", "count": self.whole(), "add": self.one(&[false, false, true]) }),
            3 => {
                json!({ "function": "limit_count", "limit": self.one(&[json!({ "min": 1 }), json!({ "max": 2 }), json!({ "min": 3, "max": 2 })]) })
            }
            4 => bonus("ore_drops", json!({})),
            5 => bonus("uniform_bonus_count", json!({ "bonusMultiplier": 1 })),
            6 => bonus("binomial_with_bonus_count", json!({ "extra": 1, "probability": 0.4 })),
            7 | 8 => json!({ "function": "looting_enchant", "count": self.real(), "limit": self.one(&[0, 0, 1, 2]) }),
            9 => json!({ "function": "explosion_decay" }),
            10 => json!({ "function": "furnace_smelt" }),
            11 => json!({ "function": "enchant_randomly" }),
            12 => json!({ "function": "set_item", "item": self.one(&ITEMS[..3]) }),
            13 if self.may_refer => json!({ "function": "reference", "name": "shared" }),
            _ => json!({ "function": "sequence", "functions": self.some(&[0, 1, 2], Self::function) }),
        };
        self.guarded(function)
    }

    fn entry(&mut self, depth: u32) -> Value {
        let leaf = match self.rng.random_range(0..if depth == 0 { 7 } else { 14 }) {
            0 => json!({ "type": "empty" }),
            1 => json!({ "type": "tag", "name": "pair", "expand": self.one(&[false, true]) }),
            2 if self.may_refer => {
                json!({ "type": "loot_table", "value": format!("t{}", self.rng.random_range(0..INNER)) })
            }
            2..=6 => json!({ "type": "item", "name": self.one(&ITEMS[..3]) }),
            7 => json!({ "type": "loot_table", "value": self.table(0) }),
            _ => {
                let kind = self.one(&["alternatives", "alternatives", "sequence", "group"]);
                let children = self.some(&[0, 1, 2, 2, 2, 3], |maker| maker.entry(depth - 1));
                return self.guarded(json!({ "type": kind, "children": children }));
            }
        };
        let (weight, quality) = (self.one(&[0, 1, 1, 1, 2, 5]), self.one(&[0, 0, 0, 0, -1, 2]));
        let functions = self.some(&[0, 1, 1, 2, 3], Self::function);
        self.guarded(with(leaf, json!({ "weight": weight, "quality": quality, "functions": functions })))
    }

    fn table(&mut self, depth: u32) -> Value {
        let pool = |maker: &mut Self| {
            let rolls = if depth > 0 && maker.rng.random_bool(0.4) { maker.whole() } else { json!(1) };
            let bonus = if depth > 0 && maker.rng.random_bool(0.2) { maker.real() } else { json!(0) };
            let entries = maker.some(&[1, 1, 2, 3], |maker| maker.entry(depth));
            let functions = maker.some(&[0, 0, 0, 1], Self::function);
            maker.guarded(json!({ "rolls": rolls, "bonus_rolls": bonus, "entries": entries, "functions": functions }))
        };
        json!({ "pools": self.some(&[1, 1, 2], pool), "functions": self.some(&[0, 0, 0, 1], Self::function) })
    }
}

fn files(seed: u64, tables: usize) -> BTreeMap<String, Value> {
    let mut maker = Maker { rng: Pcg64::seed_from_u64(seed), may_refer: false };
    let mut files = BTreeMap::from([
        ("predicate/shared".to_owned(), maker.condition(2)),
        ("item_modifier/shared".to_owned(), maker.some(&[2], Maker::function)),
        ("tags/item/pair".to_owned(), json!({ "values": ["ore", "gem"] })),
        ("recipe/ingot".to_owned(), json!({ "type": "smelting", "ingredient": "ore", "result": { "id": "ingot" } })),
    ]);
    for index in 0..tables {
        maker.may_refer = index >= INNER;
        files.insert(format!("loot_table/t{index}"), maker.table(if maker.may_refer { 2 } else { 0 }));
    }
    files
}

fn compare(seed: u64, tables: usize) {
    let files = files(seed, tables);
    let paths: Vec<_> = files.keys().map(|path| format!("minecraft/{path}")).collect();
    let scratch = pack(&paths.iter().map(String::as_str).zip(files.values().cloned()).collect::<Vec<_>>());
    scratch.lootc("import minecraft pack -o out --max-luck 2").succeeds();
    for (fortune, looting, luck, radius, by_player) in [(0, 0, 0, 0, false), (1, 3, 2, 3, true), (3, 1, -1, 0, true)] {
        let inputs = format!(
            "fortune={fortune} looting={looting} luck={luck} explosion_radius={radius} killed_by_player={by_player}"
        );
        let odds = scratch.lootc(&format!("odds out {inputs} --counts --json")).succeeds().json();
        let odds = by_table(&odds);
        assert_eq!(odds.len(), tables);
        for ((table, items), target) in odds.iter().flat_map(|table| ITEMS.map(|target| (table, target))) {
            let source = &files[&format!("loot_table/{table}")];
            let game = Game { files: &files, fortune, looting, luck, radius, by_player, target };
            for (count, expected) in game.total(source, &[]) {
                let found = match items.get(target) {
                    Some(item) => item["counts"][count.to_string()].as_str().map_or(0.0, float),
                    None => f64::from(count == 0),
                };
                assert!(
                    (found - expected).abs() < 1e-9,
                    "seed {seed}, {table}, {inputs}: {count} {target} at {found}, not {expected}\n{source}"
                );
            }
        }
    }
}

#[test]
fn random_packs_roll_as_the_game_does() {
    compare(1, 40);
}

#[test]
#[ignore = "slow; .ci/checks/minecraft runs it"]
fn many_random_packs_roll_as_the_game_does() {
    (2..42).for_each(|seed| compare(seed, 50));
}
