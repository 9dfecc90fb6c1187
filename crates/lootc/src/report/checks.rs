//! Each assertion with its verdict, and the warnings.

use serde::Serialize;

use crate::diagnostic::{Colours, Diagnostic, render};
use crate::odds::Checker;
use crate::pipeline::Analysis;

#[derive(Serialize)]
pub(super) struct Checks {
    /// In the order written.
    assertions: Vec<Assertion>,
    warnings: Vec<Warning>,
    #[serde(skip)]
    pub failures: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Assertion {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    text: String,
    place: String,
    failures: Vec<String>,
}

#[derive(Serialize)]
struct Warning {
    title: String,
    text: String,
}

impl Checks {
    pub(super) fn new(Analysis { files, model, proofs, diagnostics, .. }: &Analysis) -> Self {
        let checker = Checker::new(files, model, proofs);
        let mut verdicts: Vec<_> =
            model.assertions.iter().map(|assertion| (assertion, checker.check(assertion))).collect();
        verdicts.sort_by_key(|(assertion, _)| assertion.span);
        let text = |diagnostic| render(diagnostic, files, Colours::Plain);
        let assertions = verdicts.iter().map(|(assertion, failures)| {
            let written = files.text(assertion.span);
            // The name is shown above the claim, so it need not be in it.
            let named = assertion.name.as_ref().and_then(|name| written.split_once(&format!("\"{name}\"")));
            Assertion {
                name: assertion.name.clone(),
                text: named.map_or_else(|| written.trim_start_matches("assert"), |(_, claim)| claim).trim().to_owned(),
                place: files.place(assertion.span),
                failures: failures.iter().map(text).collect(),
            }
        });
        Self {
            assertions: assertions.collect(),
            warnings: diagnostics
                .iter()
                .map(|found| Warning { title: found.title.clone(), text: text(found) })
                .collect(),
            failures: verdicts.iter().flat_map(|(_, failures)| failures).cloned().collect(),
        }
    }
}
