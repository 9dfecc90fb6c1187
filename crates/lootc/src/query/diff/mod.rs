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
        self.answer(|old| {
            let edits = edits::between([&old.analysis, &new.analysis]);
            Ok(Diff { found: odds::diff::diff(old.model(), new.model()), edits, all: false })
        })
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
