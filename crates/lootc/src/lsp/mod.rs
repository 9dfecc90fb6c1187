//! The language server, and a [`Session`] that gives its answers with no transport.
//!
//! The main thread only keeps the open texts and resolves names. Proofs, assertions and odds each
//! have a thread, so that none of them holds up typing, or another.

mod colours;
mod completion;
mod diagnostics;
mod fixes;
mod framing;
mod hints;
mod hover;
mod navigation;
mod places;
mod positions;
mod project;
mod rename;
mod requests;
mod revision;
pub(crate) mod server;
mod session;
mod shares;
mod symbols;
#[cfg_attr(target_family = "wasm", path = "uri_without_files.rs")]
mod uri;
mod uses;
mod wire;
mod worker;
mod workspace;

pub use session::Session;
