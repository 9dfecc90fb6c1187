//! The game's loot evaluation, run straight on the JSON over every way that the dice can fall.
//! It shares nothing with the importer: it builds each list of candidates, as the game does.

use std::collections::BTreeMap;

use serde_json::Value;

/// Outcomes and their probabilities.
type Spread<T> = Vec<(T, f64)>;
type Stack = (String, i64);

pub struct Game<'a> {
    /// By path under `data/minecraft/`.
    pub files: &'a BTreeMap<String, Value>,
    pub fortune: i64,
    pub looting: i64,
    pub luck: i64,
    pub radius: i64,
    pub by_player: bool,
    /// The item whose total is wanted.
    pub target: &'a str,
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

fn sure<T>(outcome: T) -> Spread<T> {
    vec![(outcome, 1.0)]
}

fn then<T, U: Ord>(spread: Spread<T>, next: impl Fn(T) -> Spread<U>) -> Spread<U> {
    let mut merged = BTreeMap::new();
    for (outcome, chance) in spread.into_iter().filter(|(_, chance)| *chance > 0.0) {
        next(outcome).into_iter().for_each(|(outcome, then)| *merged.entry(outcome).or_insert(0.0) += chance * then);
    }
    merged.into_iter().collect()
}

fn coin(chance: f64) -> Spread<bool> {
    vec![(true, chance.clamp(0.0, 1.0)), (false, 1.0 - chance.clamp(0.0, 1.0))]
}

fn die(least: i64, most: i64) -> Spread<i64> {
    (least..=most.max(least)).map(|face| (face, 1.0 / (most.max(least) - least + 1) as f64)).collect()
}

fn sum(parts: impl Iterator<Item = Spread<i64>>) -> Spread<i64> {
    parts.fold(sure(0), |total, part| then(total, |so_far| then(part.clone(), |more| sure(so_far + more))))
}

fn successes(tries: i64, chance: f64) -> Spread<i64> {
    sum((0..tries).map(|_| then(coin(chance), |hit| sure(i64::from(hit)))))
}

fn whole(number: &Value) -> Spread<i64> {
    match number.as_f64() {
        Some(constant) => sure((constant + 0.5).floor() as i64),
        None if number["type"] == "binomial" => {
            then(whole(&number["n"]), |n| successes(n, number["p"].as_f64().unwrap()))
        }
        None => then(whole(&number["min"]), |least| then(whole(&number["max"]), |most| die(least, most))),
    }
}

/// floor(factor × real + shift), by how much of the real's span lies between two integers.
fn floored(real: &Value, factor: i64, shift: f64) -> Spread<i64> {
    let end = |key| real.as_f64().or(real[key].as_f64()).unwrap_or(0.0) * factor as f64 + shift;
    let (low, high) = (end("min").min(end("max")), end("min").max(end("max")));
    if low == high {
        return sure(low.floor() as i64);
    }
    let share = |k: i64| (high.min(k as f64 + 1.0) - low.max(k as f64)) / (high - low);
    (low.floor() as i64..=high.floor() as i64).map(|k| (k, share(k))).collect()
}

