//! One entry as the grammar sees it, and the way back from its parse tree to the file.

use std::borrow::Cow;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};
use pest::iterators::{Pair, Pairs};

use super::layout::Entry;
use super::scan::{Kind, Scanned};
use crate::source::{FileId, Span};

#[derive(pest_derive::Parser)]
#[grammar = "syntax/grammar.pest"]
struct Grammar;

/// An entry's masked text, with `{}` for each pair of braces.
pub(super) struct Skeleton<'s> {
    text: Cow<'s, str>,
    /// The entry's place in the file.
    pub span: Span,
    cuts: Vec<Cut>,
}

struct Cut {
    /// Where the `{}` ends in the skeleton, and where the `}` ends in the file.
    end: usize,
    end_in_file: usize,
    brace: usize,
}

/// The furthest place in the file that the grammar reached, and what it wanted there.
pub(super) struct Failure {
    pub at: usize,
    pub expected: Vec<Rule>,
}

impl<'s> Skeleton<'s> {
    pub(super) fn new(scanned: &'s Scanned, entry: &Entry, file: FileId) -> Self {
        let tokens = &scanned.tokens;
        let span = Span { file, start: tokens[entry.tokens.start].start, end: tokens[entry.tokens.end - 1].end };
        let (mut text, mut cuts, mut from) = (String::new(), Vec::new(), span.start as usize);
        for brace in scanned.own_tokens(entry).filter(|&index| tokens[index].kind == Kind::OpenBrace) {
            text.push_str(&scanned.masked[from..tokens[brace].start as usize]);
            text.push_str("{}");
            from = tokens[tokens[brace].partner as usize].end as usize;
            cuts.push(Cut { end: text.len(), end_in_file: from, brace });
        }
        let tail = &scanned.masked[from..span.end as usize];
        Self { text: if cuts.is_empty() { tail.into() } else { (text + tail).into() }, span, cuts }
    }

    pub(super) fn parse(&self, rule: Rule) -> Result<Nodes<'_>, Failure> {
        Grammar::parse(rule, &self.text).map(|pairs| Nodes { pairs, skeleton: self }).map_err(|error| {
            let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
            let expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                ErrorVariant::CustomError { .. } => Vec::new(),
            };
            Failure { at: self.in_file(at), expected }
        })
    }

    fn last_cut(&self, at: usize) -> Option<&Cut> {
        self.cuts[..self.cuts.partition_point(|cut| cut.end <= at)].last()
    }

    fn in_file(&self, at: usize) -> usize {
        self.last_cut(at).map_or(self.span.start as usize + at, |cut| cut.end_in_file + at - cut.end)
    }
}

#[derive(Clone)]
pub(super) struct Node<'n> {
    pair: Pair<'n, Rule>,
    skeleton: &'n Skeleton<'n>,
}

impl<'n> Node<'n> {
    pub(super) fn rule(&self) -> Rule {
        self.pair.as_rule()
    }

    /// As masked: a name in backticks and a label are filler here.
    pub(super) fn text(&self) -> &'n str {
        self.pair.as_str().trim_ascii_end()
    }

    pub(super) fn span(&self) -> Span {
        let start = self.pair.as_span().start();
        let [start, end] = [start, start + self.text().len()].map(|at| self.skeleton.in_file(at));
        Span::new(self.skeleton.span.file, start..end)
    }

    pub(super) fn parts(&self) -> Nodes<'n> {
        Nodes { pairs: self.pair.clone().into_inner(), skeleton: self.skeleton }
    }

    pub(super) fn part(&self, rule: Rule) -> Option<Node<'n>> {
        self.parts().part(rule)
    }

    pub(super) fn need(&self, rule: Rule) -> Node<'n> {
        self.parts().need(rule)
    }

    /// The index of the `{` of a `braces` node.
    pub(super) fn brace(&self) -> usize {
        self.skeleton.last_cut(self.pair.as_span().end()).expect("braces come from a cut").brace
    }
}

/// The parts of a node, or of an entry.
#[derive(Clone)]
pub(super) struct Nodes<'n> {
    pairs: Pairs<'n, Rule>,
    skeleton: &'n Skeleton<'n>,
}

impl<'n> Nodes<'n> {
    pub(super) fn part(&self, rule: Rule) -> Option<Node<'n>> {
        self.clone().only(rule).next()
    }

    /// A part that the grammar does not let be left out.
    pub(super) fn need(&self, rule: Rule) -> Node<'n> {
        self.part(rule).expect("the grammar demands this part")
    }

    /// The next part, where the grammar promises one.
    pub(super) fn take_one(&mut self) -> Node<'n> {
        self.next().expect("the grammar demands another part")
    }

    pub(super) fn only(self, rule: Rule) -> impl Iterator<Item = Node<'n>> {
        self.filter(move |node| node.rule() == rule)
    }

    pub(super) fn peek(&self) -> Option<Rule> {
        self.pairs.peek().map(|pair| pair.as_rule())
    }

    pub(super) fn next_if(&mut self, rule: Rule) -> Option<Node<'n>> {
        if self.peek() == Some(rule) { self.next() } else { None }
    }

    pub(super) fn left(&self) -> usize {
        self.pairs.len()
    }

    pub(super) fn entry_span(&self) -> Span {
        self.skeleton.span
    }
}

impl<'n> Iterator for Nodes<'n> {
    type Item = Node<'n>;

    fn next(&mut self) -> Option<Node<'n>> {
        self.pairs.next().map(|pair| Node { pair, skeleton: self.skeleton })
    }
}
