//! Files in format 1, as games have shipped and saved them. They must load, and roll the very same
//! drops, in every later version. Never rebuild them: add others beside them. The drops were worked
//! out from `docs/format.md` alone, by a separate script.

use std::collections::BTreeSet;
use std::fmt::Write;

use lootrt::dice::{Batch, Dice, Fair};
use lootrt::format::instruction::{Instruction, LAST_OF_FORMAT_1};
use lootrt::{Drops, Inputs, Rng, RollOptions, Rules, State};

use crate::support::{Scratch, repository};

/// Each is `rules.loot`, built with that `optimise`. The small one is also stripped.
const FILES: [&str; 3] = ["speed", "size", "none"];
const TABLES: [&str; 13] =
    ["mob", "ore", "chest", "scaled", "large", "branches", "bag", "wish", "find", "picks", "held", "banded", "twin"];
const CASES: [&[(&str, i64)]; 7] = [
    &[("level", 1)],
    &[("level", 99), ("luck", 1000), ("fortune", 3), ("debt", 1_000_000_000_000), ("source", 4_000_000_000)],
    &[("level", 17), ("luck", 17), ("fortune", 1), ("debt", -987_654_321_987), ("source", RAID)],
    &[("level", 60), ("luck", 333), ("silk", 1), ("debt", -5), ("source", RAID)],
    &[("level", 5), ("luck", 40), ("fortune", 2), ("debt", 123_456), ("source", 4_000_000_000)],
    &[("level", 5), ("silk", 1), ("fortune", 1)],
    &[],
];
const RAID: i64 = lootrt::name_id("raid") as i64;

fn read(name: &str) -> Vec<u8> {
    std::fs::read(repository("tests/format1").join(name)).unwrap()
}

type Roll<'a> =
    dyn FnMut(lootrt::Table, &Inputs<8>, &mut Rng, &mut Drops<256>, RollOptions) -> Result<(), lootrt::Error> + 'a;

/// A line for each roll, from the saved state and from each way of getting a generator.
fn transcript(rules: &Rules<Vec<u8>>, roll: &mut Roll) -> String {
    let mut state = State::<3>::load(rules, &read("saved.state"), |change| panic!("{change:?}")).unwrap();
    let (mut text, mut drops) = (String::new(), Drops::new());
    for (number, name) in (0..).zip(TABLES) {
        let mut generators =
            [Rng::new(number), Rng::for_keys(1, &[number, 2]), Rng::restore(&read("saved.rng")).unwrap()];
        for (case, values) in CASES.iter().enumerate() {
            let mut inputs = Inputs::new(rules).unwrap();
            values.iter().for_each(|&(input, value)| inputs.set(rules.input(input).unwrap(), value).unwrap());
            for rng in &mut generators {
                let outcome =
                    roll(rules.table(name).unwrap(), &inputs, rng, &mut drops, RollOptions::new().state(&mut state));
                write!(text, "{name} {case}:{}", if outcome.is_ok() { "" } else { " refused" }).unwrap();
                for drop in drops.iter().filter(|_| outcome.is_ok()) {
                    write!(text, " {:x}*{}", drop.item(), drop.count()).unwrap();
                    drop.properties().for_each(|rolled| write!(text, ",{:x}={}", rolled.id(), rolled.value()).unwrap());
                }
                text.push('\n');
            }
        }
    }
    text
}

#[test]
fn old_tables_roll_the_same_drops() {
    for name in FILES {
        let rules = Rules::from_bytes(read(&format!("{name}.lootb"))).unwrap();
        let found = transcript(&rules, &mut |table, inputs, rng, drops, options| {
            rules.roll_with(table, inputs, rng, drops, options)
        });
        // For comparing with a diff tool.
        std::fs::write(format!("{}/{name}.drops", env!("CARGO_TARGET_TMPDIR")), &found).unwrap();
        let expected = String::from_utf8(read(&format!("{name}.drops"))).unwrap();
        for (number, (found, expected)) in (1..).zip(found.lines().zip(expected.lines())) {
            assert_eq!(found, expected, "line {number} of {name}.drops");
        }
        assert_eq!(found.lines().count(), expected.lines().count());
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

#[test]
fn those_rolls_run_every_instruction_that_a_roll_can_reach() {
    let mut opcodes = BTreeSet::new();
    for name in FILES {
        let rules = Rules::from_bytes(read(&format!("{name}.lootb"))).unwrap();
        transcript(&rules, &mut |table, inputs, rng, drops, options| {
            let mut watched = Watched { dice: Fair::new(rng), bytes: rules.view().bytes, opcodes: &mut opcodes };
            rules.roll_dice(table, inputs, &mut watched, drops, options)
        });
    }
    let never_run =
        Instruction::SET.iter().filter(|(opcode, ..)| *opcode <= LAST_OF_FORMAT_1 && !opcodes.contains(opcode));
    assert_eq!(never_run.map(|(_, name, _)| *name).collect::<Vec<_>>(), ["Fault"]);
}

#[test]
fn old_saves_mean_what_they_did_and_are_written_the_same() {
    let (rules, saved) = (Rules::from_bytes(read("size.lootb")).unwrap(), read("saved.state"));
    let state = State::<3>::load(&rules, &saved, |change| panic!("{change:?}")).unwrap();
    let cross = lootrt::name_id("cross").into();
    assert_eq!(["dry", "met", "mood"].map(|name| state.get(&rules, name).unwrap()), [7, 0, cross]);
    assert_eq!(state.save(&rules, &mut [0; 128]), Ok(&saved[..]));
    assert_eq!(Rng::for_keys(2024, &[1, 2, 3]).save()[..], read("saved.rng"));
}

#[test]
fn the_old_source_and_settings_still_build() {
    let scratch = Scratch::with(&[]);
    scratch.copy("tests/format1", "loot");
    scratch.lootc("build loot").succeeds();
    let rules = Rules::from_bytes(scratch.bytes("loot/out/loot.lootb")).unwrap();
    let mob = rules.table("mob").unwrap();
    assert_eq!((mob.most_drops(), rules.table_name(mob)), (4, None), "the patch and the stripping apply");
}
