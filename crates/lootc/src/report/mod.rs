//! One web page that holds every figure that it can show.
//!
//! The odds of each table are worked out here for a spread of cases. The page's script only looks
//! them up and draws them.

mod cases;
mod catalogue;
mod changes;
mod data;
mod figures;
mod html;
mod measure;

use crate::diagnostic::{Colours, Diagnostic, render};
use crate::odds::Checker;
use crate::pipeline::Analysis;
use crate::query::Rules;
use crate::stack::with_deep_stack;

/// What goes into a page, besides the odds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub title: String,
    /// Older rules, with their name, for a page of what has changed since.
    pub against: Option<(Rules, String)>,
}

/// The report, as HTML that loads nothing else.
pub fn page(rules: &Rules, options: &Options) -> String {
    with_deep_stack(|| page_and_failures(&rules.analysis, options).0)
}

pub(crate) fn page_and_failures(analysis: &Analysis, options: &Options) -> (String, Vec<Diagnostic>) {
    let checker = Checker::new(&analysis.files, &analysis.model, &analysis.proofs);
    let verdicts: Vec<_> = analysis.model.assertions.iter().map(|assertion| checker.check(assertion)).collect();
    let report = data::Report {
        title: options.title.clone(),
        contents: catalogue::contents(analysis),
        assertions: assertions(analysis, &verdicts),
        warnings: analysis.diagnostics.iter().map(|warning| message(analysis, warning)).collect(),
        changes: options
            .against
            .as_ref()
            .map(|(old, name)| changes::between(old.model(), &analysis.model, name.clone())),
    };
    (html::page(&report), verdicts.concat())
}

fn message(analysis: &Analysis, diagnostic: &Diagnostic) -> data::Message {
    data::Message { title: diagnostic.title.clone(), text: render(diagnostic, &analysis.files, Colours::Plain) }
}

/// In the order written. `verdicts` holds each one's failures.
fn assertions(analysis: &Analysis, verdicts: &[Vec<Diagnostic>]) -> Vec<data::Assertion> {
    let mut in_order: Vec<_> = analysis.model.assertions.iter().zip(verdicts).collect();
    in_order.sort_by_key(|(assertion, _)| assertion.span);
    let shown = in_order.into_iter().map(|(assertion, failures)| {
        let written = analysis.files.text(assertion.span);
        // The name is shown above the claim, so it need not be in it.
        let named = assertion.name.as_ref().and_then(|name| written.split_once(&format!("\"{name}\"")));
        data::Assertion {
            name: assertion.name.clone(),
            text: named.map_or_else(|| written.trim_start_matches("assert"), |(_, claim)| claim).trim().to_owned(),
            place: analysis.files.place(assertion.span),
            failures: failures.iter().map(|failure| message(analysis, failure).text).collect(),
        }
    });
    shown.collect()
}
