//! What an import gives.

use std::fmt;

use super::problem::{Parsed, Problem};
use super::text::excerpt;
use crate::limits;
use crate::source::FileId;
use crate::text::words::printable;

/// Holds every note in full, for the importers that may have very many.
pub(crate) const NOTES_FILE: &str = "import-notes.txt";

/// The rules, and what a person should know about them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Imported {
    pub files: Vec<File>,
    pub notes: Vec<Note>,
    /// The tables that the game can roll.
    pub tables: usize,
    pub items: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct File {
    /// Within the rule set, with `/` between folders.
    pub path: String,
    pub text: String,
}

/// `Display` gives it as one line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Note {
    /// A table that is not in the rules, and why.
    Skipped(String),
    /// What was left out, or how something was taken.
    Remark(String),
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Skipped(text) => write!(out, "skipped {}", printable(text)),
            Self::Remark(text) => write!(out, "note: {}", printable(text)),
        }
    }
}

/// Past this a file is continued in another, well within the compiler's limit.
const PART_BYTES: usize = limits::FILE_BYTES / 4;

/// `stem.loot` holding the declarations under a heading, and `stem.2.loot` and so on if they are
/// very many. A declaration of several lines has an empty line on each side.
pub(super) fn drafts(stem: &str, heading: &str, declarations: impl IntoIterator<Item = String>) -> Vec<File> {
    let mut drafts: Vec<File> = Vec::new();
    let mut wants_gap = false;
    for declaration in declarations {
        if drafts.last().is_none_or(|draft| draft.text.len() > PART_BYTES) {
            let part = if drafts.is_empty() { String::new() } else { format!(".{}", drafts.len() + 1) };
            drafts.push(File { path: format!("{stem}{part}.loot"), text: format!("// {heading}\n") });
            wants_gap = true;
        }
        let is_tall = declaration.contains('\n');
        if let Some(File { text, .. }) = drafts.last_mut() {
            text.extend([if wants_gap || is_tall { "\n" } else { "" }, &declaration, "\n"]);
        }
        wants_gap = is_tall;
    }
    drafts
}

/// In the formatter's layout. That also finds text which is past one of the syntax's limits.
pub(super) fn laid_out(drafts: Vec<File>) -> Parsed<Vec<File>> {
    if drafts.iter().map(|draft| draft.text.len()).sum::<usize>() > limits::SOURCE_BYTES {
        let limit = limits::SOURCE_BYTES >> 20;
        return Err(Problem::general(format!("the rules would be too large: the compiler's limit is {limit} MiB")));
    }
    let lay_out = |File { path, text }| match crate::format::format(FileId(0), &text) {
        Ok(text) => Ok(File { path, text }),
        Err(mistakes) => {
            let (start, title) = mistakes.first().map_or((0, ""), |first| (first.primary.span.start, &first.title));
            let line_start = text[..start as usize].rfind('\n').map_or(0, |end| end + 1);
            let line = excerpt(text[line_start..].lines().next().unwrap_or_default().trim());
            Err(Problem::general(format!("nothing was written, as {path} would not compile: {title}, in `{line}`")))
        }
    };
    drafts.into_iter().map(lay_out).collect()
}
