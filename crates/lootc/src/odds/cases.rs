//! The combinations of inputs and state that a question has to cover.

use std::collections::{BTreeMap, BTreeSet};

use super::budget::{Budget, STEPS};
use super::evaluate::Evaluator;
use super::memory::Memory;
use super::unroll::each_action;
use super::{Case, Figure};
use crate::model::{Action, Binary, Comparison, Expr, ExprKind, Match, Model, Part, Reads, TableId, Type, Variable};
use crate::number::{Number, whole};
use crate::prove::search::{self, Found};

/// A `require` that cuts through no more combinations than this is followed exactly.
const FEW: u128 = 256;

/// Every allowed combination of some variables.
#[derive(Clone)]
pub struct Space<'m> {
    pub model: &'m Model,
    /// Those that are read, and those that `require` ties to them; sorted.
    pub variables: Vec<Variable>,
    /// What is given already.
    pub given: Case,
    conditions: Vec<Expr>,
    /// The tables whose lines tell where a wide variable's value starts to matter.
    tables: Vec<TableId>,
}

impl<'m> Space<'m> {
    pub fn new(model: &'m Model, read: impl IntoIterator<Item = Variable>) -> Self {
        let read = Reads { variables: read.into_iter().collect(), ..Reads::default() };
        let needs = model.needs(read.inputs());
        let inputs = needs.inputs.into_iter().map(Variable::Input);
        Self {
            model,
            variables: inputs.chain(read.states().into_iter().map(Variable::State)).collect(),
            given: Case::default(),
            conditions: needs.requires.into_iter().map(|at| model.requires[at].condition.clone()).collect(),
            tables: Vec::new(),
        }
    }

    /// Of the inputs that a table needs and the state that it reads.
    pub fn of_table(model: &'m Model, table: TableId) -> Self {
        Self::of_table_and(model, table, [])
    }

    pub fn of_table_and(model: &'m Model, table: TableId, more: impl IntoIterator<Item = Variable>) -> Self {
        Self { tables: vec![table], ..Self::new(model, model[table].reads.variables.iter().copied().chain(more)) }
    }

    /// Narrowed to a case.
    pub fn given(mut self, case: &Case) -> Self {
        self.given = case.only(&self.variables);
        self
    }

    /// Narrowed to where a condition on its variables holds.
    pub fn when(mut self, condition: Option<&Expr>) -> Self {
        self.conditions.extend(condition.cloned());
        self
    }

    pub(super) fn conditions(&self) -> &[Expr] {
        &self.conditions
    }

    /// How many combinations there are in a case, forbidden ones included.
    pub fn size(&self, case: &Case) -> u128 {
        size(self.model, case, &self.variables)
    }

    /// Whether all or none of a case is allowed; or else the variables that it hangs on.
    pub(super) fn allows(&self, case: &Case) -> Result<bool, BTreeSet<Variable>> {
        let budget = Budget::new(STEPS);
        let mut unsure = None::<BTreeSet<_>>;
        for condition in &self.conditions {
            let causes = match Evaluator::new(self.model, case, &budget).eval(condition, &Memory::default()) {
                Ok(known) if known.law.hull() == Figure::ONE => continue,
                Ok(known) if known.law.hull() == Figure::ZERO => return Ok(false),
                Ok(known) => known.causes,
                Err(failure) => failure.causes,
            };
            unsure.get_or_insert_default().extend(causes.iter().map(|cause| cause.variable));
        }
        unsure.map_or(Ok(true), Err)
    }

    /// One allowed combination in a case, as near to the defaults as comes easily.
    pub fn example(&self, case: &Case) -> Option<Case> {
        self.look_for_example(case).ok().flatten()
    }

    /// An error means that the search ran out of steps.
    pub(super) fn look_for_example(&self, case: &Case) -> Result<Option<Case>, super::budget::OverBudget> {
        let mut usual = case.clone();
        for variable in &self.variables {
            let (least, most) = case.ends(self.model, *variable);
            let default = self.model.slot(*variable).and_then(|slot| slot.default);
            usual.set(*variable, default.filter(|default| (least..=most).contains(default)).unwrap_or(least));
        }
        if self.allows(&usual) == Ok(true) {
            return Ok(Some(usual));
        }
        if self.allows(case) == Ok(false) {
            return Ok(None);
        }
        match search::find(self.model, &self.conditions_within(case), search::STEPS) {
            Found::Example(env) => Ok(Some(usual.overlaid(&env))),
            Found::Nothing => Ok(None),
            Found::Undecided => Err(super::budget::OverBudget),
        }
    }

