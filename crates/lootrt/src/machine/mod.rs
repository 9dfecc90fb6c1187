//! Runs a table's code.

mod arithmetic;
mod interpreter;
mod output;
mod sample;
mod shortcut;

pub(crate) use interpreter::run;
pub(crate) use output::Output;
pub(crate) use shortcut::Shortcut;
