//! What a question is about, whatever table it is asked of.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use crate::model::{Expr, ItemId, Reads, StateId};
use crate::odds::{Counted, Selection, Split};
use crate::source::Span;

/// An expression that is equal only to itself.
#[derive(Clone, Debug)]
pub(crate) struct ByAddress(pub Expr);

impl PartialEq for ByAddress {
    fn eq(&self, other: &Self) -> bool {
        self.0.address() == other.0.address()
    }
}

impl Eq for ByAddress {}

impl Hash for ByAddress {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.address().hash(state);
    }
}

/// A [`Selection`] that can be a key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    /// Sorted. None is every item.
    pub items: Option<Vec<ItemId>>,
    pub counted: Counted,
    pub filter: Option<ByAddress>,
    pub weight: Option<ByAddress>,
}

impl Term {
    pub(crate) fn has(&self, item: ItemId, part: bool) -> bool {
        self.counted != if part { Counted::Drops } else { Counted::Parts }
            && self.items.as_ref().is_none_or(|items| items.binary_search(&item).is_ok())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Focus {
    pub terms: Vec<Term>,
    pub split: Split,
    pub opened: bool,
    /// The state whose values after the roll are asked for.
    pub states: BTreeSet<StateId>,
    /// Another roll follows, so whatever state the drops depend on is followed to the end.
    pub carrying: bool,
    /// Sorted items, and how many of each are wanted. The state counts them.
    pub collected: Vec<(Vec<ItemId>, u32)>,
    /// Every count matters, and not just their chance, mean and ends.
    pub every_count: bool,
    /// The pattern of an arm to take whatever the value.
    pub forced: Option<Span>,
    /// Further expressions on the state before the roll, which may tell items apart.
    pub conditions: Vec<ByAddress>,
}

impl Focus {
    pub(crate) fn new(selections: &[Selection], split: Split) -> Self {
        let term = |selection: &Selection| Term {
            items: selection.items.clone(),
            counted: selection.counted,
            filter: selection.filter.clone().map(ByAddress),
            weight: selection.weight.clone().map(ByAddress),
        };
        let opened = selections.iter().any(|selection| selection.opened);
        Self { terms: selections.iter().map(term).collect(), split, opened, ..Self::default() }
    }

    /// What is evaluated on each drop.
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.terms.iter().flat_map(|term| term.filter.iter().chain(&term.weight)).map(|expr| &expr.0)
    }

    pub(crate) fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        self.exprs().for_each(|expr| reads.add_expr(expr));
        reads
    }

    pub(crate) fn counts_parts(&self) -> bool {
        self.terms.iter().any(|term| term.counted != Counted::Drops)
    }

    /// Whether items have to be sorted into kinds even if the table remembers none.
    pub(crate) fn needs_kinds(&self) -> bool {
        !self.collected.is_empty() || self.conditions.iter().any(|expr| !Reads::of_expr(&expr.0).sets.is_empty())
    }

    /// The most of an item that is worth collecting.
    pub(crate) fn wanted(&self, item: ItemId) -> u32 {
        let terms = self.collected.iter().filter(|(items, _)| items.binary_search(&item).is_ok());
        terms.map(|(_, count)| *count).max().unwrap_or(0)
    }
}
