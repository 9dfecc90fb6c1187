//! Handles to public tables.

use crate::error::refuse;
use crate::format::View;
use crate::format::records::{LABEL_OF_TABLE, TableRecord};
use crate::machine::{Needs, Shortcut, Start};
use crate::{Error, Rules};

/// A public table. Look it up once and keep it; other rules refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub(crate) fingerprint: u64,
    position: u32,
    pub(crate) needs: Needs,
    pub(crate) start: Start,
    pub(crate) shortcut: Shortcut,
}

impl Table {
    fn new(view: View, position: usize, record: TableRecord) -> Option<Self> {
        let facts = view.facts(record)?;
        let start = Start::new(view.bytes, facts);
        let shortcut = start.is_straight.then(|| Shortcut::at(view.bytes, facts)).flatten().unwrap_or_default();
        let (fingerprint, position) = (view.layout.fingerprint, position as u32);
        Some(Self { fingerprint, position, needs: Needs::new(facts), start, shortcut })
    }

    pub(crate) fn at(view: View, position: usize) -> Option<Self> {
        Self::new(view, position, view.tables().get(position)?)
    }

    /// Its position in [`Rules::tables`].
    pub fn position(self) -> usize {
        self.position as usize
    }

    /// No roll gives more drops than this.
    #[inline]
    pub fn most_drops(self) -> usize {
        self.needs.drops()
    }

    /// No roll gives more properties and parts than this, over all its drops.
    #[inline]
    pub fn most_properties(self) -> usize {
        self.needs.properties()
    }

    /// Whether a roll needs a [`State`](crate::State).
    #[inline]
    pub fn uses_state(self) -> bool {
        self.needs.state()
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// The public table of that name, which is written in NFC and without backticks.
    pub fn table(&self, name: &str) -> Result<Table, Error> {
        let view = self.view();
        let found = view.tables().search(|table| view.compare_name(table.name, name));
        found.and_then(|(position, record)| Table::new(view, position, record)).ok_or(Error::UnknownTable)
    }

    /// The table at a position in [`Rules::tables`].
    pub fn table_at(&self, position: usize) -> Option<Table> {
        Table::at(self.view(), position)
    }

    /// Every public table.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        (0..self.view().tables().count()).filter_map(|position| self.table_at(position))
    }

    /// A table's name, unless names are stripped or it belongs to other rules.
    pub fn table_name(&self, table: Table) -> Option<&str> {
        self.check(table.fingerprint).ok()?;
        self.view().name(self.view().tables().get(table.position())?.name)
    }

    /// A table's label, if it has one here.
    pub fn table_label(&self, table: Table) -> Option<&str> {
        self.check(table.fingerprint).ok()?;
        self.view().label(table.position | LABEL_OF_TABLE)
    }

    #[inline(always)]
    pub(crate) fn check(&self, fingerprint: u64) -> Result<(), Error> {
        if fingerprint == self.layout.fingerprint { Ok(()) } else { refuse(Error::OtherRules) }
    }
}
