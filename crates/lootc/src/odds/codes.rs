//! The mistakes that this stage reports.

crate::diagnostic::codes! {
    FAILED = Error "assertion-failed",
    COVERS_NOTHING = Error "assertion-covers-nothing",
    UNDECIDED = Error "assertion-undecided",
    FAULTY = Error "assertion-faulty",
}
