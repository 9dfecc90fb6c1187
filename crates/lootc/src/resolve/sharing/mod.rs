//! Resolves a table with parameters, or a large `pick from`, once for all its uses.
//!
//! Whether something is shared depends on it alone, and not on how often it is used, so that an
//! edit to one table leaves the dice of the others as they were.

pub(super) mod fingerprint;
mod instances;
mod picks;

use rustc_hash::FxHashMap;

use super::Resolver;
use super::extent::Extent;
use crate::config::Sharing;
use crate::model::{About, Lines, LocalId, Reads, Table, TableId, TableOrigin, Variable};

/// The tables that have been shared so far.
#[derive(Default)]
pub(super) struct Shared {
    sharing: Sharing,
    instances: FxHashMap<instances::Signature, instances::Instance>,
    /// By text and fingerprint.
    picks: FxHashMap<String, TableId>,
}

impl Shared {
    pub(super) fn new(sharing: Sharing) -> Self {
        Self { sharing, ..Self::default() }
    }
}

impl Resolver<'_> {
    /// A private table that is not in the model yet.
    fn shared_table(
        &self,
        about: About,
        origin: TableOrigin,
        parameters: Vec<LocalId>,
        body: Lines,
    ) -> (Table, Extent) {
        let extent = Extent::of(&body, &self.extents);
        let mut reads = Reads::of_lines(&self.model, &body);
        for parameter in &parameters {
            reads.variables.remove(&Variable::Local(*parameter));
        }
        let table =
            Table { about, origin, public: false, tags: Vec::new(), parameters, body, reads, damaged: extent.damaged };
        (table, extent)
    }

    fn add_table(&mut self, (table, extent): (Table, Extent)) -> TableId {
        self.model.tables.push(table);
        self.extents.push(extent);
        TableId(self.model.tables.len() as u32 - 1)
    }

    /// Takes back the tables that were shared for lines that are thrown away.
    fn keep_tables(&mut self, count: usize) {
        if self.model.tables.len() > count {
            self.model.tables.truncate(count);
            self.extents.truncate(count);
            self.shared.picks.retain(|_, table| table.index() < count);
            self.shared.instances.retain(|_, instance| instance.table().is_none_or(|table| table.index() < count));
        }
    }
}
