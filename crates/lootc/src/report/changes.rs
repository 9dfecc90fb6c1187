//! What changed since other rules, in the words that `lootc diff` uses.

use crate::model::Model;
use crate::odds::diff::{Change, Fate, Subject, diff};

use super::data;
use crate::query::diff::prose;

pub(super) fn between(old: &Model, new: &Model, against: String) -> data::Changes {
    let diff = diff(old, new);
    let tables = diff.tables.iter().filter(|table| table.fate != Fate::Rewritten).map(|table| data::ChangedTable {
        name: table.name.to_string(),
        remark: prose::remark(table).trim_matches([' ', '(', ')']),
        changes: table.changes.iter().map(change).collect(),
    });
    data::Changes { against, headline: prose::headline(&diff), notes: prose::notes(&diff), tables: tables.collect() }
}

fn change(change: &Change) -> data::Change {
    let inputs: Vec<_> = change.inputs.iter().map(|(name, values)| format!("{name} {values}")).collect();
    data::Change {
        subject: prose::subject(&change.subject),
        is_item: matches!(change.subject, Subject::Item(_)),
        inputs: inputs.join(", "),
        cells: prose::cells(&change.detail),
    }
}
