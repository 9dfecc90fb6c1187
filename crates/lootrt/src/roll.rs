//! Rolling: the checks before, and the filter after.

use crate::catalogue::is_shown;
use crate::dice::{Dice, Fair};
use crate::drops::Filled;
use crate::error::{Error, size};
use crate::format::View;
use crate::machine::{self, Output};
use crate::{DropsIn, InputsIn, Rng, RolledProperty, Rules, Stack, StateIn, SwitchesIn, Table};

/// What [`Rules::roll_with`] takes beyond inputs.
#[derive(Debug, Default)]
#[must_use]
pub struct RollOptions<'a> {
    state: Option<(u64, &'a mut [i64])>,
    switched_off: &'a [u32],
    append: bool,
}

impl<'a> RollOptions<'a> {
    /// No state, every item on, and the buffer's contents replaced.
    pub fn new() -> Self {
        Self::default()
    }

    /// The state that the roll reads and sets.
    pub fn state<S: AsMut<[i64]> + ?Sized>(self, state: &'a mut StateIn<S>) -> Self {
        Self { state: Some((state.fingerprint, state.values.as_mut())), ..self }
    }

    /// The items that vanish from the result.
    pub fn switches<S: AsRef<[u32]> + ?Sized>(self, switches: &'a SwitchesIn<S>) -> Self {
        Self { switched_off: switches.off(), ..self }
    }

    /// Keeps what the buffer holds, and adds to it.
    pub fn append(self) -> Self {
        Self { append: true, ..self }
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Rolls a table, and replaces the contents of `drops`.
    ///
    /// A roll that might not fit, or has bad inputs, is refused before anything changes.
    #[inline(always)]
    pub fn roll<S, D, P>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        rng: &mut Rng,
        drops: &mut DropsIn<D, P>,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        self.roll_with(table, inputs, rng, drops, RollOptions::new())
    }

    /// [`Rules::roll`], keeping what `drops` holds.
    #[inline(always)]
    pub fn roll_append<S, D, P>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        rng: &mut Rng,
        drops: &mut DropsIn<D, P>,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        self.roll_with(table, inputs, rng, drops, RollOptions::new().append())
    }

    /// [`Rules::roll`], with state or with items switched off.
    #[inline(always)]
    pub fn roll_with<S, D, P>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        rng: &mut Rng,
        drops: &mut DropsIn<D, P>,
        options: RollOptions,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        let (roll, mut out) = self.prepare(&table, inputs, drops, options)?;
        if let Some(shortcut) = &table.shortcut
            && roll.switched_off.is_empty()
            && let Some(alias) = shortcut.choose(roll.view.bytes, roll.inputs)
        {
            let mut dice = Fair::new(rng.clone());
            shortcut.sample(roll.view.bytes, alias, &mut dice, &mut out).ok_or(Error::Fault)?;
            drops.filled = out.finish()?;
            *rng = dice.words;
            return Ok(());
        }
        drops.filled = run_fairly(roll, rng, out)?;
        Ok(())
    }

    /// [`Rules::roll_with`] on other dice, for tests and for telling a roll's story.
    #[doc(hidden)]
    pub fn roll_dice<S, D, P>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        dice: &mut impl Dice,
        drops: &mut DropsIn<D, P>,
        options: RollOptions,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        let (roll, out) = self.prepare(&table, inputs, drops, options)?;
        drops.filled = roll.run(dice, out)?;
        Ok(())
    }

    /// Every refusal but those of unset or forbidden inputs, with which a table's code begins.
    #[inline(always)]
    fn prepare<'a, 'b, S, D, P>(
        &'a self,
        table: &'a Table,
        inputs: &'a InputsIn<S>,
        drops: &'b mut DropsIn<D, P>,
        options: RollOptions<'a>,
    ) -> Result<(Roll<'a>, Output<'b>), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        self.check(table.fingerprint)?;
        self.check(inputs.fingerprint)?;
        let state = match options.state {
            Some((fingerprint, values)) => self.check(fingerprint).map(|()| values)?,
            None if table.uses_state() => return Err(Error::NeedsState),
            None => &mut [],
        };
        let kept = if options.append { drops.filled } else { Filled::default() };
        let (stacks, properties) = (drops.stacks.as_mut(), drops.properties.as_mut());
        let needed = kept.stacks + table.most_drops();
        if needed > stacks.len() {
            return Err(Error::NoRoomForDrops { needed: size(needed), room: size(stacks.len()) });
        }
        let needed = kept.properties + table.most_properties();
        if needed > properties.len() {
            return Err(Error::NoRoomForProperties { needed: size(needed), room: size(properties.len()) });
        }
        let roll = Roll {
            view: self.view(),
            table,
            inputs: inputs.values.as_ref(),
            state,
            switched_off: options.switched_off,
        };
        Ok((roll, Output::new(stacks, properties, kept)))
    }
}

struct Roll<'a> {
    view: View<'a>,
    table: &'a Table,
    inputs: &'a [i64],
    state: &'a mut [i64],
    switched_off: &'a [u32],
}

/// Not generic, so that every caller shares one interpreter.
#[inline(never)]
fn run_fairly(roll: Roll, rng: &mut Rng, out: Output) -> Result<Filled, Error> {
    let mut dice = Fair::new(rng.clone());
    let filled = roll.run(&mut dice, out)?;
    *rng = dice.words;
    Ok(filled)
}

impl Roll<'_> {
    #[inline(always)]
    fn run(self, dice: &mut impl Dice, mut out: Output) -> Result<Filled, Error> {
        machine::run(self.view, &self.table.facts, self.inputs, self.state, dice, &mut out)?;
        out.finish()?;
        if self.table.facts.drops_inactive || !self.switched_off.is_empty() {
            out.retain(|item| is_shown(self.view, self.switched_off, item));
        }
        out.finish()
    }
}
