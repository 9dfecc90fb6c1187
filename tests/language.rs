//! What each construct means. The expected odds are worked out from the rules by arithmetic.

use crate::support::Scratch;

const ITEMS: &str = "item a, b, c\n";

/// `item chance mean` for each item that can drop, in order of name.
pub fn odds_in(scratch: &Scratch, arguments: &str) -> String {
    let json = scratch.lootc(&format!("odds {arguments} --json")).succeeds().json();
    let [case] = &json["tables"].as_array().unwrap()[..] else { panic!("not one case: {json}") };
    let row = |item: &serde_json::Value| ["item", "chance", "mean"].map(|key| item[key].as_str().unwrap()).join(" ");
    let mut rows: Vec<_> = case["items"].as_array().unwrap().iter().map(row).collect();
    rows.sort();
    rows.join(", ")
}

/// The table `t` has these odds for each setting of inputs, and the compiled table rolls them.
#[track_caller]
fn gives_for(rules: &str, cases: &[(&str, &str)]) {
    let scratch = Scratch::rules(&format!("{ITEMS}{rules}"));
    for (inputs, expected) in cases {
        assert_eq!(odds_in(&scratch, &format!("rules.loot t {inputs}")), *expected, "{inputs}\n{rules}");
    }
    scratch.lootc("audit rules.loot --rolls 2000").succeeds();
}

#[track_caller]
fn gives(rules: &str, expected: &str) {
    gives_for(rules, &[("", expected)]);
}

#[track_caller]
fn holds(rules: &str) {
    Scratch::rules(&format!("{ITEMS}{rules}")).lootc("check rules.loot").succeeds();
}

#[track_caller]
fn is_refused(rules: &str, code: &str) {
    let run =
        Scratch::rules(&format!("{ITEMS}{rules}")).lootc("check rules.loot").exits(1).says(&format!("error[{code}]"));
    assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
}

#[test]
fn lines_are_independent() {
    gives("table t { a x 2..4; 25%: b x 1..3; 1/3: b; c x 0 }", "a 1 3, b 1/2 5/6");
    gives("table t { 50%: a x 3; repeat 3 { 50%: b }; repeat 0..1 { c } }", "a 1/2 3/2, b 7/8 3/2, c 1/2 1/2");
}

#[test]
fn first_stops_at_a_line_that_passes_though_it_drops_nothing() {
    gives("table t { first { 50%: a x 0; 50%: b; c } }", "b 1/4 1/4, c 1/4 1/4");
    gives("table t { first { let n = 1..4; a if n == 1; 1/n: b } }", "a 1/4 1/4, b 13/48 13/48");
    gives("table t { first { if chance(50%) { a } else { nothing }; b } }", "a 1/2 1/2");
}

#[test]
fn weights_and_shares_treat_a_failed_condition_differently() {
    let input = "input on: bool\n";
    gives_for(
        &format!("{input}table t {{ pick {{ 1: a if on; 0.5: b; weight 3/2: c }} }}"),
        &[("on=true", "a 1/3 1/3, b 1/6 1/6, c 1/2 1/2"), ("on=false", "b 1/4 1/4, c 3/4 3/4")],
    );
    gives_for(
        &format!("{input}table t {{ pick {{ 40%: a if on; rest: b; rest: c }} }}"),
        &[("on=true", "a 2/5 2/5, b 3/10 3/10, c 3/10 3/10"), ("on=false", "b 1/2 1/2, c 1/2 1/2")],
    );
    gives_for(&format!("{input}table t {{ pick {{ 0: a; 2: b if on }} }}"), &[("on=false", "")]);
    gives("table t { pick { 0: a; 1/4: b; 75%: c } }", "b 1/4 1/4, c 3/4 3/4");
}

#[test]
fn a_row_s_condition_is_drawn_for_every_pick() {
    gives("table t { pick 2 { a if chance(50%); b } }", "a 7/16 1/2, b 15/16 3/2");
}

#[test]
fn distinct_stops_when_no_row_is_left() {
    gives("table t { pick 5 distinct { 1: a; 9: b; 0: c } }", "a 1 1, b 1 1");
    gives("table t { pick 2 distinct { 2: a; 1: b; 1: c } }", "a 5/6 5/6, b 7/12 7/12, c 7/12 7/12");
}

