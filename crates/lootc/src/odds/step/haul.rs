//! A table's moves with the total of each kind of drop, for figures over many rolls.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stages::{MOST_MOVES, Staged};
use super::{Halt, Machine, Trail, starting};
use crate::odds::budget::OverBudget;
use crate::odds::chain::{Row, merged};
use crate::odds::distribution::Extent;
use crate::odds::fold::{Chance, Mean, Spread};
use crate::odds::graph::NodeId;
use crate::odds::inquiry::{Inquiry, Reading};
use crate::odds::{Counts, Figure, Kind, Roll, Selection, Split, Summary};

/// The total of one kind of drop, given a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Haul {
    pub odds: Summary,
    /// None if it was not asked for, or is too long.
    pub counts: Option<Rc<Counts>>,
}

pub(crate) struct Hauls<'a> {
    roll: Roll<'a>,
    selection: Selection,
    split: Split,
    with_counts: bool,
    /// Its moves may be stages of a roll, and then `by_kind` is complete.
    all: Machine<BTreeMap<Kind, Haul>>,
    states: usize,
    pub trail: Trail,
    /// Many kinds often fare alike.
    by_kind: RefCell<ByKind>,
}

type ByKind = FxHashMap<Vec<Haul>, Rc<Machine<Haul>>>;

impl<'a> Hauls<'a> {
    /// State that the case does not give starts at its initial value.
    pub(crate) fn new(roll: Roll<'a>, selection: &Selection, split: Split, with_counts: bool) -> Result<Self, Halt> {
        let selection = selection.clone();
        if !with_counts && let Some((staged, by_kind)) = in_stages(roll, &selection, split) {
            let Staged { machine: all, starts: states, trail, .. } = staged;
            return Ok(Self { roll, selection, split, with_counts, all, states, trail, by_kind: by_kind.into() });
        }
        let (all, trail) = explore(roll, &selection, split, with_counts)?;
        Ok(Self {
            roll,
            selection,
            split,
            with_counts,
            states: all.moves.len(),
            all,
            trail,
            by_kind: RefCell::default(),
        })
    }

    pub(crate) fn states(&self) -> usize {
        self.states
    }

    /// Those that can ever drop.
    pub(crate) fn kinds(&self) -> BTreeSet<&Kind> {
        self.all.outcomes.iter().flat_map(BTreeMap::keys).collect()
    }

    /// How many of the kinds fare differently, and so have to share the work.
    pub(crate) fn sorts(&self) -> u64 {
        FxHashSet::from_iter(self.kinds().into_iter().map(|kind| column(&self.all, kind))).len().max(1) as u64
    }

    /// The same pointer for kinds that fare alike.
    pub(crate) fn of(&self, kind: &Kind) -> Rc<Machine<Haul>> {
        let mut by_kind = self.by_kind.borrow_mut();
        let machine = by_kind.entry(column(&self.all, kind)).or_insert_with_key(|own| {
            let alone = self.alone(kind).map(|alone| alone.seen_as(column(&alone, kind)));
            Rc::new(alone.unwrap_or_else(|| self.all.seen_as(own.iter().cloned())))
        });
        machine.clone()
    }

    /// The members of a set are counted and not named, which is right for one roll of any of them but
    /// loses track of a given one over many.
    fn alone(&self, kind: &Kind) -> Option<Machine<BTreeMap<Kind, Haul>>> {
        let has_sets = !self.selection.reads_from(self.roll.model, self.roll.table).changes_sets.is_empty();
        let selection = Selection { items: Some(vec![kind.item.filter(|_| has_sets)?]), ..self.selection.clone() };
        explore(self.roll, &selection, self.split, self.with_counts).ok().map(|(machine, _)| machine)
    }
}

fn column(machine: &Machine<BTreeMap<Kind, Haul>>, kind: &Kind) -> Vec<Haul> {
    let nothing = Haul { odds: Summary::NOTHING, counts: Some(Rc::new(Counts::only(0))) };
    machine.outcomes.iter().map(|hauls| hauls.get(kind).unwrap_or(&nothing).clone()).collect()
}

