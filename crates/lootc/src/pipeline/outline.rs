//! A model written out flat, so that two versions of it can be compared piece by piece.

use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::*;
use crate::source::Span;

/// All that the later stages can see of a piece. The tables that it names and its spans are kept
/// apart, since an edit elsewhere moves them.
#[derive(Default)]
pub(super) struct Outline {
    pub bytes: Vec<u8>,
    pub spans: Vec<Span>,
    pub tables: Vec<TableId>,
}

struct Writer {
    outline: Outline,
    /// Numbered as they are met.
    locals: FxHashMap<LocalId, u32>,
}

impl Hasher for Writer {
    fn write(&mut self, bytes: &[u8]) {
        self.outline.bytes.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes themselves are compared")
    }
}

impl Outline {
    fn of(write: impl FnOnce(&mut Writer)) -> Self {
        let mut writer = Writer { outline: Self::default(), locals: FxHashMap::default() };
        write(&mut writer);
        writer.outline
    }

    /// What any table may depend on.
    pub(super) fn of_declarations(model: &Model) -> Self {
        Self::of(|out| {
            for Enum { about, variants } in &model.enums {
                (&about.name, Vec::from_iter(variants.iter().map(|it| (&it.about.name, it.id)))).hash(out);
            }
            Vec::from_iter(model.properties.iter().map(|it| (&it.about.name, it.domain, it.default))).hash(out);
            Vec::from_iter(model.items.iter().map(|it| (it.id, it.active, &it.tags, &it.properties))).hash(out);
            for slots in [&model.inputs, &model.states] {
                Vec::from_iter(slots.iter().map(|it| (&it.about.name, it.domain, it.default))).hash(out);
            }
            (Vec::from_iter(model.sets.iter().map(|it| &it.members)), model.rarity, model.damaged).hash(out);
            model.requires.iter().for_each(|require| out.expr(&require.condition));
        })
    }

    pub(super) fn of_table(table: &Table) -> Self {
        Self::of(|out| {
            (table.public, table.damaged, discriminant(&table.origin), table.parameters.len()).hash(out);
            table.parameters.iter().for_each(|local| out.local(*local));
            out.lines(&table.body);
        })
    }

    /// Its wording is taken to be the same if its span is untouched.
    pub(super) fn of_assertion(assertion: &Assertion) -> Self {
        Self::of(|out| {
            out.outline.spans.push(assertion.span);
            out.optional(&assertion.when);
            let (tables, expected) = match &assertion.claim {
                Claim::That(condition) => return out.expr(condition),
                Claim::Never { items, tables }
                | Claim::Always { items, tables }
                | Claim::Obtainable { items, tables } => {
                    out.items(items);
                    (tables, &[][..])
                }
                Claim::Measure { items, weight, tables, expected, long_run: _, measure: _ } => {
                    out.items(items);
                    out.optional(weight);
                    (tables, &expected[..])
                }
                Claim::Wait { statistic, goal, tables, expected } => {
                    if let WaitStatistic::Share(share) = statistic {
                        share.hash(out);
                    }
                    for term in &goal.terms {
                        term.count.hash(out);
                        out.items(&term.items);
                    }
                    (tables, &expected[..])
                }
            };
            expected.iter().for_each(|(_, bound)| out.expr(bound));
            out.outline.tables.extend(&tables.tables);
        })
    }
}

impl Writer {
    fn local(&mut self, local: LocalId) {
        let next = self.locals.len() as u32;
        let number = *self.locals.entry(local).or_insert(next);
        number.hash(self);
    }

    fn items(&mut self, items: &ItemSet) {
        items.items.hash(self);
        self.optional(&items.filter);
    }

    fn optional(&mut self, expr: &Option<Expr>) {
        expr.is_some().hash(self);
        expr.iter().for_each(|expr| self.expr(expr));
    }

    fn lines(&mut self, lines: &[Line]) {
        lines.len().hash(self);
        for Line { condition, chance, action, span } in lines {
            self.outline.spans.push(*span);
            self.optional(condition);
            self.optional(chance);
            self.action(action);
        }
    }

    fn blocks<const N: usize>(&mut self, exprs: &[&Expr], blocks: [Option<&Lines>; N]) {
        exprs.iter().for_each(|expr| self.expr(expr));
        for block in blocks {
            block.is_some().hash(self);
            block.into_iter().for_each(|lines| self.lines(lines));
        }
    }

