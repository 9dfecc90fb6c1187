//! `try`, `distinct`, sets, parts and containers.

use super::{accept, drops, expect, table};

const OWNED: &str = "||| state owned: set of #gem";

#[test]
fn try_is_followed() {
    accept(&[
        "try { ruby if n == 0 } else { 1 / n: opal }",
        "try 3 { limit n { ruby } } else { opal }",
        "set dry = 0; try 5 { 50%: ruby; set dry = dry + 1 }; dry / 5: opal",
        "distinct { 50%: ruby; try { ruby } else { rock } }",
    ]);
    expect(&[
        ("try { 50%: ruby if n == 0 } else { 1 / n: opal }", &["division-by-zero"]),
        ("set dry = 0; try 6 { 50%: ruby; set dry = dry + 1 }; dry / 5: opal", &["chance-range"]),
        ("try n / 2 { 50%: ruby }", &["fractional-number"]),
        ("try { ruby } else { opal }", &["try-never-fails"]),
        ("limit 0 { try 2 { pick { ruby; opal } } }", &["try-never-fails"]),
        ("roll u(0); roll u(1) ||| table u(k) { try { ruby x k } else { opal } }", &[]),
    ]);
}

#[test]
fn distinct_opens_the_way_to_later_lines() {
    let sure = "private table sure { first { ruby if n == 0; 1 / n: opal } }";
    accept(&[
        &format!("distinct {{ roll sure }} ||| {sure}"),
        "distinct { 50%: ruby; first { ruby; opal } }",
        "distinct { 50%: ruby; pick { 100%: ruby; rest: opal } }",
        "distinct { 50%: ruby; try { pick { 50%: ruby; 50%: opal } } else { rock } }",
        "distinct { pick 2 from #gem; pick 3 { rock; nothing } }",
    ]);
    expect(&[
        (&format!("distinct {{ 50%: ruby; roll sure }} ||| {sure}"), &["division-by-zero"]),
        ("distinct { ruby; 50%: ruby }", &["unreachable"]),
        ("distinct { pick 3 from #gem }", &["distinct-runs-out"]),
        (
            "distinct #gem { repeat 3 { roll gems }; rock } ||| private table gems { pick from #gem }",
            &["distinct-runs-out"],
        ),
        ("distinct #gem { pick 4 { ruby; rock } }", &[]),
        ("pick 2 distinct { roll gems } ||| private table gems { pick from #gem }", &["distinct-runs-out"]),
    ]);
}

#[test]
fn a_set_is_followed_member_by_member() {
    accept(&[
        &format!("size(owned) / 2: ruby {OWNED}"),
        &format!("distinct in owned {{ ruby }}; 1 / size(owned): rock {OWNED}"),
        &format!("if size(owned) < 2 {{ pick from #gem where not (item in owned) }} {OWNED}"),
        &format!("set owned = nothing; rock x 0 - size(owned) + 1 {OWNED}"),
    ]);
    expect(&[
        (&format!("1 / size(owned): ruby {OWNED}"), &["division-by-zero"]),
        (&format!("pick from #gem where not (item in owned) {OWNED}"), &["empty-pick"]),
        (&format!("distinct in owned {{ ruby }}; opal if not (ruby in owned) {OWNED}"), &["unreachable"]),
    ]);
}

#[test]
fn a_large_collection_is_proved() {
    let cards: String = (0..300).map(|n| format!("item card{n} #card\n")).collect();
    let more = format!("||| tag #card; state album: set of #card\n{cards}");
    accept(&[
        &format!("repeat 10 {{ try {{ distinct in album {{ pick from #card }} }} else {{ rock }} }} {more}"),
        &format!("if size(album) < 300 {{ pick from #card where not (item in album) }} {more}"),
        &format!("let it = pick from #card; if it in album {{ rock }} else {{ distinct in album {{ it }} }} {more}"),
        &format!("distinct in album {{ pick 5 from #card }}; size(album) / 300: rock {more}"),
    ]);
    expect(&[(&format!("pick from #card where not (item in album) {more}"), &["empty-pick"])]);
}

#[test]
fn an_item_that_is_drawn_is_one_that_passes() {
    accept(&["let it = pick from #gem where item.grade <= n + 1; rock x n + 1 - it.grade"]);
    expect(&[
        ("let it = pick from #gem where item.grade <= n; it", &["empty-pick"]),
        ("let it = pick from #gem weight luck + 4; it", &["empty-pick", "negative-number"]),
    ]);
    assert_eq!(drops(&table("let it = pick from #gem where item.grade < 2 + n / 10; it"), "t"), ["ruby"]);
}

#[test]
fn parts_are_proved_and_listed() {
    accept(&[
        "rock with { 50%: ruby with { grade = item.grade + 4 }; shiny = item holds #gem }",
        "rock with { ruby with { grade = 2..3 }; shiny = item holds (#gem where 6 / item.grade > 2) }",
        "opal with { ruby with { grade = 0 }; grade = 3 / item.grade }",
    ]);
    expect(&[
        ("rock with { opal with { grade = item.grade + 4 } }", &["outside-type"]),
        ("rock with { ruby; if item holds opal { shiny = true } }", &["unreachable"]),
        ("rock with { repeat 2 { if item holds ruby { grade = 6 }; ruby } }", &["cannot-prove"]),
    ]);
    assert_eq!(drops(&table("rock with { ruby }; limit 0 { rock with { opal } }"), "t"), ["rock", "ruby"]);
}

#[test]
fn a_container_should_drop() {
    let chest = "||| item chest opens inside; table inside { ruby }";
    expect(&[(&format!("chest {chest}"), &[]), (&format!("rock {chest}"), &["container-never-drops"])]);
}

#[test]
fn chances_that_are_rounded_shares_of_one_pick_are_warned_of() {
    expect(&[
        ("33.3%: ruby; 33.3%: opal; 33.3%: rock", &["adds-up-to-100"]),
        ("33%: ruby; 33%: opal; 33%: rock", &["adds-up-to-100"]),
        ("66.67%: ruby; 16.67%: opal; 16.67%: rock", &["adds-up-to-100"]),
        ("50%: ruby; 30%: opal; 19%: rock", &[]),
        ("33.3%: ruby; 33.3%: opal; 33.1%: rock", &[]),
        ("99.99%: ruby", &[]),
    ]);
}
