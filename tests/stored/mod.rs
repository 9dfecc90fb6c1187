//! Files as games have shipped and saved them, in each released format. They must load, and roll the
//! very same drops, in every later version. Never rebuild them: add others beside them. The drops were
//! worked out by a separate script that follows `docs/format.md`.

mod format1;
mod format2;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::RangeInclusive;

use lootrt::dice::{Batch, Dice, Fair};
use lootrt::format::instruction::Instruction;
use lootrt::{Drops, Inputs, Rng, RollOptions, RolledProperty, Rules, State};

use crate::support::repository;

/// What one format's folder holds.
struct Stored {
    folder: &'static str,
    /// Each is `rules.loot`, built with that `optimise`. The small one is also stripped.
    files: &'static [&'static str],
    tables: &'static [&'static str],
    cases: &'static [&'static [(&'static str, i64)]],
}

type Roll<'a> =
    dyn FnMut(lootrt::Table, &Inputs<8>, &mut Rng, &mut Drops<256>, RollOptions) -> Result<(), lootrt::Error> + 'a;

fn saved_generator() -> Rng {
    Rng::restore(&std::fs::read(repository("tests/format1/saved.rng")).unwrap()).unwrap()
}

fn stack(item: u32, count: u32, properties: impl Iterator<Item = RolledProperty>) -> String {
    let properties = properties.map(|rolled| format!(",{:x}={}", rolled.id(), rolled.value()));
    format!("{item:x}*{count}{}", String::from_iter(properties))
}

impl Stored {
    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(repository(self.folder).join(name)).unwrap()
    }

    fn rules(&self, name: &str) -> Rules<Vec<u8>> {
        Rules::from_bytes(self.read(&format!("{name}.lootb"))).unwrap()
    }

    fn state(&self, rules: &Rules<Vec<u8>>) -> State<3> {
        State::load(rules, &self.read("saved.state"), |change| panic!("{change:?}")).unwrap()
    }

    /// A line for each roll, from the saved state and from each way of getting a generator.
    fn transcript(&self, rules: &Rules<Vec<u8>>, roll: &mut Roll) -> String {
        let (mut state, mut text, mut drops) = (self.state(rules), String::new(), Drops::new());
        for (number, name) in (0..).zip(self.tables) {
            let mut generators = [Rng::new(number), Rng::for_keys(1, &[number, 2]), saved_generator()];
            for (case, values) in self.cases.iter().enumerate() {
                let mut inputs = Inputs::new(rules).unwrap();
                values.iter().for_each(|&(input, value)| inputs.set(rules.input(input).unwrap(), value).unwrap());
                for rng in &mut generators {
                    let options = RollOptions::new().state(&mut state);
                    let outcome = roll(rules.table(name).unwrap(), &inputs, rng, &mut drops, options);
                    write!(text, "{name} {case}:{}", if outcome.is_ok() { "" } else { " refused" }).unwrap();
                    for drop in drops.iter().filter(|_| outcome.is_ok()) {
                        write!(text, " {}", stack(drop.item(), drop.count(), drop.properties())).unwrap();
                        text.extend(
                            drop.parts().map(|it| format!("+{}", stack(it.item(), it.count(), it.properties()))),
                        );
                    }
                    text.push('\n');
                }
            }
        }
        text
    }

    fn assert_the_same_drops(&self) {
        for name in self.files {
            let rules = self.rules(name);
            let found = self.transcript(&rules, &mut |table, inputs, rng, drops, options| {
                rules.roll_with(table, inputs, rng, drops, options)
            });
            let expected = String::from_utf8(self.read(&format!("{name}.drops"))).unwrap();
            for (number, (found, expected)) in (1..).zip(found.lines().zip(expected.lines())) {
                assert_eq!(found, expected, "line {number} of {}/{name}.drops", self.folder);
            }
            assert_eq!(found.lines().count(), expected.lines().count());
        }
    }

    /// The instructions with these opcodes that none of the rolls runs.
    fn never_run(&self, among: RangeInclusive<u8>) -> Vec<&'static str> {
        let mut opcodes = BTreeSet::new();
        for rules in self.files.iter().map(|name| self.rules(name)) {
            self.transcript(&rules, &mut |table, inputs, rng, drops, options| {
                let mut watched = Watched { dice: Fair::new(rng), bytes: rules.view().bytes, opcodes: &mut opcodes };
                rules.roll_dice(table, inputs, &mut watched, drops, options)
            });
        }
        let idle = Instruction::SET.iter().filter(|(opcode, ..)| among.contains(opcode) && !opcodes.contains(opcode));
        idle.map(|(_, name, _)| *name).collect()
    }
}

/// Fair dice that note the opcodes that run.
struct Watched<'a> {
    dice: Fair<'a, Rng>,
    bytes: &'a [u8],
    opcodes: &'a mut BTreeSet<u8>,
}

impl Batch for Watched<'_> {
    fn batch(&mut self, product: u64) {
        self.dice.batch(product);
    }

    fn die(&mut self, sides: u64) -> u64 {
        self.dice.die(sides)
    }
}

impl Dice for Watched<'_> {
    fn set_aside(&mut self, product: u64) -> u64 {
        self.dice.set_aside(product)
    }

    fn resume(&mut self, rest: u64) {
        self.dice.resume(rest);
    }

    fn long_chance(&mut self, wins: &[[u8; 8]], sides: &[[u8; 8]]) -> bool {
        self.dice.long_chance(wins, sides)
    }

    fn watch(&mut self, at: usize, _: &[i64]) {
        self.opcodes.insert(self.bytes[at]);
    }
}
