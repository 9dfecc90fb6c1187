//! What is wrong with a file that is being imported.

use std::path::Path;
use std::{fmt, io};

use indexmap::IndexSet;
use serde::Serialize;

use crate::text::spelling;
use crate::text::words::joined;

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
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Problem {
    /// The file, and where in it. Empty if the problem has no one place.
    pub place: String,
    pub message: String,
    pub help: Option<String>,
    /// What a question can be answered with. A mistake has none: the source must be mended.
    pub answers: Box<[Answer]>,
    #[serde(skip)]
    is_usage: bool,
}

/// One way to settle a question.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// A few words, as for a button.
    pub label: String,
    /// Each option and its value, for [`SheetOptions::set`](super::SheetOptions::set).
    pub settings: Vec<(&'static str, String)>,
}

impl Answer {
    pub(super) fn new(label: impl Into<String>, option: &'static str, value: impl Into<String>) -> Self {
        Self { label: label.into(), settings: vec![(option, value.into())] }
    }

    /// The settings of both, under this one's label.
    pub(super) fn and(mut self, other: Self) -> Self {
        self.settings.extend(other.settings);
        self
    }

    /// As typed in a shell.
    fn flags(&self) -> String {
        let flag = |(option, value): &(&str, String)| match value.as_str() {
            "" => format!("--{option}"),
            _ if value.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') => format!("--{option} {value}"),
            _ => format!("--{option} '{}'", value.replace('\'', r"'\''")),
        };
        self.settings.iter().map(flag).collect::<Vec<_>>().join(" ")
    }
}

impl Error {
    pub fn problems(&self) -> &[Problem] {
        match self {
            Self::Usage(problem) | Self::Unusable(problem) => std::slice::from_ref(problem),
            Self::Problems(problems) | Self::Unsupported(problems) => problems,
        }
    }
}

impl Problem {
    pub(super) fn new(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { place: place.into(), message: message.into(), help: None, answers: Box::default(), is_usage: false }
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

    /// Makes it a question, whose help is the flags that answer it.
    pub(super) fn answers(self, answers: impl IntoIterator<Item = Answer>) -> Self {
        let answers: Box<[_]> = answers.into_iter().collect();
        let ways: Vec<_> = answers.iter().map(|answer| format!("{} ({})", answer.flags(), answer.label)).collect();
        Self { help: Some(format!("say so: {}", joined(&ways, "or"))), answers, ..self }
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

/// The questions come first, so that no run of mistakes buries them.
pub(super) fn each_once(problems: impl IntoIterator<Item = Problem>) -> Vec<Problem> {
    let mut problems: Vec<_> = problems.into_iter().collect::<IndexSet<_>>().into_iter().collect();
    problems.sort_by_key(|problem| problem.answers.is_empty());
    problems
}

fn lines(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}
