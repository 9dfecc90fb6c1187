//! The state and the switches of a roll that is only being looked at.

use crate::{Error, InputsIn, RollOptions, Rules, StateIn, SwitchesIn, Table};

/// What [`RollOptions`] gives a roll, for the calls that change nothing.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Situation<'a> {
    owner: Option<u64>,
    pub(crate) state: &'a [i64],
    pub(crate) switched_off: &'a [u32],
}

impl<'a> Situation<'a> {
    /// No state, and every item on.
    pub fn new() -> Self {
        Self::default()
    }

    /// The state that the roll would start from.
    pub fn state<S: AsRef<[i64]> + ?Sized>(self, state: &'a StateIn<S>) -> Self {
        Self { owner: Some(state.fingerprint), state: state.values.as_ref(), ..self }
    }

    /// The items that would vanish from its result.
    pub fn switches<S: AsRef<[u32]> + ?Sized>(self, switches: &'a SwitchesIn<S>) -> Self {
        Self { switched_off: switches.off(), ..self }
    }

    /// Refuses what the roll would.
    pub(crate) fn check<S: AsRef<[i64]> + ?Sized>(
        self,
        rules: &Rules<impl AsRef<[u8]>>,
        table: Table,
        inputs: &InputsIn<S>,
    ) -> Result<(), Error> {
        let mut stand_in = self.owner.map(|fingerprint| StateIn { fingerprint, values: [] });
        let options = stand_in.as_mut().map_or_else(RollOptions::new, |state| RollOptions::new().state(state));
        rules.refusal(table, inputs, &options)
    }
}
