//! The `with` blocks that give a drop its properties and parts.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::int::Int;
use super::items::dictionary;
use super::subroutine::Subroutine;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Action, Comparison, Expr, ExprKind, ItemId, Line, Lines, Part, PropertyId, Reads, Type, Variable};
use crate::plan::code::{Cost, I, Op, Register};

/// The drop or the part that `item` stands for.
pub(super) struct Decorating {
    pub item: Value,
    subject: Subject,
    properties: Vec<(PropertyId, Held)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Drop,
    Part,
    /// A part that `holds` is looking at, by its entry in the buffer.
    Finished(Register),
}

#[derive(Clone, Copy)]
enum Held {
    /// Only lines that always run set it, so its value needs no home of its own.
    Straight(Option<Int>),
    /// Holds one less than the property's least value until it is set.
    Register(Register),
}

/// Whether a line always runs, and sets a property so simply that it is never lowered case by case.
fn is_straight(line: &Line) -> bool {
    let Action::SetProperty { value, .. } = &line.action else { return false };
    line.condition.is_none() && line.chance.is_none() && Reads::of_expr(value).variables.is_empty()
}

/// The properties that some lines set, without those of the parts that they add.
fn properties_set<'a>(lines: impl Iterator<Item = &'a Line>) -> BTreeSet<PropertyId> {
    fn visit(part: Part, found: &mut BTreeSet<PropertyId>) {
        match part {
            Part::Action(Action::SetProperty { property, .. }) => found.extend([property]),
            Part::Action(Action::Expanded { body, .. }) => found.extend(properties_set(body.iter())),
            Part::Action(Action::AddPart { .. }) | Part::Expr(_) => {}
            Part::Action(action) => action.each_part(&mut |part| visit(part, found)),
        }
    }
    let mut found = BTreeSet::new();
    lines.for_each(|line| visit(Part::Action(&line.action), &mut found));
    found
}

/// How many nodes some lines have, and whether any of them is the drop's item itself.
fn size_and_item(lines: &[Line]) -> (usize, bool) {
    fn visit(part: Part, found: &mut (usize, bool)) {
        found.0 += 1;
        match part {
            Part::Action(action) => action.each_part(&mut |part| visit(part, found)),
            Part::Expr(expr) => {
                found.1 |= matches!(expr.kind(), ExprKind::DropItem);
                expr.kind().each_child(|child| visit(Part::Expr(child), found));
            }
        }
    }
    let mut found = (0, false);
    lines.iter().for_each(|line| line.each_part(&mut |part| visit(part, &mut found)));
    found
}

impl Builder<'_, '_> {
    /// Runs the `with` blocks on the last drop or part.
    pub(super) fn decorate(&mut self, item: &Value, withs: &[Lines]) -> Lowered {
        let (model, of_part) = (self.model, self.decorating.is_some());
        let all: Vec<_> = withs.iter().flat_map(|lines| lines.iter().cloned()).collect();
        let (reads, (size, reads_item)) = (Reads::of_lines(model, &all), size_and_item(&all));
        self.spend(size / 16)?;
        let (subject, known) =
            (if of_part { Subject::Part } else { Subject::Drop }, item.known().map(ItemId::from_value));
        let reads_local = reads.variables.iter().any(|variable| matches!(variable, Variable::Local(_)));
        if reads_local || (known.is_none() && reads.drop) {
            return self.decorate_in_place(item.clone(), subject, withs);
        }
        let key = Subroutine::With {
            blocks: withs.iter().map(|lines| Arc::as_ptr(lines).addr()).collect(),
            of_part,
            item: known.filter(|_| reads_item),
            declared: reads.properties.iter().map(|&property| model.declared(known?, property)).collect(),
        };
        let item = crate::number::Number::from(known.map_or(0, |item| item.0)).into();
        let routine = self.subroutine(key, |builder| builder.decorate_in_place(item, subject, withs))?;
        self.call(routine, &[]);
        Ok(())
    }

    /// Lowers something in which `item` is another drop or part, and no outer `distinct` block applies.
    fn about<T>(&mut self, subject: Decorating, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Fragment, T)> {
        let outer = (self.decorating.replace(subject), std::mem::take(&mut self.memories));
        let lowered = self.fragment(lower);
        (self.decorating, self.memories) = outer;
        lowered
    }

    /// The blocks run innermost first, and then what they set is attached.
    fn decorate_in_place(&mut self, item: Value, subject: Subject, withs: &[Lines]) -> Lowered {
        let lines = || withs.iter().flat_map(|lines| lines.iter());
        let branched = properties_set(lines().filter(|line| !is_straight(line)));
        let mut properties = Vec::new();
        for property in properties_set(lines()) {
            let unset = Int::constant(self.model[property].domain.least).affine(1, -1);
            let held =
                if branched.contains(&property) { Held::Register(self.copy(unset?)) } else { Held::Straight(None) };
            properties.push((property, held));
        }
        let (code, ()) = self.about(Decorating { item, subject, properties }, |this| {
            withs.iter().rev().try_for_each(|lines| this.block(lines))?;
            let properties = this.decorating.as_ref().map(|drop| drop.properties.clone()).unwrap_or_default();
            this.add_cost(Cost { properties: properties.len() as u64, ..Cost::default() });
            properties.into_iter().try_for_each(|(property, held)| this.attach(subject, property, held))
        })?;
        let entries = code.cost.properties;
        self.append(Fragment {
            cost: Cost { looks: 0, properties_each: entries, ..code.cost.looking_at(entries) },
            ..code
        });
        Ok(())
    }

