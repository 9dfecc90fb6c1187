//! The loot tables of Java-edition data packs.
//!
//! `pack` finds the files, `read` makes a `loot::LootTable` of each, `lower` turns that into
//! `rules`, and `write` prints them. `convert` takes the tables through in order.

mod convert;
mod id;
mod json;
mod loot;
mod lower;
mod pack;
mod read;
mod rules;
mod version;
mod write;

use std::path::PathBuf;

use self::convert::{Conversion, Skip};
use self::pack::{Data, Kind};
use self::read::Widths;
use super::output::{self, Imported, Note};
use super::problem::{self, Error, Problem};
use crate::stack::with_deep_stack;
use crate::text::words::some_of;

/// The flags of `lootc import minecraft`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MinecraftOptions {
    pub skip_unsupported: bool,
    pub max_level: u8,
    pub max_luck: u16,
    pub pack_format: Option<u32>,
}

impl Default for MinecraftOptions {
    fn default() -> Self {
        Self { skip_unsupported: false, max_level: 3, max_luck: 10, pack_format: None }
    }
}

/// Imports Java-edition data packs: folders, zips or jars, later ones over earlier ones.
pub fn minecraft(packs: &[PathBuf], options: &MinecraftOptions) -> Result<Imported, Error> {
    with_deep_stack(|| import(packs, options))
}

fn import(packs: &[PathBuf], options: &MinecraftOptions) -> Result<Imported, Error> {
    let data = Data::load(packs, options.pack_format.map(i64::from))?;
    if data.all(Kind::LootTable).next().is_none() {
        let help = "they belong in data/NAMESPACE/loot_table, or in loot_tables before 1.21";
        return Err(Problem::general("there are no loot tables in these packs").help(help).into());
    }
    let widths = Widths { level: options.max_level.max(1).into(), luck: options.max_luck.max(1).into() };
    let conversion = convert::convert(&data, widths)?;
    let tables = conversion.tables.values().filter(|table| table.copy.is_none()).count();
    if !conversion.skipped.is_empty() && (!options.skip_unsupported || tables == 0) {
        let causes = problem::each_once(conversion.skipped.into_values().filter_map(Skip::into_problem));
        return Err(if tables > 0 { Error::Unsupported(causes) } else { Error::Problems(causes) });
    }

    let (drafts, items) = write::drafts(&conversion);
    let mut files = output::laid_out(drafts)?;
    files.push(output::notes_file(&notes(&data, &conversion, usize::MAX)));
    Ok(Imported { files, notes: notes(&data, &conversion, 2), tables, items })
}

/// All that the rules do not say exactly as the packs do, each naming at most `most` tables.
fn notes(data: &Data, conversion: &Conversion, most: usize) -> Vec<Note> {
    let skipped = conversion.skipped.iter().map(|(table, why)| match why {
        Skip::Broken(problem) => format!("{table}: {problem}"),
        Skip::Rolls(other) => format!("{table}: it rolls {other}, which is skipped"),
    });
    let of_tables = conversion.notes.iter().map(|(note, tables)| format!("{note} (in {})", some_of(tables, most)));
    let remarks = data.notes.iter().cloned().chain(of_tables).map(Note::Remark);
    data.warnings.iter().cloned().map(Note::Warning).chain(skipped.map(Note::Skipped)).chain(remarks).collect()
}
