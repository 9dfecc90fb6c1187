//! `lootc report`: one page that holds every figure that it can show.
//!
//! The odds of each table are worked out here for a spread of cases. The page's script only looks
//! them up and draws them.

mod cases;
mod catalogue;
mod changes;
mod data;
mod figures;
mod html;
mod measure;

use std::path::{Path, PathBuf};

use crate::diagnostic::{Colours, Diagnostic, render};
use crate::disk;
use crate::odds::Checker;
use crate::pipeline::{Analysis, Goal};
use crate::source::{File, Files};

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::failure::{Failure, Fallible};
use crate::text::words::count;

/// Write the odds as one web page that works offline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Also show what changed since these rules
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// The page's heading [default: the name of RULES]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  lootc report loot -o loot.html
  lootc report loot -o loot.html --against last-release/loot
  lootc report loot -o event.html --patch halloween.loot --against loot";

pub(crate) fn run(args: &Args, console: &mut Console) -> Fallible {
    if disk::is_source(&args.output) || disk::is_compiled(&args.output) {
        let message = format!("{} is a name for rules, not for a page", args.output.display());
        return Err(Failure::usage(message).help("a report's name ends in `.html`"));
    }
    let mut analysis = args.rules.analyse(Goal::Proofs, console)?;
    let changes = match &args.against {
        Some(path) => {
            let old = rules::analyse(&rules::find(path, &[], console)?, Goal::Proofs, console)?;
            Some(changes::between(&old.model, &analysis.model, title_for(path)))
        }
        None => None,
    };
    let checker = Checker::new(&analysis.files, &analysis.model, &analysis.proofs);
    let verdicts: Vec<_> = analysis.model.assertions.iter().map(|assertion| checker.check(assertion)).collect();
    let failures = verdicts.concat();
    console.diagnostics(&failures, &analysis.files);
    analysis.files = without_folders(&analysis.files, &args.rules.path);
    let report = data::Report {
        title: args.title.clone().unwrap_or_else(|| title_for(&args.rules.path)),
        contents: catalogue::contents(&analysis),
        assertions: assertions(&analysis, &verdicts),
        warnings: analysis.diagnostics.iter().map(|warning| message(&analysis, warning)).collect(),
        changes,
    };
    disk::write(&args.output, html::page(&report).as_bytes())?;
    console.status(format_args!("wrote {}: {}", args.output.display(), count(report.contents.tables.len(), "table")));
    if failures.is_empty() { Ok(()) } else { Err(Failure::reported()) }
}

fn title_for(rules: &Path) -> String {
    let path = rules.canonicalize().unwrap_or_else(|_| rules.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.map_or_else(|| "Loot".into(), |name| name.to_string_lossy().into_owned())
}

fn message(analysis: &Analysis, diagnostic: &Diagnostic) -> data::Message {
    data::Message { title: diagnostic.title.clone(), text: render(diagnostic, &analysis.files, Colours::Plain) }
}

/// The page is for sharing, so its paths start at the rules and say nothing of the machine.
fn without_folders(files: &Files, rules: &Path) -> Files {
    let mut shown = Files::default();
    for (_, file) in files.iter() {
        let path = Path::new(&file.path);
        let inside = path.strip_prefix(disk::shown(rules)).ok().filter(|inside| !inside.as_os_str().is_empty());
        let path = inside.or(path.file_name().map(Path::new)).unwrap_or(path);
        shown.push(File { path: disk::shown(path), ..file.clone() });
    }
    shown
}

/// In the order written. `verdicts` holds each one's failures.
fn assertions(analysis: &Analysis, verdicts: &[Vec<Diagnostic>]) -> Vec<data::Assertion> {
    let mut in_order: Vec<_> = analysis.model.assertions.iter().zip(verdicts).collect();
    in_order.sort_by_key(|(assertion, _)| assertion.span);
    let shown = in_order.into_iter().map(|(assertion, failures)| {
        let written = analysis.files.text(assertion.span);
        // The name is shown above the claim, so it need not be in it.
        let named = assertion.name.as_ref().and_then(|name| written.split_once(&format!("\"{name}\"")));
        data::Assertion {
            name: assertion.name.clone(),
            text: named.map_or_else(|| written.trim_start_matches("assert"), |(_, claim)| claim).trim().to_owned(),
            place: analysis.files.place(assertion.span),
            failures: failures.iter().map(|failure| message(analysis, failure).text).collect(),
        }
    });
    shown.collect()
}
