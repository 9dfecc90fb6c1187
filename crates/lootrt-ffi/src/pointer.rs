//! The caller's pointers, checked and turned into references. Each takes the argument's name.
//!
//! Memory that the caller need not have written is only ever seen as `MaybeUninit`, until [`zeroed`] has written it.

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

/// # Safety
///
/// Unless it is null or misaligned, `pointer` is to a valid `T` that nothing else uses during `'a`.
#[inline(always)]
pub(crate) unsafe fn unique<'a, T>(pointer: *mut T, name: &'static str) -> Checked<&'a mut T> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &mut *pointer })
}

/// # Safety
///
/// Unless it is null or misaligned, `pointer` is to a valid `T` that nothing changes during `'a`.
pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &'static str) -> Checked<&'a T> {
    check(pointer, name)?;
    // SAFETY: it is aligned and not null, and the caller vouches for the rest.
    Ok(unsafe { &*pointer })
}

/// Where a result goes.
///
/// # Safety
///
/// As for [`unique`], but the memory may hold anything.
pub(crate) unsafe fn out<'a, T>(pointer: *mut T, name: &'static str) -> Checked<&'a mut MaybeUninit<T>> {
    // SAFETY: `MaybeUninit<T>` has the layout of `T`, and is valid whatever the memory holds.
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

/// # Safety
///
/// Unless it is refused, `start` is to `length` valid elements that nothing changes during `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, length: usize, name: &'static str) -> Checked<&'a [T]> {
    let array = check_array(start, length, name)?;
    // SAFETY: it is aligned, not null and no longer than `isize::MAX`, and the caller vouches for the rest.
    Ok(unsafe { &*array })
}

/// Where results go.
///
/// # Safety
///
/// Unless it is refused, `start` is to room for `length` elements that nothing else uses during `'a`.
#[inline(always)]
pub(crate) unsafe fn out_array<'a, T>(
    start: *mut T,
    length: usize,
    name: &'static str,
) -> Checked<&'a mut [MaybeUninit<T>]> {
    let array = check_array(start.cast::<MaybeUninit<T>>(), length, name)?;
    // SAFETY: it is aligned, not null and no longer than `isize::MAX`, and is valid whatever it holds.
    Ok(unsafe { &mut *array })
}

/// `slots` as the runtime takes them: the first `kept` as they are, and the others blank.
///
/// # Safety
///
/// The first `kept` hold valid values.
#[inline(always)]
pub(crate) unsafe fn zeroed<T: Copy + Default>(slots: &mut [MaybeUninit<T>], kept: usize) -> &mut [T] {
    slots.get_mut(kept..).unwrap_or_default().fill(MaybeUninit::new(T::default()));
    // SAFETY: the caller vouches for the first `kept`, and the others were just written.
    unsafe { slots.assume_init_mut() }
}

/// # Safety
///
/// Unless it is null, `start` is to text that ends in a NUL, and that nothing changes during `'a`.
pub(crate) unsafe fn text<'a>(start: *const c_char, name: &'static str) -> Checked<&'a str> {
    check(start, name)?;
    // SAFETY: it is not null, and the caller vouches for the NUL.
    let text = unsafe { CStr::from_ptr(start) };
    text.to_str().map_err(|_| Refusal::Argument(LOOTRT_BAD_ARGUMENT, name, "is not UTF-8"))
}

/// A name or a label for C. In a table's bytes, a NUL follows each.
pub(crate) fn c_text(text: Option<&str>) -> *const c_char {
    text.map_or(core::ptr::null(), |text| text.as_ptr().cast())
}

/// Writes all of `ids` and their number, or only their number if `items` is null and `room` is 0.
///
/// # Safety
///
/// As for [`list`].
pub(crate) unsafe fn list_items<I: Iterator<Item = u32>>(
    ids: impl Fn() -> Checked<I>,
    items: *mut u32,
    room: usize,
    count: *mut usize,
) -> Checked<()> {
    // SAFETY: this function asks what that one does.
    unsafe { list(ids, items, room, count, "items") }
}

/// [`list_items`], for an array of any type and name.
///
/// # Safety
///
/// `start` and `room` are as [`out_array`] asks, and `count` as [`out`] does.
pub(crate) unsafe fn list<I: Iterator>(
    all: impl Fn() -> Checked<I>,
    start: *mut I::Item,
    room: usize,
    count: *mut usize,
    name: &'static str,
) -> Checked<()> {
    // SAFETY: this function asks what those two do.
    let (slots, count) = unsafe { (out_array(start, room, name)?, out(count, "count")?) };
    let needed = all()?.count();
    if needed > room && !start.is_null() {
        return Err(Refusal::NoRoom { argument: name, needed, room });
    }
    slots.iter_mut().zip(all()?).for_each(|(slot, element)| _ = slot.write(element));
    count.write(needed);
    Ok(())
}
