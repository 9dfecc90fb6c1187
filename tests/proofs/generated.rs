//! Small rules made at random, on which the prover must say exactly what brute force does.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{brute_force, proved};

/// `PROOF_ROUNDS=100` runs a hundred times as many cases.
pub fn rounds(usual: u64) -> u64 {
    usual * std::env::var("PROOF_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}

pub struct Generator {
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
        Self { rng, names, draws: false, in_with: false, may_set: true, may_roll: false }
    }

    fn one_of(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.rng).unwrap()
    }

    pub fn number(&mut self, depth: u32) -> String {
        if depth == 0 {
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

    fn rules(seed: u64) -> String {
        let mut generator = Self { draws: true, ..Self::without_draws(seed) };
        generator.names.push("s".into());
        let require = generator.one_of(&["", "", "require a <= b", "require a != 0 or b > 1"]);
        let (inner, plain) = (generator.lines(1), generator.inside(false, 0));
        generator.may_roll = true;
        format!(
            "input a: -1..3; input b: 0..2; state s: 0..3 = 0; {require}
            property grade: 0..3 = 0; property size: 0..3
            item i0 {{ size = 1 }}; item i1 {{ size = 2; grade = 3 }}; item i2 {{ size = 0 }}; item i3, i4, i5
            private table inner {inner}\nprivate table plain {plain}\ntable t {}",
            generator.lines(2)
        )
    }
}

#[test]
fn the_prover_agrees_with_brute_force() {
    let (mut sound, mut unsound) = (0, 0);
    for seed in 0..rounds(50) {
        let rules = Generator::rules(seed);
        let analysis = proved(&rules);
        let context = || format!("seed {seed}\n{rules}\n{}", analysis.messages());
        assert!(!analysis.model.damaged && analysis.model.tables.iter().all(|table| !table.damaged), "{}", context());
        let table = analysis.model.table_named("t").unwrap();
        let truth = brute_force::explore(&analysis.model, table);
        let reported: BTreeSet<_> = analysis.diagnostics.iter().map(|diagnostic| diagnostic.code.name).collect();
        assert!(!reported.contains("cannot-prove"), "{}", context());
        assert_eq!(analysis.has_errors(), !truth.failures.is_empty(), "{:?} {}", truth.failures, context());
        if analysis.has_errors() {
            assert!(!reported.is_disjoint(&truth.failures), "{:?} {}", truth.failures, context());
            unsound += 1;
            continue;
        }
        sound += 1;
        assert_eq!(analysis.proofs.tables[table.index()].drops, Vec::from_iter(truth.drops), "{}", context());
        // Of the lines that some roll comes to, exactly those that never pass are warned of.
        let warned: Vec<_> =
            analysis.diagnostics.iter().filter(|found| found.title.ends_with("reach this line")).collect();
        for line in &truth.met {
            let own_place = |span| span == *line || truth.conditions.contains(&(*line, span));
            let is_warned = warned.iter().any(|warning| own_place(warning.primary.span));
            assert_eq!(is_warned, !truth.run.contains(line), "{} in {}", analysis.files.text(*line), context());
        }
    }
    assert!(sound > 10 && unsound > 10, "{sound} sound, {unsound} not");
}
