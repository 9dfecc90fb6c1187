//! End-to-end tests, in one binary so that they link once. A file for each feature.

mod diagnostics;
mod docs;
mod exact;
mod games;
mod language;
mod patches;
mod fmt;
mod proofs;
mod support;
