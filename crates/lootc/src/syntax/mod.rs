//! Bytes to a syntax tree, one file at a time.

pub mod ast;
pub mod codes;

use crate::diagnostic::Diagnostic;
use crate::source::FileId;

/// The text of a file, whatever its encoding. If it cannot be read, this is as much text as the
/// diagnostic needs, and is not to be parsed.
pub fn decode(_id: FileId, bytes: &[u8]) -> (String, Option<Diagnostic>) {
    (String::from_utf8_lossy(bytes).into_owned(), None)
}

/// Always gives a tree: what cannot be read is reported, and becomes an `Invalid` node.
pub fn parse(_id: FileId, _text: &str, _diagnostics: &mut Vec<Diagnostic>) -> ast::SourceFile {
    todo!()
}

/// One expression, as typed on a command line.
pub fn parse_expression(_id: FileId, _text: &str, _diagnostics: &mut Vec<Diagnostic>) -> Option<ast::Expr> {
    todo!()
}
