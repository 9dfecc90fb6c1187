//! Questions about the odds, and their answers.
//!
//! [`Rules`] takes a question, such as an [`OddsQuestion`], whose names and values are written as
//! on the command line. The answer prints as the `lootc` command's text, and serialises as its JSON.
//!
//! ```
//! use lootc::query::{OddsQuestion, Rules};
//! use lootc::{Config, Sources};
//!
//! let sources = Sources::single("wolf.loot", "item pelt\ntable wolf { repeat 2 { 50%: pelt } }");
//! let odds = Rules::new(&sources, &Config::default())?.odds(&OddsQuestion::new("wolf"))?;
//! let pelt = odds.rows().next().unwrap();
//! assert_eq!((pelt.name.as_str(), pelt.chance.fraction().as_deref()), ("pelt", Some("3/4")));
//! # Ok::<(), lootc::Error>(())
//! ```

pub(crate) mod bars;
pub(crate) mod cases;
pub(crate) mod compiled;
pub(crate) mod contents;
pub(crate) mod diff;
mod estimate;
mod eval;
pub(crate) mod figures;
pub(crate) mod glance;
pub(crate) mod names;
mod odds;
mod progress;
pub(crate) mod receipt;
pub(crate) mod roll;
mod rules;
pub(crate) mod selection;
mod shares;
mod solve;
pub(crate) mod sources;
mod until;
pub(crate) mod values;

pub use diff::Diff;
pub use eval::{EvalQuestion, Evaluation};
pub use figures::{Figure, Row};
pub use odds::{Odds, OddsQuestion};
pub use progress::Progress;
pub use rules::Rules;
pub use solve::{Solution, SolveQuestion};
pub use sources::{ItemSources, SourcesQuestion};
pub(crate) use until::{AssertedGoal, Telling};
pub use until::{Until, UntilQuestion};
