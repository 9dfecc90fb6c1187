//! The things that the rules declare.

use std::sync::Arc;

use super::{EnumId, Expr, ItemId, PropertyId, TableId, TagId};
use crate::source::Span;

/// What every named declaration has.
#[derive(Clone, Debug)]
pub struct About {
    pub name: Arc<str>,
    pub label: Option<String>,
    pub doc: Option<String>,
    /// Where the name is declared. None for what is built in.
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Bool,
    Number(NumberKind),
    Enum(EnumId),
    Item,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NumberKind {
    Plain,
    Fraction,
    Percentage,
}

/// The values of a property, input or state variable: the whole numbers `least..=most`.
/// A `bool` is 0 to 1 and an enum runs over its variants' positions. Neither end is `i64::MIN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Domain {
    pub ty: Type,
    pub least: i64,
    pub most: i64,
}

impl Domain {
    pub fn contains(self, value: i64) -> bool {
        (self.least..=self.most).contains(&value)
    }

    /// How many values it has.
    pub fn size(self) -> u64 {
        self.most.abs_diff(self.least) + 1
    }
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub about: About,
    /// In the order written; never empty where a domain uses it.
    pub variants: Vec<Variant>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub about: About,
    /// The number that the engine sees.
    pub id: u32,
}

#[derive(Clone, Debug)]
pub struct Tag {
    pub about: About,
}

#[derive(Clone, Debug)]
pub struct Property {
    pub about: About,
    pub domain: Domain,
    pub default: Option<i64>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub about: About,
    /// The number that the engine sees.
    pub id: u32,
    pub active: bool,
    /// Sorted.
    pub tags: Vec<TagId>,
    /// The values that the item declares, sorted by property, without `id` and `active`.
    pub properties: Vec<(PropertyId, i64)>,
    /// Its texts, by position in [`Model::text_properties`](super::Model::text_properties), sorted, with defaults filled in.
    pub texts: Vec<(u32, Arc<str>)>,
    /// The public table that the engine rolls when one of it is opened. No chain of these comes back to the item.
    pub opens: Option<TableId>,
}

/// An input or a state variable.
#[derive(Clone, Debug)]
pub struct Slot {
    pub about: About,
    pub domain: Domain,
    /// For state this is the initial value, and is always there.
    pub default: Option<i64>,
}

/// A state variable that holds items. It starts empty.
#[derive(Clone, Debug)]
pub struct Set {
    pub about: About,
    /// What it can hold, sorted, inactive items included.
    pub members: Vec<ItemId>,
}

impl Set {
    /// The item's position among the members.
    pub fn position(&self, item: ItemId) -> Option<usize> {
        self.members.binary_search(&item).ok()
    }
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Arc<str>,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Require {
    /// Reads inputs only, and draws nothing.
    pub condition: Expr,
    /// As written, on one line, for the runtime to quote.
    pub text: String,
}
