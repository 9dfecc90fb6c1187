//! Compiles rules as they load, and watches their folders.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_lock::Mutex;
use bevy_asset::io::AssetReaderError;
use bevy_asset::{AssetPath, AssetServer};
use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;
use bevy_tasks::futures_lite::StreamExt;
use bevy_tasks::{IoTaskPool, Task};
use lootc::{Config, Folder, Sources};

use crate::LootRules;
use crate::rules::is_source;

const PAUSE_BETWEEN_LOOKS: Duration = Duration::from_millis(500);
/// Links may lead in a circle.
const DEEPEST_FOLDER: usize = 32;

/// Each file's path inside a folder, and its bytes; or why they could not be read.
type Contents = Result<Vec<(String, Vec<u8>)>, String>;

pub(crate) fn file(path: &AssetPath, text: Vec<u8>) -> Result<LootRules> {
    compile(path, &Sources::single(path.to_string(), text), &Config::default())
}

fn compile(path: &AssetPath, sources: &Sources, config: &Config) -> Result<LootRules> {
    let compiled = lootc::compile(sources, config)?;
    compiled.warnings().for_each(|warning| tracing::warn!("{path}: {warning}"));
    Ok(LootRules::from_bytes(compiled.into_bytes())?)
}

#[derive(Resource, Clone)]
pub(crate) struct Compiler {
    server: AssetServer,
    /// What was last seen beside each `loot.toml`. A build holds the lock, so that an older one cannot end later.
    seen: Arc<Mutex<HashMap<AssetPath<'static>, Contents>>>,
}

impl FromWorld for Compiler {
    fn from_world(world: &mut World) -> Self {
        Self { server: world.resource::<AssetServer>().clone(), seen: Arc::default() }
    }
}

impl Compiler {
    pub(crate) async fn folder(&self, settings: &AssetPath<'static>) -> Result<LootRules> {
        let mut seen = self.seen.lock().await;
        let contents = self.read(settings).await;
        if self.server.watching_for_changes() {
            seen.insert(settings.clone(), contents.clone());
        }
        let files = contents?;
        let files: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), bytes.as_slice())).collect();
        let folder = Folder::new(&files, &[])?;
        compile(settings, &folder.sources, &folder.config)
    }

    async fn reload_changed_folders(self) {
        let mut seen = self.seen.lock().await;
        seen.retain(|settings, _| self.server.get_path_id(settings).is_some());
        for (settings, old) in seen.iter_mut() {
            let new = self.read(settings).await;
            if new != *old {
                *old = new;
                self.server.reload(settings);
            }
        }
    }

    async fn read(&self, settings: &AssetPath<'static>) -> Contents {
        let reader = self.server.get_source(settings.source()).map_err(|error| error.to_string())?.reader();
        let root = settings.path().parent().unwrap_or(Path::new(""));
        let (mut waiting, mut files) = (vec![root.to_owned()], Vec::new());
        while let Some(path) = waiting.pop() {
            let unreadable = |error: AssetReaderError| format!("cannot read {}: {error}", path.display());
            let names: Vec<_> = path.iter().skip(root.iter().count()).map(|name| name.to_string_lossy()).collect();
            if names.len() > DEEPEST_FOLDER {
                return Err(format!("{} lies more than {DEEPEST_FOLDER} folders deep", path.display()));
            } else if names.is_empty() || reader.is_directory(&path).await.unwrap_or(false) {
                let mut entries: Vec<_> = reader.read_directory(&path).await.map_err(unreadable)?.collect().await;
                entries.sort();
                waiting.extend(entries.into_iter().rev());
            } else if is_source(&path) || path == settings.path() {
                let (mut file, mut bytes) = (reader.read(&path).await.map_err(unreadable)?, Vec::new());
                file.read_to_end(&mut bytes).await.map_err(|error| unreadable(error.into()))?;
                files.push((names.join("/"), bytes));
            }
        }
        Ok(files)
    }
}

/// Bevy watches only the files that a successful load has read. It would miss a new file, a removed one, and the
/// mending of rules that never loaded.
pub(crate) fn watch_folders(compiler: Res<Compiler>, mut last_look: Local<Option<(Instant, Task<()>)>>) {
    let is_due = |(start, look): &(Instant, Task<()>)| start.elapsed() >= PAUSE_BETWEEN_LOOKS && look.is_finished();
    if last_look.as_ref().is_none_or(is_due) && compiler.server.watching_for_changes() {
        *last_look = Some((Instant::now(), IoTaskPool::get().spawn(compiler.clone().reload_changed_folders())));
    }
}
