//! `lootc build`, and the library's face.

use std::time::{Duration, SystemTime};

use lootc::{Build, Config, Language, Sources};

use crate::support::{Scratch, assert_snapshot, entries, repository};

const ITEMS: &str = "/// Shiny.\nitem gold \"Gold\" { id = 7 }\nitem pelt\ninput level: 1..9 = 1\n";
const WOLF: &str = "table wolf { gold x 1..level; 40%: pelt }\n";
const BEAR: &str = "table bear { pick { 3: gold; 1: roll wolf } }\n";

#[test]
fn the_bytes_do_not_depend_on_paths_or_order() {
    let one_file = [BEAR, WOLF, ITEMS].concat();
    let scratch = Scratch::with(&[
        ("a/1.loot", ITEMS),
        ("a/2.loot", WOLF),
        ("a/3.loot", BEAR),
        ("somewhere else/z/items.loot", ITEMS),
        ("somewhere else/y.loot", WOLF),
        ("somewhere else/x.loot", BEAR),
        ("one.loot", &one_file),
    ]);
    let from_memory = lootc::compile(&Sources::single("x", one_file), &Config::default()).unwrap().into_bytes();
    for rules in ["a", "somewhere else", "one.loot", scratch.path("a").to_str().unwrap()] {
        scratch.lootc(&format!("build '{rules}' -o out.lootb")).succeeds();
        assert_eq!(scratch.bytes("out.lootb"), from_memory, "{rules}");
    }
    assert_eq!(Build::new(scratch.path("a")).compile().unwrap().bytes(), from_memory);
    assert_eq!(scratch.command("build a -o -").output().unwrap().stdout, from_memory);
}

