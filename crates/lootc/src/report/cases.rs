//! Chooses the combinations of inputs and state that the page holds for one table.

use std::collections::BTreeSet;

use crate::model::{Domain, Model, Type, Variable};
use crate::odds::{Case, Space};

use super::data::Control;

/// The most values that one control offers, and the fewest that a number is thinned to.
const MOST_VALUES: u64 = 128;
const FEWEST_VALUES: u64 = 5;

pub(super) struct Spread {
    pub variables: Vec<Variable>,
    /// The usual case comes first.
    pub cases: Vec<Case>,
    /// It has every allowed combination of the values that it has.
    pub complete: bool,
}

fn domain(model: &Model, variable: Variable) -> Domain {
    model.slot(variable).expect("a space holds inputs and state").domain
}

fn value(case: &Case, variable: Variable) -> i64 {
    case.value(variable).unwrap_or_default()
}

impl Spread {
    /// About `most` cases. Wide numbers are thinned first. If that is not enough, the cases are
    /// those that differ from `usual` in one variable, and then in two.
    pub(super) fn new(space: &Space, usual: &Case, most: usize) -> Self {
        let counts = thinned(space, most as u64);
        let complete = counts.is_some();
        let share = (most / space.variables.len().max(1)) as u64;
        let count =
            |axis: usize| counts.as_ref().map_or(share.clamp(FEWEST_VALUES, MOST_VALUES), |counts| counts[axis]);
        let axes = space.variables.iter().enumerate();
        let axes: Vec<_> =
            axes.map(|(axis, variable)| (*variable, values(space, usual, *variable, count(axis)))).collect();
        let mut others = if complete { every(&axes) } else { nearby(space, usual, &axes, most) };
        others.retain(|case| space.every_within(case, 1).is_some_and(|allowed| !allowed.is_empty()));
        let mut seen = BTreeSet::new();
        let cases = [usual.clone()].into_iter().chain(others).filter(|case| seen.insert(case.clone())).collect();
        Self { variables: space.variables.clone(), cases, complete }
    }

    /// The controls, and where each case sets them.
    pub(super) fn controls(&self, model: &Model) -> (Vec<Control>, Vec<Vec<usize>>) {
        let used = |variable: &Variable| {
            Vec::from_iter(BTreeSet::from_iter(self.cases.iter().map(|case| value(case, *variable))))
        };
        let axes: Vec<_> = self.variables.iter().map(|variable| (*variable, used(variable))).collect();
        let positions = |case| {
            axes.iter()
                .map(|(variable, values)| values.partition_point(|other| *other < value(case, *variable)))
                .collect()
        };
        let settings = self.cases.iter().map(positions).collect();
        let controls = axes.into_iter().map(|(variable, values)| {
            let domain = domain(model, variable);
            Control {
                name: model.variable_name(variable).to_owned(),
                doc: model.slot(variable).and_then(|slot| slot.about.doc.clone()),
                state: matches!(variable, Variable::State(_)),
                values: values.iter().map(|value| model.show(&(*value).into(), domain.ty)).collect(),
                partial: (values.len() as u64) < domain.size(),
                places: matches!(domain.ty, Type::Number(_)).then_some(values),
            }
        });
        (controls.collect(), settings)
    }
}

/// How many values each variable can have for all their combinations to number `most` or fewer.
fn thinned(space: &Space, most: u64) -> Option<Vec<u64>> {
    let domains: Vec<_> = space.variables.iter().map(|variable| domain(space.model, *variable)).collect();
    let mut counts: Vec<_> = domains.iter().map(|domain| domain.size().min(MOST_VALUES)).collect();
    while counts.iter().fold(1u64, |product, count| product.saturating_mul(*count)) > most {
        let numbers = counts.iter_mut().zip(&domains).filter(|(_, domain)| matches!(domain.ty, Type::Number(_)));
        *numbers.map(|(count, _)| count).filter(|count| **count > FEWEST_VALUES).max()? -= 1;
    }
    Some(counts)
}

/// About `count` values: the ends, the usual one, those where the rules change, and round ones between.
fn values(space: &Space, usual: &Case, variable: Variable, count: u64) -> BTreeSet<i64> {
    let domain @ Domain { least, most, ty } = domain(space.model, variable);
    let count = if matches!(ty, Type::Number(_)) { count } else { MOST_VALUES };
    if domain.size() <= count {
        return (least..=most).collect();
    }
    let mut along = usual.clone();
    along.remove(variable);
    let marks = space.clone().given(&along).samples(count as usize);
    let marks = marks.iter().map(|case| value(case, variable)).filter(|mark| *mark != least.midpoint(most));
    let mut values: BTreeSet<_> = marks.chain([least, most, value(usual, variable)]).collect();
    let gap = domain.size() / count.saturating_sub(values.len() as u64).max(2);
    let round_steps = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    if let Some(step) = round_steps.into_iter().find(|step| step.unsigned_abs() >= gap) {
        values.extend((least.div_euclid(step) + 1..=most.div_euclid(step)).map(|times| times * step));
    }
    values
}

type Axis = (Variable, BTreeSet<i64>);

fn varied<'a>(case: &'a Case, (variable, values): &'a Axis) -> impl Iterator<Item = Case> + 'a {
    values.iter().map(|value| case.clone().with(*variable, *value..=*value))
}

fn every(axes: &[Axis]) -> Vec<Case> {
    axes.iter().fold(vec![Case::default()], |cases, axis| cases.iter().flat_map(|case| varied(case, axis)).collect())
}

fn nearby(space: &Space, usual: &Case, axes: &[Axis], most: usize) -> Vec<Case> {
    // Each value gets a case, with the other variables moved only as far as `require` demands.
    let free = Case::default();
    let singles = axes.iter().flat_map(|axis| varied(&free, axis)).filter_map(|case| space.example(&case));
    let mut cases = BTreeSet::from_iter(singles);
    let pairs =
        axes.iter().enumerate().flat_map(|(index, first)| axes[..index].iter().map(move |second| (first, second)));
    for (first, second) in pairs {
        if cases.len() + first.1.len() * second.1.len() <= most {
            cases.extend(varied(usual, first).flat_map(|case| Vec::from_iter(varied(&case, second))));
        }
    }
    cases.into_iter().collect()
}
