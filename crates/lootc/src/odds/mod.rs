//! The odds engine, and the assertions that stand on it.
//!
//! ```text
//! table + case ─unroll→ graph of independent draws ─fold→ chance, mean, ends or distribution
//! ```
//!
//! Everything is computed in [`Figure`]s, which are exact until a case leaves a variable open or
//! a budget runs out, and are guaranteed bounds from then on. So the same code answers for one
//! combination of inputs and for a million at once.

mod assertions;
mod breakpoints;
mod budget;
mod case;
mod cases;
#[expect(dead_code, unused_imports, reason = "goals will race chains")]
mod chain;
mod counts;
pub mod diff;
mod distribution;
mod evaluate;
mod figure;
mod flow;
mod fold;
mod graph;
mod group;
mod inquiry;
mod long_run;
mod memory;
mod regions;
mod roll;
pub mod show;
mod sources;
#[cfg(test)]
mod tests;
mod unroll;
mod walk;

pub use assertions::{Checker, check_assertions, explain_fault};
pub use case::{Case, show_values};
pub use cases::Space;
pub use chain::Rolls;
pub use counts::Counts;
pub use figure::Figure;
pub use inquiry::{Kind, Selection, Split};
pub use long_run::{LongRun, NoLongRun, Try, Wait};
pub use regions::Cover;
pub use roll::{Mistake, Roll, Summaries, Summary, ValueOdds, value_odds, value_odds_over};
pub use sources::{Best, Source, Sources, sources, sources_among};
pub use unroll::{Routes, row_shares};
