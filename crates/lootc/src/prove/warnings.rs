//! What is allowed, but can never happen or is seldom meant.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::findings::{Doubt, Findings, Missed};
use super::words::{Words, covers};
use super::{Proofs, Standing};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Expr, ExprKind, ItemId, NumberKind, Part, TableId, Type};
use crate::source::Span;
use crate::text::words::count;

/// How many of the lines that add up to 100% are pointed at.
const POINTED_AT: usize = 6;

pub(super) fn report(
    words: Words,
    proofs: &Proofs,
    standing: &[Standing],
    of_requires: &[Findings],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let model = words.model;
    let named = |id: TableId| words.subjects(&model[id].about, &model[id].tags);
    // A shared table answers to the name of the table that rolls it as well, as a copy of it would.
    let subjects = |owner: Option<&Standing>| match owner {
        Some(Standing { table, root, .. }) if model[*table].is_shared() => [named(*table), named(*root)].concat(),
        Some(Standing { table, .. }) => named(*table),
        None => Vec::new(),
    };
    let of_tables = standing.iter().map(|owner| (Some(owner), &*owner.findings));
    let all: Vec<_> = of_tables.chain(of_requires.iter().map(|own| (None, own))).collect();
    let (mut missed, mut doubts, mut suspicions) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (owner, own) in all.iter().filter(|(owner, _)| !owner.is_some_and(|owner| model[owner.table].damaged)) {
        for (place, doubt) in &own.doubts {
            doubts.entry(*place).or_insert((*owner, doubt));
        }
        for (place, why) in own.missed.iter().filter(|_| own.is_clean()) {
            missed.entry(*place).or_insert((*owner, why));
        }
        for (place, doubt) in &own.suspicions {
            let (_, verdict) = suspicions.entry(*place).or_insert((*owner, doubt.as_ref()));
            *verdict = verdict.filter(|_| doubt.is_some() && own.is_clean());
        }
    }
    let warning = |place, owner, doubt| doubtful(words, place, doubt).about(subjects(owner));
    diagnostics.extend(doubts.into_iter().map(|(place, (owner, doubt))| warning(place, owner, doubt)));
    // What is missing from damaged rules might have reached anything.
    if model.damaged || model.tables.iter().any(|table| table.damaged) {
        return;
    }
    // So might the tables that were not looked at, but for a public table's own lines.
    let looked_at = standing.iter().filter(|owner| owner.roll.is_none());
    let is_whole = looked_at.clone().count() == model.public_tables().count();
    let own_lines = looked_at.filter(|_| !is_whole).flat_map(|owner| model[owner.table].body.iter());
    let own_lines: BTreeSet<_> = own_lines.map(|line| line.span).collect();
    let is_settled = |place: Span| {
        is_whole || own_lines.range(..=Span { end: u32::MAX, ..place }).last().is_some_and(|line| covers(*line, place))
    };
    let suspicions = suspicions.into_iter().filter(|(place, _)| is_settled(*place));
    diagnostics.extend(suspicions.filter_map(|(place, (owner, doubt))| Some(warning(place, owner, doubt?))));
    if !missed.is_empty() {
        all.iter().flat_map(|(_, own)| &own.reached).for_each(|place| _ = missed.remove(place));
        let never = missed.into_iter().filter(|(place, _)| is_settled(*place));
        diagnostics.extend(never.map(|(place, (owner, why))| unreachable(words, place, why).about(subjects(owner))));
    }
    if is_whole {
        never_dropped(words, proofs, diagnostics);
    }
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
        Missed::AlreadyDropped => {
            line.label("`distinct` always passes it over").help("move it out of the `distinct` block, or remove it")
        }
        Missed::SomeRoundDrops => line.label("some round of the `try` always drops").help("remove the `else`"),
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
        Doubt::TryNeverFails => Diagnostic::new(codes::TRY_NEVER_FAILS, words.opening(place), "this `try` never fails")
            .label("its block always drops something")
            .note("it is never tried again, and an `else` never runs")
            .help("give the lines inside a chance, or remove the `try`"),
        Doubt::BlockRunsOut { wanted, there } => {
            Diagnostic::new(codes::DISTINCT_RUNS_OUT, place, "this `distinct` block always runs out")
                .label(format!("it asks for at least {wanted} drops, and only {there} can differ"))
                .help("ask for fewer, or add items; to give something else instead, use `try { … } else { … }`")
        }
        Doubt::PickRunsOut { wanted, there, nests } => {
            let help = match nests {
                true => format!("for no item twice, write `distinct {{ pick {wanted} {{ … }} }}`"),
                false => "pick fewer, or add rows".into(),
            };
            Diagnostic::new(codes::DISTINCT_RUNS_OUT, place, "this `pick distinct` always runs out")
                .label(format!("it asks for at least {wanted} rows, and has {}", count(*there, "row")))
                .note("it never takes one row twice, whatever that row can drop")
                .help(help)
        }
        Doubt::AddsUp(others, total) => {
            let (lines, total) = (others.len() + 1, words.value(total, Type::Number(NumberKind::Percentage)));
            let title = format!("these {lines} chances add up to {total}, but each line is rolled by itself");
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
    let mut lists = FxHashSet::default();
    let lists = proofs.tables.iter().map(|proof| &proof.drops).filter(|list| lists.insert(Arc::as_ptr(list)));
    lists.flat_map(|list| list.iter()).for_each(|item| dropped[item.index()] = true);
    // Until an error is mended, any item that some line names may be meant to drop.
    if model.public_tables().any(|(id, _)| !proofs.tables[id.index()].sound) {
        let lines = model.tables.iter().flat_map(|table| table.body.iter());
        lines.for_each(|line| line.each_part(&mut |part| mark_named(part, &mut dropped)));
    }
    for (id, item) in model.items().filter(|(id, item)| item.active && !dropped[id.index()]) {
        diagnostics.extend(item.about.span.map(|span| {
            let subjects = words.subjects(&item.about, &item.tags);
            let code = if item.opens.is_some() { codes::NEVER_OPENED } else { codes::NEVER_DROPS };
            let help = format!(
                "add it to a table; if it comes from elsewhere, put `{} = {{ allow = [\"{}\"] }}` under `[lints]` in loot.toml",
                code.name,
                subjects[subjects.len().min(2) - 1],
            );
            let opened = item.opens.map(|table| format!("so no drop leads to `{}`", model[table].about.name));
            let diagnostic = Diagnostic::new(code, span, format!("nothing can drop {}", words.item(id)));
            diagnostic.label(opened.unwrap_or_default()).help(help).about(subjects)
        }));
    }
}

fn mark_named(part: Part, named: &mut [bool]) {
    fn in_expr(expr: &Expr, named: &mut [bool]) {
        match expr.as_constant() {
            Some(value) if expr.ty() == Type::Item => named[ItemId::from_value(value).index()] = true,
            _ => expr.kind().each_child(|child| in_expr(child, named)),
        }
        if let ExprKind::PickItem(candidates) = expr.kind() {
            candidates.iter().for_each(|candidate| named[candidate.item.index()] = true);
        }
    }
    match part {
        Part::Expr(expr) => in_expr(expr, named),
        Part::Action(action) => action.each_part(&mut |part| mark_named(part, named)),
    }
}
