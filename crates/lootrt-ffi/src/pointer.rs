//! The caller's pointers, checked and turned into references. Each takes the argument's name.

use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

use crate::status::Refusal;
use crate::status::lootrt_status::*;

pub(crate) type Checked<T> = Result<T, Refusal<'static>>;

#[inline(always)]
pub(crate) fn check<T>(pointer: *const T, name: &'static str) -> Checked<()> {
    if pointer.is_null() {
        Err(Refusal::Argument(LOOTRT_NULL_POINTER, name, "is null"))
    } else if !pointer.is_aligned() {
        Err(Refusal::Argument(LOOTRT_MISALIGNED, name, "is not aligned for its type"))
    } else {
        Ok(())
    }
}

#[inline(always)]
pub(crate) unsafe fn unique<'a, T>(pointer: *mut T, name: &'static str) -> Checked<&'a mut T> {
    check(pointer, name).map(|()| unsafe { &mut *pointer })
}

/// Where a result goes.
pub(crate) unsafe fn out<'a, T>(pointer: *mut T, name: &'static str) -> Checked<&'a mut MaybeUninit<T>> {
    unsafe { unique(pointer.cast(), name) }
}

/// An empty array may be null.
#[inline(always)]
fn check_array<T>(start: *const T, length: usize, name: &'static str) -> Checked<*mut [T]> {
    if length == 0 {
        return Ok(core::ptr::slice_from_raw_parts_mut(core::ptr::dangling_mut(), 0));
    }
    check(start, name)?;
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, name, "is said to be longer than memory"));
    }
    Ok(core::ptr::slice_from_raw_parts_mut(start.cast_mut(), length))
}

pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize, name: &'static str) -> Checked<&'a [T]> {
    check_array(start, length, name).map(|array| unsafe { &*array })
}

#[inline(always)]
pub(crate) unsafe fn array_mut<'a, T>(start: *mut T, length: usize, name: &'static str) -> Checked<&'a mut [T]> {
    check_array(start, length, name).map(|array| unsafe { &mut *array })
}

pub(crate) unsafe fn text<'a>(start: *const c_char, name: &'static str) -> Checked<&'a str> {
    check(start, name)?;
    unsafe { CStr::from_ptr(start) }.to_str().map_err(|_| Refusal::Argument(LOOTRT_BAD_ARGUMENT, name, "is not UTF-8"))
}

/// A name or a label for C. In a table's bytes, a NUL follows each.
pub(crate) fn c_text(text: Option<&str>) -> *const c_char {
    text.map_or(core::ptr::null(), |text| text.as_ptr().cast())
}

/// Writes all of `ids` and their number, or only their number if `items` is null and `room` is 0.
pub(crate) unsafe fn list_items<I: Iterator<Item = u32>>(
    ids: impl Fn() -> Checked<I>,
    items: *mut u32,
    room: usize,
    count: *mut usize,
) -> Checked<()> {
    let (slots, count) = unsafe { (array_mut(items, room, "items")?, out(count, "count")?) };
    let needed = ids()?.count();
    if needed > room && !items.is_null() {
        return Err(Refusal::NoRoom { argument: "items", needed, room });
    }
    slots.iter_mut().zip(ids()?).for_each(|(slot, id)| *slot = id);
    count.write(needed);
    Ok(())
}
