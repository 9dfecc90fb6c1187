//! Tries an assertion with a formula set to a value.

use crate::diagnostic::codes;
use crate::failure::{Failure, Fallible};
use crate::model::{Assertion, Claim, Comparison, Expr, NumberKind, Type};
use crate::number::Number;
use crate::odds::Checker;
use crate::pipeline::{Goal, analyse};
use crate::query::{Rules, names};
use crate::resolve::Purpose;
use crate::source::Sources;
use crate::syntax::ast::DeclarationKind;
use crate::syntax::quote_name;
use crate::text::number::in_full;

#[derive(Clone, Debug)]
pub(super) enum Verdict {
    /// Whether each comparison holds. An `==` is two, so that a search can tell which side it is on.
    Judged(Vec<bool>),
    /// A proof fails, or the assertion cannot be decided.
    Unusable(String),
}

impl Verdict {
    pub(super) fn comparisons(&self) -> Option<&[bool]> {
        match self {
            Self::Judged(each) => Some(each),
            Self::Unusable(_) => None,
        }
    }

    pub(super) fn holds(&self) -> bool {
        self.comparisons().is_some_and(|each| !each.contains(&false))
    }
}

pub(super) struct Prober<'a> {
    pub rules: &'a Rules,
    pub name: String,
    pub current: Number,
    pub is_percentage: bool,
    pub is_equality: bool,
    assertion: &'a str,
    sources: Sources,
}

fn expected(assertion: &mut Assertion) -> Option<&mut Vec<(Comparison, Expr)>> {
    match &mut assertion.claim {
        Claim::Measure { expected, .. } | Claim::Wait { expected, .. } => Some(expected),
        Claim::Never { .. } | Claim::Always { .. } | Claim::Obtainable { .. } | Claim::That(_) => None,
    }
}

/// One assertion for each comparison. Each of those is likely to turn just once, where the whole may hold
/// only in a stretch too narrow to stumble on.
fn halves(assertion: &Assertion) -> Vec<Assertion> {
    let Some(all) = expected(&mut assertion.clone()).cloned() else { return vec![assertion.clone()] };
    let each = all.into_iter().flat_map(|(comparison, expr)| match comparison {
        Comparison::Equal => vec![(Comparison::AtLeast, expr.clone()), (Comparison::AtMost, expr)],
        _ => vec![(comparison, expr)],
    });
    let with = |only| {
        let mut half = assertion.clone();
        expected(&mut half).into_iter().zip([only]).for_each(|(expected, only)| *expected = vec![only]);
        half
    };
    each.map(with).collect()
}

impl<'a> Prober<'a> {
    pub(super) fn new(rules: &'a Rules, formula: &str, assertion: &'a str) -> Fallible<Self> {
        let (analysis, name) = (&rules.analysis, names::name(formula));
        let formulas = analysis.trees.iter().flat_map(|tree| &tree.declarations).filter_map(|it| match &it.kind {
            DeclarationKind::Formula(formula) => Some(&*formula.name.text),
            _ => None,
        });
        if !formulas.clone().any(|known| known == name) {
            return Err(Failure::unknown("formula", &name, formulas));
        }
        let value = rules.clone().expression("the formula", &quote_name(&name), Purpose::DropWeight).ok();
        let value = value.and_then(|value| Some((value.as_constant()?.clone(), value.ty())));
        let Some((current, Type::Number(kind))) = value else {
            return Err(Failure::usage(format!("`{name}` is not one number, so it cannot be solved for"))
                .help("give the number to find a formula of its own, as in `formula rate = 5%`"));
        };
        let assertions = &analysis.model.assertions;
        let Some(found) = assertions.iter().find(|it| it.name.as_deref() == Some(assertion)) else {
            return Err(Failure::unknown(
                "assertion",
                assertion,
                assertions.iter().filter_map(|it| it.name.as_deref()),
            ));
        };
        let is_equality = expected(&mut found.clone()).is_some_and(|all| matches!(all[..], [(Comparison::Equal, _)]));
        let (mut sources, mut layer) = (Sources::new(), 0);
        for file in analysis.trees.iter().map(|tree| analysis.files.get(tree.id)) {
            (std::mem::replace(&mut layer, file.layer)..file.layer).for_each(|_| _ = sources.start_layer());
            sources.add(&file.path, file.text.as_bytes());
        }
        sources.start_layer();
        Ok(Self {
            rules,
            name,
            current,
            is_percentage: kind == NumberKind::Percentage,
            is_equality,
            assertion,
            sources,
        })
    }

    pub(super) fn verdict(&self, value: &Number) -> Verdict {
        let typed = if self.is_percentage { in_full(&(value * Number::from(100))) + "%" } else { in_full(value) };
        let typed = if typed.contains('/') { value.to_string() } else { typed };
        let mut sources = self.sources.clone();
        sources.add("solve", format!("patch formula {} = {typed}\n", quote_name(&self.name)));
        let mut config = self.rules.config.clone();
        config.lints = Default::default();
        let analysis = analyse(&sources, &config, Goal::Proofs);
        if let Some(error) = analysis.diagnostics.iter().find(|found| found.is_error()) {
            return Verdict::Unusable(format!("{} ({})", error.title, analysis.files.place(error.primary.span)));
        }
        let named = analysis.model.assertions.iter().filter(|it| it.name.as_deref() == Some(self.assertion));
        let halves: Vec<_> = named.flat_map(halves).collect();
        let checker = Checker::new(&analysis.files, &analysis.model, &analysis.proofs);
        let each = halves.iter().map(|half| {
            let found = checker.check(half);
            match found.first() {
                Some(first) if found.iter().all(|it| it.code != codes::FAILED) => Err(first.title.clone()),
                first => Ok(first.is_none()),
            }
        });
        each.collect::<Result<_, _>>().map_or_else(Verdict::Unusable, Verdict::Judged)
    }
}
