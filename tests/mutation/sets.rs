//! What must hold of sets and saves, for any table at all.

use lootrt::{Rules, StateIn};

/// Sets and members past these are left alone, so that a run stays quick.
const MOST: usize = 200;

pub type State = StateIn<Vec<i64>>;

/// Puts members in and takes them out, by the bits of `luck`.
pub fn stir(rules: &Rules<&[u8]>, state: &mut State, luck: u64, proved: bool) {
    for set in rules.state_sets().take(8) {
        if luck.is_multiple_of(5) {
            assert!(state.clear_set(rules, set.name()).is_ok() || !proved);
        }
        for (position, item) in set.items().take(MOST).enumerate() {
            let (was, wanted) = (state.contains(rules, set.name(), item), luck.rotate_right(position as u32) & 1 == 1);
            let changed =
                if wanted { state.insert(rules, set.name(), item) } else { state.remove(rules, set.name(), item) };
            let now = state.contains(rules, set.name(), item);
            assert!(!proved || (changed, now) == (was.map(|was| was != wanted), Ok(wanted)));
        }
        let count = state.members(rules, set.name()).map_or(0, Iterator::count);
        assert!(count <= set.items().len() || !proved);
    }
}

/// Saves the state and loads it again.
pub fn save(rules: &Rules<&[u8]>, state: &State, proved: bool) -> Vec<u8> {
    let mut buffer = vec![0; rules.saved_state_bytes()];
    let Ok(saved) = state.save(rules, &mut buffer) else { return Vec::new() };
    let mut restored = state.clone();
    let outcome = restored.restore(rules, saved, |change| assert!(!proved, "{change:?}"));
    assert!(!proved || (outcome, &restored) == (Ok(()), state));
    saved.to_vec()
}
