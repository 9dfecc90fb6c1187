//! What follows a table's overview: paths, distributions and tries.

use crate::odds::{Wait, show};
use crate::pipeline::Analysis;
use crate::source::{Files, Span};

use super::page::Row;
use super::question::{Question, Subject};
use crate::query::bars::{bars_of, histogram};
use crate::query::shares;
use crate::text::document::Document;
use crate::text::grid::Align;
use crate::text::number::grouped;
use crate::text::sheet::Sheet;
use crate::text::words::{count, some_of};

/// The most characters of a line that are quoted.
const QUOTED: usize = 60;
/// The rolls of a wait that are listed one by one.
pub(super) const TRIES: u64 = 2_000;
/// A list of tries with more lines than the first is cut down to about the second.
const LINES: [usize; 2] = [100, 20];

pub(super) fn write(analysis: &Analysis, question: &Question, rows: &[Row], suffix: &str, out: &mut Document) {
    let (paths, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| matches!(row.subject, Subject::Path(..)));
    for paths in paths.chunk_by(|left, right| left.subject.item() == right.subject.item()) {
        out.note(&format!("{} to {}{suffix}:", count(paths.len(), "way"), paths[0].subject.name(&analysis.model)));
        out.sheet(&ways(&analysis.files, paths));
    }
    for row in others {
        let name = row.subject.name(&analysis.model);
        if !row.percentiles.is_empty() {
            out.note(&format!("Percentiles of {name}{suffix}:"));
            out.sheet(&percentiles(question, row));
        }
        match &row.totals {
            _ if !question.counts || row.subject == Subject::All => {}
            Some(totals) => {
                out.note(&format!("Count of {name}{suffix}:"));
                out.drawing(&histogram(&bars_of(totals), 4));
            }
            None => out.note(&format!("Count of {name}{suffix}: there are too many outcomes to list exactly.")),
        }
    }
    let is_told = |row: &Row, wait: &Wait| wait.is_steady() && *wait.first_chance() == row.odds.chance;
    let mut waits = Vec::<(&Wait, Vec<String>)>::new();
    for (row, wait) in rows.iter().filter_map(|row| Some((row, row.wait.as_ref().filter(|wait| !is_told(row, wait))?)))
    {
        let name = row.subject.name(&analysis.model);
        match waits.iter_mut().find(|(known, _)| *known == wait) {
            Some((_, names)) => names.push(name),
            None => waits.push((wait, vec![name])),
        }
    }
    for (wait, names) in waits {
        let alike = (names.len() > 1).then(|| format!(" The same goes for {}.", some_of(&names[1..], 4)));
        out.note(&format!("The first {}{suffix}: {}.{}", names[0], first_wait(wait), alike.unwrap_or_default()));
        out.sheet(&tries(wait));
    }
}

fn percentiles(question: &Question, row: &Row) -> Sheet {
    let mut sheet = Sheet::new([("players", Align::Right), ("get at most", Align::Right)]);
    for (position, (share, total)) in question.shares.iter().zip(&row.percentiles).enumerate() {
        let estimate = row.estimates.percentiles.get(position).and_then(Option::as_ref);
        sheet.row([
            format!("{}%", shares::key(share)),
            estimate.map_or_else(|| show::amount(total), |it| it.show(show::amount)),
        ]);
    }
    sheet
}

fn ways(files: &Files, paths: &[&Row]) -> Sheet {
    let mut sheet =
        Sheet::new([("chance", Align::Right), ("mean", Align::Right), ("line", Align::Left), ("", Align::Left)]);
    for row in paths {
        let Subject::Path(_, route) = &row.subject else { continue };
        let mut figures = [show::percent(&row.odds.chance), show::amount(&row.odds.mean)];
        for (depth, span) in route.iter().enumerate() {
            let line = format!("{}{}", "  ".repeat(depth.min(8)), quote(files, *span));
            sheet.row(std::mem::take(&mut figures).into_iter().chain([files.place(*span), line]));
        }
    }
    sheet
}

/// The start of a line of source.
pub(super) fn quote(files: &Files, span: Span) -> String {
    let whole = files.text(span);
    let start: String = whole.lines().next().unwrap_or_default().chars().take(QUOTED).collect();
    let words = start.split_whitespace().collect::<Vec<_>>().join(" ");
    if start.len() < whole.len() { words + " …" } else { words }
}

fn first_wait(wait: &Wait) -> String {
    let mean = wait.first_mean.as_ref().map(|mean| format!("{} rolls on average", show::digits(mean, 6)));
    let ever = (!wait.ever.is_one()).then(|| format!("it comes at all with a chance of {}", show::percent(&wait.ever)));
    let worst = wait.first_worst.map_or("no limit".to_owned(), |worst| format!("{} at most", grouped(worst)));
    ever.into_iter().chain(mean).chain([worst]).collect::<Vec<_>>().join(", ")
}

/// Tries with the same chance share a line.
fn tries(wait: &Wait) -> Sheet {
    let mut sheet = Sheet::new([("roll", Align::Right), ("chance", Align::Right), ("by then", Align::Right)]);
    let tries: Vec<_> = wait.tries(TRIES).into_iter().map(|step| (show::percent(&step.chance), step)).collect();
    let runs: Vec<_> =
        tries.chunk_by(|left, right| left.0 == right.0).map(|run| (&run[0], &run[run.len() - 1].1)).collect();
    let last = tries.last().map_or(0, |(_, step)| step.roll);
    let gap = if runs.len() > LINES[0] { last / LINES[1] as u64 } else { 0 };
    let mut due = 0;
    for ((chance, first), end) in runs {
        if end.roll >= due || end.roll == last {
            due = end.roll + gap;
            let rolls =
                if first.roll == end.roll { end.roll.to_string() } else { format!("{}..{}", first.roll, end.roll) };
            sheet.row([rolls, chance.clone(), show::percent(&end.by_then)]);
        }
    }
    sheet
}
