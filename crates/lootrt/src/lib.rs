//! Rolls loot tables that `lootc` compiled.

#![no_std]
#![forbid(unsafe_code)]

/// The id of an item, variant or property that is given none: 32-bit FNV-1a of its name in UTF-8.
pub const fn name_id(name: &str) -> u32 {
    let bytes = name.as_bytes();
    let mut hash = 0x811c_9dc5_u32;
    let mut position = 0;
    while position < bytes.len() {
        hash = (hash ^ bytes[position] as u32).wrapping_mul(0x0100_0193);
        position += 1;
    }
    hash
}
