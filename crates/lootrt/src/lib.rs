//! Rolls the loot tables that `lootc` compiles.
//!
//! - **Exact.** Given uniform random bits, each outcome has exactly the odds that the rules state.
//! - **Deterministic.** The same bytes, inputs, state and seed give the same drops everywhere.
//! - **Total.** No bytes can make a load or a roll panic, hang or overflow the stack.
//! - **Nothing lost.** A roll that might not fit, or has bad inputs, is refused before anything changes.
//!
//! It needs no `std`, allocator, floats or `unsafe`.
//!
//! ```
//! use lootrt::{Drops, Inputs, Rng, Rules};
//!
//! fn mine(bytes: &[u8], mut give: impl FnMut(u32, u32)) -> Result<(), lootrt::Error> {
//!     let rules = Rules::from_bytes(bytes)?;
//!     let ore = rules.table("diamond_ore")?;
//!     let mut inputs = Inputs::<8>::new(&rules)?;
//!     inputs.set(rules.input("fortune")?, 3)?;
//!     let mut rng = Rng::new(42);
//!     let mut drops = Drops::<64>::new();
//!
//!     rules.roll(ore, &inputs, &mut rng, &mut drops)?;
//!     for drop in drops.iter() {
//!         give(drop.item(), drop.count());
//!     }
//!     Ok(())
//! }
//! # assert_eq!(mine(b"not a table", |_, _| {}), Err(lootrt::Error::NotATable));
//! ```

#![no_std]
#![forbid(unsafe_code)]
#![deny(missing_docs, clippy::float_arithmetic)]

mod catalogue;
mod declared;
mod drops;
mod error;
mod inputs;
mod machine;
mod odds;
mod parts;
mod receipt;
mod rng;
mod roll;
mod rules;
mod saved_state;
mod sets;
mod situation;
mod state;
mod switches;
mod table;
mod tags;
mod totals;
mod variable;

// Open to `lootc` and its tests only. They may change in any version.
#[doc(hidden)]
pub mod dice;
#[doc(hidden)]
pub mod format;

pub use catalogue::TextProperty;
pub use drops::{Dropped, Drops, DropsIn, RolledProperty, Stack};
pub use error::Error;
pub use inputs::{Input, Inputs, InputsIn};
pub use odds::ItemOdds;
pub use parts::Part;
pub use receipt::Receipt;
pub use rng::Rng;
pub use roll::RollOptions;
pub use rules::{Capacities, Rules};
pub use saved_state::StateChange;
pub use sets::StateSet;
pub use situation::Situation;
pub use state::{State, StateIn};
pub use switches::{Switches, SwitchesIn};
pub use table::Table;
pub use tags::Tag;
pub use totals::{Total, Totals, TotalsIn};
pub use variable::{Kind, Variable, Variant};

/// The id of a property, and of an item or variant that is given none: 32-bit FNV-1a of its
/// name, in NFC and UTF-8.
pub const fn name_id(name: &str) -> u32 {
    let bytes = name.as_bytes();
    let mut hash = 0x811c_9dc5_u32;
    let mut position = 0;
    while position < bytes.len() {
        hash = (hash ^ bytes[position] as u32).wrapping_mul(0x0100_0193);
        position += 1;
    }
    hash
}

#[cfg(test)]
mod tests {
    #[test]
    fn name_ids_match_the_published_fnv_vectors() {
        assert_eq!(["", "a", "foobar"].map(super::name_id), [0x811c_9dc5, 0xe40c_292c, 0xbf9c_f968]);
    }
}
