//! Converts every table after those that it rolls, so that a failure is blamed on its cause alone.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::Value;

use super::id::Id;
use super::loot::LootTable;
use super::lower::{Copies, Lowering};
use super::pack::{Data, File, Kind};
use super::read::{Findings, Reader, Widths};
use super::rules::{Action, Names, Table};
use crate::import::problem::{Parsed, Problem};

/// Tables that roll one another, in a chain.
const CHAIN: usize = 24;
/// The parts read and written for all tables.
const PARTS: usize = 10_000_000;

pub(super) enum Skip {
    Broken(Problem),
    Rolls(Id),
}

#[derive(Default)]
pub(super) struct Conversion {
    /// Private copies too, in order of name.
    pub tables: BTreeMap<Id, Table>,
    pub skipped: BTreeMap<Id, Skip>,
    /// Each note, and the tables that it is about.
    pub notes: BTreeMap<String, BTreeSet<Id>>,
    pub names: Names,
}

struct Converter<'a> {
    data: &'a Data,
    widths: Widths,
    /// The tables that other tables roll.
    nested: HashSet<Id>,
    sources: HashMap<Id, LootTable>,
    /// The longest chain of tables that starts at each one.
    heights: HashMap<Id, usize>,
    /// The tables that are waiting for the one in hand, outermost first, and the same as a set.
    path: (Vec<Id>, HashSet<Id>),
    copies: Copies,
    parts: usize,
    done: Conversion,
}

pub(super) fn convert(data: &Data, widths: Widths) -> Parsed<Conversion> {
    let mut nested = HashSet::new();
    for (_, file) in data.all(Kind::LootTable) {
        file.root().iter().for_each(|root| find_nested(root.value, &mut nested));
    }
    let mut converter = Converter {
        data,
        widths,
        nested,
        sources: HashMap::new(),
        heights: HashMap::new(),
        path: Default::default(),
        copies: Copies::default(),
        parts: 0,
        done: Conversion::default(),
    };
    for (id, file) in data.all(Kind::LootTable) {
        converter.visit(id, file);
        if converter.parts > PARTS {
            return Err(Problem::new(
                &file.place,
                format!("the packs are too large: by this table they have over {PARTS} parts"),
            ));
        }
    }
    Ok(converter.finish())
}

fn find_nested(value: &Value, nested: &mut HashSet<Id>) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|element| find_nested(element, nested)),
        Value::Object(fields) => {
            let id = |key| fields.get(key).and_then(Value::as_str).and_then(Id::parse);
            if fields.get("type").and_then(Value::as_str).is_some_and(|kind| kind.ends_with("loot_table")) {
                nested.extend(id("value").or_else(|| id("name")));
            }
            fields.values().for_each(|field| find_nested(field, nested));
        }
        _ => {}
    }
}

impl Converter<'_> {
    fn visit(&mut self, id: &Id, file: &File) {
        if self.done.tables.contains_key(id) || self.done.skipped.contains_key(id) {
            return;
        }
        self.path.0.push(id.clone());
        self.path.1.insert(id.clone());
        if let Err(skip) = self.table(id, file) {
            self.done.skipped.insert(id.clone(), skip);
        }
        self.path.0.pop();
        self.path.1.remove(id);
    }

    fn table(&mut self, id: &Id, file: &File) -> Result<(), Skip> {
        if self.parts > PARTS || self.path.0.len() > 100 * CHAIN {
            return Err(too_deep(file));
        }
        // A table that another one rolls may be asked about any block.
        let block = id.own_block().filter(|_| !self.nested.contains(id));
        let (source, mut findings) = Reader::new(self.data, &mut self.done.names, self.widths, block).read(file);
        self.parts += findings.parts;
        self.sources.insert(id.clone(), source.map_err(Skip::Broken)?);
        let height = 1 + self.visit_rolled(&findings)?;
        if height > CHAIN {
            return Err(too_deep(file));
        }
        let mut lowering = Lowering {
            data: self.data,
            sources: &self.sources,
            names: &mut self.done.names,
            copies: &mut self.copies,
            notes: &mut findings.notes,
            owner: (id, &file.place),
            parts: 0,
            lets: HashMap::new(),
        };
        let lines = lowering.lines(id, &[]);
        self.parts += lowering.parts;
        let table =
            Table { id: id.clone(), copy: None, lines: lines.map_err(Skip::Broken)?, left_out: findings.left_out };
        let left_out = table.left_out.iter().map(|function| format!("what `{function}` adds to a drop is left out"));
        for note in findings.notes.into_iter().chain(left_out) {
            self.done.notes.entry(note).or_default().insert(id.clone());
        }
        self.heights.insert(id.clone(), height);
        self.done.tables.insert(id.clone(), table);
        Ok(())
    }

    /// Converts the tables that one rolls, and gives the greatest of their heights.
    fn visit_rolled(&mut self, findings: &Findings) -> Result<usize, Skip> {
        for (rolled, if_missing) in &findings.rolls {
            let file = self.data.get(Kind::LootTable, rolled).ok_or_else(|| Skip::Broken(if_missing.clone()))?;
            if self.path.1.contains(rolled) {
                let cycle = self.path.0.iter().skip_while(|&id| id != rolled).chain([rolled]);
                let cycle: Vec<_> = cycle.map(Id::as_str).collect();
                let message = format!("these tables roll one another in a cycle: {}", cycle.join(" → "));
                return Err(Skip::Broken(Problem::new(&if_missing.place, message)));
            }
            self.visit(rolled, file);
        }
        let height =
            |(rolled, _): &(Id, Problem)| self.heights.get(rolled).copied().ok_or_else(|| Skip::Rolls(rolled.clone()));
        findings.rolls.iter().try_fold(0, |highest, rolled| Ok(height(rolled)?.max(highest)))
    }

    /// Keeps only the copies that a finished table rolls.
    fn finish(mut self) -> Conversion {
        let mut wanted: Vec<_> = self.done.tables.values().flat_map(rolled).collect();
        while let Some(id) = wanted.pop() {
            if let Some(copy) = self.copies.tables.remove(&id) {
                wanted.extend(rolled(&copy));
                self.done.tables.insert(id, copy);
            }
        }
        self.done
    }
}

fn too_deep(file: &File) -> Skip {
    Skip::Broken(Problem::new(
        &file.place,
        format!("this table is in a chain of more than {CHAIN} that roll one another"),
    ))
}

fn rolled(table: &Table) -> Vec<Id> {
    let mut ids = Vec::new();
    table.each_action(|action| {
        if let Action::Roll(id) = action {
            ids.push(id.clone());
        }
    });
    ids
}

impl Skip {
    pub(super) fn into_problem(self) -> Option<Problem> {
        match self {
            Self::Broken(problem) => Some(problem),
            Self::Rolls(_) => None,
        }
    }
}
