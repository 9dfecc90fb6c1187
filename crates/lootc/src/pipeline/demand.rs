//! The later stages, for just the tables that a question is about.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Analysis;
use crate::config::Config;
use crate::diagnostic::{Diagnostic, tidy};
use crate::model::{Action, TableId};
use crate::prove::Proofs;
use crate::source::Span;
use crate::stack::with_deep_stack;
use crate::syntax::ast::DeclarationKind;
use crate::{encode, plan, prove};

/// How many answers are kept. Each has an entry for every table.
const KEPT: usize = 16;

/// What the proofs say of some tables, and of all that they roll.
#[derive(Debug)]
pub struct Proved {
    pub proofs: Proofs,
    /// In order of file and place. Warnings that another table might answer are kept back.
    pub diagnostics: Vec<Diagnostic>,
    /// How many public tables were not looked at.
    pub unproved: usize,
}

impl Proved {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

/// What a question about some tables leaves to `lootc check`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Unchecked {
    pub tables: usize,
    /// Those of text and names, which were found all the same.
    pub warnings: usize,
}

pub(super) type Answers = Arc<Mutex<FxHashMap<Vec<TableId>, Arc<Proved>>>>;

impl Analysis {
    /// Proves the `require`s, and the public tables that `tables` are or roll, whatever the goal was.
    pub fn prove_reach(&self, tables: &[TableId]) -> Arc<Proved> {
        let answers = || self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = answers().get(tables) {
            return known.clone();
        }
        let proved = Arc::new(with_deep_stack(|| {
            let mut diagnostics = Vec::new();
            let proofs = prove::prove_reach(&self.files, &self.model, tables, &mut diagnostics);
            self.lints.apply(&mut diagnostics);
            tidy(&mut diagnostics);
            let reached = prove::reach(&self.model, tables).into_iter().filter(|id| self.model[*id].public).count();
            Proved { proofs, diagnostics, unproved: self.model.public_tables().count() - reached }
        }));
        let mut answers = answers();
        if answers.len() == KEPT {
            answers.clear();
        }
        answers.entry(tables.to_vec()).or_insert(proved).clone()
    }

    /// Goes on from [`Goal::Names`](super::Goal::Names) for just these tables: their proofs, and their messages alone.
    pub(crate) fn narrow_to(&mut self, tables: &[TableId]) -> Unchecked {
        let proved = self.prove_reach(tables);
        let (found, places) = (self.diagnostics.len(), self.places_of(tables));
        let holds = |place: &Span, span: Span| place.file == span.file && place.range().contains(&span.range().start);
        self.diagnostics.retain(|it| proved.unproved == 0 || places.iter().any(|place| holds(place, it.primary.span)));
        let unchecked = Unchecked { tables: proved.unproved, warnings: found - self.diagnostics.len() };
        self.diagnostics.extend(proved.diagnostics.iter().cloned());
        tidy(&mut self.diagnostics);
        self.proofs = proved.proofs.clone();
        unchecked
    }

    /// The text of the tables that they are or roll, and that of the patches, which may edit them.
    fn places_of(&self, tables: &[TableId]) -> Vec<Span> {
        let mut names = FxHashSet::default();
        for table in prove::reach(&self.model, tables).into_iter().map(|id| &self.model[id]) {
            names.insert(&*table.about.name);
            table.each_action(&mut |action| {
                if let Action::Expanded { table, .. } = action {
                    names.insert(table);
                }
            });
        }
        let declarations = self.trees.iter().flat_map(|tree| &tree.declarations);
        let own = declarations.filter(|declaration| match &declaration.kind {
            DeclarationKind::Table(table) => names.contains(&*table.name.text),
            kind => matches!(kind, DeclarationKind::Patch(_)),
        });
        own.map(|declaration| declaration.span).collect()
    }

    /// A compiled table with only these public tables in it, or the errors that prevent one. The
    /// names must have none. Assertions are not checked.
    pub fn bytes_of(&self, tables: &[TableId], config: &Config) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let proved = self.prove_reach(tables);
        with_deep_stack(|| {
            let (proofs, mut errors) = (proved.proofs.only(tables), proved.diagnostics.clone());
            let plan = plan::plan(&self.model, &proofs, config, &mut errors);
            errors.retain(Diagnostic::is_error);
            tidy(&mut errors);
            if errors.is_empty() { Ok(encode::encode(&self.model, &proofs, &plan, config)) } else { Err(errors) }
        })
    }
}
