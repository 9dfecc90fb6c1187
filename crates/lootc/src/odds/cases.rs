//! The combinations of inputs and state that a question has to cover.

use std::collections::BTreeSet;

use super::assertions::widest;
use super::breakpoints::breakpoints;
use super::budget::{Budget, OverBudget, STEPS};
use super::evaluate::Evaluator;
use super::memory::Memory;
use super::{Case, Figure};
use crate::model::{Binary, Comparison, Expr, ExprKind, Model, Reads, TableId, Type, Variable};
use crate::prove::search::{self, Found};

/// The most ranges that are tried in looking for an example without the prover.
const HALVINGS: usize = 10_000;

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
    /// The expressions that tell the same.
    exprs: Vec<Expr>,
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
            exprs: Vec::new(),
        }
    }

    /// Of the inputs that a table needs and the state that it reads.
    pub fn of_table(model: &'m Model, table: TableId) -> Self {
        Self::of_table_and(model, table, [])
    }

    pub fn of_table_and(model: &'m Model, table: TableId, more: impl IntoIterator<Item = Variable>) -> Self {
        Self { tables: vec![table], ..Self::new(model, model[table].reads.variables.iter().copied().chain(more)) }
    }

    pub fn of_expr(model: &'m Model, expr: &Expr) -> Self {
        Self { exprs: vec![expr.clone()], ..Self::new(model, Reads::of_expr(expr).variables) }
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
                Ok(known) if known.distribution.hull() == Figure::ONE => continue,
                Ok(known) if known.distribution.hull() == Figure::ZERO => return Ok(false),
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
    pub(super) fn look_for_example(&self, case: &Case) -> Result<Option<Case>, OverBudget> {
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
        if self.conditions.iter().any(|condition| !Reads::of_expr(condition).sets.is_empty()) {
            return self.narrow_to_example(case);
        }
        match search::find(self.model, &self.conditions_within(case), search::STEPS) {
            Found::Example(env) => Ok(Some(usual.overlaid(&env))),
            Found::Nothing => Ok(None),
            Found::Undecided => Err(OverBudget),
        }
    }

    /// By halving, since the prover cannot be told the members of sets.
    fn narrow_to_example(&self, case: &Case) -> Result<Option<Case>, OverBudget> {
        let mut waiting = vec![case.clone()];
        for _ in 0..HALVINGS {
            let Some(case) = waiting.pop() else { return Ok(None) };
            match self.allows(&case) {
                Ok(true) => return self.look_for_example(&case),
                Ok(false) => {}
                Err(open) => waiting.extend(case.halves(self.model, widest(self, &case, &open).ok_or(OverBudget)?)),
            }
        }
        Err(OverBudget)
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
        let far: Case = self.variables.iter().zip(&ends).map(|(variable, ends)| (*variable, ends[1])).collect();
        let bases: Vec<_> = self.example(&self.given).into_iter().chain([far.with_sets_of(&self.given)]).collect();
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
        self.variables.iter().zip(lists).fold(vec![self.given.only(&[])], |cases, (variable, values)| {
            cases
                .iter()
                .flat_map(|case| values.iter().map(|value| case.clone().with(*variable, *value..=*value)))
                .collect()
        })
    }

    /// For each variable, the values that are worth trying, ascending.
    fn marks(&self) -> Vec<Vec<i64>> {
        let mut found = breakpoints(self.model, &self.tables, &[&self.exprs[..], &self.conditions].concat());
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
}

pub(super) fn size(model: &Model, case: &Case, variables: &[Variable]) -> u128 {
    let sizes = variables.iter().map(|variable| case.ends(model, *variable));
    sizes.fold(1, |size, (least, most)| size.saturating_mul(u128::from(most.abs_diff(least)) + 1))
}
