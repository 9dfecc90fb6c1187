//! Cuts a space into the ranges over which an answer stays the same.

use std::collections::BTreeSet;

use super::cases::size;
use super::{Case, Space};
use crate::model::Variable;

/// A `require` that cuts through no more combinations than this is followed exactly.
const FEW: u128 = 256;

/// Answers over a space.
#[derive(Clone, Debug)]
pub struct Cover<T> {
    /// In order. A case leaves out the variables that make no difference to it.
    pub cases: Vec<(Case, T)>,
    /// They cover every allowed combination, and are not just samples.
    pub complete: bool,
}

impl<T> Cover<T> {
    /// The answer for one combination.
    pub fn at(&self, single: &Case) -> Option<&T> {
        let holds = |case: &Case| {
            case.iter().all(|(variable, values)| single.value(variable).is_some_and(|value| values.contains(&value)))
        };
        self.cases.iter().find(|(case, _)| holds(case)).map(|(_, answer)| answer)
    }
}

impl Space<'_> {
    /// The answers over the whole space, with neighbours joined where they are equal; or at
    /// `samples` of it, if it takes more than `most` cases. `open` tells which of the variables
    /// that a case leaves open the answer may depend on.
    pub fn cover<T: PartialEq, E>(
        &self,
        [most, samples]: [usize; 2],
        open: impl FnMut(&Case) -> BTreeSet<Variable>,
        mut ask: impl FnMut(&Case) -> Result<T, E>,
    ) -> Result<Cover<T>, E> {
        let regions = self.regions(most, open);
        let complete = regions.is_some();
        let answers = regions
            .unwrap_or_else(|| self.samples(samples))
            .into_iter()
            .map(|case| ask(&case).map(|answer| (case, answer)));
        let answers = answers.collect::<Result<_, _>>()?;
        Ok(Cover { cases: if complete { self.join(answers) } else { answers }, complete })
    }

    /// Cases that between them hold every allowed combination, in each of which nothing is open
    /// that matters. None if there are more than `most`.
    pub fn regions(&self, most: usize, mut open: impl FnMut(&Case) -> BTreeSet<Variable>) -> Option<Vec<Case>> {
        let (mut waiting, mut regions) = (vec![self.given.clone()], Vec::new());
        while let Some(case) = waiting.pop() {
            let unsure = match self.allows(&case) {
                Ok(false) => continue,
                Ok(true) => Vec::new(),
                Err(variables) => Vec::from_iter(variables),
            };
            let open = if self.size(&case) > 1 { open(&case) } else { BTreeSet::new() };
            let few = size(self.model, &case, &unsure) <= FEW;
            let mut cuts = open.iter().chain(unsure.iter().filter(|_| few));
            match cuts.find(|variable| size(self.model, &case, &[**variable]) > 1) {
                Some(variable) => waiting.extend(case.halves(self.model, *variable).into_iter().rev()),
                None if unsure.is_empty() || self.look_for_example(&case) != Ok(None) => regions.push(case),
                None => {}
            }
            if regions.len() > most {
                return None;
            }
        }
        Some(regions)
    }

    /// Joins neighbouring cases whose answers are equal, and puts them in order.
    pub fn join<T: PartialEq>(&self, mut regions: Vec<(Case, T)>) -> Vec<(Case, T)> {
        let model = self.model;
        let place = |case: &Case, last: Option<Variable>| -> Vec<_> {
            let others = self.variables.iter().copied().filter(|variable| Some(*variable) != last);
            others.chain(last).map(|variable| case.ends(model, variable)).collect()
        };
        loop {
            let before = regions.len();
            for variable in self.variables.iter().copied().rev() {
                regions.sort_by_cached_key(|(case, _)| place(case, Some(variable)));
                regions.dedup_by(|(later, answer), (earlier, same)| {
                    let ((least, end), (start, most)) = (earlier.ends(model, variable), later.ends(model, variable));
                    let level = |other: &Variable| {
                        *other == variable || earlier.ends(model, *other) == later.ends(model, *other)
                    };
                    let joins = end.checked_add(1) == Some(start) && self.variables.iter().all(level) && answer == same;
                    if joins {
                        *earlier = earlier.clone().with(variable, least..=most);
                    }
                    joins
                });
            }
            if regions.len() == before {
                break;
            }
        }
        for (case, _) in &mut regions {
            let whole = |variable: &&Variable| case.ends(model, **variable) == Case::default().ends(model, **variable);
            let unsaid: Vec<_> =
                self.variables.iter().filter(whole).filter(|variable| !self.given.has(**variable)).collect();
            unsaid.into_iter().for_each(|variable| case.remove(*variable));
        }
        regions.sort_by_cached_key(|(case, _)| place(case, None));
        regions
    }
}
