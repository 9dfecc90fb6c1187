//! Proves that no table can fail while rolling, and warns of what can never happen.
//!
//! Each table is walked once by itself, a shared one over the hull of its arguments. That walk says
//! what holds of the table anywhere; the failures of a private one count only where a public table
//! meets them.

mod conditional;
mod context;
mod earlier;
mod errors;
mod findings;
mod haul;
mod hulls;
mod order;
mod path;
mod requires;
pub(crate) mod search;
mod tally;
mod walk;
mod warnings;
mod words;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::model::{ItemId, Model, TableId};
use crate::source::{Files, Span};
use context::{Context, Use};
pub(crate) use earlier::{Moves, Walks};
use findings::{Failure, Findings};
use haul::Haul;
use order::Reached;
pub(crate) use order::reach;
use words::Words;

/// What the proofs found out, for the stages after them.
#[derive(Clone, Debug, Default)]
pub struct Proofs {
    /// One for each of the model's tables. Those of private tables say nothing.
    pub tables: Vec<TableProof>,
}

#[derive(Clone, Debug, Default)]
pub struct TableProof {
    /// It was looked at, and neither it nor anything that it rolls has an error.
    pub sound: bool,
    /// The items that some allowed roll can drop or add as parts, inactive ones too, sorted.
    pub drops: Arc<[ItemId]>,
    /// Some of them, for which a roll was found that drops them.
    pub(crate) sure_drops: Arc<[ItemId]>,
}

impl Proofs {
    /// As if only these tables had been looked at, so that later stages pass over the others.
    pub(crate) fn only(&self, tables: &[TableId]) -> Self {
        let mut kept = vec![TableProof::default(); self.tables.len()];
        tables.iter().for_each(|id| kept[id.index()] = self.tables[id.index()].clone());
        Self { tables: kept }
    }
}

/// Findings that stand: those of a public table, or of a use that one has adopted.
struct Standing {
    table: TableId,
    /// The first public table that leads to it, and the `roll` there that does.
    root: TableId,
    roll: Option<Span>,
    findings: Arc<Findings>,
}

pub(crate) fn prove(files: &Files, model: &Model, diagnostics: &mut Vec<Diagnostic>) -> Proofs {
    prove_again(files, model, None, diagnostics).0
}

/// The same, but it walks only the tables that differ from an `earlier` version's.
pub(crate) fn prove_again(
    files: &Files,
    model: &Model,
    earlier: Option<(&Walks, &dyn Moves)>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Proofs, Walks) {
    let reached = order::rolled_first(model, &Vec::from_iter(model.public_tables().map(|(id, _)| id)));
    let mut context = Context::new(model, &reached);
    let kept = earlier.map_or(0, |(walks, moves)| earlier::take_over(&mut context, &reached, walks, moves));
    (run(files, &mut context, &reached, diagnostics), context.into_walks(kept))
}

/// Proves the `require`s, and the public tables that `roots` are or roll. Unless that is all of
/// them, it keeps back the warnings that another table might answer.
pub(crate) fn prove_reach(
    files: &Files,
    model: &Model,
    roots: &[TableId],
    diagnostics: &mut Vec<Diagnostic>,
) -> Proofs {
    let reached = order::rolled_first(model, roots);
    run(files, &mut Context::new(model, &reached), &reached, diagnostics)
}

fn run(files: &Files, context: &mut Context, reached: &[Reached], diagnostics: &mut Vec<Diagnostic>) -> Proofs {
    let model = context.model;
    let of_requires = requires::check(context, diagnostics);
    let public: Vec<_> = reached.iter().map(|it| it.table).filter(|id| model[*id].public).collect();
    context.walk_all(&public);
    let requires_hold = of_requires.iter().all(Findings::is_clean) && !context.requires.contains(&false);
    let proofs = conclude(context, reached, requires_hold);
    let standing = standing(context, public);
    let words = Words { files, model };
    let of_tables = standing.iter().flat_map(|Standing { roll, findings, .. }| {
        findings.failures.iter().map(|failure| Failure { roll: roll.or(failure.roll), ..failure.clone() })
    });
    let failures: Vec<_> = of_tables.chain(of_requires.iter().flat_map(|own| own.failures.clone())).collect();
    errors::report(words, failures.iter(), diagnostics);
    warnings::report(words, &proofs, &standing, &of_requires, diagnostics);
    proofs
}

fn conclude(context: &Context, reached: &[Reached], requires_hold: bool) -> Proofs {
    let model = context.model;
    let mut tables = vec![TableProof::default(); model.tables.len()];
    // Whether a table rolls a public one that has an error, at any depth, or is one itself.
    let mut tainted = vec![false; model.tables.len()];
    let mut lists = FxHashMap::default();
    for Reached { table: id, rolled } in reached {
        let (table, proof) = (&model[*id], &mut tables[id.index()]);
        tainted[id.index()] = rolled.iter().any(|inner| tainted[inner.index()]);
        if table.public {
            let own = context.findings(&Use::general(*id));
            tainted[id.index()] |= !own.is_clean();
            let mut list =
                |haul: &Arc<Haul>| Arc::clone(lists.entry(haul.clone()).or_insert_with(|| haul.items().into()));
            (proof.drops, proof.sure_drops) = (list(&own.haul), list(&own.sure_drops));
        }
        let allowed = requires_hold || model.needs(table.reads.inputs()).requires.is_empty();
        proof.sound = allowed && !table.damaged && !tainted[id.index()];
    }
    Proofs { tables }
}

fn standing(context: &Context, mut public: Vec<TableId>) -> Vec<Standing> {
    public.sort_unstable();
    let mut seen: FxHashSet<_> = public.iter().copied().map(Use::general).collect();
    let own = |table| Standing { table, root: table, roll: None, findings: context.findings(&Use::general(table)) };
    let mut standing: Vec<_> = public.into_iter().map(own).collect();
    let mut next = 0;
    while let Some(Standing { root, roll: outer, findings, .. }) = standing.get(next) {
        let (root, outer, findings) = (*root, *outer, findings.clone());
        for (inner, roll) in findings.adopted.iter().filter(|(inner, _)| seen.insert((*inner).clone())) {
            let findings = context.findings(inner);
            standing.push(Standing { table: inner.table, root, roll: outer.or(Some(*roll)), findings });
        }
        next += 1;
    }
    standing
}
