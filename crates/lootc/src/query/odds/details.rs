//! What follows a table's overview: paths, distributions and tries.

use crate::odds::{Wait, show};
use crate::pipeline::Analysis;
use crate::source::{Files, Span};

use super::page::{Question, Row, Subject};
use crate::query::bars::{bars, histogram};
use crate::text::document::Document;
use crate::text::grid::Align;
use crate::text::number::grouped;
use crate::text::sheet::Sheet;
use crate::text::words::count;

/// The most characters of a line that are quoted.
const QUOTED: usize = 60;

pub(super) fn write(analysis: &Analysis, question: &Question, rows: &[Row], suffix: &str, out: &mut Document) {
    let (paths, others): (Vec<_>, Vec<_>) = rows.iter().partition(|row| matches!(row.subject, Subject::Path(..)));
    for paths in paths.chunk_by(|left, right| left.subject.item() == right.subject.item()) {
        out.note(&format!("{} to {}{suffix}:", count(paths.len(), "way"), paths[0].subject.name(&analysis.model)));
        out.sheet(&ways(&analysis.files, paths));
    }
    for row in others {
        let name = row.subject.name(&analysis.model);
        match (&row.counts, &row.wait) {
            (Some(counts), _) => {
                out.note(&format!("Count of {name}{suffix}:"));
                out.drawing(&histogram(&bars(counts), 4));
            }
            (None, _) if question.counts => {
                out.note(&format!("Count of {name}{suffix}: there are too many outcomes to list exactly."));
            }
            (None, Some(wait)) if wait.tries.iter().any(|(chance, _)| *chance != row.odds.chance) => {
                out.note(&format!("The first {name}{suffix}: {}.", first_wait(wait)));
                out.sheet(&tries(wait));
            }
            _ => {}
        }
    }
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
    let mut done = 0;
    for run in wait.tries.chunk_by(|left, right| left.0 == right.0) {
        let rolls = if run.len() == 1 { (done + 1).to_string() } else { format!("{}..{}", done + 1, done + run.len()) };
        done += run.len();
        sheet.row([rolls, show::percent(&run[0].0), show::percent(&run[run.len() - 1].1)]);
    }
    sheet
}
