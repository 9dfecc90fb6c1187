//! Tells the editor of mistakes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Label};
use crate::disk;
use crate::pipeline::Goal;
use gen_lsp_types as lsp;

use super::places::Places;
use super::project::Project;
use super::revision::Revision;
use super::workspace::Workspace;
use super::{uri, wire};

type ByFile = BTreeMap<String, Vec<lsp::Diagnostic>>;

/// What the editor shows now, by path, since it may spell a file's URI in another way than we do.
/// A file can be in several projects, and shows the mistakes of all.
#[derive(Default)]
pub(super) struct Published(BTreeMap<Project, BTreeMap<PathBuf, Vec<lsp::Diagnostic>>>);

impl Published {
    pub(super) fn update(&mut self, project: &Project, revision: &Revision, workspace: &Workspace) {
        let view = revision.view(Goal::Names);
        let mut found = ByFile::new();
        add(&mut found, &view.analysis.diagnostics, &view.places);
        let own: Vec<&str> =
            workspace.documents().filter(|open| open.project == *project).map(|open| &*open.uri.0).collect();
        match &revision.trouble {
            Some(disk::Error::Settings { files, diagnostics }) => {
                add(&mut found, diagnostics, &Places::new(files, |path| uri::from_path(path.as_ref())));
            }
            Some(trouble) => own.iter().for_each(|&uri| found.entry(uri.into()).or_default().push(general(trouble))),
            None => {}
        }
        // An open file hears after every check, so that the editor knows which version was checked.
        own.iter().for_each(|&uri| _ = found.entry(uri.into()).or_default());
        let own: Vec<_> = own.iter().map(|&uri| uri::to_path(&uri.into())).collect();
        let mut now: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
        found.into_iter().for_each(|(uri, found)| now.entry(uri::to_path(&uri.into())).or_default().extend(found));
        let before = self.0.insert(project.clone(), now).unwrap_or_default();
        let now = &self.0[project];
        let is_news = |path: &&PathBuf| own.contains(path) || before.get(*path) != now.get(*path);
        let files: BTreeSet<&PathBuf> = before.keys().chain(now.keys()).filter(is_news).collect();
        files.into_iter().for_each(|path| self.send(path, workspace));
    }

    pub(super) fn withdraw(&mut self, project: &Project, workspace: &Workspace) {
        self.0.remove(project).unwrap_or_default().keys().for_each(|path| self.send(path, workspace));
    }

    fn send(&self, path: &Path, workspace: &Workspace) {
        let mut diagnostics: Vec<lsp::Diagnostic> = Vec::new();
        for found in self.0.values().filter_map(|files| files.get(path)) {
            let new: Vec<_> = found.iter().filter(|mistake| !diagnostics.contains(mistake)).cloned().collect();
            diagnostics.extend(new);
        }
        let (uri, version) = match workspace.document_at(path) {
            Some(document) => (document.uri.clone(), Some(document.version)),
            None => (uri::from_path(path), None),
        };
        wire::notify("textDocument/publishDiagnostics", lsp::PublishDiagnosticsParams { uri, version, diagnostics });
    }
}

pub(super) fn add(found: &mut ByFile, diagnostics: &[Diagnostic], places: &Places) {
    for diagnostic in diagnostics {
        found.entry(places.uri(diagnostic.primary.span.file).0.clone()).or_default().push(convert(diagnostic, places));
    }
}

fn general(trouble: &disk::Error) -> lsp::Diagnostic {
    lsp::Diagnostic {
        severity: Some(lsp::DiagnosticSeverity::Error),
        source: Some("lootc".into()),
        message: trouble.to_string().into(),
        ..lsp::Diagnostic::default()
    }
}

pub(super) fn convert(diagnostic: &Diagnostic, places: &Places) -> lsp::Diagnostic {
    let said = [&diagnostic.title, &diagnostic.primary.text].into_iter().filter(|text| !text.is_empty());
    let helps = diagnostic.help.iter().map(|help| format!("help: {help}"));
    let fixes = diagnostic.fixes.iter().map(|fix| format!("quick fix: {}", fix.title));
    let lines: Vec<String> = said.chain(&diagnostic.notes).cloned().chain(helps).chain(fixes).collect();
    let related = |label: &Label| lsp::DiagnosticRelatedInformation {
        location: places.location(label.span),
        message: label.text.clone(),
    };
    lsp::Diagnostic {
        range: places.range(diagnostic.primary.span),
        severity: Some(if diagnostic.is_error() {
            lsp::DiagnosticSeverity::Error
        } else {
            lsp::DiagnosticSeverity::Warning
        }),
        code: Some(lsp::Code::String(diagnostic.code.name.into())),
        source: Some("lootc".into()),
        message: lines.join("\n").into(),
        related_information: (!diagnostic.related.is_empty()).then(|| diagnostic.related.iter().map(related).collect()),
        ..lsp::Diagnostic::default()
    }
}
