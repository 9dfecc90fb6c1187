//! The rates of a table as a page that a studio can publish.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::IBig;

use super::page::{Figures, Page, Row};
use super::question::{Question, Subject};
use crate::model::{ItemId, Model, TableId, Variable};
use crate::number::{self, Number};
use crate::odds::{Figure, show, show_values};
use crate::query::estimate::is_loose;
use crate::text::document::Document;
use crate::text::grid::Align;
use crate::text::number::{grouped, magnitude, power};
use crate::text::sheet::Sheet;
use crate::text::words::count;

/// The decimal places of a percentage: at least the first, and enough for three digits of the rarest, up to the second.
const PLACES: [isize; 2] = [3, 12];

/// The tiers of some items: their rarities or, where none has one, the widest of their tags.
pub(super) fn tiers(model: &Model, table: TableId, items: &[ItemId]) -> Vec<Subject> {
    let is_used = |rarity: &_| {
        model[table].reads.sets_properties.contains(rarity)
            || items.iter().any(|item| model.declared(*item, *rarity).is_some())
    };
    if let Some(rarity) = model.rarity.filter(is_used) {
        return vec![Subject::Tier(rarity, 0)];
    }
    let mut tagged = BTreeMap::<_, BTreeSet<_>>::new();
    items
        .iter()
        .for_each(|item| model[*item].tags.iter().for_each(|tag| _ = tagged.entry(*tag).or_default().insert(item)));
    tagged.retain(|_, own| own.len() < items.len());
    let is_widest = |own: &BTreeSet<_>| !tagged.values().any(|other| own.len() < other.len() && own.is_subset(other));
    tagged.iter().filter(|(_, own)| is_widest(own)).map(|(tag, _)| Subject::Tag(*tag)).collect()
}

fn is_tier(row: &Row) -> bool {
    matches!(row.subject, Subject::Tag(_) | Subject::Tier(..))
}

fn holds(model: &Model, tier: &Subject, row: &Row) -> bool {
    match (tier, &row.subject) {
        (Subject::Tag(tag), Subject::Item(item)) => model[*item].tags.contains(tag),
        (Subject::Tier(rarity, tier), Subject::Item(item)) => model.declared(*item, *rarity) == Some(*tier),
        _ => false,
    }
}

pub(super) fn label(model: &Model, subject: &Subject) -> String {
    let about = match subject {
        Subject::Item(item) | Subject::Part(item) => &model[*item].about,
        Subject::Tag(tag) => &model[*tag].about,
        Subject::Tier(rarity, tier) => return model.show(&(*tier).into(), model[*rarity].domain.ty),
        Subject::Value(item, ..) => {
            return label(model, &Subject::Item(*item)) + &subject.name(model)[model[*item].about.name.len()..];
        }
        _ => return subject.name(model),
    };
    about.label.clone().unwrap_or_else(|| about.name.to_string())
}

/// The rows' base rates and true rates in percent, as text without the sign. Empty where bounds are loose.
pub(super) fn percentages(model: &Model, rows: &[Row]) -> Vec<[String; 2]> {
    let columns = [|row: &Row| row.base.clone().unwrap_or(Figure::ZERO), |row: &Row| row.odds.chance.clone()];
    let middle = |figure: Figure| (!is_loose(&figure)).then(|| (figure.low() + figure.high()) / Number::from(2));
    let columns = columns.map(|column| rows.iter().map(column).map(middle).collect::<Vec<_>>());
    let distances = columns.iter().flatten().flatten().map(|chance| chance.clone().min(Number::ONE - chance));
    let rarest = distances.filter(|distance| !distance.is_zero()).min();
    let places = rarest.map_or(0, |rarest| -magnitude(&rarest)).clamp(PLACES[0], PLACES[1]);
    let [base, true_rate] = columns.map(|chances| {
        let scaled: Vec<_> =
            chances.into_iter().map(|chance| chance.map(|chance| chance * power(places + 2))).collect();
        let units = round_together(model, rows, &scaled, &power(places + 2));
        let text = |(units, exact): (Option<IBig>, &Option<Number>)| match units {
            Some(units) if units.is_zero() && exact.as_ref().is_some_and(|exact| !exact.is_zero()) => {
                format!("< 0.{:0>1$}", 1, places as usize)
            }
            Some(units) => {
                let digits = format!("{:0>1$}", units.to_string(), places as usize + 1);
                let (whole, decimals) = digits.split_at(digits.len() - places as usize);
                format!("{whole}.{decimals}")
            }
            None => String::new(),
        };
        units.into_iter().zip(&scaled).map(text).collect::<Vec<_>>()
    });
    base.into_iter().zip(true_rate).map(Into::into).collect()
}

