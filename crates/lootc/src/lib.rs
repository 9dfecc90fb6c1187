//! Compiles `.loot` rules into the table that `lootrt` rolls.
//!
//! [`compile`] takes rules from memory, and [`Build`] takes them from disk, as a build script does.
//! [`query`] answers questions about their odds.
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

// Much of what the front ends share has no other user.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
pub mod query;

pub use api::{Build, Compiled, Error, Message, compile};
#[cfg(feature = "audit")]
pub use audit::{Audit, Verdict};
pub use bindings::Language;
pub use config::{Capacities, Config, Optimise};
pub use disk::Folder;
pub use source::Sources;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod internals;

#[cfg(feature = "audit")]
mod audit;
#[cfg(feature = "import")]
mod import;
#[cfg(feature = "lsp")]
pub mod lsp;
#[cfg(feature = "report")]
pub mod report;

mod bindings;
mod config;
mod diagnostic;
mod disk;
mod encode;
mod explain;
mod failure;
mod format;
mod limits;
mod model;
mod number;
mod odds;
mod parallel;
mod patch;
mod pipeline;
mod plan;
mod prove;
mod resolve;
mod source;
mod stack;
mod syntax;
mod text;
