//! A rule set as it lies on disk.

use std::path::{Path, PathBuf};

use super::find::search;
use super::{Error, is_compiled, read, shown, size};
use crate::config::{self, Config, Manifest};
use crate::diagnostic::tidy;
use crate::limits::{CONFIG_BYTES, FILE_BYTES, SOURCE_BYTES};
use crate::source::{File, Files, Sources};

/// Where the files of a rule set are, and what its `loot.toml` says.
#[derive(Clone, Debug)]
pub struct RuleSet {
    /// The folder, or the one file.
    pub root: PathBuf,
    pub config: Config,
    /// Its `loot.toml`, if it has one.
    pub settings: Option<PathBuf>,
    /// Where `loot.toml` wants the compiled table.
    pub output: Option<PathBuf>,
    /// The base rules' files, then those of each patch layer.
    pub layers: Vec<Vec<PathBuf>>,
    /// Every folder that was searched: a new file in one of them may change the rules.
    pub folders: Vec<PathBuf>,
    /// Files such as `bear.loot.txt`, which look meant as rules but are not read.
    pub misnamed: Vec<PathBuf>,
}

impl RuleSet {
    /// `path` is a `.loot` file, a folder, or a folder's `loot.toml`. The layers that `loot.toml`
    /// names come first, then `patches`; one that both name is applied once, in the later place.
    pub fn find(path: &Path, patches: &[PathBuf]) -> Result<Self, Error> {
        if let Some(table) = patches.iter().map(PathBuf::as_path).chain([path]).find(|path| is_compiled(path)) {
            return Err(Error::Compiled(table.to_owned()));
        }
        let root = root_of(path);
        let settings = Some(root.join(config::FILE_NAME)).filter(|file| file.symlink_metadata().is_ok());
        let manifest = settings.as_deref().map(read_manifest).transpose()?.unwrap_or_default();

        let given: Vec<_> = patches.iter().filter_map(|patch| patch.canonicalize().ok()).collect();
        let mut layer_paths: Vec<_> = manifest.patches.iter().map(|patch| root.join(patch)).collect();
        layer_paths.retain(|patch| !patch.canonicalize().is_ok_and(|real| given.contains(&real)));
        layer_paths.extend_from_slice(patches);

        let excluded = manifest.exclude.iter().map(|path| root.join(path));
        let mut found = vec![search(root, &excluded.chain(layer_paths.iter().cloned()).collect::<Vec<_>>())?];
        for layer in &layer_paths {
            found.push(search(layer, &[])?);
        }
        Ok(Self {
            root: root.to_owned(),
            config: manifest.config,
            settings,
            output: manifest.output.map(|output| root.join(output)),
            folders: found.iter().flat_map(|found| found.folders.clone()).collect(),
            misnamed: found.iter().flat_map(|found| found.misnamed.clone()).collect(),
            layers: found.into_iter().map(|found| found.files).collect(),
        })
    }

    /// Every file that a build reads.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.settings.iter().chain(self.layers.iter().flatten()).map(PathBuf::as_path)
    }

    /// Reads every layer, once it is known that they are within the limits. Each file is named by
    /// [`shown`].
    pub fn read(&self) -> Result<Sources, Error> {
        let mut total = 0;
        for path in self.layers.iter().flatten() {
            total += size(path, FILE_BYTES)?;
            if total > SOURCE_BYTES {
                return Err(Error::RulesTooLarge(self.root.clone()));
            }
        }
        let mut sources = Sources::new();
        for layer in &self.layers {
            for path in layer {
                sources.add(shown(path), read(path, FILE_BYTES)?);
            }
            sources.start_layer();
        }
        Ok(sources)
    }
}

fn root_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if path.ends_with(config::FILE_NAME) && path.is_file() => {
            if folder.as_os_str().is_empty() {
                Path::new(".")
            } else {
                folder
            }
        }
        _ => path,
    }
}

fn read_manifest(path: &Path) -> Result<Manifest, Error> {
    manifest(path, &read(path, CONFIG_BYTES)?)
}

pub(super) fn manifest(path: &Path, bytes: &[u8]) -> Result<Manifest, Error> {
    let mut files = Files::default();
    let (text, unreadable) = crate::syntax::decode(files.next_id(), bytes);
    let mut diagnostics = Vec::from_iter(unreadable);
    let manifest = diagnostics.is_empty().then(|| config::parse(files.next_id(), &text, &mut diagnostics));
    let file = File { path: shown(path), text: text.into(), layer: 0 };
    match manifest {
        Some(mut manifest) if diagnostics.is_empty() => {
            manifest.config.file = Some(file);
            Ok(manifest)
        }
        _ => {
            files.push(file);
            tidy(&mut diagnostics);
            Err(Error::Settings { files, diagnostics })
        }
    }
}
