//! Turns an expression into a term. Each draw becomes a new unknown, shaped so that the term takes
//! exactly the values that the draw can.

use super::hazard::{Quantity, Trouble};
use super::memory::Memory;
use super::symbols::{Cell, Origin, Symbols};
use super::{Term, Terms, Values};
use crate::model::{Binary, Comparison, Expr, ExprKind, PropertyId, Type, Unary};
use crate::number::{Number, ratio};
use crate::source::Span;

impl Symbols<'_> {
    pub(crate) fn lower(&mut self, expr: &Expr) -> Term {
        self.lowered = Default::default();
        self.expr(expr)
    }

    /// Lowers an expression that is evaluated only if `test` holds.
    pub(crate) fn lower_if(&mut self, test: Term, expr: &Expr) -> Term {
        self.lowered = Default::default();
        self.expr_if(test, expr)
    }

    pub(super) fn expr_if(&mut self, test: Term, expr: &Expr) -> Term {
        self.given(test, |symbols| symbols.expr(expr))
    }

    /// The hazards that `work` notes come about only if `test` holds.
    pub(crate) fn given(&mut self, test: Term, work: impl FnOnce(&mut Self) -> Term) -> Term {
        let outer = self.guard;
        self.guard = self.terms.and(outer, test);
        let term = if self.guard == Term::FALSE { Term::ZERO } else { work(self) };
        self.guard = outer;
        term
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Term {
        let key = (expr.size() > 8 && !expr.draws()).then(|| (expr.address(), self.guard));
        if let Some(term) = key.and_then(|key| self.lowered.get(&key)) {
            return *term;
        }
        self.terms.steps += 1;
        let mut term = self.shape(expr);
        if expr.ty() == Type::Bool {
            term = self.terms.is_positive(term);
        }
        self.lowered.extend(key.map(|key| (key, term)));
        term
    }

    fn shape(&mut self, expr: &Expr) -> Term {
        match expr.kind() {
            ExprKind::Constant(value) => self.terms.constant(value.clone()),
            ExprKind::Variable(variable) => self.variable(*variable),
            ExprKind::Unary(operator, operand) => {
                let operand = self.expr(operand);
                unary(&mut self.terms, *operator, operand)
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, expr.span()),
            ExprKind::If { condition, then, otherwise } => {
                let test = self.expr(condition);
                let denial = self.terms.not(test);
                let (then, otherwise) = (self.expr_if(test, then), self.expr_if(denial, otherwise));
                self.terms.choice(test, then, otherwise)
            }
            ExprKind::Match(choice) => self.lookup(choice),
            ExprKind::Let { local, value, body } => {
                let value = self.expr(value);
                let hidden = self.locals.insert(*local, value);
                let outer = std::mem::take(&mut self.lowered);
                let term = self.expr(body);
                self.lowered = outer;
                self.locals.extend(hidden.map(|hidden| (*local, hidden)));
                term
            }
            ExprKind::Clamp { value, least, most } => {
                let [value, least, most] = [value, least, most].map(|operand| self.expr(operand));
                let reversed = self.terms.compare(least, Comparison::Greater, most);
                self.risk(Trouble::ReversedClamp { most }, expr.span(), least, reversed);
                self.terms.clamp(value, least, most)
            }
            ExprKind::Range { least, most } => self.range(expr, least, most),
            ExprKind::Binomial { tries, chance } => self.binomial(expr, tries, chance),
            ExprKind::RoundRandom(value) => {
                let value = self.expr(value);
                let up = self.terms.is_fractional(value);
                let shape = |terms: &mut Terms, coin| {
                    let (floor, extra) = (terms.floor(value), terms.choice(up, coin, Term::ZERO));
                    terms.sum([floor, extra])
                };
                self.chosen(Values::whole(Number::ZERO, Number::ONE), shape, drawn(expr))
            }
            ExprKind::Chance(chance) => {
                let odds = self.expr(chance);
                let (may, must) = self.expect_chance(odds, chance.span());
                self.coin(may, must, drawn(expr))
            }
            ExprKind::Holds { items, filter } => self.holds(items, filter.as_ref()),
            ExprKind::InSet { item, set } => {
                let (item, model) = (self.expr(item), self.model);
                let position = |item| model[*set].position(item).map(|position| position as u32);
                self.recall_item(Memory::Set(*set), item, position).at_all
            }
            ExprKind::SetSize(set) => self.size_of(*set),
            ExprKind::PickItem(candidates) => self.pick_item(expr, candidates),
            ExprKind::DropItem => self.item.unwrap_or(Term::ZERO),
            ExprKind::ItemProperty { item, property } => {
                let item = self.expr(item);
                let has = self.declares(item, *property);
                self.expect_property(has, item, *property, expr.span());
                self.declared(item, *property)
            }
            ExprKind::ItemHasTag { item, tag } => {
                let item = self.expr(item);
                self.by_item(item, |model, item| model[item].tags.contains(tag).into())
            }
            ExprKind::DropProperty(property) => {
                let has = self.read(Cell::Has(*property));
                self.expect_property(has, self.item.unwrap_or(Term::ZERO), *property, expr.span());
                self.read(Cell::Property(*property))
            }
        }
    }

    fn expect_property(&mut self, has: Term, item: Term, property: PropertyId, span: Span) {
        let lacks = self.terms.not(has);
        self.risk(Trouble::MissingProperty(property), span, item, lacks);
    }

    fn binary(&mut self, operator: Binary, left: &Expr, right_expr: &Expr, span: Span) -> Term {
        let left = self.expr(left);
        let needed = match operator {
            Binary::And => left,
            Binary::Or => self.terms.not(left),
            _ => Term::TRUE,
        };
        let right = self.expr_if(needed, right_expr);
        if matches!(operator, Binary::Divide | Binary::Mod) {
            let zero = self.terms.is(right, &Number::ZERO);
            self.risk(Trouble::DivisionByZero, right_expr.span(), right, zero);
        }
        if operator == Binary::Power {
            let (negative, fractional) = (self.terms.is_below(right, &Number::ZERO), self.terms.is_fractional(right));
            let bad = self.terms.or(negative, fractional);
            self.risk(Trouble::BadPower, right_expr.span(), right, bad);
        }
        let term = binary(&mut self.terms, operator, left, right);
        if matches!(operator, Binary::Min | Binary::Max) {
            return term;
        }
        let oversized = self.terms.oversized(term);
        self.risk(Trouble::Oversized, span, Term::ZERO, oversized);
        self.terms.capped(term)
    }

    fn range(&mut self, expr: &Expr, least: &Expr, most: &Expr) -> Term {
        let [least, most] = [least, most].map(|end| {
            let term = self.expr(end);
            self.expect_whole(term, Quantity::RangeEnd, end.span())
        });
        let empty = self.terms.compare(least, Comparison::Greater, most);
        self.risk(Trouble::EmptyRange { most }, expr.span(), least, empty);
        let (low, high) = (&self.terms.values(least).least, &self.terms.values(most).most);
        let values = Values::whole(low.clone(), high.max(low).clone());
        self.chosen(values, |terms, draw| terms.clamp(draw, least, most), drawn(expr))
    }

    fn binomial(&mut self, expr: &Expr, tries: &Expr, chance: &Expr) -> Term {
        let (count, odds) = (self.expr(tries), self.expr(chance));
        let count = self.expect_count(count, Quantity::Tries, tries.span());
        let (may, must) = self.expect_chance(odds, chance.span());
        let shape = |terms: &mut Terms, draw| {
            let some = terms.min(draw, count);
            let unless_certain = terms.choice(may, some, Term::ZERO);
            terms.choice(must, count, unless_certain)
        };
        self.chosen(Values::whole(Number::ZERO, self.terms.values(count).most.clone()), shape, drawn(expr))
    }

    /// The term, which must be whole, as one that surely is.
    pub(crate) fn expect_whole(&mut self, term: Term, quantity: Quantity, span: Span) -> Term {
        let fractional = self.terms.is_fractional(term);
        self.risk(Trouble::Fractional(quantity), span, term, fractional);
        self.terms.floor(term)
    }

    /// The term, which must be whole and not negative, as one that surely is.
    pub(crate) fn expect_count(&mut self, term: Term, quantity: Quantity, span: Span) -> Term {
        let negative = self.terms.is_below(term, &Number::ZERO);
        self.risk(Trouble::Negative(quantity), span, term, negative);
        let whole = self.expect_whole(term, quantity, span);
        self.terms.max(whole, Term::ZERO)
    }

    /// When a chance, which must be from 0% to 100%, may pass and when it must.
    pub(crate) fn expect_chance(&mut self, chance: Term, span: Span) -> (Term, Term) {
        let fits = self.terms.is_within(chance, &Number::ZERO, Some(&Number::ONE));
        let outside = self.terms.not(fits);
        self.risk(Trouble::Chance, span, chance, outside);
        (self.terms.is_positive(chance), self.terms.reaches(chance, &Number::ONE))
    }
}

