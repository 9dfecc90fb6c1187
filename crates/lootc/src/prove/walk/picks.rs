//! `pick`, in all its kinds.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Walk;
use super::branches::Reach;
use crate::model::{Action, ItemId, Part, Pick, PickKind, Row};
use crate::number::Number;
use crate::prove::findings::{Doubt, Missed};
use crate::prove::search::{Cell, Quantity, Store, Term, Trouble};
use crate::source::Span;

/// A `distinct` pick with more rows than this does not keep track of those that it has taken.
const TRACKED_ROWS: usize = 32;

struct Offer {
    passes: Term,
    odds: Term,
    /// When the row can be the one picked.
    live: Term,
}

impl<'a> Walk<'a> {
    pub(super) fn pick(&mut self, action: &Action, pick: &'a Pick) {
        self.serials += 1;
        let serial = self.serials;
        let tracked = pick.distinct && pick.rows.len() <= TRACKED_ROWS;
        let inside = pick.rows.first().filter(|_| pick.kind != PickKind::Items).map(|row| row.span);
        self.repeat(action, (&pick.times, Quantity::Picks), inside, &mut |walk, round| {
            if pick.distinct && !tracked && round != Some(0) {
                walk.cast_doubt();
            }
            walk.pick_once(pick, (tracked && round.is_some()).then_some(serial), round == Some(0));
        });
        let own = |cell: &Cell| matches!(cell, Cell::Taken(pick, _) if *pick == serial);
        if self.symbols.store.keys().any(own) {
            Rc::make_mut(&mut self.symbols.store).retain(|cell, _| !own(cell));
        }
    }

    fn pick_once(&mut self, pick: &'a Pick, serial: Option<u32>, is_first: bool) {
        let failures = self.found.failures.len();
        let taken = |index: usize| serial.map(|serial| Cell::Taken(serial, index as u32));
        let rows = pick.rows.iter().enumerate();
        let mut offers: Vec<_> = rows.map(|(index, row)| self.offer(pick.kind, row, taken(index))).collect();
        (self.line, self.candidate) = (pick.span, None);
        if pick.kind == PickKind::Shares {
            self.share_out(pick, &mut offers, failures == self.found.failures.len());
        } else if pick.kind == PickKind::Items && (is_first || !pick.distinct) && failures == self.found.failures.len()
        {
            let some = self.symbols.terms.any(offers.iter().map(|offer| offer.live));
            let none = self.symbols.terms.not(some);
            self.symbols.risk(Trouble::EmptyPick, pick.span, Term::ZERO, none);
            self.settle();
        }
        let mut outcomes = Vec::new();
        for (index, (row, offer)) in pick.rows.iter().zip(&offers).enumerate() {
            let after = self.branch(offer.live, |walk| {
                (walk.line, walk.candidate) = (row.span, candidate(pick.kind, row));
                walk.action(&row.action);
                walk.candidate = None;
            });
            if pick.kind != PickKind::Items {
                self.note_reach(row.span, after.is_some(), |walk| {
                    match walk.why_closed(&row.condition, offer.passes) {
                        Missed::NoOdds if row.odds.is_none() => Missed::NothingLeft,
                        why => why,
                    }
                });
            }
            outcomes.extend(after.map(|after| (offer.live, row.span, after, taken(index))));
        }
        if pick.distinct && pick.kind == PickKind::Weights && is_first {
            self.look_for_duplicates(pick, &offers);
        }
        if outcomes.iter().any(|(_, _, after, _)| !self.is_current(after)) {
            self.join_rows(outcomes);
        }
    }

    fn offer(&mut self, kind: PickKind, row: &Row, taken: Option<Cell>) -> Offer {
        self.begin(row.span);
        self.candidate = candidate(kind, row);
        let symbols = &mut self.symbols;
        let gone = taken.map_or(Term::FALSE, |cell| symbols.read(cell));
        let there = symbols.terms.not(gone);
        let condition = row.condition.as_ref().map_or(Term::TRUE, |condition| symbols.lower_if(there, condition));
        let passes = symbols.terms.and(there, condition);
        let odds = row.odds.as_ref().map_or(Term::ZERO, |expr| {
            symbols.given(passes, |symbols| {
                let odds = symbols.lower(expr);
                if kind == PickKind::Shares {
                    symbols.expect_chance(odds, expr.span());
                } else {
                    let negative = symbols.terms.is_below(odds, &Number::ZERO);
                    symbols.risk(Trouble::Negative(Quantity::Weight), expr.span(), odds, negative);
                }
                odds
            })
        });
        let positive = symbols.terms.is_positive(odds);
        let live = symbols.terms.and(passes, positive);
        self.settle();
        Offer { passes, odds, live }
    }

