//! `RULES` for the commands that take source or a compiled table.

use std::path::Path;

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::failure::{Failure, Fallible};
use crate::limits::TABLE_BYTES;
use crate::pipeline::Goal;
use crate::query::compiled::{Loaded, Rules, open};
use crate::{Config, disk, query};

/// Says in a command's help that its `RULES` may be compiled.
pub(super) fn accept_tables(argument: clap::Arg) -> clap::Arg {
    if argument.get_id() == "path" {
        argument.help("A .loot file, a folder of them, or a compiled .lootb")
    } else {
        argument
    }
}

/// Source is compiled without testing its assertions, under its settings as `adjust` leaves them.
/// With a `table`, only that and what it rolls are proved and compiled.
pub(super) fn load(
    args: &RulesArgs,
    table: Option<&str>,
    adjust: impl FnOnce(&mut Config),
    console: &mut Console,
) -> Fallible<Loaded> {
    if disk::is_compiled(&args.path) && args.patches.is_empty() {
        return Ok(Loaded { rules: read(&args.path)?, source: None });
    }
    let mut set = args.find(console)?;
    adjust(&mut set.config);
    let (bytes, analysis) = match table {
        Some(table) => {
            let analysis = rules::analyse_for(&set, Some(table), console)?;
            let bytes = analysis.bytes_of(&[query::names::table(&analysis.model, table)?], &set.config);
            (bytes.map_err(|errors| Failure::reported().because(errors, &analysis.files))?, analysis)
        }
        None => {
            let analysis = rules::analyse(&set, Goal::Table, console)?;
            (rules::table_bytes(&analysis)?.to_vec(), analysis)
        }
    };
    let rules = open(bytes, &args.path)?;
    Ok(Loaded { rules, source: Some(query::Rules::of(analysis, &set.config)) })
}

pub(super) fn read(path: &Path) -> Fallible<Rules> {
    open(disk::read(path, TABLE_BYTES)?, path)
}
