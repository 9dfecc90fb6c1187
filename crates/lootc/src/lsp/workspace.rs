//! The open documents, and the latest revision of each rule set that they belong to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::disk;
use crate::pipeline::History;
use gen_lsp_types::{DidChangeTextDocumentParams, TextDocumentContentChangeEvent as Change, TextDocumentItem, Uri};

use super::positions::Positions;
use super::project::Project;
use super::revision::Revision;
use super::uri;

pub(super) struct Document {
    pub uri: Uri,
    pub version: i32,
    pub text: String,
    pub project: Project,
}

#[derive(Default)]
pub(super) struct Workspace {
    /// Those that the editor has open.
    pub folders: Vec<PathBuf>,
    documents: BTreeMap<PathBuf, Document>,
    /// After any change there are none, until they are asked for.
    revisions: BTreeMap<Project, Arc<Revision>>,
    histories: BTreeMap<Project, Arc<History>>,
}

impl Workspace {
    pub(super) fn document(&self, uri: &Uri) -> Option<&Document> {
        self.document_at(&uri::to_path(uri))
    }

    pub(super) fn document_at(&self, path: &Path) -> Option<&Document> {
        self.documents.get(path)
    }

    pub(super) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    pub(super) fn projects(&self) -> BTreeSet<Project> {
        self.documents().map(|document| document.project.clone()).collect()
    }

    pub(super) fn open(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let path = uri::to_path(&uri);
        let project = Project::of(&path, &self.folders);
        self.documents.insert(path, Document { uri, version, text, project });
        self.outdate();
    }

    pub(super) fn change(&mut self, params: DidChangeTextDocumentParams) {
        let path = uri::to_path(&params.text_document.text_document_identifier.uri);
        let Some(document) = self.documents.get_mut(&path) else { return };
        document.version = params.text_document.version;
        for change in params.content_changes {
            match change {
                Change::TextDocumentContentChangeWholeDocument(whole) => document.text = whole.text,
                Change::TextDocumentContentChangePartial(part) => {
                    let bytes = Positions::of(&document.text).bytes(&document.text, part.range);
                    document.text.replace_range(bytes, &part.text);
                }
            }
        }
        self.outdate();
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        self.documents.remove(&uri::to_path(uri));
        self.outdate();
    }

    /// Files have changed on disk. A new or lost `loot.toml` may move documents to other projects.
    pub(super) fn rescan(&mut self, regroup: bool) {
        for (path, document) in self.documents.iter_mut().filter(|_| regroup) {
            document.project = Project::of(path, &self.folders);
        }
        self.outdate();
    }

    fn outdate(&mut self) {
        std::mem::take(&mut self.revisions).values().for_each(|old| old.supersede());
        let open = self.projects();
        self.histories.retain(|project, _| open.iter().any(|it| it.root == project.root));
    }

    pub(super) fn revision(&mut self, project: &Project) -> Arc<Revision> {
        let history = self.histories.entry(project.clone()).or_default();
        let read = || Arc::new(Revision::read(project, project.patch.as_slice(), &self.documents).after(history));
        self.revisions.entry(project.clone()).or_insert_with(read).clone()
    }

    /// With the files that `loot.toml` leaves out too, since optional patches also use the names.
    pub(super) fn widest_revision(&mut self, project: &Project) -> Arc<Revision> {
        let base = self.revision(&Project { patch: None, ..project.clone() });
        let used: BTreeSet<PathBuf> = base.files.iter().map(|file| uri::to_path(&file.uri)).collect();
        let mut others = disk::loot_files(&project.root).unwrap_or_default();
        others.retain(|path| !used.contains(path));
        if others.is_empty() { base } else { Arc::new(Revision::read(project, &others, &self.documents)) }
    }
}
