//! Pairs up brackets. Where braces do not balance, the indentation shows which one is at fault.

use std::ops::Range;

use super::report::Report;
use super::scan::{Kind, Scanned, Token};
use crate::diagnostic::codes;
use crate::limits::NESTING;

/// Afterwards every `{` has a partner, and none that can be reached is nested too deeply.
pub(super) fn pair(scanned: &mut Scanned, report: &mut Report) {
    if !balances(&scanned.tokens) || hides_a_table(scanned) {
        scanned.tokens = repair(scanned, report);
    }
    link(&mut scanned.tokens, report);
}

fn step(token: &Token) -> isize {
    isize::from(token.kind == Kind::OpenBrace) - isize::from(token.kind == Kind::CloseBrace)
}

fn depths(tokens: &[Token]) -> impl Iterator<Item = isize> {
    tokens.iter().scan(0, |depth, token| {
        *depth += step(token);
        Some(*depth)
    })
}

fn balances(tokens: &[Token]) -> bool {
    depths(tokens).try_fold(0, |_, depth| (depth >= 0).then_some(depth)) == Some(0)
}

/// A brace too few in one table and one too many in a later one would balance.
fn hides_a_table(scanned: &Scanned) -> bool {
    depths(&scanned.tokens).enumerate().any(|(index, depth)| {
        depth > 0 && scanned.starts_declaration(index) && scanned.word(index) == "table" && scanned.indent(index) == 0
    })
}

fn repair(scanned: &Scanned, report: &mut Report) -> Vec<Token> {
    let mut repair = Repair { scanned, report, out: Vec::with_capacity(scanned.tokens.len()), open: Vec::new() };
    let (mut start, mut margin) = (0, usize::MAX);
    for index in (0..scanned.tokens.len()).filter(|&index| scanned.starts_declaration(index)) {
        if scanned.indent(index) <= margin {
            repair.declaration(start..index);
            (start, margin) = (index, scanned.indent(index));
        }
    }
    repair.declaration(start..scanned.tokens.len());
    repair.out
}

struct Repair<'a, 't> {
    scanned: &'a Scanned<'t>,
    report: &'a mut Report,
    out: Vec<Token>,
    open: Vec<OpenBrace>,
}

struct OpenBrace {
    token: Token,
    /// Of the line that it is on.
    indent: usize,
    /// What it holds is indented or starts on its line, so a line back at its margin is outside it.
    set_apart: bool,
}

impl Repair<'_, '_> {
    fn declaration(&mut self, range: Range<usize>) {
        let scanned = self.scanned;
        let mut missing: isize = scanned.tokens[range.clone()].iter().map(step).sum();
        let mut indent = 0;
        for index in range {
            let mut token = scanned.tokens[index];
            let closes = token.kind == Kind::CloseBrace;
            if token.starts_line {
                indent = scanned.indent(index);
                let has_left = |open: &OpenBrace| open.set_apart && indent + usize::from(closes) <= open.indent;
                while missing > 0 && self.open.last().is_some_and(has_left) {
                    self.close_innermost();
                    missing -= 1;
                }
            }
            if token.kind == Kind::OpenBrace {
                let next = scanned.tokens.get(index + 1);
                let set_apart = next.is_some_and(|next| !next.starts_line || scanned.indent(index + 1) > indent);
                self.open.push(OpenBrace { token, indent, set_apart });
            } else if closes && self.open.last().is_none_or(|open| missing < 0 && indent > open.indent) {
                token.kind = Kind::StrayBrace;
                missing += 1;
            } else if closes {
                self.open.pop();
            }
            self.out.push(token);
        }
        while !self.open.is_empty() {
            self.close_innermost();
        }
    }

    fn close_innermost(&mut self) {
        let (Some(open), Some(&last)) = (self.open.pop(), self.out.last()) else { return };
        let end = last.end;
        self.out.push(Token { kind: Kind::CloseBrace, starts_line: false, start: end, end, partner: 0 });
        // Several that end together are one mistake, and a spoilt token may have swallowed the brace.
        if last.start == end || last.kind == Kind::Bad || self.report.is_full() {
            return;
        }
        let one_line = !self.scanned.text[open.token.start as usize..end as usize].contains('\n');
        let closing = if one_line { " }".to_owned() } else { format!("\n{}}}", " ".repeat(open.indent)) };
        let mistake = self.report.error(codes::UNCLOSED, open.token.range(), "this `{` is never closed");
        self.report.add(mistake.fix("add a `}`, probably here", self.report.span(end as usize..end as usize), closing));
    }
}

fn link(tokens: &mut [Token], report: &mut Report) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..tokens.len() {
        let opening = match tokens[index].kind {
            Kind::OpenBrace | Kind::Open => {
                open.push(index);
                None
            }
            Kind::Close => open.pop_if(|opening| tokens[*opening].kind == Kind::Open),
            Kind::CloseBrace => std::iter::from_fn(|| open.pop()).find(|&found| tokens[found].kind == Kind::OpenBrace),
            _ => None,
        };
        if let Some(opening) = opening {
            tokens[opening].partner = index as u32;
        }
    }
    refuse_deep_nesting(tokens, report);
}

fn refuse_deep_nesting(tokens: &mut [Token], report: &mut Report) {
    let mut ends: Vec<usize> = Vec::new();
    let mut index = 0;
    while let Some(token) = tokens.get_mut(index) {
        ends.pop_if(|end| *end == index);
        if token.partner != 0 && ends.len() == NESTING {
            let title = format!("brackets are nested more than {NESTING} deep");
            let mistake = report.error(codes::TEXT_LIMIT, token.range(), title);
            report.add(mistake.help("move the inner part into a private table or a formula"));
            token.kind = Kind::Bad;
            index = token.partner as usize;
        } else if token.partner != 0 {
            ends.push(token.partner as usize);
        }
        index += 1;
    }
}
