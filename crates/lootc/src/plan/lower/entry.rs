//! A public table: its refusals, then its lines.

use std::sync::Arc;

use lootrt::format::wire::Field;
use lootrt::format::{MOST_DROPS, MOST_PROPERTIES, MOST_STEPS_LOG2};

use super::classes::{enum_reading, start_of_map};
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{InputId, Needs, TableId, Type, Variable};
use crate::plan::Planner;
use crate::plan::SHARING_STEPS;
use crate::plan::code::{Cost, I, Op, Routine};
use crate::plan::refusal::{Reason, check_capacities};

/// A table that is too large with its calls shared may not be with each lowered for its own arguments.
pub(in crate::plan) fn entry(planner: &Planner, id: TableId) -> Lowered<Arc<Routine>> {
    let fits =
        |routine: &Arc<Routine>| check_capacities(&planner.model[id], routine.cost, planner.config).next().is_none();
    match lower_entry(planner, id, true) {
        Ok(routine) if !fits(&routine) => lower_entry(planner, id, false).or(Ok(routine)),
        Err(refusal) if matches!(refusal.reason, Reason::Drops | Reason::Properties | Reason::Steps) => {
            lower_entry(planner, id, false).or(Err(refusal))
        }
        result => result,
    }
}

fn lower_entry(planner: &Planner, id: TableId, widens: bool) -> Lowered<Arc<Routine>> {
    let table = &planner.model[id];
    let needs = planner.model.needs(table.reads.inputs());
    let mut builder = Builder::new(planner, widens);
    if !builder.one_draw(table, &needs)? {
        builder.guard(&needs)?;
        if !builder.whole_by_class(&table.body)? {
            builder.block(&table.body)?;
        }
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
        if self.require_by_class(needs).is_some() {
            needs.requires.iter().for_each(|&position| self.assume(&self.model.requires[position].condition, true));
            return Ok(());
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

    /// Finds each enum input's variant by a hash of its id, and not by looking at them all.
    pub(super) fn hash_variants(&mut self) {
        for op in self.ops.iter_mut().filter(|_| self.planner.aim == Optimise::Speed) {
            if let Op::Do(I::VariantInput { to, input }) = *op
                && let Type::Enum(id) = self.model[InputId(input.into())].domain.ty
                && let Some(reading) = enum_reading(input, &self.model[id], |variant| variant as u8)
            {
                let mut map = start_of_map(&[reading]);
                (0..self.model[id].variants.len() as u16).for_each(|variant| variant.write(&mut map));
                *op = Op::Do(I::Class { to, map: self.data.add(&map) });
            }
        }
    }
}
