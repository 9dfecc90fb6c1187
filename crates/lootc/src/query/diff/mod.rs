//! What changed between two versions of the rules.

mod data;
pub(crate) mod prose;

use std::fmt;

use serde::{Serialize, Serializer};

use super::Rules;
use crate::error::Error;
use crate::odds;

/// The answer of `lootc diff`.
pub struct Diff {
    pub(crate) found: odds::diff::Diff,
    all: bool,
}

impl Rules {
    /// What changed from these rules to `new`. Tables, items and inputs are matched by name.
    pub fn diff(&self, new: &Self) -> Result<Diff, Error> {
        self.answer(|old| Ok(Diff { found: odds::diff::diff(old.model(), new.model()), all: false }))
    }
}

impl Diff {
    /// Whether all that is compared is known to be equal.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// Whether the text and the Markdown hold every change, and not just the largest.
    pub fn show_all(&mut self, all: bool) {
        self.all = all;
    }

    pub fn markdown(&self) -> String {
        prose::write(&self.found, true, self.all)
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&prose::write(&self.found, false, self.all))
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        data::json(&self.found).serialize(serializer)
    }
}
