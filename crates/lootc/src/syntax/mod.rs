//! Bytes to a syntax tree, one file at a time.
//!
//! `scan` finds the tokens, `brackets` pairs them up and `layout` cuts them into entries. Each entry is
//! parsed by `grammar.pest` and built into the tree; one that fails is explained by `mistakes`.

pub(crate) mod ast;
pub(crate) mod keywords;
pub(crate) mod limits;
pub(crate) mod outline;
pub(crate) mod walk;

mod assertions;
mod bands;
mod brackets;
mod declarations;
mod decode;
mod expressions;
mod layout;
mod lines;
mod literals;
mod mistakes;
mod node;
mod operators;
mod patches;
mod quote;
mod reader;
mod reparse;
mod report;
mod scan;
mod spans;
#[cfg(test)]
mod tests;

pub(crate) use decode::{Encoding, decode, refuse_total};
pub(crate) use quote::{is_name, quote_label, quote_name, quote_table_name, quote_tag};
pub(crate) use reparse::{Change, Earlier, reparse};
pub(crate) use scan::{continues_word, is_line_end, is_lone_comma};

use crate::diagnostic::Diagnostic;
use crate::source::FileId;
use reader::Reader;
use report::Report;

/// Always gives a tree: what cannot be read is reported, and becomes an `Invalid` node.
pub fn parse(id: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> ast::SourceFile {
    let mut report = Report::new(id);
    let scanned = scan::scan(text, &mut report);
    let declarations = Reader::new(&scanned, &mut report).declarations();
    let cut_short = report.is_full();
    report.finish(diagnostics);
    ast::SourceFile { id, declarations, comments: scanned.comments, cut_short }
}

/// One expression, as typed on a command line.
pub(crate) fn parse_expression(id: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<ast::Expr> {
    parse_alone(id, text, diagnostics, |reader| reader.lone_expression())
}

/// One goal, as typed on a command line.
pub(crate) fn parse_goal(id: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<ast::Goal> {
    parse_alone(id, text, diagnostics, |reader| reader.lone_goal())
}

fn parse_alone<T>(
    id: FileId,
    text: &str,
    diagnostics: &mut Vec<Diagnostic>,
    read: impl FnOnce(&mut Reader) -> Option<T>,
) -> Option<T> {
    let mut report = Report::new(id);
    let scanned = scan::scan(text, &mut report);
    let read = read(&mut Reader::new(&scanned, &mut report));
    let sound = report.count() == 0;
    report.finish(diagnostics);
    read.filter(|_| sound)
}
