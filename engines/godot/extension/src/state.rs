//! A player's state, with the version of the rules that it belongs to.

use godot::prelude::*;
use lootrt::{Error, StateChange, StateIn, Variable};

use crate::{Fallible, Version, about};

pub(crate) type Changes = Array<VarDictionary>;

pub(crate) struct State {
    pub rules: Version,
    pub values: StateIn<Vec<i64>>,
}

impl State {
    /// Starts from a save, or else at the initial values.
    pub(crate) fn new(rules: &Version, saved: Option<&[u8]>) -> Result<(Self, Changes), Error> {
        let mut values = StateIn::with_storage(rules, vec![0; rules.capacities().state])?;
        let mut changes = Changes::new();
        if let Some(saved) = saved {
            values.restore(rules, saved, |change| changes.push(&describe(change)))?;
        }
        Ok((Self { rules: rules.clone(), values }, changes))
    }

    pub(crate) fn save(&self) -> Result<Vec<u8>, Error> {
        Ok(self.values.save(&self.rules, &mut vec![0; self.rules.saved_state_bytes()])?.to_vec())
    }
}

pub(crate) fn variable<'a>(rules: &'a Version, name: &str) -> Fallible<Variable<'a>> {
    let found = rules.state_variables().find(|variable| variable.name() == Some(name));
    found.ok_or(Error::UnknownState).map_err(about(name))
}

fn describe(change: StateChange) -> VarDictionary {
    match change {
        StateChange::Added { name } => vdict! { "change" => "added", "name" => name },
        StateChange::Removed { name } => vdict! { "change" => "removed", "name" => name },
        StateChange::Reset { name } => vdict! { "change" => "reset", "name" => name },
        StateChange::Clamped { name, saved, now } => {
            vdict! { "change" => "clamped", "name" => name, "saved" => saved, "now" => now }
        }
        StateChange::MemberRemoved { name, member } => {
            vdict! { "change" => "member_removed", "name" => name, "member" => member }
        }
        StateChange::MemberRenamed { name, member, now } => {
            vdict! { "change" => "member_renamed", "name" => name, "member" => member, "now" => now }
        }
        other => vdict! { "change" => format!("{other:?}").as_str() },
    }
}
