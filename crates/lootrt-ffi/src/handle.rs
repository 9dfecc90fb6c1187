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

    #[inline(always)]
    unsafe fn get<'a>(handle: *const Self) -> Checked<&'a Self::Value> {
        check(handle, Self::NAME)?;
        if unsafe { handle.cast::<u64>().read() } != u64::from_le_bytes(Self::TAG) {
            return Err(not_initialised(Self::NAME));
        }
        Ok(unsafe { &(*handle.cast::<Tagged<Self::Value>>()).value })
    }

    unsafe fn put(handle: *mut Self, value: Self::Value) -> Checked<()> {
        const {
            assert!(size_of::<Tagged<Self::Value>>() <= size_of::<Self>());
            assert!(align_of::<Tagged<Self::Value>>() <= align_of::<Self>());
        }
        let whole = unsafe { out(handle, Self::NAME)? };
        *whole = core::mem::MaybeUninit::zeroed();
        let tagged = Tagged { tag: u64::from_le_bytes(Self::TAG), value };
        unsafe { whole.as_mut_ptr().cast::<Tagged<Self::Value>>().write(tagged) };
        Ok(())
    }
}
