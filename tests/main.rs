//! End-to-end tests, in one binary so that they link once. A file for each feature.

#![allow(unreachable_pub, reason = "nothing links to a test binary")]

mod assertions;
mod audit;
mod build;
mod bulk_patches;
mod command;
mod diagnostics;
mod diff;
mod docs;
mod embedding;
mod engine;
mod exact;
mod explain;
mod fmt;
mod games;
mod golden;
mod hot_reload;
mod import;
mod language;
mod library;
mod lsp;
mod mutation;
mod odds;
mod optimiser;
mod patches;
mod proofs;
mod released;
mod report;
mod resolve;
mod roll;
mod runtime;
mod settings;
mod showing;
mod stored;
mod support;
mod waits;
