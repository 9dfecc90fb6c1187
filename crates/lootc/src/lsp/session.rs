//! The server's answers, for an editor that is in the same program.

use std::collections::BTreeMap;
use std::sync::Arc;

use gen_lsp_types::Uri;
use serde_json::{Value, json};

use super::requests::{Question, handler};
use super::revision::{Revision, Source};
use super::{colours, diagnostics};
use crate::pipeline::{Goal, History};
use crate::stack::{Deep, with_deep_stack};
use crate::{Config, Sources};

/// One state of some rules. It starts no thread and reads no file, and works out only what it is asked.
/// A file's path is its URI.
pub struct Session {
    revision: Deep<Revision>,
    history: Arc<History>,
}

impl Session {
    /// The types of semantic tokens, by number.
    pub const TOKEN_TYPES: &[&str] = &colours::TYPES;

    /// With an `earlier` state of the same rules, it does again only what the edits reach.
    pub fn new(sources: &Sources, config: &Config, earlier: Option<Self>) -> Self {
        let history = earlier.map(|earlier| earlier.history).unwrap_or_default();
        let files = sources.files.iter().map(|file| Source {
            uri: file.path.clone().into(),
            layer: file.layer as usize,
            bytes: file.bytes.as_slice().into(),
        });
        Self { revision: Deep::new(Revision::of(files.collect(), config.clone()).after(&history)), history }
    }

    /// Answers a `textDocument/` request of the Language Server Protocol, or says why not.
    pub fn request(&self, method: &str, params: &Value) -> Result<Value, String> {
        let (handler, _) = handler(method).ok_or_else(|| format!("lootc does not answer `{method}`"))?;
        with_deep_stack(|| {
            let view = self.revision.view(Goal::Names);
            let uri = Uri::from(params["textDocument"]["uri"].as_str().unwrap_or_default());
            let Some(file) = view.places.file(&uri) else { return Ok(Value::Null) };
            handler(&Question { revision: &self.revision, view, file, params }).map_err(|refusal| refusal.message)
        })
    }

    /// The protocol's diagnostics, by path. Proofs and assertions are tried only if it is `thorough`.
    pub fn diagnostics(&self, thorough: bool) -> Value {
        with_deep_stack(|| {
            let view = self.revision.view(if thorough { Goal::Everything } else { Goal::Names });
            let mut found = BTreeMap::new();
            diagnostics::add(&mut found, &view.analysis.diagnostics, &view.places);
            json!(found)
        })
    }
}
