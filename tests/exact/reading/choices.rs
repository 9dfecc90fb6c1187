//! The luck that a case is grown from. A lower choice, or one fewer, grows a simpler case.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;

pub struct Choices {
    /// Those to repeat. Past their end the generator chooses or, without one, every choice is 0.
    script: std::vec::IntoIter<usize>,
    rng: Option<Pcg64Dxsm>,
    pub made: Vec<usize>,
}

impl Choices {
    pub fn seeded(seed: u64) -> Self {
        Self { rng: Some(Pcg64Dxsm::seed_from_u64(seed)), ..Self::repeating(&[]) }
    }

    pub fn repeating(script: &[usize]) -> Self {
        Self { script: Vec::from(script).into_iter(), rng: None, made: Vec::new() }
    }

    pub fn below(&mut self, end: usize) -> usize {
        let choice = self.script.next().or_else(|| Some(self.rng.as_mut()?.random_range(0..end))).unwrap_or(0) % end;
        self.made.push(choice);
        choice
    }

    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    pub fn of<T: Clone>(&mut self, things: &[T]) -> T {
        things[self.below(things.len())].clone()
    }
}

/// Cuts and zeroes choices for as long as `still_fails`, which gives those that it used.
pub fn shrink(mut best: Vec<usize>, mut still_fails: impl FnMut(&[usize]) -> Option<Vec<usize>>) -> Vec<usize> {
    loop {
        let before = best.clone();
        for (length, cuts) in
            [32, 16, 8, 6, 5, 4, 3, 2, 1].into_iter().flat_map(|length| [(length, false), (length, true)])
        {
            let mut start = 0;
            while start < best.len() {
                let (mut tried, end) = (best.clone(), best.len().min(start + length));
                if cuts {
                    drop(tried.drain(start..end))
                } else {
                    tried[start..end].fill(0)
                }
                match (tried != best).then(|| still_fails(&tried)).flatten() {
                    Some(used) if (used.len(), &used) < (best.len(), &best) => best = used,
                    _ => start += length.div_ceil(4),
                }
            }
        }
        if best == before {
            return best;
        }
    }
}
