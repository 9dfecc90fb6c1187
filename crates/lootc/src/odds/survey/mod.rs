//! What can be said of a table and a question before any case is known: which lines matter, what
//! ties them together, and which items are interchangeable.

mod alike;
mod classes;
mod cuts;
mod focus;
mod needed;
mod shape;
mod slice;
mod touches;
mod uses;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub(super) use alike::Group;
pub(super) use classes::{ClassCache, Classes};
pub(super) use focus::{ByAddress, Focus, Term};
pub(super) use slice::Slice;
pub(super) use touches::{BlockTouches, Key, Touches, is_late};
use uses::Uses;

use super::memory::Cell;
use super::{Case, Selection, Split};
use crate::model::{Action, Expr, ExprKind, ItemId, Line, LocalId, Model, Part, Reads, TableId};

type Known<K, V> = RefCell<FxHashMap<K, V>>;

/// A question and its slice, with what has been worked out about lines so far, by their addresses.
/// It serves every table that has this slice.
pub(super) struct Plan {
    pub focus: Rc<Focus>,
    pub slice: Slice,
    /// What the question itself reads.
    pub reads: Reads,
    /// Nothing tells one counted drop from another.
    pub as_one: bool,
    pub classes: Rc<ClassCache>,
    matters: Known<*const Action, bool>,
    tables: Known<TableId, bool>,
    gives_parts: Known<*const Line, bool>,
    uses: Known<*const Line, Rc<FxHashMap<LocalId, Uses>>>,
    blocks: Known<(*const Line, bool, bool), Rc<BlockTouches>>,
    actions: Known<(*const Action, bool), Rc<Touches>>,
    groups: Known<usize, Rc<[Group]>>,
    /// Every `holds` that has been met.
    holds: Known<usize, Expr>,
    asked: OnceCell<Rc<Touches>>,
}

impl Plan {
    pub(super) fn new(focus: Rc<Focus>, slice: Slice, classes: Rc<ClassCache>) -> Rc<Self> {
        let reads = focus.reads();
        let as_one = !reads.drop && !focus.split.items && focus.split.property.is_none() && focus.terms.len() == 1;
        Rc::new(Self {
            focus,
            slice,
            reads,
            as_one,
            classes,
            matters: Known::default(),
            tables: Known::default(),
            gives_parts: Known::default(),
            uses: Known::default(),
            blocks: Known::default(),
            actions: Known::default(),
            groups: Known::default(),
            holds: Known::default(),
            asked: OnceCell::new(),
        })
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        let small = self.matters.borrow().len() + self.tables.borrow().len() + 4 * self.slice.needed.len();
        let large = self.blocks.borrow().len() + self.actions.borrow().len() + self.uses.borrow().len();
        1_024 + 32 * small + 512 * large
    }
}

pub(super) struct Survey<'m> {
    pub model: &'m Model,
    pub plan: Rc<Plan>,
}

impl<'m> Survey<'m> {
    /// For passing over lines, and nothing else. `to_the_end` keeps every line that sets state.
    pub(super) fn of(model: &'m Model, table: TableId, selection: &Selection, to_the_end: bool) -> Self {
        let mut focus = Focus::new(std::slice::from_ref(selection), Split::default());
        if to_the_end {
            focus.states = model[table].reads.sets_state.clone();
        }
        let (focus, classes) = (Rc::new(focus), Rc::default());
        let slice = Slice::new(model, table, &focus, &Case::default(), &classes);
        Self { model, plan: Plan::new(focus, slice, classes) }
    }

    /// Whether a drop or a part of this item counts.
    pub(super) fn watches(&self, item: ItemId, part: bool) -> bool {
        let (focus, about) = (&self.plan.focus, &self.model[item]);
        about.active
            && (part || !focus.opened || about.opens.is_none())
            && focus.terms.iter().any(|term| term.has(item, part))
    }

    /// The table of a container that is opened, if anything in it matters.
    pub(super) fn contents(&self, item: ItemId) -> Option<TableId> {
        let about = &self.model[item];
        about.opens.filter(|table| self.plan.focus.opened && about.active && self.table_matters(*table))
    }

