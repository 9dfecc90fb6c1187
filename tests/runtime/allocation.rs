use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use lootrt::{Drops, Inputs, Rng, RollOptions, Rules, State, Switches};

use super::{VARIED, bytes};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

/// Counts for each thread, as other tests run meanwhile.
struct Counting;

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn loading_rolling_and_saving_allocate_nothing() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(1)))), 1);
    let (bytes, mut dropped) = (bytes(VARIED), 0);
    let allocations = allocations_in(|| {
        let rules = Rules::from_bytes(&bytes[..]).unwrap();
        let (mut inputs, mut state) = (Inputs::<8>::new(&rules).unwrap(), State::<4>::new(&rules).unwrap());
        let (mut rng, mut drops, mut switches) = (Rng::for_keys(1, &[2]), Drops::<256>::new(), Switches::<1>::new());
        inputs.set(rules.input("level").unwrap(), 30).unwrap();
        switches.switch_off(rules.item("opal").unwrap()).unwrap();
        for table in rules.tables() {
            for _ in 0..20 {
                let options = RollOptions::new().state(&mut state).switches(&switches);
                rules.roll_with(table, &inputs, &mut rng, &mut drops, options).unwrap();
                dropped += drops.iter().map(|drop| 1 + drop.properties().len()).sum::<usize>();
            }
            black_box(rules.can_drop(table, &switches).unwrap().count());
            state = State::load(&rules, state.save(&rules, &mut [0; 128]).unwrap(), |_| {}).unwrap();
            rng = Rng::restore(&rng.save()).unwrap();
        }
    });
    assert!(allocations == 0 && dropped > 100, "{allocations} allocations for {dropped} drops");
}
