//! What a caller of the library is told.

use std::fmt;

use crate::diagnostic::{Colours, Diagnostic, render, render_all};
use crate::disk;
use crate::failure::Failure;
use crate::source::Files;

/// Why there is no table, or no answer. `Debug` prints what `Display` does, so that `?` in `main` and `unwrap`
/// show the messages as `lootc check` would.
pub struct Error(Cause);

enum Cause {
    Rules(Vec<Diagnostic>, Files),
    Disk(disk::Error),
    NoOutDir,
    Question(Failure),
}

impl Error {
    pub(crate) fn in_rules(diagnostics: Vec<Diagnostic>, files: Files) -> Self {
        Self(Cause::Rules(diagnostics, files))
    }

    pub(crate) fn on_disk(error: disk::Error) -> Self {
        match error {
            disk::Error::Settings { files, diagnostics } => Self::in_rules(diagnostics, files),
            error => Self(Cause::Disk(error)),
        }
    }

    pub(crate) fn in_question(failure: Failure) -> Self {
        Self(Cause::Question(failure))
    }

    pub(crate) fn no_out_dir() -> Self {
        Self(Cause::NoOutDir)
    }

    /// The errors and warnings, in order of file and place. There are none if the trouble was in
    /// reading or writing a file, or in a name or a value that a question gave.
    pub fn messages(&self) -> impl Iterator<Item = Message<'_>> {
        let messages = match &self.0 {
            Cause::Rules(diagnostics, files) => Some(Message::all(diagnostics, files)),
            Cause::Question(failure) => {
                failure.causes.as_deref().map(|(mistakes, files)| Message::all(mistakes, files))
            }
            Cause::Disk(_) | Cause::NoOutDir => None,
        };
        messages.into_iter().flatten()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Cause::Rules(diagnostics, files) => {
                write!(
                    out,
                    "the loot rules have mistakes\n\n{}",
                    render_all(diagnostics, files, Colours::Plain).trim_end()
                )
            }
            Cause::Disk(error) => error.fmt(out),
            Cause::NoOutDir => out.write_str("OUT_DIR is not set: outside a build script, call `Build::compile`"),
            Cause::Question(failure) => {
                let causes =
                    failure.causes.as_deref().map(|(mistakes, files)| render_all(mistakes, files, Colours::Plain));
                let help = failure.help.as_ref().map(|help| format!("\nhelp: {help}"));
                let parts = [causes, failure.message.clone(), help].map(Option::unwrap_or_default);
                out.write_str(parts.concat().trim_end())
            }
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.0 {
            Cause::Rules(diagnostics, files) => Self::reported().because(diagnostics, &files),
            Cause::Disk(error) => error.into(),
            Cause::NoOutDir => Self::usage(error.to_string()),
            Cause::Question(failure) => failure,
        }
    }
}

/// One error or warning. `Display` shows it whole, with its lines of source.
#[derive(Clone, Copy)]
pub struct Message<'a> {
    diagnostic: &'a Diagnostic,
    files: &'a Files,
}

impl<'a> Message<'a> {
    pub(crate) fn all(diagnostics: &'a [Diagnostic], files: &'a Files) -> impl ExactSizeIterator<Item = Self> {
        diagnostics.iter().map(move |diagnostic| Self { diagnostic, files })
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error()
    }

    /// The kind of mistake, by the name that `[lints]` in `loot.toml` uses.
    pub fn code(&self) -> &'static str {
        self.diagnostic.code.name
    }

    /// What is wrong, in one line.
    pub fn title(&self) -> &'a str {
        &self.diagnostic.title
    }

    pub fn path(&self) -> &'a str {
        &self.files.get(self.diagnostic.primary.span.file).path
    }

    /// The line and the column, counted from 1 in characters.
    pub fn position(&self) -> (usize, usize) {
        self.files.position(self.diagnostic.primary.span)
    }
}

impl fmt::Display for Message<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&render(self.diagnostic, self.files, Colours::Plain))
    }
}

impl fmt::Debug for Message<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
