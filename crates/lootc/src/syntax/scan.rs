//! Text to coarse tokens: enough to tell where entries and blocks start and end.

use std::ops::Range;

use super::brackets;
use super::keywords::is_reserved;
use super::report::Report;
use crate::diagnostic::codes;
use crate::source::Span;

const OPENING_QUOTES: [char; 4] = ['"', '“', '”', '„'];
const CLOSING_QUOTES: [char; 3] = ['"', '”', '“'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, with or without backticks, or a word such as `table` that is only special in its place.
    Word,
    Keyword,
    Tag,
    /// Digits, and any letters stuck to them.
    Number,
    Text,
    Operator,
    OpenBrace,
    /// Of no length where the text lacks it.
    CloseBrace,
    /// A `}` that closes nothing.
    StrayBrace,
    /// `(` or `[`.
    Open,
    Close,
    Comma,
    Semicolon,
    Colon,
    Pipe,
    Other,
    /// Already reported. It spoils its entry.
    Bad,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub starts_line: bool,
    pub start: u32,
    pub end: u32,
    /// For an opening bracket, the index of the closing one. 0 if there is none.
    pub partner: u32,
}

impl Token {
    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) struct Scanned<'t> {
    pub text: &'t str,
    /// As long as `text`, with spaces between tokens and filler between quotes.
    pub masked: String,
    pub tokens: Vec<Token>,
    pub comments: Vec<Span>,
}

impl<'t> Scanned<'t> {
    /// The text of a token, or nothing past the last.
    pub(super) fn word(&self, index: usize) -> &'t str {
        self.tokens.get(index).map_or("", |token| &self.text[token.range()])
    }

    pub(super) fn kind(&self, index: usize) -> Option<Kind> {
        self.tokens.get(index).map(|token| token.kind)
    }

    /// The width of the space before a token that starts its line.
    pub(super) fn indent(&self, index: usize) -> usize {
        let before = self.text[..self.tokens[index].start as usize].chars().rev();
        before.take_while(|&found| is_space(found)).map(|found| if found == '\t' { 4 } else { 1 }).sum()
    }
}

pub(super) fn starts_word(character: char) -> bool {
    character.is_ascii_alphabetic() || character == '_' || !character.is_ascii() && pest::unicode::XID_START(character)
}

pub(crate) fn continues_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii() && pest::unicode::XID_CONTINUE(character)
}

pub(crate) fn is_line_end(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{B}' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// With the invisible characters that pasting leaves behind.
pub(super) fn is_space(character: char) -> bool {
    !is_line_end(character)
        && (character.is_whitespace()
            || matches!(character, '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2060}' | '\u{FEFF}'))
}

/// Whether a comma, on one line, is all that stands between two entries.
pub(crate) fn is_lone_comma(gap: &str) -> bool {
    gap.trim_matches(is_space) == ","
}

/// What neither a name nor a label may hold.
pub(super) fn is_refused(character: char) -> bool {
    character.is_control() || is_line_end(character)
}

pub(super) fn scan<'t>(text: &'t str, report: &mut Report) -> Scanned<'t> {
    let out = Scanned { text, masked: String::with_capacity(text.len()), tokens: Vec::new(), comments: Vec::new() };
    let mut scanner = Scanner { out, report, starts_line: true };
    while let Some(next) = scanner.rest().chars().next().filter(|_| !scanner.report.is_full()) {
        scanner.step(next);
    }
    let mut scanned = scanner.out;
    brackets::pair(&mut scanned, report);
    scanned
}

struct Scanner<'t, 'r> {
    out: Scanned<'t>,
    report: &'r mut Report,
    starts_line: bool,
}

