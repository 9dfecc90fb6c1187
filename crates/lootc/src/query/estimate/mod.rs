//! Estimates from seeded rolls through the runtime, for figures whose bounds are loose.

mod roller;
mod statistics;

pub(super) use roller::{Counter, Roller};
pub(super) use statistics::Sample;

use serde_json::json;

use super::figures::Object;
use crate::number::{Number, ratio};
use crate::odds::{Figure, Rolls};
use crate::text::number::grouped;

/// The rolls and drops that one question spends on estimates.
pub(super) const EFFORT: u64 = 6_000_000;

/// What the rolls gave, and the range that holds the true figure 999 times in 1,000.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Estimate {
    pub value: Number,
    pub range: Figure,
}

/// Whether bounds are more than 1% apart.
pub(super) fn is_loose(figure: &Figure) -> bool {
    let size = figure.low().clone().max(-figure.high());
    !figure.is_exact() && figure.high() - figure.low() > size * ratio(1, 100)
}

pub(super) fn is_loose_wait(rolls: &Rolls) -> bool {
    rolls.finite().map_or(*rolls != Rolls::Endless, is_loose)
}

pub(super) fn note(players: u64) -> String {
    let players = grouped(players);
    format!(
        "Figures with `~` are estimates from {players} seeded trials, each with the range that is 99.9% sure to hold it."
    )
}

impl Estimate {
    pub(super) fn within(self, bounds: &Figure) -> Self {
        let value = self.value.clamp(bounds.low().clone(), bounds.high().clone());
        Self { value, range: self.range.within(bounds.low(), bounds.high()) }
    }

    pub(super) fn within_wait(self, bounds: &Rolls) -> Self {
        let least = bounds.least().cloned().unwrap_or_default();
        let open = Figure::between(least.clone(), least.max(self.range.high().clone()));
        self.within(bounds.finite().unwrap_or(&open))
    }

    /// `~150.5 (149.1 to 152)`.
    pub(super) fn show(&self, write: impl Fn(&Figure) -> String) -> String {
        let [value, low, high] =
            [&self.value, self.range.low(), self.range.high()].map(|end| write(&end.clone().into()));
        if low == high { format!("~{value}") } else { format!("~{value} ({low} to {high})") }
    }

    pub(super) fn json(&self) -> serde_json::Value {
        json!([self.range.low().to_string(), self.range.high().to_string()])
    }
}

/// Under `NAME_estimate`.
pub(super) fn put_estimate(object: &mut Object, name: &str, estimate: Option<&Estimate>) {
    object.extend(estimate.map(|estimate| (format!("{name}_estimate"), estimate.json())));
}
