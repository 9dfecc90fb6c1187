//! Assertions that have far too many cases to list. Each true one has a false twin.

use crate::support::{Run, Scratch};

fn check(rules: &str, claim: &str) -> Run {
    Scratch::rules(&format!("{rules}\nassert {claim}\n")).lootc("check rules.loot")
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| text(number) + "\n").collect()
}

#[test]
fn a_flag_settles_a_never_whatever_the_other_flags_are() {
    let declarations = each(80, |n| format!("item k{n}\nstate f{n}: bool = false"));
    let rules =
        format!("{declarations}table t {{\n{}}}", each(80, |n| format!("1%: {{ k{n}; set f{n} = true }} if not f{n}")));
    check(&rules, "never k40 from t when f40").succeeds();
    check(&rules, "never k40 from t when f41").exits(1).says("can drop `k40`, with a chance of 1%");
}

#[test]
fn a_guard_settles_a_never_for_every_table_that_shares_it() {
    let items = each(300, |n| format!("item i{n} #gear {{ rank = {} }}", n * 3_000 + 1));
    let tables = each(100, |n| format!("table m{n} #mob {{ {}%: roll gear }}", n + 1));
    let rules = format!(
        "tag #gear, #mob\nproperty rank: 1..1000000\ninput level: 1..1000000\n{items}{tables}\
         private table gear {{ pick from #gear where item.rank <= level }}"
    );
    check(&rules, "never #gear where item.rank > level from #mob").succeeds();
    check(&rules, "never #gear where item.rank >= level from #mob").exits(1).says("with level=1");
}

#[test]
fn a_guard_says_nothing_of_state_that_the_roll_sets_first() {
    let rules = "item a\nstate open: bool = false\nprivate table inner { a if open }\n\
                 table plain { roll inner }\ntable t { 50%: set open = true; roll inner }";
    check(rules, "never a from plain when not open").succeeds();
    check(rules, "never a from t when not open").exits(1).says("with a chance of 50%");
}

#[test]
fn a_chance_that_is_zero_by_algebra_settles_a_never() {
    let rules = "item a\ninput start: 0..4000000000\ninput end: 0..4000000000\nrequire start <= end\n\
                 table t { min(100%, (end - start) / 3600): a }";
    check(rules, "never a from t when start == end").succeeds();
    check(rules, "never a from t when start + 1 == end").exits(1).says("can drop `a`");
}

#[test]
fn a_bound_settles_a_mean_of_distinct_picks() {
    let items = each(400, |n| format!("item i{n} #gear {{ rank = {}, worth = {} }}", n / 10 + 1, n % 10 + 1));
    let rules = format!(
        "tag #gear\nproperty rank: 1..40\nproperty worth: 1..10\ninput level: 1..40\n{items}\
         table t {{ pick 3 distinct from #gear where item.rank <= level }}"
    );
    // Three of equal weight, worth 5.5 on average.
    check(&rules, "mean of items weight item.worth from t <= 20").succeeds();
    check(&rules, "mean of items weight item.worth from t <= 16").exits(1).says("is 16.5");
}

fn cards(weights: usize) -> String {
    let items = each(90, |n| format!("item card{n} #card {{ odds = {} }}", n % weights + 1));
    format!(
        "tag #card\nproperty odds: 1..90\nitem shard\n{items}state owned: set of #card\n\
         table protected {{ 5%: try {{ distinct in owned {{ pick from #card weight item.odds }} }} else {{ shard }} }}\n\
         table converting {{ let card = pick from #card weight item.odds; try {{ distinct in owned {{ card }} }} else {{ shard }} }}\n\
         table resetting {{ set owned = nothing; distinct in owned {{ pick from #card }} }}"
    )
}

#[test]
fn a_claim_holds_for_every_value_of_a_set() {
    let rules = cards(1);
    check(&rules, "chance of shard from converting == size(owned) / 90").succeeds();
    check(&rules, "chance of shard from converting < 50% when size(owned) <= 45").exits(1).says("is 50%");
    check(&rules, "chance of card3 from protected == 5% / (90 - size(owned)) when not (card3 in owned)").succeeds();
    check(&rules, "chance of card3 from protected > 0% when card4 in owned").exits(1).says("card3");
    check(&rules, "never #card where item in owned from resetting").exits(1).says("with owned=card");
}

#[test]
fn a_claim_needs_no_alike_items_if_the_members_make_no_difference() {
    let rules = cards(90);
    check(&rules, "never #card where item in owned from protected").succeeds();
    check(&rules, "never #card where item in owned from converting").succeeds();
    check(&rules, "chance of #card from protected == 5% when size(owned) < 90").succeeds();
    check(&rules, "chance of #card from protected == 5%").exits(1).says("is 0%");
}
