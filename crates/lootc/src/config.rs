//! `loot.toml`.

/// The settings of a build.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    pub optimise: Optimise,
    pub strip_names: bool,
    pub strip_labels: bool,
    pub capacities: Capacities,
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Capacities {
    pub inputs: Option<u32>,
    pub state: Option<u32>,
    pub drops: Option<u32>,
    pub properties: Option<u32>,
}
