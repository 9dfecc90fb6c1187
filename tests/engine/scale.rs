//! Rules that are each large in one way. `.ci/checks/diablo2` runs this where `SCALE_RULES` names their folder.

use super::chance_of;
use crate::support::{Scratch, entries};

/// A question for some of the files, and the chance that it comes to.
const QUESTIONS: [(&str, &str, f64); 6] = [
    ("flags-200", "t --item k7", 0.01),
    ("affix-groups", "rare --where 'item.g0 > 0'", 0.137_677_328),
    // 0.1% × 1.05^10 × 1.5
    ("growth-luck", "t level=10 luck=500", 0.002_443_341_940),
    // 1.03^10 / (100 + 1.03^10 + 50)
    ("growth-weight", "t level=10 luck=500 --item gem", 0.008_879_883_721),
    ("growth-dice", "t level=100", 1.0),
    ("catalogue-param", "m499 --item '#gear'", 0.5),
];
/// A table of one catalogue, which is not copied for each of its 500 uses.
const CATALOGUE_BYTES: usize = 1_000_000;

#[test]
#[ignore = "needs rules that are kept elsewhere; .ci/checks/diablo2 runs it"]
fn each_builds_with_its_assertions_and_its_odds() {
    let folder = std::path::PathBuf::from(std::env::var_os("SCALE_RULES").expect("SCALE_RULES is not set"));
    let mut asked = 0;
    for path in entries(&folder) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        println!("{name}");
        let scratch = Scratch::rules(&std::fs::read_to_string(&path).unwrap());
        scratch.lootc("build rules.loot -o out.lootb").succeeds();
        assert!(!name.starts_with("catalogue") || scratch.bytes("out.lootb").len() <= CATALOGUE_BYTES);
        for (_, question, expected) in QUESTIONS.iter().filter(|(file, ..)| *file == name) {
            let found = chance_of(&scratch.lootc(&format!("odds rules.loot {question} --json")).succeeds().json());
            assert!((found / expected - 1.0).abs() < 1e-8, "{name}: {found}");
            asked += 1;
        }
    }
    assert_eq!(asked, QUESTIONS.len());
}
