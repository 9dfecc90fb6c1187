//! Values, or ranges of values, for inputs and state.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::{Env, ItemId, Model, SetId, Type, Variable};

/// What a question takes as given. An input or a state variable that is left out may have any
/// value of its type, and a figure that depends on it comes back as bounds. A set that is left out is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Case {
    values: BTreeMap<Variable, (i64, i64)>,
    sets: BTreeMap<SetId, Holding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Holding {
    /// Sorted.
    Members(Arc<[ItemId]>),
    /// Any members, or any so many.
    Open(Option<usize>),
}

impl Case {
    pub fn set(&mut self, variable: Variable, value: i64) {
        self.values.insert(variable, (value, value));
    }

    pub fn with(mut self, variable: Variable, values: RangeInclusive<i64>) -> Self {
        self.values.insert(variable, values.into_inner());
        self
    }

    pub fn remove(&mut self, variable: Variable) {
        self.values.remove(&variable);
    }

    pub fn has(&self, variable: Variable) -> bool {
        self.values.contains_key(&variable)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.sets.is_empty()
    }

    pub fn set_members(&mut self, set: SetId, members: impl IntoIterator<Item = ItemId>) {
        let mut members: Vec<_> = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        self.sets.insert(set, Holding::Members(members.into()));
    }

    /// Lets a set have any members.
    pub fn open_set(&mut self, set: SetId) {
        self.sets.insert(set, Holding::Open(None));
    }

    /// Lets a set have any `size` members.
    pub(super) fn open_set_of_size(&mut self, set: SetId, size: usize) {
        self.sets.insert(set, Holding::Open(Some(size)));
    }

    /// Sorted. None if they are left open.
    pub fn members(&self, set: SetId) -> Option<&[ItemId]> {
        match self.sets.get(&set) {
            None => Some(&[]),
            Some(Holding::Members(members)) => Some(members),
            Some(Holding::Open(_)) => None,
        }
    }

    /// The least and the most members that a set can have.
    pub(super) fn sizes(&self, model: &Model, set: SetId) -> (usize, usize) {
        match self.sets.get(&set) {
            None => (0, 0),
            Some(Holding::Members(members)) => (members.len(), members.len()),
            Some(Holding::Open(Some(size))) => (*size, *size),
            Some(Holding::Open(None)) => (0, model[set].members.len()),
        }
    }

    /// The sets that are given or opened.
    pub fn sets(&self) -> impl Iterator<Item = SetId> {
        self.sets.keys().copied()
    }

    /// With the sets of another case, and none of its own.
    pub fn with_sets_of(self, other: &Self) -> Self {
        Self { sets: other.sets.clone(), ..self }
    }

    /// Its value, if it has just one.
    pub fn value(&self, variable: Variable) -> Option<i64> {
        self.values.get(&variable).filter(|(least, most)| least == most).map(|(value, _)| *value)
    }

    /// The least and the most that an input or a state variable can be.
    pub fn ends(&self, model: &Model, variable: Variable) -> (i64, i64) {
        let whole = || model.slot(variable).map_or((0, 0), |slot| (slot.domain.least, slot.domain.most));
        self.values.get(&variable).copied().unwrap_or_else(whole)
    }

    /// Inputs first, then state, each in order of name.
    pub fn iter(&self) -> impl Iterator<Item = (Variable, RangeInclusive<i64>)> {
        self.values.iter().map(|(variable, (least, most))| (*variable, *least..=*most))
    }

    /// Gives each of `variables` that is left out its default or initial value, if it has one.
    pub fn or_defaults(mut self, model: &Model, variables: impl IntoIterator<Item = Variable>) -> Self {
        for variable in variables {
            if let Some(default) = model.slot(variable).and_then(|slot| slot.default) {
                self.values.entry(variable).or_insert((default, default));
            }
        }
        self
    }

    /// Only what it says about `variables`, and about sets.
    pub fn only(&self, variables: &[Variable]) -> Self {
        let values = variables.iter().filter_map(|variable| Some((*variable, *self.values.get(variable)?)));
        Self { values: values.collect(), sets: self.sets.clone() }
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
        env.sets.iter().for_each(|(set, members)| self.set_members(*set, members.iter().copied()));
        self
    }

    /// The variables that have one value, for [`Model::eval`].
    pub fn env(&self) -> Env {
        let single = self.values.iter().filter(|(_, (least, most))| least == most);
        let values = single.map(|(variable, (value, _))| (*variable, (*value).into())).collect();
        let sets = self.sets().filter_map(|set| Some((set, self.members(set)?.to_vec()))).collect();
        Env { values, sets, ..Env::default() }
    }

    /// As typed on the command line: `level=1..19 source=world`.
    pub fn show(&self, model: &Model) -> String {
        let pairs = self.iter().map(|(variable, values)| {
            format!("{}={}", model.variable_name(variable), show_values(model, model.variable_type(variable), values))
        });
        let sets = self.sets().filter_map(|set| {
            let names: Vec<_> = self.members(set)?.iter().map(|item| &*model[*item].about.name).collect();
            let names = if names.is_empty() { "nothing".to_owned() } else { names.join(",") };
            Some(format!("{}={names}", model[set].about.name))
        });
        pairs.chain(sets).collect::<Vec<_>>().join(" ")
    }
}

impl FromIterator<(Variable, i64)> for Case {
    fn from_iter<I: IntoIterator<Item = (Variable, i64)>>(values: I) -> Self {
        let values = values.into_iter().map(|(variable, value)| (variable, (value, value)));
        Self { values: values.collect(), ..Self::default() }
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
