//! `lootc report`.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::console::Console;
use super::rules::{self, RulesArgs};
use crate::failure::{Failure, Fallible};
use crate::pipeline::Goal;
use crate::query::Rules;
use crate::source::{File, Files};
use crate::text::words::count;
use crate::{Config, disk, report};

/// Write the odds as one web page that works offline
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The page to write, or `-` for stdout
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    /// Also show what changed since these rules
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// The page's heading [default: the name of RULES]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Leave out source, comments, checks, goals and inactive items
    #[arg(long)]
    public: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc report loot -o loot.html
  lootc report loot -o rates.html --public
  lootc report loot -o loot.html --against last-release/loot
  lootc report loot -o event.html --patch halloween.loot --against loot";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    if disk::is_source(&args.output) || disk::is_compiled(&args.output) {
        let message = format!("{} is a name for rules, not for a page", args.output.display());
        return Err(Failure::usage(message).help("a report's name ends in `.html`"));
    }
    let mut analysis = args.rules.analyse(Goal::Proofs, console)?;
    let against = match &args.against {
        Some(path) => Some((rules::open(&rules::find(path, &[], console)?, console)?, title_for(path))),
        None => None,
    };
    let shown = without_folders(&analysis.files, &args.rules.path);
    let files = std::mem::replace(&mut analysis.files, shown);
    let title = args.title.clone().unwrap_or_else(|| title_for(&args.rules.path));
    let rules = Rules::of(analysis, &Config::default());
    let (page, failures) = report::page_and_failures(&rules, &report::Options { title, against, public: args.public });
    console.diagnostics(&failures, &files);
    if args.output.as_os_str() == "-" {
        console.write_all(page.as_bytes())?;
    } else {
        disk::write(&args.output, page.as_bytes())?;
        let tables = count(rules.tables().count(), "table");
        console.status(format_args!("wrote {}: {tables}", args.output.display()));
    }
    if failures.is_empty() { Ok(()) } else { Err(Failure::reported()) }
}

fn title_for(rules: &Path) -> String {
    let path = rules.canonicalize().unwrap_or_else(|_| rules.to_owned());
    let name = if path.is_dir() { path.file_name() } else { path.file_stem() };
    name.map_or_else(|| "Loot".into(), |name| name.to_string_lossy().into_owned())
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
