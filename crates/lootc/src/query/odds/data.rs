//! Odds for programs, as JSON.

use crate::odds::{Case, Figure, Try, Wait};
use crate::pipeline::Analysis;
use crate::source::Span;
use serde_json::{Value, json};

use super::details::{TRIES, quote};
use super::page::{Figures, Page, Row};
use super::question::{Horizon, Question, Subject};
use crate::query::estimate::put_estimate;
use crate::query::figures::{Object, json_case, json_summary, json_value, put};
use crate::query::shares;

/// Up to this many combinations of a table each get an entry of their own, unless they are swept.
const SINGLE_CASES: usize = 1_000;
/// About how many rolls are listed one by one, for all the waits together.
const ALL_TRIES: u64 = 20_000;

pub(super) fn json(analysis: &Analysis, question: &Question, pages: &[Page]) -> Value {
    let mut tables = Vec::new();
    for page in pages {
        let space = question.space(&analysis.model, page.table).given(&page.given);
        let every = space.every(SINGLE_CASES).filter(|_| question.setting.swept.is_empty() && page.cover.complete);
        let cases: Vec<(Case, &Figures)> = match every {
            Some(every) => {
                every.into_iter().filter_map(|single| Some((single.clone(), page.cover.at(&single)?))).collect()
            }
            None => page.cover.cases.iter().map(|(case, figures)| (case.clone(), figures)).collect(),
        };
        let waits = pages.len() * cases.iter().map(|(_, figures)| figures.rows.len()).sum::<usize>();
        let listed = (ALL_TRIES / waits.max(1) as u64).clamp(100, TRIES);
        for (case, figures) in cases {
            let about = &analysis.model[page.table].about;
            let mut entry = Object::from_iter([("table".to_owned(), json!(*about.name))]);
            entry.extend(about.label.iter().map(|label| ("label".to_owned(), json!(label))));
            entry.extend(json_case(&analysis.model, &case, &space.example(&case).unwrap_or_default()));
            entry.extend((!page.cover.complete).then(|| ("sample".to_owned(), json!(true))));
            entry.extend(figures.states.map(|states| ("states".to_owned(), json!(states))));
            if let Horizon::Many(rolls) = question.horizon {
                entry.insert("rolls".to_owned(), json!(rolls));
            }
            entry.extend(figures.trials.map(|trials| ("trials".to_owned(), json!(trials))));
            entry.extend(json_rows(analysis, question, &figures.rows, listed));
            tables.push(entry);
        }
    }
    json!({ "tables": tables })
}

/// `items`, each holding its own `by` and `paths`; and `parts` and `totals`, if there are any.
fn json_rows(analysis: &Analysis, question: &Question, rows: &[Row], listed: u64) -> Object {
    let (model, files) = (&analysis.model, &analysis.files);
    let [mut items, mut parts, mut totals] = [(); 3].map(|()| Vec::<Value>::new());
    let mut is_in_parts = false;
    for row in rows {
        let (list, mut entry) = match &row.subject {
            Subject::Item(item) | Subject::Part(item) => (None, json!({ "item": *model[*item].about.name })),
            Subject::Value(_, property, value) => {
                let value = value.map(|value| json_value(model, model[*property].domain.ty, value));
                (Some("by"), json!({ "property": *model[*property].about.name, "value": value }))
            }
            Subject::Path(_, route) => {
                let line = |span: &Span| json!({ "file": files.get(span.file).path, "line": files.position(*span).0, "text": quote(files, *span) });
                (Some("paths"), json!({ "lines": route.iter().map(line).collect::<Vec<_>>() }))
            }
            Subject::Tag(tag) => (None, json!({ "tag": *model[*tag].about.name })),
            Subject::Tier(rarity, tier) => {
                (None, json!({ "rarity": json_value(model, model[*rarity].domain.ty, *tier) }))
            }
            Subject::All => (None, json!({ "all": true })),
            Subject::Any => (None, json!({ "any": true })),
            Subject::Total(weight) => (None, json!({ "weight": weight })),
        };
        entry.as_object_mut().into_iter().for_each(|entry| entry.extend(json_figures(question, row, listed)));
        is_in_parts |= matches!(row.subject, Subject::Part(_));
        let items = if is_in_parts { &mut parts } else { &mut items };
        match (list, items.last_mut().and_then(Value::as_object_mut)) {
            (Some(list), Some(item)) => item
                .entry(list)
                .or_insert(json!([]))
                .as_array_mut()
                .into_iter()
                .for_each(|list| list.push(entry.take())),
            _ if row.subject.item().is_some() => items.push(entry),
            _ => totals.push(entry),
        }
    }
    let lists = [("items", items), ("parts", parts), ("totals", totals)].into_iter();
    lists
        .filter(|(name, list)| *name == "items" || !list.is_empty())
        .map(|(name, list)| (name.to_owned(), list.into()))
        .collect()
}

