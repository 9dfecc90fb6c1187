//! `pick`: which rows are in the running, and what happens to the one that wins.

use rustc_hash::FxHashMap;

use super::int::Int;
use super::lines::Rounds;
use super::shape::shape;
use super::value::Value;
use super::weigh::Weighable;
use super::{Builder, Fragment, Lowered};
use crate::model::{Expr, Pick, PickKind, Reads};
use crate::number::Number;
use crate::plan::code::{I, Label, Register};
use crate::plan::flat::Outcomes;
use crate::plan::notes::{Answer, Note, Question};

/// A row with more outcomes than this gets code of its own.
const MOST_ROW_OUTCOMES: usize = 4;

/// One bit for each row of a pick.
#[derive(Clone)]
pub(super) struct RowBits(Vec<Register>);

impl RowBits {
    pub(super) fn of(&self, row: usize) -> (Register, u8) {
        (self.0[row / 64], (row % 64) as u8)
    }
}

/// A pick while one round of it is lowered.
pub(super) struct Round<'a> {
    pub pick: &'a Pick,
    /// The rows that `distinct` has used up.
    taken: Option<&'a RowBits>,
    /// Those, and the rows whose drawn condition failed this time.
    pub blocked: Option<RowBits>,
}

/// A row's position, and its weight among some others.
type Weighed = (usize, Number);

/// Rows that are in the running together. Each weighs `odds` times its own weight.
struct Group<'a> {
    /// Of the one row, if it is out while this bit is set.
    bit: Option<(Register, u8)>,
    condition: Option<&'a Expr>,
    /// Of the one row, if it is out once a `distinct` block has this item.
    item: Option<&'a Expr>,
    odds: Option<&'a Expr>,
    rows: Vec<Weighed>,
}

impl Group<'_> {
    fn is_fixed(&self) -> bool {
        self.bit.is_none() && self.condition.is_none() && self.item.is_none() && self.odds.is_none()
    }
}

impl Weighable for Group<'_> {
    fn admit(&self, builder: &mut Builder, out: Label) -> Lowered<Value> {
        let total = self.rows.iter().fold(Number::ZERO, |total, (_, weight)| total + weight);
        if let Some((bits, bit)) = self.bit {
            builder.emit(I::JumpIfBit { bits, bit, target: out });
        }
        match (self.condition, self.item.or(self.odds)) {
            // As a factor it needs no branch.
            (Some(condition), None) => return Ok(builder.value(condition)?.scaled(&total)),
            (Some(condition), Some(_)) => {
                builder.jump_unless(condition, out)?;
                builder.assume(condition, true);
            }
            (None, _) => {}
        }
        if let Some(item) = self.item {
            let item = builder.value(item)?;
            builder.jump_if_made(&item, out)?;
        }
        Ok(total.into())
    }

    fn odds(&self) -> Option<&Expr> {
        self.odds
    }
}

impl Builder<'_, '_> {
    pub(super) fn pick(&mut self, pick: &Pick) -> Lowered {
        if !pick.distinct
            && self.sample_repeatedly(&pick.times, |flattener, scope| flattener.picks(pick, 1, &[], scope))
        {
            return Ok(());
        }
        let once = self.plain_range(&pick.times).is_some_and(|(_, most)| most <= 1);
        let taken = (pick.distinct && !once).then(|| self.row_bits(pick, None));
        let rounds = Rounds {
            most_that_drop: pick.distinct.then_some(pick.rows.len() as u64),
            most_that_matter: pick.most_rounds(),
        };
        let model = self.model;
        let reads = || {
            let mut reads = Reads::default();
            for row in &pick.rows {
                row.condition.iter().chain(&row.odds).for_each(|expr| reads.add_expr(expr));
                reads.variables.extend(Reads::of_action(model, &row.action).variables);
            }
            reads
        };
        self.repeat(&pick.times, rounds, |this| this.retrying(reads, &mut |this| this.round(pick, taken.as_ref())))
    }

