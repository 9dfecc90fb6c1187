//! The odds that the compiler worked out for some tables, for a game to show.

use crate::catalogue::is_shown;
use crate::format::extensions::*;
use crate::format::wire::List;
use crate::{Error, InputsIn, Rules, Situation, Table};

/// An item's odds in one roll, each rounded to the nearest unit. Neither is ever 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemOdds {
    /// The item's id.
    pub item: u32,
    /// Of at least one, out of [`ItemOdds::CERTAIN`], which only a certain drop reaches.
    pub chance: u64,
    /// The average count, in units of which [`ItemOdds::ONE`] make one. It stops at `u64::MAX`.
    pub mean: u64,
}

impl ItemOdds {
    /// A chance of 100%: 10¹⁵.
    pub const CERTAIN: u64 = 1_000_000_000_000_000;
    /// A mean of 1: 10⁹.
    pub const ONE: u64 = 1_000_000_000;
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Whether `odds` in `loot.toml` named the table, so that [`Rules::odds`] can answer for it.
    pub fn has_odds(&self, table: Table) -> bool {
        self.check(table.fingerprint).and_then(|()| self.odds_record(table)).is_ok()
    }

    /// The odds of each item that the table can drop for these inputs and this state, ascending by id.
    /// It refuses what a roll would, and leaves out what is inactive or switched off.
    pub fn odds<'a, S: AsRef<[i64]> + ?Sized>(
        &'a self,
        table: Table,
        inputs: &InputsIn<S>,
        situation: Situation<'a>,
    ) -> Result<impl Iterator<Item = ItemOdds> + use<'a, B, S>, Error> {
        self.check(table.fingerprint)?;
        let record = self.odds_record(table)?;
        situation.check(self, table, inputs)?;
        let rows = self.rows_for(record, inputs, situation).ok_or(Error::Fault)?.iter();
        let shown = rows.filter(move |row| is_shown(self.view(), situation.switched_off, row.item));
        Ok(shown.map(|OddsRowRecord { item, chance, mean }| ItemOdds { item, chance, mean }))
    }

    /// [`Rules::can_drop`] for just these inputs and this state: the items of [`Rules::odds`].
    pub fn can_drop_given<'a, S: AsRef<[i64]> + ?Sized>(
        &'a self,
        table: Table,
        inputs: &InputsIn<S>,
        situation: Situation<'a>,
    ) -> Result<impl Iterator<Item = u32> + use<'a, B, S>, Error> {
        Ok(self.odds(table, inputs, situation)?.map(|odds| odds.item))
    }

    fn odds_record(&self, table: Table) -> Result<OddsTableRecord, Error> {
        let tables = self.view().extension::<OddsTableRecord>(Extension::OddsTables);
        let found = tables.search(|record| (record.table as usize).cmp(&table.position()));
        found.map(|(_, record)| record).ok_or(Error::NoOdds)
    }

    fn rows_for<S: AsRef<[i64]> + ?Sized>(
        &self,
        table: OddsTableRecord,
        inputs: &InputsIn<S>,
        situation: Situation,
    ) -> Option<List<'_, OddsRowRecord>> {
        let (view, width) = (self.view(), u32::from(table.variables));
        let ranges = view.extension::<OddsRangeRecord>(Extension::OddsRanges);
        let ranges = ranges.part(table.first_range, width * u32::from(table.cases))?;
        let mut values = [0; MOST_ODDS_VARIABLES];
        let values = values.get_mut(..width as usize)?;
        for (value, OddsRangeRecord { variable, .. }) in values.iter_mut().zip(ranges.iter()) {
            let position = (variable & !RANGE_OF_STATE) as usize;
            *value = if variable & RANGE_OF_STATE != 0 {
                *situation.state.get(position)?
            } else {
                self.inputs().nth(position)?.seen_by_roll(inputs.get(self.input_at(position)?).ok()??).ok()?
            };
        }
        let holds = |case: &u32| {
            let own = ranges.part(case * width, width).into_iter().flat_map(List::iter);
            own.zip(&*values).all(|(range, value)| (range.least..=range.most).contains(value))
        };
        let case = table.first_case.checked_add((0..table.cases.into()).find(holds)?)?;
        let case: OddsCaseRecord = view.extension(Extension::OddsCases).get(case as usize)?;
        view.extension(Extension::OddsRows).part(case.first_row, case.rows)
    }
}
