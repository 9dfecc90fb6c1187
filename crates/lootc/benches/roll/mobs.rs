//! The ten mobs of `rules/mmo` in random order: as they are, where the boss rolls for a key at a
//! random level and place, and without that line.

use std::ops::RangeInclusive;

use lootc::internals::RuleSet;
use lootc::internals::{Goal, analyse};
use lootr::Lootr;
use lootrt::{Drops, Inputs, Rng, Rules};
use rand::RngExt;
use rand_pcg::Pcg64Dxsm;

use crate::contest::{Bag, Contest, cases, pcg};
use crate::interpreter::{self, Action, Chance, Condition, Context, Entry};
use crate::support::repository;

const BOSS: u8 = 7;
const NO_KEY: &str = "patch table boss { remove roll boss_key }";

/// Writes the mobs once as straight-line code, and once as data for the other rivals.
macro_rules! mobs {
    ($($number:literal $mob:ident: $($percent:literal % $item:ident $least:literal $most:literal),*;)*) => {
        const MOBS: [(&str, &[(u32, &str, RangeInclusive<u32>)]); 10] =
            [$((stringify!($mob), &[$(($percent, stringify!($item), $least..=$most)),*])),*];

        #[inline]
        fn mob_by_hand(mob: u8, ids: &Ids, rng: &mut Pcg64Dxsm, bag: &mut Bag) {
            match mob {
                $($number => {$(
                    if $percent == 100 || rng.random_bool($percent as f64 / 100.0) {
                        bag.push(ids.$item, if $most == 1 { 1 } else { rng.random_range($least..=$most) });
                    }
                )*})*
                _ => {}
            }
        }
    };
}

mobs! {
    0 wolf: 100 % copper 4 14, 8 % health_potion 1 1, 4 % mana_potion 1 1;
    1 bear: 100 % copper 15 40, 25 % steel 1 3, 12 % health_potion 1 1;
    2 gunslinger: 100 % copper 10 28, 25 % steel 1 3, 12 % moonshadow_stone 1 2, 8 % stamina_potion 1 1;
    3 tiger: 100 % copper 8 22, 20 % quintessence 1 2, 8 % mana_potion 1 1;
    4 mage: 100 % copper 15 35, 20 % blackheart_stone 1 2, 20 % anima_stone 1 2, 12 % mana_potion 1 1;
    5 owlbear: 100 % copper 25 60, 25 % platinum 1 3, 15 % exorcism_bauble 1 2, 10 % greater_health_potion 1 1;
    6 archer: 100 % copper 10 28, 20 % illuminating_fragment 1 2, 20 % steel 1 2, 8 % stamina_potion 1 1;
    7 boss: 100 % copper 200 500, 50 % darksteel 5 12, 5 % glittering_powder 1 1, 35 % greater_health_potion 1 2,
        25 % greater_mana_potion 1 1;
    8 crab: 100 % copper 3 10, 8 % health_potion 1 1;
    9 king_crab: 100 % copper 12 30, 15 % steel 1 2, 12 % health_potion 1 1;
}

macro_rules! ids {
    ($($item:ident)*) => {
        struct Ids { $($item: u32,)* keys: [[u32; 4]; 5] }

        impl Ids {
            fn new(id: impl Fn(&str) -> u32) -> Self {
                Self { $($item: id(stringify!($item)),)* keys: KEYS.map(|names| names.map(&id)) }
            }
        }
    };
}

ids!(copper health_potion mana_potion steel moonshadow_stone stamina_potion quintessence blackheart_stone anima_stone
    platinum exorcism_bauble greater_health_potion illuminating_fragment darksteel glittering_powder greater_mana_potion);

const KEYS: [[&str; 4]; 5] = [
    ["grey_scale", "grey_claw", "grey_horn", "grey_hide"],
    ["green_scale", "green_claw", "green_horn", "green_hide"],
    ["blue_scale", "blue_claw", "blue_horn", "blue_hide"],
    ["epic_scale", "epic_claw", "epic_horn", "epic_hide"],
    ["legendary_scale", "legendary_claw", "legendary_horn", "legendary_hide"],
];
const KEY_LEVELS: [RangeInclusive<u32>; 5] = [1..=19, 20..=29, 30..=39, 40..=49, 50..=60];
/// In a dungeon or raid, and in the world.
const KEY_CHANCES: [[f64; 2]; 5] = [[0.15, 0.05], [0.1, 0.03], [0.06, 0.02], [0.03, 0.01], [0.01, 0.003]];

#[derive(Clone, Copy)]
struct Kill {
    mob: u8,
    level: u8,
    /// Dungeon, raid or world.
    source: u8,
}

impl Kill {
    fn key_band(self) -> usize {
        usize::from(self.level / 10).clamp(1, 5) - 1
    }
}

