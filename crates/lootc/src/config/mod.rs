//! `loot.toml`.

mod lints;
mod parse;

use std::path::PathBuf;

use crate::source::File;

pub(crate) use lints::{Lint, Lints};
pub(crate) use parse::parse;

/// The name of the settings file, in a rule set's folder.
pub(crate) const FILE_NAME: &str = "loot.toml";

/// What a `loot.toml` says. Its paths are relative to its folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifest {
    pub output: Option<PathBuf>,
    /// Layers that are always applied, in order.
    pub patches: Vec<PathBuf>,
    /// Files and folders that are not part of the base rules.
    pub exclude: Vec<PathBuf>,
    pub config: Config,
}

/// The settings of a build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    pub optimise: Optimise,
    pub strip_names: bool,
    pub strip_labels: bool,
    /// Leaves out the items' declared properties, texts and tags, and what containers open.
    pub strip_catalogue: bool,
    /// The tables, and the `#tags` of tables, whose odds go into the file.
    pub odds: Vec<String>,
    /// The `loot.toml` that these came from, for messages about them.
    pub(crate) file: Option<File>,
    pub capacities: Capacities,
    #[doc(hidden)]
    pub lints: Lints,
    #[doc(hidden)]
    pub sharing: Sharing,
}

/// When the uses of a table with parameters, or of a `pick from`, share one copy. The odds are the same under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sharing {
    Never,
    #[default]
    WhereItPays,
    Always,
}

/// What the optimiser aims for. The odds are the same under each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Optimise {
    #[default]
    Speed,
    Size,
    /// Line for line, as a reference for the other two.
    None,
}

/// The room that the engine has. Rules that need more fail the build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacities {
    pub inputs: Option<u32>,
    pub state: Option<u32>,
    pub drops: Option<u32>,
    pub properties: Option<u32>,
}
