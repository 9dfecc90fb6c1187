//! Tables whose lines depend on inputs and state, as most of a real game's do.

use lootrt::{Drops, Inputs, Rng, RollOptions, Rules, State};
use rand::RngExt;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::support::compile;

fn load(source: &str) -> (Rules<Vec<u8>>, lootrt::Table, Inputs<8>) {
    let rules = Rules::from_bytes(compile(source)).unwrap();
    let (table, inputs) = (rules.table("t").unwrap(), Inputs::new(&rules).unwrap());
    (rules, table, inputs)
}

const LEAVES: &str = "
item leaves { id = 1 }
item sapling { id = 2 }
item stick { id = 3 }
enum Tool { hand, axe, hoe, shears }
input tool: Tool
input explosion: 0..4
input fortune: 0..3
formula survives = 1/max(1, explosion)
table t {
  if tool == shears { leaves } else {
    survives * (match fortune { 0: 1/20; 1: 1/16; 2: 1/12; 3: 1/10 }): sapling
    survives * (match fortune { 0: 1/50; 1: 1/45; 2: 1/40; 3: 1/30 }): stick x 1..2
  }
}";

pub(crate) fn leaves() {
    let (rules, table, mut inputs) = load(LEAVES);
    let [tool_input, explosion_input, fortune_input] =
        ["tool", "explosion", "fortune"].map(|name| rules.input(name).unwrap());
    let tools = ["hand", "axe", "hoe", "shears"].map(|name| rules.variant("Tool", name).unwrap());
    let (mut hand_rng, mut rng, shears) = (pcg(1), Rng::new(3), tools[3]);

    Contest::new(&cases(|rng| (tools[rng.random_range(0..4)], rng.random_range(0..=4u8), rng.random_range(0..=3u8))))
        .rival("hand-written", |(tool, explosion, fortune), bag: &mut Bag| {
            bag.clear();
            if tool == shears {
                return bag.push(1, 1);
            }
            let (radius, fortune) = (u32::from(explosion).max(1), usize::from(fortune));
            if hand_rng.random_range(0..radius * [20, 16, 12, 10][fortune]) == 0 {
                bag.push(2, 1);
            }
            if hand_rng.random_range(0..radius * [50, 45, 40, 30][fortune]) == 0 {
                bag.push(3, hand_rng.random_range(1..=2));
            }
        })
        .rival("lootrt", |(tool, explosion, fortune), drops: &mut Drops<16>| {
            inputs.set(tool_input, tool.into()).unwrap();
            inputs.set(explosion_input, explosion.into()).unwrap();
            inputs.set(fortune_input, fortune.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .run();
}

const MOB: &str = "
item flesh { id = 1 }
item iron { id = 2 }
item carrot { id = 3 }
item potato { id = 4 }
input looting: 0..3
input by_player: bool
table t {
  flesh x (0..2) + (0..looting)
  2.5% + 1% * looting: pick { iron; carrot; potato } if by_player
}";

pub(crate) fn mob() {
    let (rules, table, mut inputs) = load(MOB);
    let [looting_input, player_input] = ["looting", "by_player"].map(|name| rules.input(name).unwrap());
    let (mut hand_rng, mut rng) = (pcg(1), Rng::new(3));

    Contest::new(&cases(|rng| (rng.random_range(0..=3u8), rng.random::<bool>())))
        .rival("hand-written", |(looting, by_player), bag: &mut Bag| {
            bag.clear();
            let flesh = hand_rng.random_range(0..=2) + hand_rng.random_range(0..=u32::from(looting));
            if flesh > 0 {
                bag.push(1, flesh);
            }
            if by_player && hand_rng.random_range(0..1000) < 25 + 10 * u32::from(looting) {
                bag.push(hand_rng.random_range(2..=4), 1);
            }
        })
        .rival("lootrt", |(looting, by_player), drops: &mut Drops<16>| {
            inputs.set(looting_input, looting.into()).unwrap();
            inputs.set(player_input, by_player.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .run();
}

const GOLD: &str = "
item gold { id = 1 }
item gem { id = 2 }
input level: 1..100
input luck: 0..1000
table t {
  gold x (2 * level)..(5 * level)
  5% * (1 + 2 * luck / (luck + 250)): gem
}";

pub(crate) fn gold() {
    let (rules, table, mut inputs) = load(GOLD);
    let [level_input, luck_input] = ["level", "luck"].map(|name| rules.input(name).unwrap());
    let (mut hand_rng, mut rng) = (pcg(1), Rng::new(3));

    Contest::new(&cases(|rng| (rng.random_range(1..=100u16), rng.random_range(0..=1000u16))))
        .rival("hand-written", |(level, luck), bag: &mut Bag| {
            let (level, luck) = (u32::from(level), u32::from(luck));
            bag.clear();
            bag.push(1, hand_rng.random_range(2 * level..=5 * level));
            if hand_rng.random_range(0..20 * (luck + 250)) < 3 * luck + 250 {
                bag.push(2, 1);
            }
        })
        .rival("lootrt", |(level, luck), drops: &mut Drops<16>| {
            inputs.set(level_input, level.into()).unwrap();
            inputs.set(luck_input, luck.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .run();
}

const PITY: &str = "
item hero { id = 1 }
item trinket { id = 2 }
state dry: 0..89 = 0
table t {
  pick {
    min(100%, 0.6% + 6% * max(0, dry - 72)): { hero; set dry = 0 }
    rest: { trinket; set dry = min(89, dry + 1) }
  }
}";

/// Each roll is for another player, as on a server.
pub(crate) fn pity() {
    let (rules, table, inputs) = load(PITY);
    let (mut counters, mut states) = ([0u32; 256], [State::<1>::new(&rules).unwrap(); 256]);
    let (mut hand_rng, mut rng) = (pcg(1), Rng::new(3));

    Contest::new(&cases(|rng| rng.random::<u8>()))
        .rival("hand-written", |player, bag: &mut Bag| {
            let dry = &mut counters[usize::from(player)];
            bag.clear();
            if hand_rng.random_range(0..1000) < 6 + 60 * dry.saturating_sub(72) {
                bag.push(1, 1);
                *dry = 0;
            } else {
                bag.push(2, 1);
                *dry += 1;
            }
        })
        .rival("lootrt", |player, drops: &mut Drops<16>| {
            let options = RollOptions::new().state(&mut states[usize::from(player)]);
            rules.roll_with(table, &inputs, &mut rng, drops, options).unwrap();
        })
        .run();
}

/// A weighted `pick from` 2,000 items, gated by level. By hand it is running totals and a binary search.
pub(crate) fn catalogue() {
    let mut maker = pcg(4);
    let mut items: Vec<(u32, u32, u32)> =
        (0..2_000).map(|id| (1 + id % 100, [100, 20, 3][maker.random_range(0..3)], id)).collect();
    let declare = |&(level, weight, id): &(u32, u32, u32)| {
        format!("item i{id} #gear {{ id = {id}, level = {level}, often = {weight} }}\n")
    };
    let (rules, table, mut inputs) = load(&format!(
        "tag #gear\nproperty level: 1..100\nproperty often: 1..100\ninput level: 1..100\n{}
        table t {{ pick from #gear where item.level <= level weight item.often }}",
        items.iter().map(declare).collect::<String>()
    ));
    items.sort_unstable();
    let totals: Vec<u32> = (items.iter())
        .scan(0, |total, (_, weight, _)| {
            *total += weight;
            Some(*total)
        })
        .collect();
    let ends: Vec<usize> = (0..=100).map(|level| items.partition_point(|item| item.0 <= level)).collect();
    let (level_input, mut hand_rng, mut rng) = (rules.input("level").unwrap(), pcg(1), Rng::new(3));

    Contest::new(&cases(|rng| rng.random_range(1..=100u8)))
        .rival("hand-written", |level, bag: &mut Bag| {
            let open = &totals[..ends[usize::from(level)]];
            let drawn = hand_rng.random_range(0..open[open.len() - 1]);
            bag.clear();
            bag.push(items[open.partition_point(|&total| total <= drawn)].2, 1);
        })
        .rival("lootrt", |level, drops: &mut Drops<16>| {
            inputs.set(level_input, level.into()).unwrap();
            rules.roll(table, &inputs, &mut rng, drops).unwrap();
        })
        .run();
}
