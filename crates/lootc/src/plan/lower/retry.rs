//! Lines whose numbers are too long for registers, lowered once for each value of a variable or,
//! failing that, with long fractions.

use super::scope::size;
use super::{Builder, Lowered};
use crate::model::{Reads, Variable};
use crate::number::Number;
use crate::plan::refusal::{Reason, Refusal};

/// The most copies of one line.
const MOST_CASES: u64 = 4_096;

impl Builder<'_, '_> {
    /// Lowers something that `reads`. Constants may be of any length, so if its numbers are too long,
    /// it makes small variables constant, the smallest first, until they are not.
    pub(super) fn retrying(
        &mut self,
        reads: impl FnOnce() -> Reads,
        lower: &mut dyn FnMut(&mut Self) -> Lowered,
    ) -> Lowered {
        match self.scoped(&mut *lower) {
            Err(refusal) if refusal.reason == Reason::Number && self.may_be_long => {
                Err(Refusal { reason: Reason::NumberInEveryCase, ..refusal })
            }
            Err(refusal) if refusal.reason == Reason::Number => {
                let unknown = self.bindings.unknown(reads().variables);
                let mut small: Vec<_> = unknown
                    .into_iter()
                    .filter_map(|variable| Some((size(&self.bindings.range(variable)?), variable)))
                    .collect();
                small.sort_by_key(|(size, _)| *size);
                let settled = Refusal { reason: Reason::NumberInEveryCase, ..refusal };
                // One variable is usually to blame, and the others would only multiply the copies.
                let alone = small.iter().map(std::slice::from_ref);
                let together = (2..=small.len()).map(|count| &small[..count]);
                for variables in alone.chain(together) {
                    if variables.iter().fold(1u64, |cases, (size, _)| cases.saturating_mul(*size)) > MOST_CASES {
                        continue;
                    }
                    match self.scoped(|this| this.case_by_case(variables, lower)) {
                        Err(refusal) if refusal.reason == Reason::Number => {}
                        result => return result,
                    }
                }
                self.allowing_long(lower).map_err(|last| if last.reason == Reason::Number { settled } else { last })
            }
            result => result,
        }
    }

    fn case_by_case(&mut self, variables: &[(u64, Variable)], lower: &mut dyn FnMut(&mut Self) -> Lowered) -> Lowered {
        let Some((&(_, variable), others)) = variables.split_first() else { return lower(self) };
        let key = self.read(variable)?;
        let key = self.floor(&key)?;
        let arms = self.switch(key, |this, value| {
            this.bindings.bind(variable, Number::from(value));
            this.case_by_case(others, lower)
        })?;
        self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
        Ok(())
    }
}
