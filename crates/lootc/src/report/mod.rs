//! `lootc report`: one page that holds every figure that it can show.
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

/// The page, and why each assertion that fails does so. `against` is older rules, with their name.
pub(crate) fn page(analysis: &Analysis, title: String, against: Option<(&Analysis, String)>) -> (String, Vec<Diagnostic>) {
    let checker = Checker::new(&analysis.files, &analysis.model, &analysis.proofs);
    let verdicts: Vec<_> = analysis.model.assertions.iter().map(|assertion| checker.check(assertion)).collect();
    let report = data::Report {
        title,
        contents: catalogue::contents(analysis),
        assertions: assertions(analysis, &verdicts),
        warnings: analysis.diagnostics.iter().map(|warning| message(analysis, warning)).collect(),
        changes: against.map(|(old, name)| changes::between(&old.model, &analysis.model, name)),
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
