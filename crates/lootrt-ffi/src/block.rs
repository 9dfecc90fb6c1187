//! Inputs, state and switches, in arrays of words that the caller sizes.
//!
//! The first word holds a tag and the room, and the runtime's own value follows. There is no
//! pointer in it, so it can live in an engine's components or in a garbage-collected array.

use crate::handle::not_initialised;
use crate::pointer::{Checked, check, out_array, zeroed};
use crate::status::Refusal;

/// What `LOOTRT_WORDS` adds.
pub const LOOTRT_HEADER_WORDS: usize = 2;

#[repr(C)]
struct Header {
    tag: [u8; 4],
    room: u32,
}

/// One word of such an array.
///
/// # Safety
///
/// `Self` has the layout of a `u64`. A `Value` is one word at most, then a slice of elements of one
/// word at most, and any bits are valid in it. No other block has the same `TAG`.
pub(crate) unsafe trait Block: Sized {
    type Value: ?Sized;
    const TAG: [u8; 4];
    /// What arguments of this type are called.
    const NAME: &str;

    /// The value that starts where `elements` does, and has as many.
    fn cast(elements: *mut [u64]) -> *mut Self::Value;

    /// Sets a block up, unless `admit` refuses its room. `fill` then has a value that is all zeros.
    ///
    /// # Safety
    ///
    /// `block` and `words` are as [`out_array`] asks.
    unsafe fn init(
        block: *mut Self,
        words: usize,
        admit: impl FnOnce(u32) -> Checked<()>,
        fill: impl FnOnce(&mut Self::Value) -> Checked<()>,
    ) -> Checked<()> {
        check(block, Self::NAME)?;
        // SAFETY: the caller vouches for `words` of `Self`, each of which is a `u64`.
        let slots = unsafe { out_array(block.cast::<u64>(), words, Self::NAME)? };
        let too_short = Refusal::NoRoom { argument: Self::NAME, needed: LOOTRT_HEADER_WORDS, room: words };
        let room = words.checked_sub(LOOTRT_HEADER_WORDS).ok_or(too_short)?.try_into().unwrap_or(u32::MAX);
        admit(room)?;
        // SAFETY: none is kept.
        let block = unsafe { zeroed(slots, 0) }.as_mut_ptr();
        // SAFETY: the value takes at most `room + 1` words after the first, and all of them are now written.
        fill(unsafe { &mut *Self::value(block.cast(), room) })?;
        // SAFETY: a header is no larger or more aligned than the first word.
        unsafe { block.cast::<Header>().write(Header { tag: Self::TAG, room }) };
        Ok(())
    }

    #[inline(always)]
    fn value(block: *const Self, room: u32) -> *mut Self::Value {
        Self::cast(core::ptr::slice_from_raw_parts_mut(block.cast_mut().cast::<u64>().wrapping_add(1), room as usize))
    }

    /// # Safety
    ///
    /// Unless it is refused, `block` is to a word that has been written.
    #[inline(always)]
    unsafe fn find(block: *const Self) -> Checked<*mut Self::Value> {
        check(block, Self::NAME)?;
        // SAFETY: a header is no larger or more aligned than that word, and any bits are valid in it.
        let Header { tag, room } = unsafe { block.cast::<Header>().read() };
        if tag == Self::TAG { Ok(Self::value(block, room)) } else { Err(not_initialised(Self::NAME)) }
    }

    /// # Safety
    ///
    /// As for [`Block::find`]. If the word has the tag, it starts a whole array as [`Block::init`] and
    /// later calls left it, which nothing changes during `'a`.
    #[inline(always)]
    unsafe fn get<'a>(block: *const Self) -> Checked<&'a Self::Value> {
        // SAFETY: only `init` writes the tag, with the true room, after it has written every word.
        unsafe { Self::find(block).map(|value| &*value) }
    }

    /// # Safety
    ///
    /// As for [`Block::get`], and nothing else uses the array during `'a`.
    #[inline(always)]
    unsafe fn get_mut<'a>(block: *mut Self) -> Checked<&'a mut Self::Value> {
        // SAFETY: as in `get`, and the caller vouches that the reference is the only one.
        unsafe { Self::find(block).map(|value| &mut *value) }
    }
}
