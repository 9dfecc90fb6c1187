//! What the engine tells a roll.

use core::ffi::c_char;

use lootrt::{Error, Input, InputsIn};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::out;
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

/// An input. Find it once and keep it; other rules' inputs refuse it.
#[repr(C)]
pub(crate) struct lootrt_input {
    opaque: [u64; 8],
}

impl Handle for lootrt_input {
    type Value = Input;
    const TAG: [u8; 8] = *b"lootINPT";
    const NAME: &str = "input";
}

/// The values of up to 8 inputs: `lootrt_inputs inputs[LOOTRT_WORDS(8)]`.
#[repr(C)]
pub(crate) struct lootrt_inputs {
    opaque: u64,
}

// SAFETY: `InputsIn` is `repr(C)`: a `u64`, then the values. All are plain integers.
unsafe impl Block for lootrt_inputs {
    type Value = InputsIn<[i64]>;
    const TAG: [u8; 4] = *b"lINS";
    const NAME: &str = "inputs";

    fn cast(elements: *mut [u64]) -> *mut Self::Value {
        elements as _
    }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_input_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    input: *mut lootrt_input,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `input` is only written.
    unsafe { guard(error, || lootrt_input::put(input, look_up(rules, name, Rules::input)?)) }
}

/// `position` is below `lootrt_rules_info.inputs`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_input_at(
    rules: *const lootrt_rules,
    position: usize,
    input: *mut lootrt_input,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `input` is only written.
    unsafe {
        guard(error, || {
            lootrt_input::put(input, lootrt_rules::get(rules)?.input_at(position).ok_or(Refusal::PAST_THE_END)?)
        })
    }
}

/// Starts, or starts again, at the defaults. `words` is the array's length.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_inputs_init(
    inputs: *mut lootrt_inputs,
    words: usize,
    rules: *const lootrt_rules,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `inputs` has `words` words, all written before any is read.
    unsafe {
        guard(error, || {
            let rules = lootrt_rules::get(rules)?;
            let admit = |room| match rules.inputs().count() as u32 {
                needed if needed > room => Err(Error::NoRoomForInputs { needed, room }.into()),
                _ => Ok(()),
            };
            lootrt_inputs::init(inputs, words, admit, |inputs| Ok(inputs.reset(rules)?))
        })
    }
}

/// Sets a number, 0 or 1 for a bool, or a variant's id.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_inputs_set(
    inputs: *mut lootrt_inputs,
    input: *const lootrt_input,
    value: i64,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `input` is a handle, and `inputs` is a block that nothing else uses meanwhile.
    unsafe { guard(error, || Ok(lootrt_inputs::get_mut(inputs)?.set(*lootrt_input::get(input)?, value)?)) }
}

/// Gives `LOOTRT_INPUT_NOT_SET` if the input has no default and is not set.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_inputs_get(
    inputs: *const lootrt_inputs,
    input: *const lootrt_input,
    value: *mut i64,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `inputs` is a block and `input` a handle, and `value` is only written.
    unsafe {
        guard(error, || {
            let input = *lootrt_input::get(input)?;
            let found = lootrt_inputs::get(inputs)?.get(input)?;
            out(value, "value")?.write(found.ok_or(Error::InputNotSet { input: input.position() as u16 })?);
            Ok(())
        })
    }
}
