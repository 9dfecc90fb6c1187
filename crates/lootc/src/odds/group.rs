//! Grouping that keeps the order of first appearance, so that answers do not depend on hashing.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) fn group_by_key<K: Eq + Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups = FxHashMap::<K, (usize, Vec<V>)>::default();
    for (position, (key, value)) in pairs.into_iter().enumerate() {
        groups.entry(key).or_insert_with(|| (position, Vec::with_capacity(1))).1.push(value);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_unstable_by_key(|(_, (position, _))| *position);
    groups.into_iter().map(|(key, (_, values))| (key, values)).collect()
}
