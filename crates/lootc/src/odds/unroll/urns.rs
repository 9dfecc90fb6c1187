//! Picks without repeats whose rows stay as they are. These are urns, which have closed forms.

use rustc_hash::FxHashMap;

use super::Unroller;
use super::shares::Offer;
use crate::model::{Binary, Pick};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, tries};
use crate::odds::flow::{Flow, certainly, unchanged};
use crate::odds::graph::{NOTHING, NodeId};
use crate::odds::memory::Memory;

/// With open inputs, an urn that has more sequences of picks than this is bounded, not followed.
const FEW_SEQUENCES: u128 = 4_096;

/// None where the pick is no urn.
pub(super) type Drawn = Result<Option<Flow<Memory>>, OverBudget>;

/// What is drawn at most once, by its weight, which may be zero if it has bounds.
type Ball = (Figure, NodeId);

pub(super) fn weight(offer: &Offer) -> Figure {
    let odds = offer.odds.clone().unwrap_or_else(Figure::any_chance);
    if offer.holds.is_one() { odds } else { odds.hull(&Figure::ZERO) }
}

impl<'a> Unroller<'a> {
    /// `pick distinct`, if no pick changes anything for the next.
    pub(super) fn urn_of_rows(&mut self, pick: &'a Pick, times: &Distribution, memory: &Memory) -> Drawn {
        let mut balls = Vec::new();
        for choice in self.rows(pick, memory) {
            let (row, named) = (&pick.rows[choice.row], choice.memory(memory));
            let offer = self.offer(row, named);
            if weight(&offer).is_zero() {
                continue;
            }
            if self.is_exact() && offer.holds.is_exact() && !offer.holds.is_one() {
                return Ok(None);
            }
            let flow = self.action(&row.action, row.span, named)?;
            let Some(node) = unchanged(&self.released(&choice, flow)?, memory) else { return Ok(None) };
            balls.extend(std::iter::repeat_n((weight(&offer), node), choice.copies as usize));
        }
        Ok(self.urn(times, balls)?.map(|node| certainly(memory.clone(), node)))
    }

    /// None if the weights have bounds, and following the picks would give better ones at little cost.
    pub(super) fn urn(&mut self, times: &Distribution, balls: Vec<Ball>) -> Result<Option<NodeId>, OverBudget> {
        let graph = self.graph;
        let times = times
            .binary(Binary::Min, &Distribution::exactly(balls.len()), &graph.budget)
            .unwrap_or_else(|_| times.clone());
        let exact = balls.iter().map(|(weight, node)| Some((weight.exact()?.clone(), *node)));
        if let Some(balls) = exact.collect::<Option<Vec<_>>>()
            && let Some(times) = times.whole_points(&graph.budget)
        {
            self.spend(times.len() * balls.len() / 4)?;
            let parts =
                times.into_iter().map(|(chance, times)| (chance, graph.distinct(times as usize, balls.clone())));
            return Ok(Some(graph.one_of(parts.collect())));
        }
        let most = tries(times.hull().high()).min(balls.len() as u128);
        let few = (balls.len() as u128).saturating_pow(most as u32) <= FEW_SEQUENCES;
        Ok((!(self.is_exact() && few)).then(|| self.bounded_urn(&times, most as usize, &balls)))
    }

    /// The first pick as it is. After that a ball may be gone, and so may the heaviest of the others.
    fn bounded_urn(&self, times: &Distribution, most: usize, balls: &[Ball]) -> NodeId {
        let graph = self.graph;
        let total: Figure = balls.iter().map(|(weight, _)| weight.clone()).sum();
        let mut sure: Vec<_> =
            balls.iter().map(|(weight, _)| weight.low()).filter(|weight| !weight.is_zero()).collect();
        sure.sort_unstable();
        let gone = sure.iter().rev().take(most.saturating_sub(1)).fold(Number::ZERO, |gone, weight| gone + *weight);
        let round = |picked: usize, share: &dyn Fn(&Figure) -> Figure| {
            let mut shares = FxHashMap::default();
            let each = balls
                .iter()
                .map(|(weight, node)| (shares.entry(weight).or_insert_with(|| share(weight)).clone(), *node));
            graph.one_of(each.chain((sure.len() <= picked).then(|| (Figure::any_chance(), NOTHING))).collect())
        };
        let first = round(0, &|weight| weight.share_of(&total));
        let later = round(most.saturating_sub(1), &|weight| {
            let others = (total.low() - weight.low() - &gone).max(Number::ZERO);
            Figure::between(Number::ZERO, weight.high() / (weight.high() + others))
        });
        let [least, most] =
            [tries(times.hull().low()).min(most as u128), most as u128].map(|times| times.saturating_sub(1));
        let later = graph.repeat(Distribution::between(least, most), later);
        graph.maybe(times.chance_of_some(&graph.budget), graph.both(first, later))
    }
}
