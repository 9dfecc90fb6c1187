//! What the odds engine says of one table in one case, as gauges.

use std::collections::BTreeMap;

use crate::model::{Binary, Domain, Expr, ExprKind, Model, PropertyId, StateId, TableId, Type, Variable};
use crate::number::Number;
use crate::odds::{Case, Counted, Counts, Figure, Kind, Memo, Roll, Selection, Split, Summary};

use super::gauge::{Gauge, Subject, Thing, interval};
use super::sets::Sizes;
use super::statistics::Interval;

/// Counts that are further apart than this are tested by their chance, mean and ends alone.
const WIDEST_LISTED: u32 = 4_096;

/// Of a property with more values than this, the engine may list only some.
const MOST_VALUES: usize = 1_000;

pub(super) struct Expectation {
    pub gauges: Vec<Gauge>,
    /// Items and rolled properties whose values have no gauges of their own.
    pub unlisted: Vec<(Thing, PropertyId)>,
    /// Some figures are known only by bounds, which test less keenly, or are not known at all.
    pub is_rough: bool,
}

impl Expectation {
    /// `case` fixes every input that the table needs and every state variable and set that it uses.
    pub(super) fn of(model: &Model, table: TableId, case: &Case, sizes: Option<&Sizes>) -> Self {
        let memo = Memo::default();
        let (roll, reads) = (Roll::new(model, table, case).sharing(&memo), &model[table].reads);
        let mut expectation = Self { gauges: Vec::new(), unlisted: Vec::new(), is_rough: false };
        for is_part in [false].into_iter().chain(reads.adds_parts.then_some(true)) {
            expectation.add_items(roll, is_part);
            reads.sets_properties.iter().for_each(|property| expectation.add_property(roll, is_part, *property));
        }
        expectation.add_state(roll);
        match sizes.map_or(Some(Vec::new()), |sizes| sizes.gauges(table, case)) {
            Some(gauges) => expectation.gauges.extend(gauges),
            None => expectation.is_rough = true,
        }
        expectation
    }

    fn add(&mut self, subject: Subject, summary: &Summary, counts: Option<Counts>) {
        self.is_rough |= !summary.is_exact();
        self.gauges.push(counts.map_or_else(
            || Gauge::of_summary(subject, summary),
            |counts| {
                let values = counts.iter().map(|(value, chance)| (value as u64, interval(&Figure::Exact(chance))));
                Gauge::of_distribution(subject, &values.collect::<Vec<_>>())
            },
        ));
    }

    fn add_items(&mut self, roll: Roll, is_part: bool) {
        let all = every(is_part);
        let items = roll.split(&all, Split::ITEMS).unwrap_or_default().into_iter();
        let items: Vec<_> = items.filter_map(|(kind, summary)| Some((kind.item?, summary))).collect();
        let listed: Vec<_> = items.iter().filter(|(_, summary)| is_worth_listing(summary)).map(|(id, _)| *id).collect();
        let mut counts = BTreeMap::new();
        if !listed.is_empty() {
            let kinds: Vec<_> = listed.iter().map(|item| Kind { item: Some(*item), ..Kind::default() }).collect();
            let selection = Selection { items: Some(listed.clone()), ..every(is_part) };
            counts.extend(listed.into_iter().zip(roll.counts_by(&selection, Split::ITEMS, &Vec::from_iter(&kinds))));
        }
        for (item, summary) in &items {
            self.add(Subject::Item(Thing { is_part, item: *item }), summary, counts.remove(item).flatten());
        }
        if items.len() > 1
            && let Ok(total) = roll.total(&all)
        {
            self.add(
                Subject::Everything { of_parts: is_part },
                &total,
                is_worth_listing(&total).then(|| roll.counts(&all)).flatten(),
            );
        }
    }