fn entries<const KEY: bool>(id: impl Fn(&str) -> u32) -> [Vec<Entry>; 10] {
    let line = |(percent, item, count): &(u32, &str, RangeInclusive<u32>)| {
        Entry::new(*percent, Action::item(id(item), count.clone()))
    };
    let mut tables = MOBS.map(|(_, lines)| lines.iter().map(line).collect::<Vec<_>>());
    for (band, in_world) in (0..5).flat_map(|band| [(band, false), (band, true)]).filter(|_| KEY) {
        tables[usize::from(BOSS)].push(Entry {
            condition: Condition::Fight { levels: KEY_LEVELS[band].clone(), in_world },
            chance: Chance::Fixed(KEY_CHANCES[band][usize::from(in_world)]),
            action: Action::pick(1..=1, KEYS[band].map(|key| (1, Action::item(id(key), 1..=1)))),
        });
    }
    tables
}

/// It gives one `Item` for each unit, and has no inputs, so the boss's key is a second call.
fn with_lootr<const KEY: bool>(id: impl Fn(&str) -> u32) -> impl FnMut(Kill, &mut Bag) {
    let drop = |path, luck: f64, stack| lootr::drops::Drop {
        path: Some(path),
        depth: 0,
        luck: luck as f32,
        stack,
        modify: false,
    };
    let (mut catalogue, mut ids) = (Lootr::new(), rustc_hash::FxHashMap::default());
    let alone = MOBS.iter().flat_map(|(_, lines)| lines.iter()).map(|(_, item, _)| std::slice::from_ref(item));
    for names in alone.chain(KEYS.iter().map(|names| &names[..])) {
        catalogue.add_branch(names[0], Lootr::from(names.iter().copied().map(lootr::item::Item::a).collect()));
        ids.extend(names.iter().map(|&name| (name, id(name))));
    }
    let mobs = MOBS.map(|(_, lines)| {
        lines
            .iter()
            .map(|(percent, item, count)| drop(item, f64::from(*percent) / 100.0, count.clone()))
            .collect::<Vec<_>>()
    });
    let mut rng = rand_pcg_for_lootr::Pcg64Mcg::new(4);
    move |kill, bag| {
        let mut items = catalogue.loot_seeded(&mobs[usize::from(kill.mob)], &mut rng);
        if KEY && kill.mob == BOSS {
            let chance = KEY_CHANCES[kill.key_band()][usize::from(kill.source == 2)];
            items.extend(catalogue.loot_seeded(&[drop(KEYS[kill.key_band()][0], chance, 1..=1)], &mut rng));
        }
        bag.clear();
        for same in items.chunk_by(|a, b| std::ptr::eq(a.name, b.name)) {
            bag.push(ids[same[0].name], same.len() as u32);
        }
    }
}

pub(crate) fn run<const KEY: bool>() {
    let set = RuleSet::find(&repository("rules/mmo"), &[]).unwrap();
    let mut sources = set.read().unwrap();
    if !KEY {
        sources.start_layer().add("no_key.loot", NO_KEY);
    }
    let rules = Rules::from_bytes(analyse(&sources, &set.config, Goal::Table).bytes.unwrap()).unwrap();
    let id = |name: &str| rules.item(name).unwrap();
    let (ids, entries, tables) = (Ids::new(id), entries::<KEY>(id), MOBS.map(|(name, _)| rules.table(name).unwrap()));
    let [level, source] = ["level", "source"].map(|name| rules.input(name).unwrap());
    let sources = ["dungeon", "raid", "world"].map(|name| i64::from(rules.variant("Source", name).unwrap()));
    let mut inputs = Inputs::<8>::new(&rules).unwrap();
    let (mut hand_rng, mut data_rng, mut rng) = (pcg(1), pcg(2), Rng::new(3));

    let kills = cases(|rng| Kill {
        mob: rng.random_range(0..10),
        level: rng.random_range(1..=60),
        source: rng.random_range(0..3),
    });
    Contest::new(&kills)
        .rival("hand-written", |kill, bag: &mut Bag| {
            bag.clear();
            mob_by_hand(kill.mob, &ids, &mut hand_rng, bag);
            if KEY
                && kill.mob == BOSS
                && hand_rng.random_bool(KEY_CHANCES[kill.key_band()][usize::from(kill.source == 2)])
            {
                bag.push(ids.keys[kill.key_band()][hand_rng.random_range(0..4)], 1);
            }
        })
        .rival("lootrt", |kill, drops: &mut Drops<16>| {
            if KEY && kill.mob == BOSS {
                inputs.set(level, kill.level.into()).unwrap();
                inputs.set(source, sources[usize::from(kill.source)]).unwrap();
            }
            rules.roll(tables[usize::from(kill.mob)], &inputs, &mut rng, drops).unwrap();
        })
        .rival("Vec of structs", |kill, bag| {
            let context = Context { level: kill.level.into(), in_world: kill.source == 2, ..Context::default() };
            interpreter::roll(&entries[usize::from(kill.mob)], &context, &mut data_rng, bag);
        })
        .rival("lootr", with_lootr::<KEY>(id))
        .run();
}
