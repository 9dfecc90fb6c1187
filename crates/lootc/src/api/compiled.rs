//! Compiling rules that are in memory.

use std::fmt;

use crate::bindings::{self, Language, Prefix};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, tidy};
use crate::error::{Error, Message};
use crate::model::Model;
use crate::pipeline::{Analysis, Goal, analyse};
use crate::source::{Files, Sources};
use crate::stack::with_deep_stack;

/// Checks the rules, proves their assertions and compiles them. It reads and writes no file.
pub fn compile(sources: &Sources, config: &Config) -> Result<Compiled, Error> {
    // Freeing a model recurses as deeply as building it does, so none leaves the deep stack.
    with_deep_stack(|| {
        let Analysis { files, model, diagnostics, bytes, .. } = analyse(sources, config, Goal::Everything);
        match bytes {
            Some(bytes) => Ok(Compiled { bytes, declarations: declarations(model), warnings: diagnostics, files }),
            None => Err(Error::in_rules(diagnostics, files)),
        }
    })
}

fn declarations(mut model: Model) -> Model {
    model.requires.clear();
    model.assertions.clear();
    model.tables.iter_mut().for_each(|table| table.body = [].into());
    model
}

/// Rules that passed every check, and their table.
pub struct Compiled {
    bytes: Vec<u8>,
    declarations: Model,
    warnings: Vec<Diagnostic>,
    files: Files,
}

impl Compiled {
    /// The table, as `lootrt::Rules::from_bytes` takes it.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn warnings(&self) -> impl ExactSizeIterator<Item = Message<'_>> {
        Message::all(&self.warnings, &self.files)
    }

    /// A source file of constants for the items, tables, inputs, state, properties, variants and
    /// capacities. It fails if two names would be the same constant.
    pub fn bindings(&self, language: Language) -> Result<String, Error> {
        let needs = lootrt::Rules::from_bytes(&self.bytes).map(|rules| rules.capacities()).unwrap_or_default();
        bindings::generate(&self.declarations, needs, language, &Prefix::default()).map_err(|mut clashes| {
            tidy(&mut clashes);
            Error::in_rules(clashes, self.files.clone())
        })
    }
}

impl fmt::Debug for Compiled {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Compiled").field("bytes", &self.bytes.len()).finish_non_exhaustive()
    }
}
