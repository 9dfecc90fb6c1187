//! Odds for people: as text, and as Markdown.

use crate::model::{Model, Variable};
use crate::number::ratio;
use crate::odds::{Figure, show};
use crate::pipeline::Analysis;

use super::details;
use super::page::{Page, Question, Row, Subject};
use crate::query::cases::{carries_state, case_cell, varying};
use crate::query::figures::{BOUNDS_NOTE, SUMMARY_COLUMNS, summary_cells};
use crate::text::document::Document;
use crate::text::grid::Align;
use crate::text::sheet::Sheet;
use crate::text::words::count;

/// The chances, in percent, for which the rolls needed are shown.
pub(super) const TARGETS: [i64; 3] = [50, 90, 99];

pub(super) fn write(analysis: &Analysis, question: &Question, pages: &[Page], markdown: bool) -> String {
    if pages.is_empty() {
        return "No table drops that.\n".to_owned();
    }
    let mut out = Document::new(markdown);
    pages.iter().for_each(|page| write_page(analysis, question, page, &mut out));
    if pages.iter().flat_map(Page::rows).any(|(_, row)| !row.odds.is_exact()) {
        out.note(BOUNDS_NOTE);
    }
    out.text
}

fn write_page(analysis: &Analysis, question: &Question, page: &Page, out: &mut Document) {
    let model = &analysis.model;
    let table = &model[page.table];
    let variables =
        varying(&question.space(model, page.table).given(&page.given), page.cover.cases.iter().map(|(case, _)| case));
    let mut heading = table.about.name.to_string();
    heading.extend(table.about.label.iter().map(|label| format!(" ({label})")));
    heading.extend((!page.given.is_empty()).then(|| format!(", with {}", page.given.show(model))));
    let states = page.cover.cases.iter().filter_map(|(_, figures)| figures.states).max();
    heading.extend(states.map(|states| format!(", in the long run over {}", count(states, "state"))));
    out.heading(&heading);
    let stateful = carries_state(model, page.table);
    out.sheet(&overview(model, page, &variables, question.long_run, stateful));
    if !page.cover.complete {
        let names: Vec<_> = variables.iter().map(|variable| model.variable_name(*variable)).collect();
        out.note(&format!(
            "These are samples: {} make too many cases to list. Give all but one, and `--sweep` that.",
            names.join(", ")
        ));
    }
    if stateful && !question.long_run {
        out.note("These are the odds of one roll, which changes the state. `--long-run` gives the rates over many.");
    }
    for (case, figures) in &page.cover.cases {
        let case = case.only(&variables);
        let suffix = if case.is_empty() { String::new() } else { format!(", with {}", case.show(model)) };
        details::write(analysis, question, &figures.rows, &suffix, out);
    }
}

/// A line for each item in each case.
fn overview(model: &Model, page: &Page, variables: &[Variable], long_run: bool, stateful: bool) -> Sheet {
    let waits = if long_run { ["mean wait", "worst wait", ""] } else { ["rolls for 50%", "90%", "99%"] };
    let cases = variables.iter().map(|variable| (model.variable_name(*variable), Align::Left));
    let names = [("item", Align::Left), ("", Align::Left)];
    let mut sheet =
        Sheet::new(cases.chain(names).chain(SUMMARY_COLUMNS).chain(waits.map(|heading| (heading, Align::Right))));
    for (case, figures) in &page.cover.cases {
        let mut cells: Vec<_> = variables.iter().map(|variable| case_cell(model, case, *variable)).collect();
        if figures.rows.is_empty() {
            sheet.row(cells.iter().cloned().chain(["nothing".to_owned()]));
        }
        for row in figures.rows.iter().filter(|row| !matches!(row.subject, Subject::Path(..))) {
            let waits = if long_run || !stateful { wait_cells(row) } else { Vec::new() };
            let case = std::mem::replace(&mut cells, vec![String::new(); variables.len()]);
            sheet.row(case.into_iter().chain(name_cells(model, row)).chain(summary_cells(&row.odds)).chain(waits));
        }
    }
    sheet
}

fn name_cells(model: &Model, row: &Row) -> [String; 2] {
    let name = row.subject.name(model);
    match &row.subject {
        Subject::Item(item) => [name, model[*item].about.label.clone().unwrap_or_default()],
        Subject::Value(item, ..) => [format!(" {}", &name[model[*item].about.name.len()..]), String::new()],
        _ => [name, String::new()],
    }
}

fn wait_cells(row: &Row) -> Vec<String> {
    let Some(wait) = &row.wait else {
        let rolls = TARGETS.map(|target| show::rolls_for(&row.odds.chance, &ratio(target, 100)));
        return rolls.map(|rolls| rolls.map(|rolls| show::amount(&Figure::Exact(rolls))).unwrap_or_default()).into();
    };
    let mean = wait.mean.as_ref().map_or("runs out".to_owned(), |mean| show::digits(mean, 6));
    vec![mean, wait.worst.map_or("no limit".to_owned(), crate::text::number::grouped)]
}
