//! Compiles `.loot` rules into the table that `lootrt` rolls.
//!
//! [`compile`] takes rules from memory, and [`Build`] takes them from disk, as a build script does.
//! With `default-features = false` the crate leaves out the `lootc` command and its dependencies.
//!
//! ```
//! use lootc::{Config, Sources};
//!
//! let sources = Sources::single("wolf.loot", "item pelt\ntable wolf { 40%: pelt }");
//! let compiled = lootc::compile(&sources, &Config::default())?;
//! let rules = lootrt::Rules::from_bytes(compiled.bytes())?;
//! assert_eq!(rules.table("wolf")?.most_drops(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;

pub use api::{Build, Compiled, Error, Message, compile};
pub use bindings::Language;
pub use config::{Capacities, Config, Optimise};
pub use source::Sources;

// The stages are open to the `lootc` command and its tests only, and may change in any version.
#[doc(hidden)]
pub mod bindings;
#[doc(hidden)]
pub mod config;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod disk;
#[doc(hidden)]
pub mod encode;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod format;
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