fn drawn(expr: &Expr) -> impl FnOnce(Term) -> Origin {
    move |result| Origin::Draw { span: expr.span(), result, ty: expr.ty() }
}

fn unary(terms: &mut Terms, operator: Unary, operand: Term) -> Term {
    match operator {
        Unary::Negate => terms.negate(operand),
        Unary::Not => terms.not(operand),
        Unary::Floor => terms.floor(operand),
        Unary::Ceil => terms.ceil(operand),
        Unary::Round => {
            let raised = terms.offset(operand, ratio(1, 2));
            terms.floor(raised)
        }
    }
}

fn binary(terms: &mut Terms, operator: Binary, left: Term, right: Term) -> Term {
    match operator {
        Binary::Add => terms.sum([left, right]),
        Binary::Subtract => terms.subtract(left, right),
        Binary::Multiply => terms.product([(left, 1), (right, 1)]),
        Binary::Divide => terms.product([(left, 1), (right, -1)]),
        Binary::Power => terms.power(left, right),
        Binary::Mod => terms.remainder(left, right),
        Binary::Min => terms.min(left, right),
        Binary::Max => terms.max(left, right),
        Binary::Compare(comparison) => terms.compare(left, comparison, right),
        Binary::And => terms.and(left, right),
        Binary::Or => terms.or(left, right),
    }
}
