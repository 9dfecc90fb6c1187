//! The mistakes that a `loot.toml` can hold.

crate::diagnostic::codes! {
    NOT_TOML = Error "not-toml",
    UNKNOWN_SETTING = Error "unknown-setting",
    BAD_SETTING = Error "bad-setting",
}
