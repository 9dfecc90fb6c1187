//! Which states lead to which.

/// The states that `starts` lead to, themselves included, each after all that it leads to unless
/// they lead back to it.
pub(super) fn finishing_order(
    edges: &[Vec<usize>],
    starts: impl IntoIterator<Item = usize>,
    seen: &mut [bool],
) -> Vec<usize> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for start in starts {
        path.extend((!std::mem::replace(&mut seen[start], true)).then_some((start, 0)));
        while let Some((state, next)) = path.pop() {
            let Some(to) = edges[state].get(next) else {
                order.push(state);
                continue;
            };
            path.push((state, next + 1));
            path.extend((!std::mem::replace(&mut seen[*to], true)).then_some((*to, 0)));
        }
    }
    order
}

/// Where each state leads, and what leads to each.
pub(super) fn edges<T>(matrix: &[Vec<(usize, T)>]) -> [Vec<Vec<usize>>; 2] {
    let forward: Vec<Vec<_>> = matrix.iter().map(|row| row.iter().map(|(to, _)| *to).collect()).collect();
    let mut backward = vec![Vec::new(); matrix.len()];
    for (from, row) in forward.iter().enumerate() {
        row.iter().for_each(|to| backward[*to].push(from));
    }
    [forward, backward]
}

/// The strongly connected components, each before all that it leads to; and the component of each state.
pub(super) fn components<T>(matrix: &[Vec<(usize, T)>]) -> (Vec<Vec<usize>>, Vec<usize>) {
    let [forward, backward] = edges(matrix);
    let order = finishing_order(&forward, 0..matrix.len(), &mut vec![false; matrix.len()]);
    let mut seen = vec![false; matrix.len()];
    let found = order.into_iter().rev().map(|state| finishing_order(&backward, [state], &mut seen));
    let components: Vec<_> = found.filter(|component| !component.is_empty()).collect();
    let mut component_of = vec![0; matrix.len()];
    for (number, component) in components.iter().enumerate() {
        component.iter().for_each(|state| component_of[*state] = number);
    }
    (components, component_of)
}

/// For each state, the most states on a path from it. None where a path can go round for ever.
pub(super) fn longest_paths<T>(matrix: &[Vec<(usize, T)>]) -> Vec<Option<u64>> {
    let [forward, _] = edges(matrix);
    let mut longest = vec![None; matrix.len()];
    for state in finishing_order(&forward, 0..matrix.len(), &mut vec![false; matrix.len()]) {
        longest[state] = forward[state].iter().try_fold(1, |path: u64, to| Some(path.max(1 + longest[*to]?)));
    }
    longest
}
