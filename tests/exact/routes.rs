//! A roll may be made in the caller's code, as straight code or by the interpreter. Whichever
//! makes it, the drops, the refusals and the generator afterwards are the same.

use lootc::Optimise;
use lootrt::dice::Fair;
use lootrt::format::instruction::Instruction;
use lootrt::{DropsIn, Inputs, Rng, RollOptions, RolledProperty, Rules, Stack};

use super::every_outcome::{compiled, env, joint};

const DECLARATIONS: &str = "
enum Zone { town = 1, cave = 2, peak = 100 }
tag #gear
property rank: 1..60
item a, b, c, d, e
input n: 1..3
input flag: bool
input zone: Zone
input below: -2..2
input level: 1..60
input wide: -50..1000
input huge: 0..4000000000
require not (flag and n == 3)
";

/// The lines of a table, and the instruction that it should start with.
const TABLES: &[(&str, &str)] = &[
    ("pick { 3: a x 1..4, 2: b, 1: nothing }", "Pick"),
    ("a x 3..9; 25%: b x 1..2; 10%: c", "PickWide"),
    ("pick 0..5 { 3: a x 1..2, 1: b }", "Picks"),
    ("pick 2..4 { 999999999: { a; b }, 1: c }", "PicksWide"),
    ("first { a if flag; b x max(1, 0..n) }", "Faces"),
    ("a x 0..n", "Faces"),
    ("pick { weight below + 3: a, 1: b }", "PickBy"),
    ("a x 0..(below + 2)", "PickBy"),
    ("match zone { town: a x 1..2; cave: { b; c x 1..2 }; peak: nothing }", "PickWideBy"),
    ("a; b; c; d; 50%: e; 1/4: a if zone == cave and level > 30; pick 2 { 1: b, 2: c }", "Need"),
    ("a; b; c; d; e; let luck = 1..n; a x luck; b if luck > 1", "Need"),
    ("(wide + 50)/1050: a x 1..2", "DropByInputs"),
    ("huge/4000000000: a", "DropByInputs"),
    ("a x level..(3 * level)", "DropBetween"),
    ("(wide + 50)/(2 * wide + 2000): a x 1..2", "DropByRatio"),
    ("huge/(huge + 1): a", "DropByRatio"),
    ("a; (wide + 50)/1050: b", "Need"),
    ("pick from #gear where item.rank <= level weight item.rank", "Need"),
    ("b; pick from #gear where item.rank == floor(level / 2) + 1", "Need"),
    ("a x level..(3 * level); (wide + 50)/(2 * wide + 2000): b x 1..2", "Need"),
    ("a x level..(3 * level); huge/(huge + 1): b; (wide + 50)/(2 * wide + 2000): c", "Need"),
    ("a; roll large; b x level..(3 * level)", "Need"),
];

/// What is left out is not set. The zone 65 is no variant, but `Inputs::set` lets it through.
const INPUTS: [&[(&str, i64)]; 6] = [
    &[("n", 1), ("flag", 1), ("zone", 1), ("below", -2), ("level", 1), ("wide", -50), ("huge", 5)],
    &[("n", 2), ("flag", 0), ("zone", 2), ("below", 1), ("level", 31), ("wide", 500), ("huge", 3_000_000_000)],
    &[("n", 3), ("flag", 0), ("zone", 100), ("below", 2), ("level", 60), ("wide", 1000), ("huge", 2_000_000_000)],
    &[("n", 3), ("flag", 1), ("zone", 65), ("level", 40), ("below", 0)],
    &[("flag", 0), ("zone", 2)],
    &[],
];

fn source(lines: &str) -> String {
    let gear = String::from_iter((0..70).map(|item| format!("item g{item} #gear {{ rank = {} }}\n", 1 + item / 2)));
    format!("{DECLARATIONS}{gear}private table large {{ pick from #gear }}\ntable t {{ {lines} }}")
}

/// The first has a state of 0, so its first word is 0: one that most batches reject.
fn generators() -> impl Iterator<Item = Rng> {
    let mut saved = [0; Rng::SAVED_BYTES];
    saved[16..].fill(0x55);
    std::iter::once(Rng::restore(&saved).unwrap()).chain((0..20).map(Rng::new))
}

#[test]
fn every_route_gives_what_the_interpreter_does() {
    for &(lines, first) in TABLES {
        let rules = Rules::from_bytes(compiled(&source(lines), Optimise::Speed).bytes.unwrap()).unwrap();
        let (table, view) = (rules.table("t").unwrap(), rules.view());
        let mut entry = view.facts(view.tables().get(0).unwrap()).unwrap().entry as usize;
        let found = Instruction::take(view.bytes, &mut entry).unwrap().to_string();
        assert_eq!(found.split(' ').next(), Some(first), "{lines}");

        for (values, room) in INPUTS.iter().flat_map(|values| (0..=12).map(move |room| (values, room))) {
            let mut inputs = Inputs::<7>::new(&rules).unwrap();
            values.iter().for_each(|&(name, value)| inputs.set(rules.input(name).unwrap(), value).unwrap());
            let mut drops = DropsIn::with_storage(vec![Stack::default(); room], Vec::<RolledProperty>::new());
            let mut interpreted = drops.clone();
            for (number, mut rng) in generators().enumerate() {
                let options = || if number % 3 == 1 { RollOptions::new().append() } else { RollOptions::new() };
                let mut words = rng.clone();
                let expected = rules.roll_dice(table, &inputs, &mut Fair::new(&mut words), &mut interpreted, options());
                let outcome = rules.roll_with(table, &inputs, &mut rng, &mut drops, options());
                let [found, wanted] = [&drops, &interpreted].map(|drops| format!("{drops:?}"));
                assert_eq!((outcome, found, rng), (expected, wanted, words), "{lines} with {values:?} in {room}");
            }
        }
    }
}

#[test]
fn each_of_those_tables_has_the_odds_of_its_plain_code() {
    for (lines, _) in TABLES {
        let builds = [Optimise::None, Optimise::Speed].map(|aim| compiled(&source(lines), aim));
        for (position, values) in (0..).zip(&INPUTS[..3]) {
            let values: Vec<_> =
                values.iter().map(|&(name, value)| (name, if name == "zone" { position } else { value })).collect();
            let [plain, fast] = builds.each_ref().map(|it| joint(it, &env(&it.model, &values), false, 10_000).unwrap());
            assert_eq!(fast, plain, "{lines} with {values:?}");
        }
    }
}
