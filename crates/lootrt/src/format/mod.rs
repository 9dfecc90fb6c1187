//! The binary format, shared with the compiler that writes it. `docs/format.md` gives it byte by byte.

pub mod cases;
pub mod classes;
pub mod data;
pub mod extensions;
pub mod facts;
pub mod instruction;
pub mod layout;
pub mod receipt;
pub mod records;
pub mod search;
mod validate;
pub mod wire;

pub use layout::{Layout, Section, View};

/// The most drops that one roll may give.
pub const MOST_DROPS: u32 = 1 << 20;
/// The most properties that one roll may give, over all its drops.
pub const MOST_PROPERTIES: u32 = 1 << 20;
/// One roll takes at most 2 to this power of steps.
pub const MOST_STEPS_LOG2: u8 = 26;
/// The most inputs, state variables and `require`s, each.
pub const MOST_VARIABLES: usize = u16::MAX as usize;
/// A roll's working memory, in 64-bit words.
pub const REGISTERS: usize = 256;
/// What most tables make do with, and is quicker to clear.
pub const FEW_REGISTERS: usize = 16;
/// The words in the numerator or the denominator of a long fraction.
pub const LONG_WORDS: usize = 96;
/// How many long fractions a roll can hold at once.
pub const LONG_DEPTH: usize = 8;
/// The value of an input that is not set, and the default of a variable that has none.
pub const UNSET: i64 = i64::MIN;
