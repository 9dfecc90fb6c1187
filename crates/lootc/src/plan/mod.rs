//! The optimiser: turns each checked table into code for the runtime.

pub mod codes;
