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

pub(super) fn write(until: &Until) -> String {
    let (model, timing, estimates) = (until.rules.model(), &until.timing, until.estimates.as_ref());
    let about = &model[until.table].about;
    let goal = until.terms.iter().map(|(typed, _)| typed.as_str()).collect::<Vec<_>>().join(", ");
    let mut heading = about.name.to_string();
    heading.extend(about.label.iter().map(|label| format!(" ({label})")));
    heading.extend((!until.case.is_empty()).then(|| format!(", with {}", until.case.show(model))));
    let mut out = Document::new(false);
    out.heading(&format!("{heading}, until {goal}{}", if until.opened { ", opening containers" } else { "" }));
    if !timing.ever.is_zero() {
        out.sheet(&figures(until));
    }
    obstacles(until, &mut out);
    if timing.ever.is_zero() {
        return out.text;
    }
    terms(until, &mut out);
    let mut curve = Sheet::new([("roll", Align::Right), ("done by then", Align::Right), ("", Align::Left)]);
    let points = until.sketch(CURVE);
    for (roll, done) in &points {
        let mark = if until.is_curve_estimated() { "~" } else { "" };
        curve.row([grouped(roll), format!("{mark}{}", show::percent(done)), bar(done.approximate())]);
    }
    if points.len() > 1 {
        out.note("The chance of being done:");
        out.sheet(&curve);
    }
    if out.text.contains('≈')
        || [&timing.mean]
            .into_iter()
            .chain(&timing.rolls_for)
            .any(|rolls| estimates.is_none() && estimate::is_loose_wait(rolls))
    {
        out.note(BOUNDS_NOTE);
    }
    if let Some(estimates) = estimates {
        let unfinished =
            format!(" In {} of them the goal was not met when the rolls ran out.", grouped(estimates.unfinished));
        out.note(&(estimate::note(estimates.players) + if estimates.unfinished > 0 { &unfinished } else { "" }));
    }
    out.text
}

fn figures(until: &Until) -> Sheet {
    let (timing, estimates) = (&until.timing, until.estimates.as_ref());
    let mut sheet = Sheet::new([("", Align::Left), ("", Align::Left)]);
    let average = cell(&timing.mean, estimates.and_then(|it| it.mean.as_ref()), "endless", |figure| {
        let is_new = |fraction: &String| fraction.contains('/');
        show::fraction(figure)
            .filter(is_new)
            .map_or_else(|| mean(figure), |exact| format!("{} ({exact})", mean(figure)))
    });
    sheet.row(["mean rolls".to_owned(), average]);
    for (position, (share, rolls)) in until.shares.iter().zip(&timing.rolls_for).enumerate() {
        let estimate = estimates.and_then(|it| it.rolls_for[position].as_ref());
        sheet.row([format!("rolls for {}%", shares::key(share)), cell(rolls, estimate, "never", show::amount)]);
    }
    sheet.row(["worst".to_owned(), cell(&timing.worst, None, "no limit", show::amount)]);
    let ever = estimates.and_then(|it| it.ever.as_ref()).map(|ever| ever.show(show::percent));
    sheet.row([
        "ever done".to_owned(),
        ever.unwrap_or_else(|| show::with_fraction(show::percent(&timing.ever), &timing.ever)),
    ]);
    sheet
}

fn obstacles(until: &Until, out: &mut Document) {
    let stopped: Vec<_> =
        until.terms.iter().filter_map(|(typed, term)| Some((typed, term, reason(until, typed, term)?))).collect();
    for (typed, term, reason) in &stopped {
        let verdict = if term.timing.ever.is_zero() { "can never be met" } else { "may never be met" };
        let help =
            if term.obstacle == Some(Obstacle::Unopened) { " `--open` counts what containers hold." } else { "" };
        out.note(&format!("`{typed}` {verdict}: {reason}.{help}"));
    }
    if until.timing.ever.is_zero() && !stopped.iter().any(|(_, term, _)| term.timing.ever.is_zero()) {
        out.note("The goal can never be met: each term can by itself, but the state allows no player all of them.");
    }
}

fn terms(until: &Until, out: &mut Document) {
    let rarest = |term: &TermWait| {
        let item = term.item.filter(|_| term.obstacle.is_none());
        item.map(|item| format!("the rarest is {}", until.rules.model()[item].about.name))
    };
    if until.terms.len() > 1 || until.terms.iter().any(|(_, term)| rarest(term).is_some()) {
        let mut sheet = Sheet::new([("term", Align::Left), ("mean rolls", Align::Right), ("", Align::Left)]);
        for (typed, term) in &until.terms {
            sheet.row([
                typed.clone(),
                cell(&term.timing.mean, None, "endless", mean),
                rarest(term).unwrap_or_default(),
            ]);
        }
        out.note("Each term by itself:");
        out.sheet(&sheet);
    }
}
