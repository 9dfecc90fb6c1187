//! Tells the editor of mistakes.

use std::collections::{BTreeMap, BTreeSet};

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

/// What the editor shows now. A file can be in several projects, and shows the mistakes of all.
#[derive(Default)]
pub(super) struct Published(BTreeMap<Project, ByFile>);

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
        let before = self.0.insert(project.clone(), found).unwrap_or_default();
        let now = &self.0[project];
        let is_news = |uri: &&String| own.contains(&uri.as_str()) || before.get(*uri) != now.get(*uri);
        let files: BTreeSet<&String> = before.keys().chain(now.keys()).filter(is_news).collect();
        files.into_iter().for_each(|uri| self.send(uri, workspace));
    }

    pub(super) fn withdraw(&mut self, project: &Project, workspace: &Workspace) {
        self.0.remove(project).unwrap_or_default().keys().for_each(|uri| self.send(uri, workspace));
    }

    fn send(&self, uri: &str, workspace: &Workspace) {
        let mut diagnostics: Vec<lsp::Diagnostic> = Vec::new();
        for found in self.0.values().filter_map(|files| files.get(uri)) {
            let new: Vec<_> = found.iter().filter(|mistake| !diagnostics.contains(mistake)).cloned().collect();
            diagnostics.extend(new);
        }
        let version = workspace.document(&uri.into()).map(|document| document.version);
        wire::notify(
            "textDocument/publishDiagnostics",
            lsp::PublishDiagnosticsParams { uri: uri.into(), version, diagnostics },
        );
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
