//! Rolled tables. What holds of a table in all its cases is known from its own walk, so it is
//! followed again only where the place that rolls it makes a difference.

use std::sync::Arc;

use super::branches::Reach;
use super::enclosures::Enclosure;
use super::{Precision, Walk};
use crate::model::{Expr, Lines, TableId, TableOrigin};
use crate::prove::context::{Narrowed, Use};
use crate::prove::findings::Findings;
use crate::prove::haul::Role;
use crate::prove::search::{Memory, Rolled, STEPS, Term, Trouble, Values};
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

/// One `roll`, and the walk of its table that comes closest to it.
struct Call {
    span: Span,
    arguments: Vec<Term>,
    /// The inputs and state that the table reads, then the members of its sets.
    read: Vec<Term>,
    /// They may be anything here that they can be when the engine rolls.
    is_free: bool,
    case: Use,
    own: Arc<Findings>,
    /// Following it could show no failure that is not reported anyway.
    is_safe: bool,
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

    fn call(&mut self, id: TableId, arguments: Vec<Term>, span: Span) -> Call {
        let (context, table) = (self.context, &self.context.model[id]);
        let variables = &table.reads.variables;
        let mut read: Vec<_> = variables.iter().map(|variable| self.symbols.variable(*variable)).collect();
        let mut untouched =
            variables.iter().zip(&read).all(|(variable, term)| self.symbols.initial(*variable) == *term);
        for set in &table.reads.sets {
            untouched &= self.symbols.store.keys().all(|cell| cell.memory() != Some(Memory::Set(*set)));
            read.extend(self.symbols.members_now(*set));
        }
        self.symbols.terms.steps += read.len() as u64;
        let bearing = self.path.bearing_on(&mut self.symbols, &read);
        let is_free = untouched && bearing.iter().all(|condition| self.allowed.binary_search(condition).is_ok());
        let case = Use { blockable: self.may_be_blocked(), ..Use::general(id) };
        let own = context.findings(&case);
        // A public table's failures are reported whoever rolls it.
        let is_safe = own.is_clean() || (table.public && !context.findings(&Use::general(id)).is_clean());
        let mut call = Call { span, arguments, read, is_free, case, own, is_safe };
        if !call.is_safe && !call.arguments.is_empty() {
            self.narrow(&mut call, false);
        }
        if !call.is_safe && !is_free && self.steps_left(0) < call.own.steps {
            self.narrow(&mut call, true);
        }
        call
    }

    /// Turns to a walk over just these arguments, and perhaps just the inputs and state that can get
    /// here. Other rolls that are alike share it.
    fn narrow(&mut self, call: &mut Call, variables_too: bool) {
        let id = call.case.table;
        let arguments: Vec<_> = call.arguments.iter().map(|argument| self.narrowed(*argument)).collect();
        let mut variables = Vec::new();
        for (variable, term) in self.context.model[id].reads.variables.iter().zip(&call.read).filter(|_| variables_too)
        {
            let (values, initial) = (self.narrowed(*term), self.symbols.initial(*variable));
            variables.extend((values != *self.symbols.terms.values(initial)).then_some((*variable, values)));
        }
        if !self.context.is_spent() && (!variables.is_empty() || arguments != self.context.hulls[id.index()]) {
            call.case.narrowed = Some(Arc::new(Narrowed { arguments, variables }));
            call.own = self.context.findings(&call.case);
            call.is_safe = call.own.is_clean();
        }
    }

    /// Whether following the table can be skipped without loss.
    fn is_nothing_new(&mut self, call: &Call) -> bool {
        if self.pending.is_empty() {
            let is_shown = call.own.is_decided() && call.own.is_exact && self.path.is_sure();
            let is_known = call.arguments.iter().all(|argument| self.reads_only_parameters(*argument));
            if call.is_free && is_known && (call.is_safe || is_shown) {
                self.adopt(call);
                self.note_call(call, Term::TRUE);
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

    /// Makes the findings of the table's own walk count here too.
    fn adopt(&mut self, call: &Call) {
        let table = &self.context.model[call.case.table];
        if matches!(table.origin, TableOrigin::PickFrom(_)) && !call.own.is_clean() {
            let outer = self.rolled_at.replace((table, call.span));
            for failure in &call.own.failures {
                self.fail(failure.trouble.clone(), failure.span, failure.example.clone());
            }
            self.rolled_at = outer;
        } else if !self.found.adopted.contains_key(&call.case) {
            self.found.adopted.insert(call.case.clone(), self.outermost_roll.unwrap_or(self.line));
            self.found.inherits_failure |= !call.own.is_clean();
            self.found.steps_with_rolls = self.found.steps_with_rolls.saturating_add(call.own.steps_with_rolls);
        }
    }

    /// The drops of a `pick from` are noted by its inputs and state as well as by its arguments.
    fn telling_terms(&self, call: &Call) -> Vec<Term> {
        let table = &self.context.model[call.case.table];
        let variables = if matches!(table.origin, TableOrigin::PickFrom(_)) { table.reads.variables.len() } else { 0 };
        [&call.arguments[..], &call.read[..variables]].concat()
    }

    fn note_call(&mut self, call: &Call, kept: Term) {
        self.note_roll(&call.case, &self.telling_terms(call), kept);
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
