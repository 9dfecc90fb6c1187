//! The stages for an editor, which runs them after every edit. Each keeps what it found last time,
//! and does again only what the edit reaches. Names are resolved anew.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Analysis;
use super::parsing::{self, Parsed};
use super::version::{Kinship, Version};
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::model::{Claim, TableId};
use crate::prove::{self, Moves, Walks};
use crate::source::Sources;
use crate::stack::{Deep, with_deep_stack};
use crate::{odds, parallel, plan};

/// What the stages last found for one rule set. Any version of it may come next, on any thread.
#[derive(Default)]
pub struct History {
    parsed: Latest<Vec<Parsed>>,
    proved: Latest<(Arc<Version>, Walks)>,
    checked: Latest<Checked>,
}

struct Latest<T>(Mutex<Option<Arc<Deep<T>>>>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<T> Latest<T> {
    fn get(&self) -> Option<Arc<Deep<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set(&self, value: T) {
        let _earlier = self.0.lock().unwrap_or_else(PoisonError::into_inner).replace(Arc::new(Deep::new(value)));
    }
}

/// Only what passed is kept, so every message is worded for the text as it is now.
struct Checked {
    version: Arc<Version>,
    /// The tables that the runtime has room for.
    planned: Vec<TableId>,
    /// For each assertion, the tables that it holds of. None if it failed.
    held: Vec<Option<Vec<TableId>>>,
}

/// An analysis that goes as far as the proofs, and how much of that was new work.
pub struct Proven {
    pub analysis: Analysis,
    /// How many walks of a table it took over from the version before.
    pub walks_kept: usize,
    version: Arc<Version>,
}

impl History {
    /// As for [`Goal::Names`](super::Goal::Names).
    pub fn names(&self, sources: &Sources, config: &Config) -> Analysis {
        with_deep_stack(|| {
            let earlier = self.parsed.get();
            let parsed = parsing::parse_all(sources, earlier.as_ref().map_or(&[], |earlier| &earlier[..]));
            self.parsed.set(parsed.clone());
            Analysis::resolved(parsed, config)
        })
    }

    /// As for [`Goal::Proofs`](super::Goal::Proofs).
    pub fn proofs(&self, names: &Analysis, config: &Config) -> Proven {
        with_deep_stack(|| {
            let Analysis { files, model, .. } = names;
            let (mut analysis, version) = (names.clone(), Arc::new(Version::of(files, model, config)));
            if names.is_too_large() {
                return Proven { analysis, walks_kept: 0, version };
            }
            let earlier = self.proved.get();
            let kin = earlier.as_ref().and_then(|earlier| Some((&earlier.1, version.kinship(model, &earlier.0)?)));
            let mut found = Vec::new();
            let kin = kin.as_ref().map(|(walks, kinship)| (*walks, kinship as &dyn Moves));
            let (proofs, walks) = prove::prove_again(files, model, kin, &mut found);
            let walks_kept = walks.kept;
            self.proved.set((version.clone(), walks));
            analysis.proofs = proofs;
            analysis.add(found);
            Proven { analysis, walks_kept, version }
        })
    }

    /// As for [`Goal::Everything`](super::Goal::Everything), but with no bytes. A limit on the code of
    /// all tables together is met only by those that are planned at once.
    pub fn everything(&self, Proven { analysis, version, .. }: &Proven, config: &Config) -> Analysis {
        with_deep_stack(|| {
            let mut all = analysis.clone();
            if analysis.is_too_large() {
                return all;
            }
            let Analysis { model, proofs, .. } = analysis;
            let earlier = self.checked.get();
            let kin =
                earlier.as_ref().and_then(|earlier| Some((&***earlier, version.kinship(model, &earlier.version)?)));
            let kin = kin.as_ref().map(|(earlier, kinship)| (*earlier, kinship));
            let (held, mut found) = assertions(analysis, version, kin);
            let sound = model.public_tables().map(|(id, _)| id).filter(|id| proofs.tables[id.index()].sound);
            let mut planned: Vec<_> = sound.collect();
            let stale =
                kin.map_or(planned.clone(), |(earlier, kinship)| not_among(&planned, &earlier.planned, kinship));
            let refusals = plan::check(model, proofs, config, &stale);
            // One refusal may have ended the plan, so those after it are not known to pass.
            if let Some(first) = refusals.iter().map(|(table, _)| *table).min() {
                let is_last = |(_, refusal): &(_, Diagnostic)| refusal.code == crate::diagnostic::codes::TOO_MUCH_CODE;
                let ends = first.is_none() || refusals.iter().any(is_last);
                let refused = if ends { stale } else { refusals.iter().filter_map(|(table, _)| *table).collect() };
                planned.retain(|id| refused.binary_search(id).is_err());
            }
            found.extend(refusals.into_iter().map(|(_, refusal)| refusal));
            self.checked.set(Checked { version: version.clone(), planned, held });
            all.add(found);
            all
        })
    }
}

/// Those of `tables` that are not the same as one of the `earlier`.
fn not_among(tables: &[TableId], earlier: &[TableId], moves: &impl Moves) -> Vec<TableId> {
    let mut same: Vec<_> = earlier.iter().filter_map(|table| moves.table(*table)).collect();
    same.sort_unstable();
    tables.iter().copied().filter(|table| same.binary_search(table).is_err()).collect()
}

/// Checks each assertion on the tables that it is not known to hold of.
fn assertions(
    Analysis { files, model, proofs, .. }: &Analysis,
    version: &Version,
    kin: Option<(&Checked, &Kinship)>,
) -> (Vec<Option<Vec<TableId>>>, Vec<Diagnostic>) {
    let kin = kin.filter(|(earlier, _)| earlier.version.rolled == version.rolled);
    let mut by_place = FxHashMap::default();
    if let Some((earlier, kinship)) = kin {
        let each = earlier.version.assertions.iter().zip(&earlier.held);
        by_place
            .extend(each.filter_map(|(old, held)| Some((kinship.span(old.spans[0])?, (old, held.as_ref()?, kinship)))));
    }
    let checker = odds::Checker::new(files, model, proofs);
    let checked =
        parallel::map(&Vec::from_iter(model.assertions.iter().zip(&version.assertions)), |&(assertion, new)| {
            let sound: Vec<_> = new.tables.iter().copied().filter(|id| proofs.tables[id.index()].sound).collect();
            let known = by_place.get(&assertion.span).filter(|(old, _, kinship)| kinship.is_same(old, new));
            // It is about its tables together, and about those that drop their containers.
            let is_joint = matches!(assertion.claim, Claim::Obtainable { .. });
            let found = match known.filter(|(old, ..)| !is_joint && old.tables.is_empty() == new.tables.is_empty()) {
                Some((_, held, kinship)) => match not_among(&sound, held, *kinship) {
                    stale if stale.is_empty() => Vec::new(),
                    stale => odds::Checker::new(files, model, &proofs.only(&stale)).check(assertion),
                },
                None => checker.check(assertion),
            };
            (found.is_empty().then_some(sound), found)
        });
    let (held, found): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
    (held, found.concat())
}
