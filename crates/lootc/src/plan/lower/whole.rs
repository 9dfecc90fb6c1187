//! A public table that is one draw, which the runtime makes in its caller's code: a pick if it reads
//! nothing, or a small die with counts of one item for each case of one or two small inputs.

use lootrt::format::cases::{MOST_FACES, Pair};

use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Env, InputId, Needs, Scope, Table, Type, Variable};
use crate::number::Number;
use crate::plan::code::{Cost, I};
use crate::plan::flat::{Outcomes, face_block};

/// Inputs are counted from 0, so some dice may be for values that they never have.
const MOST_DICE: u8 = 8;

impl Builder<'_, '_> {
    /// Lowers the guard and the lines, or tells that it did nothing.
    pub(super) fn one_draw(&mut self, table: &Table, needs: &Needs) -> Lowered<bool> {
        if self.planner.aim != Optimise::Speed || !table.reads.states().is_empty() {
            return Ok(false);
        }
        if !needs.inputs.is_empty() {
            return self.list_faces(table, needs);
        }
        let outcomes = self.flatten(false, |flattener, scope| flattener.block(&table.body, scope));
        let alias = outcomes.filter(|outcomes| !outcomes.is_certain()).and_then(|outcomes| self.alias_table(&outcomes));
        Ok(alias.map(|alias| self.sample(alias)).is_some())
    }

    fn list_faces(&mut self, table: &Table, needs: &Needs) -> Lowered<bool> {
        let Some((by, count)) = self.pair(&Vec::from_iter(needs.inputs.iter().copied())) else { return Ok(false) };
        let (mut listed, mut story, mut is_certain) = (vec![[0; _]; count.into()], None, true);
        for (case, block) in (0..).zip(&mut listed) {
            let Some(inputs) = self.allowed_case(by, case, needs) else { continue };
            let outcomes = self.flatten(false, |flattener, _| flattener.block(&table.body, &inputs));
            is_certain &= outcomes.as_ref().is_some_and(Outcomes::is_certain);
            let Some(die) = outcomes.and_then(|outcomes| outcomes.faces(MOST_FACES as u64)) else { return Ok(false) };
            let Some(faces) = face_block(&die) else { return Ok(false) };
            *block = faces;
            let has =
                |given: &Env| inputs.values.iter().all(|(input, value)| given.value(*input).as_ref() == Some(value));
            if self.planner.story.is_some_and(has) {
                story = self.alias_table(&die);
            }
        }
        // Tables can share the code that these get otherwise.
        if is_certain {
            return Ok(false);
        }
        if !self.with_notes() {
            let faces = self.data.add(listed.as_flattened());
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

    fn allowed_case(&self, by: Pair, case: u8, needs: &Needs) -> Option<Env> {
        let first = case.checked_div(by.stride).unwrap_or(case);
        let mut inputs = Env::default();
        for (input, value) in [(by.first, first), (by.second, case.checked_rem(by.stride).unwrap_or(case))] {
            let id = InputId(input.into());
            inputs.set(Variable::Input(id), self.model[id].domain.contains(value.into()).then(|| Number::from(value))?);
        }
        let holds = |&require: &usize| {
            self.model.eval(&self.model.requires[require].condition, &inputs).is_ok_and(|it| !it.is_zero())
        };
        needs.requires.iter().all(holds).then_some(inputs)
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
