//! The mistakes that generating bindings can meet.

crate::diagnostic::codes! {
    CONSTANT_CLASH = Error "constant-clash",
}