    fn row_bits(&mut self, pick: &Pick, like: Option<&RowBits>) -> RowBits {
        let words = (0..pick.rows.len().div_ceil(64))
            .map(|word| self.copy(like.map_or(Int::ZERO, |bits| Int::anything_in(bits.0[word]))));
        RowBits(words.collect())
    }

    fn round(&mut self, pick: &Pick, taken: Option<&RowBits>) -> Lowered {
        self.spend(pick.rows.len())?;
        let round = Round { pick, taken, blocked: self.draw_conditions(pick, taken)? };
        if self.pooled_round(&round)? {
            return Ok(());
        }
        let (mut groups, mut rest) = (self.groups(&round, true), self.groups(&round, false));
        if pick.kind == PickKind::Shares
            && groups.iter().chain(&rest).all(Group::is_fixed)
            && let Some(rest) = rest.pop()
        {
            let mut rows = groups.pop().map(|group| group.rows).unwrap_or_default();
            let each = rows.iter().fold(Number::ONE, |left, (_, share)| left - share) / Number::from(rest.rows.len());
            rows.extend(rest.rows.into_iter().filter(|_| each > Number::ZERO).map(|(row, _)| (row, each.clone())));
            return self.fixed_pick(&round, rows);
        }
        // Without `rest:` rows, shares come to 1 unless `distinct` takes some away.
        let may_fall_short = !rest.is_empty() || groups.iter().any(|group| group.item.is_some());
        self.weigh(&round, groups, pick.kind == PickKind::Shares && may_fall_short, rest)
    }

    /// Picks one of `groups`. What their shares leave goes to `rest`.
    fn weigh(&mut self, round: &Round, groups: Vec<Group>, shares: bool, rest: Vec<Group>) -> Lowered {
        if groups.is_empty() && !shares && round.pick.kind == PickKind::Shares {
            self.note(|| Note::Is(Question::row_of(round.pick), Number::NEG_ONE));
        }
        if !shares && groups.iter().all(Group::is_fixed) {
            return groups.into_iter().try_for_each(|group| self.fixed_pick(round, group.rows));
        }
        let (labels, none): (Vec<Label>, _) = (groups.iter().map(|_| self.label()).collect(), self.label());
        self.walk(&groups, shares, &labels, none)?;
        let mut arms = vec![(none, self.fragment(|this| this.weigh(round, rest, false, Vec::new()))?.0)];
        for (label, group) in labels.into_iter().zip(groups) {
            let (code, ()) = self.fragment(|this| {
                group.condition.iter().for_each(|condition| this.assume(condition, true));
                this.fixed_pick(round, group.rows)
            })?;
            arms.push((label, code));
        }
        self.arms(arms);
        Ok(())
    }

    /// Conditions that draw are drawn once, first, so that the others may be tested at any time.
    fn draw_conditions(&mut self, pick: &Pick, taken: Option<&RowBits>) -> Lowered<Option<RowBits>> {
        let drawn: Vec<_> = pick
            .rows
            .iter()
            .enumerate()
            .filter_map(|(row, written)| Some((row, written.condition.as_ref().filter(|condition| condition.draws())?)))
            .collect();
        if drawn.is_empty() {
            return Ok(taken.cloned());
        }
        let blocked = self.row_bits(pick, taken);
        for (row, condition) in drawn {
            let ((bits, bit), failed, next) = (blocked.of(row), self.label(), self.label());
            self.emit(I::JumpIfBit { bits, bit, target: next });
            self.jump_unless(condition, failed)?;
            self.emit(I::Jump { target: next });
            self.place(failed);
            self.emit(I::SetBit { bits, bit });
            self.place(next);
        }
        Ok(Some(blocked))
    }

