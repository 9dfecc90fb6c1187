//! Which warnings are shown, and which stop the build.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Severity};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Allow,
    Warn,
    Deny,
}

/// What to do with one kind of warning, or with all of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lint {
    pub level: Option<Level>,
    /// The names and `#tags` that it says nothing about.
    pub allow: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Lints {
    /// For every warning; a code's own level comes first.
    pub(super) all: Lint,
    pub(super) by_code: BTreeMap<&'static str, Lint>,
    /// Whatever would still be a warning is an error.
    pub deny_warnings: bool,
}

impl Lints {
    /// Removes the warnings that are allowed, and makes errors of those that are denied.
    pub fn apply(&self, diagnostics: &mut Vec<Diagnostic>) {
        diagnostics.retain_mut(|diagnostic| {
            if diagnostic.is_error() {
                return true;
            }
            let denied_by = match self.level(diagnostic) {
                Level::Allow => return false,
                Level::Warn if !self.deny_warnings => return true,
                Level::Warn => "warnings are denied",
                Level::Deny => "`[lints]` in loot.toml denies it",
            };
            diagnostic.severity = Severity::Error;
            diagnostic.notes.push(format!("this warning is an error because {denied_by}"));
            true
        });
    }

    fn level(&self, diagnostic: &Diagnostic) -> Level {
        let mut lints = self.by_code.get(diagnostic.code.name).into_iter().chain([&self.all]);
        if lints.clone().any(|lint| diagnostic.subjects.iter().any(|subject| lint.allow.contains(subject))) {
            return Level::Allow;
        }
        lints.find_map(|lint| lint.level).unwrap_or(Level::Warn)
    }
}
