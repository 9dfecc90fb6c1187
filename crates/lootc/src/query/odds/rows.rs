//! The rows of one sort: over one roll, over many, or in the long run.

use super::page::{Figures, Row};
use super::question::{Horizon, Question, Subject};
use crate::failure::Fallible;
use crate::model::Variable;
use crate::odds::{Figure, Halt, LongRun, Mistake, Pursuit, Roll, Selection, Split, Summaries, Summary};
use crate::pipeline::Analysis;
use crate::query::selection::mistake;

/// Items are followed one by one until so many have proved too much even alone.
const FAILURES: usize = 2;

struct Task<'a> {
    question: &'a Question,
    roll: Roll<'a>,
    sort: &'a Subject,
    split: Split,
    with_totals: bool,
}

pub(super) fn of_sort(question: &Question, analysis: &Analysis, roll: Roll, sort: &Subject) -> Fallible<Figures> {
    let (selection, split) = question.scope(roll.model, sort);
    let is_ranked = matches!(sort, Subject::Total(_)) && question.horizon != Horizon::LongRun;
    let with_totals = is_ranked || (question.counts && !matches!(sort, Subject::Path(..)));
    let task = Task { question, roll, sort, split, with_totals };
    let found = if *sort == Subject::All { task.all() } else { task.rows(&selection) };
    let mut figures = found.map_err(|found| mistake(analysis, found, roll.case))?;
    let first = question.disclosure.then(|| roll.split(&selection, split).unwrap_or_default());
    let first: Option<Vec<_>> = first.map(|first| task.listed(first).collect());
    for row in &mut figures.rows {
        let base = |first: &Vec<Row>| {
            first.iter().find(|it| it.subject == row.subject).map_or(Figure::ZERO, |it| it.odds.chance.clone())
        };
        row.base = first.as_ref().map(base);
        let anywhere = row.odds.least.hull(&row.odds.most);
        let percentile = |share| row.totals.as_ref().map_or(anywhere.clone(), |totals| totals.percentile(share));
        row.percentiles = question.shares.iter().filter(|_| is_ranked).map(percentile).collect();
    }
    Ok(figures)
}

impl Task<'_> {
    fn listed(&self, summaries: Summaries) -> impl Iterator<Item = Row> {
        summaries.into_iter().filter_map(|(kind, odds)| Some(Row::new(self.sort.of_kind(kind)?, odds)))
    }

    fn all(&self) -> Result<Figures, Mistake> {
        let rolls = if let Horizon::Many(rolls) = self.question.horizon { rolls } else { 1 };
        let chance = match Pursuit::of_all(self.roll, &self.question.together) {
            Ok(pursuit) => pursuit.by(rolls),
            Err(Halt::Mistake(found)) => return Err(found),
            Err(Halt::Open(_) | Halt::TooLarge) => Figure::any_chance(),
        };
        let (least, most) = (chance.map(|end| end.floor().into()), chance.map(|end| end.ceil().into()));
        let row = Row::new(Subject::All, Summary { mean: chance.clone(), chance, least, most });
        Ok(Figures { rows: vec![row], ..Figures::default() })
    }

    fn rows(&self, selection: &Selection) -> Result<Figures, Mistake> {
        match self.follow(selection) {
            Ok(figures) => Ok(figures),
            Err(Halt::Mistake(found)) => Err(found),
            Err(Halt::Open(_) | Halt::TooLarge) => self.item_by_item(selection),
        }
    }

    fn follow(&self, selection: &Selection) -> Result<Figures, Halt> {
        let Self { roll, split, with_totals, .. } = *self;
        let (mut rows, mut states) = (Vec::new(), None);
        let mut add = |kind, odds, totals, wait| {
            rows.extend(self.sort.of_kind(kind).map(|it| Row { totals, wait, ..Row::new(it, odds) }))
        };
        match self.question.horizon {
            Horizon::One => {
                let found = roll.split(selection, split).map_err(Halt::Mistake)?;
                let counts = with_totals.then(|| roll.counts_by(selection, split, &Vec::from_iter(found.keys())));
                let mut counts = counts.into_iter().flatten();
                found
                    .into_iter()
                    .for_each(|(kind, odds)| add(kind, odds, counts.next().flatten().map(Into::into), None));
            }
            Horizon::Many(rolls) => {
                let found = roll.many(rolls, selection, split, with_totals)?;
                found.into_iter().for_each(|(kind, many)| add(kind, many.odds, many.totals, None));
            }
            Horizon::LongRun => {
                let run = LongRun::new(roll.model, roll.table, roll.case, selection, split)?;
                run.summaries()
                    .into_iter()
                    .for_each(|(kind, odds)| add(kind.clone(), odds, None, Some(run.wait(&kind))));
                states = Some(run.states());
            }
        }
        Ok(Figures { rows, states, trials: None })
    }

    /// What is too much state for all the items may be little for each. Where it is not, the odds of one roll
    /// from any state at all are bounds.
    fn item_by_item(&self, selection: &Selection) -> Result<Figures, Mistake> {
        let Roll { model, table, case, .. } = self.roll;
        let (reads, mut case) = (selection.reads_from(model, table), case.clone());
        reads.sets_state.iter().for_each(|state| case.remove(Variable::State(*state)));
        reads.changes_sets.iter().for_each(|set| case.open_set(*set));
        let mut rough: Vec<_> = self.listed(Roll::new(model, table, &case).split(selection, self.split)?).collect();
        for row in &mut rough {
            let anywhere = Figure::between(row.odds.least.low().clone(), row.odds.most.high().clone());
            // A state that gives the greatest count may never be reached.
            (row.odds.least, row.odds.most) = (anywhere.clone(), anywhere);
            if let Horizon::Many(rolls) = self.question.horizon {
                row.odds = row.odds.repeated(rolls);
            }
        }
        let mut items: Vec<_> = rough.iter().filter_map(|row| row.subject.item()).collect();
        items.dedup();
        let (mut figures, mut failures) = (Figures::default(), if items.len() > 1 { 0 } else { FAILURES });
        for item in items {
            match (failures < FAILURES)
                .then(|| self.follow(&Selection { items: Some(vec![item]), ..selection.clone() }))
            {
                Some(Ok(own)) => {
                    rough.retain(|row| row.subject.item() != Some(item));
                    figures.rows.extend(own.rows);
                    figures.states = figures.states.max(own.states);
                }
                _ => failures += 1,
            }
        }
        figures.states = figures.states.filter(|_| rough.is_empty());
        figures.rows.extend(rough);
        Ok(figures)
    }
}
