//! Sorted data that instructions search, in the same few steps whatever the key.

use super::data::lookup_values;
use super::wire::{Field, records, take};

/// The steps that one search is charged.
pub const SEARCH_STEPS: u32 = 4;

records! {
    /// An entry of a dictionary, which is sorted by key.
    Entry {
        key: u32,
        value: u32,
    }
}

/// How many values of the ascending lookup at `at` are at most `key`.
#[inline]
pub fn rank(bytes: &[u8], at: u32, key: i64) -> Option<usize> {
    let (width, values) = lookup_values(bytes, at)?;
    Some(match width {
        1 => values.partition_point(|&value| i64::from(value as i8) <= key),
        2 => values.as_chunks().0.partition_point(|&value| i64::from(i16::from_le_bytes(value)) <= key),
        4 => values.as_chunks().0.partition_point(|&value| i64::from(i32::from_le_bytes(value)) <= key),
        8 => values.as_chunks().0.partition_point(|&value| i64::from_le_bytes(value) <= key),
        _ => return None,
    })
}

/// A count, then that many [`Entry`]s.
#[derive(Clone, Copy)]
pub struct Dictionary<'a>(&'a [[u8; Entry::SIZE]]);

impl<'a> Dictionary<'a> {
    #[inline]
    pub fn read(bytes: &'a [u8], at: u32) -> Option<Self> {
        let mut rest = bytes.get(at as usize..)?;
        let count: u32 = take(&mut rest)?;
        rest.as_chunks().0.get(..count as usize).map(Self)
    }

    /// The key's value. A key that has none gives `-1 - key`, which no other key gives.
    #[inline]
    pub fn find(self, key: u32) -> i64 {
        let before = self.0.partition_point(|entry| Entry::read(entry).is_some_and(|entry| entry.key < key));
        let found = self.0.get(before).and_then(|entry| Entry::read(entry)).filter(|entry| entry.key == key);
        found.map_or(!i64::from(key), |entry| entry.value.into())
    }
}
