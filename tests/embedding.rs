//! The code in `docs/embedding*.md` is taken from programs that are run: here, or by `.ci/checks/hosts`.

use lootrt::{Drops, Inputs, Rng, RollOptions, Rules, State, Switches};

use crate::support::repository;

const PAGES: [(&str, &[&str]); 8] = [
    ("showing", &["tests/showing.rs"]),
    (
        "embedding",
        &["tests/hosts/rust/examples/first_roll.rs", "tests/embedding.rs", "crates/lootrt/examples/hot_reload.rs"],
    ),
    ("embedding-c", &["tests/hosts/c/CMakeLists.txt", "tests/hosts/c/first_roll.c", "tests/hosts/c/showing.c"]),
    ("embedding-csharp", &["tests/hosts/csharp/FirstRoll.cs", "tests/hosts/csharp/ShowingTests.cs"]),
    ("embedding-javascript", &["tests/hosts/node/first_roll.js", "tests/hosts/node/showing.js"]),
    ("embedding-bare-metal", &["tests/hosts/rust/examples/firmware.rs"]),
    ("bevy", &["engines/bevy/assets/wolf.loot", "engines/bevy/examples/first_roll.rs", "engines/bevy/examples/mmo.rs"]),
    ("unity", &["engines/unity/package/Samples~/Hunt/Hunt.cs", "engines/unity/package/Samples~/Hunt/HuntScreen.cs"]),
];

fn unindented(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap().lines().flat_map(|line| [line.trim(), "\n"]).collect()
}

#[test]
fn every_code_block_is_an_excerpt_of_a_program_that_is_run() {
    for (page, programs) in PAGES {
        let text = unindented(&format!("docs/{page}.md"));
        let blocks = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        let code: Vec<_> = blocks.filter(|(language, _)| !["console", "sh", "toml"].contains(language)).collect();
        assert!(!code.is_empty(), "{page}");
        for (_, block) in code {
            assert!(programs.iter().any(|program| unindented(program).contains(block)), "{page}:\n{block}");
        }
    }
}

#[test]
fn the_rust_page_s_fragments_do_what_it_says() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::from_bytes(crate::runtime::bytes(
        "item sword, dust; property quality: 0..9 = 0; state dry: 0..9 = 0
        table wish { sword with { quality = 7 }; dust; set dry = 4 }",
    ))?;
    let (wish, inputs, mut drops) = (rules.table("wish")?, Inputs::<0>::new(&rules)?, Drops::<2>::new());
    let (world_seed, kill, player, mut log) = (1, 2, 3, Vec::new());

    let mut rng = Rng::for_keys(world_seed, &[kill, player]);

    let mut state = State::<4>::new(&rules)?;
    let mut switches = Switches::<16>::new();
    switches.switch_off(rules.item("dust")?)?;

    let options = RollOptions::new().state(&mut state).switches(&switches);
    rules.roll_with(wish, &inputs, &mut rng, &mut drops, options)?;
    let preview: Vec<u32> = rules.can_drop(wish, &switches)?.collect();

    let quality = rules.property("quality")?;
    let best = drops.iter().filter_map(|drop| drop.property(quality)).max();

    let mut buffer = vec![0; rules.saved_state_bytes()];
    let saved = state.save(&rules, &mut buffer)?;
    let state = State::<4>::load(&rules, saved, |change| log.push(change))?;

    assert_eq!((preview, drops.len(), best), (vec![rules.item("sword")?], 1, Some(7)));
    assert_eq!((state.get(&rules, "dry")?, log.len()), (4, 0));
    Ok(())
}
