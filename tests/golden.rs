//! The format, against its page in the docs. The bytes and drops here were worked out from that page
//! alone, by a separate script.

use lootc::{Config, Sources};
use lootrt::format::instruction::{Instruction, WINDOW};
use lootrt::{Drops, Inputs, Rng, Rules};

const PAGE: &str = include_str!("../docs/format.md");

fn block(language: &str) -> &'static str {
    PAGE.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

fn example_bytes() -> Vec<u8> {
    let bytes = block("hex").lines().flat_map(|line| line.split('|').next().unwrap().split_whitespace());
    bytes.map(|byte| u8::from_str_radix(byte, 16).unwrap()).collect()
}

#[test]
fn the_example_compiles_to_the_bytes_shown() {
    let compiled = lootc::compile(&Sources::single("any.loot", block("loot")), &Config::default()).unwrap();
    assert_eq!(compiled.bytes(), example_bytes());
}

#[test]
fn the_example_gives_the_same_drops_for_a_seed() {
    let rules = Rules::from_bytes(example_bytes()).unwrap();
    let (table, inputs) = (rules.table("t").unwrap(), Inputs::<0>::new(&rules).unwrap());
    let gems = |mut rng: Rng| {
        let mut drops = Drops::<4>::new();
        [(); 24].map(|()| {
            rules.roll(table, &inputs, &mut rng, &mut drops).unwrap();
            drops.iter().filter(|drop| drop.item() == 7).map(|drop| drop.count()).sum::<u32>()
        })
    };
    assert_eq!(gems(Rng::new(42)), [0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 2]);
    assert_eq!(
        gems(Rng::for_keys(42, &[1803, 7])),
        [0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 2, 0, 0, 0]
    );
}

#[test]
fn the_page_lists_every_instruction_with_its_opcode_and_operands() {
    for (opcode, name, operands) in Instruction::SET {
        let listed: Vec<_> = operands.iter().map(|(name, size)| format!("{name} {size}")).collect();
        let row = format!("| {opcode:02x} | `{name}` | {} |", listed.join(", "));
        assert!(PAGE.contains(&row), "{row}");
        assert!(operands.iter().map(|(_, size)| size).sum::<usize>() < WINDOW, "{name}");
    }
}