#[test]
fn a_failed_build_leaves_everything_as_it_was() {
    let rules = [ITEMS, WOLF].concat();
    let scratch = Scratch::rules(&rules);
    let build = "build rules.loot -o out/t.lootb --emit c=out/t.h --depfile out/t.d";
    scratch.lootc(build).succeeds();
    let contents = || entries(&scratch.path("out")).iter().map(|path| std::fs::read(path).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for mistake in ["table x { glod }", "assert never pelt from wolf", "item Gold\ntable x { Gold }"] {
        scratch.write("rules.loot", format!("{rules}{mistake}"));
        scratch.lootc(build).exits(1);
        assert_eq!(contents(), before, "{mistake}");
    }
    scratch.write("rules.loot", format!("{rules}{BEAR}"));
    scratch.lootc(&format!("{build} --emit rust=out")).exits(2).says("cannot write out: it is a folder");
    assert_eq!(contents(), before);
}

#[test]
fn an_unchanged_output_is_not_touched() {
    let scratch = Scratch::rules(&[ITEMS, WOLF].concat());
    let build = "build rules.loot -o t.lootb --emit c=t.h";
    scratch.lootc(build).succeeds();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let files = ["t.lootb", "t.h"].map(|name| scratch.path(name));
    for file in &files {
        std::fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
    }
    let untouched = || files.each_ref().map(|file| file.metadata().unwrap().modified().unwrap() == long_ago);
    scratch.write("rules.loot", [ITEMS, "// a remark\n", WOLF].concat());
    scratch.lootc(build).succeeds().says("t.lootb is up to date");
    assert_eq!(untouched(), [true, true]);
    scratch.write("rules.loot", [ITEMS, &WOLF.replace("40%", "41%")].concat());
    scratch.lootc(build).succeeds();
    assert_eq!(untouched(), [false, true]);
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let scratch = Scratch::with(&[("rules.loot", &[ITEMS, WOLF].concat()), ("game/real.lootb", "old")]);
    std::fs::set_permissions(scratch.path("game/real.lootb"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("game/real.lootb", scratch.path("link.lootb")).unwrap();
    scratch.lootc("build rules.loot -o link.lootb").succeeds();
    assert!(scratch.path("link.lootb").is_symlink() && scratch.bytes("game/real.lootb").starts_with(b"LOOT"));
    assert_eq!(scratch.path("game/real.lootb").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_output_never_replaces_the_rules_or_another_output() {
    let scratch = Scratch::with(&[("r/a.loot", ITEMS), ("r/loot.toml", "")]);
    scratch.lootc("build r").exits(2).says("-o loot.lootb");
    scratch.lootc("build r -o r/a.loot").exits(2).says("is a name for rules");
    scratch.lootc("build r -o t --depfile r/../r/loot.toml").exits(2).says("is a name for rules");
    scratch.lootc("build r -o t --emit c=./t").exits(2).says("is named for two outputs");
    scratch.lootc("build r -o t --emit java=T.java").exits(2).says("rust=FILE");
    assert_eq!([scratch.text("r/a.loot"), scratch.text("r/loot.toml")], [ITEMS, ""]);
}

#[cfg(unix)]
#[test]
fn the_depfile_names_all_that_was_read() {
    let files = [("my loot/#1/$a.loot", ITEMS), ("my loot/loot.toml", ""), ("p.loot", WOLF)];
    let scratch = Scratch::with(&files);
    scratch.lootc("build 'my loot' --patch p.loot -o 'a b.lootb' --depfile t.d").succeeds();
    let expected = r"a\ b.lootb: \
  my\ loot \
  my\ loot/\#1 \
  my\ loot/loot.toml \
  my\ loot/\#1/$$a.loot \
  p.loot

my\ loot:
";
    assert_eq!(&scratch.text("t.d")[..expected.len()], expected);
}

/// `.ci/checks/pipelines` compiles and runs such files.
#[test]
fn bindings_are_stable() {
    let compiled = Build::new(repository("tests/bindings/awkward.loot")).compile().unwrap();
    for (name, language) in [("rust", Language::Rust), ("c", Language::C), ("csharp", Language::CSharp)] {
        assert_snapshot(&repository("tests/bindings"), name, &compiled.bindings(language).unwrap());
    }
}

#[test]
fn the_prefix_names_the_macros_and_the_class() {
    let scratch = Scratch::rules(&[ITEMS, WOLF].concat());
    scratch.lootc("build rules.loot --emit c=- --prefix my_game").succeeds().prints("#define MY_GAME_ITEM_GOLD 7u");
    scratch.lootc("build rules.loot --emit csharp=- --prefix my_game").succeeds().prints("static class MyGame\n");
    scratch.lootc("build rules.loot --emit c=- --prefix 9lives").exits(2);
}

#[test]
fn the_library_gives_messages_as_data_and_as_text() {
    let mut sources = Sources::single("items.loot", ITEMS);
    sources.add("wolf.loot", WOLF).start_layer().add("event.loot", "\npatch table wolf { add { glod } }");
    let error = lootc::compile(&sources, &Config::default()).unwrap_err();
    let places: Vec<_> = error.messages().map(|it| (it.is_error(), it.path(), it.position())).collect();
    assert_eq!(places, [(true, "event.loot", (2, 26))]);
    assert!(format!("{error:?}").contains("\n2 | patch table wolf { add { glod } }\n"), "{error}");

    let scratch = Scratch::rules(&[ITEMS, WOLF, "item spare"].concat());
    let build = Build::new(scratch.path("rules.loot"));
    assert_eq!(build.compile().unwrap().warnings().map(|it| it.position()).collect::<Vec<_>>(), [(6, 6)]);
    assert!(build.deny_warnings(true).compile().is_err());
}

#[test]
fn the_pipelines_page_quotes_the_example_that_is_built() {
    let names = ["Cargo.toml", "build.rs", "src/lib.rs", "CMakeLists.txt", "Makefile", "build.ninja"];
    let files = names.map(|name| std::fs::read_to_string(repository("examples/pipelines").join(name)).unwrap());
    let page = std::fs::read_to_string(repository("docs/pipelines.md")).unwrap();
    let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    let quoted: Vec<_> =
        blocks.filter(|(language, _)| ["toml", "rust", "cmake", "make", "ninja"].contains(language)).collect();
    assert_eq!(quoted.len(), names.len());
    for (_, block) in quoted {
        assert!(files.iter().any(|file| file.contains(block)), "not in the example:\n{block}");
    }
}

#[test]
fn a_build_clears_away_the_drafts_of_killed_ones() {
    let scratch = Scratch::with(&[("rules.loot", "item a\ntable t { a }"), (".lootc-1.tmp", ""), (".lootc-2.tmp", "")]);
    let an_hour_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3_600);
    std::fs::File::options().write(true).open(scratch.path(".lootc-1.tmp")).unwrap().set_modified(an_hour_ago).unwrap();
    scratch.lootc("build rules.loot -o out.lootb").succeeds();
    // The other may belong to a build that is still running.
    assert_eq!([".lootc-1.tmp", ".lootc-2.tmp"].map(|draft| scratch.path(draft).exists()), [false, true]);
}
