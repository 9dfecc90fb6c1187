//! A rule set as it stood at one moment, and what has been worked out about it since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::disk::{self, RuleSet};
use crate::limits::{FILE_BYTES, SOURCE_BYTES};
use crate::pipeline::{Analysis, Goal, History, Proven};
use crate::syntax::Encoding;
use crate::{Config, Sources};
use gen_lsp_types::Uri;

use super::places::Places;
use super::project::{Project, same_file};
use super::uri;
use super::workspace::Document;

pub(super) struct Revision {
    pub files: Vec<Source>,
    config: Config,
    /// Why it is not the whole rule set.
    pub trouble: Option<disk::Error>,
    history: Arc<History>,
    names: OnceLock<Analysis>,
    proven: OnceLock<Proven>,
    everything: OnceLock<Analysis>,
    superseded: AtomicBool,
}

#[derive(Clone)]
pub(super) struct Source {
    pub uri: Uri,
    pub layer: usize,
    pub bytes: Arc<[u8]>,
}

/// An analysis, with its spans ready to be told to the editor.
pub(super) struct View<'a> {
    pub analysis: &'a Analysis,
    pub places: Places<'a>,
}

impl Revision {
    /// Open documents stand in for their files. Each of `patches` is a layer.
    pub(super) fn read(project: &Project, patches: &[PathBuf], open: &BTreeMap<PathBuf, Document>) -> Self {
        let (mut layers, config, mut trouble) = match RuleSet::find(&project.root, patches) {
            Ok(set) => (set.layers, set.config, None),
            Err(error) if !project.root.is_absolute() || matches!(error, disk::Error::NoRules(_)) => {
                (vec![Vec::new()], Config::default(), None)
            }
            Err(error) => (vec![disk::loot_files(&project.root).unwrap_or_default()], Config::default(), Some(error)),
        };
        for (path, _) in open.iter().filter(|(_, document)| document.project.root == project.root) {
            let is_listed = layers.iter().flatten().any(|listed| same_file(listed, path));
            if !is_listed && open[path].project.patch.is_none() {
                layers[0].push(path.clone());
            }
        }
        let (mut files, mut total) = (Vec::new(), 0);
        for (layer, path) in
            layers.iter().enumerate().flat_map(|(layer, paths)| paths.iter().map(move |path| (layer, path)))
        {
            match Source::read(path, layer, open) {
                Ok(source) => {
                    total += source.bytes.len();
                    files.push(source);
                }
                Err(error) => trouble = Some(error),
            }
            if total > SOURCE_BYTES {
                (files, trouble) = (Vec::new(), Some(disk::Error::RulesTooLarge(project.root.clone())));
                break;
            }
        }
        Self { trouble, ..Self::of(files, config) }
    }

    pub(super) fn of(files: Vec<Source>, config: Config) -> Self {
        let (history, names, proven, everything, superseded) = Default::default();
        Self { files, config, trouble: None, history, names, proven, everything, superseded }
    }

    /// It will work out only what differs from the revisions before it.
    pub(super) fn after(self, history: &Arc<History>) -> Self {
        Self { history: history.clone(), ..self }
    }

    /// The same rule set with other text in its files.
    pub(super) fn with(&self, files: Vec<Source>) -> Self {
        Self::of(files, self.config.clone())
    }

    pub(super) fn supersede(&self) {
        self.superseded.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_superseded(&self) -> bool {
        self.superseded.load(Ordering::Relaxed)
    }

    /// The fullest analysis that is ready, if it went as far as `goal`; otherwise one is made now.
    pub(super) fn analysis(&self, goal: Goal) -> &Analysis {
        let names = || self.names.get_or_init(|| self.history.names(&self.sources(), &self.config));
        let proven = || self.proven.get_or_init(|| self.history.proofs(names(), &self.config));
        match goal {
            _ if self.everything.get().is_some() || goal > Goal::Proofs => {
                self.everything.get_or_init(|| self.history.everything(proven(), &self.config))
            }
            _ if self.proven.get().is_some() || goal == Goal::Proofs => &proven().analysis,
            _ => names(),
        }
    }

    fn sources(&self) -> Sources {
        let mut sources = Sources::new();
        for layer in self.files.chunk_by(|one, next| one.layer == next.layer) {
            layer.iter().for_each(|file| _ = sources.add(file.name(), &*file.bytes));
            sources.start_layer();
        }
        sources
    }

    pub(super) fn view(&self, goal: Goal) -> View<'_> {
        let analysis = self.analysis(goal);
        let uris: BTreeMap<String, &Uri> = self.files.iter().map(|file| (file.name(), &file.uri)).collect();
        View { analysis, places: Places::new(&analysis.files, |name| uris[name].clone()) }
    }
}

impl Source {
    fn read(path: &Path, layer: usize, open: &BTreeMap<PathBuf, Document>) -> Result<Self, disk::Error> {
        Ok(match open.iter().find(|(opened, _)| same_file(opened, path)) {
            Some((_, document)) => Self::typed(document.uri.clone(), layer, &document.text),
            None => Self { uri: uri::from_path(path), layer, bytes: disk::read(path, FILE_BYTES)?.into() },
        })
    }

    /// The mark is for decoding to take off, so that offsets hold even if the editor sent one too.
    pub(super) fn typed(uri: Uri, layer: usize, text: &str) -> Self {
        Self { uri, layer, bytes: Encoding::Utf8WithMark.encode(text).into() }
    }

    /// As messages show it.
    fn name(&self) -> String {
        uri::to_path(&self.uri).to_string_lossy().into_owned()
    }
}
