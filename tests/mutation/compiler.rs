//! What must hold for any source at all. The fuzz target `compile` shares this file.

use lootc::internals::{FileId, Sharing};
use lootc::{Config, Optimise, Sources};
use lootrt::Rules;

use super::runtime::roll_all;

/// The compiler must not panic, and what it compiles must never fault. Tells whether it compiled.
pub fn compile_and_roll(source: &[u8]) -> bool {
    let mut config = Config::default();
    config.optimise = [Optimise::Speed, Optimise::Size, Optimise::None][source.len() % 3];
    config.sharing = [Sharing::WhereItPays, Sharing::Always][source.len() % 2];
    config.strip_names = source.len() % 5 == 4;
    if let Ok(text) = str::from_utf8(source) {
        _ = lootc::internals::format(FileId(0), text);
    }
    match lootc::compile(&Sources::single("fuzz.loot", source), &config) {
        Ok(compiled) => {
            let rules = Rules::from_bytes(compiled.bytes()).expect("the compiler's own bytes must load");
            roll_all(&rules, &[], true);
            true
        }
        Err(error) => {
            assert!(error.to_string().contains("error"), "a failure must say why");
            false
        }
    }
}
