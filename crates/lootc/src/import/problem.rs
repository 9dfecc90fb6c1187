//! What is wrong with a file that is being imported.

use std::io;
use std::path::Path;

use crate::cli::console::Console;
use crate::failure::Failure;
use crate::text::words::{count, printable};

pub(super) type Parsed<T> = Result<T, Problem>;

/// A file with a mistake in every row should not bury the first of them.
const SHOWN: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// The file, and where in it.
    pub place: String,
    pub message: String,
    help: Option<String>,
    /// The command line or the disk is at fault, and not what the file holds.
    is_usage: bool,
}

impl Problem {
    pub fn new(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), help: None, is_usage: false }
    }

    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(path.display().to_string(), format!("cannot read this: {error}")).usage()
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn usage(self) -> Self {
        Self { is_usage: true, ..self }
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        let message = printable(&format!("{}: {}", problem.place, problem.message));
        let failure = if problem.is_usage { Self::usage(message) } else { Self::failed(message) };
        Self { help: problem.help.as_deref().map(printable), ..failure }
    }
}

/// Prints each problem once, and gives the failure that ends the import.
pub(super) fn report(problems: impl IntoIterator<Item = Problem>, console: &mut Console) -> Failure {
    let mut seen = std::collections::HashSet::new();
    for problem in problems {
        if seen.insert(problem.clone()) && seen.len() <= SHOWN {
            console.error(&problem.into());
        }
    }
    let shown = if seen.len() > SHOWN { format!(", of which {SHOWN} are shown") } else { String::new() };
    Failure::failed(format!("nothing was written, because of {}{shown}", count(seen.len(), "error")))
}
