//! Pools. Each roll of one lists the leaves that are on offer, then picks one of them by weight.

use super::Lowering;
use crate::import::minecraft::loot::{Entry, EntryKind, Function, Gift, Leaf, Pool};
use crate::import::minecraft::rules::{Action, Condition, Line, Quantity};
use crate::import::problem::Parsed;

/// One roll of a pool: the draws that several rows depend on, and the rows.
#[derive(Default)]
struct Offers {
    lets: Vec<Line>,
    rows: Vec<Line>,
}

impl Lowering<'_> {
    pub(super) fn pool(&mut self, pool: &Pool, after: &[Function]) -> Parsed<Line> {
        let after = self.chain(&pool.functions, after)?;
        let roll = match &pool.entries[..] {
            [only] if reads_as_first(only, true) => Action::First(self.first_lines(only, true, &after)?),
            entries => self.pick(entries, false, &after)?,
        };
        self.spend(pool.when.size())?;
        Ok(Line::new(pool.when.clone(), Action::Repeat(pool.rolls.clone(), vec![Line::always(roll)])))
    }

    /// Lines for a `first`, of which one passes just when the entry succeeds.
    fn first_lines(&mut self, entry: &Entry, is_last: bool, after: &[Function]) -> Parsed<Vec<Line>> {
        self.spend(entry.when.size())?;
        let action = match (&entry.kind, alternatives(entry)) {
            (_, Some(children)) => {
                let mut lines = Vec::new();
                for (index, child) in children.iter().enumerate() {
                    lines.extend(self.first_lines(child, is_last && index + 1 == children.len(), after)?);
                }
                if !is_last && !children.iter().any(always_succeeds) {
                    self.spend(lines.len() * entry.when.size())?;
                    return Ok(lines
                        .into_iter()
                        .map(|line| Line::new(entry.when.and(&line.when), line.action))
                        .collect());
                }
                Action::First(lines)
            }
            (EntryKind::Leaf(leaf), _) => Action::Pick(Quantity::plain(1), self.rows(leaf, &Condition::Always, after)?),
            (EntryKind::Sequence(children), _) => self.pick(children, true, after)?,
            (EntryKind::Group(children) | EntryKind::Alternatives(children), _) => self.pick(children, false, after)?,
        };
        Ok(vec![Line::new(entry.when.clone(), action)])
    }

    /// One pick among all that the entries offer, or, `in_sequence`, all up to the first failure.
    fn pick(&mut self, entries: &[Entry], in_sequence: bool, after: &[Function]) -> Parsed<Action> {
        let mut offers = Offers::default();
        let goes_on = in_sequence.then_some(true);
        self.offer_each(entries, goes_on, &Condition::Always, false, after, &mut offers)?;
        offers.lets.push(Line::always(Action::Pick(Quantity::plain(1), offers.rows)));
        Ok(Action::Block(offers.lets))
    }

    /// Tries each entry for as long as their successes equal `goes_on`, or all of them if it is
    /// None, and gives each one's success.
    fn offer_each(
        &mut self,
        entries: &[Entry],
        goes_on: Option<bool>,
        reached: &Condition,
        is_asked: bool,
        after: &[Function],
        offers: &mut Offers,
    ) -> Parsed<Vec<Condition>> {
        let mut reached = reached.clone();
        let mut successes = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let is_asked = goes_on.is_some() && (is_asked || index + 1 < entries.len());
            let success = self.offer(entry, &reached, is_asked, after, offers)?;
            if let Some(goes_on) = goes_on {
                reached = reached.and(&if goes_on { success.clone() } else { !success.clone() });
            }
            successes.push(success);
        }
        Ok(successes)
    }

    /// Adds the entry's rows, and gives the condition under which it succeeds if it is reached.
    /// That may be mentioned only if it `is_asked` for.
    fn offer(
        &mut self,
        entry: &Entry,
        reached: &Condition,
        is_asked: bool,
        after: &[Function],
        offers: &mut Offers,
    ) -> Parsed<Condition> {
        let is_one_row =
            matches!(entry.kind, EntryKind::Leaf(Leaf { gift: Gift::Items(_) | Gift::Table(_) | Gift::Inline(_), .. }));
        let own =
            if is_one_row && !is_asked { entry.when.clone() } else { self.settled(&entry.when, &mut offers.lets) };
        let inside = reached.and(&own);
        self.spend(inside.size())?;
        let mut each = |children, goes_on| self.offer_each(children, goes_on, &inside, is_asked, after, offers);
        let success = match (&entry.kind, alternatives(entry)) {
            (_, Some(children)) => Condition::any(each(children, Some(false))?),
            (EntryKind::Sequence(children), _) => Condition::all(each(children, Some(true))?),
            (EntryKind::Group(children) | EntryKind::Alternatives(children), _) => {
                each(children, None)?;
                Condition::Always
            }
            (EntryKind::Leaf(leaf), _) => {
                offers.rows.extend(self.rows(leaf, &inside, after)?);
                Condition::Always
            }
        };
        Ok(own.and(&success))
    }

    fn rows(&mut self, leaf: &Leaf, when: &Condition, after: &[Function]) -> Parsed<Vec<Line>> {
        let after = self.chain(&leaf.functions, after)?;
        let actions = match &leaf.gift {
            Gift::OneOf(items) => items.iter().map(|item| self.drop(item, &after)).collect::<Parsed<_>>()?,
            Gift::Items(items) => {
                let drops = items.iter().map(|item| self.drop(item, &after).map(Line::always));
                vec![Action::Block(drops.collect::<Parsed<_>>()?)]
            }
            Gift::Table(table) => vec![self.roll(table, after)?],
            Gift::Inline(table) => vec![Action::Block(self.pools(table, &after)?)],
        };
        self.spend(actions.len() * when.size())?;
        let row = |action| Line { weight: Some(leaf.weight.clone()), when: when.clone(), action };
        Ok(actions.into_iter().map(row).collect())
    }
}

/// The children, if at most one of them is on offer. Any entry with one child reports as it does.
fn alternatives(entry: &Entry) -> Option<&[Entry]> {
    match &entry.kind {
        EntryKind::Alternatives(children) => Some(children),
        EntryKind::Sequence(children) | EntryKind::Group(children) if children.len() == 1 => Some(children),
        _ => None,
    }
}

fn always_succeeds(entry: &Entry) -> bool {
    entry.when == Condition::Always
        && match (&entry.kind, alternatives(entry)) {
            (_, Some(children)) => children.iter().any(always_succeeds),
            (EntryKind::Sequence(children), _) => children.iter().all(always_succeeds),
            _ => true,
        }
}

/// A line of a `first` that passes ends the search. So an entry cannot be one if it may fail after
/// it has offered something, or after a draw that its children share, unless it is the last.
fn reads_as_first(entry: &Entry, is_last: bool) -> bool {
    match (&entry.kind, alternatives(entry)) {
        (_, Some(children)) => {
            let fits = |(index, child)| reads_as_first(child, is_last && index + 1 == children.len());
            children.iter().enumerate().all(fits)
                && (is_last || !entry.when.draws() || children.iter().any(always_succeeds))
        }
        (EntryKind::Sequence(children), _) => is_last || children.iter().all(always_succeeds),
        _ => true,
    }
}
