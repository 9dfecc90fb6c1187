//! Diagnostics as a person reads them in a terminal.

use std::borrow::Cow;

use annotate_snippets::{AnnotationKind, Group, Level, Patch, Renderer};

use super::excerpt::Excerpt;
use super::{Diagnostic, Severity};
use crate::limits::SHOWN_MESSAGES;
use crate::source::Files;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colours {
    Plain,
    Ansi,
}

/// The diagnostics, each followed by an empty line. Past [`SHOWN_MESSAGES`] the rest are only
/// counted, warnings before errors.
pub(crate) fn render_all(diagnostics: &[Diagnostic], files: &Files, colours: Colours) -> String {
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

pub(crate) fn render(diagnostic: &Diagnostic, files: &Files, colours: Colours) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let mut main = Group::with_title(level.primary_title(clipped(&diagnostic.title)).id(diagnostic.code.name));
    let mut labels: Vec<_> = std::iter::once((AnnotationKind::Primary, &diagnostic.primary))
        .chain(diagnostic.related.iter().map(|label| (AnnotationKind::Context, label)))
        .collect();
    while let Some((_, first)) = labels.first() {
        let excerpt = Excerpt::around(first.span, files);
        let annotations = labels.extract_if(.., |(_, label)| excerpt.holds(label.span)).map(|(kind, label)| {
            kind.span(excerpt.range_of(label.span)).label((!label.text.is_empty()).then(|| clipped(&label.text)))
        });
        main = main.elements(excerpt.origin()).element(excerpt.snippet().annotations(annotations));
    }
    main = main.elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(clipped(note))));
    main = main.elements(diagnostic.help.iter().map(|help| Level::HELP.message(clipped(help))));
    let fixes = diagnostic.fixes.iter().map(|fix| {
        let excerpt = Excerpt::around(fix.span, files);
        let patch = Patch::new(excerpt.range_of(fix.span), clipped(&fix.replacement));
        Level::HELP.secondary_title(clipped(&fix.title)).element(excerpt.snippet().patch(patch))
    });
    let groups: Vec<_> = std::iter::once(main).chain(fixes).collect();
    match colours {
        Colours::Plain => Renderer::plain(),
        Colours::Ansi => Renderer::styled(),
    }
    .render(&groups)
}

/// A message may quote the rules, where one name can be megabytes long.
fn clipped(text: &str) -> Cow<'_, str> {
    const LONGEST: usize = 2_000;
    if text.len() <= LONGEST {
        return text.into();
    }
    let (head, tail) = (text.floor_char_boundary(LONGEST / 4), text.ceil_char_boundary(text.len() - LONGEST / 4));
    format!("{}...{}", &text[..head], &text[tail..]).into()
}
