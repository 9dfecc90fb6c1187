//! A wait, for people.

use super::Until;
use crate::odds::{Figure, Obstacle, Rolls, TermWait, show};
use crate::query::bars::bar;
use crate::query::estimate::{self, Estimate};
use crate::query::figures::BOUNDS_NOTE;
use crate::query::shares;
use crate::text::document::Document;
use crate::text::grid::Align;
use crate::text::number::grouped;
use crate::text::sheet::Sheet;

/// About how many lines the curve has.
const CURVE: usize = 20;

fn mean(figure: &Figure) -> String {
    show::digits(figure, 6)
}

fn cell(rolls: &Rolls, estimate: Option<&Estimate>, endless: &str, write: fn(&Figure) -> String) -> String {
    let known = match rolls {
        Rolls::Finite(figure) => write(figure),
        Rolls::AtLeast(least) => format!("{} or more", grouped(least.floor())),
        Rolls::Endless => endless.to_owned(),
    };
    match estimate.map(|estimate| estimate.show(show::amount)) {
        Some(estimate) if !estimate::is_loose_wait(rolls) => format!("{known}, and by trial {estimate}"),
        estimate => estimate.unwrap_or(known),
    }
}

/// Why a term may never be met.
pub(super) fn reason(until: &Until, typed: &str, term: &TermWait) -> Option<String> {
    let model = until.rules.model();
    let what = term.item.map_or(typed.to_owned(), |item| model[item].about.name.to_string());
    Some(term.obstacle?.explain(&format!("`{what}`"), &format!("`{}`", model[until.table].about.name)))
}

/// All that is said of a wait, for a terminal or a page to lay out.
pub(crate) struct Telling {
    pub goal: String,
    pub inputs: String,
    /// Each with its name. There are none if nobody finishes.
    pub figures: Vec<[String; 2]>,
    /// Why it may never be met.
    pub obstacles: Vec<String>,
    /// Each term by itself, with its mean and a remark; if that says more than the figures do.
    pub terms: Vec<[String; 3]>,
    /// The chance of being done by each roll, and how it reads.
    pub curve: Vec<(u64, Figure, String)>,
    /// What the marks on the figures mean.
    pub notes: Vec<String>,
}

impl Telling {
    /// The curve has about so many `points`.
    pub(crate) fn new(until: &Until, points: usize) -> Self {
        let (timing, estimates) = (&until.timing, until.estimates.as_ref());
        let goal = until.terms.iter().map(|(typed, _)| typed.as_str()).collect::<Vec<_>>().join(", ");
        let (inputs, obstacles) = (until.case.show(until.rules.model()), obstacles(until));
        if timing.ever.is_zero() {
            let (figures, terms, curve, notes) = Default::default();
            return Self { goal, inputs, figures, obstacles, terms, curve, notes };
        }
        let (figures, terms, mark) = (figures(until), terms(until), if until.is_curve_estimated() { "~" } else { "" });
        let point = |(roll, done): (u64, Figure)| (roll, done.clone(), format!("{mark}{}", show::percent(&done)));
        let mut curve: Vec<_> = until.sketch(points).into_iter().map(point).collect();
        curve.truncate(if curve.len() > 1 { curve.len() } else { 0 });
        let mut cells = figures.iter().flatten().chain(terms.iter().flatten()).chain(curve.iter().map(|it| &it.2));
        let is_loose = [&timing.mean].into_iter().chain(&timing.rolls_for).any(estimate::is_loose_wait);
        let has_bounds = cells.any(|cell| cell.contains('≈')) || is_loose && estimates.is_none();
        let trials = estimates.map(|estimates| {
            let unfinished =
                format!(" In {} of them the goal was not met when the rolls ran out.", grouped(estimates.unfinished));
            estimate::note(estimates.players) + if estimates.unfinished > 0 { &unfinished } else { "" }
        });
        let notes = has_bounds.then(|| BOUNDS_NOTE.to_owned()).into_iter().chain(trials).collect();
        Self { goal, inputs, figures, obstacles, terms, curve, notes }
    }
}

