//! Checks the `require`s themselves: each has a value, together they allow something, and they
//! allow the defaults.

use super::context::Context;
use super::findings::Findings;
use super::search::{STEPS, Solution, Symbols};
use super::walk::{Precision, Walk};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Env, Model, Reads, Variable};

/// The findings of each `require`. Those that allow nothing are struck from the context.
pub(super) fn check(context: &mut Context, diagnostics: &mut Vec<Diagnostic>) -> Vec<Findings> {
    let model = context.model;
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (position, require) in model.requires.iter().enumerate() {
        if !groups.iter().any(|group| group.contains(&position)) {
            let tied = model.needs(Reads::of_expr(&require.condition).inputs()).requires;
            groups.push(if tied.is_empty() { vec![position] } else { tied });
        }
    }
    let mut findings = Vec::new();
    for group in groups {
        let walk = |position: usize, assumed: &[usize]| {
            let condition = &model.requires[position].condition;
            let mut walk = Walk::new(context, Precision::Usual, assumed.to_vec(), condition.span());
            walk.value(condition);
            walk.finish()
        };
        // One that can fail may lean on those that cannot, since any of them refuses the roll.
        let alone: Vec<_> = group.iter().map(|position| (*position, walk(*position, &[]))).collect();
        let safe: Vec<_> = alone.iter().filter(|(_, own)| own.is_clean()).map(|(position, _)| *position).collect();
        let start = findings.len();
        findings
            .extend(alone.into_iter().map(|(position, own)| if own.is_clean() { own } else { walk(position, &safe) }));
        let faulty = findings[start..].iter().any(|own| !own.is_clean());
        match contradiction(model, &group) {
            Some(culprits) => {
                group.iter().for_each(|position| context.requires[*position] = false);
                diagnostics.extend((!faulty).then(|| impossible(model, &culprits)));
            }
            None => diagnostics.extend(group.iter().filter_map(|position| forbidden_defaults(model, *position))),
        }
    }
    findings
}

/// Some of the group that allow nothing together, none of which can be spared.
fn contradiction(model: &Model, group: &[usize]) -> Option<Vec<usize>> {
    let mut symbols = Symbols::new(model);
    let mut allow_nothing = |requires: &[usize]| {
        let allowed = symbols.allowed(requires.iter().copied());
        let steps = STEPS.saturating_sub(symbols.terms.steps);
        steps > 0 && matches!(symbols.terms.solve(allowed, steps), Solution::Impossible)
    };
    let mut culprits = allow_nothing(group).then(|| group.to_vec())?;
    for spared in group {
        let others: Vec<_> = culprits.iter().copied().filter(|position| position != spared).collect();
        if allow_nothing(&others) {
            culprits = others;
        }
    }
    Some(culprits)
}

fn impossible(model: &Model, culprits: &[usize]) -> Diagnostic {
    let span = |position: &usize| model.requires[*position].condition.span();
    let last = culprits.iter().map(span).max().expect("a contradiction has a cause");
    let (title, label) = match culprits.len() {
        1 => {
            ("no inputs can meet this `require`, so every roll that needs them would be refused", "this is never true")
        }
        _ => {
            ("no inputs can meet these `require`s together, so every roll that needs them would be refused", "this one")
        }
    };
    let diagnostic = Diagnostic::new(codes::IMPOSSIBLE_REQUIRE, last, title).label(label);
    let others = culprits.iter().map(span).filter(|other| *other != last);
    (others.fold(diagnostic, |diagnostic, other| diagnostic.related(other, "and this one")))
        .help("a `require` says what must be true; loosen it, or widen the inputs that it reads")
}

fn forbidden_defaults(model: &Model, position: usize) -> Option<Diagnostic> {
    let condition = &model.requires[position].condition;
    let mut defaults = Env::default();
    let (mut shown, mut names) = (Vec::new(), Vec::new());
    for input in Reads::of_expr(condition).inputs() {
        let (slot, default) = (&model[input], model[input].default?);
        defaults.set(Variable::Input(input), default);
        shown.push(format!("`{} = {}`", slot.about.name, model.show(&default.into(), slot.domain.ty)));
        names.push(slot.about.name.to_string());
    }
    model.eval(condition, &defaults).ok()?.is_zero().then(|| {
        Diagnostic::new(codes::FORBIDDEN_DEFAULTS, condition.span(), "this `require` forbids its inputs' defaults")
            .label(format!("false with {}", crate::text::words::listed(&shown, "and")))
            .note("a roll is refused unless the engine sets one of them")
            .help("choose defaults that it allows, or remove the defaults")
            .about(names)
    })
}
