//! A rule set's folder that is held in memory, as in a browser.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use super::rule_set::manifest;
use super::{Error, is_source};
use crate::config::{self, Config};
use crate::source::Sources;

/// What a build would read from a folder with the given files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Folder {
    pub sources: Sources,
    pub config: Config,
    /// The `.loot` files that its `loot.toml` excludes, and that no layer applies.
    pub left_out: Vec<String>,
}

impl Folder {
    pub(crate) fn arrange(files: &[(&str, &[u8])], patches: &[&str]) -> Result<Self, Error> {
        let settings = files.iter().find(|(path, _)| *path == config::FILE_NAME);
        let manifest = settings.map(|(path, bytes)| manifest(path.as_ref(), bytes)).transpose()?.unwrap_or_default();
        let given: Vec<_> = patches.iter().map(|patch| plain(patch.as_ref())).collect();
        let named = manifest.patches.iter().map(|patch| plain(patch)).filter(|patch| !given.contains(patch));
        let layers: Vec<_> = named.chain(given.iter().cloned()).collect();
        let apart: Vec<_> = manifest.exclude.iter().map(|path| plain(path)).chain(layers.iter().cloned()).collect();

        let is_hidden = |path: &str| path.split('/').any(|name| name.starts_with('.'));
        let rules = files.iter().filter(|(path, _)| is_source(path.as_ref()) && !is_hidden(path));
        let is_in = |path: &str, roots: &[PathBuf]| roots.iter().any(|root| Path::new(path).starts_with(root));
        let mut sources = Sources::new();
        for (path, bytes) in rules.clone().filter(|(path, _)| !is_in(path, &apart)) {
            sources.add(*path, *bytes);
        }
        for layer in &layers {
            let mut inside = rules.clone().filter(|(path, _)| Path::new(path).starts_with(layer)).peekable();
            inside.peek().ok_or_else(|| Error::reading(layer)(ErrorKind::NotFound.into()))?;
            sources.start_layer();
            inside.for_each(|(path, bytes)| _ = sources.add(*path, *bytes));
        }
        let left_out = rules.filter(|(path, _)| is_in(path, &apart) && !is_in(path, &layers));
        Ok(Self { sources, config: manifest.config, left_out: left_out.map(|(path, _)| (*path).to_owned()).collect() })
    }
}

/// Without `./`.
fn plain(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
