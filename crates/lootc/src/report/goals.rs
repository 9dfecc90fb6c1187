//! Goals, in the words of `lootc until`.

use serde::Serialize;

use super::data::{Shown, Wait};
use crate::error::Error;
use crate::model::TableId;
use crate::odds::{Case, Figure};
use crate::parallel;
use crate::query::{AssertedGoal, Rules, Telling, Until};

/// About how many points a curve has.
const CURVE: usize = 60;
/// The most goals that one report works out.
const MOST_GOALS: usize = 200;

#[derive(Clone, Default, Serialize)]
pub(super) struct Goal {
    /// Those of the assertions that set it.
    names: Vec<String>,
    goal: String,
    inputs: String,
    wait: Wait,
    terms: Vec<[String; 3]>,
    obstacles: Vec<String>,
    notes: Vec<String>,
}

impl Goal {
    pub(super) fn of(until: &Until) -> Self {
        let Telling { goal, inputs, figures, obstacles, terms, curve, notes } = Telling::new(until, CURVE);
        let point = |(roll, done, text): (u64, Figure, String)| {
            (Shown::amount(&Figure::Exact(roll.into())), Shown(text, Shown::chance(&done).1))
        };
        let facts = figures.into_iter().map(<(_, _)>::from).collect();
        let wait = Wait { facts, curve: curve.into_iter().map(point).collect() };
        Self { names: Vec::new(), goal, inputs, wait, terms, obstacles, notes }
    }

    pub(super) fn asserted(asserted: &AssertedGoal, wanted: &Case) -> Self {
        match asserted.pursue(wanted) {
            Ok(until) => Self { names: names(asserted), ..Self::of(&until) },
            Err(failure) => Self::unanswered(asserted, Error::in_question(failure).to_string()),
        }
    }

    fn unanswered(asserted: &AssertedGoal, reason: String) -> Self {
        Self { names: names(asserted), goal: asserted.text.to_owned(), notes: vec![reason], ..Self::default() }
    }
}

/// Those that assertions set for a report's `tables`, each with its table's position.
pub(super) fn all(rules: &Rules, tables: &[TableId]) -> Vec<(usize, Goal)> {
    let each = tables.iter().enumerate();
    let each =
        each.flat_map(|(position, table)| rules.asserted_goals(*table).into_iter().map(move |it| (position, it)));
    parallel::map(&Vec::from_iter(each.enumerate()), |(before, (position, asserted))| {
        let left_out =
            || format!("This page works out only {MOST_GOALS} goals. `lootc until` and the studio give this one.");
        let goal = (*before < MOST_GOALS).then(|| Goal::asserted(asserted, &Case::default()));
        (*position, goal.unwrap_or_else(|| Goal::unanswered(asserted, left_out())))
    })
}

fn names(asserted: &AssertedGoal) -> Vec<String> {
    asserted.names.iter().map(ToString::to_string).collect()
}
