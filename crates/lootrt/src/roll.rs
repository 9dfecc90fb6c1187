//! Rolling: the checks before, and the filter after.

use crate::dice::{Dice, NoDice};
use crate::drops::Filled;
use crate::error::{Error, refuse, size};
use crate::machine::{HAS_FAST_ROUTES, Machine, Needs, Output, Start, straight};
use crate::{DropsIn, InputsIn, Rng, RolledProperty, Rules, Stack, StateIn, SwitchesIn, Table};

/// What [`Rules::roll_with`] takes beyond inputs.
#[derive(Debug, Default)]
#[must_use]
pub struct RollOptions<'a> {
    state: Option<(u64, &'a mut [i64])>,
    pub(crate) switched_off: &'a [u32],
    append: bool,
}

impl<'a> RollOptions<'a> {
    /// No state, every item on, and the buffer's contents replaced.
    #[inline]
    pub fn new() -> Self {
        Self { state: None, switched_off: &[], append: false }
    }

    /// The state that the roll reads and sets.
    #[inline]
    pub fn state<S: AsMut<[i64]> + ?Sized>(self, state: &'a mut StateIn<S>) -> Self {
        Self { state: Some((state.fingerprint, state.values.as_mut())), ..self }
    }

    /// The items that vanish from the result.
    #[inline]
    pub fn switches<S: AsRef<[u32]> + ?Sized>(self, switches: &'a SwitchesIn<S>) -> Self {
        Self { switched_off: switches.off(), ..self }
    }

    /// Keeps what the buffer holds, and adds to it.
    #[inline]
    pub fn append(self) -> Self {
        Self { append: true, ..self }
    }

    /// The same state and switches, for one of many rolls.
    #[inline(always)]
    pub(crate) fn again(&mut self) -> RollOptions<'_> {
        let state = self.state.as_mut().map(|(fingerprint, values)| (*fingerprint, &mut **values));
        RollOptions { state, switched_off: self.switched_off, append: false }
    }

    #[inline(always)]
    fn words(&mut self) -> &mut [i64] {
        self.state.as_mut().map_or(&mut [], |(_, values)| values)
    }

    #[inline(always)]
    fn kept(&self, filled: Filled) -> Filled {
        if self.append { filled } else { Filled::default() }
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
        mut options: RollOptions,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
    {
        self.check_owners(table, inputs, &options)?;
        let kept = options.kept(drops.filled);
        let (Table { start, needs, .. }, bytes, inputs) = (table, self.bytes.as_ref(), inputs.values.as_ref());
        if HAS_FAST_ROUTES
            && options.switched_off.is_empty()
            && let Some(room) = drops.stacks.as_mut().get_mut(kept.stacks..)
        {
            let mut count = table.shortcut.roll(bytes, inputs, options.words(), rng, room);
            if count.is_none() {
                // So that the shortcuts have the caller's registers to themselves.
                core::hint::cold_path();
                if start.is_straight && (options.state.is_some() || !needs.state()) && room.len() >= needs.drops() {
                    count = straight::roll(bytes, start.entry, inputs, options.words(), rng, room);
                }
            }
            if let Some(count) = count {
                drops.filled = Filled { stacks: kept.stacks + count, ..kept };
                return Ok(());
            }
        }
        core::hint::cold_path();
        self.run(start, needs, inputs, rng, drops, options)
    }

    #[inline(never)]
    fn run(
        &self,
        start: Start,
        needs: Needs,
        inputs: &[i64],
        rng: &mut Rng,
        drops: &mut DropsIn<impl AsMut<[Stack]>, impl AsMut<[RolledProperty]>>,
        options: RollOptions,
    ) -> Result<(), Error> {
        let mut machine = self.machine(needs, inputs, drops, options)?;
        let finished = machine.run_fairly(start, rng);
        drops.filled = machine.result(finished)?;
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
        self.check_owners(table, inputs, &options)?;
        let mut machine = self.machine(table.needs, inputs.values.as_ref(), drops, options)?;
        let finished = machine.run(table.start, dice);
        drops.filled = machine.result(finished)?;
        Ok(())
    }

    /// Every refusal of a roll but for want of room, with nothing changed. For `lootrt-ffi`.
    #[doc(hidden)]
    pub fn refusal<S: AsRef<[i64]> + ?Sized>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        options: &RollOptions,
    ) -> Result<(), Error> {
        self.check_owners(table, inputs, options)?;
        if table.needs.state() && options.state.is_none() {
            return refuse(Error::NeedsState);
        }
        let nowhere = Output::new(&mut [], &mut [], Filled::default());
        let mut machine = Machine::new(self.view(), inputs.values.as_ref(), &mut [], &[], nowhere);
        let finished = machine.run(table.start, &mut NoDice::default());
        match machine.result(finished) {
            Ok(_) | Err(Error::Fault) => Ok(()),
            Err(refusal) => Err(refusal),
        }
    }

    #[inline(always)]
    fn check_owners(&self, table: Table, inputs: &InputsIn<impl ?Sized>, options: &RollOptions) -> Result<(), Error> {
        let owner = inputs.fingerprint;
        let of_state = options.state.as_ref().map_or(owner, |(fingerprint, _)| *fingerprint);
        let strays = (owner ^ self.fingerprint()) | (owner ^ table.fingerprint) | (owner ^ of_state);
        if strays == 0 { Ok(()) } else { refuse(Error::OtherRules) }
    }

    /// Refuses a roll that lacks state or room. A table's own code begins by refusing bad inputs.
    #[inline(always)]
    fn machine<'a>(
        &'a self,
        needs: Needs,
        inputs: &'a [i64],
        drops: &'a mut DropsIn<impl AsMut<[Stack]>, impl AsMut<[RolledProperty]>>,
        options: RollOptions<'a>,
    ) -> Result<Machine<'a>, Error> {
        let kept = options.kept(drops.filled);
        let state = match options.state {
            Some((_, values)) => values,
            None if needs.state() => return refuse(Error::NeedsState),
            None => &mut [],
        };
        let (stacks, properties) = (drops.stacks.as_mut(), drops.properties.as_mut());
        let needed = kept.stacks + needs.drops();
        if needed > stacks.len() {
            return refuse(Error::NoRoomForDrops { needed: size(needed), room: size(stacks.len()) });
        }
        let needed = kept.properties + needs.properties();
        if needed > properties.len() {
            return refuse(Error::NoRoomForProperties { needed: size(needed), room: size(properties.len()) });
        }
        Ok(Machine::new(self.view(), inputs, state, options.switched_off, Output::new(stacks, properties, kept)))
    }
}
