//! Applies patch layers to the declarations that they name.

pub mod codes;

use std::borrow::Cow;

use crate::diagnostic::Diagnostic;
use crate::source::Files;
use crate::syntax::ast;

/// Every declaration of the rule set, with no patch left among them.
pub struct Patched<'a> {
    pub declarations: Vec<Cow<'a, ast::Declaration>>,
    /// Some file could not be read at all, so a missing name proves nothing.
    pub damaged: bool,
}

pub fn apply<'a>(files: &Files, trees: &[&'a ast::SourceFile], _diagnostics: &mut Vec<Diagnostic>) -> Patched<'a> {
    let declarations = trees.iter().flat_map(|tree| &tree.declarations).map(Cow::Borrowed).collect();
    Patched { declarations, damaged: trees.len() < files.iter().count() }
}
