//! The game that every host plays: it rolls each table of some rules and digests all that it sees.
//!
//! The hosts in C, C++, C# and JavaScript do the same, step for step, and must print the same line.

#![no_std]

#[cfg(target_os = "none")]
pub mod board;

use lootrt::{Dropped, Drops, Error, Inputs, Kind, Rng, RollOptions, Rules, State, Switches, Table};

pub const SEED: u64 = 2024;
pub const ROUNDS: u64 = 40;

#[derive(Default)]
pub struct Digest {
    value: u64,
    drops: usize,
    properties: usize,
}

impl Digest {
    pub fn add(&mut self, word: u64) {
        self.value = (self.value ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        self.value ^= self.value >> 29;
    }

    pub fn add_bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.add(byte.into()));
    }

    pub fn add_drop(&mut self, drop: Dropped) {
        self.drops += 1;
        self.add(u64::from(drop.item()) << 32 | u64::from(drop.count()));
        for property in drop.properties() {
            self.properties += 1;
            self.add(property.id().into());
            self.add(property.value() as u64);
        }
    }

    /// The digest so far chooses the values, and leaves some at their defaults.
    pub fn vary_inputs(&mut self, rules: &Rules<impl AsRef<[u8]>>) -> Result<Inputs<64>, Error> {
        let mut inputs = Inputs::new(rules)?;
        for (position, input) in rules.inputs().enumerate() {
            self.add(position as u64);
            let luck = self.value >> 33;
            if input.default().is_some() && self.value.is_multiple_of(4) {
                continue;
            }
            let value = match input.kind() {
                Kind::Number { least, most } => least + (luck % (most.abs_diff(least) + 1)) as i64,
                Kind::Bool => (luck % 2) as i64,
                _ => input.variants().nth(luck as usize % input.variants().count()).ok_or(Error::Fault)?.id().into(),
            };
            inputs.set(rules.input_at(position).ok_or(Error::UnknownInput)?, value)?;
        }
        Ok(inputs)
    }
}

impl core::fmt::Display for Digest {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "{:016x} from {} drops with {} properties", self.value, self.drops, self.properties)
    }
}

struct Game<'a> {
    rules: Rules<&'a [u8]>,
    state: State<64>,
    switches: Switches<1>,
    drops: Drops<2048, 2048>,
    digest: Digest,
}

pub fn play(bytes: &[u8]) -> Result<Digest, Error> {
    let rules = Rules::from_bytes(bytes)?;
    let (state, switches, drops) = (State::new(&rules)?, Switches::new(), Drops::new());
    let mut game = Game { rules: rules.clone(), state, switches, drops, digest: Digest::default() };
    for table in rules.tables() {
        game.digest.add_bytes(rules.table_name(table).unwrap_or_default().as_bytes());
        for round in 0..ROUNDS {
            match game.roll_twice(table, round) {
                Err(Error::Forbidden { .. }) => game.digest.add(1),
                outcome => outcome.and_then(|()| game.flip_a_switch(table, round))?,
            }
        }
        let mut buffer = [0; 4096];
        let saved = game.state.save(&rules, &mut buffer)?;
        game.digest.add_bytes(saved);
        game.state = State::load(&rules, saved, |_| {})?;
    }
    Ok(game.digest)
}

impl Game<'_> {
    /// The second roll appends, and uses a generator that was saved and restored.
    fn roll_twice(&mut self, table: Table, round: u64) -> Result<(), Error> {
        let inputs = self.digest.vary_inputs(&self.rules)?;
        let mut rng = Rng::for_keys(SEED, &[table.position() as u64, round]);
        for options in [RollOptions::new(), RollOptions::new().append()] {
            let options = options.state(&mut self.state).switches(&self.switches);
            self.rules.roll_with(table, &inputs, &mut rng, &mut self.drops, options)?;
            rng = Rng::restore(&rng.save())?;
        }
        self.drops.iter().for_each(|drop| self.digest.add_drop(drop));
        self.digest.add_bytes(&rng.save());
        Ok(())
    }

    /// Every fourth round, switches the first drop's item off, or the last one on again.
    fn flip_a_switch(&mut self, table: Table, round: u64) -> Result<(), Error> {
        if round % 4 != 3 {
            return Ok(());
        }
        if let Some(&item) = self.switches.off().first() {
            self.switches.switch_on(item);
        } else if let Some(drop) = self.drops.iter().next() {
            self.switches.switch_off(drop.item())?;
        }
        self.rules.can_drop(table, &self.switches)?.for_each(|item| self.digest.add(item.into()));
        Ok(())
    }
}
