#![no_main]

#[path = "../../../tests/mutation/compiler.rs"]
mod compiler;
#[allow(dead_code, reason = "the other target uses the rest")]
#[path = "../../../tests/mutation/runtime.rs"]
mod runtime;
#[path = "../../../tests/mutation/sets.rs"]
mod sets;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    compiler::compile_and_roll(bytes);
});
