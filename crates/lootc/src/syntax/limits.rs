//! The limits on text that only the parser needs. `docs/limits.md` lists them all.

/// Digits in one number.
pub(crate) const DIGITS: usize = 100;
/// Bytes in one name.
pub(crate) const NAME_BYTES: usize = 255;
/// Bytes in one label.
pub(crate) const LABEL_BYTES: usize = 4_096;
/// Operators and `else if`s around any one value, which bounds the depth of the tree.
pub(crate) const CHAIN: usize = 1_000;
/// Words and signs in one entry, leaving out what its braces hold.
pub(crate) const ENTRY_TOKENS: usize = 500_000;
/// Mistakes reported in one file, before the parser gives up on it.
pub(crate) const MISTAKES: usize = 500;
