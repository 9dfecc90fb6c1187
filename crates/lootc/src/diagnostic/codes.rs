//! Every kind of mistake, by the stage that finds it.

use super::{Code, Severity};

macro_rules! codes {
    ($($constant:ident = $severity:ident $name:literal,)*) => {
        $(pub(crate) const $constant: Code = Code { name: $name, severity: Severity::$severity };)*
        pub const ALL: &[Code] = &[$($constant),*];
    };
}

codes! {
    // The text
    ENCODING = Error "encoding",
    SYNTAX = Error "syntax",
    UNCLOSED = Error "unclosed",
    COMMENT_STYLE = Error "comment-style",
    AMBIGUOUS_NUMBER = Error "ambiguous-number",
    AMBIGUOUS_RANGE = Error "ambiguous-range",
    KEYWORD_AS_NAME = Error "keyword-as-name",
    BAD_CHARACTER = Error "bad-character",
    BAND_SHAPE = Error "band-shape",
    TEXT_LIMIT = Error "text-limit",
    // Patches
    MISSING_TARGET = Error "patch-target-missing",
    AMBIGUOUS_TARGET = Error "patch-target-ambiguous",
    PATCHED_TWICE = Error "patched-twice",
    SCALES_REST = Error "patch-scales-rest",
    SHEDS_ODDS = Warning "patch-sheds-odds",
    PATCH_OVERWRITES = Warning "patch-overwrites",
    PATCH_MISSES = Warning "patch-misses",
    ADDS_BESIDE_PICK = Warning "patch-beside-pick",
    // Names and types
    UNKNOWN_NAME = Error "unknown-name",
    DUPLICATE = Error "duplicate",
    HIDDEN_NAME = Error "hidden-name",
    AMBIGUOUS_VARIANT = Error "ambiguous-variant",
    ID_CLASH = Error "id-clash",
    CYCLE = Error "cycle",
    WRONG_TYPE = Error "wrong-type",
    WRONG_ARGUMENTS = Error "wrong-arguments",
    MIXED_NUMBERS = Error "mixed-numbers",
    NOT_A_CHANCE = Error "not-a-chance",
    MIXED_ODDS = Error "mixed-odds",
    NO_REST_ROW = Error "no-rest-row",
    DISTINCT_SHARES = Error "distinct-shares",
    IF_WITHOUT_ELSE = Error "if-without-else",
    MISPLACED = Error "misplaced",
    MISPLACED_DRAW = Error "misplaced-draw",
    MISPLACED_SET = Error "misplaced-set",
    NOT_CONSTANT = Error "not-constant",
    BAD_CONSTANT = Error "bad-constant",
    PRIVATE_TABLE = Error "private-table",
    EXPANSION_LIMIT = Error "expansion-limit",
    CHANCE_ENDS_AT_COMMA = Warning "chance-ends-at-comma",
    UNUSED = Warning "unused",
    // Proofs
    CHANCE_RANGE = Error "chance-range",
    SHARES_TOTAL = Error "shares-total",
    NEGATIVE = Error "negative-number",
    FRACTIONAL = Error "fractional-number",
    DIVISION_BY_ZERO = Error "division-by-zero",
    BAD_POWER = Error "bad-power",
    REVERSED_CLAMP = Error "reversed-clamp",
    EMPTY_RANGE = Error "empty-range",
    GAP = Error "uncovered-value",
    OVERLAP = Error "overlapping-patterns",
    EMPTY_PICK = Error "empty-pick",
    MISSING_PROPERTY = Error "missing-property",
    OUTSIDE_TYPE = Error "outside-type",
    COUNT_TOO_LARGE = Error "count-too-large",
    OVERSIZED = Error "number-too-long",
    IMPOSSIBLE_REQUIRE = Error "impossible-require",
    UNPROVED = Error "cannot-prove",
    FORBIDDEN_DEFAULTS = Warning "forbidden-defaults",
    UNREACHABLE = Warning "unreachable",
    NEVER_DROPS = Warning "never-drops",
    PICK_MEANT = Warning "adds-up-to-100",
    DISTINCT_DUPLICATE = Warning "distinct-duplicate",
    DISTINCT_RUNS_OUT = Warning "distinct-runs-out",
    TRY_NEVER_FAILS = Warning "try-never-fails",
    NEVER_OPENED = Warning "container-never-drops",
    // Assertions
    FAILED = Error "assertion-failed",
    COVERS_NOTHING = Error "assertion-covers-nothing",
    UNDECIDED = Error "assertion-undecided",
    FAULTY = Error "assertion-faulty",
    // Building the table
    RUNTIME_NUMBER = Error "runtime-number",
    TOO_MANY_DROPS = Error "too-many-drops",
    TOO_MANY_STEPS = Error "too-many-steps",
    TOO_MUCH_MEMORY = Error "too-much-memory",
    TOO_MUCH_CODE = Error "too-much-code",
    OVER_CAPACITY = Error "over-capacity",
    STRIPPED_NAME_CLASH = Error "stripped-name-clash",
    // `loot.toml`
    NOT_TOML = Error "not-toml",
    UNKNOWN_SETTING = Error "unknown-setting",
    BAD_SETTING = Error "bad-setting",
    // Generated constants
    CONSTANT_CLASH = Error "constant-clash",
}