#[test]
fn pick_from_reads_each_item() {
    let rules = "tag #gem, #cut\nproperty size: 0..9 = 1\ninput most: 1..9\n\
        item ruby #gem #cut { size = 3 }\nitem opal #gem\nitem jade #gem { size = 9 }\n";
    gives_for(
        &format!("{rules}table t {{ pick from #gem where item.size <= most weight item.size x item.size }}"),
        &[("most=3", "opal 1/4 1/4, ruby 3/4 9/4"), ("most=2", "opal 1 1")],
    );
    gives(
        &format!("{rules}table t {{ pick from items where item has #gem and not item has #cut }}"),
        "jade 1/2 1/2, opal 1/2 1/2",
    );
    gives(
        &format!("{rules}formula big(gem) = gem.size > 1\ntable t {{ pick from #gem where big(item) }}"),
        "jade 1/2 1/2, ruby 1/2 1/2",
    );
    gives(
        &format!("{rules}table t {{ let n = 1..3; pick from #gem where item.size <= n }}"),
        "opal 5/6 5/6, ruby 1/6 1/6",
    );
    gives(
        &format!("{rules}table t {{ let g = if chance(1/4) then ruby else jade; pick from g x item.size }}"),
        "jade 3/4 27/4, ruby 1/4 3/4",
    );
}

#[test]
fn an_inactive_item_takes_its_part_with_it() {
    let rules = "tag #gem\nitem ruby #gem\nitem opal #gem { active = false }\n";
    gives(&format!("{rules}table t {{ pick from #gem }}"), "ruby 1/2 1/2");
    gives(&format!("{rules}table t {{ pick from #gem where item.active }}"), "ruby 1 1");
    gives(&format!("{rules}table t {{ limit 1 {{ 25%: opal; ruby }} }}"), "ruby 3/4 3/4");
}

#[test]
fn limit_counts_drops_not_items() {
    gives("table t { limit 2 { a x 5; b x 0..1; c; c } }", "a 1 5, b 1/2 1/2, c 1/2 1/2");
    gives("private table u { limit 2 { a; a; a } }\ntable t { limit 2..3 { roll u; b; c } }", "a 1 2, b 1/2 1/2");
}

#[test]
fn a_let_and_an_argument_are_drawn_once_and_a_formula_each_time() {
    gives("table t { let n = 0..1; a x n * n }", "a 1/2 1/2");
    gives("formula coin = 0..1\ntable t { a x coin * coin }", "a 1/4 1/4");
    gives("formula square(n) = n * n\ntable t { a x square(0..1) }", "a 1/2 1/2");
    gives("table u(n) { a x n; a x n }\ntable t { roll u(0..1) }", "a 1/2 1");
    gives("table t { a if (1..4) in 2..3 }", "a 1/2 1/2");
}

#[test]
fn an_argument_keeps_the_value_that_the_state_had() {
    let rules = "state n: 0..3 = 1\ntable u(before) { set n = 3; a x before; b x n }\ntable t { let old = n; roll u(n); c x old }";
    gives_for(rules, &[("n=1", "a 1 1, b 1 3, c 1 1")]);
}

#[test]
fn a_parameter_or_a_let_hides_an_item() {
    gives("table u(a) { a }\ntable t { roll u(b); { let b = c; b x 2 }; b }", "b 1 2, c 1 2");
    gives(
        "formula prize = if chance(1/4) then a else b\ntable t { let won = prize; won; won }",
        "a 1/4 1/2, b 3/4 3/2",
    );
}

#[test]
fn words_that_are_not_keywords_are_names() {
    let rules = "input x: 1..3 = 2\ninput floor: 1..9 = 3\nformula max = 4\nformula chance = 1/2\nitem weight, from, `first`\n\
        table t { chance: weight x x; from x max(max, floor(floor / 2)); `first` if chance(chance) }";
    gives(rules, "first 1/2 1/2, from 1 4, weight 1/2 1");
}

