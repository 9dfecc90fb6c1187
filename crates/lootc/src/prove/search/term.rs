//! Terms: functions of whole-numbered unknowns, stored once each, so that equal ones are the same.
//!
//! Every term has a value everywhere. Where the rules would fail (dividing by zero, say) that
//! value means nothing, and a [`Hazard`](super::Hazard) says so.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::values::Values;
use crate::number::Number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Term(u32);

impl Term {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1);
    pub(crate) const FALSE: Self = Self::ZERO;
    pub(crate) const TRUE: Self = Self::ONE;

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Unknown(pub u32);

/// The values that unknowns can take.
pub(super) type Domains = BTreeMap<Unknown, Values>;

/// Parts the numbers into those below, and those from `bound` up, or above it if `strict`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Cut {
    pub bound: Number,
    pub strict: bool,
}

impl Cut {
    pub(crate) fn admits(&self, value: &Number) -> bool {
        if self.strict { *value > self.bound } else { *value >= self.bound }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Constant(Number),
    Unknown(Unknown, Values),
    /// The parts are sorted, and none is a short sum.
    Sum(Number, Vec<(Term, Number)>),
    /// Sorted factors with their exponents. Sums are not multiplied out, which keeps ends tight.
    Product(Vec<(Term, i32)>),
    Floor(Term),
    Power(Term, Term),
    /// `mod(a, b)`, and then the same spelt out with a floor, whose ends are far looser.
    Remainder(Term, Term, Term),
    /// `then` if `test` holds, else `otherwise`. If `least`, that is the lesser of the two.
    Choice {
        test: Term,
        then: Term,
        otherwise: Term,
        least: bool,
    },
    /// The term, or 0 where it is oversized.
    Capped(Term),
    /// The term itself, marked as a value whose history a proof may not need.
    Held(Term),
    /// Whether the term is on the upper side. It has no constant, and its first factor is 1.
    Above(Term, Cut),
    Oversized(Term),
    Not(Term),
    All(Vec<Term>),
}

impl Node {
    pub(crate) fn each_child(&self, mut visit: impl FnMut(Term)) {
        match self {
            Self::Constant(_) | Self::Unknown(..) => {}
            Self::Sum(_, parts) => parts.iter().for_each(|(part, _)| visit(*part)),
            Self::Product(factors) => factors.iter().for_each(|(factor, _)| visit(*factor)),
            Self::Power(base, exponent) => [*base, *exponent].into_iter().for_each(visit),
            Self::Choice { test, then, otherwise, .. } => [*test, *then, *otherwise].into_iter().for_each(visit),
            Self::Remainder(value, divisor, spelt) => [*value, *divisor, *spelt].into_iter().for_each(visit),
            Self::All(members) => members.iter().copied().for_each(visit),
            Self::Floor(only)
            | Self::Capped(only)
            | Self::Held(only)
            | Self::Above(only, _)
            | Self::Oversized(only)
            | Self::Not(only) => visit(*only),
        }
    }
}

struct Entry {
    node: Arc<Node>,
    values: Values,
    depth: u32,
    /// A bit for each unknown inside, by its number modulo 64.
    mask: u64,
    holds: bool,
}

/// A sum, product or conjunction with more parts than this is not merged into the one around it,
/// so that building one part by part takes linear time and memory.
pub(super) const MERGED_PARTS: usize = 64;

/// The steps that building a term costs, besides those for each of its parts.
const BUILDING_STEPS: u64 = 8;

pub(crate) struct Terms {
    entries: Vec<Entry>,
    known: FxHashMap<Arc<Node>, Term>,
    pub(super) unknowns: u32,
    /// All the work done so far.
    pub steps: u64,
}

impl Terms {
    pub(crate) fn new() -> Self {
        let mut terms = Self { entries: Vec::new(), known: FxHashMap::default(), unknowns: 0, steps: 0 };
        for value in [Number::ZERO, Number::ONE] {
            terms.intern(Node::Constant(value));
        }
        terms
    }

    pub(crate) fn node(&self, term: Term) -> Arc<Node> {
        self.entries[term.index()].node.clone()
    }

    pub(crate) fn values(&self, term: Term) -> &Values {
        &self.entries[term.index()].values
    }

    pub(crate) fn as_constant(&self, term: Term) -> Option<&Number> {
        self.values(term).single()
    }

    /// The node, without a share in it.
    pub(super) fn peek(&self, term: Term) -> &Node {
        &self.entries[term.index()].node
    }

    pub(crate) fn as_unknown(&self, term: Term) -> Option<Unknown> {
        if let Node::Unknown(unknown, _) = self.peek(term) { Some(*unknown) } else { None }
    }

    pub(crate) fn depth(&self, term: Term) -> u32 {
        self.entries[term.index()].depth
    }

