//! The mistakes that this stage reports.

crate::diagnostic::codes! {
    RUNTIME_NUMBER = Error "runtime-number",
    TOO_MANY_DROPS = Error "too-many-drops",
    TOO_MANY_STEPS = Error "too-many-steps",
    TOO_MUCH_MEMORY = Error "too-much-memory",
    TOO_MUCH_CODE = Error "too-much-code",
    OVER_CAPACITY = Error "over-capacity",
    STRIPPED_NAME_CLASH = Error "stripped-name-clash",
}
