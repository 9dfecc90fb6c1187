//! The parts of drops: affixes, socketed gems.

use core::mem::MaybeUninit;

use lootrt::Table;

use crate::drops::{Buffer, lootrt_property};
use crate::pointer::{Checked, check, out, out_array};
use crate::status::Refusal;
use crate::status::lootrt_status::LOOTRT_BAD_ARGUMENT;

/// A part of the drop at position `drop`. It counts once, whatever that drop's count.
#[repr(C)]
pub(crate) struct lootrt_part {
    pub drop: u32,
    pub item: u32,
    pub count: u32,
}

/// As `lootrt_drops`, for parts. Each array needs room for the table's `most_properties`.
#[repr(C)]
pub(crate) struct lootrt_parts {
    /// In the order of their drops, and then of their lines.
    pub parts: *mut lootrt_part,
    pub room: usize,
    pub count: usize,
    /// Here the `drop` of each is the position of its part.
    pub properties: *mut lootrt_property,
    pub property_room: usize,
    pub property_count: usize,
}

/// One of the caller's arrays, and how much of it is filled.
struct Growing<'a, T> {
    slots: &'a mut [MaybeUninit<T>],
    length: usize,
    count: &'a mut MaybeUninit<usize>,
    name: &'static str,
}

impl<'a, T> Growing<'a, T> {
    /// # Safety
    ///
    /// `start` and `room` are as [`out_array`] asks, and `count` as [`out`] does. To `append`, it is written.
    unsafe fn of(start: *mut T, room: usize, count: *mut usize, append: bool, name: &'static str) -> Checked<Self> {
        // SAFETY: this function asks what those two do, and reads the count only to append.
        let (slots, length, count) =
            unsafe { (out_array(start, room, name)?, if append { *count } else { 0 }, out(count, name)?) };
        if length > room {
            Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, "parts", "counts more than it has room for"))
        } else {
            Ok(Self { slots, length, count, name })
        }
    }

    fn admit(&self, more: usize) -> Checked<()> {
        let (needed, room) = (self.length + more, self.slots.len());
        if needed > room { Err(Refusal::NoRoom { argument: self.name, needed, room }) } else { Ok(()) }
    }

    fn push(&mut self, value: T) {
        if let Some(slot) = self.slots.get_mut(self.length) {
            slot.write(value);
            self.length += 1;
        }
    }
}

pub(crate) struct PartArrays<'a> {
    parts: Growing<'a, lootrt_part>,
    properties: Growing<'a, lootrt_property>,
}

impl PartArrays<'_> {
    /// # Safety
    ///
    /// `parts` is null, or as [`Arrays::of`](crate::drops::Arrays::of) asks of its `drops`.
    #[inline(always)]
    pub(crate) unsafe fn of(parts: *mut lootrt_parts, append: bool) -> Checked<Option<Self>> {
        if parts.is_null() {
            return Ok(None);
        }
        check(parts, "parts")?;
        // SAFETY: the pointers and rooms are written, and are read one by one. The counts go by address.
        let (parts, properties) = unsafe {
            let (count, property_count) = (&raw mut (*parts).count, &raw mut (*parts).property_count);
            (
                Growing::of((*parts).parts, (*parts).room, count, append, "parts->parts")?,
                Growing::of((*parts).properties, (*parts).property_room, property_count, append, "parts->properties")?,
            )
        };
        Ok(Some(Self { parts, properties }))
    }

    /// Refuses too little room for all that a roll of the table may add.
    pub(crate) fn admit(&self, table: Table) -> Checked<()> {
        self.parts.admit(table.most_properties())?;
        self.properties.admit(table.most_properties())
    }

    /// Adds the parts of the drops after the first `kept`.
    pub(crate) fn fill(self, buffer: &Buffer, kept: usize) {
        let Self { mut parts, mut properties } = self;
        for (position, drop) in buffer.iter().enumerate().skip(kept) {
            for part in drop.parts() {
                for rolled in part.properties() {
                    properties.push(lootrt_property {
                        drop: parts.length as u32,
                        id: rolled.id(),
                        value: rolled.value(),
                    });
                }
                parts.push(lootrt_part { drop: position as u32, item: part.item(), count: part.count() });
            }
        }
        parts.count.write(parts.length);
        properties.count.write(properties.length);
    }
}
