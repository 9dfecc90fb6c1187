//! The library's stable face.

mod build;
mod compiled;
mod error;

pub use build::Build;
pub use compiled::{Compiled, compile};
pub use error::{Error, Message};
