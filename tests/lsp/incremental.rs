//! After any edit, what is redone piece by piece must be what a fresh run gives.

use lootc::internals::{Analysis, Goal, History, Sharing, analyse};
use lootc::{Config, Sources};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::proofs::generated::rounds;

const RULES: &str = "tag #gem, #mob
property grade: 0..5 = 1
item ruby #gem; item opal #gem { grade = 3 }
item bone
input luck: 0..4 = 1
state owned: set of #gem
formula odds(k) = 5% * (k + 1)
band purse {
  | luck | coins |
  | 0..2 | 1 |
  | 3..4 | 2 |
  | 5..  | 3 |
}

/// The best of them.
table gems(most) {
  pick from #gem where item.grade <= most
  bone if most > 4 // Never.
}
private table bones { bone x purse[luck].coins }

table wolf #mob {
  odds(luck): roll gems(1)
  roll bones
}
/// Ça ne vole pas.
table bat #mob { 50%: ruby; 50%: opal }
table boss #mob {
  try 2 { distinct in owned { roll gems(3) } } else { bone x 2 }
  first { bone; ruby }
}
table rat #mob { 10%: bone }

assert max of bone from #mob <= 3
assert chance of ruby from bat >= odds(4)
";
const EVENT: &str = "patch table rat { scale bone by 2 }\nassert obtainable items\n";

fn sources(texts: &[String; 2]) -> Sources {
    let mut sources = Sources::single("rules.loot", texts[0].as_str());
    sources.start_layer();
    sources.add("event.loot", texts[1].as_str());
    sources
}

fn config() -> Config {
    let mut config = Config::default();
    config.sharing = Sharing::Always;
    config
}

fn findings(analysis: &Analysis) -> String {
    let proofs: Vec<_> = analysis.proofs.tables.iter().map(|proof| (proof.sound, &proof.drops)).collect();
    format!("{}\n{proofs:?}\n{:?}", analysis.messages(), analysis.diagnostics)
}

/// How many walks were kept.
fn redo(history: &History, texts: &[String; 2]) -> usize {
    let (sources, config) = (sources(texts), config());
    let proven = history.proofs(&history.names(&sources, &config), &config);
    let (redone, fresh) = (history.everything(&proven, &config), analyse(&sources, &config, Goal::Everything));
    assert!(format!("{:?}", redone.trees) == format!("{:?}", fresh.trees), "the trees differ for\n{}", texts.concat());
    let (redone, fresh) = (findings(&redone), findings(&fresh));
    assert!(redone == fresh, "{}\nredone:\n{redone}\nfresh:\n{fresh}", texts.concat());
    proven.walks_kept
}

#[test]
fn an_edit_walks_again_only_the_tables_that_it_reaches() {
    let (history, mut texts) = (History::default(), [RULES, EVENT].map(String::from));
    assert_eq!(redo(&history, &texts), 0);
    let all = redo(&history, &texts);
    let mut redone_after = |old: &str, new: &str| {
        assert!(texts[0].contains(old));
        texts[0] = texts[0].replacen(old, new, 1);
        all - redo(&history, &texts)
    };
    assert_eq!(redone_after("tag #gem", "// A new first line.\ntag #gem"), 0);
    assert_eq!(redone_after("50%: ruby", "45.5%: ruby"), 1);
    // `bones`, and `wolf`, which rolls it. The assertion on `bone` now fails.
    assert_eq!(redone_after("| 3..4 | 2 |", "| 3..4 | 9 |"), 2);
    // Only `wolf` uses the formula. The assertion on `bat` now fails, though `bat` is as it was.
    assert_eq!(redone_after("5% * (k", "15% * (k"), 1);
    assert_eq!(redone_after("table bat", "table ant { bone }\ntable bat"), 0);
    assert_eq!(redone_after("luck: 0..4", "luck: 0..9"), all);
}

#[test]
fn any_run_of_edits_gives_what_a_fresh_run_does() {
    const TYPED: &[&str] = &[
        "",
        "",
        " ",
        "\n",
        "{",
        "}",
        "(",
        "\"",
        "`",
        "//",
        "/// a\n",
        ";",
        "é",
        "x 9",
        "bone\n",
        "|",
        "if luck > 7",
        "\ntable new #mob { bone x 4 }\n",
        "\nitem more\n",
        "table ",
        "\r\n",
    ];
    for seed in 0..rounds(6) {
        let (mut rng, history) = (Pcg64::seed_from_u64(seed), History::default());
        let mut sound = [RULES, EVENT].map(String::from);
        for _ in 0..25 {
            let mut texts = sound.clone();
            let text = &mut texts[usize::from(rng.random_ratio(1, 8))];
            let digits: Vec<_> = text.match_indices(|it: char| it.is_ascii_digit()).map(|(at, _)| at).collect();
            if let Some(&at) = digits.choose(&mut rng).filter(|_| rng.random()) {
                text.replace_range(at..=at, &rng.random_range(0..7).to_string());
            } else {
                let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
                let end = text.floor_char_boundary(start + rng.random_range(0..3));
                text.replace_range(start..end, TYPED.choose(&mut rng).unwrap());
            }
            redo(&history, &texts);
            // Most slips are taken back, as they would be.
            if rng.random_ratio(1, 10) || !analyse(&sources(&texts), &config(), Goal::Proofs).has_errors() {
                sound = texts;
            }
        }
    }
}
