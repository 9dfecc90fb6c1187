//! Where entries start and end: the separators, and the line ends that a line goes on past.

use std::ops::Range;

use super::keywords::starts_declaration;
use super::scan::{Kind, Scanned};

/// What a run of entries holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    File,
    Block,
    /// The body of a `patch table`.
    Edits,
}

/// A declaration, a line, an arm or a row.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub tokens: Range<usize>,
    /// Outside any brackets.
    pub has_colon: bool,
}

/// The entries among some tokens, one at a time.
pub(super) struct Entries<'s> {
    scanned: &'s Scanned<'s>,
    left: Range<usize>,
    level: Level,
}

/// What is known of the entry that is being measured.
#[derive(Default)]
struct Shape {
    has_colon: bool,
    is_row: bool,
    has_unclosed_bracket: bool,
    /// It cannot end before a `{`.
    needs_braces: bool,
}

impl<'t> Scanned<'t> {
    pub(super) fn entries(&'t self, tokens: Range<usize>, level: Level) -> Entries<'t> {
        Entries { scanned: self, left: tokens, level }
    }

    /// The tokens between a `{` and its `}`.
    pub(super) fn inside(&self, brace: usize) -> Range<usize> {
        brace + 1..self.tokens[brace].partner as usize
    }

    /// An entry's tokens, without what its braces hold or their `}`.
    pub(super) fn own_tokens(&self, entry: &Entry) -> impl Iterator<Item = usize> {
        let end = entry.tokens.end;
        let after = |&index: &usize| match self.tokens.get(index)? {
            token if token.partner != 0 && token.kind != Kind::Open => Some(token.partner as usize + 1),
            _ => Some(index + 1),
        };
        std::iter::successors(Some(entry.tokens.start), after).take_while(move |&index| index < end)
    }

    /// An entry's tokens that are outside all brackets, and the opening brackets.
    pub(super) fn outer_tokens(&self, entry: &Entry) -> impl Iterator<Item = usize> {
        let end = entry.tokens.end;
        let after = |&index: &usize| Some(index.max(self.tokens.get(index)?.partner as usize) + 1);
        std::iter::successors(Some(entry.tokens.start), after).take_while(move |&index| index < end)
    }

    /// Whether a line starts here in a way that only a declaration can.
    pub(super) fn starts_declaration(&self, index: usize) -> bool {
        let [word, next] = [index, index + 1].map(|index| self.word(index));
        let on_this_line =
            self.tokens.get(index + 1).filter(|next| self.tokens[index].starts_line && !next.starts_line);
        match (word, on_this_line.map(|next| next.kind)) {
            ("tag", kind) => kind == Some(Kind::Tag),
            ("rarity", kind) => kind == Some(Kind::OpenBrace),
            ("assert", Some(Kind::Text)) => true,
            ("require" | "patch", Some(Kind::Keyword)) => matches!(next, "not" | "item"),
            (_, Some(Kind::Word)) if is_count(next) || matches!(next, "weight" | "has" | "from") => false,
            (_, Some(Kind::Word)) => word == "private" || starts_declaration(word),
            _ => false,
        }
    }

    /// Whether this comma has a digit on each side.
    pub(super) fn is_between_digits(&self, comma: usize) -> bool {
        let (at, bytes) = (self.tokens[comma].start as usize, self.text.as_bytes());
        [at.wrapping_sub(1), at + 1].iter().all(|&side| bytes.get(side).is_some_and(u8::is_ascii_digit))
    }
}

impl Iterator for Entries<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let mut shape = Shape::default();
        let start = self.left.clone().find(|&index| !self.separates(index, &shape))?;
        let mut end = start;
        loop {
            self.note(end, end == start, &mut shape);
            end = end.max(self.scanned.tokens[end].partner as usize) + 1;
            if end >= self.left.end || self.ends_before(end, start, &shape) {
                break;
            }
        }
        self.left.start = end;
        Some(Entry { tokens: start..end, has_colon: shape.has_colon })
    }
}

impl Entries<'_> {
    fn separates(&self, index: usize, shape: &Shape) -> bool {
        match self.scanned.tokens[index].kind {
            Kind::Semicolon => true,
            Kind::Comma if self.level == Level::File || shape.has_unclosed_bracket => false,
            Kind::Comma if shape.is_row => self.scanned.kind(index - 1) == Some(Kind::Pipe),
            Kind::Comma => !self.scanned.is_between_digits(index),
            _ => false,
        }
    }

    fn note(&self, index: usize, is_first: bool, shape: &mut Shape) {
        match (self.scanned.tokens[index].kind, self.scanned.word(index)) {
            (Kind::Colon, _) => (shape.has_colon, shape.needs_braces) = (true, false),
            (Kind::Open, _) => shape.has_unclosed_bracket |= self.scanned.tokens[index].partner == 0,
            (Kind::Pipe, _) => shape.is_row = true,
            (Kind::OpenBrace, _) | (Kind::Keyword, "then") | (Kind::Word, "from") => shape.needs_braces = false,
            (Kind::Keyword, "pick" | "first" | "repeat" | "limit" | "match" | "distinct") => shape.needs_braces = true,
            (Kind::Word, "try") if is_first || self.scanned.word(index - 1) == ":" => {
                shape.needs_braces = self.has_tries(index);
            }
            (Kind::Keyword, "if") => {
                shape.needs_braces = is_first || matches!(self.scanned.word(index - 1), ":" | "else")
            }
            _ => {}
        }
    }

    /// Whether a number of tries follows a `try`. If not, it may be an item, with a block on the next line.
    fn has_tries(&self, word: usize) -> bool {
        let next = self.scanned.tokens.get(word + 1).filter(|next| !next.starts_line);
        match next.map(|next| next.kind) {
            Some(Kind::Word) => !is_count(self.scanned.word(word + 1)),
            kind => matches!(kind, Some(Kind::Number | Kind::Open)),
        }
    }

    fn ends_before(&self, next: usize, start: usize, shape: &Shape) -> bool {
        let tokens = &self.scanned.tokens;
        self.separates(next, shape)
            || [start, next].iter().any(|&index| tokens[index].kind == Kind::StrayBrace)
            || tokens[next].starts_line && (shape.is_row || !self.goes_on(next, start, shape))
    }

    fn goes_on(&self, next: usize, start: usize, shape: &Shape) -> bool {
        let scanned = self.scanned;
        let picks_up = match (scanned.tokens[next].kind, scanned.word(next)) {
            (Kind::Keyword, "then" | "where" | "with" | "when" | "and" | "or") => true,
            (Kind::Keyword, "else") => !matches!(scanned.kind(next + 1), Some(Kind::Colon | Kind::Pipe)),
            (Kind::OpenBrace, _) => shape.needs_braces || self.level != Level::Block,
            (_, "from") => self.level == Level::File,
            _ => false,
        };
        let leaves_off = match scanned.tokens[next - 1].kind {
            Kind::Operator | Kind::Comma => true,
            Kind::Keyword => {
                let word = scanned.word(next - 1);
                matches!(word, "and" | "or" | "not" | "in" | "then" | "else" | "where" | "with" | "when")
            }
            Kind::Colon => scanned.tokens[start].starts_line && scanned.indent(next) > scanned.indent(start),
            _ => false,
        };
        picks_up || leaves_off && !(self.level == Level::File && scanned.starts_declaration(next))
    }
}

/// `x`, or `x3`.
fn is_count(word: &str) -> bool {
    word.strip_prefix('x').is_some_and(|count| count.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_'))
}
