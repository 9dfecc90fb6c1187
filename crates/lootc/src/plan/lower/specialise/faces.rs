//! Tables that come to a small die with counts of one item, for each case of one or two small inputs.

use lootrt::format::cases::{MOST_FACES, Pair};

use super::classes::{Cases, Classes};
use crate::model::{InputId, Needs, Scope, Type, Variable};
use crate::number::whole;
use crate::plan::code::{Cost, I};
use crate::plan::flat::{Outcomes, face_block};
use crate::plan::lower::{Builder, Lowered};

/// Inputs are counted from 0, so there may be more dice than cases.
const MOST_DICE: u8 = 16;

impl Builder<'_, '_> {
    /// Lowers the guard and the dice, or tells that it did nothing.
    pub(super) fn list_faces(&mut self, cases: &Cases, classes: &Classes, needs: &Needs) -> Lowered<bool> {
        let dice: Option<Vec<Outcomes>> =
            classes.outcomes.iter().map(|runs| runs[0].faces(MOST_FACES as u64)).collect();
        let Some((dice, (by, count))) = dice.zip(self.pair(&cases.inputs)) else { return Ok(false) };
        let Some(blocks) = dice.iter().map(face_block).collect::<Option<Vec<_>>>() else { return Ok(false) };
        let (mut listed, mut story) = (vec![[0; _]; count.into()], None);
        for (inputs, &class) in cases.list.iter().zip(&classes.of_case) {
            let Some(inputs) = inputs else { continue };
            let value = |input: u16| {
                inputs.value(Variable::Input(InputId(input.into()))).and_then(|value| whole(&value)).unwrap_or(0)
                    as usize
            };
            listed[value(by.first) * usize::from(by.stride) + value(by.second)] = blocks[usize::from(class)];
            if self.is_story_of(inputs) {
                story = self.alias_table(&dice[usize::from(class)]);
            }
        }
        if !self.with_notes() {
            let faces = self.planner.plan.data.add(listed.as_flattened());
            self.emit(I::Faces { by, cases: count, faces });
            self.add_cost(Cost::drops(1));
        }
        self.guard(needs)?;
        // The alias table of a die's faces rolls the same dice.
        match story {
            Some(table) => self.sample(table),
            None => self.unreachable(),
        }
        Ok(true)
    }

    /// One or two inputs that make few cases when counted from 0, and how many.
    fn pair(&self, inputs: &[InputId]) -> Option<(Pair, u8)> {
        let values = |id: InputId| {
            let domain = self.model[id].domain;
            u8::try_from(domain.most)
                .ok()?
                .checked_add(1)
                .filter(|_| domain.least >= 0 && !matches!(domain.ty, Type::Enum(_)))
        };
        let (first, second, stride, count) = match *inputs {
            [only] => (only, only, 0, values(only)?),
            [first, second] => (first, second, values(second)?, values(first)?.checked_mul(values(second)?)?),
            _ => return None,
        };
        (count <= MOST_DICE).then_some((Pair { first: first.0 as u16, second: second.0 as u16, stride }, count))
    }
}