/// Rounds to the nearest, except that rows which add up to a whole, or to their tier, still do.
fn round_together(model: &Model, rows: &[Row], exact: &[Option<Number>], whole: &Number) -> Vec<Option<IBig>> {
    let mut units: Vec<_> = exact.iter().map(|exact| exact.as_ref().map(number::round)).collect();
    let those = |test: &dyn Fn(&Row) -> bool| Vec::from_iter((0..rows.len()).filter(|at| test(&rows[*at])));
    // What always drops stands beside the rows that exclude one another.
    let uncertain = |mut group: Vec<usize>| {
        group.retain(|at| exact[*at].as_ref() != Some(whole));
        group
    };
    let (tiers, items) = (those(&is_tier), uncertain(those(&|row| matches!(row.subject, Subject::Item(_)))));
    let members: Vec<_> = tiers.iter().map(|tier| those(&|row| holds(model, &rows[*tier].subject, row))).collect();
    let tiered: BTreeSet<_> = members.iter().flatten().collect();
    let top = uncertain(tiers.iter().chain(items.iter().filter(|item| !tiered.contains(item))).copied().collect());
    apportion(&top, (whole, &whole.floor()), exact, &mut units);
    apportion(&uncertain(tiers.clone()), (whole, &whole.floor()), exact, &mut units);
    for (tier, members) in tiers.iter().zip(&members) {
        if let Some((total, rounded)) = exact[*tier].as_ref().zip(units[*tier].clone()) {
            apportion(members, (total, &rounded), exact, &mut units);
        }
    }
    apportion(&items, (whole, &whole.floor()), exact, &mut units);
    units
}

/// The method of largest remainders, if the group adds up to the total and its rounded rows do not.
fn apportion(
    group: &[usize],
    (total, rounded): (&Number, &IBig),
    exact: &[Option<Number>],
    units: &mut [Option<IBig>],
) {
    let Some(parts) = group.iter().map(|at| Some((*at, exact[*at].as_ref()?))).collect::<Option<Vec<_>>>() else {
        return;
    };
    let excess = parts.iter().fold(-total, |sum, (_, part)| sum + *part);
    let is_whole = excess.clone().max(-excess) <= total * power(-7);
    if !is_whole || group.iter().filter_map(|at| units[*at].as_ref()).sum::<IBig>() == *rounded {
        return;
    }
    let mut parts: Vec<_> =
        parts.into_iter().map(|(at, part)| (std::cmp::Reverse(part.fract()), at, part.floor())).collect();
    parts.sort();
    let spare = usize::try_from(rounded - parts.iter().map(|(.., floor)| floor).sum::<IBig>()).unwrap_or(0);
    parts.into_iter().enumerate().for_each(|(rank, (_, at, floor))| units[at] = Some(floor + u8::from(rank < spare)));
}