    /// False only if they have no unknown in common.
    pub(super) fn may_share_unknowns(&self, a: Term, b: Term) -> bool {
        self.entries[a.index()].mask & self.entries[b.index()].mask != 0
    }

    pub(super) fn has_held(&self, term: Term) -> bool {
        self.entries[term.index()].holds
    }

    pub(crate) fn constant(&mut self, value: impl Into<Number>) -> Term {
        let value = value.into();
        if value.is_zero() || value.is_one() {
            return if value.is_zero() { Term::ZERO } else { Term::ONE };
        }
        self.intern(Node::Constant(value))
    }

    /// A new unknown over `values`. Only for a parameter may they lie on no grid.
    pub(crate) fn unknown(&mut self, values: Values) -> (Unknown, Term) {
        let unknown = Unknown(self.unknowns);
        self.unknowns += 1;
        (unknown, self.intern(Node::Unknown(unknown, values)))
    }

    /// The term for a node that is already in normal form. One with a single value is a constant.
    pub(super) fn intern(&mut self, node: Node) -> Term {
        let (mut depth, mut mask, mut holds) = (0, 0, matches!(node, Node::Held(_)));
        let mut width = 1;
        node.each_child(|child| {
            let child = &self.entries[child.index()];
            (depth, mask, holds) = (depth.max(child.depth + 1), mask | child.mask, holds || child.holds);
            width += 1;
        });
        if let Some(term) = self.known.get(&node) {
            self.steps += width;
            return *term;
        }
        let values = self.values_of(&node);
        self.steps += (BUILDING_STEPS + 2 * width) * weight(values.size());
        match (&node, values.single()) {
            (Node::Constant(_), _) => {}
            (_, Some(value)) => return self.constant(value.clone()),
            (Node::Unknown(unknown, _), _) => mask = 1 << (unknown.0 % 64),
            _ => {}
        }
        let (term, node) = (Term(self.entries.len() as u32), Arc::new(node));
        self.known.insert(node.clone(), term);
        self.entries.push(Entry { node, values, depth, mask, holds });
        term
    }

    fn values_of(&self, node: &Node) -> Values {
        match node {
            Node::Constant(value) => Values::exactly(value.clone()),
            Node::Unknown(_, values) => values.clone(),
            Node::Sum(constant, parts) => {
                Values::sum(constant, parts.iter().map(|(part, factor)| (self.values(*part), factor)))
            }
            Node::Product(factors) => factors.iter().fold(Values::exactly(Number::ONE), |product, (base, exponent)| {
                product.times(&self.values(*base).power(*exponent))
            }),
            Node::Floor(inner) => {
                let inner = self.values(*inner);
                Values::whole(inner.least.floor().into(), inner.most.floor().into())
            }
            Node::Power(base, exponent) => self.values(*base).raised(self.values(*exponent)),
            Node::Choice { then, otherwise, least: true, .. } => self.values(*then).lesser(self.values(*otherwise)),
            Node::Choice { then, otherwise, .. } => self.values(*then).either(self.values(*otherwise)),
            Node::Remainder(_, divisor, spelt) => self.values(*spelt).left_by(self.values(*divisor)),
            Node::Capped(inner) => self.values(*inner).capped(),
            Node::Held(inner) => self.values(*inner).clone(),
            Node::Above(..) | Node::Oversized(_) | Node::Not(_) | Node::All(_) => {
                Values::whole(Number::ZERO, Number::ONE)
            }
        }
    }

    /// Runs `work`, then forgets the terms that it made.
    pub(super) fn scratch<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (kept, unknowns) = (self.entries.len(), self.unknowns);
        let result = work(self);
        for entry in self.entries.drain(kept..).rev() {
            self.known.remove(&entry.node);
        }
        self.unknowns = unknowns;
        result
    }

    /// The term and all those inside it, each once, outer before inner.
    pub(super) fn inside(&mut self, term: Term) -> Vec<Term> {
        let mut found = vec![term];
        let mut seen = FxHashSet::default();
        let mut next = 0;
        while let Some(term) = found.get(next) {
            self.entries[term.index()].node.each_child(|child| {
                if seen.insert(child) {
                    found.push(child);
                }
            });
            next += 1;
        }
        self.steps += found.len() as u64;
        found
    }

    pub(crate) fn unknowns_in(&mut self, term: Term) -> Domains {
        let inside = self.inside(term);
        let unknowns = inside.iter().filter_map(|term| match &*self.entries[term.index()].node {
            Node::Unknown(unknown, values) => Some((*unknown, values.clone())),
            _ => None,
        });
        unknowns.collect()
    }
}

/// How much more than usual it costs to work on numbers of this many bits.
pub(super) fn weight(bits: usize) -> u64 {
    1 + bits as u64 / 48
}
