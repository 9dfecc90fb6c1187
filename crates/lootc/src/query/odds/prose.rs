//! Odds for people: as text, and as Markdown.

use crate::model::{Model, Variable};
use crate::number::ratio;
use crate::odds::{Figure, show};
use crate::pipeline::Analysis;

use super::details;
use super::page::{Page, Row};
use super::question::{Horizon, Question, Subject};
use crate::query::cases::{case_cell, varying};
use crate::query::estimate;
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
    if pages.iter().flat_map(Page::rows).any(|(_, row)| !row.odds.is_exact()) || out.text.contains('≈') {
        out.note(BOUNDS_NOTE);
    }
    if let Some(trials) =
        pages.iter().flat_map(|page| &page.cover.cases).filter_map(|(_, figures)| figures.trials).min()
    {
        out.note(&estimate::note(trials));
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
    match question.horizon {
        Horizon::One => {}
        Horizon::Many(rolls) => heading += &format!(", in {}", count(rolls, "roll")),
        Horizon::LongRun => heading += ", in the long run",
    }
    heading.extend(states.map(|states| format!(" over {}", count(states, "state"))));
    heading.extend(question.selection.opened.then_some(", opening containers"));
    out.heading(&heading);
    let stateful = question.is_stateful(model, page.table);
    out.sheet(&overview(model, page, &variables, question.horizon, stateful));
    if !page.cover.complete {
        let names: Vec<_> = variables.iter().map(|variable| model.variable_name(*variable)).collect();
        out.note(&format!(
            "These are samples: {} make too many cases to list. {}",
            names.join(", "),
            if question.setting.swept.is_empty() {
                "Give all but one, and `--sweep` that."
            } else {
                "Give more of them a value."
            }
        ));
    }
    if stateful && question.horizon == Horizon::One {
        out.note("These are the odds of one roll, which changes the state. `--long-run` gives the rates over many.");
    }
    for (case, figures) in &page.cover.cases {
        let case = case.only(&variables);
        let suffix = if case.is_empty() { String::new() } else { format!(", with {}", case.show(model)) };
        details::write(analysis, question, &figures.rows, &suffix, out);
    }
}

/// A line for each item in each case.
fn overview(model: &Model, page: &Page, variables: &[Variable], horizon: Horizon, stateful: bool) -> Sheet {
    let waits =
        if horizon == Horizon::LongRun { ["mean wait", "worst wait", ""] } else { ["rolls for 50%", "90%", "99%"] };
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
            let is_steady = horizon == Horizon::One && !stateful && !estimate::is_loose(&row.odds.chance);
            let waits = if is_steady || row.wait.is_some() { wait_cells(row) } else { Vec::new() };
            let case = std::mem::replace(&mut cells, vec![String::new(); variables.len()]);
            sheet.row(case.into_iter().chain(name_cells(model, row)).chain(figure_cells(row)).chain(waits));
        }
    }
    sheet
}

fn name_cells(model: &Model, row: &Row) -> [String; 2] {
    let name = row.subject.name(model);
    match &row.subject {
        Subject::Item(item) | Subject::Part(item) => [name, model[*item].about.label.clone().unwrap_or_default()],
        Subject::Value(item, ..) => [format!(" {}", &name[model[*item].about.name.len()..]), String::new()],
        _ => [name, String::new()],
    }
}

fn figure_cells(row: &Row) -> [String; 5] {
    let mut cells = summary_cells(&row.odds);
    if let Some(chance) = &row.estimates.chance {
        (cells[0], cells[1]) = (chance.show(show::percent), String::new());
    }
    if let Some(mean) = &row.estimates.mean {
        cells[3] = mean.show(show::amount);
    }
    if row.subject == Subject::All {
        cells[3..].fill(String::new());
    }
    cells
}

fn wait_cells(row: &Row) -> Vec<String> {
    let Some(wait) = &row.wait else {
        let rolls = TARGETS.map(|target| show::rolls_for(&row.odds.chance, &ratio(target, 100)));
        return rolls.map(|rolls| rolls.map(|rolls| show::amount(&Figure::Exact(rolls))).unwrap_or_default()).into();
    };
    let mean = wait.mean.as_ref().map_or("runs out".to_owned(), |mean| show::digits(mean, 6));
    vec![mean, wait.worst.map_or("no limit".to_owned(), crate::text::number::grouped)]
}