    fn conditions_within(&self, case: &Case) -> Vec<Expr> {
        let Some(span) = self.conditions.first().map(Expr::span) else { return Vec::new() };
        let ends = case.iter().flat_map(|(variable, values)| {
            let ty = self.model.variable_type(variable);
            [(Comparison::AtLeast, *values.start()), (Comparison::AtMost, *values.end())].map(|(comparison, end)| {
                let read = Expr::new(ExprKind::Variable(variable), ty, span);
                Expr::new(
                    ExprKind::Binary(Binary::Compare(comparison), read, Expr::constant(end, ty, span)),
                    Type::Bool,
                    span,
                )
            })
        });
        ends.chain(self.conditions.iter().cloned()).collect()
    }

    /// Every allowed combination, in order; unless there are more than `most` to look at.
    pub fn every(&self, most: usize) -> Option<Vec<Case>> {
        self.every_within(&self.given, most)
    }

    pub fn every_within(&self, case: &Case, most: usize) -> Option<Vec<Case>> {
        let values = |variable: &Variable| {
            let (least, most) = case.ends(self.model, *variable);
            (least..=most).collect()
        };
        (self.size(case) <= most as u128)
            .then(|| self.allowed(self.product(&self.variables.iter().map(values).collect::<Vec<_>>())))
    }

    /// Every allowed combination if there are at most `most`. Otherwise about that many, from the
    /// ends of each variable and both sides of each value that the rules compare it with.
    pub fn samples(&self, most: usize) -> Vec<Case> {
        if let Some(every) = self.every(most) {
            return every;
        }
        let marks = self.marks();
        let product = |lists: &[Vec<i64>]| lists.iter().fold(1usize, |size, list| size.saturating_mul(list.len()));
        let mut cases = BTreeSet::from_iter(self.example(&self.given));
        if product(&marks) <= most {
            cases.extend(self.allowed(self.product(&marks)));
            return cases.into_iter().collect();
        }
        let ends: Vec<_> = marks.iter().map(|marks| vec![marks[0], marks[marks.len() - 1]]).collect();
        if product(&ends) <= most / 2 {
            cases.extend(self.allowed(self.product(&ends)));
        }
        // Then one variable at a time, each in turn, from the usual case and from the far corner.
        let far = self.variables.iter().zip(&ends).map(|(variable, ends)| (*variable, ends[1])).collect();
        let bases: Vec<_> = self.example(&self.given).into_iter().chain([far]).collect();
        let longest = marks.iter().map(Vec::len).max().unwrap_or(0);
        let turns = (0..longest).flat_map(|turn| self.variables.iter().zip(&marks).map(move |pair| (turn, pair)));
        for (variable, value) in turns.filter_map(|(turn, (variable, marks))| Some((*variable, *marks.get(turn)?))) {
            if cases.len() >= most {
                break;
            }
            cases.extend(self.allowed(bases.iter().map(|base| base.clone().with(variable, value..=value)).collect()));
        }
        cases.into_iter().collect()
    }

    fn allowed(&self, mut cases: Vec<Case>) -> Vec<Case> {
        cases.retain(|case| self.allows(case) == Ok(true));
        cases
    }

    fn product(&self, lists: &[Vec<i64>]) -> Vec<Case> {
        self.variables.iter().zip(lists).fold(vec![Case::default()], |cases, (variable, values)| {
            cases
                .iter()
                .flat_map(|case| values.iter().map(|value| case.clone().with(*variable, *value..=*value)))
                .collect()
        })
    }

    /// For each variable, the values that are worth trying, ascending.
    fn marks(&self) -> Vec<Vec<i64>> {
        let mut found = Marks::new();
        self.conditions.iter().for_each(|condition| mark_expr(condition, &mut found));
        for table in &self.tables {
            self.model[*table].body.iter().for_each(|line| line.each_part(&mut |part| mark_part(part, &mut found)));
            each_action(self.model, *table, &mut |action| match action {
                Action::Match(choice) => mark_arms(choice, &mut found),
                Action::Roll { table, .. } => {
                    self.model[*table]
                        .body
                        .iter()
                        .for_each(|line| line.each_part(&mut |part| mark_part(part, &mut found)));
                }
                _ => {}
            });
        }
        let marks = self.variables.iter().map(|variable| {
            let (least, most) = self.given.ends(self.model, *variable);
            let mut marks = found.remove(variable).unwrap_or_default();
            marks.extend([least, least.midpoint(most), most]);
            marks.extend(self.model.slot(*variable).and_then(|slot| slot.default));
            marks.extend((most.abs_diff(least) < 4).then_some(least..=most).into_iter().flatten());
            marks.range(least..=most).copied().collect()
        });
        marks.collect()
    }

