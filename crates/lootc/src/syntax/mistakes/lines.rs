//! Slips in the lines of a table.

use super::{Hint, Stuck, end_of, short, start_of};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::syntax::keywords::{self, Position};
use crate::syntax::layout::Entry;
use crate::syntax::node::Rule;
use crate::syntax::scan::Kind;
use crate::text::spelling::nearest;

/// These explain the whole line, wherever in it the grammar gave up.
pub(super) const EARLY_HINTS: &[Hint] = &[unfinished, declaration_in_block, misspelt_keyword];
pub(super) const HINTS: &[Hint] =
    &[misplaced_let, misplaced_else, second_colon, missing_colon, missing_x, wrong_drop, wrong_condition, inner_if];

/// A line that ends with an operator has swallowed the next one.
fn unfinished(stuck: &Stuck) -> Option<Diagnostic> {
    let scanned = stuck.reader.scanned;
    let next = scanned.outer_tokens(stuck.entry).skip(1).filter(|&index| scanned.tokens[index].starts_line).last()?;
    let sign = scanned.word(next - 1);
    let dangles = scanned.kind(next - 1) == Some(Kind::Operator) || matches!(sign, "and" | "or" | "not" | "where");
    let rest = Entry { tokens: next..stuck.entry.tokens.end, has_colon: stuck.entry.has_colon };
    (stuck.is_line() && dangles && stuck.reader.fits_as_line(&rest)).then(|| {
        Diagnostic::new(codes::SYNTAX, stuck.reader.token_span(next - 1), format!("a value is missing after `{sign}`"))
            .note(format!("a line that ends with `{sign}` goes on, so the next line was read as part of it"))
    })
}

fn declaration_in_block(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.is_line() && stuck.reader.scanned.starts_declaration(stuck.tokens[0])).then(|| {
        let title = format!("`{}` starts a declaration, which cannot be inside a table", stuck.word(0));
        stuck.error(0, title).help("move it out of the braces, or add the `}` that is missing above it")
    })
}

fn misspelt_keyword(stuck: &Stuck) -> Option<Diagnostic> {
    let action = stuck.action();
    let word = stuck.word(action);
    (stuck.is_line() && stuck.kind(action) == Some(Kind::Word) && stuck.at == action + 1).then_some(())?;
    let meant = match word {
        "elif" | "elseif" | "elsif" => "else if",
        "choose" | "one_of" | "oneof" => "pick",
        "switch" => "match",
        _ => nearest(word, keywords::at(&[Position::Statement]))?,
    };
    let fits = match meant {
        "roll" => stuck.kind(stuck.at) == Some(Kind::Word),
        "let" | "set" => stuck.find("=").is_some(),
        _ => stuck.find("{").or(stuck.find("from")).is_some(),
    };
    fits.then(|| stuck.respell(stuck.span(action), format!("no line starts with `{}`", short(word)), meant))
}

fn misplaced_let(stuck: &Stuck) -> Option<Diagnostic> {
    let has_odds = stuck.found() == "let" && stuck.at == stuck.action();
    let has_condition = stuck.word(0) == "let" && stuck.found() == "if" && stuck.wants(Rule::EOI);
    (stuck.is_line() && (has_odds || has_condition)).then(|| {
        stuck
            .error(stuck.at, "a `let` always happens, so it takes no odds and no trailing `if`")
            .help("write `let name = if condition then a else b`, or put it in a `{ … }` with the lines that use it")
    })
}

fn misplaced_else(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.is_line() && stuck.found() == "else").then_some(())?;
    Some(match stuck.word(stuck.at + 1) {
        ":" => stuck
            .respell(stuck.span(stuck.at), "`else:` belongs in a `match`", "rest")
            .note("`rest:` takes what is left in a `pick`; the last line of a `first` needs no word"),
        _ => stuck
            .error(stuck.at, "this `else` has no `if … { … }` before it")
            .help("write `if condition { … } else { … }`; a trailing `if` takes no `else`"),
    })
}

fn second_colon(stuck: &Stuck) -> Option<Diagnostic> {
    let first = stuck.action();
    (stuck.is_line() && first > 0 && stuck.at >= first).then_some(())?;
    let second = (first..stuck.tokens.len()).find(|&position| stuck.word(position) == ":")?;
    let inner = stuck.span(first).to(stuck.span(stuck.tokens.len()));
    if stuck.rule == Rule::line_arm_entry && stuck.at <= first + 1 {
        let mistake = stuck.error(second, "an arm of a `match` takes no odds of its own");
        return Some(mistake.fix("put the line in braces", inner, format!("{{ {} }}", stuck.source(inner))));
    }
    Some(
        stuck
            .error(second, "this line has a second `:`")
            .help("give each drop a line of its own, or put `;` between them"),
    )
}

