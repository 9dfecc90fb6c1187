//! Compiling rules that are on disk, as a build script does.

use std::path::{Path, PathBuf};

use super::compiled::{Compiled, compile};
use crate::bindings::Language;
use crate::disk::{self, RuleSet};
use crate::error::Error;
use crate::limits::SHOWN_MESSAGES;
use crate::query::Rules;

/// Compiles a `.loot` file, or a folder of them with its `loot.toml`.
///
/// ```no_run
/// // build.rs
/// fn main() -> Result<(), lootc::Error> {
///     lootc::Build::new("loot").write_to_out_dir("loot")
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Build {
    rules: PathBuf,
    patches: Vec<PathBuf>,
    deny_warnings: bool,
}

impl Build {
    pub fn new(rules: impl Into<PathBuf>) -> Self {
        Self { rules: rules.into(), patches: Vec::new(), deny_warnings: false }
    }

    /// Adds a layer of patches, over those added before.
    pub fn patch(mut self, path: impl Into<PathBuf>) -> Self {
        self.patches.push(path.into());
        self
    }

    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.deny_warnings = deny;
        self
    }

    /// Reads and compiles the rules. It writes and prints nothing.
    pub fn compile(&self) -> Result<Compiled, Error> {
        compile_set(&self.find()?)
    }

    /// Reads the rules, for questions about their odds.
    pub fn rules(&self) -> Result<Rules, Error> {
        let set = self.find()?;
        Rules::new(&set.read().map_err(Error::on_disk)?, &set.config)
    }

    /// For a build script: writes the table to `$OUT_DIR/NAME.lootb`, and its constants to
    /// `$OUT_DIR/NAME.rs`, where `BYTES` is the table. Cargo is told which files to watch, and
    /// shows the warnings.
    #[expect(clippy::disallowed_methods, clippy::print_stdout, reason = "this is how Cargo is spoken to")]
    pub fn write_to_out_dir(&self, name: &str) -> Result<(), Error> {
        let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").ok_or_else(Error::no_out_dir)?);
        let set = self.find()?;
        for path in outermost(set.folders.iter().map(PathBuf::as_path).chain(set.files())) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
        let compiled = compile_set(&set)?;
        for warning in compiled.warnings().take(SHOWN_MESSAGES) {
            let text = warning.to_string();
            // Cargo starts each line with "warning" itself.
            text.trim_start_matches("warning").lines().for_each(|line| println!("cargo::warning={line}"));
        }
        let (table, module) = (format!("{name}.lootb"), format!("{name}.rs"));
        let source = compiled.bindings(Language::Rust)?
            + "\n/// The compiled table, for `lootrt::Rules::from_bytes`.\n"
            + &format!("pub static BYTES: &[u8] = include_bytes!(concat!(env!(\"OUT_DIR\"), \"/\", {table:?}));\n");
        let outputs = [(out_dir.join(table), compiled.bytes()), (out_dir.join(module), source.as_bytes())];
        disk::write_all(&outputs).map(drop).map_err(Error::on_disk)
    }

    fn find(&self) -> Result<RuleSet, Error> {
        let mut set = RuleSet::find(&self.rules, &self.patches).map_err(Error::on_disk)?;
        set.config.lints.deny_warnings = self.deny_warnings;
        Ok(set)
    }
}

fn compile_set(set: &RuleSet) -> Result<Compiled, Error> {
    compile(&set.read().map_err(Error::on_disk)?, &set.config)
}

/// Cargo watches everything under a folder, new files too, so what lies in one need not be named.
fn outermost<'a>(paths: impl Iterator<Item = &'a Path>) -> Vec<&'a Path> {
    let mut kept: Vec<&Path> = Vec::new();
    for path in paths {
        let is_inside = |rest: &Path| rest.components().all(|part| part != std::path::Component::ParentDir);
        if !kept.iter().any(|folder| path.strip_prefix(folder).is_ok_and(is_inside)) {
            kept.push(path);
        }
    }
    kept
}
