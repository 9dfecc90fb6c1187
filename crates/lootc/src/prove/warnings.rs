//! What is allowed, but can never happen or is seldom meant.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Proofs;
use super::findings::{Doubt, Findings, Missed};
use super::words::{Words, covers};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Expr, ItemId, Part, TableId, Type};
use crate::source::Span;

/// How many of the lines that add up to 100% are pointed at.
const POINTED_AT: usize = 6;

/// `counted` holds the findings that stand, each with its table, or None for a `require`.
pub(super) fn report(
    words: Words,
    proofs: &Proofs,
    counted: &[(Option<TableId>, &Findings)],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let model = words.model;
    let subjects =
        |id: Option<TableId>| id.map(|id| words.subjects(&model[id].about, &model[id].tags)).unwrap_or_default();
    let (mut missed, mut doubts) = (BTreeMap::new(), BTreeMap::new());
    for (id, own) in counted.iter().filter(|(id, _)| !id.is_some_and(|id| model[id].damaged)) {
        for (place, doubt) in &own.doubts {
            doubts.entry(*place).or_insert((*id, doubt));
        }
        for (place, why) in own.missed.iter().filter(|_| own.is_clean()) {
            missed.entry(*place).or_insert((*id, why));
        }
    }
    diagnostics
        .extend(doubts.into_iter().map(|(place, (id, doubt))| doubtful(words, place, doubt).about(subjects(id))));
    // What is missing from damaged rules might have reached anything.
    if model.damaged || model.tables.iter().any(|table| table.damaged) {
        return;
    }
    if !missed.is_empty() {
        let reached: FxHashSet<_> = counted.iter().flat_map(|(_, own)| &own.reached).collect();
        let never = missed.into_iter().filter(|(place, _)| !reached.contains(place));
        diagnostics.extend(never.map(|(place, (id, why))| unreachable(words, place, why).about(subjects(id))));
    }
    never_dropped(words, proofs, diagnostics);
}

fn unreachable(words: Words, place: Span, why: &Missed) -> Diagnostic {
    let line = Diagnostic::new(codes::UNREACHABLE, place, "no roll can reach this line");
    let because = |cause: Span, text: &str| {
        let within = covers(place, cause);
        let diagnostic = Diagnostic::new(codes::UNREACHABLE, if within { cause } else { place }, &line.title);
        if within { diagnostic.label(text) } else { diagnostic.related(cause, text) }
    };
    match why {
        Missed::Condition(condition) => {
            because(*condition, "this is never true here").help("change the condition, or remove the line")
        }
        Missed::ConditionAlwaysHolds(condition) => {
            because(*condition, "this is always true here").help("change the condition, or remove the `else`")
        }
        Missed::EarlierLine(earlier) => {
            because(*earlier, "`first` never gets past this line").help("move it higher, or remove it")
        }
        Missed::NoTimes(times) => because(*times, "this is always 0").help("raise the number, or remove the lines"),
        Missed::NoOdds => line.label("its odds are always 0").help("raise its odds, or remove it"),
        Missed::NothingLeft => line.label("the other rows always take 100%").help("lower their shares, or remove it"),
        Missed::Pattern { band, key, ty, extent } => {
            let (title, noun) = match band {
                Some(name) => (format!("no roll can reach this row of `{name}`"), "row"),
                None => ("no roll can reach this arm".into(), "arm"),
            };
            let extent = words.extent(*key, *ty, extent).unwrap_or_else(|| "this never matches it".into());
            Diagnostic::new(codes::UNREACHABLE, place, title)
                .related(*key, extent)
                .help(format!("change the {noun}'s pattern, or remove the {noun}"))
                .about(band.iter().map(|name| name.to_string()))
        }
    }
}

fn doubtful(words: Words, place: Span, doubt: &Doubt) -> Diagnostic {
    match doubt {
        Doubt::AddsUp(others) => {
            let title = format!("these {} chances add up to 100%, but each line is rolled by itself", others.len() + 1);
            let diagnostic = Diagnostic::new(codes::PICK_MEANT, place, title)
                .note("one roll can pass several of them, or none")
                .help("for exactly one of them, put the lines in `pick { … }`");
            others.iter().take(POINTED_AT).fold(diagnostic, |diagnostic, other| diagnostic.related(*other, ""))
        }
        Doubt::Duplicate(item, earlier) => {
            let title = format!("this `pick distinct` can give {} twice", words.item(*item));
            Diagnostic::new(codes::DISTINCT_DUPLICATE, place, title)
                .label("and so can this one")
                .related(*earlier, "this row can give it")
                .note("`distinct` never takes one row twice, but it does not compare what the rows drop")
                .help("merge the rows into one")
                .about([words.model[*item].about.name.to_string()])
        }
    }
}

fn never_dropped(words: Words, proofs: &Proofs, diagnostics: &mut Vec<Diagnostic>) {
    let model = words.model;
    let mut dropped = vec![false; model.items.len()];
    proofs.tables.iter().flat_map(|proof| &proof.drops).for_each(|item| dropped[item.index()] = true);
    // Until an error is mended, any item that some line names may be meant to drop.
    if model.public_tables().any(|(id, _)| !proofs.tables[id.index()].sound) {
        let lines = model.tables.iter().flat_map(|table| table.body.iter());
        lines.for_each(|line| line.each_part(&mut |part| mark_named(part, &mut dropped)));
    }
    for (id, item) in model.items().filter(|(id, item)| item.active && !dropped[id.index()]) {
        diagnostics.extend(item.about.span.map(|span| {
            let subjects = words.subjects(&item.about, &item.tags);
            let help = format!(
                "add it to a table; if it comes from elsewhere, put `{} = {{ allow = [\"{}\"] }}` under `[lints]` in loot.toml",
                codes::NEVER_DROPS.name,
                subjects[subjects.len().min(2) - 1],
            );
            Diagnostic::new(codes::NEVER_DROPS, span, format!("nothing can drop {}", words.item(id))).help(help).about(subjects)
        }));
    }
}

fn mark_named(part: Part, named: &mut [bool]) {
    fn in_expr(expr: &Expr, named: &mut [bool]) {
        match expr.as_constant() {
            Some(value) if expr.ty() == Type::Item => named[ItemId::from_value(value).index()] = true,
            _ => expr.kind().each_child(|child| in_expr(child, named)),
        }
    }
    match part {
        Part::Expr(expr) => in_expr(expr, named),
        Part::Action(action) => action.each_part(&mut |part| mark_named(part, named)),
    }
}