fn missing_colon(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.rule == Rule::line_entry).then_some(())?;
    let starts_with_odds = stuck.kind(0) == Some(Kind::Number) || stuck.word(0) == "rest";
    let item = (1..stuck.tokens.len()).find(|&position| {
        matches!(stuck.kind(position), Some(Kind::Word | Kind::Keyword | Kind::OpenBrace))
            && stuck.kind(position - 1) != Some(Kind::Operator)
    });
    let span = stuck.span(0).to(stuck.span(item.unwrap_or(stuck.tokens.len()) - 1));
    starts_with_odds.then(|| match item.map(|item| stuck.word(item)) {
        Some("x") => Diagnostic::new(codes::SYNTAX, span, "the count comes after the item")
            .help(format!("write `gem x {}`", short(stuck.source(span)))),
        Some(item) if stuck.tokens.len() == 2 && stuck.kind(0) == Some(Kind::Number) => {
            let number = short(stuck.source(span));
            Diagnostic::new(codes::SYNTAX, span, "this number could be a count or a weight")
                .help(format!("a count is written `{item} x {number}`, and a weight in a `pick` `{number}: {item}`"))
        }
        Some(_) => {
            Diagnostic::new(codes::SYNTAX, span, "a `:` is missing after these odds").fix("add it", end_of(span), ":")
        }
        None => Diagnostic::new(codes::SYNTAX, span, "these odds are not the odds of anything")
            .help(format!("say what drops: `{}: gem`", short(stuck.source(span)))),
    })
}

fn missing_x(stuck: &Stuck) -> Option<Diagnostic> {
    let (found, span) = (stuck.found(), stuck.span(stuck.at));
    if stuck.is_line() && stuck.wants(Rule::EOI) && !stuck.wants(Rule::times) && matches!(found, "x" | "×") {
        let mistake = stuck.error(stuck.at, "a count cannot stand here");
        return Some(
            mistake.help("only an item has a count, straight after it; for anything else, write `repeat N { … }`"),
        );
    }
    (stuck.is_line() && stuck.wants(Rule::times)).then_some(())?;
    match stuck.kind(stuck.at)? {
        Kind::Number if stuck.find("%").is_some_and(|percent| percent > stuck.at) => {
            Some(stuck.error(stuck.at, "the chance comes before the item").help("write it as `25%: gem`"))
        }
        Kind::Number => {
            Some(stuck.error(stuck.at, "a count needs an `x` before it").fix("add it", start_of(span), "x "))
        }
        _ if found == "*" || found.trim_end_matches(|found: char| found.is_ascii_digit()) == "X" => {
            Some(stuck.respell(span, "a count is written with a small `x`", &format!("x{}", &found[1..])))
        }
        _ => None,
    }
}

fn wrong_drop(stuck: &Stuck) -> Option<Diagnostic> {
    let (found, starts_action) = (stuck.found(), stuck.at == stuck.action());
    let (title, help) = match stuck.kind(stuck.at).filter(|_| stuck.is_line())? {
        Kind::Number if starts_action && stuck.at == 2 && stuck.kind(0) == Some(Kind::Word) && stuck.word(3) == "%" => {
            ("the chance comes before the item", format!("write `{found}%: {}`", stuck.word(0)))
        }
        _ if starts_action && found.starts_with('#') => {
            ("a tag cannot drop by itself", "for one of its items, write `pick from #tag`".into())
        }
        _ if matches!(found, "and" | "or") && stuck.wants(Rule::times) => {
            ("a line drops one item", "for both, write `{ gem; coin }`; for one of them, `pick { gem; coin }`".into())
        }
        _ => return None,
    };
    Some(stuck.error(stuck.at, title).help(help))
}

fn wrong_condition(stuck: &Stuck) -> Option<Diagnostic> {
    let (found, span) = (stuck.found(), stuck.span(stuck.at));
    match found {
        "when" | "where" | "unless" if stuck.wants(Rule::kw_if) && stuck.wants(Rule::EOI) => {
            let meant = if found == "unless" { "if not" } else { "if" };
            Some(stuck.respell(span, "a line's condition starts with `if`", meant))
        }
        "if" if stuck.wants(Rule::kw_when) => {
            Some(stuck.respell(span, "an assertion's condition starts with `when`", "when"))
        }
        _ if stuck.is_line() && stuck.word(0) == "if" && stuck.find("{").is_none() => {
            let mistake = stuck.error(stuck.at, "a line that starts with `if` needs braces");
            Some(mistake.help("write `if condition { gem }`, or `gem if condition`"))
        }
        _ => None,
    }
}

fn inner_if(stuck: &Stuck) -> Option<Diagnostic> {
    let follows_operator = stuck.kind(stuck.before()) == Some(Kind::Operator);
    (stuck.found() == "if" && follows_operator && stuck.find("then").is_some()).then(|| {
        stuck
            .error(stuck.at, "an `if` inside arithmetic needs parentheses")
            .help("write `1 + (if condition then a else b)`")
    })
}
