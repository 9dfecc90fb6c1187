//! What differs between versions of the game, which data packs know by their format numbers.

/// The most that any item stacks to. Packs do not say which items stack lower.
pub(super) const FULL_STACK: i64 = 64;

const LAST_OF_1_16: i64 = 6;
const LAST_OF_1_20_4: i64 = 26;
const FIRST_SINGULAR_FOLDERS: i64 = 45;
const LAST_OF_1_21: i64 = 94;
/// The newest that lootc knows.
pub(super) const NEWEST: (i64, &str) = (107, "26.2");

/// A pack format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Version(pub i64);

/// For packs that state none, as mods often do.
impl Default for Version {
    fn default() -> Self {
        Self(LAST_OF_1_21)
    }
}

impl Version {
    pub(super) fn has_plural_folders(self) -> bool {
        self.0 < FIRST_SINGULAR_FOLDERS
    }

    pub(super) fn rounds_counts_down(self) -> bool {
        self.0 <= LAST_OF_1_16
    }

    /// Later, a count below zero reads back as zero.
    pub(super) fn keeps_negative_counts(self) -> bool {
        self.0 <= LAST_OF_1_16
    }

    pub(super) fn caps_set_count(self) -> bool {
        (LAST_OF_1_16 + 1..=LAST_OF_1_20_4).contains(&self.0)
    }

    /// Smelting gives the recipe's count for each item, up to one stack.
    pub(super) fn smelts_by_count(self) -> bool {
        self.0 > LAST_OF_1_21
    }

    pub(super) fn is_unknown(self) -> bool {
        self.0 > NEWEST.0
    }

    /// To follow "is for" or "is in".
    pub(super) fn as_unknown(self) -> String {
        format!("pack format {}, which is newer than lootc knows: the newest is {}, of {}", self.0, NEWEST.0, NEWEST.1)
    }
}