fn explore(
    roll: Roll,
    selection: &Selection,
    split: Split,
    with_counts: bool,
) -> Result<(Machine<BTreeMap<Kind, Haul>>, Trail), Halt> {
    let Roll { model, table, case, .. } = roll;
    let case = starting(model, table, case, std::slice::from_ref(selection));
    if !selection.reads_from(model, table).changes_state() {
        return steady(Roll::new(model, table, &case), selection, split, with_counts);
    }
    let inquiry = Inquiry::new(model, table, selection, split).carrying();
    let inquiry = if with_counts { inquiry.of_every_count() } else { inquiry };
    Machine::explore(&inquiry, &case, &|reading, node| read(reading, node, with_counts))
}

fn in_stages(roll: Roll, selection: &Selection, split: Split) -> Option<(Staged<BTreeMap<Kind, Haul>>, ByKind)> {
    let Roll { model, table, case, .. } = roll;
    let reads = selection.reads_from(model, table);
    (reads.changes_state() && reads.changes_sets.is_empty()).then_some(())?;
    let case = starting(model, table, case, std::slice::from_ref(selection));
    let inquiry = Inquiry::new(model, table, selection, split).carrying();
    let staged = Staged::explore(&inquiry, &case, &|reading, node| read(reading, node, false))?;
    let (all, mut left, mut by_kind) = (&staged.machine, MOST_MOVES, ByKind::default());
    for kind in BTreeSet::from_iter(all.outcomes.iter().flat_map(BTreeMap::keys)) {
        if let Entry::Vacant(place) = by_kind.entry(column(all, kind)) {
            let whole = all.seen_as(place.key().iter().cloned()).in_strides(staged.stages, &mut left)?;
            place.insert(Rc::new(whole));
        }
    }
    Some((staged, by_kind))
}

/// One roll says it all, and may settle for bounds.
fn steady(
    roll: Roll,
    selection: &Selection,
    split: Split,
    with_counts: bool,
) -> Result<(Machine<BTreeMap<Kind, Haul>>, Trail), Halt> {
    let answer = roll.answer(selection, split);
    let trail = Trail { open: answer.open.clone(), steps: answer.steps };
    if answer.failure.is_some() && !trail.open.is_empty() {
        return Err(trail.doubt());
    }
    let found = answer.checked().map_err(Halt::Mistake)?;
    let counts = if with_counts { roll.counts_by(selection, split, &Vec::from_iter(found.keys())) } else { Vec::new() };
    let mut counts = counts.into_iter();
    let hauls =
        found.into_iter().map(|(kind, odds)| (kind, Haul { odds, counts: counts.next().flatten().map(Rc::new) }));
    Ok((Machine::steady(hauls.collect()), trail))
}

fn read(reading: &Reading, node: NodeId, with_counts: bool) -> Result<BTreeMap<Kind, Haul>, OverBudget> {
    let (mut chances, mut means) = (reading.tally_of::<Chance>(node)?, reading.tally_of::<Mean>(node)?);
    let mut spreads = if with_counts { reading.tally_of::<Spread>(node)? } else { Default::default() };
    let hauls = reading.tally_of::<Extent>(node)?.into_iter().filter_map(|(kind, Extent { least, most })| {
        let odds = Summary { chance: chances.remove(&kind)?.0, mean: means.remove(&kind)?.0, least, most };
        let counts = spreads.remove(&kind).and_then(|spread| spread.0);
        (!odds.chance.is_zero()).then_some((kind, Haul { odds, counts }))
    });
    Ok(hauls.collect())
}

impl Machine<Haul> {
    /// The mean of a figure over one roll from a state.
    pub(crate) fn mean_of(&self, state: usize, figure: fn(&Summary) -> &Figure) -> Figure {
        Figure::average(self.moves[state].iter().map(|step| (&step.chance, figure(&self.outcomes[step.outcome].odds))))
    }

    /// The chain that ends at the first drop.
    pub(crate) fn until_first(&self) -> Vec<Row> {
        let rows = self.moves.iter().enumerate().map(|(state, moves)| {
            let misses = moves
                .iter()
                .map(|step| (step.to, &step.chance * &self.outcomes[step.outcome].odds.chance.complement()));
            Row { moves: merged(misses), done: self.mean_of(state, |odds| &odds.chance) }
        });
        rows.collect()
    }
}