pub(super) fn write(until: &Until) -> String {
    let Telling { goal, inputs, figures, obstacles, terms, curve, notes } = Telling::new(until, CURVE);
    let about = &until.rules.model()[until.table].about;
    let mut heading = about.name.to_string();
    heading.extend(about.label.iter().map(|label| format!(" ({label})")));
    heading.extend((!until.case.is_empty()).then(|| format!(", with {inputs}")));
    let mut out = Document::new(false);
    out.heading(&format!("{heading}, until {goal}{}", if until.opened { ", opening containers" } else { "" }));
    if !figures.is_empty() {
        out.sheet(&sheet([("", Align::Left), ("", Align::Left)], figures));
    }
    obstacles.iter().for_each(|obstacle| out.note(obstacle));
    if !terms.is_empty() {
        out.note("Each term by itself:");
        out.sheet(&sheet([("term", Align::Left), ("mean rolls", Align::Right), ("", Align::Left)], terms));
    }
    if !curve.is_empty() {
        let rows = curve.into_iter().map(|(roll, done, text)| [grouped(roll), text, bar(done.approximate())]);
        out.note("The chance of being done:");
        out.sheet(&sheet([("roll", Align::Right), ("done by then", Align::Right), ("", Align::Left)], rows));
    }
    notes.iter().for_each(|note| out.note(note));
    out.text
}

fn sheet<const N: usize>(columns: [(&str, Align); N], rows: impl IntoIterator<Item = [String; N]>) -> Sheet {
    let mut sheet = Sheet::new(columns);
    rows.into_iter().for_each(|row| sheet.row(row));
    sheet
}

fn figures(until: &Until) -> Vec<[String; 2]> {
    let (timing, estimates) = (&until.timing, until.estimates.as_ref());
    let average = cell(&timing.mean, estimates.and_then(|it| it.mean.as_ref()), "endless", |figure| {
        let is_new = |fraction: &String| fraction.contains('/');
        show::fraction(figure)
            .filter(is_new)
            .map_or_else(|| mean(figure), |exact| format!("{} ({exact})", mean(figure)))
    });
    let mut figures = vec![["mean rolls".to_owned(), average]];
    for (position, (share, rolls)) in until.shares.iter().zip(&timing.rolls_for).enumerate() {
        let estimate = estimates.and_then(|it| it.rolls_for[position].as_ref());
        figures.push([format!("rolls for {}%", shares::key(share)), cell(rolls, estimate, "never", show::amount)]);
    }
    figures.push(["worst".to_owned(), cell(&timing.worst, None, "no limit", show::amount)]);
    let ever = estimates.and_then(|it| it.ever.as_ref()).map(|ever| ever.show(show::percent));
    figures.push([
        "ever done".to_owned(),
        ever.unwrap_or_else(|| show::with_fraction(show::percent(&timing.ever), &timing.ever)),
    ]);
    figures
}

fn obstacles(until: &Until) -> Vec<String> {
    let mut notes = Vec::new();
    let stopped: Vec<_> =
        until.terms.iter().filter_map(|(typed, term)| Some((typed, term, reason(until, typed, term)?))).collect();
    for (typed, term, reason) in &stopped {
        let verdict = if term.timing.ever.is_zero() { "can never be met" } else { "may never be met" };
        let help =
            if term.obstacle == Some(Obstacle::Unopened) { " `--open` counts what containers hold." } else { "" };
        notes.push(format!("`{typed}` {verdict}: {reason}.{help}"));
    }
    if until.timing.ever.is_zero() && !stopped.iter().any(|(_, term, _)| term.timing.ever.is_zero()) {
        notes.push(
            "The goal can never be met: each term can by itself, but the state allows no player all of them.".into(),
        );
    }
    notes
}

fn terms(until: &Until) -> Vec<[String; 3]> {
    let rarest = |term: &TermWait| {
        let item = term.item.filter(|_| term.obstacle.is_none());
        item.map(|item| format!("the rarest is {}", until.rules.model()[item].about.name))
    };
    let is_telling = until.terms.len() > 1 || until.terms.iter().any(|(_, term)| rarest(term).is_some());
    let row = |(typed, term): &(String, TermWait)| {
        [typed.clone(), cell(&term.timing.mean, None, "endless", mean), rarest(term).unwrap_or_default()]
    };
    until.terms.iter().filter(|_| is_telling).map(row).collect()
}
