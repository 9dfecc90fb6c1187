//! Each `diagnostics/STAGE/CASE.loot` has its messages in `CASE.snap` beside it.
//!
//! A line `// -- next layer --` in a case starts a patch layer.

use std::path::{Path, PathBuf};

use lootc::internals::{Goal, analyse};
use lootc::{Config, Sources};

use crate::support::{Scratch, assert_snapshot, entries, repository};

fn files(stage: &Path, extension: &str) -> Vec<PathBuf> {
    entries(stage).into_iter().filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn check_stage(stage: &str) {
    let folder = repository("tests/diagnostics").join(stage);
    for case in files(&folder, "loot") {
        let name = case.file_stem().unwrap().to_str().unwrap();
        let bytes = std::fs::read(&case).unwrap();
        let mut sources = Sources::new();
        match std::str::from_utf8(&bytes) {
            Ok(text) => {
                for (layer, text) in text.split("// -- next layer --\n").enumerate() {
                    let path = if layer == 0 { format!("{name}.loot") } else { format!("layer{layer}.loot") };
                    sources.add(path, text).start_layer();
                }
            }
            Err(_) => sources = Sources::single(format!("{name}.loot"), bytes),
        }
        let messages = analyse(&sources, &Config::default(), Goal::Everything).messages();
        assert!(!messages.is_empty(), "{} has no mistake", case.display());
        assert_snapshot(&folder, name, &messages);
    }
}

macro_rules! stages {
    ($($stage:ident),*) => {$(
        #[test]
        fn $stage() {
            check_stage(stringify!($stage));
        }
    )*};
}

stages!(syntax, patch, resolve, prove, odds, plan);

#[test]
fn every_code_has_a_snapshot() {
    let stages = entries(&repository("tests/diagnostics"));
    let snapshots: String = stages
        .iter()
        .flat_map(|stage| files(stage, "snap"))
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let missing: Vec<_> = lootc::internals::ALL_CODES
        .iter()
        .map(|code| code.name)
        .filter(|name| !snapshots.contains(&format!("[{name}]: ")))
        .collect();
    assert_eq!(missing, [""; 0]);
}

/// These messages come from outside the pipeline, so the command prints them.
#[test]
fn settings_and_bindings() {
    for (stage, extension, name) in [("config", "toml", "loot.toml"), ("bindings", "loot", "rules.loot")] {
        let folder = repository("tests/diagnostics").join(stage);
        for case in files(&folder, extension) {
            let scratch = Scratch::rules("");
            scratch.write(name, std::fs::read(&case).unwrap());
            let messages = scratch.lootc("build . --emit c=loot.h").exits(1).stderr;
            assert_snapshot(&folder, case.file_stem().unwrap().to_str().unwrap(), &messages);
        }
    }
}

/// These need a `loot.toml`, which a case has beside it.
#[test]
fn engine_limits() {
    let folder = repository("tests/diagnostics/engine");
    for case in files(&folder, "loot") {
        let scratch = Scratch::rules(&std::fs::read_to_string(&case).unwrap());
        scratch.write("loot.toml", std::fs::read(case.with_extension("toml")).unwrap());
        assert_snapshot(
            &folder,
            case.file_stem().unwrap().to_str().unwrap(),
            &scratch.lootc("check .").exits(1).stderr,
        );
    }
}
