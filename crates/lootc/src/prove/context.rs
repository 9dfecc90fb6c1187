//! What all walks share. Each use of a table is walked once, when it is first asked for.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::earlier::Walks;
use super::findings::{Findings, Mistake};
use super::haul::Haul;
use super::hulls;
use super::order::Reached;
use super::search::Values;
use super::walk::{Precision, Walk};
use crate::model::{Model, TableId, Variable};

/// The lines that may be walked for single uses, in a whole rule set.
const SINGLE_LINES: u64 = 6_000_000;
/// What one use counts as, besides its lines: for a walk, and for working out its drops.
const WALK_LINES: u64 = 30;
const HAUL_LINES: u64 = 4;
/// Fewer public tables than this are not worth sharing among threads.
const FEW_TABLES: usize = 16;

/// A table, and the cases in which it is rolled.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Use {
    pub table: TableId,
    /// Inside a `distinct` block, where any of its drops may be passed over.
    pub blockable: bool,
    /// None for every argument of the hull, every input and every state.
    pub narrowed: Option<Arc<Narrowed>>,
}

#[derive(Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Narrowed {
    pub arguments: Vec<Values>,
    pub variables: Vec<(Variable, Values)>,
}

impl Use {
    pub(super) fn general(table: TableId) -> Self {
        Self { table, blockable: false, narrowed: None }
    }
}

type Slot = OnceLock<Arc<Findings>>;

pub(super) struct Context<'a> {
    pub model: &'a Model,
    /// Which `require`s can be assumed.
    pub requires: Vec<bool>,
    pub hulls: Vec<Vec<Values>>,
    /// The fewest drops of each table.
    pub tallies: Vec<OnceLock<u64>>,
    work: Work,
}

#[derive(Default)]
struct Work {
    /// By table, then by whether it is blockable.
    general: Vec<[Slot; 2]>,
    narrowed: Mutex<FxHashMap<Use, Arc<Slot>>>,
    hauls: Mutex<FxHashMap<HaulKey, Arc<Haul>>>,
    /// Mistakes that a public table already failed to rule out. They are not tried again.
    given_up: Mutex<FxHashSet<Mistake>>,
    has_given_up: AtomicBool,
    lines: AtomicU64,
}

/// A use, and the arguments that its drops depend on. None stands for any.
pub(super) type HaulKey = (Use, Option<Vec<Values>>);

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Work {
    fn new(model: &Model) -> Self {
        Self { general: vec![Default::default(); model.tables.len()], ..Self::default() }
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(model: &'a Model, reached: &[Reached]) -> Self {
        Self {
            model,
            requires: vec![true; model.requires.len()],
            hulls: hulls::of(model, reached),
            tallies: vec![OnceLock::new(); model.tables.len()],
            work: Work::new(model),
        }
    }

    /// The order of the walks makes no difference until one gives up or the budget runs out. If
    /// that happens while threads share them, they start again, in turn.
    pub(super) fn walk_all(&mut self, tables: &[TableId]) {
        if tables.len() >= FEW_TABLES && crate::parallel::is_possible() {
            let order_matters = || self.work.has_given_up.load(Relaxed) || self.is_spent();
            crate::parallel::map(tables, |id| _ = (!order_matters()).then(|| self.findings(&Use::general(*id))));
            if order_matters() {
                self.work = Work::new(self.model);
            }
        }
        tables.iter().for_each(|id| _ = self.findings(&Use::general(*id)));
    }

    pub(super) fn findings(&self, case: &Use) -> Arc<Findings> {
        let walk = || Arc::new(self.walk(case));
        if case.narrowed.is_none() {
            return self.work.general[case.table.index()][usize::from(case.blockable)].get_or_init(walk).clone();
        }
        let slot = locked(&self.work.narrowed).entry(case.clone()).or_default().clone();
        slot.get_or_init(walk).clone()
    }

    pub(super) fn take_as_walked(&mut self, case: Use, findings: Findings) {
        let slot = Slot::from(Arc::new(findings));
        match case.narrowed {
            None => self.work.general[case.table.index()][usize::from(case.blockable)] = slot,
            Some(_) => _ = locked(&self.work.narrowed).insert(case, Arc::new(slot)),
        }
    }

    pub(super) fn into_walks(self, kept: usize) -> Walks {
        let general = (0..).map(TableId).zip(self.work.general).flat_map(|(table, slots)| {
            [false, true].map(|blockable| Use { blockable, ..Use::general(table) }).into_iter().zip(slots)
        });
        let mut all: Vec<_> = general.filter_map(|(case, slot)| Some((case, slot.into_inner()?))).collect();
        all.extend(locked(&self.work.narrowed).drain().filter_map(|(case, slot)| Some((case, slot.get()?.clone()))));
        Walks { hulls: self.hulls, all, kept }
    }

    fn walk(&self, case: &Use) -> Findings {
        let mut own = Walk::table(self, Precision::Usual, case);
        if case.narrowed.is_some() {
            self.spend(WALK_LINES + own.lines);
        } else if self.model[case.table].public && !case.blockable && !own.is_decided() {
            if own.blurred && own.undecided().any(|mistake| !self.has_given_up_on(&mistake)) {
                let closer = Walk::table(self, Precision::Great, case);
                if closer.undecided().count() <= own.undecided().count() {
                    own = closer;
                }
            }
            locked(&self.work.given_up).extend(own.undecided());
            self.work.has_given_up.fetch_or(!own.is_decided(), Relaxed);
        }
        own
    }

    pub(super) fn has_given_up_on(&self, mistake: &Mistake) -> bool {
        self.work.has_given_up.load(Relaxed) && locked(&self.work.given_up).contains(mistake)
    }

    pub(super) fn spend(&self, lines: u64) {
        self.work.lines.fetch_add(lines, Relaxed);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work.lines.load(Relaxed) > SINGLE_LINES
    }

    pub(super) fn remembered_haul(&self, key: HaulKey, work: impl FnOnce(&HaulKey) -> Arc<Haul>) -> Arc<Haul> {
        if let Some(known) = locked(&self.work.hauls).get(&key) {
            return known.clone();
        }
        let haul = work(&key);
        if locked(&self.work.hauls).insert(key, haul.clone()).is_none() {
            self.spend(HAUL_LINES);
        }
        haul
    }
}
