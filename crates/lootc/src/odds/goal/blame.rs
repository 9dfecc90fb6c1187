//! Which term holds a goal back, and why one may never be met.

use super::Pursuit;
use super::need::Need;
use super::ties::Ties;
use crate::model::ItemId;
use crate::number::Number;
use crate::odds::step::ALL_STEPS;
use crate::odds::{Figure, Rolls, Split, Timing};

/// The most items of an `each` that are timed one by one, in search of one that may never come.
const SUSPECTS: usize = 200;

/// A term by itself.
#[derive(Clone, Debug)]
pub struct TermWait {
    pub timing: Timing,
    /// The item of an `each` that may never come or, failing that, its rarest if they differ.
    pub item: Option<ItemId>,
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No active item is of its kind.
    NoItem,
    /// No line of the table names it.
    NoLine,
    /// Only a container holds it, and containers are not opened.
    Unopened,
    /// Its lines never give it: not for these inputs, this state or this `where`.
    NoChance,
    /// Some drop, but never so many.
    TooFew,
    /// The state can come to where no more drop.
    RunsOut,
}

impl Pursuit<'_> {
    /// Each term as if it were the whole goal. `whole` is the goal's own timing for the same shares.
    pub fn terms(&self, shares: &[Number], whole: &Timing) -> Vec<TermWait> {
        let each = self.needs.iter().map(|need| {
            let timing = if self.needs.len() == 1 { whole.clone() } else { self.alone(need, shares, true) };
            if *timing.ever.high() < Number::ONE {
                self.stopped(need, timing)
            } else {
                TermWait { timing, item: self.rarest(need), obstacle: None }
            }
        });
        each.collect()
    }

    fn alone(&self, need: &Need, shares: &[Number], needs_mean: bool) -> Timing {
        let steps = ALL_STEPS / 2 / self.needs.len() as u64;
        let pursuit = Pursuit::of_needs(self.model, self.table, &self.case, vec![need.clone()], steps);
        pursuit.map_or_else(|_| Timing::unknown(shares.len()), |pursuit| pursuit.time(shares, needs_mean))
    }

    /// The items of an `each`, least likely on the first roll first.
    fn by_chance(&self, need: &Need) -> Vec<(Figure, ItemId)> {
        let found = self.roll().split(&need.selection, Split::ITEMS).unwrap_or_default();
        let chances: std::collections::BTreeMap<_, _> =
            found.into_iter().map(|(kind, odds)| (kind.item, odds.mean)).collect();
        let mut items: Vec<_> = need
            .items()
            .iter()
            .map(|item| (chances.get(&Some(*item)).cloned().unwrap_or(Figure::ZERO), *item))
            .collect();
        items.sort_by(|left, right| left.0.high().cmp(right.0.high()));
        items
    }

    fn rarest(&self, need: &Need) -> Option<ItemId> {
        let is_steady = !need.selection.reads_from(self.model, self.table).changes_state();
        let items = (need.each && is_steady).then(|| self.by_chance(need))?;
        (items.first()?.0 != items.last()?.0).then(|| items[0].1)
    }

    fn stopped(&self, need: &Need, timing: Timing) -> TermWait {
        let suspects = if need.each { self.by_chance(need) } else { Vec::new() }.into_iter().take(SUSPECTS);
        let mut suspects = suspects.map(|(_, item)| need.of_items(vec![item]));
        let ever = |need: &Need| self.alone(need, &[], false).ever;
        let is_cause = |ever: Figure| if timing.ever.is_zero() { ever.is_zero() } else { *ever.high() < Number::ONE };
        let culprit = suspects.find(|suspect| is_cause(ever(suspect)));
        let item = culprit.as_ref().map(|culprit| culprit.items()[0]);
        let is_together = need.each && culprit.is_none();
        let need = culprit.unwrap_or_else(|| need.clone());
        let is_named = |opened| {
            let mut need = need.clone();
            need.selection.opened = opened;
            let ties = Ties::new(self.model, self.table, &[need]);
            ties.has_unknown || !ties.named.is_empty()
        };
        let obstacle = match () {
            () if !timing.ever.is_zero() || is_together => Obstacle::RunsOut,
            () if need.items().is_empty() => Obstacle::NoItem,
            () if !is_named(true) => Obstacle::NoLine,
            () if !is_named(need.selection.opened) => Obstacle::Unopened,
            () if ever(&Need { count: 1, ..need.clone() }).is_zero() => Obstacle::NoChance,
            () => Obstacle::TooFew,
        };
        TermWait { timing, item, obstacle: Some(obstacle) }
    }
}

impl TermWait {
    /// The position of the term with the greatest figure.
    pub fn slowest(terms: &[Self], figure: impl Fn(&Timing) -> &Rolls) -> Option<usize> {
        let key = |term: &Self| {
            (
                figure(&term.timing).least().is_none(),
                figure(&term.timing).least().cloned(),
                term.timing.mean.least().map_or((true, None), |mean| (false, Some(mean.clone()))),
            )
        };
        (0..terms.len()).rev().max_by_key(|term| key(&terms[*term]))
    }
}

impl Obstacle {
    /// A clause about `what` does not come from `table`, both written as they are to be shown.
    pub fn explain(self, what: &str, table: &str) -> String {
        match self {
            Self::NoItem => format!("no active item is {what}"),
            Self::NoLine => format!("no line of {table} drops {what}"),
            Self::Unopened => format!("{what} comes only from a container, which is not opened"),
            Self::NoChance => format!("{table} has lines for {what}, but in this case none of them gives it"),
            Self::TooFew => format!("the state of {table} stops {what} before there are enough"),
            Self::RunsOut => format!("the state of {table} can come to where {what} no longer drops"),
        }
    }
}
