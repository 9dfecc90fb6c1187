//! Sizes, loading, large picks and large builds.
//!
//! `MINECRAFT_PACK=FOLDER` adds the figures for a data pack.

#[path = "support/mod.rs"]
mod support;

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;

use lootc::internals::RuleSet;
use lootc::{Build, Optimise};
use lootrt::{Drops, Inputs, Rng, Rules};
use support::{compile, is_wanted, race, repository};

const LOOTC: &str = env!("CARGO_BIN_EXE_lootc");

fn sizes() {
    let mut set = RuleSet::find(&repository("rules/mmo"), &[]).unwrap();
    let size = |set: &RuleSet| lootc::compile(&set.read().unwrap(), &set.config).unwrap().bytes().len();
    println!("  rules/mmo, with names: {} bytes", size(&set));
    (set.config.optimise, set.config.strip_names, set.config.strip_labels) = (Optimise::Size, true, true);
    println!("  rules/mmo, for size and stripped: {} bytes", size(&set));
}

fn picks() {
    const PICKS: usize = 10_000;
    let mut rivals = [10, 10_000].map(|rows| {
        let items: String = (0..rows).map(|row| format!("item i{row} {{ id = {row} }}\n")).collect();
        let rows: String = (0..rows).map(|row| format!("{}: i{row}\n", 1 + row * 37 % 100)).collect();
        let rules = Rules::from_bytes(compile(&format!("{items}table t {{ pick {{\n{rows}}} }}"))).unwrap();
        let (table, inputs) = (rules.table("t").unwrap(), Inputs::<0>::new(&rules).unwrap());
        let (mut rng, mut drops) = (Rng::new(1), Drops::<1>::new());
        move || {
            for _ in 0..PICKS {
                rules.roll(table, &inputs, &mut rng, &mut drops).unwrap();
                black_box(&drops);
            }
        }
    });
    let times = race(500, &mut rivals.each_mut().map(|rival| rival as _));
    let [few, many] = [0, 1].map(|rival| times[rival] * 1e9 / PICKS as f64);
    println!("  among 10 rows: {few:.1} ns; among 10,000: {many:.1} ns, {:.2} times as long", many / few);
}

/// Mobs of five rows each, over 2,000 items.
fn mobs(rows: usize) -> String {
    let mut text: String = (0..2_000).map(|item| format!("item i{item} {{ id = {item} }}\n")).collect();
    for mob in 0..rows / 5 {
        text += &format!("table mob{mob} {{\n  i{} x {}..{}\n", mob % 2_000, 1 + mob % 20, 25 + mob % 40);
        text.extend(
            (1..5).map(|row| format!("  {}%: i{} x 1..{row}\n", 1 + (mob * row) % 23, (mob * 7 + row * 401) % 2_000)),
        );
        text += "}\n";
    }
    text
}

/// The most memory that this process has held, where the system says.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes: u64 =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?.parse().ok()?;
    Some(format!("{} MB", kilobytes * 1024 / 1_000_000))
}

fn builds() {
    let mut rivals = [10_000, 100_000].map(mobs).map(|text| move || drop(black_box(compile(&text))));
    let times = race(3, &mut rivals.each_mut().map(|rival| rival as _));
    println!(
        "  10,000 rows: {:.2} s; 100,000 rows: {:.2} s, {:.1} times as long",
        times[0],
        times[1],
        times[1] / times[0]
    );
    println!("  peak memory: {}", peak_memory().unwrap_or_else(|| "unknown".into()));
}

fn json_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            json_files(&path, found);
        } else if path.iter().any(|part| part == "loot_table") {
            found.push(path);
        }
    }
}

fn minecraft() {
    let Some(pack) = std::env::var_os("MINECRAFT_PACK").map(|pack| repository("").join(pack)) else {
        return println!("  set MINECRAFT_PACK to a data pack's folder");
    };
    let scratch = tempfile::tempdir().unwrap();
    let imported = scratch.path().join("rules");
    assert!(
        Command::new(LOOTC)
            .args(["import", "minecraft"])
            .arg(&pack)
            .arg("-o")
            .arg(&imported)
            .output()
            .unwrap()
            .status
            .success()
    );
    let bytes = Build::new(imported).compile().unwrap().into_bytes();
    let mut files = Vec::new();
    json_files(&pack, &mut files);
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let minified: Vec<_> =
        files.iter().map(|file| parse(&std::fs::read_to_string(file).unwrap()).to_string()).collect();
    println!(
        "  with names: {} bytes; minified JSON: {} bytes",
        bytes.len(),
        minified.iter().map(String::len).sum::<usize>()
    );
    let mut load = || _ = black_box(Rules::from_bytes(black_box(&bytes[..])).unwrap());
    let mut parse_all = || minified.iter().for_each(|text| drop(black_box(parse(text))));
    let times = race(100, &mut [&mut load, &mut parse_all]);
    println!(
        "  load and validate: {:.0} µs; serde_json: {:.0} µs, {:.0} times as long",
        times[0] * 1e6,
        times[1] * 1e6,
        times[1] / times[0]
    );
}

fn main() {
    let benchmarks: [(&str, fn()); 4] =
        [("builds", builds), ("sizes", sizes), ("picks", picks), ("minecraft", minecraft)];
    for (name, run) in benchmarks.into_iter().filter(|(name, _)| is_wanted(name)) {
        println!("\n{name}");
        run();
    }
}
