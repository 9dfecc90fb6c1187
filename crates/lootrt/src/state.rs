//! What the rules remember between rolls.

use crate::error::{Error, size};
use crate::format::Section;
use crate::{Rules, Variable};

/// The values of up to `N` state variables: for one player, say. A set takes one for each 64 items that it can hold.
pub type State<const N: usize> = StateIn<[i64; N]>;

/// [`State`] in any storage. Zeroed memory is one that all rules refuse until it is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct StateIn<S: ?Sized> {
    pub(crate) fingerprint: u64,
    pub(crate) values: S,
}

impl<const N: usize> State<N> {
    /// Starts at the initial values.
    pub fn new(rules: &Rules<impl AsRef<[u8]>>) -> Result<Self, Error> {
        Self::with_storage(rules, [0; N])
    }
}

impl<S: AsMut<[i64]>> StateIn<S> {
    /// Starts at the initial values, with room for as many as `values` is long.
    pub fn with_storage(rules: &Rules<impl AsRef<[u8]>>, values: S) -> Result<Self, Error> {
        let mut state = Self { fingerprint: 0, values };
        state.reset(rules)?;
        Ok(state)
    }
}

fn find<'a>(rules: &'a Rules<impl AsRef<[u8]>>, name: &str) -> Result<Variable<'a>, Error> {
    Variable::find(rules.view(), Section::States, name).ok_or(Error::UnknownState)
}

impl<S: AsMut<[i64]> + ?Sized> StateIn<S> {
    /// Goes back to the initial values, of these rules or of new ones.
    pub fn reset(&mut self, rules: &Rules<impl AsRef<[u8]>>) -> Result<(), Error> {
        let values = self.values.as_mut();
        let variables = rules.view().variables(Section::States);
        let needed = crate::sets::state_words(rules.view());
        if needed > values.len() {
            return Err(Error::NoRoomForState { needed: size(needed), room: size(values.len()) });
        }
        values.fill(0);
        for (value, record) in values.iter_mut().zip(variables.iter()) {
            *value = record.default;
        }
        self.fingerprint = rules.fingerprint();
        Ok(())
    }

    /// Sets a variable to a number, 0 or 1 for a `bool`, or a variant's id.
    pub fn set(&mut self, rules: &Rules<impl AsRef<[u8]>>, name: &str, value: i64) -> Result<(), Error> {
        rules.check(self.fingerprint)?;
        let variable = find(rules, name)?;
        *self.values.as_mut().get_mut(variable.position).ok_or(Error::OtherRules)? = variable.seen_by_roll(value)?;
        Ok(())
    }
}

impl<S: AsRef<[i64]> + ?Sized> StateIn<S> {
    /// A variable's value: a pity counter to show the player, say.
    pub fn get(&self, rules: &Rules<impl AsRef<[u8]>>, name: &str) -> Result<i64, Error> {
        rules.check(self.fingerprint)?;
        let variable = find(rules, name)?;
        let value = self.values.as_ref().get(variable.position).ok_or(Error::OtherRules)?;
        variable.seen_by_engine(*value).ok_or(Error::Fault)
    }
}