fn json_figures(question: &Question, row: &Row, listed: u64) -> Object {
    let mut entry = json_summary(&row.odds);
    put_estimate(&mut entry, "chance", row.estimates.chance.as_ref());
    put_estimate(&mut entry, "mean", row.estimates.mean.as_ref());
    row.base.iter().for_each(|base| put(&mut entry, "base_chance", base));
    if question.counts && !matches!(row.subject, Subject::Path(..) | Subject::All) {
        entry.insert("counts".to_owned(), Value::Null);
        let list =
            row.totals.iter().flat_map(|totals| totals.list()).map(|(count, chance)| (count.to_string(), chance));
        put_each(&mut entry, "counts", &list.collect::<Vec<_>>());
    }
    let keys = || question.shares.iter().map(shares::key);
    put_each(&mut entry, "percentiles", &keys().zip(row.percentiles.iter().cloned()).collect::<Vec<_>>());
    let estimates: Object =
        keys().zip(&row.estimates.percentiles).filter_map(|(key, it)| Some((key, it.as_ref()?.json()))).collect();
    entry.extend((!estimates.is_empty()).then(|| ("percentiles_estimate".to_owned(), estimates.into())));
    entry.extend(row.wait.iter().flat_map(|wait| json_wait(wait, listed)));
    entry
}

/// Fractions by key; or null, with the bounds of each under `NAME_bounds`.
fn put_each(entry: &mut Object, name: &str, figures: &[(String, Figure)]) {
    let each = |value: fn(&Figure) -> Value| {
        Value::Object(figures.iter().map(|(key, figure)| (key.clone(), value(figure))).collect())
    };
    if figures.iter().any(|(_, figure)| !figure.is_exact()) {
        entry.insert(name.to_owned(), Value::Null);
        entry.insert(
            format!("{name}_bounds"),
            each(|figure| json!([figure.low().to_string(), figure.high().to_string()])),
        );
    } else if !figures.is_empty() {
        entry.insert(name.to_owned(), each(|figure| json!(figure.low().to_string())));
    }
}

fn json_wait(wait: &Wait, listed: u64) -> Object {
    let mut entry = Object::new();
    for (name, mean, worst) in [("", &wait.mean, wait.worst), ("first_", &wait.first_mean, wait.first_worst)] {
        entry.insert(format!("{name}mean_wait"), Value::Null);
        mean.iter().for_each(|mean| put(&mut entry, &format!("{name}mean_wait"), mean));
        entry.insert(format!("{name}worst_wait"), json!(worst));
    }
    put(&mut entry, "ever", &wait.ever);
    let steps = wait.tries(listed).into_iter().map(|Try { roll, chance, by_then }| {
        let mut step = Object::from_iter([("roll".to_owned(), json!(roll))]);
        put(&mut step, "chance", &chance);
        put(&mut step, "by_then", &by_then);
        Value::Object(step)
    });
    entry.insert("steps".to_owned(), steps.collect());
    entry
}
