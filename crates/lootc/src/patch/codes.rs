//! The mistakes that this stage reports.

crate::diagnostic::codes! {
    MISSING_TARGET = Error "patch-target-missing",
    AMBIGUOUS_TARGET = Error "patch-target-ambiguous",
    PATCHED_TWICE = Error "patched-twice",
    SCALES_REST = Error "patch-scales-rest",
    SHEDS_ODDS = Warning "patch-sheds-odds",
    ADDS_BESIDE_PICK = Warning "patch-beside-pick",
}
