//! Diagnostics as a person reads them in a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer, Snippet};

use super::{Diagnostic, Severity};
use crate::limits::SHOWN_MESSAGES;
use crate::source::{Files, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    Plain,
    Ansi,
}

/// The diagnostics, each followed by an empty line. Past [`SHOWN_MESSAGES`] the rest are only
/// counted, warnings before errors.
pub fn render_all(diagnostics: &[Diagnostic], files: &Files, colours: Colours) -> String {
    let mut shown: Vec<_> = diagnostics.iter().enumerate().collect();
    shown.sort_by_key(|(_, diagnostic)| diagnostic.severity);
    shown.truncate(SHOWN_MESSAGES);
    shown.sort_by_key(|(position, _)| *position);
    let mut text: String = shown.iter().map(|(_, diagnostic)| render(diagnostic, files, colours) + "\n\n").collect();
    if diagnostics.len() > shown.len() {
        let more = diagnostics.len() - shown.len();
        text += &format!("... and {more} more; `lootc check --message-format json` lists them all\n\n");
    }
    text
}

pub fn render(diagnostic: &Diagnostic, files: &Files, colours: Colours) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let labels: Vec<_> = std::iter::once((AnnotationKind::Primary, &diagnostic.primary))
        .chain(diagnostic.related.iter().map(|label| (AnnotationKind::Context, label)))
        .collect();
    let mut main = Group::with_title(level.primary_title(&diagnostic.title).id(diagnostic.code.name));
    let mut shown = Vec::new();
    for (_, first) in &labels {
        let id = first.span.file;
        if shown.contains(&id) {
            continue;
        }
        shown.push(id);
        let annotations = labels.iter().filter(|(_, label)| label.span.file == id).map(|(kind, label)| {
            kind.span(within(files, label.span)).label((!label.text.is_empty()).then_some(&label.text))
        });
        let file = files.get(id);
        main = main.element(Snippet::source(&*file.text).path(&file.path).annotations(annotations));
    }
    main = main.elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note)));
    main = main.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
    let fixes = diagnostic.fixes.iter().map(|fix| {
        let file = files.get(fix.span.file);
        let patch = Patch::new(within(files, fix.span), &fix.replacement);
        Level::HELP.secondary_title(&fix.title).element(Snippet::source(&*file.text).path(&file.path).patch(patch))
    });
    let groups: Vec<_> = std::iter::once(main).chain(fixes).collect();
    match colours {
        Colours::Plain => Renderer::plain(),
        Colours::Ansi => Renderer::styled(),
    }
    .render(&groups)
}

/// The renderer panics on a range outside the text or inside a character.
fn within(files: &Files, span: Span) -> std::ops::Range<usize> {
    let text = &files.get(span.file).text;
    let start = text.floor_char_boundary(span.start as usize);
    start..text.ceil_char_boundary(span.end as usize).max(start)
}
