//! Five picks through six nested tables, each of four items and a way into the next.

use lootrt::{Drops, Inputs, Rng, Rules};
use rand_distr::Distribution;
use rand_distr::weighted::WeightedAliasIndex;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::interpreter::{self, Action, Context, Entry};
use crate::support::compile;

const LEVELS: u32 = 6;
const ITEMS: [u32; 4] = [2, 1, 1, 1];
/// As in a treasure class, where most of the weight leads on.
const DEEPER: u32 = 20;

fn id(level: u32, row: usize) -> u32 {
    1 + level * ITEMS.len() as u32 + row as u32
}

fn source() -> String {
    let mut text = "table boss { repeat 5 { roll class0 } }\n".to_owned();
    for level in 0..LEVELS {
        let ids = || (0..ITEMS.len()).map(|row| id(level, row));
        text.extend(ids().map(|id| format!("item i{id} {{ id = {id} }}\n")));
        let rows: String = ids().zip(ITEMS).map(|(id, weight)| format!("{weight}: i{id};")).collect();
        let deeper = if level + 1 < LEVELS { format!("{DEEPER}: roll class{}", level + 1) } else { String::new() };
        text += &format!("private table class{level} {{ pick {{ {rows} {deeper} }} }}\n");
    }
    text
}

fn class(level: u32, times: u32) -> Action {
    let items = ITEMS.iter().enumerate().map(|(row, &weight)| (weight, Action::item(id(level, row), 1..=1)));
    Action::pick(times..=times, (level + 1 < LEVELS).then(|| (DEEPER, class(level + 1, 1))).into_iter().chain(items))
}

pub(crate) fn run() {
    let rules = Rules::from_bytes(compile(&source())).unwrap();
    let (boss, inputs) = (rules.table("boss").unwrap(), Inputs::<8>::new(&rules).unwrap());
    let weights = |level| ITEMS.into_iter().chain((level + 1 < LEVELS).then_some(DEEPER)).collect();
    let classes: Vec<_> = (0..LEVELS).map(|level| WeightedAliasIndex::new(weights(level)).unwrap()).collect();
    let entries = [Entry::new(100, class(0, 5))];
    let (mut hand_rng, mut data_rng, mut rng) = (pcg(1), pcg(2), Rng::new(3));

    Contest::new(&cases(|_| ()))
        .rival("hand-written", |(), bag: &mut Bag| {
            bag.clear();
            for _ in 0..5 {
                for (level, class) in (0..).zip(&classes) {
                    let row = class.sample(&mut hand_rng);
                    if row < ITEMS.len() {
                        bag.push(id(level, row), 1);
                        break;
                    }
                }
            }
        })
        .rival("lootrt", |(), drops: &mut Drops<16>| rules.roll(boss, &inputs, &mut rng, drops).unwrap())
        .rival("Vec of structs", |(), bag| interpreter::roll(&entries, &Context::default(), &mut data_rng, bag))
        .run();
}
