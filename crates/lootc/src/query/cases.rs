//! Which cases of the inputs and state an answer shows.

use super::{names, values};
use crate::failure::{Failure, Fallible};
use crate::model::{Model, TableId, Variable};
use crate::odds::{Case, Space, show_values};

/// The most cases that are listed, and the samples that are taken past that; without and with `--sweep`.
const CASES: [[usize; 2]; 2] = [[400, 24], [20_000, 200]];

/// Whether one roll of the table can change the odds of the next: it sets state that it reads.
/// If not, its rolls are independent.
pub(crate) fn carries_state(model: &Model, table: TableId) -> bool {
    let reads = &model[table].reads;
    !reads.sets.is_disjoint(&reads.changes_sets)
        || reads.sets_state.iter().any(|state| reads.variables.contains(&Variable::State(*state)))
}

/// The inputs and state that a question is asked for.
pub(crate) struct Setting {
    pub given: Case,
    pub swept: Vec<Variable>,
}

impl Setting {
    pub(crate) fn new(model: &Model, assignments: &[String], swept: &[String]) -> Fallible<Self> {
        let given = Case::from(&values::given(model, assignments)?);
        let swept = swept.iter().map(|typed| {
            let name = names::name(typed);
            let known = model.inputs.iter().chain(&model.states).map(|slot| &*slot.about.name);
            match model.variable_named(&name).ok_or_else(|| Failure::unknown("input or state", &name, known))? {
                variable if given.has(variable) => Err(Failure::usage(format!("`{name}` is both given and swept"))),
                variable => Ok(variable),
            }
        });
        Ok(Self { swept: swept.collect::<Fallible<_>>()?, given })
    }

    /// Narrows a space to what is given, and to the default of whatever else is not swept.
    pub(crate) fn narrow<'m>(&self, space: Space<'m>) -> Fallible<Space<'m>> {
        let fixed = space.variables.iter().copied().filter(|variable| !self.swept.contains(variable));
        let case = self.given.clone().or_defaults(space.model, fixed);
        values::check_requires(space.model, &case.env())?;
        allowed(space.given(&case))
    }

    /// The limits for [`Space::cover`].
    pub(crate) fn limits(&self) -> [usize; 2] {
        CASES[usize::from(!self.swept.is_empty())]
    }
}

/// Fails if what is given leaves no way to meet the `require`s.
pub(crate) fn allowed(space: Space) -> Fallible<Space> {
    match space.example(&space.given) {
        Some(_) => Ok(space),
        None => Err(Failure::usage(format!("the rules allow no combination with {}", space.given.show(space.model)))),
    }
}

/// The variables that differ between some cases of a space, or that one of them narrows.
pub(crate) fn varying<'c>(space: &Space, cases: impl Iterator<Item = &'c Case> + Clone) -> Vec<Variable> {
    let varies = |variable: &Variable| !space.given.has(*variable) && cases.clone().any(|case| case.has(*variable));
    space.variables.iter().copied().filter(varies).collect()
}

/// `3`, `1..19`, or `any`.
pub(crate) fn case_cell(model: &Model, case: &Case, variable: Variable) -> String {
    let (least, most) = case.ends(model, variable);
    if case.has(variable) { show_values(model, model.variable_type(variable), least..=most) } else { "any".to_owned() }
}
