//! The runtime is driven through every outcome of its dice, so its odds come out as exact fractions.

mod agreement;
mod bounds;
mod every_outcome;
mod generated;
mod generator;
mod known;
mod reading;
mod routes;

use rand::SeedableRng;

/// That many rule sets from each of the two generators.
pub fn generated_rules(count: u64) -> impl Iterator<Item = String> {
    (0..count).flat_map(|seed| [generator::Generator::rules(SeedableRng::seed_from_u64(seed)), reading::rules(seed)])
}
