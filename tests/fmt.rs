//! `lootc fmt`, and the promises of the formatter.

use lootc::internals::FileId;
use lootc::internals::{Goal, analyse};
use lootc::internals::{Role, outline};
use lootc::{Config, Sources};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use crate::support::{Scratch, lootc};

const EVERY_CONSTRUCT: &str = include_str!("fixtures/every_construct.loot");
const FILE: FileId = FileId(0);

#[track_caller]
fn formatted(text: &str) -> String {
    lootc::internals::format(FILE, text).unwrap_or_else(|mistakes| panic!("{text}\n{mistakes:#?}"))
}

fn compiled(text: &str) -> Vec<u8> {
    let analysis = analyse(&Sources::single("rules.loot", text), &Config::default(), Goal::Table);
    analysis.bytes.clone().unwrap_or_else(|| panic!("{text}\n{}", analysis.messages()))
}

fn comments(text: &str) -> Vec<&str> {
    text.lines().filter_map(|line| Some(line[line.find("//")?..].trim_end())).collect()
}

/// The fixture with other spacing and pasted spellings and, if `breaks`, more line ends and comments.
fn scrambled(rng: &mut Pcg64, breaks: bool) -> String {
    let mut words: Vec<_> =
        outline(FILE, EVERY_CONSTRUCT).phrases.into_iter().flat_map(|phrase| phrase.words).collect();
    words.retain(|word| word.role != Role::Braces);
    words.sort_by_key(|word| word.span);
    let (mut text, mut done) = (String::new(), 0);
    for word in words {
        let (gap, written) = (&EVERY_CONSTRUCT[done..word.span.start as usize], &EVERY_CONSTRUCT[word.span.range()]);
        let is_row = text.rsplit('\n').next().is_some_and(|line| line.contains('|')) || written == "|";
        text += gap;
        text += ["", "", " ", "\t ", "\u{A0}"].choose(rng).unwrap();
        let in_parentheses = text.matches('(').count() > text.matches(')').count();
        let follows_sign = text.trim_end().ends_with(['+', '*', '=', '{', ';']) && !gap.contains("//");
        let picks_up = ["then", "with", "when", "and", "or"].contains(&written);
        if breaks && !is_row && (in_parentheses || follows_sign || picks_up) && rng.random_ratio(1, 5) {
            let note = format!(" // note {}\n", word.span.start);
            text += ["\n", "\n\n\n", &note, &format!("\n{note}")].choose(rng).unwrap();
        }
        text += &match word.role {
            _ if rng.random() => written.to_owned(),
            Role::Times => "×".to_owned(),
            Role::Number if written.ends_with('%') && !in_parentheses => written.replace('.', ",").replace('%', " %"),
            Role::Label => format!("“{}”", &written[1..written.len() - 1]),
            Role::Dots => "–".to_owned(),
            _ => written.to_owned(),
        };
        done = word.span.end as usize;
    }
    text + &EVERY_CONSTRUCT[done..]
}

#[test]
fn spacing_and_spelling_make_no_difference() {
    let mut rng = Pcg64::seed_from_u64(8);
    assert_eq!(formatted(EVERY_CONSTRUCT), EVERY_CONSTRUCT);
    for _ in 0..20 {
        assert_eq!(formatted(&scrambled(&mut rng, false)), EVERY_CONSTRUCT);
    }
}

#[test]
fn it_keeps_comments_and_settles_in_one_pass() {
    let mut rng = Pcg64::seed_from_u64(9);
    for _ in 0..40 {
        let text = scrambled(&mut rng, true);
        let once = formatted(&text);
        assert_eq!(comments(&once), comments(&text));
        assert_eq!(formatted(&once), once);
    }
}

#[test]
fn it_never_changes_the_compiled_bytes() {
    let mut rng = Pcg64::seed_from_u64(10);
    let bytes = compiled(EVERY_CONSTRUCT);
    for _ in 0..6 {
        let text = scrambled(&mut rng, true);
        assert!(compiled(&text) == bytes && compiled(&formatted(&text)) == bytes, "{text}");
    }
}

/// Most slips are syntax errors. Those that are not make text that no person would write.
#[test]
fn its_promises_hold_for_whatever_still_parses() {
    let mut rng = Pcg64::seed_from_u64(11);
    let paragraphs: Vec<&str> = EVERY_CONSTRUCT.split("\n\n").collect();
    let scraps = ["", "", " ", "\n", "\n      ", ";", ",", "// note\n", "\n// note\n", "{}", "-"];
    let mut parsed = 0;
    for _ in 0..1_500 {
        let mut text = paragraphs.choose(&mut rng).unwrap().to_string();
        let at = text.floor_char_boundary(rng.random_range(0..=text.len()));
        text.replace_range(at..text.floor_char_boundary(at + rng.random_range(0..3)), scraps.choose(&mut rng).unwrap());
        if let Ok(once) = lootc::internals::format(FILE, &text) {
            parsed += 1;
            assert_eq!(comments(&once), comments(&text), "{text}");
            assert_eq!(formatted(&once), once, "{text}");
        }
    }
    assert!(parsed > 300);
}

