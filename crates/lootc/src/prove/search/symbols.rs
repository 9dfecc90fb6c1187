//! What the names in the rules stand for at one place in a roll, and where each unknown came from.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::hazard::{Hazard, Trouble, Visit};
use super::items::Parts;
use super::memory::Memory;
use super::term::Node;
use super::{Term, Terms, Unknown, Values};
use crate::model::{Domain, ItemId, LocalId, Model, PropertyId, SetId, StateId, Type, Variable};
use crate::number::Number;
use crate::source::Span;

/// Something that lines can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Cell {
    State(StateId),
    Property(PropertyId),
    /// Whether the drop has the property at all.
    Has(PropertyId),
    /// How many more drops a `limit` keeps, and whether a `try` has made one, by the block's depth.
    Room(u32),
    Made(u32),
    /// Whether a `distinct` pick, known by a serial number, has taken one of its rows.
    Taken(u32, u32),
    /// Whether this class has joined a memory.
    Added(Memory, u32),
    /// Whether a set has lost the members that it began the roll with.
    Emptied(SetId),
    /// Whether a memory may have gained what was not followed, and a constant that grows each time it does.
    Vague(Memory),
    Version(Memory),
}

impl Cell {
    pub(crate) fn memory(self) -> Option<Memory> {
        match self {
            Self::Added(memory, _) | Self::Vague(memory) | Self::Version(memory) => Some(memory),
            Self::Emptied(set) => Some(Memory::Set(set)),
            _ => None,
        }
    }

    pub(crate) fn is_condition(self) -> bool {
        !matches!(self, Self::State(_) | Self::Property(_) | Self::Room(_) | Self::Version(_))
    }
}

/// The cells that have been written.
pub(crate) type Store = Rc<BTreeMap<Cell, Term>>;

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// An input, or state as the roll begins.
    Variable(Variable),
    /// Whether an item is in a set as the roll begins.
    Member { set: SetId, item: ItemId, is_in: Term },
    /// An argument of the table that is being walked.
    Parameter,
    /// What is written at `span` comes out as `result`.
    Draw { span: Span, result: Term, ty: Type },
    /// Decides whether the line or row at `span` is taken, which it is if `taken`.
    Luck { span: Span, taken: Term },
    /// Stands for a value that was too costly to follow, and may take values that it cannot.
    Blur,
}

pub(crate) struct Symbols<'a> {
    pub model: &'a Model,
    pub terms: Terms,
    pub locals: FxHashMap<LocalId, Term>,
    pub store: Store,
    /// The item of the drop that a `with` block is looking at.
    pub item: Option<Term>,
    /// Its parts, if anything asks for them.
    pub parts: Option<Parts>,
    /// What lowering has come across. Its caller takes them away.
    pub hazards: Vec<Hazard>,
    pub visits: Vec<Visit>,
    /// When the part of an expression that is being lowered is evaluated.
    pub(super) guard: Term,
    /// Shared subtrees that are already lowered, by address and guard.
    pub(super) lowered: FxHashMap<(usize, Term), Term>,
    origins: Vec<Origin>,
    variables: FxHashMap<Variable, Term>,
    pub(super) members: FxHashMap<(SetId, u32), Term>,
    /// Whether a vague memory holds a class, by its version.
    pub(super) guesses: FxHashMap<(Memory, u32, Term), Term>,
    /// The size of each set, in the store where it was last asked for.
    pub(super) sizes: FxHashMap<SetId, (Store, Term)>,
}

