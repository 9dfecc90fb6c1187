//! The least and the most that something can come to.

use crate::number::Number;
use crate::odds::Figure;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    pub least: Figure,
    pub most: Figure,
}

impl Extent {
    pub(crate) const ZERO: Self = Self { least: Figure::ZERO, most: Figure::ZERO };

    pub(crate) fn only(value: Figure) -> Self {
        Self { least: value.clone(), most: value }
    }

    pub(crate) fn hull(&self) -> Figure {
        self.least.hull(&self.most)
    }

    pub(crate) fn plus(&self, other: &Self) -> Self {
        Self { least: &self.least + &other.least, most: &self.most + &other.most }
    }

    pub(crate) fn times(&self, other: &Self) -> Self {
        let first = Self::only(&self.least * &other.least);
        let corners = [&self.least * &other.most, &self.most * &other.least, &self.most * &other.most];
        corners.iter().fold(first, |ends, corner| Self { least: ends.least.min(corner), most: ends.most.max(corner) })
    }

    /// One of `parts`, each with whether it is certain that it can happen.
    pub(crate) fn either<'a>(parts: impl Iterator<Item = (bool, &'a Self)> + Clone) -> Self {
        let all = parts.clone().map(|(_, part)| part);
        let certain = parts.filter(|(certain, _)| *certain).map(|(_, part)| part);
        let lowest = all.clone().map(|part| part.least.low()).min();
        let highest = all.clone().map(|part| part.most.high()).max();
        let reached_low = certain.clone().map(|part| part.least.high()).min();
        let reached_low = reached_low.or_else(|| all.clone().map(|part| part.least.high()).max());
        let reached_high = certain.map(|part| part.most.low()).max();
        let reached_high = reached_high.or_else(|| all.map(|part| part.most.low()).min());
        let ends = |low: Option<&Number>, high: Option<&Number>| {
            Figure::between(low.cloned().unwrap_or_default(), high.cloned().unwrap_or_default())
        };
        Self { least: ends(lowest, reached_low), most: ends(reached_high, highest) }
    }
}
