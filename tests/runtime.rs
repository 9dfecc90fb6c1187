//! The runtime's API, as an engine uses it, on rules that the compiler built.

mod allocation;
mod collections;
mod extensions;
mod forged;
mod keys;
mod loading;
mod many;
mod refusals;
mod saves;
mod switches;

use lootc::{Config, Optimise, Sources};
use lootrt::{Drops, Rules};

fn bytes_with(text: &str, config: &Config) -> Vec<u8> {
    lootc::compile(&Sources::single("rules.loot", text), config).unwrap_or_else(|error| panic!("{error}")).into_bytes()
}

pub fn bytes(text: &str) -> Vec<u8> {
    bytes_with(text, &Config::default())
}

/// The same rules under each of the optimiser's aims.
pub fn bytes_for_each_aim(text: &str) -> [Vec<u8>; 3] {
    [Optimise::Speed, Optimise::Size, Optimise::None].map(|optimise| {
        let mut config = Config::default();
        config.optimise = optimise;
        bytes_with(text, &config)
    })
}

fn rules(text: &str) -> Rules<Vec<u8>> {
    Rules::from_bytes(bytes(text)).unwrap()
}

/// Rules with a little of everything.
pub const VARIED: &str = include_str!("format1/rules.loot");

/// Each drop's item, count and properties.
type Contents = Vec<(u32, u32, Vec<(u32, i64)>)>;

fn contents<const N: usize, const P: usize>(drops: &Drops<N, P>) -> Contents {
    let pairs = |drop: lootrt::Dropped| drop.properties().map(|property| (property.id(), property.value())).collect();
    drops.iter().map(|drop| (drop.item(), drop.count(), pairs(drop))).collect()
}
