//! `pick`, in all its kinds.

use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Walk;
use super::branches::Reach;
use crate::model::{Action, ItemId, Pick, PickKind, Row};
use crate::number::Number;
use crate::prove::findings::{Doubt, Missed};
use crate::prove::search::{Cell, Quantity, Recall, Store, Term, Trouble};
use crate::prove::tally::least_count;
use crate::source::Span;

/// A `distinct` pick with more rows than this does not keep track of those that it has taken.
const TRACKED_ROWS: usize = 32;

struct Offer {
    passes: Term,
    odds: Term,
    blocked: Recall,
    /// When the row may be the one picked, and when it surely can. They differ only under a vague `distinct`.
    live: Term,
    surely_live: Term,
}

struct Outcome {
    live: Term,
    surely_live: Term,
    span: Span,
    after: Store,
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
        if pick.distinct {
            let (wanted, there) = (least_count(&pick.times), pick.rows.len() as u64);
            let is_plain = |row: &Row| matches!(row.action, Action::Drop { .. } | Action::AddPart { .. });
            let shortage = Doubt::PickRunsOut { wanted, there, nests: !pick.rows.iter().all(is_plain) };
            self.found.suspect(pick.span, (wanted > there && there > 0).then_some(shortage));
        }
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
        let mut outcomes = Vec::new();
        if pick.kind == PickKind::Shares {
            outcomes.extend(self.share_out(pick, &mut offers, failures == self.found.failures.len()));
        } else if pick.kind == PickKind::Items && (is_first || !pick.distinct) && failures == self.found.failures.len()
        {
            let terms = &mut self.symbols.terms;
            let weighty = offers.iter().map(|offer| (offer.passes, terms.is_positive(offer.odds))).collect::<Vec<_>>();
            let there: Vec<_> = weighty.into_iter().map(|(passes, weighs)| terms.and(passes, weighs)).collect();
            let some = terms.any(there);
            let none = self.symbols.terms.not(some);
            self.symbols.risk(Trouble::EmptyPick, pick.span, Term::ZERO, none);
            self.settle();
        }
        let in_long_pick = self.in_long_pick;
        self.in_long_pick |= pick.rows.len() > TRACKED_ROWS;
        for (index, (row, offer)) in pick.rows.iter().zip(&offers).enumerate() {
            let after = self.branch(offer.live, |walk| {
                (walk.line, walk.candidate) = (row.span, candidate(pick.kind, row));
                walk.action(&row.action);
                walk.candidate = None;
            });
            if pick.kind != PickKind::Items {
                self.note_reach(row.span, after.is_some(), |walk| {
                    let open = walk.symbols.terms.and_not(offer.passes, offer.blocked.surely);
                    match walk.why_closed(&row.condition, offer.passes, open) {
                        Missed::NoOdds if row.odds.is_none() => Missed::NothingLeft,
                        why => why,
                    }
                });
            }
            let outcome = |after| Outcome { live: offer.live, surely_live: offer.surely_live, span: row.span, after };
            outcomes.extend(after.map(|after| (outcome(after), taken(index))));
        }
        self.in_long_pick = in_long_pick;
        if pick.distinct && pick.kind == PickKind::Weights && is_first && !self.may_be_blocked() {
            self.look_for_duplicates(pick, &offers);
        }
        if outcomes.iter().any(|(outcome, _)| !self.is_current(&outcome.after)) {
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
        let (blocked, terms) = (self.blocked(&row.action, passes), &mut self.symbols.terms);
        let (live, surely_live) = (terms.and_not(live, blocked.surely), terms.and_not(live, blocked.at_all));
        Offer { passes, odds, blocked, live, surely_live }
    }

    /// Gives the `rest:` rows what is left, and checks the total if that is asked for. What no row
    /// takes is an outcome of its own.
    fn share_out(&mut self, pick: &Pick, offers: &mut [Offer], check: bool) -> Option<(Outcome, Option<Cell>)> {
        let terms = &mut self.symbols.terms;
        let mut total_without = |blocked: fn(&Offer) -> Term| {
            let shares = offers.iter().map(|offer| {
                let open = terms.and_not(offer.passes, blocked(offer));
                terms.choice(open, offer.odds, Term::ZERO)
            });
            let shares: Vec<_> = shares.collect();
            terms.sum(shares)
        };
        let (total, offered) = (total_without(|_| Term::FALSE), total_without(|offer| offer.blocked.at_all));
        let (short, over) = (terms.is_below(total, &Number::ONE), terms.exceeds(total, &Number::ONE));
        let (some_left, mut untaken) = (terms.is_below(offered, &Number::ONE), Term::TRUE);
        let mut rest = false;
        for (_, offer) in pick.rows.iter().zip(offers).filter(|(row, _)| row.odds.is_none()) {
            let live = terms.and(offer.passes, some_left);
            offer.live = terms.and_not(live, offer.blocked.surely);
            offer.surely_live = terms.and_not(live, offer.blocked.at_all);
            let takes = terms.and_not(offer.passes, offer.blocked.at_all);
            (untaken, rest) = (terms.and_not(untaken, takes), true);
        }
        let live = if rest || offered != total { terms.and(some_left, untaken) } else { Term::FALSE };
        if check {
            let wrong = if rest { over } else { terms.or(short, over) };
            self.symbols.risk(Trouble::Shares { rest }, pick.span, total, wrong);
            self.settle();
        }
        let nothing = Outcome { live, surely_live: live, span: pick.span, after: self.symbols.store.clone() };
        (live != Term::FALSE).then_some((nothing, None))
    }

    fn join_rows(&mut self, outcomes: Vec<(Outcome, Option<Cell>)>) {
        // Rows that leave the same store need not be told apart.
        let mut groups: IndexMap<Store, Vec<Outcome>, FxBuildHasher> = IndexMap::default();
        for (mut outcome, taken) in outcomes {
            if let Some(taken) = taken {
                Rc::make_mut(&mut outcome.after).insert(taken, Term::TRUE);
            }
            groups.entry(outcome.after.clone()).or_default().push(outcome);
        }
        let mut later = Term::FALSE;
        for (after, alike) in groups.into_iter().rev() {
            let terms = &mut self.symbols.terms;
            let live = terms.any(alike.iter().map(|outcome| outcome.live));
            let surely_live = terms.any(alike.iter().map(|outcome| outcome.surely_live));
            let alone = terms.and_not(surely_live, later);
            self.join_by_luck((live, alone), alike[0].span, &after);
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
                    let holds_for_all = self.found.is_exact || !self.reads_parameters(both);
                    !self.found.doubts.contains_key(&row.span) && holds_for_all && self.reach(both) == Reach::Surely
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
