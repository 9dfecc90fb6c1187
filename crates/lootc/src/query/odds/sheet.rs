//! Odds for spreadsheets, as CSV.

use super::disclosure;
use super::page::{Page, Row};
use super::prose::TARGETS;
use super::question::{Horizon, Question};
use crate::model::Model;
use crate::number::ratio;
use crate::odds::{Figure, show};
use crate::pipeline::Analysis;
use crate::query::estimate::{Estimate, is_loose};
use crate::query::shares;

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
    headings.extend(if question.horizon == Horizon::LongRun {
        &["mean_wait", "worst_wait"][..]
    } else {
        &["rolls_for_50", "rolls_for_90", "rolls_for_99"]
    });
    headings.extend(question.counts.then_some("counts"));
    headings.extend(["first_worst_wait", "base_percent", "true_percent"].into_iter().filter(|_| question.disclosure));
    let has_estimates = pages.iter().flat_map(|page| &page.cover.cases).any(|(_, figures)| figures.trials.is_some());
    headings.extend(["chance_estimate", "mean_estimate"].into_iter().filter(|_| has_estimates));
    let is_ranked = pages.iter().flat_map(Page::rows).any(|(_, row)| !row.percentiles.is_empty());
    let shares = question.shares.iter().filter(|_| is_ranked).map(|share| format!("percentile_{}", shares::key(share)));
    let headings: Vec<_> = headings.into_iter().map(str::to_owned).chain(shares).collect();
    let (width, mut records) = (headings.len(), vec![headings]);
    for (page, (case, figures)) in pages.iter().flat_map(|page| page.cover.cases.iter().map(move |case| (page, case))) {
        let mut rates =
            question.disclosure.then(|| disclosure::percentages(model, &figures.rows)).into_iter().flatten();
        for row in &figures.rows {
            let label = if question.disclosure { disclosure::label(model, &row.subject) } else { label(model, row) };
            let names = [model[page.table].about.name.to_string(), case.show(model), row.full_name(analysis), label];
            let mut record: Vec<_> = names.map(as_text).into();
            record.extend(csv_figures(row, question.horizon, !question.is_stateful(model, page.table)));
            let counts = row
                .totals
                .iter()
                .flat_map(|totals| totals.list())
                .map(|(count, chance)| format!("{count}={}", csv_number(&chance)));
            record.extend(question.counts.then(|| counts.collect::<Vec<_>>().join(" ")));
            if let Some(rates) = rates.next() {
                let first = row.wait.as_ref().and_then(|wait| wait.first_worst);
                record.extend([first.map(|first| first.to_string()).unwrap_or_default()].into_iter().chain(rates));
            }
            let range =
                |it: &Estimate| format!("{} to {}", it.range.low().to_f64().value(), it.range.high().to_f64().value());
            let estimates =
                [&row.estimates.chance, &row.estimates.mean].map(|it| it.as_ref().map(range).unwrap_or_default());
            record.extend(estimates.into_iter().filter(|_| has_estimates));
            let estimated = |position: usize| Some(range(row.estimates.percentiles.get(position)?.as_ref()?));
            record.extend(
                row.percentiles
                    .iter()
                    .enumerate()
                    .map(|(at, total)| estimated(at).unwrap_or_else(|| csv_number(total))),
            );
            record.resize(width, String::new());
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

/// A fraction, a decimal where close bounds make one, or else the bounds.
fn csv_number(figure: &Figure) -> String {
    match figure.exact() {
        Some(exact) => exact.to_string(),
        None if is_loose(figure) => format!("{}..{}", figure.low().to_f64().value(), figure.high().to_f64().value()),
        None => figure.approximate().to_string(),
    }
}

fn csv_figures(row: &Row, horizon: Horizon, independent: bool) -> Vec<String> {
    let decimal = |figure: &Figure| figure.approximate().to_string();
    let best = |figure, estimate: &Option<Estimate>| {
        estimate.as_ref().map_or(decimal(figure), |it| it.value.to_f64().value().to_string())
    };
    let fraction = |figure: &Figure| figure.exact().map(ToString::to_string).unwrap_or_default();
    let odds = &row.odds;
    let mut cells = vec![
        best(&odds.chance, &row.estimates.chance),
        fraction(&odds.chance),
        best(&odds.mean, &row.estimates.mean),
        fraction(&odds.mean),
    ];
    cells.extend([odds.least.low().to_string(), odds.most.high().to_string(), odds.is_exact().to_string()]);
    match &row.wait {
        Some(wait) => cells.extend(
            [wait.mean.as_ref().map(decimal), wait.worst.map(|worst| worst.to_string())].map(Option::unwrap_or_default),
        ),
        None if horizon == Horizon::LongRun => cells.extend([String::new(), String::new()]),
        None => cells.extend(TARGETS.map(|target| {
            let rolls =
                show::rolls_for(&odds.chance, &ratio(target, 100)).filter(|_| independent && horizon == Horizon::One);
            rolls.map(|rolls| rolls.to_string()).unwrap_or_default()
        })),
    }
    cells
}

/// Keeps a spreadsheet from taking a name for a formula.
fn as_text(text: String) -> String {
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text }
}
