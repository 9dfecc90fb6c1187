//! Which drops a question is about, and how it tells them apart.

use super::walk::opened_tables;
use crate::model::{Expr, ItemId, ItemSet, Model, PropertyId, Reads, TableId};
use crate::source::Span;

/// Which drops count, and as how much. The default is every drop, by its count.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Sorted. None is every item.
    pub items: Option<Vec<ItemId>>,
    /// A `where`: it reads the drop, and the inputs and state that the roll starts with.
    pub filter: Option<Expr>,
    /// Multiplies each count, and reads the same.
    pub weight: Option<Expr>,
    pub counted: Counted,
    /// Each container is replaced by its contents. They are opened after the roll, in the order that they dropped.
    pub opened: bool,
}

/// Whether an item counts as a drop of its own, as a part of another, or either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Counted {
    #[default]
    Drops,
    Parts,
    Both,
}

impl Selection {
    pub fn item(item: ItemId) -> Self {
        Self { items: Some(vec![item]), counted: Counted::Both, ..Self::default() }
    }

    pub fn of_set(set: &ItemSet) -> Self {
        let counted = if set.parts { Counted::Both } else { Counted::Drops };
        Self { items: Some(set.items.clone()), filter: set.filter.clone(), counted, ..Self::default() }
    }

    /// What its filter and its weight read.
    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        self.filter.iter().chain(&self.weight).for_each(|expr| reads.add_expr(expr));
        reads
    }

    /// The same, with what a table reads and sets, and the containers that are opened after it.
    pub fn reads_from(&self, model: &Model, table: TableId) -> Reads {
        let mut reads = self.reads();
        let tables = if self.opened { opened_tables(model, table) } else { vec![table] };
        tables.into_iter().for_each(|table| reads.include(&model[table].reads));
        reads
    }
}

/// What each drop remembers of where it comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Routes {
    #[default]
    None,
    OwnLine,
    Whole,
}

/// How drops are told apart. The default takes them all together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Split {
    pub items: bool,
    pub property: Option<PropertyId>,
    pub routes: Routes,
}

impl Split {
    pub const ITEMS: Self = Self { items: true, property: None, routes: Routes::None };
}

/// The drops that a [`Split`] takes together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kind {
    pub item: Option<ItemId>,
    /// The property's value, as rolled or else as declared. None if the drop has none.
    pub value: Option<i64>,
    /// The `roll`s that lead to the drop, outermost first, then its own line.
    pub route: Vec<Span>,
}
