//! Each `diagnostics/STAGE/CASE.loot` has its messages in `CASE.snap` beside it.
//!
//! A line `// -- next layer --` in a case starts a patch layer.

use std::path::{Path, PathBuf};

use lootc::pipeline::{Goal, analyse};
use lootc::{Config, Sources};

use crate::support::{entries, repository};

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
        insta::with_settings!({ snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(name, messages);
        });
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
    let missing: Vec<_> = lootc::diagnostic::all_codes()
        .map(|code| code.name)
        .filter(|name| !snapshots.contains(&format!("[{name}]: ")))
        .collect();
    assert_eq!(missing, [""; 0]);
}
