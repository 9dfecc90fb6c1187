//! End-to-end tests, in one binary so that they link once. A file for each feature.

mod audit;
mod build;
mod command;
mod diagnostics;
mod docs;
mod embedding;
mod exact;
mod explain;
mod fmt;
mod games;
mod golden;
mod hot_reload;
mod import;
mod language;
mod lsp;
mod mutation;
mod optimiser;
mod patches;
mod proofs;
mod report;
mod roll;
mod runtime;
mod settings;
mod support;
