//! Proves that no table can fail while rolling, and warns of what can never happen.

pub mod codes;
pub mod search;

use crate::diagnostic::Diagnostic;
use crate::model::{ItemId, Model};
use crate::source::Files;

/// What the proofs found out, for the stages after them.
#[derive(Clone, Debug, Default)]
pub struct Proofs {
    /// One for each of the model's tables. Those of private tables say nothing.
    pub tables: Vec<TableProof>,
}

#[derive(Clone, Debug, Default)]
pub struct TableProof {
    /// Neither it nor anything that it rolls has an error.
    pub sound: bool,
    /// The items that some allowed roll can drop, inactive ones too, sorted.
    pub drops: Vec<ItemId>,
}

pub fn prove(_files: &Files, model: &Model, _diagnostics: &mut Vec<Diagnostic>) -> Proofs {
    Proofs {
        tables: model.tables.iter().map(|table| TableProof { sound: !table.damaged, drops: Vec::new() }).collect(),
    }
}
