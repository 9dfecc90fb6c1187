//! What an import gives.

use std::fmt;

use serde::Serialize;

use super::problem::{Parsed, Problem};
use super::text::excerpt;
use crate::source::FileId;
use crate::text::words::printable;
use crate::{limits, parallel};

/// Holds every note in full, for the importers that may have very many.
pub(crate) const NOTES_FILE: &str = "import-notes.txt";

/// The rules, and what a person should know about them.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Imported {
    pub files: Vec<File>,
    pub notes: Vec<Note>,
    /// The tables that the game can roll.
    pub tables: usize,
    pub items: usize,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct File {
    /// Within the rule set, with `/` between folders.
    pub path: String,
    pub text: String,
}

/// `Display` gives it as one line.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Note {
    /// What is imported as it stands, and is probably a mistake.
    Warning(String),
    /// A table that is not in the rules, and why.
    Skipped(String),
    /// What was left out, or how something was taken.
    Remark(String),
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Warning(text) => write!(out, "warning: {}", printable(text)),
            Self::Skipped(text) => write!(out, "skipped {}", printable(text)),
            Self::Remark(text) => write!(out, "note: {}", printable(text)),
        }
    }
}

/// In the formatter's layout. That also finds text which is past one of the syntax's limits.
pub(super) fn laid_out(drafts: Vec<File>) -> Parsed<Vec<File>> {
    if drafts.iter().map(|draft| draft.text.len()).sum::<usize>() > limits::SOURCE_BYTES {
        let limit = limits::SOURCE_BYTES >> 20;
        return Err(Problem::general(format!("the rules would be too large: the compiler's limit is {limit} MiB")));
    }
    let lay_out = |File { path, text }: &File| match crate::format::format(FileId(0), text) {
        Ok(text) => Ok(File { path: path.clone(), text }),
        Err(mistakes) => {
            let (start, title) = mistakes.first().map_or((0, ""), |first| (first.primary.span.start, &first.title));
            let line_start = text[..start as usize].rfind('\n').map_or(0, |end| end + 1);
            let line = excerpt(text[line_start..].lines().next().unwrap_or_default().trim());
            Err(Problem::general(format!("nothing was written, as {path} would not compile: {title}, in `{line}`")))
        }
    };
    parallel::map(&drafts, lay_out).into_iter().collect()
}

pub(super) fn notes_file(notes: &[Note]) -> File {
    let lines: String = notes.iter().map(|note| format!("{note}\n")).collect();
    File {
        path: NOTES_FILE.to_owned(),
        text: if notes.is_empty() { "Nothing was left out.\n".to_owned() } else { lines },
    }
}
