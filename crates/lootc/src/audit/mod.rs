//! `lootc audit`: the runtime's rolls against the odds engine's figures.

mod expect;
mod finding;
mod gauge;
mod report;
mod statistics;
mod tally;
mod trial;

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::disk;
use crate::model::{Model, TableId};
use crate::pipeline::Goal;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;

use self::report::Report;
use self::trial::Trial;
use crate::cli::compiled::{self, Rules};
use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::failure::{Failure, Fallible};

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
    #[arg(long, value_name = "N", default_value_t = 80_000, value_parser = value_parser!(u64).range(1..=1 << 40))]
    rolls: u64,
    /// A table with more combinations of inputs and state than this is tested at their edges
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u32).range(1..=1 << 20))]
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
    let rules = shipped.map_or_else(|| compiled::open(built.to_vec(), &args.rules.path), Ok)?;

    let report = args.audit(&analysis.model, &rules, console)?;
    let printed = if args.json {
        console.json(&report.json(args.tallies))
    } else if args.tallies {
        report.write_tallies(console).and_then(|()| report.write_verdict(console))
    } else {
        report.write_verdict(console)
    };
    // A reader that left early must not turn a failure into a pass.
    if report.failures().is_empty() { printed } else { Err(Failure::reported()) }
}

impl Args {
    fn audit<'a>(&self, model: &'a Model, rules: &Rules, console: &Console) -> Fallible<Report<'a>> {
        crate::parallel::use_threads(self.threads.map(usize::from));
        let tables = self.tables(model)?.into_par_iter();
        let plans: Vec<_> = tables.map(|table| (table, trial::cases(model, table, self.cases as usize))).collect();
        let cases: u64 = plans.iter().map(|(_, cases)| cases.len() as u64).sum();
        let progress = progress_bar(cases.saturating_mul(self.rolls), console);
        let trial = Trial { model, rules, rolls: self.rolls, seed: self.seed, progress: &progress };
        let tables = plans.into_par_iter().map(|(table, cases)| trial.table(table, cases)).collect();
        let findings = if self.only.is_empty() { finding::about_the_whole(model, rules) } else { Vec::new() };
        Ok(Report { model, tables, findings, rolls_a_case: self.rolls, seed: self.seed })
    }

    fn tables(&self, model: &Model) -> Fallible<BTreeSet<TableId>> {
        let mut tables = self.only.iter().map(|name| rules::table(model, name)).collect::<Fallible<BTreeSet<_>>>()?;
        if tables.is_empty() {
            tables.extend(model.public_tables().map(|(id, _)| id));
        }
        if tables.is_empty() { Err(Failure::failed("the rules have no public table to audit")) } else { Ok(tables) }
    }
}

/// It shows only on a terminal, and is wiped when it is dropped.
fn progress_bar(rolls: u64, console: &Console) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} rolls, {eta} left");
    match style {
        Ok(style) if console.is_chatty() => {
            ProgressBar::new(rolls).with_style(style).with_finish(ProgressFinish::AndClear)
        }
        _ => ProgressBar::hidden(),
    }
}
