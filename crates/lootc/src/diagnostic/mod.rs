//! Errors and warnings as data. Each stage words its own.

pub(crate) mod codes;
mod excerpt;
mod render;

pub(crate) use render::{Colours, render, render_all};

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// A kind of mistake. Its name is stable: `loot.toml` and JSON messages use it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    pub name: &'static str,
    pub severity: Severity,
}

/// Puts diagnostics in order of file and place, and says each thing once: a formula or a private
/// table is checked at each use, so one mistake in it can be found many times.
pub(crate) fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span);
    let mut seen = rustc_hash::FxHashSet::default();
    diagnostics.retain(|found| seen.insert((found.code, found.primary.span, found.title.clone())));
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub span: Span,
    pub text: String,
}

/// An edit that mends the mistake. Editors offer it as a quick fix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub replacement: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    pub code: Code,
    /// The code's own, unless `loot.toml` raised it.
    pub severity: Severity,
    /// What is wrong, in the game's terms.
    pub title: String,
    pub primary: Label,
    pub related: Vec<Label>,
    /// Facts that explain it, such as the case that triggers it.
    pub notes: Vec<String>,
    /// What to type.
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
    /// The names and `#tags` that a warning is about, by which `loot.toml` can silence it.
    pub subjects: Vec<String>,
}

impl Diagnostic {
    pub fn new(code: Code, span: Span, title: impl Into<String>) -> Self {
        Self {
            code,
            severity: code.severity,
            title: title.into(),
            primary: Label { span, text: String::new() },
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
            subjects: Vec::new(),
        }
    }

    pub fn label(mut self, text: impl Into<String>) -> Self {
        self.primary.text = text.into();
        self
    }

    pub fn related(mut self, span: Span, text: impl Into<String>) -> Self {
        self.related.push(Label { span, text: text.into() });
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }

    pub fn fix(mut self, title: impl Into<String>, span: Span, replacement: impl Into<String>) -> Self {
        self.fixes.push(Fix { title: title.into(), span, replacement: replacement.into() });
        self
    }

    pub fn about(mut self, subjects: impl IntoIterator<Item = String>) -> Self {
        self.subjects.extend(subjects);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
