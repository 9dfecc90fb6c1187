//! AzerothCore's `*_loot_template` tables, from CSV exports.
//!
//! `read` gives the rows that the core loads, `entry` sorts them as the core rolls them, `review`
//! finds what an admin should know, and `write` prints the rules.

mod entry;
mod read;
mod review;
mod write;

use std::collections::BTreeMap;

use self::entry::Entry;
pub(super) use self::read::is_header;
use self::review::Findings;
use super::Source;
use super::output::{self, Imported};
use super::problem::{self, Error, Problem};
use crate::parallel;
use crate::stack::with_deep_stack;

const SUFFIX: &str = "_loot_template";
/// The template whose entries the others roll.
const REFERENCE: &str = "reference";

/// Each template's entries, by what stands before `_loot_template` in its name.
type Database = BTreeMap<String, BTreeMap<u32, Entry>>;

/// `creature` for `exports/world.creature_loot_template_2024.csv`.
fn template(file: &str) -> Option<String> {
    let name = file.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
    let is_text = [".csv", ".tsv", ".txt"].iter().any(|extension| name.ends_with(extension)) && !name.starts_with('.');
    let word = name.split_once(SUFFIX)?.0.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    (is_text && !word.is_empty()).then(|| word.to_owned())
}

pub(crate) fn is_wow_export(file: &str) -> bool {
    template(file).is_some()
}

/// Imports CSV exports of AzerothCore's loot tables, each named after its table, as
/// `creature_loot_template.csv` is. It reads and writes no file.
pub fn wow(sources: &[Source]) -> Result<Imported, Error> {
    with_deep_stack(|| import(sources))
}

fn import(sources: &[Source]) -> Result<Imported, Error> {
    let (mut database, mut findings, mut problems) = (Database::new(), Findings::default(), Vec::new());
    for (source, read) in sources.iter().zip(parallel::map(sources, read::rows)) {
        match (template(source.name), read) {
            (None, _) => {
                problems.push(Problem::new(source.name, format!("this is not named like `creature{SUFFIX}.csv`")))
            }
            (Some(template), _) if database.contains_key(&template) => {
                problems.push(
                    Problem::new(source.name, format!("this is a second export of `{template}{SUFFIX}`"))
                        .help("keep one"),
                );
            }
            (Some(_), Err(mistakes)) => problems.extend(mistakes),
            (Some(template), Ok(export)) => {
                findings.encoding(source.name, export.legacy_encoding);
                let mut entries: BTreeMap<u32, Entry> = BTreeMap::new();
                for row in export.rows {
                    let entry = entries.entry(row.entry).or_default();
                    match row.why_skipped() {
                        Some(why) => findings.skipped(&template, &row, why),
                        None => entry.add(row),
                    }
                }
                database.insert(template, entries);
            }
        }
    }
    if !problems.is_empty() {
        return Err(Error::Problems(problem::each_once(problems)));
    }
    let tables = database.iter().filter(|(template, _)| *template != REFERENCE).map(|(_, entries)| entries.len()).sum();
    if tables == 0 {
        let help = format!(
            "export `creature{SUFFIX}` or others as CSV, with headers, each to a file of its name, beside `{REFERENCE}{SUFFIX}`"
        );
        return Err(Problem::general("there are no loot tables to import").help(help).into());
    }
    let rolled = findings.follow_references(&database)?;
    findings.review(&database, &rolled);
    let (drafts, items) = write::drafts(&database, &rolled);
    let mut files = output::laid_out(drafts)?;
    files.push(output::notes_file(&findings.in_full()));
    Ok(Imported { files, notes: findings.in_brief(), tables, items })
}