    /// The `holds` conditions that a part of this item may meet.
    pub(super) fn watchers(&self, item: ItemId) -> impl Iterator<Item = &Expr> {
        self.plan.slice.watchers.iter().map(|holds| &holds.0).filter(
            move |holds| matches!(holds.kind(), ExprKind::Holds { items, .. } if items.binary_search(&item).is_ok()),
        )
    }

    pub(super) fn follows(&self, cell: Cell) -> bool {
        self.plan.slice.needed.contains(&Key::Cell(cell))
    }

    /// Whether it can drop an item that the question is about, or change what such a drop depends on.
    pub(super) fn matters(&self, action: &Action) -> bool {
        match action {
            Action::Drop { item, with, .. } => {
                let wanted = |item| self.watches(item, false) || self.contents(item).is_some() || self.is_marked(item);
                constant_item(item).is_none_or(wanted) || self.gives_parts(with.as_deref())
            }
            Action::AddPart { item, .. } => constant_item(item).is_none_or(|item| {
                self.watches(item, true) || self.watchers(item).next().is_some() || self.is_marked(item)
            }),
            Action::Set { state, .. } => self.follows(Cell::State(*state)),
            Action::SetProperty { property, .. } => self.follows(Cell::Property(*property)),
            Action::EmptySet(set) => self.plan.slice.needed.contains(&Key::Set(*set)),
            Action::Let { .. } | Action::Nothing | Action::Invalid => false,
            Action::Roll { table, with, .. } => self.table_matters(*table) || self.gives_parts(with.as_deref()),
            Action::Expanded { body, with, .. } => {
                remembered(&self.plan.matters, action, || self.any_matters(body) || self.gives_parts(with.as_deref()))
            }
            Action::Block(_)
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::Pick(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Distinct(_) => {
                remembered(&self.plan.matters, action, || any_inside(action, |inner| self.matters(inner)))
            }
        }
    }

    pub(super) fn any_matters(&self, lines: &[Line]) -> bool {
        lines.iter().any(|line| self.matters(&line.action))
    }

    pub(super) fn table_matters(&self, table: TableId) -> bool {
        remembered(&self.plan.tables, table, || self.any_matters(&self.model[table].body))
    }

    /// Whether a `with` block may add a part that counts.
    pub(super) fn gives_parts(&self, with: Option<&[Line]>) -> bool {
        fn gives(survey: &Survey, action: &Action) -> bool {
            match action {
                Action::AddPart { item, .. } => constant_item(item).is_none_or(|item| survey.watches(item, true)),
                _ => any_inside(action, |inner| gives(survey, inner)),
            }
        }
        with.filter(|_| self.plan.slice.counts_parts).is_some_and(|with| {
            remembered(&self.plan.gives_parts, with.as_ptr(), || with.iter().any(|line| gives(self, &line.action)))
        })
    }

    /// Whether something that matters depends on this item's having dropped.
    fn is_marked(&self, item: ItemId) -> bool {
        let slice = &self.plan.slice;
        let sized = |set: &_| self.follows(Cell::Size(*set)) && self.model[*set].position(item).is_some();
        slice.marks()
            && (slice.needed.contains(&Key::AnyItem)
                || slice.marked_for(item).any(|item| slice.needed.contains(&Key::Item(item)))
                || slice.sets.iter().any(sized))
    }
}

pub(super) fn constant_item(expr: &Expr) -> Option<ItemId> {
    expr.as_constant().map(ItemId::from_value)
}

/// The item and the count of an action that is itself a drop or a part.
pub(super) fn own_drop(action: &Action) -> Option<(&Expr, &Expr)> {
    match action {
        Action::Drop { item, count, .. } | Action::AddPart { item, count, .. } => Some((item, count)),
        _ => None,
    }
}

fn any_inside(action: &Action, test: impl Fn(&Action) -> bool) -> bool {
    let mut found = false;
    action.each_part(&mut |part| found = found || matches!(part, Part::Action(inner) if test(inner)));
    found
}

fn remembered<K: Eq + std::hash::Hash, V: Clone>(known: &Known<K, V>, key: K, find: impl FnOnce() -> V) -> V {
    if let Some(value) = known.borrow().get(&key) {
        return value.clone();
    }
    let value = find();
    known.borrow_mut().insert(key, value.clone());
    value
}
