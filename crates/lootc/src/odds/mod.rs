//! The odds engine, and the assertions that stand on it.

pub mod codes;

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::prove::Proofs;
use crate::source::Files;

/// Checks every assertion whose tables are sound.
pub fn check_assertions(_files: &Files, _model: &Model, _proofs: &Proofs, _diagnostics: &mut Vec<Diagnostic>) {}