    fn patterns<T>(&mut self, choice: &Match<T>) {
        let band = if let MatchOrigin::Band(name, _) = &choice.origin { Some(name) } else { None };
        (discriminant(&choice.origin), band.map(Arc::as_ref), choice.arms.len()).hash(self);
        for arm in &choice.arms {
            self.outline.spans.push(arm.pattern_span);
            Vec::from_iter(arm.ranges.iter().map(|range| (&range.least, &range.most))).hash(self);
        }
    }

    fn action(&mut self, action: &Action) {
        discriminant(action).hash(self);
        match action {
            Action::Nothing | Action::Invalid => {}
            Action::Let { local, value } => {
                self.local(*local);
                self.expr(value);
            }
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                self.blocks(&[item, count], [with.as_ref()]);
            }
            Action::Block(body) | Action::First(body) => self.lines(body),
            Action::Roll { table, arguments, with, span } => {
                self.outline.tables.push(*table);
                self.outline.spans.push(*span);
                arguments.len().hash(self);
                self.blocks(&Vec::from_iter(arguments), [with.as_ref()]);
            }
            Action::Expanded { body, with, table: _ } => self.blocks(&[], [Some(body), with.as_ref()]),
            Action::Repeat { times: count, body } | Action::Limit { most: count, body } => {
                self.blocks(&[count], [Some(body)])
            }
            Action::If { condition: first, then: body, otherwise } | Action::Try { times: first, body, otherwise } => {
                self.blocks(&[first], [Some(body), otherwise.as_ref()]);
            }
            Action::Pick(pick) => {
                (pick.distinct, discriminant(&pick.kind), pick.rows.len()).hash(self);
                self.outline.spans.push(pick.span);
                self.expr(&pick.times);
                for Row { condition, odds, action, span } in &pick.rows {
                    self.outline.spans.push(*span);
                    self.optional(condition);
                    self.optional(odds);
                    self.action(action);
                }
            }
            Action::Match(choice) => {
                self.patterns(choice);
                self.expr(&choice.value);
                choice.arms.iter().for_each(|arm| self.lines(std::slice::from_ref(&arm.body)));
            }
            Action::Distinct(distinct) => {
                (&distinct.classes, distinct.set).hash(self);
                self.outline.spans.push(distinct.span);
                self.lines(&distinct.body);
            }
            Action::EmptySet(set) => set.hash(self),
            Action::Set { state: StateId(which), value }
            | Action::SetProperty { property: PropertyId(which), value } => {
                which.hash(self);
                self.expr(value);
            }
        }
    }

    fn expr(&mut self, expr: &Expr) {
        (discriminant(expr.kind()), expr.ty()).hash(self);
        self.outline.spans.push(expr.span());
        match expr.kind() {
            ExprKind::Constant(value) => (value.numerator(), value.denominator()).hash(self),
            ExprKind::Variable(Variable::Local(local)) | ExprKind::Let { local, .. } => {
                u8::MAX.hash(self);
                self.local(*local);
            }
            ExprKind::Variable(variable) => variable.hash(self),
            ExprKind::Unary(operator, _) => operator.hash(self),
            ExprKind::Binary(operator, ..) => operator.hash(self),
            ExprKind::Match(choice) => self.patterns(choice),
            ExprKind::ItemProperty { property, .. } | ExprKind::DropProperty(property) => property.hash(self),
            ExprKind::ItemHasTag { tag, .. } => tag.hash(self),
            ExprKind::Holds { items, filter } => (items, filter.is_some()).hash(self),
            ExprKind::InSet { set, .. } | ExprKind::SetSize(set) => set.hash(self),
            ExprKind::PickItem(candidates) => {
                Vec::from_iter(candidates.iter().map(|it| (it.item, it.condition.is_some()))).hash(self);
            }
            ExprKind::If { .. }
            | ExprKind::Clamp { .. }
            | ExprKind::Range { .. }
            | ExprKind::Binomial { .. }
            | ExprKind::RoundRandom(_)
            | ExprKind::Chance(_)
            | ExprKind::DropItem => {}
        }
        expr.kind().each_child(|child| self.expr(child));
    }
}
