//! `lootc diff`.

pub mod prose;

use std::io::Write;
use std::path::PathBuf;

use crate::odds::diff::{Change, Detail, Diff, Fate, Subject, diff};
use crate::pipeline::Goal;
use serde_json::{Value, json};

use crate::cli::console::Console;
use crate::cli::figures::{Object, json_summary, put};
use crate::cli::rules;
use crate::failure::{Failure, Fallible};

/// Show what changed in the odds between two versions of the rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .loot file, or a folder of them
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The same. Without it, OLD is compared with itself once its patches are applied
    #[arg(value_name = "NEW")]
    new: Option<PathBuf>,
    /// Apply this file or folder over the new rules; give it again for more layers, in order
    #[arg(long = "patch", value_name = "PATH")]
    patches: Vec<PathBuf>,
    /// Show every case of each change, and not just the first few
    #[arg(long)]
    all: bool,
    /// Exit with 1 if the odds changed, or may have
    #[arg(long)]
    exit_code: bool,
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// The same as --format json
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

const EXAMPLES: &str = "\
Examples:
  lootc diff main/loot loot                      what this branch does to the odds
  lootc diff main/loot loot --format markdown    the same, as a pull-request comment
  lootc diff loot --patch halloween.loot         what a patch does to the base";

pub fn run(args: &Args, console: &mut Console) -> Fallible {
    let new = rules::find(args.new.as_ref().unwrap_or(&args.old), &args.patches, console)?;
    let mut old = rules::find(&args.old, &[], console)?;
    if args.new.is_none() {
        if new.layers.len() == 1 {
            return Err(Failure::usage("there is nothing to compare these rules with")
                .help("name a second version, or a `--patch`"));
        }
        old.layers.truncate(1);
    }
    let old = rules::analyse(&old, Goal::Proofs, console)?;
    let found = diff(&old.model, &rules::analyse(&new, Goal::Proofs, console)?.model);
    match args.format {
        format if args.json || format == Format::Json => console.json(&as_json(&found))?,
        format => write!(console, "{}", prose::write(&found, format == Format::Markdown, args.all))?,
    }
    if args.exit_code && !found.is_empty() { Err(Failure::reported()) } else { Ok(()) }
}

fn as_json(diff: &Diff) -> Value {
    let settings =
        diff.settings.iter().map(|setting| json!({ "what": setting.what, "old": setting.old, "new": setting.new }));
    let tables = diff.tables.iter().map(|table| {
        let status = match table.fate {
            Fate::Added => "added",
            Fate::Removed => "removed",
            Fate::Changed => "changed",
            Fate::Rewritten => "rewritten",
            Fate::Unsure => "unsure",
        };
        let changes: Vec<_> = table.changes.iter().map(json_change).collect();
        json!({ "table": *table.name, "status": status, "complete": table.complete, "changes": changes })
    });
    let [gained, lost] = [&diff.gained, &diff.lost].map(|items| items.iter().map(|item| &**item).collect::<Vec<_>>());
    let (settings, tables): (Value, Value) = (settings.collect(), tables.collect());
    json!({ "changed": !diff.is_empty(), "settings": settings, "tables": tables, "gained": gained, "lost": lost })
}

fn json_change(change: &Change) -> Value {
    let mut entry = match &change.subject {
        Subject::Item(item) => json!({ "item": **item }),
        Subject::Rolled(item, property, value) => json!({ "item": **item, "property": **property, "value": value }),
        Subject::LongRun(item) => json!({ "item": **item, "long_run": true }),
        Subject::Everything => json!({ "any": true }),
        Subject::State => json!({ "state": true }),
    };
    entry["inputs"] =
        change.inputs.iter().map(|(name, values)| (name.clone(), json!(values))).collect::<Object>().into();
    match &change.detail {
        Detail::Odds(odds) => {
            (entry["old"], entry["new"]) = (json_summary(&odds[0]).into(), json_summary(&odds[1]).into());
            let factors = [
                ("chance_factor", [&odds[0].chance, &odds[1].chance]),
                ("mean_factor", [&odds[0].mean, &odds[1].mean]),
            ];
            for (name, [old, new]) in factors {
                entry[name] = json!(new.divide(old).and_then(|factor| factor.exact().map(ToString::to_string)));
            }
        }
        Detail::Outcome(outcome, chances) => {
            entry["outcome"] = json!(outcome);
            for (side, chance) in ["old", "new"].into_iter().zip(chances.iter()) {
                let mut figures = Object::new();
                put(&mut figures, "chance", chance);
                entry[side] = figures.into();
            }
        }
        Detail::Unknown => entry["unknown"] = json!(true),
    }
    entry
}
