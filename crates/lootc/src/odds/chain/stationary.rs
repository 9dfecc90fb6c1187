//! Averages over endless time.

use super::linear::{Factored, Problem, solve};
use super::order::components;
use super::{Interval, Matrix, Meter, Weight};
use crate::number::ratio;
use crate::odds::Figure;

/// Moves that bounding one average may look at, where the shares could not be solved for.
const LOOKS: usize = 50_000_000;

/// For a walk from state 0. It needs no settling, so it holds for cycles and for chains with several ends too.
pub(crate) struct Stationary {
    matrix: Matrix,
    /// The share of all time that is spent in each state.
    shares: Option<Vec<Figure>>,
}

impl Stationary {
    pub(crate) fn new(matrix: Matrix, work: u64) -> Self {
        Self { shares: solve(&Shares(&matrix), &matrix, work), matrix }
    }

    /// Of a value for each state.
    pub(crate) fn average(&self, values: &[Figure]) -> Figure {
        if values.iter().all(|value| *value == values[0]) {
            return values[0].clone();
        }
        let low = values.iter().map(Figure::low).fold(values[0].low(), Ord::min);
        let high = values.iter().map(Figure::high).fold(values[0].high(), Ord::max);
        if let Some(shares) = self.shares.as_ref().filter(|shares| shares.iter().all(Figure::is_exact)) {
            return Figure::average(shares.iter().zip(values));
        }
        // Bounds in floating point are never negative, as a weighted total may be.
        let shift = Figure::from(low.clone().min(0.into()));
        let raised = values.iter().map(|value| Interval::from(&(value - &shift)));
        let average = match &self.shares {
            Some(shares) => shares.iter().zip(raised).map(|(share, value)| Interval::from(share) * value).sum(),
            None => self.draw_together(raised.collect()),
        };
        average.figure().map_or(Figure::between(low.clone(), high.clone()), |sum| (&sum + &shift).within(low, high))
    }

    /// Looking a step ahead keeps the average, and draws the values together.
    fn draw_together(&self, mut values: Vec<Interval>) -> Interval {
        let matrix = Interval::matrix(&self.matrix).unwrap_or_default();
        let hull = |values: &[Interval]| values.iter().fold(values[0], |hull, value| hull.hull(*value));
        let (half, mut best) = (Interval::from(&ratio(1, 2).into()), hull(&values));
        for turn in 0..LOOKS / matrix.iter().map(Vec::len).sum::<usize>().max(1) {
            let ahead = matrix.iter().zip(&values).map(|(row, own)| {
                let next: Interval = row.iter().map(|(to, chance)| *chance * values[*to]).sum();
                // Staying put now and then breaks up cycles.
                if turn % 4 == 3 { (next + *own) * half } else { next }
            });
            values = ahead.collect();
            best = best.and(hull(&values));
            if best.high - best.low < 1e-10 * best.low {
                break;
            }
        }
        best
    }
}

struct Shares<'a>(&'a Matrix);

impl Problem for Shares<'_> {
    type Answer = Vec<Figure>;

    fn solve<T: Weight>(&self, meter: &Meter) -> Option<Vec<Figure>> {
        let (components, component_of) = components(self.0);
        let is_closed = |number: &usize| {
            components[*number].iter().flat_map(|state| &self.0[*state]).all(|(to, _)| component_of[*to] == *number)
        };
        // A walk ends when it comes to the anchor of a closed class. The visits to each state between
        // two visits to an anchor are in the ratio of their shares.
        let closed: Vec<_> = (0..components.len()).filter(is_closed).collect();
        let mut anchors = vec![T::NONE; self.0.len()];
        closed.iter().filter_map(|class| components[*class].iter().min()).for_each(|first| anchors[*first] = T::WHOLE);
        let (mut kept, mut ending) = (Vec::new(), Vec::new());
        for row in T::matrix(self.0)? {
            let (onward, back): (Vec<_>, Vec<_>) = row.into_iter().partition(|(to, _)| anchors[*to].is_none());
            kept.push(onward);
            ending.push(back);
        }
        let leaves = ending.iter().map(|back| T::total(back.iter().map(|(_, chance)| chance), meter));
        let factored = Factored::new(kept, leaves.collect::<Option<_>>()?, meter)?;
        let mut reached = vec![if closed.len() == 1 { T::WHOLE } else { T::NONE }; components.len()];
        if closed.len() > 1 {
            let start = (0..self.0.len()).map(|state| if state == 0 { T::WHOLE } else { T::NONE }).collect();
            for (visits, back) in factored.visits(start, meter)?.iter().zip(&ending) {
                back.iter().try_for_each(|(to, chance)| reached[component_of[*to]].gain(visits, chance, meter))?;
            }
        }
        let visits = factored.visits(anchors, meter)?;
        let mut shares = vec![Figure::ZERO; self.0.len()];
        for class in closed {
            let round = T::total(components[class].iter().map(|state| &visits[*state]), meter)?;
            let each = reached[class].times(&T::inverse(&round)?, meter)?;
            for state in &components[class] {
                shares[*state] = visits[*state].times(&each, meter)?.to_figure()?.as_chance();
            }
        }
        Some(shares)
    }
}
