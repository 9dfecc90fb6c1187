//! Resolves names, checks types and expands templates: syntax in, [`Model`] out.

pub mod codes;

use crate::diagnostic::Diagnostic;
use crate::model::Model;
use crate::patch::Patched;
use crate::source::Files;

/// Always gives a model: a line with a mistake is reported, and becomes `Action::Invalid`.
pub fn resolve(_files: &Files, _rules: &Patched, _diagnostics: &mut Vec<Diagnostic>) -> Model {
    todo!()
}
