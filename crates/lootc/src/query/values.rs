//! Inputs and state as a question gives them: `name=value`.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::names::name;
use crate::failure::{Failure, Fallible};
use crate::model::{Env, ItemId, Model, Reads, SetId, Slot, Type, Variable};
use crate::text::spelling;
use crate::text::words::some_of;

/// What an input or a state variable can be set to.
pub(crate) enum Choices<'a> {
    Bool,
    Numbers(RangeInclusive<i64>),
    /// Each variant's name, and the number that stands for it.
    Variants(Vec<(Cow<'a, str>, i64)>),
    /// The same, of each item that a set can hold.
    Members(Vec<(Cow<'a, str>, i64)>),
}

/// What [`assignments`] gives for a set that is given as empty.
pub(crate) const NO_MEMBER: i64 = -1;

impl<'a> Choices<'a> {
    fn of(model: &'a Model, slot: &Slot) -> Self {
        match slot.domain.ty {
            Type::Bool => Self::Bool,
            Type::Enum(id) => {
                Self::Variants(model[id].variants.iter().map(|v| Cow::from(&*v.about.name)).zip(0..).collect())
            }
            Type::Number(_) | Type::Item => Self::Numbers(slot.domain.least..=slot.domain.most),
        }
    }

    fn parse(&self, variable: &str, text: &str) -> Fallible<Vec<i64>> {
        match self {
            Self::Members(_) if matches!(text, "" | "nothing") => Ok(vec![NO_MEMBER]),
            Self::Members(_) => {
                text.trim_end_matches(',').split(',').map(|member| self.parse_one(variable, member.trim())).collect()
            }
            _ => Ok(vec![self.parse_one(variable, text)?]),
        }
    }

    fn parse_one(&self, variable: &str, text: &str) -> Fallible<i64> {
        let text = &name(text);
        let (value, help) = match self {
            Self::Bool => {
                let value = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
                (value.map(|value| value as i64), None)
            }
            Self::Numbers(range) => (text.parse().ok().filter(|value| range.contains(value)), None),
            Self::Members(members) => {
                let found = members.iter().find(|(name, _)| name == text).map(|(_, value)| *value);
                return found.ok_or_else(|| Failure {
                    help: spelling::hint(text, members.iter().map(|(name, _)| &**name)),
                    ..Failure::usage(format!("`{variable}` cannot hold `{text}`: it is {}", self.describe()))
                });
            }
            Self::Variants(variants) => {
                let named = |text: &str| variants.iter().find(|(name, _)| *name == text).map(|(_, value)| *value);
                let nearest = spelling::nearest(text, variants.iter().map(|(name, _)| &**name));
                // `Source.raid`, as the rules may write it.
                let value = named(text).or_else(|| named(text.split_once('.')?.1));
                (value, nearest.map(|name| format!("did you mean `{variable}={name}`?")))
            }
        };
        value.ok_or_else(|| {
            let wrong = if text.is_empty() { "empty".to_owned() } else { format!("`{text}`") };
            Failure { help, ..Failure::usage(format!("`{variable}` cannot be {wrong}: it is {}", self.describe())) }
        })
    }

    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Bool => "true or false".to_owned(),
            Self::Numbers(range) => format!("a whole number from {} to {}", range.start(), range.end()),
            Self::Members(members) => {
                format!("a set of items, joined by commas, among {}", some_of(members.iter().map(|(name, _)| name), 5))
            }
            Self::Variants(variants) => {
                format!("one of {}", variants.iter().map(|(name, _)| &**name).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn example(&self) -> String {
        match self {
            Self::Bool => "false".to_owned(),
            Self::Numbers(range) => range.start().to_string(),
            Self::Variants(variants) | Self::Members(variants) => {
                variants.first().map(|(name, _)| name.to_string()).unwrap_or_default()
            }
        }
    }
}

/// An input or a state variable, from source or from a compiled table.
pub(crate) struct Declared<'a, Handle> {
    pub handle: Handle,
    pub name: Cow<'a, str>,
    pub choices: Choices<'a>,
}

/// Reads `name=value` arguments, in the order given. A set comes once for each member.
pub(crate) fn assignments<H: Copy + PartialEq>(
    arguments: &[String],
    declared: &[Declared<H>],
) -> Fallible<Vec<(H, i64)>> {
    let mut values = Vec::new();
    for argument in arguments {
        let Some((typed, text)) = argument.rsplit_once('=') else {
            let failure = Failure::usage(format!("`{argument}` is not of the form `name=value`"));
            return Err(failure.help("give an input without spaces, as in `level=20`"));
        };
        let name = name(typed.trim());
        let Some(variable) = declared.iter().find(|variable| variable.name == name) else {
            return Err(Failure::unknown("input or state", &name, declared.iter().map(|variable| &*variable.name)));
        };
        if values.iter().any(|(handle, _)| *handle == variable.handle) {
            return Err(Failure::usage(format!("`{name}` is given twice")));
        }
        values.extend(variable.choices.parse(&name, text.trim())?.into_iter().map(|value| (variable.handle, value)));
    }
    Ok(values)
}

/// The error for inputs that `reader` needs, which have no default and were not given.
pub(crate) fn missing<'a, H: 'a>(reader: &str, inputs: impl IntoIterator<Item = &'a Declared<'a, H>>) -> Failure {
    let (needed, examples): (Vec<_>, Vec<_>) = inputs
        .into_iter()
        .map(|Declared { name, choices, .. }| {
            (format!("`{name}` ({})", choices.describe()), format!("{name}={}", choices.example()))
        })
        .unzip();
    Failure::usage(format!("`{reader}` needs a value for {}", needed.join(" and for ")))
        .help(format!("add, for example, `{}`", examples.join(" ")))
}

/// The error for inputs that break a `require`.
pub(crate) fn forbidden(requirement: &str) -> Failure {
    Failure::usage(format!("the rules forbid these inputs: they require `{requirement}`"))
}

#[derive(Clone, Copy, PartialEq)]
enum Handle {
    Variable(Variable),
    Set(SetId),
}

fn declare(model: &Model, variable: Variable) -> Option<Declared<'_, Handle>> {
    model.slot(variable).map(|slot| Declared {
        handle: Handle::Variable(variable),
        name: Cow::from(&*slot.about.name),
        choices: Choices::of(model, slot),
    })
}

/// The values that a question gives, and no others. Any that together break a `require` are refused.
pub(crate) fn given(model: &Model, arguments: &[String]) -> Fallible<Env> {
    let inputs = model.inputs().map(|(id, _)| Variable::Input(id));
    let variables = inputs.chain(model.states().map(|(id, _)| Variable::State(id)));
    let sets = model.sets().map(|(id, set)| {
        let members = set.members.iter().map(|item| (Cow::from(&*model[*item].about.name), item.0.into()));
        Declared {
            handle: Handle::Set(id),
            name: Cow::from(&*set.about.name),
            choices: Choices::Members(members.collect()),
        }
    });
    let declared: Vec<_> = variables.filter_map(|variable| declare(model, variable)).chain(sets).collect();
    let (mut env, mut sets) = (Env::default(), BTreeMap::<_, BTreeSet<_>>::new());
    for (handle, value) in assignments(arguments, &declared)? {
        match handle {
            Handle::Variable(variable) => env.set(variable, value),
            Handle::Set(set) => sets.entry(set).or_default().extend(u32::try_from(value).ok().map(ItemId)),
        }
    }
    env.sets = sets.into_iter().map(|(set, members)| (set, members.into_iter().collect())).collect();
    check_requires(model, &env)?;
    Ok(env)
}

/// Fails if the values in `env` are enough to break a `require`.
pub(crate) fn check_requires(model: &Model, env: &Env) -> Fallible {
    let broken = model.requires.iter().find(|it| model.eval(&it.condition, env).is_ok_and(|holds| holds.is_zero()));
    broken.map_or(Ok(()), |require| Err(forbidden(&require.text)))
}

/// `given`, with the default of every other input and state variable that `reader` needs. An input
/// without one is a usage error.
pub(crate) fn complete(model: &Model, mut given: Env, reader: &str, reads: &Reads) -> Fallible<Env> {
    let inputs = model.needs(reads.inputs()).inputs.into_iter().map(Variable::Input);
    let mut unset = Vec::new();
    for variable in inputs.chain(reads.states().into_iter().map(Variable::State)) {
        if given.values.iter().all(|(set, _)| *set != variable) {
            match model.slot(variable).and_then(|slot| slot.default) {
                Some(default) => given.set(variable, default),
                None => unset.extend(declare(model, variable)),
            }
        }
    }
    for set in reads.sets.union(&reads.changes_sets) {
        if given.members(*set).is_none() {
            given.sets.push((*set, Vec::new()));
        }
    }
    if !unset.is_empty() {
        return Err(missing(reader, &unset));
    }
    check_requires(model, &given)?;
    Ok(given)
}
