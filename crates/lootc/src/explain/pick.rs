//! A pick's part of the story: the candidates with their real shares, and the winner.

use super::narrator::{Narrator, Told};
use crate::model::Pick;
use crate::number::{Number, whole};
use crate::plan::notes::Question;
use crate::text::number::show_chance;
use crate::text::words::with_noun;

const MOST_CANDIDATES: usize = 12;

impl<'a> Narrator<'a> {
    pub(super) fn pick(&mut self, pick: &'a Pick) -> Told {
        let times = whole(&self.value(&pick.times)?)?;
        if pick.times.as_constant().is_some_and(Number::is_one) {
            return self.round(pick, &mut Vec::new());
        }
        self.say(pick.span, |this| {
            this.with_origin(format!("picks {}", with_noun(&times.to_string(), "time")), &pick.times)
        });
        let mut taken = Vec::new();
        let rounds = times.min(pick.most_rounds().unwrap_or(times));
        self.inside(|this| (0..rounds).try_for_each(|_| this.round(pick, &mut taken)))
    }

    fn round(&mut self, pick: &'a Pick, taken: &mut Vec<usize>) -> Told {
        let candidates = self.candidates(pick, taken)?;
        if candidates.is_empty() {
            self.pass_over_no_row(pick);
            self.say(pick.span, |_| "no row is left to pick".to_owned());
            return Some(());
        }
        let Ok(winner) = usize::try_from(whole(&self.answer(Question::row_of(pick))?)?) else {
            self.say(pick.span, |_| "the pick falls on a share that no row takes".to_owned());
            return Some(());
        };
        let (row, (_, share)) = (pick.rows.get(winner)?, candidates.iter().find(|(row, _)| *row == winner)?);
        self.say(pick.span, |this| {
            let named = candidates.iter().take(MOST_CANDIDATES);
            let mut named: Vec<_> = named
                .map(|(row, share)| format!("{} {}", this.subject(&pick.rows[*row].action), show_chance(share)))
                .collect();
            named.extend(
                (candidates.len() > MOST_CANDIDATES)
                    .then(|| format!("and {} more", candidates.len() - MOST_CANDIDATES)),
            );
            format!("candidates: {}", named.join(", "))
        });
        self.say(row.span, |this| format!("picked {}, at {}", this.subject(&row.action), show_chance(share)));
        taken.extend(pick.distinct.then_some(winner));
        self.inside(|this| this.action(&row.action, row.span))
    }

    /// The position and share of each row that can win.
    fn candidates(&mut self, pick: &Pick, taken: &[usize]) -> Told<Vec<(usize, Number)>> {
        let mut rows = Vec::new();
        for (position, row) in pick.rows.iter().enumerate().filter(|(position, _)| !taken.contains(position)) {
            if let Some(condition) = &row.condition
                && self.value(condition)?.is_zero()
            {
                continue;
            }
            if self.forbidden(&row.action).is_some() {
                continue;
            }
            rows.push((position, if let Some(odds) = &row.odds { Some(self.value(odds)?) } else { None }));
        }
        Some(pick.shares(rows))
    }
}
