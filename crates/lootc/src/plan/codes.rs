//! The mistakes that this stage reports.

crate::diagnostic::codes! {}
