//! A quick, seeded cousin of the fuzzers in `.ci/fuzz`.

mod compiler;
mod runtime;
mod sets;

use std::panic::catch_unwind;

use compiler::compile_and_roll;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;
use runtime::{load_and_roll, roll_all};

use crate::exact::generated_rules;
use crate::runtime::{VARIED, bytes_for_each_aim};
use crate::support::{entries, repository};

const SYSTEMS: &str = include_str!("mutation/systems.loot");

/// `MUTANTS=100` makes a hundred times as many.
fn mutants(usual: usize) -> usize {
    usual * std::env::var("MUTANTS").map_or(1, |times| times.parse().unwrap())
}

fn mutate_bytes(bytes: &mut [u8], rng: &mut Pcg64Dxsm) {
    let (at, from) = (rng.random_range(0..bytes.len() - 4), rng.random_range(0..bytes.len() - 4));
    match rng.random_range(0..5) {
        0 => bytes[at] ^= 1 << rng.random_range(0..8),
        1 => bytes[at] = rng.random(),
        2 => bytes[at] = bytes[at].wrapping_add_signed(rng.random_range(-4..=4)),
        3 => bytes[at..at + 4].copy_from_slice(&[0, -1, i32::MIN, i32::MAX].choose(rng).unwrap().to_le_bytes()),
        _ => bytes.copy_within(from..from + 4, at),
    }
}

/// A table, followed by the state that its rolls leave.
fn with_save(table: Vec<u8>) -> Vec<u8> {
    let saved = roll_all(&lootrt::Rules::from_bytes(&table[..]).unwrap(), &[], true);
    [table, saved].concat()
}

#[test]
#[ignore = "`.ci/fuzz/run` runs it, to write the fuzzers' first cases into the folders under $CORPUS"]
fn write_corpus() {
    let corpus = std::path::PathBuf::from(std::env::var_os("CORPUS").unwrap());
    for (number, source) in [VARIED, SYSTEMS].map(String::from).into_iter().chain(generated_rules(40)).enumerate() {
        std::fs::write(corpus.join(format!("compile/generated-{number}")), &source).unwrap();
        for (aim, table) in bytes_for_each_aim(&source).into_iter().enumerate() {
            std::fs::write(corpus.join(format!("load/generated-{number}-{aim}")), with_save(table)).unwrap();
        }
    }
}

#[test]
fn mutated_tables_and_saves_with_good_checksums_never_panic() {
    let mut rng = Pcg64Dxsm::seed_from_u64(1);
    let released = [&include_bytes!("format1/speed.lootb")[..], include_bytes!("format1/saved.state")].concat();
    let tables = [VARIED, SYSTEMS].into_iter().flat_map(bytes_for_each_aim);
    for (aim, original) in tables.map(with_save).chain([released]).enumerate() {
        let survivors = (0..mutants(300)).filter(|number| {
            let mut bytes = original.clone();
            (0..rng.random_range(1..=4)).for_each(|_| mutate_bytes(&mut bytes, &mut rng));
            catch_unwind(|| load_and_roll(&bytes)).unwrap_or_else(|_| panic!("mutant {number} of table {aim}"))
        });
        assert!(survivors.count() > mutants(60), "too few mutants get past loading to test a roll");
    }
}

/// Runs of letters and digits, and each other character alone.
fn tokens(text: &str) -> Vec<String> {
    let characters: Vec<_> = text.chars().collect();
    characters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric()).map(String::from_iter).collect()
}

const EDGES: [&str; 10] =
    ["0", "1", "-1", "255", "65536", "4294967296", "9223372036854775807", "(0..2)", "(1/3)", "level"];

/// Most changes keep a token's kind, so that many mutants get through the whole compiler.
fn mutate_tokens(tokens: &mut Vec<String>, from: usize, rng: &mut Pcg64Dxsm) {
    let kind = |token: &str| token.chars().next().map(|first| (first.is_numeric(), first.is_alphabetic()));
    let words: Vec<_> = (from..tokens.len()).filter(|&at| !tokens[at].trim().is_empty()).collect();
    let numbers: Vec<_> = words.iter().copied().filter(|&at| tokens[at].starts_with(char::is_numeric)).collect();
    let at = *words.choose(rng).unwrap();
    match rng.random_range(0..8) {
        0 => drop(tokens.remove(at)),
        1 => tokens.insert(at, tokens.choose(rng).unwrap().clone()),
        2..5 => tokens[*numbers.choose(rng).unwrap_or(&at)] = EDGES.choose(rng).unwrap().to_string(),
        _ => {
            let alike: Vec<_> = words.iter().filter(|&&other| kind(&tokens[other]) == kind(&tokens[at])).collect();
            tokens[at] = tokens[**alike.choose(rng).unwrap()].clone();
        }
    }
}

#[test]
fn mutated_rules_are_refused_or_roll_without_a_fault() {
    mutate_rules(VARIED);
}

#[test]
fn mutated_systems_are_refused_or_roll_without_a_fault() {
    mutate_rules(SYSTEMS);
}

fn mutate_rules(rules: &str) {
    let mut rng = Pcg64Dxsm::seed_from_u64(2);
    let (tables, declarations): (Vec<_>, Vec<_>) =
        rules.split_inclusive("\n\n").partition(|part| part.starts_with("table"));
    let declarations = tokens(&declarations.concat());
    let survivors = (0..mutants(150)).filter(|_| {
        let mut mutant = [&declarations[..], &tokens(tables.choose(&mut rng).unwrap())].concat();
        let from = if rng.random_ratio(1, 4) { 0 } else { declarations.len() };
        (0..rng.random_range(1..=2)).for_each(|_| mutate_tokens(&mut mutant, from, &mut rng));
        let source = mutant.concat();
        catch_unwind(|| compile_and_roll(source.as_bytes())).unwrap_or_else(|_| panic!("{source}"))
    });
    assert!(survivors.count() > mutants(15), "too few mutants compile to test a roll");
}

/// A `.loot` file goes to the compiler, and any other to the runtime, which must get as far as rolling it.
#[test]
fn what_the_fuzzers_found_stays_mended() {
    for case in entries(&repository("tests/mutation/cases")) {
        let bytes = std::fs::read(&case).unwrap();
        if case.extension().is_some_and(|extension| extension == "loot") {
            compile_and_roll(&bytes);
        } else {
            assert!(load_and_roll(&bytes), "{} no longer loads", case.display());
        }
    }
}
