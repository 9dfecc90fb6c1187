#![no_main]

#[path = "../../../tests/mutation/runtime.rs"]
mod runtime;
#[path = "../../../tests/mutation/sets.rs"]
mod sets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    runtime::load_and_roll(bytes);
});
