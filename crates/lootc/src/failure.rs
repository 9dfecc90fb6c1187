//! Why a question has no answer, or a command stops.

use std::io;

use crate::diagnostic::Diagnostic;
use crate::disk;
use crate::source::Files;
use crate::text::spelling;

pub(crate) type Fallible<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Blame {
    /// The rules, or a check on them.
    Rules,
    /// What was asked, or a file that cannot be read or written.
    Request,
    /// Whoever was reading, `head` perhaps, has seen enough.
    Nobody,
}

#[derive(Debug)]
pub struct Failure {
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub(crate) blame: Blame,
    /// None if there is no more to say.
    pub message: Option<String>,
    pub help: Option<String>,
    /// Mistakes with a place, which are told before the message.
    pub causes: Option<Box<(Vec<Diagnostic>, Files)>>,
}

impl Failure {
    /// The rules or a check failed.
    pub fn failed(message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..Self::reported() }
    }

    /// The rules or a check failed, and the reasons are already printed.
    pub fn reported() -> Self {
        Self { blame: Blame::Rules, message: None, help: None, causes: None }
    }

    /// The command line is wrong, or a file cannot be read or written.
    pub fn usage(message: impl Into<String>) -> Self {
        Self { blame: Blame::Request, ..Self::failed(message) }
    }

    /// The command line names a table, say, that does not exist.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: spelling::hint(name, known), ..Self::usage(format!("there is no {kind} named `{name}`")) }
    }

    pub(crate) fn because(self, mistakes: Vec<Diagnostic>, files: &Files) -> Self {
        Self { causes: Some(Box::new((mistakes, files.clone()))), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// For writes to stdout only: an error about a file must name it, as [`disk::Error`] does.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { blame: Blame::Nobody, ..Self::reported() },
            _ => Self::usage(format!("cannot write the output: {error}")),
        }
    }
}

impl From<disk::Error> for Failure {
    fn from(error: disk::Error) -> Self {
        use disk::Error::{FileTooLarge, NoRules, RulesTooLarge, Settings};
        match error {
            FileTooLarge { .. } | RulesTooLarge(_) | Settings { .. } => Self::failed(error.to_string()),
            NoRules(_) => {
                Self::usage(error.to_string()).help("`lootc init FOLDER` writes a small rule set to start from")
            }
            _ => Self::usage(error.to_string()),
        }
    }
}
