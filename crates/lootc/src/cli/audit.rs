//! `lootc audit`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::audit::Audit;
use crate::cli::compiled;
use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::disk;
use crate::failure::{Failure, Fallible};
use crate::pipeline::Goal;
use crate::query::{compiled::open, names};

/// Roll the compiled table many times, and test the tallies against the exact odds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// Audit this compiled file against the rules, in place of a fresh build
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
    /// Audit only the table of this name; may be repeated
    #[arg(long, value_name = "TABLE")]
    only: Vec<String>,
    /// Rolls for each case of each table
    #[arg(long, value_name = "N", default_value_t = Audit::default().rolls, value_parser = value_parser!(u64).range(1..=1 << 40))]
    rolls: u64,
    /// A table with more combinations of inputs and state than this is tested at their edges
    #[arg(long, value_name = "N", default_value_t = Audit::default().cases, value_parser = value_parser!(u32).range(1..=1 << 20))]
    cases: u32,
    /// Another seed gives other rolls
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads to use; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Also show each item's odds beside what the rolls gave
    #[arg(long)]
    tallies: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc audit loot
  lootc audit loot --table shipped.lootb
  lootc audit loot --only wolf --rolls 10000000 --tallies

It only reads. A table that is right fails at most one audit in a million.";

pub(crate) fn run(args: &Args, console: &mut Console) -> Fallible {
    if let Some(path) = args.table.as_ref().filter(|path| !path.exists() && !disk::is_compiled(path)) {
        return Err(Failure::usage(format!("there is no file {}", path.display()))
            .help("`--table` takes a compiled file; `--only` takes the name of a table"));
    }
    let shipped = args.table.as_deref().map(compiled::read).transpose()?;
    let analysis = args.rules.analyse(Goal::Table, console)?;
    let built = rules::table_bytes(&analysis)?;
    if let Some((path, shipped)) = args.table.as_ref().zip(shipped.as_ref()) {
        let is = if shipped.view().bytes == built { "is" } else { "is not" };
        console.status(format_args!("{} {is} byte for byte what these rules build", path.display()));
    }
    let rules = shipped.map_or_else(|| open(built.to_vec(), &args.rules.path), Ok)?;

    let model = &analysis.model;
    let only = args.only.iter().map(|name| names::table(model, name)).collect::<Fallible<BTreeSet<_>>>()?;
    if model.public_tables().next().is_none() {
        return Err(Failure::failed("the rules have no public table to audit"));
    }
    crate::parallel::use_threads(args.threads.map(usize::from));
    let audit = Audit { rolls: args.rolls, cases: args.cases, seed: args.seed };
    let bar = progress_bar(console);
    let report = audit.report(model, &rules, &only, &|rolls, of| {
        bar.set_length(of);
        bar.inc(rolls);
    });
    drop(bar);
    let printed = if args.json {
        console.json(&report.json(args.tallies))
    } else {
        let tallies = if args.tallies { report.write_tallies(console) } else { Ok(()) };
        tallies.and_then(|()| report.write_verdict(console)).map_err(Failure::from)
    };
    // A reader that left early must not turn a failure into a pass.
    if report.passed() { printed } else { Err(Failure::reported()) }
}

/// It shows only on a terminal, and is wiped when it is dropped.
fn progress_bar(console: &Console) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} rolls, {eta} left");
    match style {
        Ok(style) if console.is_chatty() => {
            ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear)
        }
        _ => ProgressBar::hidden(),
    }
}
