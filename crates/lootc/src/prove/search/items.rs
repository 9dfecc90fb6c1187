//! Expressions that choose among items: `let … = pick from`, and `holds`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::hazard::{Quantity, Trouble};
use super::symbols::{Cell, Origin, Symbols};
use super::{Term, Terms, Values};
use crate::model::{Candidate, Expr, ItemId, PropertyId};
use crate::number::Number;

/// The parts that a drop may have been given so far, with the properties that may be set on each.
/// Whether it really has one is not followed.
#[derive(Default)]
pub(crate) struct Parts {
    known: BTreeMap<ItemId, BTreeMap<PropertyId, Rolled>>,
    /// How often `known` has grown.
    pub growth: u32,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Rolled {
    pub values: Values,
    pub is_always_set: bool,
}

impl Parts {
    pub(crate) fn add(&mut self, item: ItemId, mut rolled: BTreeMap<PropertyId, Rolled>) {
        if let Some(known) = self.known.get(&item) {
            rolled.iter_mut().for_each(|(property, new)| new.is_always_set &= known.contains_key(property));
            for (property, old) in known {
                let new = rolled.entry(*property).or_insert(Rolled { is_always_set: false, ..old.clone() });
                new.values = old.values.either(&new.values);
                new.is_always_set &= old.is_always_set;
            }
            if *known == rolled {
                return;
            }
        }
        self.known.insert(item, rolled);
        self.growth += 1;
    }
}

impl Symbols<'_> {
    /// Runs `work` with another item in hand, which has nothing set on it and no parts.
    pub(crate) fn holding<T>(&mut self, item: Term, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.take_up(item);
        let result = work(self);
        self.put_down(outer);
        result
    }

    pub(crate) fn take_up(&mut self, item: Term) -> Hand {
        let outer = Hand { item: self.item.replace(item), store: self.store.clone(), parts: self.parts.take() };
        let is_property = |cell: &Cell| matches!(cell, Cell::Property(_) | Cell::Has(_));
        if self.store.keys().any(is_property) {
            Rc::make_mut(&mut self.store).retain(|cell, _| !is_property(cell));
        }
        outer
    }

    pub(crate) fn put_down(&mut self, outer: Hand) {
        (self.item, self.store, self.parts) = (outer.item, outer.store, outer.parts);
    }

    pub(super) fn holds(&mut self, items: &[ItemId], filter: Option<&Expr>) -> Term {
        let known = self.parts.iter().flat_map(|parts| &parts.known);
        let mut named = known.filter(|(item, _)| items.binary_search(item).is_ok());
        let Some(filter) = filter else { return if named.next().is_some() { self.guess() } else { Term::FALSE } };
        let named: Vec<_> = named.map(|(item, rolled)| (*item, rolled.clone())).collect();
        let outer = std::mem::take(&mut self.lowered);
        let each = named.into_iter().map(|(item, rolled)| {
            let item = self.terms.constant(item.0);
            self.holding(item, |symbols| {
                rolled.into_iter().for_each(|(property, rolled)| symbols.suppose(property, rolled));
                let (passes, is_there) = (symbols.lower(filter), symbols.guess());
                symbols.terms.and(is_there, passes)
            })
        });
        let each: Vec<_> = each.collect();
        self.lowered = outer;
        self.terms.any(each)
    }

    fn suppose(&mut self, property: PropertyId, Rolled { values, is_always_set }: Rolled) {
        let is_set = if is_always_set { Term::TRUE } else { self.guess() };
        let (declared, had) = (self.read(Cell::Property(property)), self.read(Cell::Has(property)));
        let rolled = self.blur(values.least, values.most);
        let (value, has) = (self.terms.choice(is_set, rolled, declared), self.terms.or(is_set, had));
        self.write(Cell::Property(property), value);
        self.write(Cell::Has(property), has);
    }

    pub(super) fn pick_item(&mut self, expr: &Expr, candidates: &[Candidate]) -> Term {
        let mut offers = Vec::new();
        for Candidate { item, condition, weight } in candidates {
            let passes = condition.as_ref().map_or(Term::TRUE, |condition| self.expr(condition));
            let odds = self.given(passes, |symbols| {
                let odds = symbols.expr(weight);
                let negative = symbols.terms.is_below(odds, &Number::ZERO);
                symbols.risk(Trouble::Negative(Quantity::Weight), weight.span(), odds, negative);
                odds
            });
            let positive = self.terms.is_positive(odds);
            let live = self.terms.and(passes, positive);
            offers.extend((live != Term::FALSE).then(|| (live, self.terms.constant(item.0))));
        }
        let some = self.terms.any(offers.iter().map(|(live, _)| *live));
        let none = self.terms.not(some);
        self.risk(Trouble::EmptyPick, expr.span(), Term::ZERO, none);
        if offers.is_empty() {
            return Term::ZERO;
        }
        let positions = Values::whole(Number::ZERO, (offers.len() - 1).into());
        let origin = |result| Origin::Draw { span: expr.span(), result, ty: expr.ty() };
        self.chosen(positions, |terms, draw| among(terms, draw, 0, &offers).1, origin)
    }
}

/// What [`Symbols::take_up`] set aside.
pub(crate) struct Hand {
    item: Option<Term>,
    store: super::Store,
    parts: Option<Parts>,
}

/// Whether any of the offers is live, and the item of a live one: that at `draw`, if it is.
fn among(terms: &mut Terms, draw: Term, start: usize, offers: &[(Term, Term)]) -> (Term, Term) {
    if let [only] = offers {
        return *only;
    }
    let (low, high) = offers.split_at(offers.len() / 2);
    let ((low_lives, low), (high_lives, high)) =
        (among(terms, draw, start, low), among(terms, draw, start + offers.len() / 2, high));
    let (is_high, low_is_out) = (terms.reaches(draw, &(start + offers.len() / 2).into()), terms.not(low_lives));
    let wants_high = terms.or(is_high, low_is_out);
    let takes_high = terms.and(wants_high, high_lives);
    (terms.or(low_lives, high_lives), terms.choice(takes_high, high, low))
}
