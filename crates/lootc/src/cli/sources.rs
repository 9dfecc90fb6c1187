//! `lootc sources`.

use std::collections::BTreeMap;
use std::io::Write;

use crate::model::Model;
use crate::odds::{Case, Source, Sources, sources};
use crate::pipeline::Goal;
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::figures::{self, BOUNDS_NOTE, Object, SUMMARY_COLUMNS, json_case, json_summary, summary_cells};
use crate::cli::rules::RulesArgs;
use crate::cli::values;
use crate::failure::Fallible;
use crate::text::grid::Align;
use crate::text::sheet::Sheet;
use crate::text::words::{count, printable};

/// The most cases of one table that are shown without `--all`.
const CASES: usize = 8;

/// List every table that can give an item, best odds first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// An item, or a #tag for any item that has it
    #[arg(value_name = "ITEM")]
    item: String,
    /// Only with these inputs and state; the others take every value that they can
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Only the drops that meet a condition, such as 'item.fortune == 3'
    #[arg(long = "where", value_name = "CONDITION")]
    filter: Option<String>,
    /// Show every case of each table, and not just its best few
    #[arg(long)]
    all: bool,
    /// Print JSON, with exact fractions
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc sources loot steel
  lootc sources loot legendary_scale source=world
  lootc sources loot '#tool' --where 'item.fortune == 2'";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let mut analysis = args.rules.analyse(Goal::Proofs, console)?;
    let selection = figures::selection(&mut analysis, Some(&args.item), args.filter.as_deref(), console)?;
    let model = &analysis.model;
    let given = Case::from(&values::given(model, &args.values)?);
    let found = sources(model, &selection, &given).map_err(|mistake| figures::mistake(&analysis, mistake, &given))?;
    let name = values::name(&args.item);
    if args.json {
        let entries: Vec<_> = found.list.iter().map(|source| entry(model, source)).collect();
        return console.json(&json!({ "item": name, "sources": entries }));
    }
    let item = model.item_named(&name).map(|item| &model[item]);
    let label = item.and_then(|item| item.about.label.as_ref()).map(|label| format!(" ({label})"));
    let title = printable(&(name + &label.unwrap_or_default()));
    if found.list.is_empty() {
        let reason = if item.is_some_and(|item| !item.active) { ": it is inactive" } else { "" };
        return Ok(writeln!(console, "{title} has no source{reason}")?);
    }
    write_text(model, &title, &found, if args.all { usize::MAX } else { CASES }, console)
}

fn entry(model: &Model, source: &Source) -> Object {
    let mut entry = Object::from_iter([("table".to_owned(), json!(*model[source.table].about.name))]);
    entry.extend(json_case(model, &source.case, &source.example));
    entry.extend(json_summary(&source.odds));
    entry
}

fn write_text(model: &Model, title: &str, found: &Sources, most: usize, console: &mut Console) -> Fallible {
    let names = [("table", Align::Left), ("", Align::Left), ("when", Align::Left)];
    let mut sheet = Sheet::new(names.into_iter().chain(SUMMARY_COLUMNS));
    let mut cases = BTreeMap::new();
    for source in &found.list {
        let seen = cases.entry(source.table).or_insert(0);
        *seen += 1;
        if *seen <= most {
            let about = &model[source.table].about;
            let names = [about.name.to_string(), about.label.clone().unwrap_or_default(), source.case.show(model)];
            sheet.row(names.into_iter().chain(summary_cells(&source.odds)));
        }
    }
    write!(console, "{title} comes from {}\n{}", count(cases.len(), "table"), sheet.text())?;
    for (table, seen) in cases {
        let name = &model[table].about.name;
        if found.abridged.contains(&table) {
            writeln!(console, "`{name}` has too many cases to list: these are its best and its usual one.")?;
        } else if seen > most {
            writeln!(
                console,
                "`{name}` has {} with lower odds, which `--all` shows.",
                count(seen - most, "more case")
            )?;
        }
    }
    if found.list.iter().any(|source| !source.odds.is_exact()) {
        writeln!(console, "{BOUNDS_NOTE}")?;
    }
    Ok(())
}
