//! What the server can be asked, and who answers.

use crate::pipeline::Goal;
use crate::resolve::Mention;
use crate::source::{FileId, Span};
use gen_lsp_types::{Position, Range, Uri};
use lsp_server::{ErrorCode, Request};
use serde_json::{Value, json};

use super::revision::{Revision, View};
use super::wire::{self, Answer, Refusal};
use super::worker::Worker;
use super::workspace::Workspace;
use super::{colours, completion, fixes, hints, hover, navigation, rename, symbols};

pub(super) fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "hoverProvider": true,
        "inlayHintProvider": true,
        "completionProvider": { "triggerCharacters": ["#", ".", "/", "`"] },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "semanticTokensProvider": { "legend": colours::legend(), "full": true },
        "documentFormattingProvider": true,
    })
}

/// A request about one open document.
pub(super) struct Question<'a> {
    pub revision: &'a Revision,
    pub view: View<'a>,
    pub file: FileId,
    pub params: &'a Value,
}

impl Question<'_> {
    pub(super) fn cursor(&self) -> Answer<Span> {
        Ok(self.view.places.cursor(self.file, wire::read::<Position>(&self.params["position"])?))
    }

    pub(super) fn selection(&self) -> Answer<Span> {
        Ok(self.view.places.span(self.file, wire::read::<Range>(&self.params["range"])?))
    }

    /// The name under the cursor.
    pub(super) fn mention(&self) -> Answer<Option<Mention>> {
        Ok(self.view.analysis.index.at(self.file, self.cursor()?.start))
    }

    pub(super) fn text(&self) -> &str {
        self.view.places.text(self.file)
    }
}

/// What it takes to answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Names,
    /// Those in optional patches too.
    EveryName,
    /// These may be slow, so the main thread does not wait for them.
    Odds,
}

type Handler = fn(&Question) -> Answer;

pub(super) fn handler(method: &str) -> Option<(Handler, Needs)> {
    Some(match method.strip_prefix("textDocument/")? {
        "hover" => (hover::hover, Needs::Odds),
        "inlayHint" => (hints::hints, Needs::Odds),
        "completion" => (completion::complete, Needs::Names),
        "definition" => (navigation::definition, Needs::Names),
        "references" => (navigation::references, Needs::EveryName),
        "documentHighlight" => (navigation::highlights, Needs::Names),
        "prepareRename" => (rename::prepare, Needs::Names),
        "rename" => (rename::rename, Needs::EveryName),
        "codeAction" => (fixes::quick_fixes, Needs::Names),
        "formatting" => (fixes::format, Needs::Names),
        "documentSymbol" => (symbols::in_document, Needs::Names),
        "semanticTokens/full" => (colours::tokens, Needs::Names),
        _ => return None,
    })
}

pub(super) fn answer(Request { id, method, params }: Request, workspace: &mut Workspace, odds: &Worker) {
    if method == "workspace/symbol" {
        return wire::respond(id, || symbols::in_workspace(workspace, &wire::read::<String>(&params["query"])?));
    }
    let Some((handler, needs)) = handler(&method) else {
        return wire::respond(id, || {
            Err(Refusal::new(ErrorCode::MethodNotFound, format!("lootc does not answer `{method}`")))
        });
    };
    let (uri, project) = match wire::read::<Uri>(&params["textDocument"]["uri"]).map(|uri| workspace.document(&uri)) {
        Ok(Some(document)) => (document.uri.clone(), document.project.clone()),
        unopened => return wire::respond(id, || unopened.map(|_| Value::Null)),
    };
    let revision =
        if needs == Needs::EveryName { workspace.widest_revision(&project) } else { workspace.revision(&project) };
    let work = move || {
        if revision.is_superseded() {
            return Err(Refusal::new(ErrorCode::ContentModified, "the rules have changed since"));
        }
        let view = revision.view(Goal::Names);
        let Some(file) = view.places.file(&uri) else { return Ok(Value::Null) };
        handler(&Question { revision: &revision, view, file, params: &params })
    };
    if needs == Needs::Odds { odds.run(|| wire::respond(id, work)) } else { wire::respond(id, work) }
}
