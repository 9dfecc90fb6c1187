//! The members that sets start an audit with, and the odds of their sizes after a roll.

use std::collections::{BTreeMap, BTreeSet};

use super::gauge::{Gauge, Subject, interval};
use super::statistics::Interval;
use crate::model::{
    Action, Domain, Expr, ExprKind, Line, Model, NumberKind, Reads, SetId, Slot, StateId, Table, TableId, TableOrigin,
    Type, Variable,
};
use crate::odds::{Case, Roll, Selection, set_cases};

/// Whether each filling holds the member at a position, of so many. Between them every bit is both set and clear.
const FILLINGS: [fn(usize, usize) -> bool; 5] =
    [|_, _| false, |_, _| true, |at, all| at + 1 < all, |at, _| at % 2 == 1, |at, _| at == 0];

/// Up to `most` ways to fill the sets that a table uses: all alike, each alone, and then every way
/// that the rules tell apart, if those are few enough. With no sets there is one, which says nothing.
pub(super) fn fillings(model: &Model, table: TableId, most: usize) -> Vec<Case> {
    let reads = &model[table].reads;
    let used: Vec<_> = reads.sets.union(&reads.changes_sets).copied().collect();
    if used.is_empty() {
        return vec![Case::default()];
    }
    let fill = |holds: fn(usize, usize) -> bool, only: Option<SetId>| {
        let mut case = Case::default();
        for &set in &used {
            let all = &model[set].members;
            let held = (0..all.len()).filter(|at| holds(*at, all.len()) && only.is_none_or(|only| only == set));
            case.set_members(set, held.map(|at| all[at]));
        }
        case
    };
    let choices = [None].into_iter().chain(used.iter().copied().map(Some));
    let plain = choices.flat_map(|only| FILLINGS.map(|holds| fill(holds, only)));
    let (told_apart, is_complete) = set_cases(model, table, &Selection::default(), &Case::default(), most);
    let told_apart = told_apart.into_iter().filter(|_| is_complete).map(|found| {
        let mut case = Case::default();
        used.iter().for_each(|set| case.set_members(*set, found.members(*set).unwrap_or_default().iter().copied()));
        case
    });
    let mut seen = BTreeSet::new();
    plain.chain(told_apart).filter(|case| seen.insert(case.clone())).take(most).collect()
}

/// The odds engine gives the odds of state variables after a roll, and not of sets. So these rules
/// have a variable for each set, and tables that roll the real ones and then note the sets' sizes.
pub(super) struct Sizes {
    model: Model,
    first_variable: u32,
    noting: BTreeMap<TableId, TableId>,
}

impl Sizes {
    /// None if none of the tables changes a set.
    pub(super) fn new(rules: &Model, tables: &[TableId]) -> Option<Self> {
        let changing: Vec<_> = tables.iter().filter(|table| !rules[**table].reads.changes_sets.is_empty()).collect();
        let span = rules[**changing.first()?].about.span?;
        let mut sizes =
            Self { model: rules.clone(), first_variable: rules.states.len() as u32, noting: BTreeMap::new() };
        let ty = Type::Number(NumberKind::Plain);
        sizes.model.states.extend(rules.sets.iter().map(|set| Slot {
            about: set.about.clone(),
            domain: Domain { ty, least: 0, most: set.members.len() as i64 },
            default: Some(0),
        }));
        for &table in changing {
            let notes = rules[table].reads.changes_sets.iter().map(|&set| Action::Set {
                state: sizes.variable(set),
                value: Expr::new(ExprKind::SetSize(set), ty, span),
            });
            let actions = [Action::Roll { table, arguments: Vec::new(), with: None, span }].into_iter().chain(notes);
            let body: Vec<_> = actions.map(|action| Line { condition: None, chance: None, action, span }).collect();
            let (reads, origin) = (Reads::of_lines(&sizes.model, &body), TableOrigin::Instance);
            sizes.noting.insert(table, TableId(sizes.model.tables.len() as u32));
            sizes.model.tables.push(Table { origin, public: false, body: body.into(), reads, ..rules[table].clone() });
        }
        Some(sizes)
    }

    fn variable(&self, set: SetId) -> StateId {
        StateId(self.first_variable + set.0)
    }

    /// One for each set that the table changes, unless their odds are too long to work out.
    pub(super) fn gauges(&self, table: TableId, case: &Case) -> Option<Vec<Gauge>> {
        let Some(noting) = self.noting.get(&table) else { return Some(Vec::new()) };
        let ends = Roll::new(&self.model, *noting, case).next_states()?;
        let gauge = |set: &SetId| {
            let mut chances = BTreeMap::<u64, Interval>::new();
            for (end, chance) in &ends {
                let sum = chances.entry(end.value(Variable::State(self.variable(*set)))? as u64).or_default();
                *sum = *sum + interval(chance);
            }
            Some(Gauge::of_distribution(Subject::Size(*set), &Vec::from_iter(chances)))
        };
        self.model[table].reads.changes_sets.iter().map(gauge).collect()
    }
}
