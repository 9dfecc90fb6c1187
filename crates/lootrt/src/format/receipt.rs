//! The text of a receipt: a prefix, then its fields and their checksum in base 32.

/// What it starts with. The digit is its version.
pub const PREFIX: &str = "loot1-";
/// Crockford's, which has no two letters that look alike.
pub const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";

/// A field is a number in groups of four bits, lowest first. The fifth bit of a digit says that more follow.
pub const MORE: u8 = 16;

/// The checksum is the last this many digits: its top bits, five to a digit, highest first.
pub const CHECK_DIGITS: u32 = 4;

/// FNV-1a over the digits' values.
pub fn checked(checksum: u32, digit: u8) -> u32 {
    (checksum ^ u32::from(digit)).wrapping_mul(0x0100_0193)
}

pub const FIRST_CHECKSUM: u32 = 0x811c_9dc5;
