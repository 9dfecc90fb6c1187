//! Proves that no table can fail while rolling, and warns of what can never happen.
//!
//! Each table is walked once by itself, after the tables that it rolls. A private table's own
//! walk says what holds of it anywhere; its failures count only where a public table meets them.

mod errors;
mod findings;
mod path;
mod requires;
pub(crate) mod search;
mod walk;
mod warnings;
mod words;

use rustc_hash::FxHashSet;

use crate::diagnostic::Diagnostic;
use crate::model::{Action, ItemId, Model, Part, TableId};
use crate::source::{Files, Span};
use findings::{Findings, Mistake};
use walk::{Context, Precision, Walk};
use words::Words;

/// What the proofs found out, for the stages after them.
#[derive(Clone, Debug, Default)]
pub struct Proofs {
    /// One for each of the model's tables. Those of private tables say nothing.
    pub tables: Vec<TableProof>,
}

#[derive(Clone, Debug, Default)]
pub struct TableProof {
    /// Neither it nor anything that it rolls has an error.
    pub sound: bool,
    /// The items that some allowed roll can drop, inactive ones too, sorted.
    pub drops: Vec<ItemId>,
}

pub(crate) fn prove(files: &Files, model: &Model, diagnostics: &mut Vec<Diagnostic>) -> Proofs {
    let mut context = Context {
        model,
        requires: vec![true; model.requires.len()],
        findings: model.tables.iter().map(|_| None).collect(),
        given_up: FxHashSet::default(),
    };
    let of_requires = requires::check(&mut context, diagnostics);
    let requires_hold = of_requires.iter().all(Findings::is_clean) && !context.requires.contains(&false);
    // Whether a table rolls a public one that has an error, at any depth, or is one itself.
    let mut tainted = vec![false; model.tables.len()];
    for (id, rolled) in rolled_first(model) {
        let own = walk_table(&mut context, id);
        tainted[id.index()] =
            (model[id].public && !own.is_clean()) || rolled.iter().any(|inner| tainted[inner.index()]);
        context.findings[id.index()] = Some(own);
    }
    let mut findings: Vec<_> = context.findings.into_iter().flatten().collect();
    let tables = model.tables().zip(&findings).map(|((id, table), own)| {
        let allowed = requires_hold || model.needs(table.reads.inputs()).requires.is_empty();
        let drops = if table.public { own.drops.iter().copied().collect() } else { Vec::new() };
        TableProof { sound: allowed && !table.damaged && !tainted[id.index()], drops }
    });
    let proofs = Proofs { tables: tables.collect() };
    let counted = that_count(model, &findings);
    for (id, roll) in &counted {
        findings[id.index()].failures.iter_mut().for_each(|failure| failure.roll = roll.or(failure.roll));
    }
    let counted = counted.into_iter().map(|(id, _)| (Some(id), &findings[id.index()]));
    let counted: Vec<_> = counted.chain(of_requires.iter().map(|own| (None, own))).collect();
    let words = Words { files, model };
    errors::report(words, counted.iter().flat_map(|(_, own)| &own.failures), diagnostics);
    warnings::report(words, &proofs, &counted, diagnostics);
    proofs
}

fn walk_table(context: &mut Context, id: TableId) -> Findings {
    let mut own = Walk::table(context, Precision::Usual, id);
    if context.model[id].public {
        let undecided = |own: &Findings| -> Vec<_> {
            let failures = own.failures.iter().filter(|failure| failure.example.is_none());
            failures.map(|failure| Mistake::new(&failure.trouble, failure.span)).collect()
        };
        if own.blurred && undecided(&own).iter().any(|mistake| !context.given_up.contains(mistake)) {
            let closer = Walk::table(context, Precision::Great, id);
            if undecided(&closer).len() <= undecided(&own).len() {
                own = closer;
            }
        }
        context.given_up.extend(undecided(&own));
    }
    own
}

/// Every table with those that it rolls itself, which come before it.
fn rolled_first(model: &Model) -> Vec<(TableId, Vec<TableId>)> {
    fn gather(part: Part, rolled: &mut Vec<TableId>) {
        let Part::Action(action) = part else { return };
        if let Action::Roll { table, .. } = action {
            rolled.push(*table);
        }
        action.each_part(&mut |part| gather(part, rolled));
    }
    fn place(model: &Model, id: TableId, placed: &mut [bool], order: &mut Vec<(TableId, Vec<TableId>)>) {
        if !std::mem::replace(&mut placed[id.index()], true) {
            let mut rolled = Vec::new();
            model[id].body.iter().for_each(|line| line.each_part(&mut |part| gather(part, &mut rolled)));
            rolled.iter().for_each(|inner| place(model, *inner, placed, order));
            order.push((id, rolled));
        }
    }
    let (mut placed, mut order) = (vec![false; model.tables.len()], Vec::new());
    model.tables().for_each(|(id, _)| place(model, id, &mut placed, &mut order));
    order
}

/// The public tables, and the private ones whose findings they have adopted, by way of some `roll`.
fn that_count(model: &Model, findings: &[Findings]) -> Vec<(TableId, Option<Span>)> {
    let mut counted: Vec<_> = model.public_tables().map(|(id, _)| (id, None)).collect();
    let mut seen: FxHashSet<_> = counted.iter().map(|(id, _)| *id).collect();
    let mut next = 0;
    while let Some((id, outer)) = counted.get(next).copied() {
        let adopted = findings[id.index()].adopted.iter().filter(|(inner, _)| seen.insert(**inner));
        counted.extend(adopted.map(|(inner, roll)| (*inner, outer.or(Some(*roll)))));
        next += 1;
    }
    counted
}
