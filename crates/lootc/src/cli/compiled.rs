//! `RULES` for the commands that take source or a compiled table.

use std::path::Path;

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::failure::Fallible;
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
pub(super) fn load(args: &RulesArgs, adjust: impl FnOnce(&mut Config), console: &mut Console) -> Fallible<Loaded> {
    if disk::is_compiled(&args.path) && args.patches.is_empty() {
        return Ok(Loaded { rules: read(&args.path)?, source: None });
    }
    let mut set = args.find(console)?;
    adjust(&mut set.config);
    let analysis = rules::analyse(&set, Goal::Table, console)?;
    let rules = open(rules::table_bytes(&analysis)?.to_vec(), &args.path)?;
    Ok(Loaded { rules, source: Some(query::Rules::of(analysis, &set.config)) })
}

pub(super) fn read(path: &Path) -> Fallible<Rules> {
    open(disk::read(path, TABLE_BYTES)?, path)
}