impl<'t> Scanner<'t, '_> {
    fn at(&self) -> usize {
        self.out.masked.len()
    }

    fn rest(&self) -> &'t str {
        &self.out.text[self.at()..]
    }

    fn line(&self) -> &'t str {
        &self.rest()[..run(self.rest(), |found| !is_line_end(found))]
    }

    fn step(&mut self, next: char) {
        let rest = self.rest();
        match next {
            ' ' => self.out.masked.push(' '),
            _ if starts_word(next) => self.word(),
            '0'..='9' => self.token(Kind::Number, run(rest, continues_word)),
            _ if is_line_end(next) => {
                self.starts_line = true;
                self.fill(' ', next.len_utf8());
            }
            _ if is_space(next) => self.fill(' ', next.len_utf8()),
            '/' if rest.starts_with("//") => self.comment(),
            '/' if rest.starts_with("/*") => self.block_comment(),
            '#' if rest[1..].starts_with(starts_word) => self.token(Kind::Tag, 1 + run(&rest[1..], continues_word)),
            '#' if rest[1..].starts_with('`') => self.backticks(Kind::Tag, 1),
            '#' if rest[1..].starts_with(continues_word) => {
                self.token(Kind::Other, 1 + run(&rest[1..], continues_word))
            }
            '#' => self.hash_comment(),
            '`' => self.backticks(Kind::Word, 0),
            _ if OPENING_QUOTES.contains(&next) => self.label(next),
            _ => {
                let (kind, length) = sign(rest, next);
                self.token(kind, length);
            }
        }
    }

    fn fill(&mut self, filler: char, length: usize) {
        self.out.masked.extend(std::iter::repeat_n(filler, length));
    }

    fn mark(&mut self, kind: Kind, length: usize) {
        let (start, starts_line) = (self.at() as u32, std::mem::take(&mut self.starts_line));
        self.out.tokens.push(Token { kind, starts_line, start, end: start + length as u32, partner: 0 });
    }

    fn token(&mut self, kind: Kind, length: usize) {
        self.mark(kind, length);
        self.out.masked.push_str(&self.rest()[..length]);
    }

    fn word(&mut self) {
        let rest = self.rest();
        let mut length = run(rest, continues_word);
        let previous = self.out.word(self.out.tokens.len().wrapping_sub(1));
        if matches!(previous, "table" | "roll" | "from" | "opens") && !self.starts_line {
            while rest[length..].starts_with('/') && rest[length + 1..].starts_with(continues_word) {
                length += 1 + run(&rest[length + 1..], continues_word);
            }
        }
        let reserved = previous != "." && is_reserved(&rest[..length]);
        self.token(if reserved { Kind::Keyword } else { Kind::Word }, length);
    }

    fn comment(&mut self) {
        let length = self.line().len();
        self.out.comments.push(self.report.span(self.at()..self.at() + length));
        self.fill(' ', length);
    }

    fn block_comment(&mut self) {
        let (at, rest) = (self.at(), self.rest());
        let length = rest[2..].find("*/").map_or(rest.len(), |end| end + 4);
        let mistake = self.report.error(codes::COMMENT_STYLE, at..at + 2, "a comment starts with `//`, not `/*`");
        self.report.add(mistake.help("put `//` before each line of the comment"));
        self.fill(' ', length);
    }

    fn hash_comment(&mut self) {
        let (at, line) = (self.at(), self.line());
        let hashes = self.report.span(at..at + run(line, |found| found == '#'));
        let mistake = self.report.error(codes::COMMENT_STYLE, hashes.range(), "a comment starts with `//`, not `#`");
        let mistake = mistake.fix("if this is a comment, write `//`", hashes, "//");
        if self.starts_line {
            self.report.add(mistake);
            return self.fill(' ', line.len());
        }
        self.report.add(mistake.note("`#` starts a tag, with no space before the name: `#weapon`"));
        self.token(Kind::Bad, line.trim_end().trim_end_matches(['{', '}']).len());
    }

    /// `skip` is the length of the `#` before a tag's name.
    fn backticks(&mut self, kind: Kind, skip: usize) {
        let inside = &self.rest()[skip + 1..];
        let length = run(inside, |found| found != '`' && !is_line_end(found));
        if !inside[length..].starts_with('`') {
            let length = run(inside, |found| !found.is_whitespace() && !matches!(found, '{' | '}'));
            return self.unclosed("name", skip + 1 + length, "`");
        }
        self.mark(kind, skip + length + 2);
        self.fill('#', skip);
        self.quoted('`', length);
    }

    fn label(&mut self, opening: char) {
        let rest = self.rest();
        // Curly quotes inside straight ones are part of the label.
        let straight = (opening == '"').then(|| label_length(rest, &['"'])).flatten();
        match straight.or_else(|| label_length(rest, &CLOSING_QUOTES)) {
            Some(length) => {
                self.mark(Kind::Text, length);
                self.quoted('"', length - 2);
            }
            None => {
                let line = self.line();
                let end = [" #", "{", "}", "//"].iter().filter_map(|stop| line.find(stop)).min().unwrap_or(line.len());
                self.unclosed("label", line[..end].trim_end().len(), "\"");
            }
        }
    }

    fn quoted(&mut self, quote: char, inside: usize) {
        self.out.masked.push(quote);
        self.fill('_', inside);
        self.out.masked.push(quote);
    }

    fn unclosed(&mut self, what: &str, length: usize, quote: &str) {
        let end = self.at() + length;
        let mistake = self.report.error(codes::UNCLOSED, self.at()..end, format!("this {what} has no closing {quote}"));
        self.report.add(mistake.fix("close it on the same line", self.report.span(end..end), quote));
        self.token(Kind::Bad, length);
    }
}

/// The length of the start of `text` whose characters all pass.
fn run(text: &str, passes: impl Fn(char) -> bool) -> usize {
    text.find(|found| !passes(found)).unwrap_or(text.len())
}

/// The length, with both quotes, of the label that starts `text`.
fn label_length(text: &str, closing: &[char]) -> Option<usize> {
    let mut escaped = false;
    for (at, character) in text.char_indices().skip(1).take_while(|&(_, found)| !is_line_end(found)) {
        if !escaped && closing.contains(&character) {
            return Some(at + character.len_utf8());
        }
        escaped = !escaped && character == '\\';
    }
    None
}

fn sign(text: &str, first: char) -> (Kind, usize) {
    let kind = match first {
        '{' => Kind::OpenBrace,
        '}' => Kind::CloseBrace,
        '(' | '[' => Kind::Open,
        ')' | ']' => Kind::Close,
        ',' => Kind::Comma,
        ';' => Kind::Semicolon,
        ':' => Kind::Colon,
        _ if ["..", "==", "!=", "<=", ">=", "&&", "||"].iter().any(|pair| text.starts_with(pair)) => {
            return (Kind::Operator, 2);
        }
        '|' => Kind::Pipe,
        '+' | '-' | '−' | '–' | '*' | '/' | '^' | '=' | '<' | '>' => Kind::Operator,
        _ => Kind::Other,
    };
    (kind, first.len_utf8())
}
