//! A public table: its refusals, then its lines.

use lootrt::format::{MOST_DROPS, MOST_PROPERTIES, MOST_STEPS_LOG2};

use super::{Builder, Lowered};
use crate::model::{Needs, TableId, Type, Variable};
use crate::plan::Planner;
use crate::plan::SHARING_STEPS;
use crate::plan::code::{Cost, I, Op, RoutineId};
use crate::plan::refusal::Reason;

pub(crate) fn entry(planner: &mut Planner, id: TableId) -> Lowered<RoutineId> {
    let table = &planner.model[id];
    let needs = planner.model.needs(table.reads.inputs());
    let mut builder = Builder::new(planner);
    if !builder.specialise(table, &needs)? {
        builder.guard(&needs)?;
        builder.table_body(table)?;
    }
    let Cost { drops, properties, steps, .. } = builder.cost;
    match () {
        () if drops > MOST_DROPS.into() => Err(Reason::Drops.into()),
        () if properties > MOST_PROPERTIES.into() => Err(Reason::Properties.into()),
        () if steps.saturating_add(SHARING_STEPS) >= 1 << MOST_STEPS_LOG2 => Err(Reason::Steps.into()),
        () => builder.finish(Op::Do(I::End {})),
    }
}

impl Builder<'_, '_> {
    /// Refuses inputs that are unset, not variants or forbidden, before anything changes.
    pub(super) fn guard(&mut self, needs: &Needs) -> Lowered {
        for &id in &needs.inputs {
            let (input, variable) = (&self.model[id], Variable::Input(id));
            if let Type::Enum(_) = input.domain.ty {
                let variant = self.read(variable)?;
                self.bindings.bind(variable, variant);
            } else if input.default.is_none() {
                self.emit(I::Need { input: id.0 as u16 });
            }
        }
        for &position in &needs.requires {
            let condition = &self.model.requires[position].condition;
            let (broken, kept) = (self.label(), self.label());
            self.retrying(|| crate::model::Reads::of_expr(condition), &mut |this| this.jump_unless(condition, broken))?;
            self.emit(I::Jump { target: kept });
            self.place(broken);
            self.emit(I::Refuse { require: position as u16 });
            self.place(kept);
            self.assume(condition, true);
        }
        Ok(())
    }
}
