//! Compiles `.loot` rules into the table that `lootrt` rolls.

pub use config::{Capacities, Config, Optimise};
pub use source::Sources;

// The stages are open to the `lootc` command and its tests only, and may change in any version.
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod limits;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod number;
#[doc(hidden)]
pub mod odds;
#[doc(hidden)]
pub mod patch;
#[doc(hidden)]
pub mod pipeline;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod prove;
#[doc(hidden)]
pub mod resolve;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod spelling;
#[doc(hidden)]
pub mod syntax;
