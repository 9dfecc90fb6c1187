//! Writes an import's files: all of them, or none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::source::FileId;
use crate::{config, disk, limits};

use super::text::excerpt;
use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::text::words::printable;
use crate::text::words::some_of;

#[derive(clap::Args)]
pub(super) struct Destination {
    /// The folder to write the rules to
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Overwrite files of the same names
    #[arg(long)]
    force: bool,
}

/// A file to write, by its path within the destination.
pub(super) struct Draft {
    pub path: String,
    pub text: String,
}

const SETTINGS: &str = "# Marks the top of the rule set, so that an editor reads its folders as one.\n";

/// Past this a file is continued in another, well within the compiler's limit.
const PART_BYTES: usize = limits::FILE_BYTES / 4;

/// `stem.loot` holding the declarations under a heading, and `stem.2.loot` and so on if they are
/// very many. A declaration of several lines has an empty line on each side.
pub(super) fn drafts(stem: &str, heading: &str, declarations: impl IntoIterator<Item = String>) -> Vec<Draft> {
    let mut drafts: Vec<Draft> = Vec::new();
    let mut wants_gap = false;
    for declaration in declarations {
        if drafts.last().is_none_or(|draft| draft.text.len() > PART_BYTES) {
            let part = if drafts.is_empty() { String::new() } else { format!(".{}", drafts.len() + 1) };
            drafts.push(Draft { path: format!("{stem}{part}.loot"), text: format!("// {heading}\n") });
            wants_gap = true;
        }
        let is_tall = declaration.contains('\n');
        if let Some(Draft { text, .. }) = drafts.last_mut() {
            text.extend([if wants_gap || is_tall { "\n" } else { "" }, &declaration, "\n"]);
        }
        wants_gap = is_tall;
    }
    drafts
}

impl Draft {
    /// In the formatter's layout. That also finds text which is past one of the syntax's limits.
    fn laid_out(self) -> Fallible<String> {
        if !self.path.ends_with(".loot") {
            return Ok(self.text);
        }
        crate::format::format(FileId(0), &self.text).map_err(|mistakes| {
            let (start, title) = mistakes.first().map_or((0, ""), |first| (first.primary.span.start, &first.title));
            let line_start = self.text[..start as usize].rfind('\n').map_or(0, |end| end + 1);
            let line = printable(&excerpt(self.text[line_start..].lines().next().unwrap_or_default().trim()));
            Failure::failed(format!("nothing was written, as {} would not compile: {title}, in `{line}`", self.path))
        })
    }
}

impl Destination {
    pub(super) fn write(&self, mut drafts: Vec<Draft>, console: &mut Console) -> Fallible {
        if drafts.iter().any(|draft| draft.path.contains('/')) && !self.is_in_a_rule_set() {
            drafts.push(Draft { path: config::FILE_NAME.into(), text: SETTINGS.into() });
        }
        if drafts.iter().map(|draft| draft.text.len()).sum::<usize>() > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(Failure::failed(format!("the rules would be too large: the compiler's limit is {limit} MiB")));
        }
        let placed = |draft: Draft| Ok((self.output.join(&draft.path), draft.laid_out()?));
        let files = drafts.into_iter().map(placed).collect::<Fallible<Vec<_>>>()?;
        let present: Vec<_> =
            files.iter().map(|(path, _)| path).filter(|path| path.symlink_metadata().is_ok()).collect();
        if !self.force && !present.is_empty() {
            let names = some_of(present.iter().map(|path| disk::shown(path)), 3);
            return Err(Failure::usage(format!("nothing was written, as that would overwrite {names}"))
                .help("choose another folder, or add --force"));
        }
        disk::write_all(&files)?;

        let written: HashSet<_> = files.iter().map(|(path, _)| path).collect();
        let mut others = disk::loot_files(&self.output).unwrap_or_default();
        others.retain(|path| !written.contains(path));
        if !others.is_empty() {
            let names = some_of(others.iter().map(|path| disk::shown(path)), 3);
            console.status(format!("note: the folder also holds {names}, which will be built with the imported rules"));
        }
        Ok(())
    }

    /// A `loot.toml` of its own would then hide the other rules from an editor.
    fn is_in_a_rule_set(&self) -> bool {
        let folder = std::path::absolute(&self.output).unwrap_or_default();
        // `..` and links are resolved, as far as the folder exists yet.
        let real = |known: &Path| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?));
        let folder = folder.ancestors().find_map(real).unwrap_or_default();
        let beside = folder.parent().and_then(|parent| parent.read_dir().ok());
        folder.ancestors().any(|folder| folder.join(config::FILE_NAME).symlink_metadata().is_ok())
            || beside.into_iter().flatten().flatten().any(|entry| disk::is_source(&entry.path()))
    }
}
