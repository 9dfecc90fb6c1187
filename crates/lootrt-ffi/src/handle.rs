//! Rust values inside opaque C structs, behind a tag that tells them from other memory.

use crate::pointer::{Checked, check, out};
use crate::status::Refusal;
use crate::status::lootrt_status::LOOTRT_NOT_INITIALISED;

#[repr(C)]
struct Tagged<T> {
    tag: u64,
    value: T,
}

pub(crate) fn not_initialised(name: &'static str) -> Refusal<'static> {
    Refusal::Argument(LOOTRT_NOT_INITIALISED, name, "was never initialised")
}

/// A struct of 64-bit words with room for a `Value`.
pub(crate) trait Handle: Sized {
    type Value;
    const TAG: [u8; 8];
    /// What arguments of this type are called.
    const NAME: &str;

    /// # Safety
    ///
    /// Unless it is refused, `handle` is to a word that has been written. If that is the tag, it starts a
    /// whole handle as [`Handle::put`] left it, which nothing changes during `'a`.
    #[inline(always)]
    unsafe fn get<'a>(handle: *const Self) -> Checked<&'a Self::Value> {
        check(handle, Self::NAME)?;
        // SAFETY: it is aligned for a word and not null, and the caller vouches that the word is written.
        if unsafe { handle.cast::<u64>().read() } != u64::from_le_bytes(Self::TAG) {
            return Err(not_initialised(Self::NAME));
        }
        // SAFETY: only `put` writes this tag, and with it a `Value`.
        Ok(unsafe { &(*handle.cast::<Tagged<Self::Value>>()).value })
    }

    /// # Safety
    ///
    /// `handle` is as [`out`] asks.
    unsafe fn put(handle: *mut Self, value: Self::Value) -> Checked<()> {
        const {
            assert!(size_of::<Tagged<Self::Value>>() <= size_of::<Self>());
            assert!(align_of::<Tagged<Self::Value>>() <= align_of::<Self>());
        }
        // SAFETY: this function asks what that one does.
        let whole = unsafe { out(handle, Self::NAME)? };
        *whole = core::mem::MaybeUninit::zeroed();
        let tagged = Tagged { tag: u64::from_le_bytes(Self::TAG), value };
        // SAFETY: by the assertions above, it fits and is aligned.
        unsafe { whole.as_mut_ptr().cast::<Tagged<Self::Value>>().write(tagged) };
        Ok(())
    }
}