impl<'a> Symbols<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        Self {
            model,
            terms: Terms::new(),
            locals: FxHashMap::default(),
            store: Store::default(),
            item: None,
            hazards: Vec::new(),
            visits: Vec::new(),
            guard: Term::TRUE,
            lowered: FxHashMap::default(),
            origins: Vec::new(),
            variables: FxHashMap::default(),
            parts: None,
            members: FxHashMap::default(),
            guesses: FxHashMap::default(),
            sizes: FxHashMap::default(),
        }
    }

    pub(crate) fn origin(&self, unknown: Unknown) -> &Origin {
        &self.origins[unknown.0 as usize]
    }

    fn fresh(&mut self, values: Values, origin: Origin) -> (Unknown, Term) {
        self.origins.push(origin);
        self.terms.unknown(values)
    }

    /// Something left to luck: `shape` turns a new unknown over `values` into the result.
    pub(crate) fn chosen(
        &mut self,
        values: Values,
        shape: impl FnOnce(&mut Terms, Term) -> Term,
        origin: impl FnOnce(Term) -> Origin,
    ) -> Term {
        let (unknown, term) = self.fresh(values, Origin::Blur);
        let result = shape(&mut self.terms, term);
        self.origins[unknown.0 as usize] = origin(result);
        result
    }

    /// A condition that can go either way if `may`, but holds if `must`.
    pub(crate) fn coin(&mut self, may: Term, must: Term, origin: impl FnOnce(Term) -> Origin) -> Term {
        let shape = |terms: &mut Terms, coin| {
            let heads = terms.is_positive(coin);
            let lucky = terms.and(may, heads);
            terms.or(must, lucky)
        };
        self.chosen(Values::whole(Number::ZERO, Number::ONE), shape, origin)
    }

    /// Any whole number from `least` to `most`, in place of one that was not followed.
    pub(crate) fn blur(&mut self, least: Number, most: Number) -> Term {
        self.blur_over(Values::whole(least, most))
    }

    pub(crate) fn blur_over(&mut self, values: Values) -> Term {
        self.fresh(values, Origin::Blur).1
    }

    /// A condition that may go either way, in place of one that was not followed.
    pub(crate) fn guess(&mut self) -> Term {
        let coin = self.blur(Number::ZERO, Number::ONE);
        self.terms.is_positive(coin)
    }

    pub(crate) fn bind_parameters(&mut self, parameters: &[LocalId], arguments: &[Values]) {
        for (local, values) in parameters.iter().zip(arguments) {
            let (_, term) = self.fresh(values.clone(), Origin::Parameter);
            self.locals.insert(*local, term);
        }
    }

    /// From now on, state that is read has nothing to do with what was read before.
    pub(crate) fn forget_start(&mut self) {
        self.variables.retain(|variable, _| !matches!(variable, Variable::State(_)));
        self.members.clear();
        self.sizes.clear();
    }

    /// An input, or state as the roll begins.
    pub(crate) fn initial(&mut self, variable: Variable) -> Term {
        if let Some(term) = self.variables.get(&variable) {
            return *term;
        }
        // A local with no value comes from a line with a mistake.
        let Some(slot) = self.model.slot(variable) else { return self.blur(Number::ZERO, Number::ONE) };
        let Domain { least, most, .. } = slot.domain;
        let (_, term) = self.fresh(Values::whole(least.into(), most.into()), Origin::Variable(variable));
        self.variables.insert(variable, term);
        term
    }

    pub(crate) fn variable(&mut self, variable: Variable) -> Term {
        match variable {
            Variable::State(state) => self.read(Cell::State(state)),
            Variable::Local(local) if self.locals.contains_key(&local) => self.locals[&local],
            _ => self.initial(variable),
        }
    }

    pub(crate) fn read(&mut self, cell: Cell) -> Term {
        self.store.get(&cell).copied().unwrap_or_else(|| self.unwritten(cell))
    }

    pub(crate) fn unwritten(&mut self, cell: Cell) -> Term {
        let item = self.item.unwrap_or(Term::ZERO);
        match cell {
            Cell::State(state) => self.initial(Variable::State(state)),
            Cell::Property(property) => self.declared(item, property),
            Cell::Has(property) => self.declares(item, property),
            _ => Term::ZERO,
        }
    }

    pub(crate) fn write(&mut self, cell: Cell, value: Term) {
        Rc::make_mut(&mut self.store).insert(cell, value);
    }

    pub(super) fn declared(&mut self, item: Term, property: PropertyId) -> Term {
        let fallback = self.model[property].domain.least;
        self.by_item(item, |model, item| model.declared(item, property).unwrap_or(fallback))
    }

    pub(super) fn declares(&mut self, item: Term, property: PropertyId) -> Term {
        let has = self.by_item(item, |model, item| model.declared(item, property).is_some().into());
        self.terms.is_positive(has)
    }

    pub(super) fn by_item(&mut self, item: Term, value: impl Fn(&Model, ItemId) -> i64) -> Term {
        let items = self.candidates(item).into_iter();
        let mut steps: Vec<_> = items.map(|id| (id.0.into(), self.terms.constant(value(self.model, id)))).collect();
        steps.dedup_by_key(|(_, value)| *value);
        self.terms.staircase(item, &steps)
    }

    /// The items that a term may stand for, sorted.
    pub(crate) fn candidates(&mut self, item: Term) -> Vec<ItemId> {
        if let Some(only) = self.terms.as_constant(item).map(ItemId::from_value) {
            return Vec::from_iter((only.index() < self.model.items.len()).then_some(only));
        }
        let mut items = BTreeSet::new();
        let (mut waiting, mut seen) = (vec![item], BTreeSet::new());
        while let Some(term) = waiting.pop() {
            self.terms.steps += 1;
            match *self.terms.node(term) {
                Node::Choice { then, otherwise, .. } => {
                    waiting.extend([then, otherwise].into_iter().filter(|branch| seen.insert(*branch)));
                }
                _ => {
                    let values = self.terms.values(term);
                    items
                        .extend((ItemId::from_value(&values.least).0..=ItemId::from_value(&values.most).0).map(ItemId));
                }
            }
        }
        items.into_iter().filter(|item| item.index() < self.model.items.len()).collect()
    }

    /// Notes that there is `trouble` with `value` if `broken` holds.
    pub(crate) fn risk(&mut self, trouble: Trouble, span: Span, value: Term, broken: Term) {
        let when = self.terms.and(self.guard, broken);
        if when != Term::FALSE {
            self.hazards.push(Hazard { trouble, span, when, value });
        }
    }
}
