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

// `clippy.toml` lists what counts as IO. Only `disk` and the front ends may do it.
#![warn(clippy::disallowed_methods, clippy::print_stdout, clippy::print_stderr)]
// Much of what the front ends share has no other user.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unreachable_pub, unused_imports))]

mod api;
pub mod query;

pub use api::{Build, Compiled, compile};
#[cfg(feature = "audit")]
pub use audit::{Audit, Verdict};
pub use bindings::Language;
pub use config::{Capacities, Config, Optimise};
pub use disk::Folder;
pub use error::{Error, Message};
pub use source::Sources;

#[cfg(feature = "cli")]
#[doc(hidden)]
#[allow(clippy::disallowed_methods)]
pub mod cli;
#[doc(hidden)]
pub mod internals;

#[cfg(feature = "audit")]
mod audit;
#[cfg(feature = "import")]
#[allow(clippy::disallowed_methods)]
pub mod import;
#[cfg(feature = "lsp")]
#[allow(clippy::disallowed_methods)]
pub mod lsp;
#[cfg(feature = "report")]
pub mod report;

mod bindings;
mod config;
mod diagnostic;
#[allow(clippy::disallowed_methods)]
mod disk;
mod encode;
mod error;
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
