//! Chances, and choices by weights that are known ahead.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use lootrt::format::wire::Field;

use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::model::{Binary, Expr, ExprKind};
use crate::number::Number;
use crate::plan::code::{Cost, I, Label, Op};
use crate::plan::flat::{Columns, whole_weights};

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

impl Builder<'_, '_> {
    pub(super) fn jump_unless_chance(&mut self, chance: &Value, target: Label) -> Lowered {
        match chance.known() {
            Some(known) if *known >= Number::ONE => {}
            Some(known) if *known <= Number::ZERO => self.emit(I::Jump { target }),
            Some(known) => self.jump_unless_known_chance(known, target),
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
        let words = sides.bit_len().div_ceil(64);
        let mut bytes = Vec::new();
        (words as u16).write(&mut bytes);
        for number in [&wins, sides] {
            for word in (0..words).rev() {
                let word = (number >> (64 * word)) & UBig::from(u64::MAX);
                u64::try_from(word).unwrap_or_default().write(&mut bytes);
            }
        }
        let chance = self.planner.plan.data.add(&bytes);
        self.add_cost(Cost::steps(words as u64));
        self.emit(I::LongChance { chance, target });
    }

    /// Jumps to one of the labels, by weights that are above 0.
    pub(super) fn jump_by_weight(&mut self, choices: &[(Label, Number)]) -> Lowered {
        if let [(target, _)] = choices {
            self.emit(I::Jump { target: *target });
            return Ok(());
        }
        if choices.len() > 2
            && let Some(index) = self.choose(choices)?
        {
            let index = self.hold(index);
            self.push(Op::Switch { index, labels: choices.iter().map(|(label, _)| *label).collect() });
            return Ok(());
        }
        // Weights too long for an alias table: each chance halves the rows.
        let (first, second) = choices.split_at(choices.len() / 2);
        let [first_weight, second_weight] =
            [first, second].map(|half| half.iter().fold(Number::ZERO, |sum, (_, weight)| sum + weight));
        let chance = &first_weight / (&first_weight + second_weight);
        if crate::number::bits(&chance) > 16 * crate::limits::NUMBER_BITS {
            return Err(crate::plan::refusal::Reason::NumberInEveryCase.into());
        }
        let otherwise = self.label();
        self.jump_unless_chance(&chance.into(), otherwise)?;
        let arms = [(self.label(), first), (otherwise, second)]
            .map(|(label, half)| Ok((label, self.fragment(|this| this.jump_by_weight(half))?.0)));
        let arms: Lowered<Vec<_>> = arms.into_iter().collect();
        self.arms(arms?);
        Ok(())
    }

    /// The position of one choice, from one word, if the weights are short enough.
    fn choose(&mut self, choices: &[(Label, Number)]) -> Lowered<Option<Int>> {
        let Some(weights) = whole_weights(choices.iter().map(|(_, weight)| weight)) else { return Ok(None) };
        let count = Int::constant(weights.len() as i64);
        if weights.iter().all(|&weight| weight == 1) {
            return self.draw(count).map(Some);
        }
        let Some(bytes) = Columns::new(&weights).and_then(|columns| columns.bytes()) else { return Ok(None) };
        let alias = self.planner.plan.data.add(&bytes);
        self.compute([], [0, i128::from(count.most) - 1], |to, []| I::Choose { to, alias }).map(Some)
    }
}
