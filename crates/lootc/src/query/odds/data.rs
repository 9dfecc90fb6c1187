//! Odds for programs and spreadsheets: as JSON, and as CSV.

use crate::model::Model;
use crate::number::ratio;
use crate::odds::{Case, Figure, Try, Wait, show};
use crate::pipeline::Analysis;
use crate::source::Span;
use serde_json::{Value, json};

use super::details::{TRIES, quote};
use super::page::{Figures, Page, Question, Row, Subject};
use super::prose::TARGETS;
use crate::query::cases::carries_state;
use crate::query::figures::{Object, json_case, json_summary, json_value, put};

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
            entry.extend(json_rows(analysis, question, &figures.rows, listed));
            tables.push(entry);
        }
    }
    json!({ "tables": tables })
}

/// `items`, each holding its own `by` and `paths`; and `totals`, if there are any.
fn json_rows(analysis: &Analysis, question: &Question, rows: &[Row], listed: u64) -> Object {
    let (model, files) = (&analysis.model, &analysis.files);
    let (mut items, mut totals) = (Vec::<Value>::new(), Vec::new());
    for row in rows {
        let (list, mut entry) = match &row.subject {
            Subject::Item(item) => (None, json!({ "item": *model[*item].about.name })),
            Subject::Value(_, property, value) => {
                let value = value.map(|value| json_value(model, model[*property].domain.ty, value));
                (Some("by"), json!({ "property": *model[*property].about.name, "value": value }))
            }
            Subject::Path(_, route) => {
                let line = |span: &Span| json!({ "file": files.get(span.file).path, "line": files.position(*span).0, "text": quote(files, *span) });
                (Some("paths"), json!({ "lines": route.iter().map(line).collect::<Vec<_>>() }))
            }
            Subject::Tag(tag) => (None, json!({ "tag": *model[*tag].about.name })),
            Subject::Any => (None, json!({ "any": true })),
            Subject::Total(weight) => (None, json!({ "weight": weight })),
        };
        entry.as_object_mut().into_iter().for_each(|entry| entry.extend(json_figures(question, row, listed)));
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
    let totals = (!totals.is_empty()).then(|| ("totals".to_owned(), totals.into()));
    [("items".to_owned(), items.into())].into_iter().chain(totals).collect()
}

fn json_figures(question: &Question, row: &Row, listed: u64) -> Object {
    let mut entry = json_summary(&row.odds);
    if question.counts && !matches!(row.subject, Subject::Path(..)) {
        let counts = row
            .counts
            .as_ref()
            .map(|counts| counts.iter().map(|(count, chance)| (count.to_string(), json!(chance.to_string()))));
        entry.insert("counts".to_owned(), counts.map_or(Value::Null, |counts| Value::Object(counts.collect())));
    }
    entry.extend(row.wait.iter().flat_map(|wait| json_wait(wait, listed)));
    entry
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

pub(super) fn csv(analysis: &Analysis, question: &Question, pages: &[Page]) -> String {
    let model = &analysis.model;
    let mut headings = vec![
        "table",
        "inputs",
        "item",
        "label",
        "chance",
        "chance_fraction",
        "mean",
        "mean_fraction",
        "min",
        "max",
        "exact",
    ];
    headings.extend(if question.long_run {
        &["mean_wait", "worst_wait"][..]
    } else {
        &["rolls_for_50", "rolls_for_90", "rolls_for_99"]
    });
    headings.extend(question.counts.then_some("counts"));
    let mut records = vec![headings.into_iter().map(str::to_owned).collect::<Vec<_>>()];
    for page in pages {
        let table = &model[page.table];
        for (case, row) in page.rows() {
            let names = [table.about.name.to_string(), case.show(model), row.full_name(analysis), label(model, row)];
            let mut record: Vec<_> = names.map(as_text).into();
            record.extend(csv_figures(row, !carries_state(model, page.table)));
            let counts =
                row.counts.iter().flat_map(|counts| counts.iter()).map(|(count, chance)| format!("{count}={chance}"));
            record.extend(question.counts.then(|| counts.collect::<Vec<_>>().join(" ")));
            records.push(record);
        }
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    records.iter().for_each(|record| writer.write_record(record).expect("the records are of one length"));
    String::from_utf8_lossy(&writer.into_inner().expect("it writes to memory")).into_owned()
}

fn label(model: &Model, row: &Row) -> String {
    row.subject.item().and_then(|item| model[item].about.label.clone()).unwrap_or_default()
}

fn csv_figures(row: &Row, independent: bool) -> Vec<String> {
    let decimal = |figure: &Figure| figure.approximate().to_string();
    let fraction = |figure: &Figure| figure.exact().map(ToString::to_string).unwrap_or_default();
    let odds = &row.odds;
    let mut cells = vec![decimal(&odds.chance), fraction(&odds.chance), decimal(&odds.mean), fraction(&odds.mean)];
    cells.extend([odds.least.low().to_string(), odds.most.high().to_string(), odds.is_exact().to_string()]);
    match &row.wait {
        Some(wait) => cells.extend(
            [wait.mean.as_ref().map(decimal), wait.worst.map(|worst| worst.to_string())].map(Option::unwrap_or_default),
        ),
        None => cells.extend(TARGETS.map(|target| {
            let rolls = show::rolls_for(&odds.chance, &ratio(target, 100)).filter(|_| independent);
            rolls.map(|rolls| rolls.to_string()).unwrap_or_default()
        })),
    }
    cells
}

/// Keeps a spreadsheet from taking a name for a formula.
fn as_text(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}
