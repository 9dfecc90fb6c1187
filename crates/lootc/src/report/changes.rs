//! What changed since other rules, in the words that `lootc diff` uses.

use serde::Serialize;

use crate::model::Model;
use crate::odds::diff::{Change, Fate, Subject, diff};

use crate::query::diff::prose;

#[derive(Serialize)]
pub(super) struct Changes {
    against: String,
    headline: String,
    notes: Vec<String>,
    tables: Vec<ChangedTable>,
}

#[derive(Serialize)]
struct ChangedTable {
    name: String,
    remark: &'static str,
    changes: Vec<ChangedOdds>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ChangedOdds {
    subject: String,
    is_item: bool,
    inputs: String,
    /// The chance and its factor, the mean and its factor, the count, and a note.
    cells: [String; 6],
}

pub(super) fn between(old: &Model, new: &Model, against: String) -> Changes {
    let diff = diff(old, new);
    let tables = diff.tables.iter().filter(|table| table.fate != Fate::Rewritten).map(|table| ChangedTable {
        name: table.name.to_string(),
        remark: prose::remark(table).trim_matches([' ', '(', ')']),
        changes: table.changes.iter().map(change).collect(),
    });
    Changes { against, headline: prose::headline(&diff), notes: prose::notes(&diff), tables: tables.collect() }
}

fn change(change: &Change) -> ChangedOdds {
    let inputs: Vec<_> = change.inputs.iter().map(|(name, values)| format!("{name} {values}")).collect();
    ChangedOdds {
        subject: prose::subject(&change.subject),
        is_item: matches!(change.subject, Subject::Item(_)),
        inputs: inputs.join(", "),
        cells: prose::cells(&change.detail),
    }
}
