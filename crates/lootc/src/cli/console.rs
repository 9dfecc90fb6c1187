//! Results go to stdout; messages and progress go to stderr.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use crate::diagnostic::{Colours, Diagnostic};
use crate::source::Files;
use anstream::{AutoStream, ColorChoice};

use crate::cli::messages::MessageFormat;
use crate::failure::{Blame, Failure, Fallible};

/// Writing to it writes to stdout: `writeln!(console, …)?`.
pub struct Console {
    stdout: BufWriter<Stdout>,
    format: MessageFormat,
    colours: Colours,
}

impl Console {
    pub fn new(format: MessageFormat) -> Self {
        let plain = AutoStream::choice(&io::stderr()) == ColorChoice::Never;
        Self {
            stdout: BufWriter::new(io::stdout()),
            format,
            colours: if plain { Colours::Plain } else { Colours::Ansi },
        }
    }

    /// A result as one line of JSON.
    pub fn json(&mut self, value: &impl serde::Serialize) -> Fallible {
        serde_json::to_writer(&mut self.stdout, value).map_err(io::Error::from)?;
        Ok(writeln!(self.stdout)?)
    }

    /// Whether stderr is for a person, and so may hold more than messages.
    pub fn is_chatty(&self) -> bool {
        self.format != MessageFormat::Json
    }

    /// A line for a person about what the command did.
    pub fn status(&mut self, line: impl Display) {
        if self.is_chatty() {
            self.tell(&format!("{line}\n"));
        }
    }

    pub fn diagnostics(&mut self, diagnostics: &[Diagnostic], files: &Files) {
        let (format, colours) = (self.format, self.colours);
        format.write_diagnostics(diagnostics, files, colours, &mut |text| self.tell(text));
    }

    /// Says why the command failed, if it did, and gives its exit status.
    pub fn finish(&mut self, outcome: Fallible) -> u8 {
        let flushed = self.stdout.flush().map_err(Failure::from);
        let Err(failure) = outcome.and(flushed) else { return 0 };
        self.error(&failure);
        match failure.blame {
            Blame::Nobody => 0,
            Blame::Rules => 1,
            Blame::Request => 2,
        }
    }

    /// One of several errors that have no place in the rules.
    pub fn error(&mut self, failure: &Failure) {
        if let Some((mistakes, files)) = failure.causes.as_deref() {
            self.diagnostics(mistakes, files);
        }
        if let Some(message) = &failure.message {
            self.tell(&self.format.failure(message, failure.help.as_deref(), self.colours));
        }
    }

    fn tell(&mut self, text: &str) {
        // Results come first where both streams reach one terminal. A failure to flush comes back
        // in `finish`, and a failure to write to stderr has nowhere to be told.
        let _ = self.stdout.flush();
        let _ = match self.colours {
            Colours::Plain => io::stderr().write_all(text.as_bytes()),
            Colours::Ansi => anstream::stderr().write_all(text.as_bytes()),
        };
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stdout.flush()
    }
}
