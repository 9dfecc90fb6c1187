//! Compiling, for programs and build scripts.

mod build;
mod compiled;

pub use build::Build;
pub use compiled::{Compiled, compile};

use crate::disk::Folder;
use crate::error::Error;

impl Folder {
    /// Each file has its path inside the folder, and its bytes. `patches` are as for `--patch`.
    pub fn new(files: &[(&str, &[u8])], patches: &[&str]) -> Result<Self, Error> {
        Self::arrange(files, patches).map_err(Error::on_disk)
    }
}