    /// Gives the `rest:` rows what is left, and checks the total if that is asked for.
    fn share_out(&mut self, pick: &Pick, offers: &mut [Offer], check: bool) {
        let terms = &mut self.symbols.terms;
        let shares: Vec<_> = offers.iter().map(|offer| terms.choice(offer.passes, offer.odds, Term::ZERO)).collect();
        let total = terms.sum(shares);
        let (short, over) = (terms.is_below(total, &Number::ONE), terms.exceeds(total, &Number::ONE));
        let mut rest = false;
        for (_, offer) in pick.rows.iter().zip(offers).filter(|(row, _)| row.odds.is_none()) {
            offer.live = terms.and(offer.passes, short);
            rest = true;
        }
        if check {
            let wrong = if rest { over } else { terms.or(short, over) };
            self.symbols.risk(Trouble::Shares { rest }, pick.span, total, wrong);
            self.settle();
        }
    }

    fn join_rows(&mut self, outcomes: Vec<(Term, Span, Store, Option<Cell>)>) {
        // Rows that leave the same store need not be told apart.
        let mut groups: Vec<(Vec<Term>, Span, Store)> = Vec::new();
        let mut positions = FxHashMap::default();
        for (live, span, mut after, taken) in outcomes {
            if let Some(taken) = taken {
                Rc::make_mut(&mut after).insert(taken, Term::TRUE);
            }
            let position = *positions.entry(after.clone()).or_insert(groups.len());
            if position == groups.len() {
                groups.push((Vec::new(), span, after));
            }
            groups[position].0.push(live);
        }
        let mut later = Term::FALSE;
        for (lives, span, after) in groups.into_iter().rev() {
            let live = self.symbols.terms.any(lives);
            let alone = self.symbols.terms.and_not(live, later);
            self.join_by_luck((live, alone), span, &after);
            later = self.symbols.terms.or(later, live);
        }
    }

    fn look_for_duplicates(&mut self, pick: &Pick, offers: &[Offer]) {
        /// How many earlier rows for one item a row is compared with.
        const COMPARED: usize = 8;
        if pick.times.as_constant().is_some_and(Number::is_one) {
            return;
        }
        let mut givers: FxHashMap<ItemId, Vec<usize>> = FxHashMap::default();
        for (index, row) in pick.rows.iter().enumerate() {
            let mut items = BTreeSet::new();
            self.context.named_drops(&row.action, &mut items);
            for item in items {
                let earlier = givers.entry(item).or_default();
                let twin = earlier.iter().take(COMPARED).find(|earlier| {
                    let both = self.symbols.terms.and(offers[**earlier].live, offers[index].live);
                    !self.found.doubts.contains_key(&row.span) && self.reach(both) == Reach::Surely
                });
                if let Some(twin) = twin {
                    self.found.doubts.insert(row.span, Doubt::Duplicate(item, pick.rows[*twin].span));
                }
                earlier.push(index);
            }
        }
    }
}

fn candidate(kind: PickKind, row: &Row) -> Option<ItemId> {
    match &row.action {
        Action::Drop { item, .. } | Action::AddPart { item, .. } if kind == PickKind::Items => {
            item.as_constant().map(ItemId::from_value)
        }
        _ => None,
    }
}

impl super::Context<'_> {
    /// Adds the items that an action's lines name, and those that the tables it rolls can drop.
    pub(crate) fn named_drops(&self, action: &Action, items: &mut BTreeSet<ItemId>) {
        match action {
            Action::Drop { item, .. } => items.extend(item.as_constant().map(ItemId::from_value)),
            Action::Roll { table, .. } => {
                items.extend(self.findings[table.index()].iter().flat_map(|found| &found.drops))
            }
            _ => action.each_part(&mut |part| {
                if let Part::Action(inner) = part {
                    self.named_drops(inner, items);
                }
            }),
        }
    }
}
