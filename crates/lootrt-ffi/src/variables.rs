//! Descriptions of inputs, state variables and properties.

use core::ffi::c_char;

use lootrt::{Kind, Variable};

use crate::handle::Handle;
use crate::pointer::{Checked, c_text, out, text};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

/// The `group` of the rules' inputs.
pub const LOOTRT_GROUP_INPUTS: u32 = 0;
/// The `group` of the rules' state variables.
pub const LOOTRT_GROUP_STATE: u32 = 1;
/// The `group` of the rules' properties.
pub const LOOTRT_GROUP_PROPERTIES: u32 = 2;

/// What a variable holds.
#[repr(i32)]
pub(crate) enum lootrt_kind {
    /// A whole number from `least` to `most`.
    LOOTRT_KIND_NUMBER = 0,
    /// 0 or 1.
    LOOTRT_KIND_BOOL = 1,
    /// The id of one of its variants.
    LOOTRT_KIND_ENUM = 2,
}

/// An input, a state variable or a property.
#[repr(C)]
pub(crate) struct lootrt_variable_info {
    /// Both 0 for an enum.
    pub least: i64,
    pub most: i64,
    /// For state, the initial value.
    pub default_value: i64,
    /// The `lootrt_name_id` of its name. For a property, the id that drops carry.
    pub id: u32,
    pub kind: lootrt_kind,
    pub variants: u32,
    pub has_default: bool,
    pub name: *const c_char,
    pub reserved: [u32; 4],
}

#[repr(C)]
pub(crate) struct lootrt_variant_info {
    pub name: *const c_char,
    pub id: u32,
    pub reserved: [u32; 3],
}

/// # Safety
///
/// `rules` is as [`Handle::get`] asks, for as long as the result is used.
unsafe fn variable_at(rules: *const lootrt_rules, group: u32, position: usize) -> Checked<Variable<'static>> {
    // SAFETY: this function asks what that one does.
    let rules = unsafe { lootrt_rules::get(rules)? };
    let variable = match group {
        LOOTRT_GROUP_INPUTS => rules.inputs().nth(position),
        LOOTRT_GROUP_STATE => rules.state_variables().nth(position),
        LOOTRT_GROUP_PROPERTIES => rules.properties().nth(position),
        _ => return Err(Refusal::Argument(lootrt_status::LOOTRT_BAD_ARGUMENT, "group", "is not a LOOTRT_GROUP")),
    };
    variable.ok_or(Refusal::PAST_THE_END)
}

fn describe(variable: Variable) -> lootrt_variable_info {
    let (kind, least, most) = match variable.kind() {
        Kind::Number { least, most } => (lootrt_kind::LOOTRT_KIND_NUMBER, least, most),
        Kind::Bool => (lootrt_kind::LOOTRT_KIND_BOOL, 0, 1),
        _ => (lootrt_kind::LOOTRT_KIND_ENUM, 0, 0),
    };
    lootrt_variable_info {
        least,
        most,
        default_value: variable.default().unwrap_or(0),
        id: variable.id(),
        kind,
        variants: variable.variants().count() as u32,
        has_default: variable.default().is_some(),
        name: c_text(variable.name()),
        reserved: [0; _],
    }
}

/// `position` is below the group's size in `lootrt_rules_info`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_variable_describe(
    rules: *const lootrt_rules,
    group: u32,
    position: usize,
    info: *mut lootrt_variable_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle whose bytes outlast the call, and `info` is only written.
    unsafe {
        guard(error, || {
            out(info, "info")?.write(describe(variable_at(rules, group, position)?));
            Ok(())
        })
    }
}

/// One of the variants of the variable at position `variable`, in the order written.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_variant_describe(
    rules: *const lootrt_rules,
    group: u32,
    variable: usize,
    position: usize,
    info: *mut lootrt_variant_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle whose bytes outlast the call, and `info` is only written.
    unsafe {
        guard(error, || {
            let variant = variable_at(rules, group, variable)?.variants().nth(position).ok_or(Refusal::PAST_THE_END)?;
            let (name, id) = (c_text(variant.name()), variant.id());
            out(info, "info")?.write(lootrt_variant_info { name, id, reserved: [0; _] });
            Ok(())
        })
    }
}

/// The number that stands for a variant in inputs, state and properties.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_variant_find(
    rules: *const lootrt_rules,
    of_enum: *const c_char,
    name: *const c_char,
    id: *mut u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `of_enum` and `name` are text, and `id` is only written.
    unsafe {
        guard(error, || {
            let of_enum = text(of_enum, "of_enum")?;
            out(id, "id")?.write(look_up(rules, name, |rules, name| rules.variant(of_enum, name))?);
            Ok(())
        })
    }
}

/// The id by which drops carry a property.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_property_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    id: *mut u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `id` is only written.
    unsafe {
        guard(error, || {
            out(id, "id")?.write(look_up(rules, name, Rules::property)?);
            Ok(())
        })
    }
}
