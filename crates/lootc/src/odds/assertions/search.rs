//! Looks for a combination that breaks a claim, a whole range of them at a time.

use std::collections::BTreeSet;

use crate::model::Variable;
use crate::number::Number;
use crate::odds::budget::STEPS;
use crate::odds::cases::size;
use crate::odds::{Case, Space};

/// For one assertion on one table.
pub(super) const ALL_STEPS: u64 = 4 * STEPS;
/// What any look at a case costs.
pub(super) const OVERHEAD: u64 = 40;

/// What is true of every combination in a case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Judgement {
    Holds,
    Fails,
    /// The bounds do not settle it. Narrowing these variables may.
    Unsure(BTreeSet<Variable>),
}

pub(super) enum SearchResult {
    Holds,
    Fails(Case),
    /// For this one combination, the figure is known only by bounds that do not settle it.
    TooRough(Case),
    /// The steps ran out before every combination was covered.
    TooWide,
}

/// `judge` is given the steps that it may take, and tells how many it took.
pub(super) fn search(
    space: &Space,
    mut left: u64,
    mut judge: impl FnMut(&Case, u64) -> (Judgement, u64),
) -> SearchResult {
    let mut waiting = vec![space.given.clone()];
    let (mut rough, mut decisive, mut cuts) = (None, None, 0u64);
    while let Some(case) = waiting.pop() {
        if space.allows(&case) == Ok(false) {
            continue;
        }
        if left == 0 {
            return rough.map_or(SearchResult::TooWide, SearchResult::TooRough);
        }
        // While the case can be narrowed, that is a better use of steps than pressing on with it.
        let (mut judgement, mut steps) = judge(&case, STEPS / 10);
        let cut = |judgement: &Judgement| match judgement {
            Judgement::Unsure(open) => widest(space, &case, open),
            _ => None,
        };
        if matches!(judgement, Judgement::Unsure(_)) && cut(&judgement).is_none() && steps >= STEPS / 10 {
            (judgement, steps) = judge(&case, STEPS);
        }
        left = left.saturating_sub(steps + OVERHEAD);
        if let (Some(widest), Judgement::Unsure(open)) = (cut(&judgement), &judgement) {
            cuts += 1;
            if cuts.is_power_of_two() && open.len() > 1 && steps < STEPS / 100 {
                decisive = open.iter().copied().find(|variable| {
                    let (least, most) = case.ends(space.model, *variable);
                    let settles = |value| {
                        !matches!(
                            judge(&case.clone().with(*variable, value..=value), STEPS / 100).0,
                            Judgement::Unsure(_)
                        )
                    };
                    [least, least.midpoint(most), most].into_iter().all(settles)
                });
            }
            // A variable that settles it alone is narrowed first, so that the others need not be.
            let variable = decisive
                .filter(|variable| open.contains(variable) && size(space.model, &case, &[*variable]) > 1)
                .unwrap_or(widest);
            waiting.extend(case.halves(space.model, variable).into_iter().rev());
        } else if judgement != Judgement::Holds {
            match space.look_for_example(&case) {
                Ok(Some(example)) if judgement == Judgement::Fails => return SearchResult::Fails(example),
                Ok(example) => rough = rough.or(example),
                Err(_) => return SearchResult::TooWide,
            }
        }
    }
    rough.map_or(SearchResult::Holds, SearchResult::TooRough)
}

/// The variable that has been narrowed least, and of those the one with the fewest values.
pub(crate) fn widest(space: &Space, case: &Case, open: &BTreeSet<Variable>) -> Option<Variable> {
    let sizes = open.iter().map(|variable| [case, &Case::default()].map(|case| size(space.model, case, &[*variable])));
    let candidates = open.iter().zip(sizes).filter(|(_, [now, _])| *now > 1);
    candidates
        .min_by_key(|(_, [now, all])| (Number::from(*all) / Number::from(*now), *now))
        .map(|(variable, _)| *variable)
}
