//! The list of what a build read, in the syntax of Make, which Ninja and CMake read too.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use crate::disk::RuleSet;

use crate::failure::{Failure, Fallible};

/// Folders are listed too: adding or removing a file changes the time of its folder. Each source
/// also gets a rule of its own with nothing in it, so that Make goes on once it is deleted.
pub(super) fn text(target: &Path, set: &RuleSet) -> Fallible<String> {
    let paths = set.folders.iter().map(PathBuf::as_path).chain(set.files());
    let sources = paths.map(escaped).collect::<Fallible<Vec<_>>>()?;
    let listed: String = sources.iter().map(|source| format!(" \\\n  {source}")).collect();
    let rules: String = sources.iter().map(|source| format!("\n{source}:\n")).collect();
    Ok(format!("{}:{listed}\n{rules}", escaped(target)?))
}

fn escaped(path: &Path) -> Fallible<String> {
    let Some(text) = path.to_str().filter(|text| !text.contains(char::is_control)) else {
        return Err(Failure::usage(format!("a depfile cannot hold the name {path:?}")).help("rename it"));
    };
    let text = text.replace(MAIN_SEPARATOR, "/").replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    // On Windows a colon can only follow a drive's letter, where every tool expects it.
    Ok(if cfg!(windows) { text } else { text.replace(':', "\\:") })
}
