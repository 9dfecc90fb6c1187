//! What the benchmarks share: compiling, and timing rivals side by side.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use lootc::{Config, Sources};

pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub(crate) fn compile(text: &str) -> Vec<u8> {
    let compiled = lootc::compile(&Sources::single("bench.loot", text), &Config::default());
    compiled.unwrap_or_else(|error| panic!("{error}")).into_bytes()
}

/// Whether the command line names this benchmark, or none at all.
pub(crate) fn is_wanted(name: &str) -> bool {
    let mut names = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
    names.peek().is_none() || names.any(|wanted| name.contains(&wanted))
}

/// Each rival's seconds a turn. They take turns, so that all meet the same machine, and each is
/// judged by the turn that beats nine in ten of its own, which other programs disturbed least.
pub(crate) fn race(turns: usize, rivals: &mut [&mut dyn FnMut()]) -> Vec<f64> {
    let mut times = vec![Vec::<Duration>::new(); rivals.len()];
    for _ in 0..turns {
        for (rival, times) in rivals.iter_mut().zip(&mut times) {
            let start = Instant::now();
            rival();
            times.push(start.elapsed());
        }
    }
    times.iter_mut().map(|times| times.select_nth_unstable(turns / 10).1.as_secs_f64()).collect()
}