    fn add_property(&mut self, roll: Roll, is_part: bool, property: PropertyId) {
        let kinds = roll.split(&every(is_part), Split { property: Some(property), ..Split::ITEMS });
        let kinds = kinds.unwrap_or_default();
        let items = self.gauges.iter().filter_map(|gauge| match gauge.subject {
            Subject::Item(thing) if thing.is_part == is_part => Some((thing, gauge.most())),
            _ => None,
        });
        for (thing, most) in items.collect::<Vec<_>>() {
            let first = Kind { item: Some(thing.item), ..Kind::default() };
            let values: Vec<_> = kinds.range(first..).take_while(|(kind, _)| kind.item == Some(thing.item)).collect();
            if values.is_empty() || values.len() > MOST_VALUES {
                self.unlisted.push((thing, property));
                self.add_sum(roll, thing, property);
                continue;
            }
            for (kind, summary) in &values {
                self.add(Subject::Marked(thing, property, kind.value), summary, None);
            }
            if matches!(roll.model[property].domain.ty, Type::Number(_)) {
                let means: Vec<_> = values.iter().filter_map(|(kind, it)| Some((kind.value?, &it.mean))).collect();
                self.gauges.extend(sum_gauge(thing, property, &means, most));
            }
        }
    }

    /// A property with too many values to test one by one.
    fn add_sum(&mut self, roll: Roll, thing: Thing, property: PropertyId) {
        let declared = &roll.model[property];
        let Domain { ty, least, .. } = declared.domain;
        let sum = declared.about.span.filter(|_| matches!(ty, Type::Number(_))).and_then(|span| {
            let value = Expr::new(ExprKind::DropProperty(property), ty, span);
            let weight =
                Expr::new(ExprKind::Binary(Binary::Subtract, value, Expr::constant(least, ty, span)), ty, span);
            roll.total(&Selection { items: Some(vec![thing.item]), weight: Some(weight), ..every(thing.is_part) }).ok()
        });
        match sum.filter(|sum| *sum.most.high() < Number::from(u64::MAX)) {
            Some(sum) => self.add(Subject::Sum(thing, property, least), &sum, None),
            None => self.is_rough = true,
        }
    }

    fn add_state(&mut self, roll: Roll) {
        let reads = &roll.model[roll.table].reads;
        if reads.states().is_empty() {
            return;
        }
        let ends =
            if reads.sets_state.is_empty() { Some(vec![(Case::default(), Figure::ONE)]) } else { roll.next_states() };
        let Some(ends) = ends else {
            self.is_rough = true;
            return;
        };
        self.gauges.extend(reads.states().into_iter().filter_map(|state| state_gauge(roll, state, &ends)));
    }
}

/// Every part, or every drop.
fn every(is_part: bool) -> Selection {
    Selection { counted: if is_part { Counted::Parts } else { Counted::Drops }, ..Selection::default() }
}

fn is_worth_listing(summary: &Summary) -> bool {
    let width = summary.most.high() - summary.least.low();
    summary.is_exact() && *summary.most.high() > Number::ONE && !width.is_zero() && width <= Number::from(WIDEST_LISTED)
}

/// Among many values each is rare, and a shift of them all shows best in their sum.
fn sum_gauge(thing: Thing, property: PropertyId, means: &[(i64, &Figure)], most_items: u64) -> Option<Gauge> {
    let [(base, _), _, .., (top, _)] = *means else { return None };
    let parts = means.iter().map(|(value, mean)| interval(mean).map(|mean| mean * value.abs_diff(base) as f64));
    let mean = parts.fold(Interval::default(), |sum, part| sum + part);
    Some(Gauge::of_mean(Subject::Sum(thing, property, base), mean, top.abs_diff(base).checked_mul(most_items)?))
}

fn state_gauge(roll: Roll, state: StateId, ends: &[(Case, Figure)]) -> Option<Gauge> {
    let variable = Variable::State(state);
    let mut chances = BTreeMap::<u64, Interval>::new();
    for (end, chance) in ends {
        let value = end.value(variable).or(roll.case.value(variable))?;
        let sum = chances.entry(value.abs_diff(roll.model[state].domain.least)).or_default();
        *sum = *sum + interval(chance);
    }
    Some(Gauge::of_distribution(Subject::State(state), &Vec::from_iter(chances)))
}
