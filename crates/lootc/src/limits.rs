//! The limits that several stages share. `docs/limits.md` lists them all.

/// Bytes in one `.loot` file.
pub const FILE_BYTES: usize = 16 << 20;
/// Bytes in all the files of a rule set and its patches.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Bytes in a compiled table that the command will read.
pub const TABLE_BYTES: usize = 1 << 30;
/// Bytes in a `loot.toml`.
pub const CONFIG_BYTES: usize = 1 << 20;
/// Errors and warnings that one run shows in full. The rest are counted.
pub const SHOWN_MESSAGES: usize = 200;
/// Braces and parentheses inside one another, as written.
pub const NESTING: usize = 64;
/// Levels of lines and expressions once formulas and tables are put in place. Stages that
/// recurse over the model rely on it.
pub const EXPANDED_DEPTH: u32 = 2_000;
/// Bits in the numerator or the denominator of a value in the rules. Odds may be longer.
pub const NUMBER_BITS: usize = 4_096;
/// The most of one item in one drop.
pub const COUNT: u32 = u32::MAX;
/// The stack for a thread that walks the model. Only the pages that it touches cost memory.
pub const STACK_BYTES: usize = 256 << 20;
