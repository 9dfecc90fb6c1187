//! From a loot table's JSON, in any version's spelling, to a [`LootTable`].

mod condition;
mod enchantment;
mod entity;
mod function;
mod number;
mod predicate;
mod table;

use std::collections::BTreeSet;

use super::id::Id;
use super::json::Node;
use super::loot::LootTable;
use super::pack::{self, Data, File, Kind};
use super::rules::{Condition, Domain, Names, Test};
use super::version::Version;
use crate::import::problem::{Parsed, Problem};

/// Entries, conditions, functions and numbers inside one another, references included.
const DEPTH: usize = 24;
/// The same, counted for one table. References can multiply them.
const PARTS: usize = 500_000;

/// How wide the inputs are.
#[derive(Clone, Copy)]
pub(super) struct Widths {
    pub level: i64,
    pub luck: i64,
}

/// What was noticed while a table was read.
#[derive(Default)]
pub(super) struct Findings {
    /// The tables that it rolls, each with the complaint to make if there is no such table.
    pub rolls: Vec<(Id, Problem)>,
    pub left_out: BTreeSet<Id>,
    pub notes: BTreeSet<String>,
    pub parts: usize,
}

pub(super) struct Reader<'a> {
    data: &'a Data,
    names: &'a mut Names,
    widths: Widths,
    /// The block that is breaking, if the table's name settles that.
    block: Option<Id>,
    /// The table's `type`, which says what the game passes to it.
    context: Option<Id>,
    version: Version,
    /// The predicates and item modifiers that are being read.
    references: Vec<(Kind, Id)>,
    depth: usize,
    findings: Findings,
}

impl<'a> Reader<'a> {
    pub(super) fn new(data: &'a Data, names: &'a mut Names, widths: Widths, block: Option<Id>) -> Self {
        let findings = Findings::default();
        Self {
            data,
            names,
            widths,
            block,
            context: None,
            version: Version::default(),
            references: Vec::new(),
            depth: 0,
            findings,
        }
    }

    pub(super) fn read(mut self, file: &File) -> (Parsed<LootTable>, Findings) {
        let table = file.root().and_then(|root| {
            self.version = file.version;
            self.context = root.get("type").map(|kind| kind.id()).transpose()?;
            self.table(&root)
        });
        let blamed = |problem: Problem| match problem.help {
            None if file.version.is_unknown() => problem.help(format!("the table is in {}", file.version.as_unknown())),
            _ => problem,
        };
        (table.map_err(blamed), self.findings)
    }

    fn context_is(&self, kinds: &[&str]) -> bool {
        self.context.as_ref().is_some_and(|context| kinds.contains(&context.as_str()))
    }

    fn note(&mut self, note: String) {
        self.findings.notes.insert(note);
    }

    fn flag(&mut self, name: &str, doc: impl Into<String>) -> Condition {
        Condition::Input(self.names.input(name, Domain::Flag, doc), Test::Set)
    }

    /// Runs `read` one level down.
    fn inside<T>(&mut self, node: &Node, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.findings.parts += 1;
        if self.depth >= DEPTH {
            return Err(node.problem(format!("this is nested more than {DEPTH} deep")));
        }
        if self.findings.parts > PARTS {
            return Err(
                node.problem(format!("the table is too large: with all it refers to, it has over {PARTS} parts"))
            );
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// Reads the predicate or item modifier that `name` refers to, an element at a time.
    fn referred<T>(&mut self, kind: Kind, name: &Node, read: fn(&mut Self, &Node) -> Parsed<T>) -> Parsed<Vec<T>> {
        let what = if kind == Kind::Predicate { "predicate" } else { "item modifier" };
        let key = (kind, name.id()?);
        if let Some(start) = self.references.iter().position(|other| *other == key) {
            let path: Vec<_> = self.references[start..].iter().chain([&key]).map(|(_, id)| id.as_str()).collect();
            return Err(name.problem(format!("these {what}s refer to one another in a cycle: {}", path.join(" → "))));
        }
        let file = self.data.get(kind, &key.1).ok_or_else(|| pack::missing(name, what, &key.1))?;
        self.references.push(key);
        let parts = file.root()?.one_or_many().iter().map(|part| read(self, part)).collect();
        self.references.pop();
        parts
    }
}
