//! Rolled tables. What holds of a table in all its cases is known from its own walk, so it is
//! followed again only where the place that rolls it makes a difference.

use std::sync::Arc;

use super::branches::Reach;
use super::calls::Call;
use super::enclosures::Enclosure;
use super::{Precision, Walk};
use crate::model::{Expr, Lines, TableId, TableOrigin};
use crate::prove::context::Use;
use crate::prove::haul::Role;
use crate::prove::search::{Rolled, STEPS, Term, Trouble, Values};
use crate::source::Span;

/// The lines of shared tables that one walk may follow because it has to.
const MOST_COPIED_LINES: u64 = 1_000_000;

/// All that following a table depends on, if it sets no state and no block watches its drops.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Occasion {
    table: TableId,
    /// Its arguments and the values that it reads, then the conditions that bear on them.
    terms: Vec<Term>,
    /// Under a `with`, which can read anything: the scope and the path.
    with: Option<(u64, u64)>,
}

impl<'a> Walk<'a> {
    pub(super) fn rolling(&mut self, with: Option<&'a Lines>, work: impl FnOnce(&mut Self)) {
        let outermost = self.outermost_roll;
        self.outermost_roll.get_or_insert(self.line);
        self.pending.extend(with);
        self.new_scope(with.is_some());
        work(self);
        self.new_scope(with.is_some());
        self.pending.truncate(self.pending.len() - usize::from(with.is_some()));
        self.outermost_roll = outermost;
    }

    pub(super) fn roll(&mut self, id: TableId, arguments: &[Expr], with: Option<&'a Lines>, span: Span) {
        let (table, outermost) = (&self.context.model[id], self.outermost_roll);
        self.rolling(with, |walk| {
            let arguments = arguments.iter().map(|argument| walk.value(argument)).collect();
            let call = walk.call(id, arguments, span);
            // To a designer, a `pick from` is no roll.
            if matches!(table.origin, TableOrigin::PickFrom(_)) {
                walk.outermost_roll = outermost;
            }
            let is_unseen = walk.enclosures.iter().all(|enclosure| matches!(enclosure, Enclosure::Unseen));
            if table.reads.changes_state() || !is_unseen || !walk.is_nothing_new(&call) {
                walk.follow_or_estimate(&call);
            }
        });
    }

    /// Whether following the table can be skipped without loss.
    fn is_nothing_new(&mut self, call: &Call) -> bool {
        if self.pending.is_empty() {
            let is_shown = call.own.is_decided() && call.own.is_exact && self.path.is_sure();
            let is_known = call.arguments.iter().all(|argument| self.reads_only_parameters(*argument));
            if call.is_free && is_known && (call.is_safe || is_shown) {
                self.adopt(call);
                self.note_call(call, Term::TRUE);
                if self.is_beyond_doubt() && self.parameters.is_empty() {
                    Arc::make_mut(&mut self.found.sure_drops).include(&call.own.sure_drops);
                }
                return true;
            }
            let has_dropped_all = call.own.conditional.is_none() && self.found.haul.includes(&call.own.haul);
            if call.is_safe && has_dropped_all && self.has_seen_all_of(&call.case) {
                self.adopt(call);
                return true;
            }
        }
        let mut terms = [&call.arguments[..], &call.read].concat();
        let own_parameters = self.parameters.iter().map(|parameter| parameter.term);
        terms.extend(own_parameters);
        terms.extend(self.path.bearing_on(&mut self.symbols, &terms));
        let with = (!self.pending.is_empty()).then(|| {
            terms.extend(self.symbols.store.values());
            (self.scope, self.path.serial())
        });
        let occasion = Occasion { table: call.case.table, terms, with };
        // A visit on a path that perhaps no roll takes cannot stand for one on another path.
        if with.is_some() || self.path.is_sure() {
            !self.rolled.insert(occasion)
        } else {
            self.rolled.contains(&occasion)
        }
    }

