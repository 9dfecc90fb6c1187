//! Merges the states of a chain that no future can tell apart.

use std::hash::Hash;

use crate::odds::Figure;
use crate::odds::group::group_by_key;

/// Past this many moves, looking for equal states costs more than it is likely to save.
const MOST_MOVES: usize = 300_000;

/// Where a move leads, and what else tells it from others.
pub(crate) trait Target: Copy + Eq + Hash {
    fn state(self) -> usize;
    fn label(self) -> usize;
    fn renumbered(self, state: usize) -> Self;
}

impl Target for usize {
    fn state(self) -> usize {
        self
    }

    fn label(self) -> usize {
        0
    }

    fn renumbered(self, state: usize) -> Self {
        state
    }
}

impl Target for (usize, usize) {
    fn state(self) -> usize {
        self.0
    }

    fn label(self) -> usize {
        self.1
    }

    fn renumbered(self, state: usize) -> Self {
        (state, self.1)
    }
}

type Moves<T> = Vec<(T, Figure)>;

/// No target twice, and none that has no chance.
pub(crate) fn merged<T: Target>(moves: impl IntoIterator<Item = (T, Figure)>) -> Moves<T> {
    let mut moves: Vec<_> = moves.into_iter().filter(|(_, chance)| !chance.is_zero()).collect();
    moves.sort_by_key(|(to, _)| (to.state(), to.label()));
    moves.dedup_by(|later, earlier| {
        if later.0 == earlier.0 {
            earlier.1 = (&earlier.1 + &later.1).as_chance();
        }
        later.0 == earlier.0
    });
    moves
}

/// The coarsest chain that keeps states of different `marks` apart, and for each of its states one
/// that it stands for. State 0 stays first. None if nothing can be merged.
pub(crate) fn lump<T: Target>(
    matrix: &[Moves<T>],
    marks: impl Iterator<Item = impl Eq + Hash>,
) -> Option<(Vec<Moves<T>>, Vec<usize>)> {
    let mut moves = matrix.iter().flatten();
    if matrix.len() < 2 || moves.clone().count() > MOST_MOVES || !moves.all(|(_, chance)| chance.is_exact()) {
        return None;
    }
    let blocks = group_by_key(marks.zip(0..)).into_iter().map(|(_, states)| states).collect();
    let partition = Partition::new(blocks, matrix.len()).refined(matrix);
    if partition.blocks.len() == matrix.len() {
        return None;
    }
    let mut firsts: Vec<_> = partition.blocks.iter().filter_map(|block| block.iter().min().copied()).collect();
    firsts.sort_unstable();
    let mut numbers = vec![0; firsts.len()];
    firsts.iter().enumerate().for_each(|(number, first)| numbers[partition.places[*first].0] = number);
    let renumbered = |to: T| to.renumbered(numbers[partition.places[to.state()].0]);
    let rows =
        firsts.iter().map(|first| merged(matrix[*first].iter().map(|(to, chance)| (renumbered(*to), chance.clone()))));
    Some((rows.collect(), firsts))
}

struct Partition {
    blocks: Vec<Vec<usize>>,
    /// Each state's block, and its position there.
    places: Vec<(usize, usize)>,
}

impl Partition {
    fn new(blocks: Vec<Vec<usize>>, states: usize) -> Self {
        let mut partition = Self { blocks: Vec::new(), places: vec![(0, 0); states] };
        blocks.into_iter().for_each(|block| partition.add(block));
        partition
    }

    fn add(&mut self, block: Vec<usize>) {
        block.iter().enumerate().for_each(|(position, state)| self.places[*state] = (self.blocks.len(), position));
        self.blocks.push(block);
    }

    fn remove(&mut self, state: usize) {
        let (block, position) = self.places[state];
        self.blocks[block].swap_remove(position);
        self.blocks[block].get(position).into_iter().for_each(|moved| self.places[*moved].1 = position);
    }

    /// Splits blocks until all the states of each have the same chance of moving to each block. As in
    /// Hopcroft's algorithm, the largest piece of a block that was used to split others need not be used again.
    fn refined<T: Target>(mut self, matrix: &[Moves<T>]) -> Self {
        let mut sources = vec![Vec::new(); matrix.len()];
        for (from, row) in matrix.iter().enumerate() {
            row.iter().for_each(|(to, chance)| sources[to.state()].push((from, (to.label(), chance.clone()))));
        }
        let mut waiting: Vec<_> = (0..self.blocks.len()).collect();
        let mut is_waiting = vec![true; self.blocks.len()];
        while let Some(splitter) = waiting.pop() {
            is_waiting[splitter] = false;
            let into = group_by_key(self.blocks[splitter].iter().flat_map(|state| &sources[*state]).cloned());
            let touched = into.into_iter().map(|(state, moves)| (self.places[state].0, (merged(moves), state)));
            for (block, states) in group_by_key(touched) {
                let is_whole = states.len() == self.blocks[block].len();
                let first_new = self.blocks.len();
                for (_, piece) in group_by_key(states).into_iter().skip(usize::from(is_whole)) {
                    piece.iter().for_each(|state| self.remove(*state));
                    self.add(piece);
                }
                is_waiting.resize(self.blocks.len(), false);
                let pieces = (first_new..self.blocks.len()).chain([block]);
                let largest = pieces.clone().max_by_key(|piece| self.blocks[*piece].len());
                let skipped = if is_waiting[block] { Some(block) } else { largest };
                for piece in pieces.filter(|piece| Some(*piece) != skipped) {
                    is_waiting[piece] = true;
                    waiting.push(piece);
                }
            }
        }
        self
    }
}