pub(super) fn markdown(model: &Model, question: &Question, pages: &[Page]) -> String {
    let mut out = Document::new(true);
    for page in pages {
        let about = &model[page.table].about;
        for (case, figures) in &page.cover.cases {
            let is_shown = |variable: &Variable| {
                matches!(variable, Variable::Input(_))
                    || question.setting.given.has(*variable)
                    || question.setting.swept.contains(variable)
            };
            let values = case.iter().filter(|(variable, _)| is_shown(variable)).map(|(variable, values)| {
                let about = model.slot(variable).and_then(|slot| slot.about.label.as_deref());
                let values = show_values(model, model.variable_type(variable), values)
                    .replace("..", " to ")
                    .replace('|', " or ");
                format!(", {} {values}", about.unwrap_or(model.variable_name(variable)))
            });
            out.heading(&(about.label.clone().unwrap_or_else(|| about.name.to_string()) + &values.collect::<String>()));
            write_case(model, figures, &mut out);
        }
        if !page.cover.complete {
            out.note("These are samples: there are too many cases to list them all.");
        }
    }
    out.note("The base rate is the chance on a player's first roll. The true rate is the share of all rolls in the long run, with every guarantee counted.");
    out.note("Rates that exclude one another are rounded so that they still add up, so equal rates may differ in their last digit.");
    if pages.iter().flat_map(Page::rows).any(|(_, row)| row.estimates.chance.is_some()) {
        out.note("Rates with ~ are estimates from simulated rolls, each with the range that is 99.9% sure to hold it.");
    }
    out.text
}

fn write_case(model: &Model, figures: &Figures, out: &mut Document) {
    let rates = percentages(model, &figures.rows);
    let tiers: Vec<_> = figures.rows.iter().filter(|row| is_tier(row)).collect();
    for (heading, of_tiers) in [("Tier", true), ("Item", false)] {
        let names = [(heading, Align::Left), (if of_tiers { "" } else { "Tier" }, Align::Left)];
        let numbers = ["Base rate", "True rate", "Average wait", "Worst wait"].map(|heading| (heading, Align::Right));
        let mut sheet = Sheet::new(names.into_iter().chain(numbers));
        let mut rows: Vec<_> = figures.rows.iter().zip(&rates).filter(|(row, _)| is_tier(row) == of_tiers).collect();
        rows.retain(|(row, _)| !matches!(row.subject, Subject::Total(_)));
        let own_tiers = |row: &'_ Row| Vec::from_iter(tiers.iter().filter(|tier| holds(model, &tier.subject, row)));
        // The rarest tier first, as players look for that.
        rows.sort_by_cached_key(|(row, _)| {
            let tier = if of_tiers { Some(*row) } else { own_tiers(row).first().map(|tier| **tier) };
            (tier.is_none(), tier.map(|tier| (tier.odds.chance.high().clone(), label(model, &tier.subject))))
        });
        for (row, [base, true_rate]) in &rows {
            let rate =
                |text: &str, bounds: &Figure| if text.is_empty() { show::percent(bounds) } else { format!("{text}%") };
            let estimate = row.estimates.chance.as_ref().map(|estimate| estimate.show(show::percent));
            let mean = row.wait.as_ref().map(|wait| {
                wait.mean.as_ref().map_or("runs out".to_owned(), |mean| show::amount(mean).replace("≈ ", ""))
            });
            sheet.row([
                label(model, &row.subject),
                Vec::from_iter(own_tiers(row).iter().map(|tier| label(model, &tier.subject))).join(", "),
                rate(base, row.base.as_ref().unwrap_or(&Figure::ZERO)),
                estimate.unwrap_or_else(|| rate(true_rate, &row.odds.chance)),
                mean.unwrap_or_default(),
                row.wait.as_ref().map(|wait| wait.worst.map_or("no limit".to_owned(), grouped)).unwrap_or_default(),
            ]);
        }
        if !rows.is_empty() {
            out.sheet(&sheet);
        }
    }
    for (row, wait) in figures.rows.iter().filter_map(|row| Some((row, row.wait.as_ref()?))) {
        let first = wait
            .first_worst
            .filter(|first| Some(*first) != wait.worst)
            .map(|first| format!("the first comes within {}", count(first, "roll")));
        let every = wait
            .worst
            .filter(|worst| *worst > 1)
            .map(|worst| format!("at least one comes in every {}", count(worst, "roll")));
        let promises: Vec<_> = first.into_iter().chain(every).collect();
        if !promises.is_empty() && !matches!(row.subject, Subject::Total(_)) {
            out.note(&format!("Guarantee for {}: {}.", label(model, &row.subject), promises.join(", and ")));
        }
    }
}
