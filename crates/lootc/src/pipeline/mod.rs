//! The one way through the compiler.

mod demand;
mod fingerprint;
mod incremental;
mod outline;
mod parsing;
mod version;

use std::sync::Arc;

pub use demand::Proved;
pub(crate) use demand::Unchecked;
pub use incremental::{History, Proven};

use crate::config::{Config, Lints};
use crate::diagnostic::{Colours, Diagnostic, render_all, tidy};
use crate::model::{Expr, Model};
use crate::prove::Proofs;
use crate::source::{File, Files, Sources};
use crate::stack::with_deep_stack;
use crate::syntax::ast::SourceFile;
use crate::{encode, odds, patch, plan, prove, resolve, syntax};

/// How far to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    /// The model and the index of names, quickly, for an editor. Nothing is proved.
    Names,
    /// Enough to ask for odds, even of rules whose assertions fail.
    Proofs,
    /// The table's bytes, without checking assertions.
    Table,
    Everything,
}

/// All that one run found. Each stage goes on past the mistakes of the one before.
#[derive(Clone)]
pub struct Analysis {
    pub files: Files,
    pub trees: Vec<Arc<SourceFile>>,
    pub model: Model,
    pub index: Arc<resolve::Index>,
    pub proofs: Proofs,
    /// In order of file and place.
    pub diagnostics: Vec<Diagnostic>,
    /// The compiled table, if the goal asked for it and there was no error.
    pub bytes: Option<Vec<u8>>,
    lints: Lints,
    answers: demand::Answers,
}

pub fn analyse(sources: &Sources, config: &Config, goal: Goal) -> Analysis {
    with_deep_stack(|| {
        let mut analysis = Analysis::resolved(parsing::parse_all(sources, &[]), config);
        if goal == Goal::Names || analysis.is_too_large() {
            return analysis;
        }
        let (Analysis { files, model, .. }, mut found) = (&analysis, Vec::new());
        let proofs = prove::prove(files, model, &mut found);
        if goal == Goal::Everything {
            odds::check_assertions(files, model, &proofs, &mut found);
        }
        let plan = (goal >= Goal::Table).then(|| plan::plan(model, &proofs, config, &mut found));
        analysis.add(found);
        let plan = plan.filter(|_| !analysis.has_errors());
        let mut found = Vec::new();
        let shown = plan.as_ref().map(|_| odds::shown_odds(&analysis.model, config, &mut analysis.files, &mut found));
        analysis.add(found);
        let model = &analysis.model;
        let whole = plan.zip(shown).filter(|_| !analysis.has_errors());
        let bytes =
            whole.map(|(plan, shown)| encode::add_odds(encode::encode(model, &proofs, &plan, config), model, &shown));
        Analysis { proofs, bytes, ..analysis }
    })
}

impl Analysis {
    fn resolved(parsed: Vec<parsing::Parsed>, config: &Config) -> Self {
        let (mut files, mut trees, mut found) = (Files::default(), Vec::new(), Vec::new());
        // What a file that was not read declares is unknown, and every use of it would be reported.
        let is_whole = parsed.iter().all(|it| it.tree.as_ref().is_some_and(|tree| !tree.cut_short));
        for parsing::Parsed { file, tree, mistakes } in parsed {
            files.push(file);
            trees.extend(tree.filter(|_| is_whole));
            found.extend(mistakes);
        }
        let patched = patch::apply(&files, &trees.iter().map(Arc::as_ref).collect::<Vec<_>>(), &mut found);
        let (model, index) = resolve::resolve(&files, &patched, config.sharing, &mut found);
        let (index, lints, (proofs, diagnostics, answers)) =
            (Arc::new(index), config.lints.clone(), Default::default());
        let mut analysis = Self { files, trees, model, index, proofs, diagnostics, bytes: None, lints, answers };
        analysis.add(found);
        analysis
    }

    fn add(&mut self, mut found: Vec<Diagnostic>) {
        self.lints.apply(&mut found);
        self.diagnostics.append(&mut found);
        tidy(&mut self.diagnostics);
    }

    /// Rules past that limit are cut short, and proving what is left would only delay the refusal.
    fn is_too_large(&self) -> bool {
        self.diagnostics.iter().any(|found| found.code == crate::diagnostic::codes::EXPANSION_LIMIT)
    }

    /// Resolves an expression typed outside the rules, which must have no errors. Its text joins
    /// `files` under the name `origin`, so that messages can show it.
    pub fn expression(&mut self, origin: &str, text: &str, purpose: resolve::Purpose) -> Result<Expr, Vec<Diagnostic>> {
        self.typed(origin, text, syntax::parse_expression, |files, rules, model, written| {
            resolve::resolve_expression(files, rules, model, written, purpose)
        })
    }

    /// The same for a goal, such as `steel x 30, key`.
    pub fn goal(&mut self, origin: &str, text: &str) -> Result<crate::model::Goal, Vec<Diagnostic>> {
        self.typed(origin, text, syntax::parse_goal, resolve::resolve_goal)
    }

    fn typed<W, T: Send>(
        &mut self,
        origin: &str,
        text: &str,
        parse: fn(crate::source::FileId, &str, &mut Vec<Diagnostic>) -> Option<W>,
        resolve: impl FnOnce(&Files, &patch::Patched, &mut Model, &W) -> Result<T, Vec<Diagnostic>> + Send,
    ) -> Result<T, Vec<Diagnostic>> {
        with_deep_stack(|| {
            let mut mistakes = Vec::new();
            let id = self.files.push(File { path: origin.into(), text: text.into(), layer: 0 });
            let Some(written) = parse(id, text, &mut mistakes).filter(|_| mistakes.is_empty()) else {
                return Err(mistakes);
            };
            let rules =
                patch::apply(&self.files, &self.trees.iter().map(Arc::as_ref).collect::<Vec<_>>(), &mut mistakes);
            let rules = patch::Patched { damaged: false, ..rules };
            resolve(&self.files, &rules, &mut self.model, &written)
        })
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The diagnostics, as plain text.
    pub fn messages(&self) -> String {
        render_all(&self.diagnostics, &self.files, Colours::Plain)
    }
}