#[test]
fn dice_have_their_distributions() {
    gives(
        "table t { a x binomial(2, 1/3); b x round_random(0.3); c x max(0, -1..1) }",
        "a 5/9 2/3, b 3/10 3/10, c 1/3 1/3",
    );
    gives("table t { a x 0..(0..1); (1..3) * 10%: b; c x binomial(2, 50%) + 1 }", "a 1/4 1/4, b 1/5 1/5, c 1 2");
}

#[test]
fn arithmetic_is_exact() {
    holds(
        "assert that 1/3 * 3 == 1 and 0.3% == 3/1000 and 0.1 + 0.2 == 0.3\n\
         assert that -2^2 == -4 and 2^3^2 == 512 and 0^0 == 1 and 7 - 2 - 1 == 4 and 8 / 4 / 2 == 1\n\
         assert that round(2.5) == 3 and round(-2.5) == -2 and floor(-0.5) == -1 and ceil(0.1) == 1\n\
         assert that mod(-1, 5) == 4 and mod(7/2, 2) == 3/2 and clamp(9, 1, 3) == 3 and min(3, 1, 2) == 1\n\
         assert that not 1 > 2 and (true or false and false) and 1/62 in 1/63..1/61\n\
         assert that match 7 { 1 or 2: 0, 3..6: 1, 7..: 2 } == 2",
    );
}

#[test]
fn a_failing_operation_matters_only_where_it_is_reached() {
    gives("formula share(n) = if n > 0 then 1/n else 0\ntable t { share(0): a; share(2): b }", "b 1/2 1/2");
    gives("table u(n) { if n > 0 { 1/n: a } }\ntable t { roll u(0); roll u(4) }", "a 1/4 1/4");
    let rules = "property size: 1..9\ntag #gem\nitem ruby #gem { size = 2 }\n";
    gives(&format!("{rules}table t {{ pick from items where item has #gem and item.size > 1 }}"), "ruby 1 1");
}

#[test]
fn kinds_of_number_follow_what_went_into_them() {
    gives("table t { 1 - 25%: a; min(1, 50% * 3): b; 1/4 + 25%: c }", "a 3/4 3/4, b 1 1, c 1/2 1/2");
    gives(
        "formula none = 0\ntable t { none + 5%: a; b x 4 * 150%; pick { floor(350%): c; 1: nothing } }",
        "a 1/20 1/20, b 1 6, c 3/4 3/4",
    );
    is_refused("table t { 1: a }", "not-a-chance");
    is_refused("table t { round(50%): a }", "not-a-chance");
    is_refused("input on: bool\ntable t { (if on then 5% else 2): a }", "mixed-numbers");
    is_refused("band z {\n| n | p |\n| 1 | 5% |\n| 2 | 7 |\n}\ntable t { z[1].p: a }", "mixed-numbers");
    is_refused("input n: 0..9\ntable t { a if n in 0..50% }", "mixed-numbers");
}

#[test]
fn a_bare_variant_takes_the_type_that_is_needed() {
    // The two enums order the shared names in opposite ways, and `a` is an item too.
    let enums = "enum Up { low, a, high }\nenum Down { high, a, low }\ninput up: Up = low\ninput down: Down = low\ninput on: bool = true\n";
    let both = "a if up < v; b if down < v";
    gives(&format!("{enums}table u(v) {{ {both} }}\ntable t {{ roll u(high) }}"), "a 1 1");
    gives(&format!("{enums}table t {{ let v = if on then high else a; {both} }}"), "a 1 1");
    gives(&format!("{enums}formula v = match on {{ true: high, false: low }}\ntable t {{ {both} }}"), "a 1 1");
    gives(&format!("{enums}table t {{ let v = a; v if v > up; b if Down.a < down }}"), "a 1 1, b 1 1");
    let band = "band z {\n| key | n | next |\n| low | 1 | a |\n| a or high | 2 | high |\n}\n";
    gives(
        &format!("{enums}{band}table t {{ a x z[up].n; b x z[down].n; c if z[up].next > up }}"),
        "a 1 1, b 1 1, c 1 1",
    );
    gives(&format!("{enums}formula high = 25%\ntable t {{ high: a if up != high }}"), "a 1/4 1/4");
}

