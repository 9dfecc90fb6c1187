//! Finds what two versions of the rules have in common.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::outline::Outline;
use crate::config::Config;
use crate::model::{Model, PropertyId, TableId};
use crate::parallel;
use crate::prove::{Moves, reach};
use crate::source::{Files, Span};
use crate::syntax::Change;

/// Tells a table from the others: shared ones may have one name, and are then counted.
type Name = (Arc<str>, bool, u32);

pub(super) struct Version {
    files: Vec<(String, u32, Arc<str>)>,
    settings: String,
    declarations: Outline,
    names: Vec<Name>,
    tables: Vec<Outline>,
    pub assertions: Vec<Outline>,
    /// Those that some `with` sets, which decides what an assertion's `where` may match.
    pub rolled: BTreeSet<PropertyId>,
}

/// What an earlier version has become.
pub(super) struct Kinship {
    /// By file. None where the text is the same.
    changes: Vec<Option<Change>>,
    /// For each earlier table, the one that is now the same in all that it reaches.
    pub tables: Vec<Option<TableId>>,
}

impl Version {
    pub(super) fn of(files: &Files, model: &Model, config: &Config) -> Self {
        let mut counts = FxHashMap::default();
        let names = model.tables.iter().map(|table| {
            let count =
                table.is_shared().then(|| counts.entry(&table.about.name).and_modify(|it| *it += 1).or_insert(0));
            (table.about.name.clone(), table.is_shared(), count.map_or(0, |count| *count))
        });
        Self {
            files: files.iter().map(|(_, file)| (file.path.clone(), file.layer, file.text.clone())).collect(),
            settings: format!("{config:?}"),
            declarations: Outline::of_declarations(model),
            names: names.collect(),
            tables: parallel::map(&model.tables, Outline::of_table),
            assertions: model.assertions.iter().map(Outline::of_assertion).collect(),
            rolled: model.tables.iter().flat_map(|table| &table.reads.sets_properties).copied().collect(),
        }
    }

    /// None if they differ in what any table may depend on. `model` is this version's.
    pub(super) fn kinship(&self, model: &Model, earlier: &Self) -> Option<Kinship> {
        let files = || earlier.files.iter().zip(&self.files);
        let has_same_files =
            earlier.files.len() == self.files.len() && files().all(|(a, b)| (&a.0, a.1) == (&b.0, b.1));
        if !has_same_files || earlier.settings != self.settings || earlier.declarations.bytes != self.declarations.bytes
        {
            return None;
        }
        let changes = files().map(|((.., old), (.., new))| (old != new).then(|| Change::between(old, new))).collect();
        let mut kinship = Kinship { changes, tables: vec![None; earlier.tables.len()] };
        let positions: FxHashMap<_, _> = earlier.names.iter().zip(0..).collect();
        for id in reach(model, &Vec::from_iter(model.tables().map(|(id, _)| id))) {
            let Some(&position) = positions.get(&self.names[id.index()]) else { continue };
            let (old, new): (&Outline, _) = (&earlier.tables[position], &self.tables[id.index()]);
            let rolls_same =
                old.tables.iter().map(|table| kinship.table(*table)).eq(new.tables.iter().copied().map(Some));
            kinship.tables[position] = (rolls_same && kinship.is_same(old, new)).then_some(id);
        }
        Some(kinship)
    }
}

impl Kinship {
    /// Apart from the tables that they name.
    pub(super) fn is_same(&self, old: &Outline, new: &Outline) -> bool {
        old.bytes == new.bytes && old.spans.iter().map(|span| self.span(*span)).eq(new.spans.iter().copied().map(Some))
    }
}

impl Moves for Kinship {
    fn table(&self, old: TableId) -> Option<TableId> {
        self.tables[old.index()]
    }

    fn span(&self, old: Span) -> Option<Span> {
        self.changes.get(old.file.0 as usize)?.map_or(Some(old), |change| change.moved(old))
    }
}
