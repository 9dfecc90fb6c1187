//! The runtime is driven through every outcome of its dice, so its odds come out as exact fractions.

mod agreement;
mod bounds;
mod every_outcome;
mod generated;
mod generator;
mod known;
mod reading;
mod routes;
