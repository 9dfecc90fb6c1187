//! Values, or ranges of values, for inputs and state.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::model::{Env, Model, Type, Variable};

/// What a question takes as given. An input or a state variable that is left out may have any
/// value of its type, and a figure that depends on it comes back as bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Case(BTreeMap<Variable, (i64, i64)>);

impl Case {
    pub fn set(&mut self, variable: Variable, value: i64) {
        self.0.insert(variable, (value, value));
    }

    pub fn with(mut self, variable: Variable, values: RangeInclusive<i64>) -> Self {
        self.0.insert(variable, values.into_inner());
        self
    }

    pub fn remove(&mut self, variable: Variable) {
        self.0.remove(&variable);
    }

    pub fn has(&self, variable: Variable) -> bool {
        self.0.contains_key(&variable)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Its value, if it has just one.
    pub fn value(&self, variable: Variable) -> Option<i64> {
        self.0.get(&variable).filter(|(least, most)| least == most).map(|(value, _)| *value)
    }

    /// The least and the most that an input or a state variable can be.
    pub fn ends(&self, model: &Model, variable: Variable) -> (i64, i64) {
        let whole = || model.slot(variable).map_or((0, 0), |slot| (slot.domain.least, slot.domain.most));
        self.0.get(&variable).copied().unwrap_or_else(whole)
    }

    /// Inputs first, then state, each in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (Variable, RangeInclusive<i64>)> {
        self.0.iter().map(|(variable, (least, most))| (*variable, *least..=*most))
    }

    /// Gives each of `variables` that is left out its default or initial value, if it has one.
    pub fn or_defaults(mut self, model: &Model, variables: impl IntoIterator<Item = Variable>) -> Self {
        for variable in variables {
            if let Some(default) = model.slot(variable).and_then(|slot| slot.default) {
                self.0.entry(variable).or_insert((default, default));
            }
        }
        self
    }

    /// Only what it says about `variables`.
    pub fn only(&self, variables: &[Variable]) -> Self {
        Self(variables.iter().filter_map(|variable| Some((*variable, *self.0.get(variable)?))).collect())
    }

    /// The lower and the upper half of a variable's values.
    pub fn halves(&self, model: &Model, variable: Variable) -> [Self; 2] {
        let (least, most) = self.ends(model, variable);
        let middle = least.saturating_add_unsigned(most.abs_diff(least) / 2);
        [self.clone().with(variable, least..=middle), self.clone().with(variable, middle + 1..=most)]
    }

    /// With the values that `env` gives to inputs and state.
    pub fn overlaid(mut self, env: &Env) -> Self {
        for (variable, value) in env.values.iter().filter(|(variable, _)| !matches!(variable, Variable::Local(_))) {
            crate::number::whole(value).into_iter().for_each(|value| self.set(*variable, value));
        }
        self
    }

    /// The variables that have one value, for [`Model::eval`].
    pub fn env(&self) -> Env {
        let single = self.0.iter().filter(|(_, (least, most))| least == most);
        Env { values: single.map(|(variable, (value, _))| (*variable, (*value).into())).collect(), ..Env::default() }
    }

    /// As typed on the command line: `level=1..19 source=world`.
    pub fn show(&self, model: &Model) -> String {
        let pairs = self.iter().map(|(variable, values)| {
            format!("{}={}", model.variable_name(variable), show_values(model, model.variable_type(variable), values))
        });
        pairs.collect::<Vec<_>>().join(" ")
    }
}

impl FromIterator<(Variable, i64)> for Case {
    fn from_iter<I: IntoIterator<Item = (Variable, i64)>>(values: I) -> Self {
        Self(values.into_iter().map(|(variable, value)| (variable, (value, value))).collect())
    }
}

/// `3`, `1..19` or `dungeon|raid`.
pub fn show_values(model: &Model, ty: Type, values: RangeInclusive<i64>) -> String {
    let show = |value: i64| model.show(&value.into(), ty);
    let (least, most) = (*values.start(), *values.end());
    if least == most || (!matches!(ty, Type::Number(_)) && most.abs_diff(least) < 4) {
        values.map(show).collect::<Vec<_>>().join("|")
    } else {
        format!("{}..{}", show(least), show(most))
    }
}

impl From<&Env> for Case {
    fn from(env: &Env) -> Self {
        Self::default().overlaid(env)
    }
}
