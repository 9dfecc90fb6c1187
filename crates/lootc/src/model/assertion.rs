//! What the rules claim about their own odds.

use super::{Comparison, Expr, Goal, ItemId, Measure, TableId, WaitStatistic};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Assertion {
    pub name: Option<String>,
    pub claim: Claim,
    /// Reads inputs and state, or inputs alone for `long_run` and `rolls for`.
    pub when: Option<Expr>,
    pub span: Span,
}

/// No expression in a claim draws.
#[derive(Clone, Debug)]
pub enum Claim {
    Never {
        items: ItemSet,
        tables: TableSet,
    },
    Always {
        items: ItemSet,
        tables: TableSet,
    },
    /// Written without `from`, it has every public table.
    Obtainable {
        items: ItemSet,
        tables: TableSet,
    },
    Measure {
        long_run: bool,
        measure: Measure,
        items: ItemSet,
        /// Reads the drop, as `where` does.
        weight: Option<Expr>,
        tables: TableSet,
        /// All must hold: `in a..b` is two.
        expected: Vec<(Comparison, Expr)>,
    },
    /// `rolls for`, of each table in turn, from the initial state. A wait that may never end is above any number.
    Wait {
        statistic: WaitStatistic,
        goal: Goal,
        tables: TableSet,
        /// All must hold. They read no state.
        expected: Vec<(Comparison, Expr)>,
    },
    That(Expr),
}

#[derive(Clone, Debug)]
pub struct ItemSet {
    /// The named item, those with the tag, or all; sorted, and before `where`.
    pub items: Vec<ItemId>,
    /// The `where`, which reads the drop through `DropItem` and `DropProperty`.
    pub filter: Option<Expr>,
    /// Parts count like drops, each once whatever its drop's count. False for a bare `items`.
    pub parts: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct TableSet {
    /// Public tables, sorted.
    pub tables: Vec<TableId>,
    pub span: Span,
}