impl Game<'_> {
    pub fn total(&self, table: &Value, outer: &[Value]) -> Spread<i64> {
        sum(list(table, "pools").iter().map(|pool| {
            let functions = [list(pool, "functions"), list(table, "functions"), outer].concat();
            let roll = self.roll(pool, &functions);
            let rolls = sum([whole(&pool["rolls"]), floored(&pool["bonus_rolls"], self.luck, 0.0)].into_iter());
            let rolls = then(self.passes(pool), |passes| if passes { rolls.clone() } else { sure(0) });
            then(rolls, |rolls| sum((0..rolls).map(|_| roll.clone())))
        }))
    }

    fn roll(&self, pool: &Value, functions: &[Value]) -> Spread<i64> {
        let everything = serde_json::json!({ "type": "group", "children": pool["entries"] });
        then(self.expand(&everything), |(_, candidates)| {
            let leaves: Vec<Value> = candidates.iter().map(|leaf| serde_json::from_str(leaf).unwrap()).collect();
            let weight =
                |leaf: &Value| leaf["weight"].as_i64().unwrap_or(1) + leaf["quality"].as_i64().unwrap_or(0) * self.luck;
            let leaves: Vec<_> = leaves.iter().filter(|leaf| weight(leaf) > 0).collect();
            let all: i64 = leaves.iter().map(|leaf| weight(leaf)).sum();
            let picked = leaves.iter().map(|leaf| (*leaf, weight(leaf) as f64 / all as f64)).collect();
            if all == 0 { sure(0) } else { then(picked, |leaf| self.give(leaf, functions)) }
        })
    }

    /// Whether the entry succeeds, and the leaves that it offers.
    fn expand(&self, entry: &Value) -> Spread<(bool, Vec<String>)> {
        let children = list(entry, "children");
        let in_turn = |start: bool, goes_on: &dyn Fn(bool) -> bool| {
            children.iter().fold(sure((start, Vec::new())), |so_far, child| {
                then(so_far, |(last, offered): (bool, Vec<String>)| match goes_on(last) {
                    true => {
                        then(self.expand(child), |(success, more)| sure((success, [offered.clone(), more].concat())))
                    }
                    false => sure((last, offered)),
                })
            })
        };
        then(self.passes(entry), |passes| match entry["type"].as_str().unwrap() {
            _ if !passes => sure((false, Vec::new())),
            "alternatives" => in_turn(false, &|last| !last),
            "sequence" => in_turn(true, &|last| last),
            "group" => then(in_turn(true, &|_| true), |(last, offered)| sure((last || children.len() != 1, offered))),
            "tag" if entry["expand"] == true => {
                let leaf = |name| serde_json::json!({ "type": "item", "name": name, "weight": entry["weight"], "quality": entry["quality"] });
                sure((true, self.members(entry).iter().map(|name| leaf(name).to_string()).collect()))
            }
            _ => sure((true, vec![entry.to_string()])),
        })
    }

    fn file(&self, folder: &str, name: &Value) -> &Value {
        &self.files[&format!("{folder}/{}", name.as_str().unwrap())]
    }

    fn members(&self, entry: &Value) -> &[Value] {
        list(self.file("tags/item", &entry["name"]), "values")
    }

    fn give(&self, leaf: &Value, outer: &[Value]) -> Spread<i64> {
        let functions = [list(leaf, "functions"), outer].concat();
        let one = |name: &Value| {
            let stacks = self.apply_all(&functions, (name.as_str().unwrap().to_owned(), 1));
            then(stacks, |(item, count)| sure(if item == self.target { count } else { 0 }))
        };
        match leaf["type"].as_str().unwrap() {
            "item" => one(&leaf["name"]),
            "tag" => sum(self.members(leaf).iter().map(one)),
            "loot_table" if leaf["value"].is_object() => self.total(&leaf["value"], &functions),
            "loot_table" => self.total(self.file("loot_table", &leaf["value"]), &functions),
            _ => sure(0),
        }
    }

    fn passes(&self, owner: &Value) -> Spread<bool> {
        coin(list(owner, "conditions").iter().map(|condition| self.chance(condition)).product())
    }

    fn chance(&self, condition: &Value) -> f64 {
        let terms = list(condition, "terms").iter().map(|term| self.chance(term));
        let number = |key: &str| condition[key].as_f64().unwrap();
        match condition["condition"].as_str().unwrap() {
            "random_chance" => number("chance"),
            "random_chance_with_looting" => {
                (number("chance") + self.looting as f64 * number("looting_multiplier")).min(1.0)
            }
            "table_bonus" => {
                list(condition, "chances").iter().take(self.fortune as usize + 1).next_back().unwrap().as_f64().unwrap()
            }
            "survives_explosion" => 1.0 / self.radius.max(1) as f64,
            "killed_by_player" => f64::from(self.by_player),
            "match_tool" => {
                f64::from(self.fortune >= condition["predicate"]["enchantments"][0]["levels"]["min"].as_i64().unwrap())
            }
            "inverted" => 1.0 - self.chance(&condition["term"]),
            "all_of" => terms.product(),
            "any_of" => 1.0 - terms.map(|chance| 1.0 - chance).product::<f64>(),
            "reference" => self.chance(self.file("predicate", &condition["name"])),
            other => panic!("{other}"),
        }
    }

    fn apply_all(&self, functions: &[Value], stack: Stack) -> Spread<Stack> {
        functions.iter().fold(sure(stack), |stacks, function| {
            then(stacks, |stack| {
                // The game does not read a sequence's own conditions.
                let passes = if function["function"] == "sequence" { sure(true) } else { self.passes(function) };
                then(passes, |passes| if passes { self.apply(function, stack.clone()) } else { sure(stack.clone()) })
            })
        })
    }

    fn apply(&self, function: &Value, (item, n): Stack) -> Spread<Stack> {
        let plus = |bonus: Spread<i64>| then(bonus, |bonus| sure(n + bonus));
        let parameter = |key: &str| function["parameters"][key].as_f64().unwrap();
        let counts = match (function["function"].as_str().unwrap(), function["formula"].as_str()) {
            ("set_count", _) if function["add"] == true => plus(whole(&function["count"])),
            ("set_count", _) => whole(&function["count"]),
            ("limit_count", _) => {
                let end = |key| function["limit"][key].as_i64();
                sure(n.max(end("min").unwrap_or(n)).min(end("max").unwrap_or(i64::MAX)))
            }
            (_, Some("ore_drops")) => then(die(0, self.fortune + 1), |factor| sure(n * factor.max(1))),
            (_, Some("uniform_bonus_count")) => plus(die(0, parameter("bonusMultiplier") as i64 * self.fortune)),
            (_, Some(_)) => plus(successes(self.fortune + parameter("extra") as i64, parameter("probability"))),
            ("looting_enchant", _) if self.looting == 0 => sure(n),
            ("looting_enchant", _) => {
                let cap = function["limit"].as_i64().filter(|cap| *cap > 0).unwrap_or(i64::MAX);
                then(plus(floored(&function["count"], self.looting, 0.5)), |n| sure(n.min(cap)))
            }
            ("explosion_decay", _) => successes(n, 1.0 / self.radius.max(1) as f64),
            ("furnace_smelt", _) if item == "ore" && n > 0 => return sure(("ingot".to_owned(), n)),
            ("enchant_randomly", _) if item == "book" => return sure(("enchanted_book".to_owned(), 1)),
            ("set_item", _) => return sure((function["item"].as_str().unwrap().to_owned(), n)),
            ("sequence", _) => return self.apply_all(list(function, "functions"), (item, n)),
            ("reference", _) => {
                return self.apply_all(self.file("item_modifier", &function["name"]).as_array().unwrap(), (item, n));
            }
            _ => sure(n),
        };
        then(counts, |count| sure((item.clone(), count.max(0))))
    }
}