    /// Rows that stand and fall together are weighed as one. `rest:` rows are grouped apart.
    fn groups<'r>(&mut self, round: &Round<'r>, with_odds: bool) -> Vec<Group<'r>> {
        let mut groups: Vec<Group> = Vec::new();
        let mut by_shape = FxHashMap::default();
        for (position, row) in round.pick.rows.iter().enumerate().filter(|(_, row)| row.odds.is_some() == with_odds) {
            let draws = row.condition.as_ref().is_some_and(Expr::draws);
            let mut unknown = [row.condition.as_ref().filter(|_| !draws), row.odds.as_ref()];
            let mut weight = Number::ONE;
            for expr in &mut unknown {
                if let Some(known) = expr.and_then(|expr| self.known(expr)) {
                    weight *= known;
                    *expr = None;
                }
            }
            if weight <= Number::ZERO {
                continue;
            }
            let bit =
                round.blocked.as_ref().filter(|_| draws || round.taken.is_some()).map(|blocked| blocked.of(position));
            let item = self.forbiddable(&row.action);
            let alone = (bit.is_some() || item.is_some()).then_some(position);
            let group = *by_shape.entry((alone, unknown.map(|expr| expr.map(shape)))).or_insert_with(|| {
                groups.push(Group { bit, condition: unknown[0], item, odds: unknown[1], rows: Vec::new() });
                groups.len() - 1
            });
            groups[group].rows.push((position, weight));
        }
        groups
    }

    /// One of some rows whose weights are known ahead.
    fn fixed_pick(&mut self, round: &Round, rows: Vec<Weighed>) -> Lowered {
        if rows.len() <= 1 {
            return rows.iter().try_for_each(|(row, _)| self.row(round, *row));
        }
        let (mut flat, mut arms) = (Vec::new(), Vec::new());
        for (row, weight) in rows {
            let outcomes =
                self.flatten(false, |flattener, scope| flattener.action(&round.pick.rows[row].action, scope));
            match outcomes.filter(|outcomes| outcomes.width() <= 1 && outcomes.list.len() <= MOST_ROW_OUTCOMES) {
                Some(outcomes) => flat.push((row, weight, outcomes)),
                None => arms.push((weight, self.fragment(|this| this.row(round, row))?.0)),
            }
        }
        self.sample_rows(round, &flat, &mut arms)?;
        let choices: Vec<(Label, Number)> = arms.iter().map(|(weight, _)| (self.label(), weight.clone())).collect();
        self.jump_by_weight(&choices)?;
        self.arms(choices.into_iter().zip(arms).map(|((label, _), (_, code))| (label, code)));
        Ok(())
    }

    /// Adds one arm for all the flat rows or, if one word cannot serve their dice, for each half.
    fn sample_rows(
        &mut self,
        round: &Round,
        rows: &[(usize, Number, Outcomes)],
        arms: &mut Vec<(Number, Fragment)>,
    ) -> Lowered {
        if rows.len() <= 1 {
            for (row, weight, _) in rows {
                arms.push((weight.clone(), self.fragment(|this| this.row(round, *row))?.0));
            }
            return Ok(());
        }
        let parts = rows.iter().map(|(row, weight, outcomes)| {
            let answer = self.with_notes().then(|| Answer::Is((*row).into()));
            (
                weight.clone(),
                answer
                    .iter()
                    .fold(outcomes.clone(), |outcomes, answer| outcomes.after(Question::row_of(round.pick), answer)),
            )
        });
        let Some(table) = Outcomes::mix(parts.collect()).and_then(|mixed| self.alias_table(&mixed)) else {
            let (first, second) = rows.split_at(rows.len() / 2);
            return self.sample_rows(round, first, arms).and_then(|()| self.sample_rows(round, second, arms));
        };
        let weight = rows.iter().fold(Number::ZERO, |sum, (_, weight, _)| sum + weight);
        let (code, ()) = self.fragment(|this| {
            this.sample(table);
            Ok(())
        })?;
        arms.push((weight, code));
        Ok(())
    }

    fn row(&mut self, round: &Round, row: usize) -> Lowered {
        if let Some((bits, bit)) = round.taken.map(|taken| taken.of(row)) {
            self.emit(I::SetBit { bits, bit });
        }
        self.note(|| Note::Is(Question::row_of(round.pick), row.into()));
        let written = &round.pick.rows[row];
        self.action(&written.action).map_err(|refusal| refusal.at(written.span))
    }
}
