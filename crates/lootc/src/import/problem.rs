//! What is wrong with a file that is being imported.

use std::path::Path;
use std::{fmt, io};

use indexmap::IndexSet;

use crate::text::spelling;

pub(super) type Parsed<T> = Result<T, Problem>;

/// Why nothing was imported.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An option or the disk is at fault, and not what a file holds.
    #[error("{0}")]
    Usage(Problem),
    /// There is no reading on past this.
    #[error("{0}")]
    Unusable(Problem),
    /// Every mistake and question, each once.
    #[error("{}", lines(.0))]
    Problems(Vec<Problem>),
    /// The same, where skipping the tables concerned would leave others to import.
    #[error("{}", lines(.0))]
    Unsupported(Vec<Problem>),
}

/// A mistake in a source, or a question about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// The file, and where in it. Empty if the problem has no one place.
    pub place: String,
    pub message: String,
    pub help: Option<String>,
    is_usage: bool,
}

impl Problem {
    pub(super) fn new(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), help: None, is_usage: false }
    }

    pub(super) fn general(message: impl Into<String>) -> Self {
        Self::new("", message)
    }

    /// An option names a column, say, that does not exist.
    pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            help: spelling::hint(name, known),
            ..Self::general(format!("there is no {kind} named `{name}`")).usage()
        }
    }

    pub(super) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(path.display().to_string(), format!("cannot read this: {error}")).usage()
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn usage(self) -> Self {
        Self { is_usage: true, ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}{}", self.place, if self.place.is_empty() { "" } else { ": " }, self.message)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        if problem.is_usage { Self::Usage(problem) } else { Self::Unusable(problem) }
    }
}

pub(super) fn each_once(problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
    problems.into_iter().collect::<IndexSet<_>>().into_iter().collect()
}

fn lines(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}
