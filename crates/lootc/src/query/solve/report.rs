//! A solution as text and as JSON.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::Solution;
use crate::number::Number;
use crate::syntax::quote_name;
use crate::text::number::in_full;
use crate::text::words::{joined, printable};

impl Solution {
    fn typed(&self, value: &Number) -> String {
        let percent = in_full(&(value * Number::from(100)));
        if self.is_percentage && !percent.contains('/') { percent + "%" } else { in_full(value) }
    }

    fn stretch(&self, [least, most]: &[Number; 2]) -> String {
        if least == most {
            format!("at {}", self.typed(least))
        } else {
            format!("from {} to {}", self.typed(least), self.typed(most))
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (assertion, name) = (printable(&self.assertion), printable(&quote_name(&self.formula)));
        let stretches = joined(&Vec::from_iter(self.ranges.iter().map(|edges| self.stretch(edges))), "and");
        match &self.value {
            None => {
                let searched = self.stretch(&self.searched);
                writeln!(
                    out,
                    "\"{assertion}\" holds for none of the {} values of {name} that were tried, {searched}.",
                    self.tried
                )?;
            }
            Some(value) => {
                let verb = if self.is_nearest { "is never met exactly, and comes nearest" } else { "holds" };
                writeln!(out, "\"{assertion}\" {verb} with {name} {stretches}.")?;
                writeln!(out, "  formula {name} = {}", self.typed(value))?;
            }
        }
        if !self.is_monotonic {
            writeln!(
                out,
                "The assertion does not move one way with {name}, so a stretch narrower than the search's steps may have been missed."
            )?;
        }
        self.left_out
            .iter()
            .try_for_each(|(edges, reason)| writeln!(out, "Left out, {}: {}", self.stretch(edges), printable(reason)))
    }
}

impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ranges = self.ranges.iter().map(|edges| edges.each_ref().map(in_full));
        let left_out = self
            .left_out
            .iter()
            .map(|([least, most], reason)| json!({ "least": in_full(least), "most": in_full(most), "reason": reason }));
        let solution = json!({
            "least": self.ranges.first().map(|[least, _]| in_full(least)),
            "most": self.ranges.last().map(|[_, most]| in_full(most)),
            "value": self.value.as_ref().map(in_full),
            "holds": self.value.is_some() && !self.is_nearest,
            "monotonic": self.is_monotonic,
            "ranges": ranges.collect::<Vec<_>>(),
            "left_out": left_out.collect::<Vec<_>>(),
        });
        solution.serialize(serializer)
    }
}
