use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::ast::{DeclarationKind, Expr, ExprKind};
use super::*;
use crate::limits::{FILE_BYTES, NESTING};

const FILE: FileId = FileId(0);

fn mistakes(text: &str) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    parse(FILE, text, &mut found);
    found
}

fn codes_of(text: &str) -> Vec<&'static str> {
    mistakes(text).iter().map(|mistake| mistake.code.name).collect()
}

/// The declarations, printed without their places.
#[track_caller]
fn tree(text: &str) -> String {
    let mut found = Vec::new();
    let printed = format!("{:?}", parse(FILE, text, &mut found).declarations);
    assert!(found.is_empty(), "{text:?}: {found:#?}");
    printed.split("Span {").map(|part| part.split_once('}').map_or(part, |(_, after)| after)).collect()
}

#[track_caller]
fn same_lines(written: &str, plain: &str) {
    assert_eq!(tree(&format!("table t {{\n{written}\n}}")), tree(&format!("table t {{ {plain} }}")), "{written:?}");
}

fn grouping(value: &Expr) -> String {
    match &*value.kind {
        ExprKind::Number { value, .. } => value.to_string(),
        ExprKind::Name(name) => name.text.to_string(),
        ExprKind::Parenthesised(inner) => grouping(inner),
        ExprKind::Negate(inner) => format!("(- {})", grouping(inner)),
        ExprKind::Not(inner) => format!("(not {})", grouping(inner)),
        ExprKind::Binary { left, right, .. } => format!("({} {})", grouping(left), grouping(right)),
        ExprKind::Range { least, most } => format!("[{} {}]", grouping(least), grouping(most)),
        ExprKind::In { value, least, most } => {
            format!("({} in {} {})", grouping(value), grouping(least), grouping(most))
        }
        ExprKind::If { condition, then, otherwise } => {
            format!("({} ? {} : {})", grouping(condition), grouping(then), grouping(otherwise))
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn operators_group_from_loosest_to_tightest() {
    for (text, grouped) in [
        ("a - b - c", "((a b) c)"),
        ("a + b * c / d", "(a ((b c) d))"),
        ("a ^ b ^ c", "(a (b c))"),
        ("-a ^ 2 * b", "((- (a 2)) b)"),
        ("a or b and not c == d", "(a (b (not (c d))))"),
        ("not a and b", "((not a) b)"),
        ("-1..1", "[(- 1) 1]"),
        ("a in 1/63..1/61 and b", "((a in (1 63) (1 61)) b)"),
        ("if a then 1 else if b then 2 else 3 + 4", "(a ? 1 : (b ? 2 : (3 4)))"),
        ("if a then if b then 1 else 2 else 3", "(a ? (b ? 1 : 2) : 3)"),
        ("0.3%", "3/1000"),
        ("1,125 %", "9/800"),
        ("1.1250", "9/8"),
        ("0.125", "1/8"),
        ("1_000_000", "1000000"),
        ("100000000000000000000", "100000000000000000000"),
    ] {
        assert_eq!(grouping(&parse_expression(FILE, text, &mut Vec::new()).expect(text)), grouped);
    }
}

#[test]
fn pasted_text_reads_as_clean_text() {
    same_lines("8\u{A0}%:\u{A0}gem\u{202F}x3", "8%: gem x 3");
    same_lines("0,3%: gem ×4–14\r\nore×2", "0.3%: gem x 4..14; ore x 2");
    same_lines("gem x 4 – 14\u{200B}", "gem x 4..14");
    same_lines("gem x3..5, ore x(2)", "gem x 3..5; ore x (2)");
    same_lines("poc\u{327}a\u{303}o x a − 1", "`poção` x a - 1");
    assert_eq!(tree("item a “A”; item b „B“; item c \"C”"), tree("item a \"A\"; item b \"B\"; item c \"C\""));
    assert_eq!(tree("band b {\n a | c\n :-- | --:\n 50+ | 0,5%\n}"), tree("band b { | a | c |; | 50.. | 0.5% | }"));
}

#[test]
fn every_encoding_gives_the_same_text() {
    let text = "item poção \"🗡\"\r\n";
    assert_eq!(decode(FILE, b"\xFF\xFEa\0\xE7\0").0, "aç");
    for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Little, Encoding::Utf16Big] {
        assert_eq!(decode(FILE, &encoding.encode(text)), (text.to_owned(), None));
    }
    assert_eq!(decode(FILE, b"a\rb\r\n").0, "a\nb\r\n");
    for unreadable in [&b"i\0t\0e\0m\0"[..], b"\xFF\xFEa\0b", b"\xFF\xFE\0\xD8", b"po\xE7", &vec![b' '; FILE_BYTES + 1]]
    {
        assert!(decode(FILE, unreadable).1.is_some());
    }
}

#[test]
fn a_line_goes_on_only_where_it_cannot_end() {
    same_lines("gem x max(\n1, // one\n2\n) +\n3", "gem x max(1, 2) + 3");
    same_lines("let a = if b\nthen 1\nelse 2\n{ gem }", "let a = if b then 1 else 2; { gem }");
    same_lines("pick from #a\nwhere b and\nc\nwith { d = 1 }", "pick from #a where b and c with { d = 1 }");
    same_lines("if a\n{ gem }\nelse\n{ ore }", "if a { gem } else { ore }");
    same_lines("match a {\n1: if b { gem }\nelse: ore\n}", "match a { 1: if b { gem }; else: ore }");
    same_lines("gem\n{ ore }\n5%:\n  bone", "gem; { ore }; 5%: bone");
    same_lines("roll chests/first\n{ ore },", "roll `chests/first`; { ore }");
    assert_eq!(
        tree("item a,\n b,\ntable t\n{}\nassert that c\nwhen d"),
        tree("item a, b; table t {}; assert that c when d")
    );
}

#[test]
fn every_word_but_a_keyword_is_a_name_anywhere() {
    let uses = "enum @ { @ }; rarity { @ weight @ }; tag #@; item @ #@ { @ = @ }; item @, @; input @: @ = @; require @
        formula @(@) = @(@) + @[@].@; band @ { | @ | @ |; | @ | @ | }; private table @(@) {
        @; @ x @ if @; 1%: @ x3; @ * 2: @; @ - 1: @; @(1): @; weight @: @; @ = @; let @ = @; set @ = @; roll @(@)
        pick @ { @ }; pick @ from @ where @ weight @ x @; pick from @; pick from @ x @; match @ { @: @ } }
        assert mean of @ where @ weight @ from @ == @ when @; assert obtainable @; assert that @
        patch table @ { scale @ by @; remove @; add beside @ { @ }; replace roll @ {} }
        item @ #@ opens @; state @: set of @ where @; formula @(state @, @) = @(#@) and @ in @ and @ holds @ and @ holds (@ where @)
        table @(state @) { try @ { @ } else { @ }; distinct #@ by @ { @ }; distinct in @ { @ }; set @ = nothing
        let @ = pick from @ weight @ }; assert max rolls for @, @ x @, each #@ x @ from @ == @; patch table #@ { remove #@ }";
    for word in keywords::all().chain(["x3", "bool", "iffy"]).filter(|word| !keywords::is_reserved(word)) {
        assert_eq!(tree(&uses.replace('@', word)), tree(&uses.replace('@', &format!("`{word}`"))), "{word}");
    }
    for keyword in keywords::all().filter(|word| keywords::is_reserved(word)) {
        assert_eq!(codes_of(&format!("input {keyword}: bool")).len(), 1, "{keyword}");
    }
}

#[test]
fn quoted_names_and_labels_read_back() {
    for (name, quoted) in [("gem", "gem"), ("poção", "poção"), ("first", "`first`"), ("a:b", "`a:b`"), ("1st", "`1st`")]
    {
        assert_eq!(quote_name(name), quoted);
    }
    for name in ["a/b", "item/1st", "a/", "/a", "a//b", "if", "a b", "x"] {
        let label = "say \"hi\" \\ “there” //";
        let text = format!("table {} {} {} {{}}", quote_table_name(name), quote_label(label), quote_tag(name));
        let file = parse(FILE, &text, &mut Vec::new());
        let DeclarationKind::Table(table) = &file.declarations[0].kind else { panic!("{text}") };
        assert_eq!([&*table.name.text, &*table.tags[0].text, &table.label.as_ref().unwrap().text], [name, name, label]);
    }
}

#[test]
fn only_the_slashes_straight_above_document() {
    let text = "/// Lost\n\n/// One\n// aside\n/// Two\r\nitem a /// trailing\nitem b\n//// rule\nitem c";
    let docs: Vec<_> = parse(FILE, text, &mut Vec::new()).declarations.into_iter().map(|found| found.doc).collect();
    assert_eq!(docs, [Some("One\nTwo".to_owned()), None, None]);
}

#[test]
fn spans_index_the_text_as_written() {
    let text = "table é {\u{A0}gem with { a = 1 } if “x” }\ntable b { pick { c } if d.e > 1 // f\n}";
    assert_eq!(&text[mistakes(text)[0].primary.span.range()], "“x”");
    let DeclarationKind::Table(table) = &parse(FILE, text, &mut Vec::new()).declarations[1].kind else { panic!() };
    let line = &table.body.lines[0];
    let spans = [line.span, line.action_span, line.condition.as_ref().unwrap().span];
    assert_eq!(spans.map(|span| &text[span.range()]), ["pick { c } if d.e > 1", "pick { c }", "d.e > 1"]);
}

#[test]
fn each_limit_is_exact_and_reported_once() {
    type Build = fn(usize) -> String;
    let cases: [(usize, Build); 10] = [
        (NESTING, |n| format!("table t {}{}", "{".repeat(n), "}".repeat(n))),
        (NESTING, |n| format!("require {}1{}", "f(".repeat(n), ")".repeat(n))),
        (NESTING, |n| format!("require {}1{}", "if a then ".repeat(n), " else 1".repeat(n))),
        (limits::CHAIN, |n| format!("require 1{}", "+1".repeat(n))),
        (limits::CHAIN, |n| format!("require {}a", "not ".repeat(n))),
        (limits::CHAIN, |n| format!("require a{}", ".b".repeat(n))),
        (limits::CHAIN, |n| format!("require {}1", "if a then 1 else ".repeat(n))),
        (limits::CHAIN, |n| format!("table t {{ {}{{}} }}", "if a {} else ".repeat(n))),
        (limits::DIGITS, |n| format!("require {}", "7".repeat(n))),
        (limits::NAME_BYTES, |n| format!("item {}", "a".repeat(n))),
    ];
    for (limit, build) in cases {
        assert_eq!(codes_of(&build(limit)), [""; 0], "{}", build(2));
        assert_eq!(codes_of(&build(limit + 1)), ["text-limit"], "{}", build(2));
        assert_eq!(codes_of(&build(5_000)), ["text-limit"], "{}", build(2));
    }
    assert_eq!(codes_of(&format!("require {}", "(".repeat(50_000))), ["unclosed"]);
    assert_eq!(codes_of(&"# note\n".repeat(5_000)).len(), limits::MISTAKES + 1);
}

#[test]
fn rules_that_cannot_be_read_whole_cause_no_other_mistake() {
    let titles = |others: &[Vec<u8>]| {
        let mut sources = crate::Sources::single("a.loot", "table t { gem }");
        others.iter().for_each(|bytes| _ = sources.add("b.loot", bytes.clone()));
        let analysis = crate::pipeline::analyse(&sources, &crate::Config::default(), crate::pipeline::Goal::Proofs);
        analysis.diagnostics.into_iter().map(|mistake| mistake.title).collect::<Vec<_>>()
    };
    assert_eq!(titles(&[b"item gem // \xE7".to_vec()]), ["this file is not saved as UTF-8"]);
    assert_eq!(titles(&vec![vec![0; FILE_BYTES]; 4]), ["the files are together larger than the limit of 64 MiB"]);
}

/// Whatever is cut, doubled or dropped in, there is no panic, and every message has a real place.
#[test]
fn damaged_text_is_reported_in_place() {
    let whole = include_str!("../../../../tests/fixtures/every_construct.loot");
    let scraps =
        ["{", "}", "(", ")", "\"", "`", "\n", ",", ":", "|", "–", "é", "#", " if ", " else ", ".", "'", "-", "\0"];
    let mut rng = Pcg64::seed_from_u64(1);
    assert_eq!(codes_of(whole), [""; 0]);
    for _ in 0..1_500 {
        let paragraphs: Vec<&str> = whole.split("\n\n").collect();
        let mut text = paragraphs.choose(&mut rng).unwrap().to_string();
        for _ in 0..rng.random_range(1..4) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + rng.random_range(0..8));
            text.replace_range(start..end, if rng.random() { scraps.choose(&mut rng).unwrap() } else { "" });
        }
        for mistake in mistakes(&text) {
            let mut spans = mistake.fixes.iter().map(|fix| fix.span).chain([mistake.primary.span]);
            assert!(spans.all(|span| text.get(span.range()).is_some()), "{text}\n{mistake:?}");
            assert!(!format!("{mistake:?}").contains("kw_"), "{mistake:?}");
        }
    }
}
