//! A diff as JSON.

use serde_json::{Value, json};

use crate::odds::diff::{Change, Detail, Diff, Fate, Subject};
use crate::query::figures::{Object, json_summary, put};

pub(super) fn json(diff: &Diff) -> Value {
    let settings =
        diff.settings.iter().map(|setting| json!({ "what": setting.what, "old": setting.old, "new": setting.new }));
    let tables = diff.tables.iter().map(|table| {
        let status = match table.fate {
            Fate::Added => "added",
            Fate::Removed => "removed",
            Fate::Changed => "changed",
            Fate::Rewritten => "rewritten",
            Fate::Unsure => "unsure",
        };
        let changes: Vec<_> = table.changes.iter().map(json_change).collect();
        json!({ "table": *table.name, "status": status, "complete": table.complete, "compared": table.compared, "changes": changes })
    });
    let [gained, lost] = [&diff.gained, &diff.lost].map(|items| items.iter().map(|item| &**item).collect::<Vec<_>>());
    let (settings, tables): (Value, Value) = (settings.collect(), tables.collect());
    json!({ "changed": !diff.is_empty(), "settings": settings, "tables": tables, "gained": gained, "lost": lost })
}

fn json_change(change: &Change) -> Value {
    let mut entry = match &change.subject {
        Subject::Item(item) => json!({ "item": **item }),
        Subject::Rolled(item, property, value) => json!({ "item": **item, "property": **property, "value": value }),
        Subject::LongRun(item) => json!({ "item": **item, "long_run": true }),
        Subject::Everything => json!({ "any": true }),
        Subject::State => json!({ "state": true }),
    };
    entry["inputs"] =
        change.inputs.iter().map(|(name, values)| (name.clone(), json!(values))).collect::<Object>().into();
    match &change.detail {
        Detail::Odds(odds) => {
            (entry["old"], entry["new"]) = (json_summary(&odds[0]).into(), json_summary(&odds[1]).into());
            let factors = [
                ("chance_factor", [&odds[0].chance, &odds[1].chance]),
                ("mean_factor", [&odds[0].mean, &odds[1].mean]),
            ];
            for (name, [old, new]) in factors {
                entry[name] = json!(new.divide(old).and_then(|factor| factor.exact().map(ToString::to_string)));
            }
        }
        Detail::Outcome(outcome, chances) => {
            entry["outcome"] = json!(outcome);
            for (side, chance) in ["old", "new"].into_iter().zip(chances.iter()) {
                let mut figures = Object::new();
                put(&mut figures, "chance", chance);
                entry[side] = figures.into();
            }
        }
        Detail::Unknown => entry["unknown"] = json!(true),
    }
    entry
}
