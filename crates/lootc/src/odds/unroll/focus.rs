//! What a question is about, and so which lines can be passed over.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::{
    Action, Expr, ExprKind, ItemId, Line, LocalId, Model, Part, PropertyId, Reads, StateId, TableId, Variable,
};
use crate::odds::walk::each_action;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Focus<'m> {
    /// Sorted. None is every item.
    pub items: Option<&'m [ItemId]>,
    /// The items need not be told apart.
    pub as_one: bool,
    /// The rolled properties that are looked at.
    pub properties: BTreeSet<PropertyId>,
    /// Those of them that are read just once for each drop, so that they can stay undrawn until then.
    pub read_once: BTreeSet<PropertyId>,
    /// The state whose `set`s are followed.
    pub states: BTreeSet<StateId>,
    /// Every count matters, and not just their chance, mean and ends.
    pub every_count: bool,
    pub routes: Routes,
    /// The pattern of an arm to take whatever the value.
    pub forced: Option<Span>,
}

/// What each drop remembers of where it comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Routes {
    #[default]
    None,
    OwnLine,
    Whole,
}

/// How a block's `let` is used.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Uses {
    /// It may be read more than once in one run of the block.
    pub many: bool,
    /// The position of the last line that reads it. Zero if none does.
    pub last: usize,
}

/// A focus on one table, with what has been worked out about its lines.
pub(crate) struct Survey<'m> {
    pub model: &'m Model,
    pub focus: Focus<'m>,
    /// The properties that are looked at, and those that they are rolled from.
    pub properties: BTreeSet<PropertyId>,
    matters: RefCell<FxHashMap<*const Action, bool>>,
    tables: RefCell<FxHashMap<TableId, bool>>,
    uses: RefCell<FxHashMap<*const Line, Rc<FxHashMap<LocalId, Uses>>>>,
}

impl<'m> Survey<'m> {
    pub(crate) fn new(model: &'m Model, table: TableId, focus: Focus<'m>) -> Self {
        let properties = needed_properties(model, table, &focus.properties);
        Self {
            model,
            focus,
            properties,
            matters: RefCell::default(),
            tables: RefCell::default(),
            uses: RefCell::default(),
        }
    }

    pub(crate) fn watches(&self, item: ItemId) -> bool {
        self.model[item].active && self.focus.items.is_none_or(|items| items.binary_search(&item).is_ok())
    }

    /// Whether it can drop an item, or set a state or a property, that the question is about.
    pub(crate) fn matters(&self, action: &Action) -> bool {
        match action {
            Action::Drop { item, .. } => item.as_constant().is_none_or(|item| self.watches(ItemId::from_value(item))),
            Action::Set { state, .. } => self.focus.states.contains(state),
            Action::SetProperty { property, .. } => self.properties.contains(property),
            Action::Let { .. } | Action::Nothing | Action::Invalid => false,
            Action::Roll { table, .. } => {
                remembered(&self.tables, *table, || self.any_matters(&self.model[*table].body))
            }
            Action::Expanded { body, .. } => remembered(&self.matters, action, || self.any_matters(body)),
            Action::AddPart { .. } | Action::Try { .. } | Action::Distinct(_) | Action::EmptySet(_) => todo!("odds"),
            Action::Block(_)
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::Pick(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. } => remembered(&self.matters, action, || {
                let mut found = false;
                action
                    .each_part(&mut |part| found = found || matches!(part, Part::Action(inner) if self.matters(inner)));
                found
            }),
        }
    }

    pub(crate) fn any_matters(&self, lines: &[Line]) -> bool {
        lines.iter().any(|line| self.matters(&line.action))
    }

    pub(crate) fn uses(&self, block: &[Line]) -> Rc<FxHashMap<LocalId, Uses>> {
        remembered(&self.uses, block.as_ptr(), || {
            let mut uses = FxHashMap::default();
            for (position, line) in block.iter().enumerate() {
                line.each_part(&mut |part| {
                    each_local(part, false, &mut |local, many| {
                        let found = uses.entry(local).or_insert(Uses { many, last: 0 });
                        *found = Uses { many: found.many || found.last > 0 || many, last: position };
                    });
                });
            }
            Rc::new(uses)
        })
    }
}

fn remembered<K: Eq + std::hash::Hash, V: Clone>(
    known: &RefCell<FxHashMap<K, V>>,
    key: K,
    find: impl FnOnce() -> V,
) -> V {
    if let Some(value) = known.borrow().get(&key) {
        return value.clone();
    }
    let value = find();
    known.borrow_mut().insert(key, value.clone());
    value
}

/// Visits each read of a local, with whether it may be made many times or must see a drawn value.
fn each_local(part: Part, many: bool, visit: &mut impl FnMut(LocalId, bool)) {
    match part {
        Part::Expr(expr) => match expr.kind() {
            ExprKind::Variable(Variable::Local(local)) => visit(*local, many),
            kind => kind.each_child(|child| each_local(Part::Expr(child), many, visit)),
        },
        Part::Action(action) => {
            let once = |expr: &Expr| match action {
                Action::Repeat { times, .. } => times.address() == expr.address(),
                Action::Pick(pick) => pick.times.address() == expr.address(),
                _ => false,
            };
            let loops = matches!(
                action,
                Action::Repeat { .. }
                    | Action::Try { .. }
                    | Action::Pick(_)
                    | Action::Roll { .. }
                    | Action::Expanded { with: Some(_), .. }
            );
            action.each_part(&mut |inner| {
                each_local(inner, many || (loops && !matches!(inner, Part::Expr(expr) if once(expr))), visit);
            });
        }
    }
}

fn needed_properties(model: &Model, table: TableId, wanted: &BTreeSet<PropertyId>) -> BTreeSet<PropertyId> {
    let mut needed: BTreeSet<_> = wanted.intersection(&model[table].reads.sets_properties).copied().collect();
    if needed.is_empty() || model[table].reads.properties.is_empty() {
        return needed;
    }
    let mut lines = Vec::new();
    each_action(model, table, &mut |action| {
        if let Action::Drop { with, .. } | Action::Roll { with, .. } | Action::Expanded { with, .. } = action {
            with.iter().for_each(|with| property_lines(model, with, &mut lines));
        }
    });
    // A line that sets nothing is a `let`, which any other may read.
    let feeds = |reads: &Reads, needed: &BTreeSet<_>| {
        reads.sets_properties.is_empty() || !reads.sets_properties.is_disjoint(needed)
    };
    while let Some(next) = lines.iter().position(|reads| feeds(reads, &needed)) {
        needed.extend(lines.swap_remove(next).properties);
    }
    needed
}

/// What each line of a `with` block that reads a property reads and sets.
fn property_lines(model: &Model, block: &[Line], found: &mut Vec<Reads>) {
    for line in block {
        match &line.action {
            Action::Block(body) | Action::Expanded { body, .. }
                if line.condition.is_none() && line.chance.is_none() =>
            {
                property_lines(model, body, found);
            }
            _ => found.extend(
                Some(Reads::of_lines(model, std::slice::from_ref(line))).filter(|reads| !reads.properties.is_empty()),
            ),
        }
    }
}
