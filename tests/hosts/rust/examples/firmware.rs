//! The least that firmware would do, a function for each job, so that `footprint.awk` can size them.

#![no_std]
#![no_main]

use core::fmt::Write;
use core::hint::black_box;

use hosts::board::{Serial, exit};
use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules, State, Table};

static TABLE: &[u8] = include_bytes!(env!("LOOT_TABLE"));

struct Mine {
    rules: Rules<&'static [u8]>,
    table: Table,
    inputs: Inputs<8>,
    state: State<4>,
    rng: Rng,
}

#[inline(never)]
fn load(bytes: &'static [u8], seed: u64) -> Result<Mine, Error> {
    let rules = Rules::from_bytes(bytes)?;
    let mut inputs = Inputs::new(&rules)?;
    inputs.set(rules.input("fortune")?, 3)?;
    let (table, state) = (rules.table("diamond_ore")?, State::new(&rules)?);
    Ok(Mine { rules, table, inputs, state, rng: Rng::new(seed) })
}

#[inline(never)]
fn roll(mine: &mut Mine, drops: &mut Drops<16, 16>) -> Result<(), Error> {
    let options = RollOptions::new().state(&mut mine.state);
    mine.rules.roll_with(mine.table, &mine.inputs, &mut mine.rng, drops, options)
}

#[inline(never)]
fn save_and_restore(mine: &mut Mine, buffer: &mut [u8]) -> Result<(), Error> {
    let saved = mine.state.save(&mine.rules, buffer)?;
    mine.state.restore(&mine.rules, black_box(saved), |_| {})
}

/// How deep `job` really goes: the stack is painted first, and looked over afterwards.
#[inline(always)]
fn stack_used<T>(job: impl FnOnce() -> T) -> (T, usize) {
    const PAINT: u32 = 0xa5a5_a5a5;
    let top: *mut u32;
    unsafe { core::arch::asm!("mov {}, sp", out(reg) top) };
    let mut depth = 0;
    while depth < 4096 {
        depth += 1;
        unsafe { top.sub(depth).write_volatile(PAINT) };
    }
    let result = job();
    while unsafe { top.sub(depth).read_volatile() } == PAINT {
        depth -= 1;
    }
    (result, 4 * depth)
}

fn run() -> Result<(), Error> {
    let (mut mine, mut drops) = (load(black_box(TABLE), black_box(42))?, Drops::new());
    roll(black_box(&mut mine), black_box(&mut drops))?;
    for drop in drops.iter() {
        _ = writeln!(Serial, "{} x {}", mine.rules.item_name(drop.item()).unwrap_or_default(), drop.count());
    }
    // An ore is one lookup. A chest goes through the interpreter.
    mine.table = mine.rules.table("ancient_city")?;
    let (rolled, stack) = stack_used(|| roll(black_box(&mut mine), black_box(&mut drops)));
    rolled?;
    _ = writeln!(Serial, "stack {stack}");
    save_and_restore(black_box(&mut mine), black_box(&mut [0; 64]))
}

#[unsafe(no_mangle)]
extern "C" fn _start() -> ! {
    exit(run().is_err().into())
}
