//! Every table of three real games, if their rules are in `../shared`, each under random inputs.

use std::hint::black_box;
use std::path::PathBuf;
use std::process::Command;

use lootrt::{DropsIn, InputsIn, Kind, Rng, RolledProperty, Rules, Stack};
use rand::RngExt;
use rand::seq::IteratorRandom;

use crate::contest::pcg;
use crate::support::{race, repository};

const CASES: usize = 512;
const TURNS: usize = 5;

/// Rules as they are, or by way of an importer.
fn compiled(source: &str, importer: Option<&str>) -> Option<Vec<u8>> {
    let (source, scratch) =
        (Some(repository("../shared").join(source)).filter(|path| path.exists())?, tempfile::tempdir().unwrap());
    let rules = importer.map_or(source.clone(), |importer| -> PathBuf {
        let rules = scratch.path().join("rules");
        let mut import = Command::new(env!("CARGO_BIN_EXE_lootc"));
        assert!(
            import.args(["import", importer]).arg(&source).arg("-o").arg(&rules).output().unwrap().status.success()
        );
        rules
    });
    Some(lootc::Build::new(rules).compile().unwrap().into_bytes())
}

/// Each table's nanoseconds a roll, ascending. Inputs that a `require` forbids are left out.
fn times(rules: &Rules<Vec<u8>>) -> Vec<(f64, &str)> {
    let (room, mut chooser, mut rng) = (rules.capacities(), pcg(0), Rng::new(1));
    let mut random_inputs = |_| {
        let mut inputs = InputsIn::with_storage(rules, vec![0; room.inputs]).unwrap();
        for (position, input) in rules.inputs().enumerate() {
            let value = match input.kind() {
                Kind::Bool => chooser.random_range(0..=1),
                Kind::Number { least, most } => chooser.random_range(least..=most),
                _ => input.variants().choose(&mut chooser).unwrap().id().into(),
            };
            inputs.set(rules.input_at(position).unwrap(), value).unwrap();
        }
        inputs
    };
    let cases: Vec<_> = (0..CASES).map(&mut random_inputs).collect();
    let mut drops =
        DropsIn::with_storage(vec![Stack::default(); room.drops], vec![RolledProperty::default(); room.properties]);
    let mut times = Vec::new();
    for table in rules.tables() {
        let allowed: Vec<_> =
            cases.iter().filter(|inputs| rules.roll(table, inputs, &mut rng, &mut drops).is_ok()).collect();
        let mut turn = || {
            for inputs in &allowed {
                rules.roll(table, inputs, &mut rng, &mut drops).unwrap();
                black_box(&drops);
            }
        };
        times.push((race(TURNS, &mut [&mut turn])[0] * 1e9 / allowed.len() as f64, rules.table_name(table).unwrap()));
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    times
}

pub(crate) fn run() {
    for (game, source, importer, groups) in [
        ("Minecraft", "minecraft/vanilla", Some("minecraft"), &["", "blocks/"][..]),
        ("AzerothCore", "wow", Some("wow"), &[""]),
        ("Diablo II", "diablo2/rules.loot", None, &["", "mon/baalcrab_h"]),
    ] {
        let Some(bytes) = compiled(source, importer) else {
            println!("  {game}: ../shared/{source} is not there");
            continue;
        };
        println!("  {game}, {} bytes", bytes.len());
        let rules = Rules::from_bytes(bytes).unwrap();
        let all = times(&rules);
        for prefix in groups {
            let group: Vec<_> = all.iter().filter(|(_, name)| name.starts_with(prefix)).collect();
            let ((median, _), (slowest, name)) = (group[group.len() / 2], group[group.len() - 1]);
            println!("    {:>5} of {prefix}*: median {median:.1} ns, slowest {slowest:.0} ns ({name})", group.len());
        }
    }
}
