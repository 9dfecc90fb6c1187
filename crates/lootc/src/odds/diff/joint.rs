//! The inputs and state of two rule sets, matched by name.

use std::collections::{BTreeMap, BTreeSet};

use super::Setting;
use crate::model::{EnumId, InputId, Model, Slot, StateId, Type, Variable};
use crate::odds::{Case, show_values};

pub(super) struct Joint<'a> {
    pub old: &'a Model,
    /// The new rules, with the variables that only the old ones have added at the end.
    pub model: Model,
    /// For each old variable, the one that stands for it.
    twins: BTreeMap<Variable, Variable>,
}

fn variables(model: &Model) -> impl Iterator<Item = (Variable, &Slot)> {
    let inputs = model.inputs().map(|(id, slot)| (Variable::Input(id), slot));
    inputs.chain(model.states().map(|(id, slot)| (Variable::State(id), slot)))
}

fn variants(model: &Model, variable: Variable) -> Vec<&str> {
    let Type::Enum(id) = model.variable_type(variable) else { return Vec::new() };
    model[id].variants.iter().map(|variant| &*variant.about.name).collect()
}

impl<'a> Joint<'a> {
    pub(super) fn new(old: &'a Model, new: &Model) -> Self {
        let (mut model, mut twins) = (new.clone(), BTreeMap::new());
        for (variable, slot) in variables(old) {
            let alike = |twin: &Variable| {
                std::mem::discriminant(twin) == std::mem::discriminant(&variable)
                    && std::mem::discriminant(&new.variable_type(*twin)) == std::mem::discriminant(&slot.domain.ty)
            };
            let twin = new.variable_named(&slot.about.name).filter(alike).unwrap_or_else(|| {
                let mut slot = slot.clone();
                if let Type::Enum(id) = slot.domain.ty {
                    slot.domain.ty = Type::Enum(EnumId(model.enums.len() as u32));
                    model.enums.push(old[id].clone());
                }
                let (slots, id): (_, fn(u32) -> Variable) = match variable {
                    Variable::State(_) => (&mut model.states, |at| Variable::State(StateId(at))),
                    _ => (&mut model.inputs, |at| Variable::Input(InputId(at))),
                };
                slots.push(slot);
                id(slots.len() as u32 - 1)
            });
            twins.insert(variable, twin);
        }
        Self { old, model, twins }
    }

    pub(super) fn twin(&self, old: Variable) -> Variable {
        self.twins[&old]
    }

    /// A case as the old rules see some of their variables. None if they have no such values. An
    /// error names the variables that have to be narrowed to tell.
    pub(super) fn in_old(&self, case: &Case, variables: &[Variable]) -> Result<Option<Case>, BTreeSet<Variable>> {
        let mut old_case = Case::default();
        for variable in variables {
            let twin = self.twin(*variable);
            let (mut least, mut most) = case.ends(&self.model, twin);
            let (old_names, names) = (variants(self.old, *variable), variants(&self.model, twin));
            if old_names != names {
                let Some(position) = old_names.iter().position(|name| *name == names[least as usize]) else {
                    return if least == most { Ok(None) } else { Err([twin].into()) };
                };
                if least != most {
                    return Err([twin].into());
                }
                (least, most) = (position as i64, position as i64);
            }
            let (first, last) = Case::default().ends(self.old, *variable);
            if most < first || last < least {
                return Ok(None);
            }
            if least < first || last < most {
                return Err([twin].into());
            }
            old_case = old_case.with(*variable, least..=most);
        }
        for set in case.sets() {
            let Some(old_set) = self.old.set_named(&self.model[set].about.name) else { continue };
            let names: BTreeSet<_> =
                case.members(set).into_iter().flatten().map(|item| &self.model[*item].about.name).collect();
            let members = self.old[old_set].members.iter().copied();
            old_case.set_members(old_set, members.filter(|item| names.contains(&self.old[*item].about.name)));
        }
        Ok(Some(old_case))
    }

    /// The ranges, defaults and `require`s that differ.
    pub(super) fn settings(&self, new: &Model) -> Vec<Setting> {
        let mut settings = Vec::new();
        for (variable, old) in variables(self.old) {
            let Some(twin) = new.variable_named(&old.about.name).and_then(|twin| Some((twin, new.slot(twin)?))) else {
                continue;
            };
            let start = if matches!(variable, Variable::State(_)) { "first value" } else { "default" };
            let sides = [describe(self.old, (variable, old)), describe(new, twin)];
            let [before, after] = sides.map(|side| side.into_iter());
            for (what, (old_value, new_value)) in ["values", start].into_iter().zip(before.zip(after)) {
                let setting = || Setting {
                    what: format!("the {what} of `{}`", old.about.name),
                    old: old_value.clone(),
                    new: new_value.clone(),
                };
                settings.extend((old_value != new_value).then(setting));
            }
        }
        settings.extend(requires(self.old, new));
        settings
    }
}

/// Its values and its default.
fn describe(model: &Model, (variable, slot): (Variable, &Slot)) -> [String; 2] {
    let mut names = variants(model, variable);
    names.sort_unstable();
    let values = if names.is_empty() {
        show_values(model, slot.domain.ty, slot.domain.least..=slot.domain.most)
    } else {
        names.join("|")
    };
    [values, slot.default.map_or("none".to_owned(), |default| model.show(&default.into(), slot.domain.ty))]
}

fn requires(old: &Model, new: &Model) -> Vec<Setting> {
    let only_in = |model: &Model, other: &Model| {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let others: BTreeSet<_> = other.requires.iter().map(|require| bare(&require.text)).collect();
        let texts = model.requires.iter().map(|require| require.text.clone());
        texts.filter(|text| !others.contains(&bare(text))).collect::<Vec<_>>()
    };
    let setting = |old, new| Setting { what: "a `require`".to_owned(), old, new };
    let gone = only_in(old, new).into_iter().map(|text| setting(text, "none".to_owned()));
    gone.chain(only_in(new, old).into_iter().map(|text| setting("none".to_owned(), text))).collect()
}
