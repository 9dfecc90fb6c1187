//! Inputs, state and switches, in arrays of words that the caller sizes.
//!
//! The first word holds a tag and the room, and the runtime's own value follows. There is no
//! pointer in it, so it can live in an engine's components or in a garbage-collected array.

use crate::handle::not_initialised;
use crate::pointer::{Checked, array_mut, check};
use crate::status::Refusal;

/// What `LOOTRT_WORDS` adds.
pub(crate) const LOOTRT_HEADER_WORDS: usize = 2;

#[repr(C)]
struct Header {
    tag: [u8; 4],
    room: u32,
}

/// One word of such an array.
pub(crate) trait Block: Sized {
    /// One word at most, then a slice of elements of one word at most. Any bits are valid in it.
    type Value: ?Sized;
    const TAG: [u8; 4];
    /// What arguments of this type are called.
    const NAME: &str;

    /// The value that starts where `elements` does, and has as many.
    fn cast(elements: *mut [u64]) -> *mut Self::Value;

    /// Sets a block up, unless `fill` refuses.
    unsafe fn init(block: *mut Self, words: usize, fill: impl FnOnce(&mut Self::Value) -> Checked<()>) -> Checked<()> {
        check(block, Self::NAME)?;
        unsafe { array_mut(block, words, Self::NAME)? };
        let too_short = Refusal::NoRoom { argument: Self::NAME, needed: LOOTRT_HEADER_WORDS, room: words };
        let room = words.checked_sub(LOOTRT_HEADER_WORDS).ok_or(too_short)?.try_into().unwrap_or(u32::MAX);
        fill(unsafe { &mut *Self::value(block, room) })?;
        unsafe { block.cast::<Header>().write(Header { tag: Self::TAG, room }) };
        Ok(())
    }

    #[inline(always)]
    fn value(block: *const Self, room: u32) -> *mut Self::Value {
        Self::cast(core::ptr::slice_from_raw_parts_mut(block.cast_mut().cast::<u64>().wrapping_add(1), room as usize))
    }

    #[inline(always)]
    unsafe fn find(block: *const Self) -> Checked<*mut Self::Value> {
        check(block, Self::NAME)?;
        let Header { tag, room } = unsafe { block.cast::<Header>().read() };
        if tag == Self::TAG { Ok(Self::value(block, room)) } else { Err(not_initialised(Self::NAME)) }
    }

    #[inline(always)]
    unsafe fn get<'a>(block: *const Self) -> Checked<&'a Self::Value> {
        unsafe { Self::find(block).map(|value| &*value) }
    }

    #[inline(always)]
    unsafe fn get_mut<'a>(block: *mut Self) -> Checked<&'a mut Self::Value> {
        unsafe { Self::find(block).map(|value| &mut *value) }
    }
}
