//! Small rules made at random.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

/// `PROOF_ROUNDS=100` runs a hundred times as many cases.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("PROOF_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

/// Each has those before it too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Forms {
    Core,
    Parameters,
    /// `try`, `distinct`, sets, parts and `let … = pick from`.
    Collections,
}

pub struct Generator {
    forms: Forms,
    /// The tables with two parameters that may be rolled.
    shared: Vec<&'static str>,
    in_part: bool,
    rng: Pcg64,
    names: Vec<String>,
    draws: bool,
    in_with: bool,
    may_set: bool,
    may_roll: bool,
}

impl Generator {
    pub fn without_draws(seed: u64) -> Self {
        let (rng, names) = (Pcg64::seed_from_u64(seed), vec!["a".into(), "b".into()]);
        Self {
            forms: Forms::Core,
            shared: Vec::new(),
            in_part: false,
            rng,
            names,
            draws: false,
            in_with: false,
            may_set: true,
            may_roll: false,
        }
    }

    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.rng).unwrap()
    }

    /// Whether to use one of the forms for collections, one time in so many.
    fn is_new(&mut self, times: u32) -> bool {
        self.forms == Forms::Collections && self.rng.random_ratio(1, times)
    }

    pub fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
            if self.is_new(10) && !self.in_with {
                return "size(owned)".into();
            }
            return match self.rng.random_range(0..8) {
                0..3 => self.rng.random_range(0..5).to_string(),
                3 if self.in_with => self.one_of(&["item.grade", "item.grade", "item.grade", "item.size"]).into(),
                _ => self.names.choose(&mut self.rng).unwrap().clone(),
            };
        }
        let [left, right] = [depth - 1, self.rng.random_range(0..depth)].map(|depth| self.number(depth));
        let small = self.rng.random_range(1..5);
        match self.rng.random_range(0..if self.draws { 17 } else { 13 }) {
            0..4 => format!("({left} {} {right})", self.one_of(&["+", "-", "*"])),
            4 | 5 => format!("{}({left}, {right})", self.one_of(&["min", "max"])),
            6 => format!("{}({left} / {small})", self.one_of(&["floor", "ceil", "round", ""])),
            7 => format!("{}({left} / max(1, {right}))", self.one_of(&["floor", ""])),
            8 => format!("mod({left}, {})", if small == 1 { right } else { small.to_string() }),
            9 => format!("(if {} then {left} else {right})", self.condition(depth - 1)),
            10 if small == 1 => format!("({left} / {right})"),
            10 => format!("({left}^{})", if small == 2 { "2".into() } else { format!("clamp(floor({right}), 0, 3)") }),
            11 => format!("(match {left} {{ 0..1: {right}; 3 or 5..: {small}; else: 1 }})"),
            12 => format!("clamp({left}, {}, 3)", if small == 1 { right } else { "0".into() }),
            13 => format!("({}..{small})", self.one_of(&["0", "1"])),
            14 => format!("({}..clamp({right}, 1, 3))", self.one_of(&["0", "1", "b"])),
            15 => format!("binomial({}, {})", self.count(0), self.chance(0)),
            _ => format!("round_random({left} / {small})"),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        if self.is_new(5) && !self.in_part {
            let of_parts = ["(item holds i0)", "(item holds #low)", "(item holds (#low where item.grade > 1))"];
            return self
                .one_of(if self.in_with { &of_parts } else { &["(i0 in owned)", "(not (i1 in owned))"] })
                .into();
        }
        match self.rng.random_range(0..8) {
            0 | 1 if depth > 0 => {
                format!("({} {} {})", self.condition(depth - 1), self.one_of(&["and", "or"]), self.condition(depth - 1))
            }
            2 if self.draws => format!("chance({})", self.chance(0)),
            _ => format!(
                "({} {} {})",
                self.number(depth),
                self.one_of(&["<", "<=", "==", "!=", ">", ">="]),
                self.number(0)
            ),
        }
    }

    /// Mostly one that is valid.
    fn count(&mut self, depth: u32) -> String {
        let number = self.number(depth);
        if self.rng.random_ratio(1, 8) { format!("min(3, {number})") } else { format!("clamp(floor({number}), 0, 3)") }
    }

    fn chance(&mut self, depth: u32) -> String {
        match self.rng.random_range(0..8) {
            0..3 => "30%".into(),
            3 => format!("{} / 3", self.number(depth)),
            _ => format!("clamp({} / 2, 0, 1)", self.number(depth)),
        }
    }

    fn lines(&mut self, depth: u32) -> String {
        let known = self.names.len();
        let mut text = String::from("{\n");
        for _ in 0..self.rng.random_range(1..4) {
            if self.rng.random_ratio(1, 6) {
                let name = format!("v{}", self.rng.random::<u32>());
                text += &format!("let {name} = {}\n", self.number(1));
                self.names.push(name);
            }
            let chance = if self.rng.random_ratio(1, 3) { self.chance(1) + ": " } else { String::new() };
            text += &format!("{chance}{}{}\n", self.action(depth), self.guard());
        }
        self.names.truncate(known);
        text + "}"
    }

    fn guard(&mut self) -> String {
        if self.rng.random_ratio(1, 3) { format!(" if {}", self.condition(1)) } else { String::new() }
    }

    fn inside(&mut self, in_with: bool, depth: u32) -> String {
        let outer = (self.in_with, self.may_set, self.may_roll, self.names.clone());
        (self.in_with, self.may_set, self.may_roll) = (in_with, false, false);
        self.names.retain(|name| !in_with || name != "s");
        let lines = self.lines(depth);
        (self.in_with, self.may_set, self.may_roll, self.names) = outer;
        lines
    }

    fn with(&mut self) -> String {
        if self.rng.random_ratio(1, 4) { format!(" with {}", self.inside(true, 1)) } else { String::new() }
    }

    fn pick(&mut self, depth: u32) -> String {
        let (times, shares) = (self.count(0), self.rng.random_ratio(1, 3));
        let mut text = format!("pick {times} {} {{\n", if shares { "" } else { self.one_of(&["", "distinct"]) });
        for _ in 0..self.rng.random_range(1..4) {
            let draws = std::mem::take(&mut self.draws);
            let odds = if shares { format!("{} / 8", self.count(1)) } else { format!("weight {}", self.count(1)) };
            self.draws = draws;
            text += &format!("{odds}: {}{}\n", self.action(depth), self.guard());
        }
        if shares {
            text += &format!("rest: {}\n", self.action(depth));
        }
        text + "}"
    }

    fn action(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        if self.is_new(3) && !self.in_part {
            return self.new_action(depth);
        }
        if !self.shared.is_empty() && !self.in_with && self.rng.random_ratio(1, 4) {
            let table = *self.shared.choose(&mut self.rng).unwrap();
            let [first, second] = [(); 2].map(|()| {
                let depth = self.rng.random_range(0..2);
                self.number(depth)
            });
            return format!(
                "roll {table}({first}, {second}){}",
                self.one_of(&["", "", "", " with { size = 1 + item.grade }"])
            );
        }
        match self.rng.random_range(0..if depth == 0 { 4 } else { 12 }) {
            0..4 if self.in_with => format!("{} = {}", self.one_of(&["grade", "size"]), self.count(1)),
            0 if self.may_set => format!("set s = {}", self.count(1)),
            1 if self.may_roll => {
                format!("roll {}", self.one_of(&["inner", "inner", "plain", "plain with { size = 1 + item.grade }"]))
            }
            0..4 => {
                format!("{} x {}{}", self.one_of(&["i0", "i1", "i2", "i3", "i4", "i5"]), self.count(1), self.with())
            }
            4 => format!("repeat {} {}", self.count(0), self.lines(inner)),
            5 => format!("first {}", self.lines(inner)),
            6 | 7 => self.pick(inner),
            8 => format!("{{ if {} {} else {} }}", self.condition(1), self.lines(inner), self.lines(inner)),
            9 => {
                let (key, last) = (self.count(1), self.one_of(&["2..", "2..", "else", "else", "1..", "3.."]));
                format!("match {key} {{\n0: {}\n1: {}\n{last}: nothing\n}}", self.lines(inner), self.lines(inner))
            }
            10 if !self.in_with => format!("limit {} {}", self.count(0), self.inside(false, inner)),
            _ => self.lines(inner),
        }
    }

    fn new_action(&mut self, depth: u32) -> String {
        let (inner, draws) = (depth.saturating_sub(1), std::mem::take(&mut self.draws));
        let pick = format!("pick from #low where item.size <= {}", self.count(0).replace("item.", "i0."));
        self.draws = draws;
        match self.rng.random_range(0..if depth == 0 { 3 } else { 8 }) {
            0 if !self.in_with => format!("{{ {pick} or item == i2 }}"),
            1 if !self.in_with => format!("{{ let it = {pick}; it x it.size }}"),
            2 if self.may_set => "set owned = nothing".into(),
            0..3 if self.in_with => {
                self.in_part = true;
                let with = self.with();
                self.in_part = false;
                format!("{} x {}{with}", self.one_of(&["i0", "i1", "i5"]), self.count(0))
            }
            0..3 => self.one_of(&["i0", "i1", "i2"]).into(),
            3 | 4 if !self.in_with => {
                format!("{{ try {} {} else {} }}", self.count(0), self.lines(inner), self.lines(inner))
            }
            5 if self.may_set => format!("distinct in owned {}", self.lines(inner)),
            _ => format!("distinct {} {}", self.one_of(&["", "", "#low", "by item.grade"]), self.lines(inner)),
        }
    }

    /// A table with two parameters, which later ones may roll.
    fn shared_table(&mut self, name: &'static str) -> String {
        let outer = std::mem::replace(&mut self.names, ["a", "p", "p", "q", "q"].map(String::from).into());
        let lines = self.inside(false, 1);
        self.names = outer;
        self.shared.push(name);
        format!("table {name}(p, q) {lines}\n")
    }

    pub fn rules(seed: u64, forms: Forms) -> String {
        let mut generator = Self { forms, draws: true, ..Self::without_draws(seed) };
        generator.names.push("s".into());
        let require = generator.one_of(&["", "", "require a <= b", "require a != 0 or b > 1"]);
        let (inner, plain) = (generator.lines(1), generator.inside(false, 0));
        let shared = ["lower", "upper"].into_iter().filter(|_| forms > Forms::Core);
        let shared: String = shared.map(|name| generator.shared_table(name)).collect();
        let set = if forms == Forms::Collections { "state owned: set of #kept" } else { "" };
        generator.may_roll = true;
        format!(
            "input a: -1..3; input b: 0..2; state s: 0..3 = 0; {require}
            property grade: 0..3 = 0; property size: 0..3
            tag #low, #kept; {set}
            item i0 #low #kept {{ size = 1 }}; item i1 #low #kept {{ size = 2; grade = 3 }}; item i2 #low {{ size = 0 }}
            item i3, i4, i5
            {shared}private table inner {inner}\nprivate table plain {plain}\ntable t {}",
            generator.lines(2)
        )
    }
}
