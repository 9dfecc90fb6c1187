//! Odds for people: as text, and as Markdown.

use std::io::Write;

use crate::model::{Model, Variable};
use crate::number::ratio;
use crate::odds::{Figure, show};
use crate::pipeline::Analysis;

use super::details;
use super::page::{Page, Question, Row, Subject};
use crate::cli::console::Console;
use crate::cli::figures::{BOUNDS_NOTE, SUMMARY_COLUMNS, case_cell, summary_cells, varying};
use crate::failure::Fallible;
use crate::text::grid::Align;
use crate::text::sheet::{Sheet, markdown};
use crate::text::words::{count, printable};

/// The chances, in percent, for which the rolls needed are shown.
pub(super) const TARGETS: [i64; 3] = [50, 90, 99];

/// Writes the same headings, notes and tables in either form.
pub(super) struct Writer<'a> {
    console: &'a mut Console,
    markdown: bool,
    started: bool,
}

impl Writer<'_> {
    /// Sets each part off from the last.
    fn part(&mut self, text: &str) -> Fallible {
        let gap = if std::mem::replace(&mut self.started, true) { "\n" } else { "" };
        Ok(write!(self.console, "{gap}{text}")?)
    }

    fn heading(&mut self, text: &str) -> Fallible {
        let text = if self.markdown { format!("## {}\n", markdown(text)) } else { printable(text) + "\n" };
        self.part(&text)
    }

    pub(super) fn note(&mut self, text: &str) -> Fallible {
        let text = if self.markdown { markdown(&text.replace('`', "")) } else { format!("  {}", printable(text)) };
        self.part(&(text + "\n"))
    }

    /// Directly under a heading or a note.
    pub(super) fn sheet(&mut self, sheet: &Sheet) -> Fallible {
        if self.markdown { self.part(&sheet.markdown()) } else { Ok(write!(self.console, "{}", sheet.text())?) }
    }

    pub(super) fn drawing(&mut self, text: &str) -> Fallible {
        // Indented, it is a block of code that nothing inside can end.
        if self.markdown { self.part(text) } else { Ok(write!(self.console, "{text}")?) }
    }
}

pub(super) fn write(
    analysis: &Analysis,
    question: &Question,
    pages: &[Page],
    markdown: bool,
    console: &mut Console,
) -> Fallible {
    let mut out = Writer { console, markdown, started: false };
    if pages.is_empty() {
        return out.part("No table drops that.\n");
    }
    for page in pages {
        write_page(analysis, question, page, &mut out)?;
    }
    let mut rows = pages.iter().flat_map(|page| &page.cover.cases).flat_map(|(_, figures)| &figures.rows);
    if rows.any(|row| !row.odds.is_exact()) { out.note(BOUNDS_NOTE) } else { Ok(()) }
}

fn write_page(analysis: &Analysis, question: &Question, page: &Page, out: &mut Writer) -> Fallible {
    let model = &analysis.model;
    let table = &model[page.table];
    let variables = varying(&page.space, page.cover.cases.iter().map(|(case, _)| case));
    let mut heading = table.about.name.to_string();
    heading.extend(table.about.label.iter().map(|label| format!(" ({label})")));
    heading.extend((!page.space.given.is_empty()).then(|| format!(", with {}", page.space.given.show(model))));
    let states = page.cover.cases.iter().filter_map(|(_, figures)| figures.states).max();
    heading.extend(states.map(|states| format!(", in the long run over {}", count(states, "state"))));
    out.heading(&heading)?;
    let stateful = !table.reads.sets_state.is_empty();
    out.sheet(&overview(model, page, &variables, question.long_run, stateful))?;
    if !page.cover.complete {
        let names: Vec<_> = variables.iter().map(|variable| model.variable_name(*variable)).collect();
        out.note(&format!(
            "These are samples: {} make too many cases to list. Give all but one, and `--sweep` that.",
            names.join(", ")
        ))?;
    }
    if stateful && !question.long_run {
        out.note("These are the odds of one roll, which changes the state. `--long-run` gives the rates over many.")?;
    }
    for (case, figures) in &page.cover.cases {
        let case = case.only(&variables);
        let suffix = if case.is_empty() { String::new() } else { format!(", with {}", case.show(model)) };
        details::write(analysis, question, &figures.rows, &suffix, out)?;
    }
    Ok(())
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
