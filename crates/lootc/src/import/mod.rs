//! Writes `.loot` text from loot that is kept elsewhere.
//!
//! Each importer gives the files as text, and writes nothing. Where a source could mean two
//! things, it gives a [`Problem`] that says which option settles it.
//!
//! ```
//! use lootc::import::{self, SheetOptions, Source};
//!
//! let pasted = [Source { name: "pasted", bytes: b"Mob\tItem\tRate\nWolf\tFang\t25\n" }];
//! let mut options = SheetOptions::default();
//! let refusal = import::sheets(&pasted, &options).unwrap_err();
//!
//! // Is 25 out of 100, or out of 10,000?
//! let answer = refusal.problems()[0].answers.iter().find(|answer| answer.label == "in percent").unwrap();
//! for (option, value) in &answer.settings {
//!     options.set(option, value)?;
//! }
//! let imported = import::sheets(&pasted, &options)?;
//! assert!(imported.files.iter().any(|file| file.text.contains("25%: fang")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod minecraft;
mod output;
mod problem;
mod sheet;
mod text;
mod wow;
mod writer;

pub use minecraft::{MinecraftOptions, minecraft};
pub use output::{File, Imported, Note};
pub use problem::{Answer, Error, Problem};
pub use sheet::{SheetOptions, Source, sheets};
pub use wow::wow;

pub(crate) use output::NOTES_FILE;
pub(crate) use sheet::FILE_BYTES;
pub(crate) use wow::is_wow_export;