    fn attach(&mut self, subject: Subject, property: PropertyId, held: Held) -> Lowered {
        let (declared, skip) = (&self.model[property], self.label());
        let mut value = match held {
            Held::Straight(None) => return Ok(()),
            Held::Straight(Some(value)) => value,
            Held::Register(register) => {
                let value = Int::register(register, declared.domain.least - 1, declared.domain.most);
                self.jump_by_sign(Comparison::Less, value.affine(1, -declared.domain.least)?, skip)?;
                value.at_least(declared.domain.least)
            }
        };
        if let Type::Enum(id) = declared.domain.ty {
            let variants = &self.model[id].variants;
            let id = self.lookup_each(value, |position| Some(variants.get(position as usize)?.id.into()))?;
            value = self.floor(&id)?;
        }
        let (property, value) = (lootrt::name_id(&declared.about.name), self.hold(value));
        self.emit(if subject == Subject::Drop {
            I::Attach { property, value }
        } else {
            I::AttachToPart { property, value }
        });
        self.place(skip);
        Ok(())
    }

    fn held(&mut self, property: PropertyId) -> Option<&mut Held> {
        self.decorating.as_mut()?.properties.iter_mut().find(|(id, _)| *id == property).map(|(_, held)| held)
    }

    pub(super) fn set_property(&mut self, property: PropertyId, value: &Expr) -> Lowered {
        let domain = self.model[property].domain;
        let value = self.whole(value)?.within(domain.least, domain.most);
        match self.held(property) {
            Some(Held::Straight(held)) => *held = Some(value),
            Some(&mut Held::Register(register)) => self.assign(register, value),
            None => self.unreachable(),
        }
        Ok(())
    }

    pub(super) fn drop_property(&mut self, property: PropertyId) -> Lowered<Int> {
        let (model, held) = (self.model, self.held(property).copied());
        let domain = model[property].domain;
        let Some(Decorating { item, subject, .. }) = &self.decorating else { return Ok(Int::constant(domain.least)) };
        let (item, subject) = (item.clone(), *subject);
        // Where nothing is declared, the prover showed that a value is set before it is read.
        let declared = |item| model.declared(item, property).unwrap_or(domain.least);
        let register = match (subject, held) {
            (Subject::Finished(part), _) => return self.part_property(part, &item, property, declared),
            (_, Some(Held::Register(register))) => register,
            (_, Some(Held::Straight(Some(value)))) => return Ok(value),
            _ => return self.int_per_item(&item, declared),
        };
        // Never the register itself, which a later line may set.
        let held = Int::register(register, domain.least - 1, domain.most);
        let (least, declared) = (Int::constant(domain.least), self.int_per_item(&item, declared)?);
        let range = [domain.least.into(), domain.most.into()];
        let raised = self.compute([held, least], range, |to, [a, b]| I::Max { to, a, b })?;
        if declared == least {
            return Ok(raised);
        }
        let unset = self.compute([held, least], [0, 1], |to, [a, b]| I::Less { to, a, b })?;
        let lift = self.multiply(unset, declared.affine(1, -domain.least)?)?;
        Ok(self.add(raised, lift)?.within(domain.least, domain.most))
    }

    /// The buffer holds a variant as its id.
    fn part_property(
        &mut self,
        part: Register,
        item: &Value,
        id: PropertyId,
        declared: impl Fn(ItemId) -> i64,
    ) -> Lowered<Int> {
        let (domain, property) = (self.model[id].domain, lootrt::name_id(&self.model[id].about.name));
        let variants = if let Type::Enum(id) = domain.ty { &self.model[id].variants[..] } else { &[] };
        let stored = |value: i64| variants.get(value as usize).map_or(value, |variant| variant.id.into());
        let otherwise = self.int_per_item(item, |item| stored(declared(item)))?;
        let ends = if variants.is_empty() { [domain.least.into(), domain.most.into()] } else { [0, u32::MAX.into()] };
        let value =
            self.compute([otherwise], ends, |to, [otherwise]| I::PartProperty { to, part, property, otherwise })?;
        if variants.is_empty() {
            return Ok(value);
        }
        Ok(self.find(value, &dictionary(variants.iter().map(|variant| variant.id).zip(0..)), domain.most)?.at_least(0))
    }

    /// Goes back over the drop's parts until one passes.
    pub(super) fn holds(&mut self, items: &Arc<[ItemId]>, filter: Option<&Expr>) -> Lowered<Int> {
        if items.is_empty() || self.decorating.as_ref().is_none_or(|drop| drop.subject != Subject::Drop) {
            return Ok(Int::ZERO);
        }
        let entries = self.count_entries()?;
        let (found, cursor, item) = (self.copy(Int::ZERO), self.copy(entries), self.register());
        let (again, done) = (self.label(), self.label());
        let (code, ()) = self.fragment(|this| {
            this.place(again);
            this.emit(I::PreviousPart { cursor, item, target: done });
            let id = Int::register(item, 0, u32::MAX.into());
            let index = this.position_among(&id.into(), items)?;
            this.jump_by_sign(Comparison::Less, index, again)?;
            let item = this.item_with_id(id, Some(items.clone()), Some(index.at_least(0)));
            let part = Decorating { item, subject: Subject::Finished(cursor), properties: Vec::new() };
            let (test, ()) =
                this.about(part, |this| filter.map_or(Ok(()), |filter| this.jump_unless(filter, again)))?;
            this.append(test);
            this.assign(found, Int::ONE);
            Ok(())
        })?;
        // A round for each entry at most, and each instruction of the filter goes over an entry once at most.
        self.append(Fragment { cost: Cost { looks: 2 * code.cost.steps, ..code.cost }, ..code });
        self.ops.push(Op::Label(done));
        Ok(Int::register(found, 0, 1))
    }
}
