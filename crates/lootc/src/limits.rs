//! The limits that several stages share. `docs/limits.md` lists them all.

/// Bytes in one `.loot` file.
pub(crate) const FILE_BYTES: usize = 16 << 20;
/// Bytes in all the files of a rule set and its patches.
pub(crate) const SOURCE_BYTES: usize = 64 << 20;
/// Bytes in a compiled table that the command will read.
pub(crate) const TABLE_BYTES: usize = 1 << 30;
/// Bytes in a `loot.toml`.
pub(crate) const CONFIG_BYTES: usize = 1 << 20;
/// Errors and warnings that one run shows in full. The rest are counted.
pub(crate) const SHOWN_MESSAGES: usize = 200;
/// Braces and parentheses inside one another, as written.
pub(crate) const NESTING: usize = 64;
/// Levels of lines and expressions once formulas and tables are put in place. Stages that
/// recurse over the model rely on it.
pub(crate) const EXPANDED_DEPTH: u32 = 2_000;
/// Bits in the numerator or the denominator of a value in the rules. Odds may be longer.
pub(crate) const NUMBER_BITS: usize = 4_096;
/// The most of one item in one drop.
pub(crate) const COUNT: u32 = u32::MAX;
