//! A chest: 2 to 4 picks of 15 weighted rows with counts, 4 picks of 5, and one chance.

use lootrt::{Drops, Inputs, Rng, Rules};
use rand::RngExt;
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::interpreter::{self, Action, Context, Entry};
use crate::support::compile;

/// A weight, an item, and the ends of its count.
type Row = (u32, u32, u32, u32);

#[rustfmt::skip]
const TREASURE: [Row; 15] = [
    (5, 1, 1, 3), (15, 2, 1, 5), (15, 3, 2, 7), (15, 4, 1, 3), (25, 5, 4, 6), (25, 6, 1, 3), (25, 7, 3, 7), (20, 8, 1, 1),
    (15, 9, 1, 1), (10, 10, 1, 1), (5, 11, 1, 1), (20, 12, 1, 2), (20, 13, 2, 9), (2, 14, 1, 1), (13, 15, 1, 4),
];
const JUNK: [Row; 5] = [(10, 16, 1, 8), (10, 17, 1, 8), (12, 18, 1, 8), (8, 19, 1, 8), (5, 20, 1, 8)];
const TRIM: u32 = 21;

fn source() -> String {
    let items: String = (1..=TRIM).map(|id| format!("item i{id} {{ id = {id} }}\n")).collect();
    let rows = |rows: &[Row]| {
        rows.iter().map(|(weight, id, least, most)| format!("{weight}: i{id} x {least}..{most};")).collect::<String>()
    };
    format!(
        "{items}table chest {{ pick 2..4 {{ {} }}; pick 4 {{ {} }}; 14%: i{TRIM} x 2 }}",
        rows(&TREASURE),
        rows(&JUNK)
    )
}

pub(crate) fn run() {
    let rules = Rules::from_bytes(compile(&source())).unwrap();
    let (chest, inputs) = (rules.table("chest").unwrap(), Inputs::<8>::new(&rules).unwrap());
    let [treasure, junk] =
        [&TREASURE[..], &JUNK].map(|rows| WeightedAliasIndex::new(rows.iter().map(|row| row.0).collect()).unwrap());
    let pool = |times, rows: &[Row]| {
        Entry::new(
            100,
            Action::pick(times, rows.iter().map(|&(weight, id, least, most)| (weight, Action::item(id, least..=most)))),
        )
    };
    let entries = [pool(2..=4, &TREASURE), pool(4..=4, &JUNK), Entry::new(14, Action::item(TRIM, 2..=2))];
    let (mut hand_rng, mut data_rng, mut rng) = (pcg(1), pcg(2), Rng::new(3));

    Contest::new(&cases(|_| ()))
        .rival("hand-written", |(), bag: &mut Bag| {
            bag.clear();
            for _ in 0..hand_rng.random_range(2..=4u32) {
                let (_, id, least, most) = TREASURE[treasure.sample(&mut hand_rng)];
                bag.push(id, hand_rng.random_range(least..=most));
            }
            for _ in 0..4 {
                bag.push(JUNK[junk.sample(&mut hand_rng)].1, hand_rng.random_range(1..=8));
            }
            if hand_rng.random_bool(0.14) {
                bag.push(TRIM, 2);
            }
        })
        .rival("lootrt", |(), drops: &mut Drops<16>| rules.roll(chest, &inputs, &mut rng, drops).unwrap())
        .rival("Vec of structs", |(), bag| interpreter::roll(&entries, &Context::default(), &mut data_rng, bag))
        .run();
}
