//! From the game's tables to lines that roll the same.

mod pool;
mod stack;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::id::Id;
use super::loot::{Effect, Function, LootTable};
use super::pack::{Data, Kind};
use super::rules::{self, Action, Condition, Line, Name, Names, Table, Value};
use crate::import::problem::{Parsed, Problem};

/// The parts written for one table and the copies that it needs.
const PARTS: usize = 2_000_000;
/// Blocks inside one another, leaving room under the language's limit for parentheses.
const DEPTH: usize = 32;

/// Private copies of tables that are rolled with further functions.
#[derive(Default)]
pub(super) struct Copies {
    names: HashMap<(Id, Vec<Function>), Id>,
    taken: HashSet<Id>,
    pub tables: HashMap<Id, Table>,
}

pub(super) struct Lowering<'a> {
    pub data: &'a Data,
    pub sources: &'a HashMap<Id, LootTable>,
    pub names: &'a mut Names,
    pub copies: &'a mut Copies,
    pub notes: &'a mut BTreeSet<String>,
    /// The public table that is being written, and its file.
    pub owner: (&'a Id, &'a str),
    pub parts: usize,
    /// How many `let`s of each kind the table has so far.
    pub lets: HashMap<&'static str, usize>,
}

impl Lowering<'_> {
    /// A table's lines, with `after` applied to each drop once its own functions have run.
    pub(super) fn lines(&mut self, table: &Id, after: &[Function]) -> Parsed<Vec<Line>> {
        let outer_lets = std::mem::take(&mut self.lets);
        let lines = rules::tidy(self.pools(&self.sources[table], after)?);
        self.lets = outer_lets;
        if depth(&lines) > DEPTH {
            return Err(self.problem(format!("written out, the table nests more than {DEPTH} deep")));
        }
        Ok(lines)
    }

    fn pools(&mut self, table: &LootTable, after: &[Function]) -> Parsed<Vec<Line>> {
        let after = self.chain(&table.functions, after)?;
        table.pools.iter().map(|pool| self.pool(pool, &after)).collect()
    }

    fn chain(&mut self, first: &[Function], then: &[Function]) -> Parsed<Vec<Function>> {
        self.spend(first.len() + then.len())?;
        Ok([first, then].concat())
    }

    fn roll(&mut self, table: &Id, after: Vec<Function>) -> Parsed<Action> {
        if after.is_empty() {
            return Ok(Action::Roll(table.clone()));
        }
        let key = (table.clone(), after);
        if let Some(copy) = self.copies.names.get(&key) {
            return Ok(Action::Roll(copy.clone()));
        }
        let lines = self.lines(table, &key.1)?;
        let id = self.copy_name(table, &key.1)?;
        let copy = Some(format!("`{table}` with the functions that `{}` applies to it.", self.owner.0));
        self.copies.tables.insert(id.clone(), Table { id: id.clone(), copy, lines, left_out: BTreeSet::new() });
        self.copies.names.insert(key, id.clone());
        Ok(Action::Roll(id))
    }

    fn copy_name(&mut self, table: &Id, functions: &[Function]) -> Parsed<Id> {
        let owner: String = self.owner.0.last_segment().chars().take(40).collect();
        let wanted = match functions {
            [only] if matches!(*only.effect, Effect::Smelt(_)) => format!("{}_smelted", table.path()),
            _ => format!("{}_for_{owner}", table.path()),
        };
        let mut id = table.with_path(&wanted);
        let mut number = 1;
        while self.data.get(Kind::LootTable, &id).is_some() || !self.copies.taken.insert(id.clone()) {
            self.spend(1)?;
            number += 1;
            id = table.with_path(&format!("{wanted}_{number}"));
        }
        Ok(id)
    }

    fn local(&mut self, kind: &'static str) -> Name {
        let number = self.lets.entry(kind).or_default();
        *number += 1;
        self.names.claim(kind, &format!("let {number}"))
    }

    /// A condition that can be mentioned twice: if it draws, a `let` in `lets` holds the draw.
    fn settled(&mut self, condition: &Condition, lets: &mut Vec<Line>) -> Condition {
        let (drawn, fixed): (Vec<_>, Vec<_>) = condition.conjuncts().iter().cloned().partition(Condition::draws);
        if drawn.is_empty() {
            return condition.clone();
        }
        let name = self.local("passes");
        lets.push(Line::always(Action::Let(name.clone(), Value::Truth(Condition::all(drawn)))));
        Condition::all(fixed).and(&Condition::Local(name))
    }

    fn spend(&mut self, parts: usize) -> Parsed<()> {
        self.parts += parts;
        if self.parts > PARTS {
            return Err(self.problem(format!("the table is too large: written out, it has over {PARTS} parts")));
        }
        Ok(())
    }

    fn problem(&self, message: String) -> Problem {
        Problem::new(self.owner.1, message)
    }
}

fn depth(lines: &[Line]) -> usize {
    lines.iter().map(|line| 1 + depth(line.action.lines())).max().unwrap_or(0)
}
