//! The combinations of inputs that each `require` forbids, so that the page shows no odds for them.

use serde::Serialize;

use super::catalogue::{Audience, position};
use super::data::{Within, within};
use crate::model::{Model, Reads};
use crate::odds::{Case, value_odds_over};

/// How many ranges of one `require` are looked at. Those that are left count as allowed.
const LOOKS: usize = 20_000;

#[derive(Serialize)]
pub(super) struct Require {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    variables: Vec<usize>,
    forbids: Vec<Vec<Within>>,
}

pub(super) fn all(model: &Model, audience: Audience) -> Vec<Require> {
    let each = model.requires.iter().map(|require| {
        let variables = Vec::from_iter(Reads::of_expr(&require.condition).variables);
        let (mut waiting, mut forbids) = (std::collections::VecDeque::from([Case::default()]), Vec::new());
        for _ in 0..LOOKS {
            let Some(case) = waiting.pop_front() else { break };
            let width = |variable| {
                let (least, most) = case.ends(model, variable);
                most.abs_diff(least)
            };
            match value_odds_over(model, &require.condition, &case, 0) {
                (Ok(holds), _) if holds.least.is_one() => {}
                (Ok(holds), _) if holds.most.is_zero() => forbids.push(within(model, &case, &variables)),
                (_, open) => {
                    let widest = open.into_iter().filter(|it| width(*it) > 0).max_by_key(|it| width(*it));
                    waiting.extend(widest.into_iter().flat_map(|variable| case.halves(model, variable)));
                }
            }
        }
        Require {
            text: (audience != Audience::Public).then(|| require.text.clone()),
            variables: variables.iter().map(|variable| position(model, *variable)).collect(),
            forbids,
        }
    });
    each.collect()
}