#[test]
fn with_sees_the_values_so_far() {
    holds(
        "property q: 0..9 = 1\nproperty r: 0..99 = 0\nitem d { q = 2 }\n\
         table double(by) { q = item.q * by }\n\
         private table inner { a with { q = 3 }; d }\n\
         table t { roll inner with { roll double(2); r = if item == d then 50 else item.q + 1 } }\n\
         assert always a where item.q == 6 and item.r == 7 from t\n\
         assert always d where item.q == 4 and item.r == 50 from t\n\
         table u { a x 5 with { 25%: q = 2..3 } }\n\
         assert mean of a where item.q == 3 from u == 5/8\n\
         assert mean of a weight item.q from u == 55/8",
    );
}

#[test]
fn a_table_that_sets_state_can_be_rolled_with_properties() {
    let rules = "state n: 0..1 = 0\nstate m: 0..1 = 1\nproperty q: 0..9 = 0\nprivate table u { a; set n = 1 }\n";
    holds(&format!("{rules}table t {{ roll u with {{ q = m }} }}\nassert always a where item.q == m from t"));
    is_refused(&format!("{rules}table v(k) {{ roll u }}\ntable t {{ limit 1 {{ roll v(1) }} }}"), "misplaced-set");
}

#[test]
fn constants_may_use_formulas_and_bands() {
    let rules = "formula top = 2 * half\nformula half = z[1].n\nband z {\n| k | n |\n| 1 | 5 |\n}\n\
        input level: -top..top = top\nproperty size: 0..top = half\nitem d { id = top + 1, size = top }\n\
        table t { match level { top: d x d.size + d.id + a.size; else: a } }";
    gives(rules, "d 1 26");
}

#[test]
fn templates_that_double_are_refused_at_once() {
    let chain = |link: &dyn Fn(usize) -> String| (1..=60).map(link).collect::<String>();
    let formulas = chain(&|n| format!("formula f{n} = f{0} + f{0}\n", n - 1));
    is_refused(&format!("formula f0 = 0..1\n{formulas}table t {{ a x f60 }}"), "expansion-limit");
    holds(&format!("formula f0 = 1\n{formulas}assert that f60 == 2^60"));
    let tables = chain(&|n| format!("table t{n}(k) {{ roll t{0}(k); roll t{0}(k) }}\n", n - 1));
    is_refused(&format!("table t0(k) {{ a x k }}\n{tables}table t {{ roll t60(1) }}"), "too-many-steps");
}

#[test]
fn a_chain_that_is_too_long_is_one_mistake() {
    let chain = |link: &dyn Fn(usize) -> String| (1..=4500).map(link).collect::<String>();
    is_refused(
        &format!("table t0 {{ a }}\n{}", chain(&|n| format!("private table t{n} {{ roll t{} }}\n", n - 1))),
        "expansion-limit",
    );
    let formulas = chain(&|n| format!("formula f{n}(k) = f{}(k) + 1\n", n - 1));
    is_refused(&format!("formula f0(k) = k\n{formulas}table t {{ a x f4500(1..2) }}"), "expansion-limit");
}

#[test]
fn a_private_table_with_no_leaves_fits_wherever_it_is_rolled() {
    let rules = "property q: 0..9 = 5\nprivate table idle { 10% * item.q: nothing }\nprivate table empty { }\n";
    gives(&format!("{rules}table t {{ a with {{ roll idle; roll empty }}; roll empty }}"), "a 1 1");
}

#[test]
fn a_mistake_raises_no_others() {
    is_refused("enum E { p, q r }\ninput e: E\ntable t { a if e == r }", "syntax");
    is_refused("tag #k\nitem d #k { id = }\ntable t { pick from #k }\nassert obtainable #k", "syntax");
    is_refused("input n: 0..3\nrequire n > 0 and nn < 3\ntable t { 1/n: a }", "unknown-name");
    is_refused("tag #key\nitem d #kye\ntable t { pick from #key }\nassert always #key from t", "unknown-name");
    is_refused("property size: 0..9\nitem d { sise = 1 }\ntable t { d x d.size }", "unknown-name");
    is_refused("table t { pick { 50%: a; 30%: bb; 20%: c } }\nassert chance of b from t == 30%", "unknown-name");
    is_refused(
        "table t { 25%: a }\nassert chance of a from t == 50%\npatch table t { scale aa by 2 }",
        "patch-target-missing",
    );
}
