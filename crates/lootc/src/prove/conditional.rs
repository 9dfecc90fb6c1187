//! The drops of a shared table that depend on its arguments. Its one walk leaves the condition for
//! each, so that a use only has to evaluate them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::context::{Context, Use};
use super::haul::{Haul, Role};
use super::search::{Copier, Point, STEPS, Solution, Term, Terms, Unknown, Values};
use crate::model::ItemId;

/// For one condition in one use. What is undecided by then may drop.
const CONDITION_STEPS: u64 = STEPS / 1_000;

/// What drops if one condition holds.
#[derive(Clone, Default)]
pub(super) struct Gifts {
    pub named: Haul,
    /// Items that the arguments decide.
    pub computed: Vec<(Role, Term)>,
    pub rolls: Vec<(Use, Vec<Term>)>,
}

#[derive(Clone)]
pub(super) struct Clause {
    /// The condition: the part that reads only parameters, and the part that ties them to inputs,
    /// state or luck.
    plain: Term,
    mixed: Term,
    pub gifts: Gifts,
}

#[derive(Clone)]
pub(super) struct Conditional {
    terms: Arc<Terms>,
    /// The arguments that make a difference, each with its position.
    parameters: Vec<(usize, Unknown)>,
    /// Whether those alone decide every item and every argument that is passed on.
    is_determined: bool,
    pub clauses: Vec<Clause>,
}

impl Conditional {
    /// Takes what it needs from a walk's terms.
    pub(super) fn new(
        from: &mut Terms,
        parameters: &[(usize, Unknown)],
        clauses: impl Iterator<Item = (Term, Gifts)>,
    ) -> Self {
        let (mut read, mut is_determined) = (BTreeSet::new(), true);
        let mut is_plain = |from: &mut Terms, term: Term| {
            let unknowns: Vec<_> = from.unknowns_in(term).into_keys().collect();
            read.extend(unknowns.iter().copied());
            unknowns.iter().all(|unknown| parameters.iter().any(|(_, parameter)| parameter == unknown))
        };
        let split = clauses.map(|(condition, gifts)| {
            let (plain, mixed): (Vec<_>, _) = from.conjuncts(condition).into_iter().partition(|it| is_plain(from, *it));
            for term in gifts.rolls.iter().flat_map(|(_, arguments)| arguments) {
                is_determined &= is_plain(from, *term);
            }
            gifts.computed.iter().for_each(|(_, item)| is_determined &= is_plain(from, *item));
            Clause { plain: from.all(plain), mixed: from.all(mixed), gifts }
        });
        let mut clauses: Vec<_> = split.collect();
        let mut copier = Copier::new(from, []);
        for Clause { plain, mixed, gifts } in &mut clauses {
            let items = gifts.computed.iter_mut().map(|(_, item)| item);
            let arguments = gifts.rolls.iter_mut().flat_map(|(_, arguments)| arguments);
            items.chain(arguments).chain([plain, mixed]).for_each(|term| *term = copier.term(*term));
        }
        let parameters = parameters.iter().copied().filter(|(_, unknown)| read.contains(unknown)).collect();
        Self { terms: Arc::new(copier.copies), parameters, is_determined, clauses }
    }
}

/// A [`Conditional`]'s terms, for one use.
struct Reader<'a> {
    terms: &'a Terms,
    /// The arguments, if each has one value.
    point: Option<Point>,
    narrowed: Vec<(Unknown, &'a Values)>,
    copier: Option<Copier<'a>>,
}

impl<'a> Reader<'a> {
    fn copier(&mut self) -> &mut Copier<'a> {
        let narrowed = self.narrowed.iter().map(|(unknown, values)| (*unknown, (*values).clone()));
        self.copier.get_or_insert_with(|| Copier::new(self.terms, narrowed))
    }

    fn may_hold(&mut self, Clause { plain, mixed, .. }: &Clause) -> bool {
        match &self.point {
            Some(point) if self.terms.evaluate(*plain, point).is_zero() => return false,
            Some(point) if !self.terms.evaluate(*mixed, point).is_zero() => return true,
            _ => {}
        }
        let copier = self.copier();
        let (plain, mixed) = (copier.term(*plain), copier.term(*mixed));
        let both = copier.copies.and(plain, mixed);
        both == Term::TRUE || !matches!(copier.copies.solve(both, CONDITION_STEPS), Solution::Impossible)
    }

    fn values(&mut self, term: Term, is_determined: bool) -> Values {
        if let Some(point) = self.point.as_ref().filter(|_| is_determined) {
            return Values::exactly(self.terms.evaluate(term, point));
        }
        let copier = self.copier();
        let term = copier.term(term);
        copier.copies.values(term).clone()
    }
}

impl Context<'_> {
    /// What a use can give with these arguments, or with any.
    pub(super) fn haul(&self, case: &Use, arguments: Option<&[Values]>) -> Arc<Haul> {
        let own = self.findings(case);
        let Some(conditional) = &own.conditional else { return own.haul.clone() };
        let Conditional { terms, parameters, is_determined, clauses } = conditional;
        let telling = |all: &[Values]| parameters.iter().map(|(position, _)| all.get(*position).cloned()).collect();
        let key = (case.clone(), arguments.filter(|_| !self.is_spent()).and_then(telling));
        self.remembered_haul(key, |(_, arguments)| {
            let unknowns = parameters.iter().map(|(_, unknown)| *unknown);
            let narrowed: Vec<_> = unknowns.zip(arguments.iter().flatten()).collect();
            let point = narrowed.iter().map(|(unknown, values)| Some((*unknown, values.single()?.clone())));
            let point = arguments.as_ref().and_then(|_| point.collect());
            let mut reader = Reader { terms, point, narrowed, copier: None };
            let mut haul = own.haul.clone();
            for clause in clauses {
                let Gifts { named, computed, rolls } = &clause.gifts;
                let adds_nothing = computed.is_empty() && rolls.is_empty() && haul.includes(named);
                if adds_nothing || (arguments.is_some() && !reader.may_hold(clause)) {
                    continue;
                }
                let haul = Arc::make_mut(&mut haul);
                haul.include(named);
                for (role, item) in computed {
                    let Values { least, most, .. } = reader.values(*item, *is_determined);
                    let items = ItemId::from_value(&least).0..=ItemId::from_value(&most).0;
                    let items = items.map(ItemId).filter(|item| item.index() < self.model.items.len());
                    items.for_each(|item| haul.insert(*role, item));
                }
                for (inner, passed) in rolls {
                    let passed = passed.iter().map(|term| reader.values(*term, *is_determined));
                    haul.include(&self.haul(inner, arguments.as_ref().map(|_| Vec::from_iter(passed)).as_deref()));
                }
            }
            haul
        })
    }
}
