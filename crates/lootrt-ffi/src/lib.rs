//! The C ABI over [`lootrt`], which the C# and JavaScript wrappers also call.
//!
//! `include/lootrt.h` is generated from this crate, so its comments speak to C programmers.
//!
//! # Safety
//!
//! Every function asks the same of its caller, and the comments on `unsafe` blocks call this *the
//! contract*. A pointer that is null or misaligned is refused, and so asks nothing. Otherwise:
//!
//! - It is to as much memory as its type or length says. What a call writes overlaps no other
//!   argument, and no other thread uses it meanwhile.
//! - What a call reads has been written. *Text* ends in a NUL. A *handle* (rules, a table, a tag, an input)
//!   or a *block* (inputs, state, switches) is as this library left it, or is zeroed, or is one of
//!   another kind: its first word tells which.
//! - What a call *only writes* may hold anything. `error` always is such an argument.
//! - A table's bytes outlive its rules, unchanged.

#![no_std]
#![deny(unsafe_op_in_unsafe_fn, clippy::undocumented_unsafe_blocks)]
#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(clippy::missing_safety_doc, reason = "one contract, above, covers every function")]

#[cfg(not(any(target_os = "none", all(target_family = "wasm", target_os = "unknown"))))]
extern crate std;

mod block;
mod drops;
mod handle;
mod inputs;
mod items;
mod odds;
mod parts;
mod pointer;
mod receipt;
mod rng;
mod roll;
mod rules;
mod saves;
mod sets;
mod situation;
mod state;
mod status;
mod switches;
mod tables;
mod tags;
mod texts;
mod totals;
mod values;
mod variables;

// cbindgen writes only public constants into the header.
pub use block::LOOTRT_HEADER_WORDS;
pub use odds::{LOOTRT_CERTAIN, LOOTRT_ONE};
pub use roll::LOOTRT_APPEND;
pub use variables::{LOOTRT_GROUP_INPUTS, LOOTRT_GROUP_PROPERTIES, LOOTRT_GROUP_STATE};

/// Goes up only when a function or a layout changes, not when one is added.
pub const LOOTRT_ABI_VERSION: u32 = 1;

/// The `LOOTRT_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn lootrt_abi_version() -> u32 {
    LOOTRT_ABI_VERSION
}

/// Nothing in the runtime is meant to panic, but a library without `std` must name a handler.
#[cfg(any(target_os = "none", all(target_family = "wasm", target_os = "unknown")))]
#[panic_handler]
fn halt(_: &core::panic::PanicInfo) -> ! {
    #[cfg(target_family = "wasm")]
    core::arch::wasm32::unreachable();
    #[cfg(not(target_family = "wasm"))]
    loop {
        core::hint::spin_loop();
    }
}