    /// Cuts the space into cases on each of which `ask` has one answer, and joins neighbours whose
    /// answers are equal. `ask` also tells which of the variables that its case leaves open the
    /// answer may depend on. A case leaves out what it says nothing about. None if it takes more
    /// than `most` questions.
    pub fn regions<T: PartialEq>(
        &self,
        most: usize,
        mut ask: impl FnMut(&Case) -> Option<(T, BTreeSet<Variable>)>,
    ) -> Option<Vec<(Case, T)>> {
        let (mut waiting, mut regions, mut asked) = (vec![self.given.clone()], Vec::new(), 0);
        while let Some(case) = waiting.pop() {
            let unsure = match self.allows(&case) {
                Ok(false) => continue,
                Ok(true) => BTreeSet::new(),
                Err(variables) => variables,
            };
            asked += 1;
            let (answer, open) = ask(&case).filter(|_| asked <= most)?;
            let few = size(self.model, &case, &Vec::from_iter(unsure.iter().copied())) <= FEW;
            let cut = open
                .iter()
                .chain(unsure.iter().filter(|_| few))
                .find(|variable| size(self.model, &case, &[**variable]) > 1);
            match cut {
                Some(variable) => waiting.extend(case.halves(self.model, *variable).into_iter().rev()),
                None if unsure.is_empty() || self.look_for_example(&case) != Ok(None) => regions.push((case, answer)),
                None => {}
            }
        }
        Some(self.join(regions))
    }

    /// Joins neighbouring cases whose answers are equal, and puts them in order.
    pub fn join<T: PartialEq>(&self, mut regions: Vec<(Case, T)>) -> Vec<(Case, T)> {
        let model = self.model;
        let place = |case: &Case, last: Option<Variable>| -> Vec<_> {
            let others = self.variables.iter().copied().filter(|variable| Some(*variable) != last);
            others.chain(last).map(|variable| case.ends(model, variable)).collect()
        };
        loop {
            let before = regions.len();
            for variable in self.variables.iter().copied().rev() {
                regions.sort_by_cached_key(|(case, _)| place(case, Some(variable)));
                regions.dedup_by(|(later, answer), (earlier, same)| {
                    let ((least, end), (start, most)) = (earlier.ends(model, variable), later.ends(model, variable));
                    let level = |other: &Variable| {
                        *other == variable || earlier.ends(model, *other) == later.ends(model, *other)
                    };
                    let joins = end.checked_add(1) == Some(start) && self.variables.iter().all(level) && answer == same;
                    if joins {
                        *earlier = earlier.clone().with(variable, least..=most);
                    }
                    joins
                });
            }
            if regions.len() == before {
                break;
            }
        }
        for (case, _) in &mut regions {
            let whole = |variable: &&Variable| case.ends(model, **variable) == Case::default().ends(model, **variable);
            let unsaid: Vec<_> =
                self.variables.iter().filter(whole).filter(|variable| !self.given.has(**variable)).collect();
            unsaid.into_iter().for_each(|variable| case.remove(*variable));
        }
        regions.sort_by_cached_key(|(case, _)| place(case, None));
        regions
    }
}

pub(super) fn size(model: &Model, case: &Case, variables: &[Variable]) -> u128 {
    let sizes = variables.iter().map(|variable| case.ends(model, *variable));
    sizes.fold(1, |size, (least, most)| size.saturating_mul(u128::from(most.abs_diff(least)) + 1))
}

type Marks = BTreeMap<Variable, BTreeSet<i64>>;

fn mark_part(part: Part, marks: &mut Marks) {
    match part {
        Part::Expr(expr) => mark_expr(expr, marks),
        Part::Action(action) => action.each_part(&mut |part| mark_part(part, marks)),
    }
}

fn mark_expr(expr: &Expr, marks: &mut Marks) {
    match expr.kind() {
        ExprKind::Match(choice) => mark_arms(choice, marks),
        ExprKind::Binary(Binary::Compare(_) | Binary::Min | Binary::Max | Binary::Subtract, left, right) => {
            for (read, value) in [(left, right), (right, left)] {
                value.as_constant().into_iter().for_each(|value| mark(read, value, -1..=1, marks));
            }
        }
        _ => {}
    }
    expr.kind().each_child(|child| mark_expr(child, marks));
}

fn mark_arms<T>(choice: &Match<T>, marks: &mut Marks) {
    for range in choice.arms.iter().flat_map(|arm| &arm.ranges) {
        mark(&choice.value, &range.least, -1..=0, marks);
        range.most.iter().for_each(|most| mark(&choice.value, most, 0..=1, marks));
    }
}

fn mark(read: &Expr, value: &Number, offsets: std::ops::RangeInclusive<i64>, marks: &mut Marks) {
    if let (ExprKind::Variable(variable), Some(value)) = (read.kind(), whole(&value.floor().into())) {
        marks.entry(*variable).or_default().extend(offsets.map(|offset| value.saturating_add(offset)));
    }
}
