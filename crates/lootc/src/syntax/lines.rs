//! The lines of a table.

use super::ast::{Action, Block, Expr, ExprKind, ItemScope, Items, Line, Memory, Odds, PickFrom};
use super::expressions::expr;
use super::layout::{Entry, Level};
use super::node::{Node, Nodes, Rule};
use super::reader::Reader;
use crate::source::Span;

fn invalid_line(action: Action, span: Span) -> Line {
    Line { odds: None, action, action_span: span, condition: None, span, scales: Vec::new() }
}

impl Reader<'_> {
    /// The lines in the braces of `owner`.
    pub(super) fn body(&mut self, owner: &Node) -> Block {
        self.block(owner.need(Rule::braces).brace())
    }

    pub(super) fn block(&mut self, brace: usize) -> Block {
        let mut lines = Vec::new();
        self.each_inside(brace, Level::Block, |reader, entry| {
            let rule = if entry.has_colon { Rule::odds_line_entry } else { Rule::line_entry };
            lines.push(reader.read(entry, rule, Self::line).unwrap_or_else(|| reader.refused_line(entry)));
        });
        let close = self.token_span(self.scanned.inside(brace).end);
        if self.is_unclosed(brace) {
            lines.push(invalid_line(Action::Invalid { binds: None }, close));
        }
        lines.shrink_to_fit();
        Block { lines, span: self.token_span(brace).to(close) }
    }

    /// The blocks of a refused line are still read, for the mistakes in them.
    pub(super) fn refused_line(&mut self, entry: &Entry) -> Line {
        let find = |word| self.scanned.own_tokens(entry).find(|&index| self.scanned.word(index) == word);
        let binds = find("let").filter(|index| index + 1 < entry.tokens.end).and_then(|at| self.seeming_name(at + 1));
        let holds_lines = find("match").is_none() && !self.scanned.starts_declaration(entry.tokens.start);
        for brace in self.braces_of(entry).into_iter().filter(|_| holds_lines) {
            self.block(brace);
        }
        invalid_line(Action::Invalid { binds }, self.entry_span(entry))
    }

    fn line(&mut self, mut parts: Nodes) -> Line {
        let odds = parts.next_if(Rule::odds);
        parts.next_if(Rule::colon);
        let action = parts.take_one();
        let action_span = action.span();
        Line {
            span: odds.as_ref().map_or(action_span, Node::span).to(parts.entry_span()),
            odds: odds.map(|odds| self.odds(&odds.parts().take_one())),
            action: self.action(&action),
            action_span,
            scales: Vec::new(),
            condition: self.clause(&parts, Rule::condition),
        }
    }

    fn odds(&mut self, node: &Node) -> Odds {
        match node.rule() {
            Rule::kw_rest => Odds::Rest(node.span()),
            Rule::weight => Odds::Weight(self.expression_of(node)),
            _ => Odds::Value(self.expression(node)),
        }
    }

    fn action(&mut self, node: &Node) -> Action {
        match node.rule() {
            Rule::drop => {
                let mut parts = node.parts();
                Action::Drop { item: self.name(&parts.take_one()), count: self.count(&parts), with: self.with(&parts) }
            }
            Rule::binding | Rule::set | Rule::assignment => self.assignment(node),
            Rule::braces => Action::Block(self.block(node.brace())),
            Rule::roll => self.roll(node),
            Rule::first => Action::First(self.body(node)),
            Rule::repeat => Action::Repeat { times: self.amount(&node.need(Rule::expr)), body: self.body(node) },
            Rule::limit => Action::Limit { most: self.amount(&node.need(Rule::expr)), body: self.body(node) },
            Rule::try_block => Action::Try {
                times: node.part(Rule::expr).map(|times| self.amount(&times)),
                body: self.body(node),
                otherwise: node.part(Rule::otherwise).map(|otherwise| self.body(&otherwise)),
            },
            Rule::distinct => Action::Distinct { memory: Box::new(self.memory(node)), body: self.body(node) },
            Rule::pick => self.pick(node),
            Rule::branches => self.branches(node),
            Rule::line_match => Action::Match {
                value: self.expression_of(node),
                arms: self.arms(node, Rule::line_arm_entry, Self::line, Self::refused_line),
            },
            _ => Action::Nothing,
        }
    }

    fn roll(&mut self, node: &Node) -> Action {
        let (table, with) = (self.name(&node.need(Rule::table_name)), self.with(&node.parts()));
        let arguments = node.part(Rule::arguments).map_or(Some(Vec::new()), |list| self.arguments(&list));
        arguments.map_or(Action::Invalid { binds: None }, |arguments| Action::Roll { table, arguments, with })
    }

    fn assignment(&mut self, node: &Node) -> Action {
        let name = self.name(&node.need(Rule::name));
        let value = match (self.clause(&node.parts(), Rule::value), node.part(Rule::item_pick)) {
            (Some(value), _) => self.not_a_dashed_range(value, false),
            (None, Some(pick)) => {
                let (items, weight) = (Box::new(self.items(&pick)), self.clause(&pick.parts(), Rule::weight));
                expr(ExprKind::PickItem { items, weight }, pick.span())
            }
            (None, None) => return Action::EmptySet(name),
        };
        match node.rule() {
            Rule::binding => Action::Let { name, value },
            Rule::set => Action::Set { state: name, value },
            _ => Action::SetProperty { property: name, value },
        }
    }

    fn memory(&mut self, distinct: &Node) -> Memory {
        match distinct.part(Rule::name) {
            Some(set) => Memory::Set(self.name(&set)),
            None => Memory::Block {
                tag: distinct.part(Rule::tag).map(|tag| self.name(&tag)),
                by: self.clause(&distinct.parts(), Rule::by),
            },
        }
    }

    /// A number of drops or of times.
    fn amount(&mut self, node: &Node) -> Expr {
        let amount = self.expression(node);
        self.not_a_dashed_range(amount, true)
    }

    pub(super) fn count(&mut self, parts: &Nodes) -> Option<Expr> {
        parts.part(Rule::count).map(|count| self.amount(&count.need(Rule::expr)))
    }

    fn with(&mut self, parts: &Nodes) -> Option<Block> {
        parts.part(Rule::with).map(|with| self.body(&with))
    }

    fn pick(&mut self, node: &Node) -> Action {
        let times = node.part(Rule::expr).map(|times| self.amount(&times));
        let distinct = node.part(Rule::kw_distinct).map(|keyword| keyword.span());
        let Some(from) = node.part(Rule::pick_from) else {
            return Action::Pick { times, distinct, rows: self.body(node) };
        };
        let parts = from.parts();
        let (items, weight) = (self.items(&from), self.clause(&parts, Rule::weight));
        let (count, with) = (self.count(&parts), self.with(&parts));
        Action::PickFrom(Box::new(PickFrom { times, distinct, items, weight, count, with }))
    }

    /// The `ITEMS` of `owner`.
    pub(super) fn items(&mut self, owner: &Node) -> Items {
        self.item_scope(&owner.need(Rule::items))
    }

    /// A node that starts with a name, a tag or `items`.
    pub(super) fn item_scope(&mut self, node: &Node) -> Items {
        let mut parts = node.parts();
        let scope = match parts.take_one() {
            tag if tag.rule() == Rule::tag => ItemScope::Tagged(self.name(&tag)),
            name if name.rule() == Rule::name => ItemScope::Named(self.name(&name)),
            _ => ItemScope::All,
        };
        Items { scope, filter: self.clause(&parts, Rule::filter), span: node.span() }
    }

    fn branches(&mut self, node: &Node) -> Action {
        let branches = || node.parts().only(Rule::branch);
        let action = self.chained(branches().count(), node.span(), |reader| Action::If {
            branches: branches().map(|branch| (reader.expression_of(&branch), reader.body(&branch))).collect(),
            otherwise: node.part(Rule::braces).map(|braces| reader.block(braces.brace())),
        });
        action.unwrap_or(Action::Invalid { binds: None })
    }
}
