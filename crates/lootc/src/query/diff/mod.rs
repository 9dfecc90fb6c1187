//! What changed between two versions of the rules.

mod data;
mod digest;
mod edits;
pub(crate) mod prose;

use std::fmt;

use serde::{Serialize, Serializer};

use super::Rules;
use crate::error::Error;
use crate::odds;

/// The answer of `lootc diff`.
pub struct Diff {
    pub(crate) found: odds::diff::Diff,
    edits: Vec<edits::Edit>,
    all: bool,
}

impl Rules {
    /// What changed from these rules to `new`. Tables, items and inputs are matched by name.
    pub fn diff(&self, new: &Self) -> Result<Diff, Error> {
        self.compare(new, false)
    }

    /// The same, as with `--all`: it prints every change, and looks at every table that an edit reaches.
    pub fn diff_all(&self, new: &Self) -> Result<Diff, Error> {
        self.compare(new, true)
    }

    fn compare(&self, new: &Self, all: bool) -> Result<Diff, Error> {
        self.answer(|old| {
            let (edits, [old, new]) = (edits::between([&old.analysis, &new.analysis]), [old.model(), new.model()]);
            let found = if all { odds::diff::diff_within(old, new, usize::MAX) } else { odds::diff::diff(old, new) };
            Ok(Diff { found, edits, all })
        })
    }
}

impl Diff {
    /// Whether all that is compared is known to be equal.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn markdown(&self) -> String {
        prose::write(&self.found, &self.edits, true, self.all)
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&prose::write(&self.found, &self.edits, false, self.all))
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut json = data::json(&self.found);
        json["edits"] = serde_json::json!(self.edits);
        json.serialize(serializer)
    }
}
