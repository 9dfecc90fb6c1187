//! Operands that `lootc` never writes, in files whose checksum matches.

use lootrt::dice::Fair;
use lootrt::format::Section;
use lootrt::format::instruction::Instruction;
use lootrt::format::layout::seal;
use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules};

use super::bytes;

/// A table's bytes, with its first instruction and where that is.
fn compiled(body: &str) -> (Vec<u8>, Instruction, usize) {
    let bytes = bytes(&format!("item a, b\ninput n: 0..3 = 3\ninput wide: 0..1000 = 5\ntable t {{ {body} }}"));
    let at = Rules::from_bytes(&bytes).unwrap().view().layout.range(Section::Code).start;
    let first = Instruction::take(&bytes, &mut { at }).unwrap();
    (bytes, first, at)
}

fn load_with(bytes: &[u8], at: usize, field: &[u8]) -> Result<Rules<Vec<u8>>, Error> {
    let mut bytes = bytes.to_vec();
    bytes[at..at + field.len()].copy_from_slice(field);
    seal(&mut bytes);
    Rules::from_bytes(bytes)
}

const BAD_OPERAND: Option<Error> = Some(Error::Malformed { field: "operand" });

#[test]
fn faces_must_cover_their_inputs_with_dice_that_fit() {
    let (bytes, Instruction::Faces { faces, .. }, at) = compiled("a x 1..(n + 2)") else { panic!("no faces") };
    let (cases, last_sides) = (at + 6, faces as usize + 3 * 40 + 4);
    assert_eq!([3, 4].map(|count| load_with(&bytes, cases, &[count]).err()), [BAD_OPERAND, None]);
    assert_eq!([33, 32].map(|sides| load_with(&bytes, last_sides, &[sides]).err()), [BAD_OPERAND, None]);
}

#[test]
fn a_batch_must_serve_a_pick() {
    let (bytes, first, at) = compiled("pick 20 { 3: a; 1: b }");
    assert!(matches!(first, Instruction::Picks { .. } | Instruction::PicksWide { .. }), "{first}");
    assert_eq!([0, 1].map(|batched| load_with(&bytes, at + 7, &[batched]).err()), [BAD_OPERAND, None]);
}

#[test]
fn a_chance_below_zero_never_passes() {
    let (bytes, Instruction::DropByInputs { .. }, at) = compiled("wide / 1000: a") else { panic!("no product") };
    let rules = load_with(&bytes, at + 15, &(-100i32).to_le_bytes()).unwrap();
    let (table, inputs) = (rules.table("t").unwrap(), Inputs::<2>::new(&rules).unwrap());
    let (mut rng, mut drops) = (Rng::new(1), Drops::<1>::new());
    rules.roll(table, &inputs, &mut rng, &mut drops).unwrap();
    assert!(drops.is_empty());
    rules.roll_dice(table, &inputs, &mut Fair::new(&mut rng), &mut drops, RollOptions::new()).unwrap();
    assert!(drops.is_empty());
}