#[test]
fn odd_layouts_become_the_standard_one() {
    for (text, tidy) in [
        ("", ""),
        ("\n\n// only\n\n", "// only\n"),
        ("item a,b,;tag #c", "item a, b\ntag #c\n"),
        ("table t\n{\n\n a x3,b\n\n\n c;\n\n}", "table t {\n  a x 3\n  b\n\n  c\n}\n"),
        ("table t {\n}", "table t {}\n"),
        ("table t {\nif a {b}\nelse {c,d}}", "table t {\n  if a { b } else { c; d }\n}\n"),
        ("formula f = max(\n1,\n- 2,\n)", "formula f = max(\n  1,\n  -2,\n)\n"),
        ("band b {|等级|c|;|-|-|;|50+|1|}", "band b {\n  | 等级 | c |\n  |------|---|\n  | 50.. | 1 |\n}\n"),
        ("table t {\r\na\r\n}", "table t {\r\n  a\r\n}\r\n"),
    ] {
        assert_eq!(formatted(text), tidy);
    }
}

#[test]
fn a_comma_that_is_warned_of_stays_until_the_designer_decides() {
    let warnings = |body: &str| {
        let text = format!("item a, b\nproperty p: 0..9 = 0\nproperty q: 0..9 = 0\n{body}");
        let analysis = analyse(&Sources::single("rules.loot", text), &Config::default(), Goal::Table);
        assert!(analysis.bytes.is_some(), "{}", analysis.messages());
        analysis.messages().matches("[chance-ends-at-comma]").count()
    };
    for (body, tidy, expected) in [
        ("{2%:a,b}", "{ 2%: a, b }", 1),
        ("{2%:a ,\u{A0}b,a}", "{ 2%: a, b; a }", 1),
        ("{\n2%:a,b,a\n25%:b}", "{\n  2%: a, b\n  a\n  25%: b\n}", 1),
        ("{2%:a,pick{3:a,1:b}}", "{ 2%: a, pick { 3: a; 1: b } }", 1),
        ("{2%:a with{5%:p=1,q=2},b}", "{ 2%: a with { 5%: p = 1, q = 2 }, b }", 2),
        ("{2%:{a,b},b}", "{ 2%: { a; b }; b }", 0),
        ("{first{2%:a,b}}", "{ first { 2%: a; b } }", 0),
        ("{2%:a,5%:b}", "{ 2%: a; 5%: b }", 0),
    ] {
        let (text, tidy) = (format!("table t {body}"), format!("table t {tidy}\n"));
        assert_eq!([formatted(&text), formatted(&tidy)], [tidy.as_str(); 2]);
        assert_eq!([warnings(&text), warnings(&tidy)], [expected; 2], "{text}");
    }
}

#[test]
fn check_names_untidy_files_and_changes_nothing() {
    let scratch = Scratch::with(&[("loot/a.loot", "item   gem"), ("loot/b.loot", "item ore\n")]);
    assert!(!scratch.lootc("fmt loot --check").exits(1).prints("a.loot").stdout.contains("b.loot"));
    assert_eq!(scratch.text("loot/a.loot"), "item   gem");
    scratch.lootc("fmt loot").succeeds().says("1 file changed");
    assert_eq!(scratch.text("loot/a.loot"), "item gem\n");
    scratch.lootc("fmt loot --check").succeeds();
}

#[test]
fn a_file_with_syntax_errors_is_left_alone() {
    let scratch = Scratch::with(&[("a.loot", "table   t { 25% gem }"), ("c.loot", "item   ore")]);
    scratch.write("b.loot", b"item   po\xE7\xE3o");
    scratch.lootc("fmt .").exits(1).says("a `:` is missing").says("not saved as UTF-8").says("left 2 files alone");
    assert_eq!(scratch.text("a.loot"), "table   t { 25% gem }");
    assert_eq!(scratch.bytes("b.loot"), b"item   po\xE7\xE3o");
    assert_eq!(scratch.text("c.loot"), "item ore\n");
}

#[test]
fn a_file_keeps_its_encoding() {
    let scratch = Scratch::with(&[]);
    scratch.write("a.loot", b"\xFF\xFEt\0a\0g\0 \0 \0#\0a\0");
    scratch.lootc("fmt a.loot").succeeds();
    assert_eq!(scratch.bytes("a.loot"), b"\xFF\xFEt\0a\0g\0 \0#\0a\0\n\0");
}

#[test]
fn the_example_rules_are_formatted() {
    lootc("fmt rules --check").succeeds();
}
