//! A chance computed from two wide inputs, which passes about three times in ten.

use lootrt::{Drops, Inputs, Rng, Rules};
use rand::RngExt;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::interpreter::{self, Action, Chance, Context, Entry};
use crate::support::compile;

const SOURCE: &str = "
item ring { id = 1 }
input magic_find: 0..1000
input level: 1..99
table monster { min(100%, 0.1% * level * (1 + magic_find / 100)): ring }";

pub(crate) fn run() {
    let rules = Rules::from_bytes(compile(SOURCE)).unwrap();
    let (table, mut inputs) = (rules.table("monster").unwrap(), Inputs::<8>::new(&rules).unwrap());
    let [find_input, level_input] = ["magic_find", "level"].map(|name| rules.input(name).unwrap());
    let entries = [Entry { chance: Chance::PerLevel(0.001), ..Entry::new(100, Action::item(1, 1..=1)) }];
    let (mut hand_rng, mut data_rng, mut rng) = (pcg(1), pcg(2), Rng::new(3));

    Contest::new(&cases(|rng| (rng.random_range(0..=1000u16), rng.random_range(1..=99u16))))
        .rival("hand-written", |(magic_find, level), bag: &mut Bag| {
            bag.clear();
            if hand_rng.random_range(0..100_000) < u32::from(level) * (100 + u32::from(magic_find)) {
                bag.push(1, 1);
            }
        })
        .rival("lootrt", |(magic_find, level), drops: &mut Drops<16>| {
            inputs.set(find_input, magic_find.into()).unwrap();
            inputs.set(level_input, level.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .rival("Vec of structs", |(magic_find, level), bag| {
            let context = Context { magic_find: magic_find.into(), level: level.into(), ..Context::default() };
            interpreter::roll(&entries, &context, &mut data_rng, bag);
        })
        .run();
}
