//! The rules that questions are put to.

use std::fmt;
use std::sync::Arc;

use crate::config::Config;
use crate::error::Error;
use crate::failure::{Failure, Fallible};
use crate::model::{Expr, Model};
use crate::pipeline::{Analysis, Goal, analyse};
use crate::resolve::Purpose;
use crate::source::Sources;
use crate::stack::{Deep, with_deep_stack};

/// A rule set that is ready for questions. Its assertions are not tested. It is cheap to clone.
#[derive(Clone)]
pub struct Rules {
    pub(crate) analysis: Arc<Deep<Analysis>>,
    pub(crate) config: Config,
    pub(super) watcher: Option<super::progress::Watcher>,
}

impl Rules {
    /// Reads rules from memory. [`Build::rules`](crate::Build::rules) reads them from disk.
    pub fn new(sources: &Sources, config: &Config) -> Result<Self, Error> {
        let rules = Self::of(analyse(sources, config, Goal::Proofs), config);
        let Analysis { diagnostics, files, .. } = &**rules.analysis;
        if rules.analysis.has_errors() { Err(Error::in_rules(diagnostics.clone(), files.clone())) } else { Ok(rules) }
    }

    pub(crate) fn of(analysis: Analysis, config: &Config) -> Self {
        Self { analysis: Arc::new(Deep::new(analysis)), config: config.clone(), watcher: None }
    }

    /// The names of the public tables, in order.
    pub fn tables(&self) -> impl Iterator<Item = &str> {
        self.model().public_tables().map(|(_, table)| &*table.about.name)
    }

    pub(crate) fn model(&self) -> &Model {
        &self.analysis.model
    }

    /// Works out an answer, from a copy of the rules that the question's own expressions may join.
    pub(super) fn answer<T>(&self, work: impl FnOnce(Self) -> Fallible<T>) -> Result<T, Error> {
        with_deep_stack(|| work(self.clone())).map_err(Error::in_question)
    }

    /// An expression that came with a question. Messages show it under the name `origin`.
    pub(super) fn expression(&mut self, origin: &str, text: &str, purpose: Purpose) -> Fallible<Expr> {
        let analysis = Arc::make_mut(&mut self.analysis);
        let expr = analysis.expression(origin, text, purpose);
        expr.map_err(|mistakes| Failure::usage(format!("{origin} has a mistake")).because(mistakes, &analysis.files))
    }

    pub(super) fn goal(&mut self, text: &str) -> Fallible<crate::model::Goal> {
        let analysis = Arc::make_mut(&mut self.analysis);
        let goal = analysis.goal("the goal", text);
        goal.map_err(|mistakes| Failure::usage("the goal has a mistake").because(mistakes, &analysis.files))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Rules").field("tables", &self.tables().count()).finish_non_exhaustive()
    }
}
