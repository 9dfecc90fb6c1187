//! From `RULES` on the command line to checked rules.

use std::path::{Path, PathBuf};

use crate::disk::{self, RuleSet};
use crate::pipeline::{self, Analysis, Goal, Unchecked};

use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::query::{Rules, names};
use crate::text::words::count;

// The arguments of every command that reads source.
#[derive(clap::Args)]
pub struct RulesArgs {
    /// A .loot file, or a folder of them
    #[arg(value_name = "RULES")]
    pub path: PathBuf,
    /// Apply this file or folder over the rules; give it again for more layers, in order
    #[arg(long = "patch", value_name = "PATH", display_order = 90)]
    pub patches: Vec<PathBuf>,
    /// Treat warnings as errors
    #[arg(long, display_order = 91)]
    pub deny_warnings: bool,
}

impl RulesArgs {
    pub fn find(&self, console: &mut Console) -> Fallible<RuleSet> {
        let mut set = find(&self.path, &self.patches, console)?;
        set.config.lints.deny_warnings = self.deny_warnings;
        Ok(set)
    }

    /// The rules, for questions. Their messages are printed.
    pub fn open(&self, console: &mut Console) -> Fallible<Rules> {
        open(&self.find(console)?, console)
    }

    /// The same, for questions about one table or none. Only what that reaches is proved.
    pub fn open_for(&self, table: Option<&str>, console: &mut Console) -> Fallible<Rules> {
        let set = self.find(console)?;
        Ok(Rules::of(analyse_for(&set, table, console)?, &set.config))
    }

    /// Reads and analyses the rules, prints their messages, and fails if any is an error.
    pub fn analyse(&self, goal: Goal, console: &mut Console) -> Fallible<Analysis> {
        analyse(&self.find(console)?, goal, console)
    }
}

/// Finds a rule set, and prints the mistakes in its `loot.toml`.
pub fn find(path: &Path, patches: &[PathBuf], console: &mut Console) -> Fallible<RuleSet> {
    let set = RuleSet::find(path, patches).map_err(|error| match error {
        disk::Error::Settings { files, diagnostics } => {
            console.diagnostics(&diagnostics, &files);
            Failure::reported()
        }
        disk::Error::Read { .. } if path.extension().is_none() && !path.exists() => {
            Failure::from(error).help("the rules come first: a .loot file, a folder of them, or `.` for this folder")
        }
        error => error.into(),
    })?;
    for file in &set.misnamed {
        console.status(format_args!("note: {}", disk::Error::Misnamed(file.clone())));
    }
    Ok(set)
}

pub fn open(set: &RuleSet, console: &mut Console) -> Fallible<Rules> {
    Ok(Rules::of(analyse(set, Goal::Proofs, console)?, &set.config))
}

pub fn analyse(set: &RuleSet, goal: Goal, console: &mut Console) -> Fallible<Analysis> {
    review(set, pipeline::analyse(&set.read()?, &set.config, goal), console)
}

pub fn analyse_for(set: &RuleSet, table: Option<&str>, console: &mut Console) -> Fallible<Analysis> {
    let mut analysis = pipeline::analyse(&set.read()?, &set.config, Goal::Names);
    if analysis.has_errors() {
        return review(set, analysis, console);
    }
    let mut tables = Vec::from_iter(table.map(|table| names::table(&analysis.model, table)).transpose()?);
    // A question may open the containers.
    tables.extend(analysis.model.items.iter().filter_map(|item| item.opens).filter(|_| table.is_some()));
    let Unchecked { tables, warnings } = analysis.narrow_to(&tables);
    let analysis = review(set, analysis, console)?;
    let tables = (tables > 0 && table.is_some()).then(|| count(tables, "other table"));
    let rest: Vec<_> =
        tables.into_iter().chain((warnings > 0).then(|| count(warnings, "warning") + " elsewhere")).collect();
    if !rest.is_empty() {
        console.status(format_args!("note: left to `lootc check`: {}", rest.join(" and ")));
    }
    Ok(analysis)
}

/// Prints the messages, and fails if any is an error.
fn review(set: &RuleSet, analysis: Analysis, console: &mut Console) -> Fallible<Analysis> {
    console.diagnostics(&analysis.diagnostics, &analysis.files);
    let errors = analysis.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).count();
    let found = match (errors, analysis.diagnostics.len() - errors) {
        (0, 0) => return Ok(analysis),
        (0, warnings) => count(warnings, "warning"),
        (_, 0) => count(errors, "error"),
        (_, warnings) => format!("{} and {}", count(errors, "error"), count(warnings, "warning")),
    };
    console.status(format_args!("{found} in {}", set.root.display()));
    if let Some(folder) = folder_around(set, &analysis) {
        console.status(format_args!(
            "help: only this file was read; if it is part of a rule set, give its folder, `{}`",
            folder.display()
        ));
    }
    if errors == 0 { Ok(analysis) } else { Err(Failure::reported()) }
}

/// The folder of a lone file whose unknown names may be declared beside it.
fn folder_around<'a>(set: &'a RuleSet, analysis: &Analysis) -> Option<&'a Path> {
    let lacks_names = analysis.diagnostics.iter().any(|found| found.code == crate::diagnostic::codes::UNKNOWN_NAME);
    let folder =
        set.root.parent().filter(|folder| lacks_names && set.root.is_file() && !folder.as_os_str().is_empty())?;
    folder.join(crate::config::FILE_NAME).is_file().then_some(folder)
}

/// The compiled table of an analysis that found no error.
pub fn table_bytes(analysis: &Analysis) -> Fallible<&[u8]> {
    analysis.bytes.as_deref().ok_or_else(|| Failure::failed("the rules gave no table"))
}
