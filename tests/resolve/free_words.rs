//! The words of the newer forms are still names.

use crate::language::odds_in;
use crate::support::Scratch;

const WORDS: [&str; 9] = ["try", "size", "opens", "holds", "by", "each", "text", "rolls", "for"];

/// Rules in which `@` is a name, with the odds of their table `t`, worked out by arithmetic.
const USES: [(&str, &str); 4] = [
    (
        "item @, a\nproperty p: 0..9 = 0\ntable t {\n  50%: @\n  { a }\n  @ x 2\n  { a }\n  @ x3\n  { a }\n  @ with { p = 1 }\n  @ if false\n}
         assert mean of @ from t == 13/2",
        "@ 1 13/2, a 1 3",
    ),
    (
        "item a, b\nformula @(n) = n * 25%\ntable t {\n  @(1): a\n  { b }\n  pick { weight @(4): a; 1: b }\n}",
        "a 5/8 3/4, b 1 3/2",
    ),
    ("item a, b\nformula @ = 2\ntable t { pick @ { @: a; @ - 1: b }; repeat @ { b x @ if @ in 1..@ } }", "a 8/9 4/3, b 1 14/3"),
    (
        "enum @ { @, other }\nproperty @: @ = other\nitem a { @ = @ }\nitem b\ntable t { pick from items where item.@ == @.@ }",
        "a 1 1",
    ),
];

#[test]
fn they_name_items_formulas_and_enums() {
    for word in WORDS {
        for (rules, odds) in USES {
            let rules = rules.replace('@', word);
            let mut expected: Vec<_> = odds.split(", ").map(|row| row.replace('@', word)).collect();
            expected.sort();
            assert_eq!(odds_in(&Scratch::rules(&rules), "rules.loot t"), expected.join(", "), "{rules}");
        }
    }
}
