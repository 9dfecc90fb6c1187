//! The odds engine, and the assertions that stand on it.
//!
//! ```text
//! table + question ─survey→ what matters ─unroll, for a case→ graph of independent draws ─fold→ chance, mean, ends or distribution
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
mod chain;
mod counts;
pub mod diff;
mod distribution;
mod evaluate;
mod figure;
mod flow;
mod fold;
mod goal;
mod graph;
mod group;
mod inquiry;
mod long_run;
mod many;
mod marks;
mod memo;
mod memory;
mod reading;
mod regions;
mod roll;
mod selection;
mod set_cases;
pub mod show;
mod shown;
mod sources;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod unroll;
mod walk;

pub use assertions::{Checker, check_assertions, explain_fault};
pub use case::{Case, show_values};
pub use cases::Space;
pub use chain::{Rolls, Timing};
pub use counts::Counts;
pub use figure::Figure;
pub use goal::{Obstacle, Pursuit, TermWait};
pub use long_run::{LongRun, Try, Wait};
pub use many::{Many, Totals};
pub use memo::Memo;
pub use regions::Cover;
pub use roll::{Mistake, Roll, Summaries, Summary, ValueOdds, value_odds, value_odds_over};
pub use selection::{Counted, Kind, Routes, Selection, Split};
pub use set_cases::set_cases;
pub(crate) use shown::{ShownOdds, shown_odds};
pub use sources::{Best, Source, Sources, sources_among};
pub use step::{Halt, MOST_STATES};
pub use unroll::row_shares;