    fn follow_or_estimate(&mut self, call: &Call) {
        let (table, own) = (&self.context.model[call.case.table], &call.own);
        let is_usual = self.precision == Precision::Usual;
        let cost = if table.is_shared() { own.steps_with_rolls } else { own.steps };
        let too_costly = self.steps_left(0) < cost || (own.blurred && is_usual);
        let is_hopeless =
            is_usual && own.is_exact && own.failures.iter().any(|it| matches!(it.trouble, Trouble::Unfollowed));
        // Sharing a table must not cost a proof that a copy of it would have got.
        let may_copy = table.is_shared()
            && self.found.is_exact
            && !(is_usual && call.is_safe)
            && self.copied_lines < MOST_COPIED_LINES
            && !self.context.is_spent();
        if may_copy && !is_hopeless {
            self.copied_lines += own.lines;
            self.context.spend(own.lines);
            self.follow(call);
        } else if call.is_safe && too_costly {
            self.estimate(call);
        } else if is_hopeless || self.steps_left(if is_usual { STEPS / 16 } else { 0 }) == 0 || self.is_lost() {
            if !call.is_safe || !table.is_shared() {
                self.give_up(Trouble::Unfollowed, self.outermost_roll.unwrap_or(self.line));
            }
            self.estimate(call);
        } else {
            self.revisiting(true, |walk| walk.follow(call));
        }
    }

    fn follow(&mut self, call: &Call) {
        let table = &self.context.model[call.case.table];
        self.symbols.locals.extend(table.parameters.iter().copied().zip(call.arguments.iter().copied()));
        self.new_scope(!call.arguments.is_empty());
        let outer = self.rolled_at.replace((table, call.span));
        self.block(&table.body);
        self.rolled_at = outer;
    }

    /// Whether earlier rolls of the table have between them reached all that it can reach.
    fn has_seen_all_of(&mut self, case: &Use) -> bool {
        if self.found.adopted.contains_key(case) || self.seen_whole.contains(case) {
            return true;
        }
        let (own, steps) = (self.context.findings(case), &mut self.symbols.terms.steps);
        own.reached.iter().inspect(|_| *steps += 1).all(|place| self.found.reached.contains(place))
            && own.adopted.keys().all(|inner| self.has_seen_all_of(inner))
            && self.seen_whole.insert(case.clone())
    }

    /// Takes it that the table may do here whatever it can do anywhere.
    fn estimate(&mut self, call: &Call) {
        let (context, id) = (self.context, call.case.table);
        let (model, reads) = (context.model, &context.model[id].reads);
        self.found.blurred = true;
        if call.is_safe && (call.own.is_clean() || !call.case.blockable) {
            self.adopt(call);
        }
        let kept = self.has_room();
        if self.reach(kept) != Reach::Never {
            self.note_call(call, kept);
        }
        let values = |walk: &mut Self| Vec::from_iter(walk.telling_terms(call).iter().map(|it| walk.narrowed(*it)));
        let haul = (!self.pending.is_empty()).then(|| context.haul(&call.case, Some(&values(self))));
        let fewest = if call.case.blockable || self.enclosures.is_empty() { 0 } else { context.fewest_of_table(id) };
        self.forget_state(reads);
        self.pass_on_unseen(fewest);
        let Some(haul) = haul else { return };
        let anything = reads.sets_properties.iter().map(|property| {
            let values = Values::whole(model[*property].domain.least.into(), model[*property].domain.most.into());
            (*property, Rolled { values, is_always_set: false })
        });
        let prepare = |walk: &mut Self| {
            reads.sets_properties.iter().for_each(|property| walk.forget_property(*property));
            if let Some(parts) = &mut walk.symbols.parts {
                haul.of(Role::Part).for_each(|part| parts.add(part, anything.clone().collect()));
            }
        };
        self.branch(Term::TRUE, |walk| {
            walk.cast_doubt();
            for item in haul.of(Role::Drop) {
                let item = walk.symbols.terms.constant(item.0);
                walk.decorate((item, kept), None, Some(&prepare));
            }
        });
    }
}
