//! The lapis ore of `rules/mining`, at a random Fortune level.

use std::hint::black_box;

use lootrt::{Drops, Inputs, Rng, Rules};
use rand::RngExt;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::interpreter::{self, Action, Condition, Context, Entry};
use crate::support::repository;

pub(crate) fn run() {
    let rules =
        Rules::from_bytes(lootc::Build::new(repository("rules/mining")).compile().unwrap().into_bytes()).unwrap();
    let (table, fortune) = (rules.table("lapis_ore").unwrap(), rules.input("fortune").unwrap());
    let [ore, lapis] = ["lapis_ore", "lapis_lazuli"].map(|name| rules.item(name).unwrap());
    let mut inputs = Inputs::<8>::new(&rules).unwrap();
    let entries = [
        Entry { condition: Condition::SilkTouch(true), ..Entry::new(100, Action::item(ore, 1..=1)) },
        Entry {
            condition: Condition::SilkTouch(false),
            ..Entry::new(100, Action::Item { id: lapis, count: 4..=9, fortune: true })
        },
    ];
    let (mut hand_rng, mut data_rng, mut rng, silk_touch) = (pcg(1), pcg(2), Rng::new(3), black_box(false));

    Contest::new(&cases(|rng| rng.random_range(0..=3u8)))
        .rival("hand-written", |level, bag: &mut Bag| {
            bag.clear();
            if silk_touch {
                bag.push(ore, 1);
            } else {
                bag.push(lapis, hand_rng.random_range(4..=9) * hand_rng.random_range(0..=u32::from(level) + 1).max(1));
            }
        })
        .rival("lootrt", |level, drops: &mut Drops<16>| {
            inputs.set(fortune, level.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .rival("Vec of structs", |level, bag| {
            interpreter::roll(
                &entries,
                &Context { fortune: level.into(), silk_touch, ..Context::default() },
                &mut data_rng,
                bag,
            );
        })
        .run();
}
