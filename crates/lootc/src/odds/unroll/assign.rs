//! `set`, and the properties that `with` rolls.

use super::{Unroller, stay};
use crate::model::{Binary, Comparison, Domain, Expr, Variable};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::Distribution;
use crate::odds::evaluate::anything_in;
use crate::odds::flow::{Flowing, certainly};
use crate::odds::graph::NOTHING;
use crate::odds::memory::{Cell, Known, Memory};

impl Unroller<'_> {
    pub(super) fn set(&mut self, cell: Cell, domain: Domain, value: &Expr, memory: &Memory) -> Flowing<Memory> {
        if !self.survey.follows(cell) || !(if self.is_exact() { self.is_live(cell) } else { cell.is_of_drop() }) {
            return Ok(stay(memory));
        }
        let Known { distribution, causes } = self.known(value, memory, || anything_in(domain)).non_linear();
        let within = |value: Figure| value.within(&Number::from(domain.least), &Number::from(domain.most));
        let leaving = |known: Known| certainly(memory.with(cell, known), NOTHING);
        if !self.is_exact() {
            self.causes.extend(causes);
            self.rough_writes.push((cell, within(distribution.hull())));
            return Ok(stay(memory));
        }
        let cuts = self.slice.cuts.get(&cell);
        if let Some(value) = cuts.and_then(|cuts| coarsened(&distribution.hull(), cuts, domain)) {
            return Ok(leaving(Distribution::exactly(value).into()));
        }
        if matches!(cell, Cell::Property(property) if self.slice.read_once.contains(&property))
            && distribution.is_sharp()
        {
            return Ok(leaving(distribution.into()));
        }
        // An open input matters only if the cell is read later, but a local will be gone by then.
        let drawn = !matches!(distribution, Distribution::Value(_));
        self.causes.extend(causes.iter().filter(|cause| drawn || matches!(cause.variable, Variable::Local(_))));
        let stretches = cuts.and_then(|cuts| self.stretches(&distribution, cuts, domain));
        let points = match stretches.or_else(|| distribution.points(&self.graph.budget)) {
            None if distribution.is_sharp() => return Err(OverBudget),
            points => points.unwrap_or_else(|| vec![(Figure::ONE, distribution.hull())]),
        };
        self.spend(points.len() * (1 + memory.cells.len() / 2))?;
        let flows = points
            .into_iter()
            .map(|(chance, value)| (chance, leaving(Known::new(Distribution::Value(within(value)), &causes))));
        self.graph.choose(flows.collect())
    }

    /// The chance of each stretch between the cuts, with its least value.
    fn stretches(&self, distribution: &Distribution, cuts: &[i64], domain: Domain) -> Option<Vec<(Figure, Figure)>> {
        if !distribution.is_sharp() {
            return None;
        }
        let hull = distribution.hull();
        let inside = cuts.iter().filter(|cut| *hull.low() < Number::from(**cut) && Number::from(**cut) <= *hull.high());
        let (mut start, mut below) = (coarsened(&hull.low().clone().into(), cuts, domain)?, Figure::ZERO);
        let mut stretches = Vec::new();
        for cut in inside {
            let less = Binary::Compare(Comparison::Less);
            let reached = distribution.binary(less, &Distribution::exactly(*cut), &self.graph.budget).ok()?.mean();
            stretches.push((Some(&reached - &below).filter(Figure::is_exact)?, start.into()));
            (start, below) = (*cut, reached);
        }
        stretches.push((below.complement(), start.into()));
        Some(stretches)
    }
}

/// The least value that no comparison tells from any of `values`, if there is one.
pub(super) fn coarsened(values: &Figure, cuts: &[i64], domain: Domain) -> Option<i64> {
    let stretch = |value: &Number| cuts.partition_point(|cut| Number::from(*cut) <= *value);
    let own = Some(stretch(values.low())).filter(|own| *own == stretch(values.high()))?;
    Some(cuts[..own].last().map_or(domain.least, |cut| domain.least.max(*cut)))
}
