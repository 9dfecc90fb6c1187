//! `--watch`: runs a command again whenever its rules change.
//!
//! It compares listings of the files instead of asking the system for events. That works the same
//! on network drives, in containers and under editors that save by renaming.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use crate::disk::RuleSet;

use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;

const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// A pause lasts this many times as long as a listing took, so a huge rule set costs no more to watch.
const PAUSE_PER_LISTING: u32 = 25;
/// An editor may take this long between emptying a file and filling it.
const SETTLING: Duration = Duration::from_millis(30);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

#[derive(clap::Args)]
pub(super) struct WatchArgs {
    /// Run again whenever a file of the rules is saved, added or removed
    #[arg(long, display_order = 92)]
    watch: bool,
}

impl WatchArgs {
    /// Runs `command` once or, with `--watch`, until the user stops it.
    pub(super) fn run(
        &self,
        rules: &RulesArgs,
        console: &mut Console,
        command: impl Fn(&mut Console) -> Fallible,
    ) -> Fallible {
        // A path that is wrong from the start is a slip, and not worth waiting for.
        if !self.watch || rules.patches.iter().chain([&rules.path]).any(|path| !path.exists()) {
            return command(console);
        }
        let mut seen = list(rules);
        loop {
            if console.is_chatty() && io::stdout().is_terminal() {
                write!(console, "{CLEAR_SCREEN}")?;
            }
            let outcome = command(console);
            console.flush()?;
            console.finish(outcome);
            console.status(format_args!("watching {}; Ctrl+C stops", rules.path.display()));
            seen = next_change(rules, seen);
        }
    }
}

/// Each file with its size and time, or why there is no rule set.
type Listing = Result<Vec<(PathBuf, Option<(u64, SystemTime)>)>, String>;

fn list(rules: &RulesArgs) -> Listing {
    let stamp = |path: &Path| path.metadata().and_then(|found| Ok((found.len(), found.modified()?))).ok();
    let set = RuleSet::find(&rules.path, &rules.patches).map_err(|error| error.to_string())?;
    Ok(set.files().map(|path| (path.to_owned(), stamp(path))).collect())
}

fn next_change(rules: &RulesArgs, seen: Listing) -> Listing {
    let mut latest = loop {
        let started = Instant::now();
        let listing = list(rules);
        if listing != seen {
            break listing;
        }
        sleep(SHORTEST_PAUSE.max(started.elapsed() * PAUSE_PER_LISTING));
    };
    loop {
        sleep(SETTLING);
        let listing = list(rules);
        if listing == latest {
            return listing;
        }
        latest = listing;
    }
}
