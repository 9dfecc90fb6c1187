//! Assertions over wide inputs. `diagnostics/odds/` has the wording of their failures.

use crate::support::{Run, Scratch};

const RULES: &str = "
item a, b, c
input luck: 0..1000
input level: 1..99
input party: 1..8
formula rate = 1% * (1 + floor(250 * luck / (luck + 250)) / 100) * (1 + level / 100) * (1 + party / 4)

table t {
  rate: a x 1..party
  pick 3 { weight 1 + luck / 100: b; weight level * party: c; 100: nothing }
  c x level
}
";

fn check(assertions: &str) -> Run {
    Scratch::rules(&format!("{RULES}{assertions}")).lootc("check rules.loot")
}

#[test]
fn true_claims_hold_over_every_combination() {
    // The rate is at its greatest at the far corner: 1% × 3 × 1.99 × 3.
    check(
        "assert chance of a from t in 1.2625%..17.91%
         assert chance of a from t == rate
         assert mean of a from t == rate * (1 + party) / 2
         assert mean of b from t <= 33/112
         assert min of c from t >= level
         assert always c from t
         assert obtainable items
         assert that rate <= 17.91%",
    )
    .succeeds();
}

#[test]
fn a_single_combination_in_792792_breaks_a_claim() {
    check("assert chance of a from t < 17.91%").exits(1).says("with level=99 luck=1000 party=8");
    let needle = "assert chance of a from t == (if luck == 617 and level == 43 and party == 5 then 0% else rate)";
    check(needle).exits(1).says("with level=43 luck=617 party=5");
}

#[test]
fn a_forbidden_combination_breaks_nothing() {
    check("require luck + level < 1099\nassert chance of a from t < 17.91%").succeeds();
}

#[test]
fn bounds_decide_what_they_can() {
    let rules = "item a\ntable t { a x binomial(1000000, 1/512) }\n";
    let claims =
        "assert chance of a from t > 99.99%\nassert chance of a from t < 100%\nassert mean of a from t == 1000000/512";
    Scratch::rules(&format!("{rules}{claims}")).lootc("check rules.loot").succeeds();
    Scratch::rules(&format!("{rules}assert always a from t")).lootc("check rules.loot").exits(1).says("not always");
}

#[test]
fn a_wide_rolled_property_is_not_listed() {
    let rules = "property price: 0..1000000000 = 0
        item a
        table t { repeat 2 { a with { price = 1..1000000000 } } }
        assert chance of a where item.price <= 500000000 from t == 3/4
        assert mean of a weight item.price from t == 1000000001
        assert max of a weight item.price from t == 2000000000";
    Scratch::rules(rules).lootc("check rules.loot").succeeds();
}

#[test]
fn a_long_run_claim_covers_every_input() {
    let rules = "item a\ninput pity: 1..9\nstate dry: 0..9 = 0\n\
                 table t { first { { a; set dry = 0 } if dry + 1 >= pity; set dry = dry + 1 } }\n";
    Scratch::rules(&format!("{rules}assert long_run chance of a from t == 1 / pity"))
        .lootc("check rules.loot")
        .succeeds();
    Scratch::rules(&format!("{rules}assert long_run chance of a from t > 1/9"))
        .lootc("check rules.loot")
        .exits(1)
        .says("pity=9");
}
