//! Chances, and choices by weights that are known ahead.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use lootrt::format::wire::Field;

use super::int::Int;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Binary, Expr, ExprKind};
use crate::number::Number;
use crate::plan::code::{Cost, I, Label, Op};
use crate::plan::flat::{Columns, whole_weights};
use crate::plan::refusal::Reason;

/// A die is always below wins that pass its sides, so `min(100%, p)` needs no code of its own.
pub(super) fn uncapped(chance: &Expr) -> &Expr {
    match chance.kind() {
        ExprKind::Binary(Binary::Min, cap, inner) | ExprKind::Binary(Binary::Min, inner, cap)
            if !chance.draws() && cap.as_constant().is_some_and(Number::is_one) =>
        {
            inner
        }
        _ => chance,
    }
}

/// As `LongChance` and `PushLong` read it.
pub(super) fn long_fraction(top: &UBig, bottom: &UBig) -> Vec<u8> {
    let (words, mut bytes) = (top.bit_len().max(bottom.bit_len()).div_ceil(64), Vec::new());
    (words as u16).write(&mut bytes);
    for number in [top, bottom] {
        for word in (0..words).rev() {
            u64::try_from((number >> (64 * word)) & UBig::from(u64::MAX)).unwrap_or_default().write(&mut bytes);
        }
    }
    bytes
}

impl Builder<'_, '_> {
    pub(super) fn jump_unless_chance_of(&mut self, chance: &Expr, target: Label) -> Lowered {
        let short = |this: &mut Self| this.value(chance).and_then(|chance| this.jump_unless_chance(&chance, target));
        self.short_or_long(short, |this| this.jump_unless_long_chance(chance, target))
    }

    pub(super) fn jump_unless_long_chance(&mut self, chance: &Expr, target: Label) -> Lowered {
        self.push_long(chance)?;
        self.pop(I::PopChance { target })
    }

    pub(super) fn binomial(&mut self, tries: &Expr, chance: &Expr) -> Lowered<Int> {
        let count = self.floor_of(tries, false)?.at_least(0);
        self.bounds_cost(tries, count);
        let short = |this: &mut Self| {
            let chance = this.value(chance)?;
            let Ok((wins, sides)) = chance.pair() else {
                return this.count_passes(count, |this, failed| this.jump_unless_chance(&chance, failed));
            };
            this.add_cost(Cost::steps(count.most as u64));
            let binomial = |to, [tries, wins, sides]: [_; 3]| I::Binomial { to, tries, wins, sides };
            this.compute([count, wins.at_least(0), sides], [0, count.most.into()], binomial)
        };
        // A chance that draws is drawn once for all the tries, and there is nowhere to keep a long one.
        self.short_or_long(short, |this| match chance.draws() {
            true => Err(Reason::Number.into()),
            false => this.count_passes(count, |this, failed| this.jump_unless_long_chance(chance, failed)),
        })
    }

    fn count_passes(&mut self, tries: Int, test: impl FnOnce(&mut Self, Label) -> Lowered) -> Lowered<Int> {
        let (left, wins, again, done) = (self.copy(tries), self.copy(Int::ZERO), self.label(), self.label());
        let (round, ()) = self.fragment(|this| {
            this.place(again);
            this.emit(I::CountDown { left, target: done });
            test(this, again)?;
            this.emit(I::Scale { to: wins, a: wins, scale: 1, offset: 1 });
            this.emit(I::Jump { target: again });
            Ok(())
        })?;
        self.append(Fragment { cost: round.cost.times(tries.most as u64 + 1), ..round });
        self.place(done);
        Ok(Int::register(wins, 0, tries.most))
    }

    pub(super) fn jump_unless_chance(&mut self, chance: &Value, target: Label) -> Lowered {
        match chance.known() {
            Some(known) if *known >= Number::ONE => {}
            Some(known) if *known <= Number::ZERO => self.emit(I::Jump { target }),
            Some(known) => self.jump_unless_known_chance(known, target),
            None if chance.pair().is_err() && self.may_be_long => {
                self.push_value(chance)?;
                self.pop(I::PopChance { target })?;
            }
            None => {
                let (wins, sides) = chance.pair()?;
                let (wins, sides) = (self.hold(wins), self.hold(sides));
                self.emit(I::Chance { wins, sides, target });
            }
        }
        Ok(())
    }

    fn jump_unless_known_chance(&mut self, chance: &Number, target: Label) {
        let (wins, sides) = (chance.numerator().unsigned_abs(), chance.denominator());
        if let (Ok(wins), Ok(sides)) = (u32::try_from(&wins), u32::try_from(sides)) {
            return self.emit(I::FixedChance { wins, sides, target });
        }
        let chance = self.data.add(&long_fraction(&wins, sides));
        self.add_cost(Cost::steps(sides.bit_len().div_ceil(64) as u64));
        self.emit(I::LongChance { chance, target });
    }

    /// Jumps to one of the labels, by weights that are above 0.
    pub(super) fn jump_by_weight(&mut self, choices: &[(Label, Number)]) -> Lowered {
        if let [(target, _)] = choices {
            self.emit(I::Jump { target: *target });
            return Ok(());
        }
        if choices.len() > 2
            && let Some(weights) = whole_weights(choices.iter().map(|(_, weight)| weight))
            && let Some(bytes) = Columns::new(&weights).and_then(|columns| columns.bytes())
        {
            let labels = choices.iter().map(|(label, _)| *label).collect();
            let op = if weights.iter().all(|&weight| weight == 1) {
                let index = self.draw(Int::constant(weights.len() as i64))?;
                Op::Switch { index: self.hold(index), labels }
            } else {
                Op::Branch { alias: self.data.add(&bytes), labels }
            };
            self.push(op);
            return Ok(());
        }
        // Weights too long for an alias table: each chance halves the rows.
        let (first, second) = choices.split_at(choices.len() / 2);
        let [first_weight, second_weight] =
            [first, second].map(|half| half.iter().fold(Number::ZERO, |sum, (_, weight)| sum + weight));
        let chance = &first_weight / (&first_weight + second_weight);
        if crate::number::bits(&chance) > 16 * crate::limits::NUMBER_BITS {
            return Err(Reason::NumberInEveryCase.into());
        }
        let otherwise = self.label();
        self.jump_unless_chance(&chance.into(), otherwise)?;
        let arms = [(self.label(), first), (otherwise, second)]
            .map(|(label, half)| Ok((label, self.fragment(|this| this.jump_by_weight(half))?.0)));
        let arms: Lowered<Vec<_>> = arms.into_iter().collect();
        self.arms(arms?);
        Ok(())
    }
}
