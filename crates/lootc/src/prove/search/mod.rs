//! Answers whether a claim holds for every allowed input, every state and every draw.
//!
//! Expressions become [`Term`]s over whole-numbered unknowns, in a normal form that knows the ends
//! and the grid of each. Most questions fold away there. For the rest, the search narrows the
//! unknowns by what is assumed, tries likely points, looks for a contradiction by algebra, and
//! splits what is left until it is small enough to try every point. It never guesses.

mod algebra;
mod cases;
mod facts;
mod hazard;
mod items;
mod logic;
mod lower;
mod memory;
mod point;
mod polynomial;
mod refute;
mod repair;
mod rewrite;
mod simplex;
mod solve;
mod split;
mod symbols;
mod term;
mod trial;
mod values;

pub(super) use hazard::{Hazard, Key, Quantity, Trouble, Visit};
pub(super) use items::{Parts, Rolled};
pub(super) use memory::{Memory, Recall};
pub(super) use point::Point;
pub(super) use rewrite::Copier;
pub(super) use solve::Solution;
pub(super) use symbols::{Cell, Origin, Store, Symbols};
pub(super) use term::{Term, Terms, Unknown};
pub(super) use values::Values;

use crate::model::{Env, Expr, ExprKind, Fault, ItemId, Model, Reads, SetId, Variable};
use crate::source::Span;

/// The usual budget for one question: a few seconds' work at most.
pub const STEPS: u64 = 20_000_000;

/// An example holds every input and state variable that is read, or tied to one by a `require`.
#[derive(Clone, Debug)]
pub enum Verdict {
    Proved,
    Refuted(Env),
    /// An assumption or the claim has no value there.
    Faulty {
        example: Env,
        span: Span,
        fault: Fault,
    },
    /// It is beyond the budget.
    Undecided,
}

#[derive(Clone, Debug)]
pub enum Found {
    Example(Env),
    Nothing,
    Undecided,
}

/// Whether `claim` holds wherever the `require`s and the assumptions do. Each assumption is
/// evaluated only if those before it hold. The expressions read no outer local, and no drop.
pub fn decide(model: &Model, assumptions: &[Expr], claim: &Expr, steps: u64) -> Verdict {
    let mut question = Question::new(model, assumptions.iter().chain([claim]), steps);
    let assumed = question.assume(assumptions);
    let holds = question.symbols.lower_if(assumed, claim);
    for hazard in std::mem::take(&mut question.symbols.hazards) {
        match question.ask(hazard.when) {
            Solution::Impossible => {}
            Solution::Undecided => return Verdict::Undecided,
            Solution::Possible(point) => {
                let fault = question.fault(&hazard, &point);
                return Verdict::Faulty { example: question.example(&point), span: hazard.span, fault };
            }
        }
    }
    let broken = question.symbols.terms.and_not(assumed, holds);
    match question.ask(broken) {
        Solution::Impossible => Verdict::Proved,
        Solution::Possible(point) => Verdict::Refuted(question.example(&point)),
        Solution::Undecided => Verdict::Undecided,
    }
}

/// Looks for an allowed case in which each of the conditions has a value, and holds.
pub fn find(model: &Model, conditions: &[Expr], steps: u64) -> Found {
    let mut question = Question::new(model, conditions, steps);
    let met = question.assume(conditions);
    let met = question.symbols.without_faults(met);
    match question.ask(met) {
        Solution::Impossible => Found::Nothing,
        Solution::Possible(point) => Found::Example(question.example(&point)),
        Solution::Undecided => Found::Undecided,
    }
}

impl Symbols<'_> {
    /// `test`, where none of the hazards so far comes about. They are taken away.
    fn without_faults(&mut self, test: Term) -> Term {
        let faults = std::mem::take(&mut self.hazards).into_iter().map(|hazard| hazard.when);
        let faulty = self.terms.any(faults);
        self.terms.and_not(test, faulty)
    }

    /// When the `require`s at these positions have a value and hold.
    pub(super) fn allowed(&mut self, requires: impl IntoIterator<Item = usize>) -> Term {
        let model = self.model;
        let mut each = Vec::new();
        for position in requires {
            let holds = self.lower(&model.requires[position].condition);
            let hazards = std::mem::take(&mut self.hazards);
            each.extend(hazards.iter().map(|hazard| self.terms.not(hazard.when)).chain([holds]));
        }
        self.visits.clear();
        self.terms.all(each)
    }
}

struct Question<'a> {
    symbols: Symbols<'a>,
    variables: Vec<Variable>,
    sets: Vec<SetId>,
    allowed: Term,
    deadline: u64,
}

impl<'a> Question<'a> {
    fn new<'e>(model: &'a Model, exprs: impl IntoIterator<Item = &'e Expr>, steps: u64) -> Self {
        let mut reads = Reads::default();
        let (mut waiting, mut seen) = (Vec::from_iter(exprs), rustc_hash::FxHashSet::default());
        // Walked as a graph, since a formula for odds may share one subtree very many times.
        while let Some(expr) = waiting.pop() {
            if let ExprKind::InSet { set, .. } = expr.kind() {
                reads.sets.insert(*set);
            }
            match expr.size() {
                1 => reads.add_expr(expr),
                _ if seen.insert(expr.address()) => expr.kind().each_child(|child| waiting.push(child)),
                _ => {}
            }
        }
        let needs = model.needs(reads.inputs());
        let inputs = needs.inputs.into_iter().map(Variable::Input);
        let variables = inputs.chain(reads.states().into_iter().map(Variable::State)).collect();
        let mut symbols = Symbols::new(model);
        let allowed = symbols.allowed(needs.requires);
        Self { symbols, variables, sets: reads.sets.into_iter().collect(), allowed, deadline: steps }
    }

    fn assume(&mut self, conditions: &[Expr]) -> Term {
        conditions.iter().fold(Term::TRUE, |earlier, condition| {
            let holds = self.symbols.lower_if(earlier, condition);
            self.symbols.terms.and(earlier, holds)
        })
    }

    fn ask(&mut self, test: Term) -> Solution {
        let terms = &mut self.symbols.terms;
        let formula = terms.and(self.allowed, test);
        let mut outcome = terms.solve(formula, self.deadline.saturating_sub(terms.steps));
        if let Solution::Possible(point) = &mut outcome {
            terms.simplify_example(formula, point);
        }
        outcome
    }

    fn example(&mut self, point: &Point) -> Env {
        let mut example = Env::default();
        for variable in &self.variables {
            let term = self.symbols.initial(*variable);
            example.set(*variable, self.symbols.terms.value_at(term, point));
        }
        for set in &self.sets {
            let members = self.symbols.members_now(*set).into_iter().zip(&self.symbols.model[*set].members);
            let held = members.filter(|(is_in, _)| self.symbols.terms.holds_at(*is_in, point));
            example.sets.push((*set, held.map(|(_, item)| *item).collect()));
        }
        example
    }

    fn fault(&mut self, hazard: &Hazard, point: &Point) -> Fault {
        match hazard.trouble {
            Trouble::DivisionByZero => Fault::DivisionByZero,
            Trouble::BadPower => Fault::BadPower,
            Trouble::Oversized => Fault::TooLarge,
            Trouble::ReversedClamp { .. } => Fault::ReversedClamp,
            Trouble::Gap { .. } | Trouble::Overlap { .. } => Fault::NoArm,
            Trouble::MissingProperty(property) => {
                Fault::MissingProperty(ItemId::from_value(&self.symbols.terms.value_at(hazard.value, point)), property)
            }
            _ => Fault::Unknown,
        }
    }
}
