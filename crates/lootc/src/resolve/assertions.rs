//! `require` and `assert`.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::index::SymbolKind;
use super::lines::optional;
use super::scope::{Frame, ItemInHand};
use super::value::PLAIN;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Assertion, Claim, Comparison, Expr, ItemSet, Require, TableSet, Type};
use crate::patch::Patched;
use crate::source::Span;
use crate::syntax::ast::{self, DeclarationKind, Expected, Tables};
use crate::syntax::walk;

impl Resolver<'_> {
    pub(super) fn resolve_requires(&mut self, rules: &Patched) {
        let mut unguarded = Vec::new();
        for declaration in &rules.declarations {
            let DeclarationKind::Require(written) = &declaration.kind else { continue };
            self.start(Frame::default());
            let condition = self.certain(written, Type::Bool, "a `require`");
            match condition.and_then(|condition| self.inputs_only(condition, written.span, "a `require`")) {
                Some(condition) => {
                    let text = one_line(self.files.text(written.span));
                    self.model.requires.push(Require { condition, text });
                }
                None => walk::each_expr(written, &mut |part| {
                    if let ast::ExprKind::Name(name) = &*part.kind {
                        unguarded.extend(self.names.inputs.symbol(&name.text));
                    }
                }),
            }
        }
        // Proofs about these inputs would trip over the very cases that the `require` rules out.
        unguarded.into_iter().for_each(|input| self.give_up_on(input));
        self.model.requires.sort_by(|a, b| a.text.cmp(&b.text));
    }

    pub(super) fn resolve_assertions(&mut self, rules: &Patched) {
        let mut named = FxHashMap::default();
        for declaration in &rules.declarations {
            let DeclarationKind::Assert(written) = &declaration.kind else { continue };
            if let Some(name) = &written.name
                && let Some(first) = named.insert(&name.text, name.span)
            {
                let title = format!("two assertions are named \"{}\"", name.text);
                let diagnostic = Diagnostic::new(codes::DUPLICATE, name.span, title).related(first, "also named here");
                self.report::<()>(diagnostic.help("rename one, or write `patch assert` to replace the other"));
            }
            let assertion = self.assertion(written, declaration.span);
            self.model.assertions.extend(assertion);
        }
        self.model.assertions.sort_by_key(|assertion| self.files.text(assertion.span));
    }

    pub(super) fn assertion(&mut self, written: &ast::Assertion, span: Span) -> Option<Assertion> {
        self.start(Frame::default());
        let stateless = match written.claim {
            ast::Claim::Measure { long_run: true, .. } => Some("a `long_run` assertion"),
            ast::Claim::Wait { .. } => Some("a `rolls for` assertion"),
            _ => None,
        };
        let claim = self.claim(&written.claim, stateless, span);
        let when = optional(&written.when, |when| self.asserted(when, Type::Bool, stateless));
        let name = written.name.as_ref().map(|name| name.text.clone());
        Some(Assertion { name, claim: claim?, when: when?, span })
    }

    /// `stateless` names the assertion, if it may read no state.
    fn asserted(&mut self, written: &ast::Expr, ty: Type, stateless: Option<&str>) -> Option<Expr> {
        let expr = self.certain(written, ty, "an assertion")?;
        stateless.map_or(Some(expr.clone()), |place| self.inputs_only(expr, written.span, place))
    }

    fn claim(&mut self, claim: &ast::Claim, stateless: Option<&str>, span: Span) -> Option<Claim> {
        let mut sets = |items, tables| {
            let (items, tables) = (self.item_set(items, stateless), self.table_set(tables, span));
            items.zip(tables)
        };
        match claim {
            ast::Claim::Never { items, tables } => {
                sets(items, Some(tables)).map(|(items, tables)| Claim::Never { items, tables })
            }
            ast::Claim::Always { items, tables } => {
                sets(items, Some(tables)).map(|(items, tables)| Claim::Always { items, tables })
            }
            ast::Claim::Obtainable { items, tables } => {
                sets(items, tables.as_ref()).map(|(items, tables)| Claim::Obtainable { items, tables })
            }
            ast::Claim::Wait { statistic, goal, tables, expected } => {
                let (statistic, goal) = (self.statistic(statistic), self.goal(goal));
                let (tables, expected) = (self.table_set(Some(tables), span), self.expected(expected, stateless));
                Some(Claim::Wait { statistic: statistic?, goal: goal?, tables: tables?, expected: expected? })
            }
            ast::Claim::That(condition) => self.asserted(condition, Type::Bool, None).map(Claim::That),
            &ast::Claim::Measure { long_run, measure, ref items, ref weight, ref tables, ref expected } => {
                let sets = sets(items, Some(tables));
                let weight = optional(weight, |weight| {
                    self.holding(ItemInHand::Drop, |this| this.asserted(weight, PLAIN, stateless))
                });
                let expected = self.expected(expected, stateless);
                let (items, tables) = sets?;
                Some(Claim::Measure { long_run, measure, items, weight: weight?, tables, expected: expected? })
            }
        }
    }

    fn expected(&mut self, expected: &Expected, stateless: Option<&str>) -> Option<Vec<(Comparison, Expr)>> {
        let bounds = match expected {
            Expected::Compare(comparison, figure) => vec![(*comparison, figure)],
            Expected::Within { least, most } => vec![(Comparison::AtLeast, least), (Comparison::AtMost, most)],
        };
        let bounds =
            bounds.into_iter().map(|(comparison, figure)| Some((comparison, self.asserted(figure, PLAIN, stateless)?)));
        bounds.collect::<Vec<_>>().into_iter().collect()
    }

    pub(super) fn item_set(&mut self, written: &ast::Items, stateless: Option<&str>) -> Option<ItemSet> {
        let items = self.scope(&written.scope).and_then(|scope| self.listed(scope));
        let filter = self
            .holding(ItemInHand::Drop, |this| optional(&written.filter, |it| this.asserted(it, Type::Bool, stateless)));
        let items = items?;
        self.spend_time(items.len(), written.span)?;
        Some(ItemSet {
            items: items.to_vec(),
            filter: filter?,
            parts: !matches!(written.scope, ast::ItemScope::All),
            span: written.span,
        })
    }

    fn table_set(&mut self, written: Option<&Tables>, whole: Span) -> Option<TableSet> {
        let (tag, span) = match written {
            None => (None, whole),
            Some(Tables::Tagged(tag)) => (Some(self.tag(tag)?), tag.span),
            Some(Tables::Named(name)) => {
                let (position, entry) = self.look_up(&self.names.tables, SymbolKind::Table, name)?;
                let Some(table) = self.tables[position].id.filter(|table| self.model[*table].public) else {
                    let title = format!("`{}` is private, so it has no odds of its own to assert", name.text);
                    let diagnostic = Diagnostic::new(codes::PRIVATE_TABLE, name.span, title)
                        .related(entry.syntax.name.span, "declared here");
                    return self.report(diagnostic.help("assert on a public table that rolls it"));
                };
                return Some(TableSet { tables: vec![table], span: name.span });
            }
        };
        self.spend_time(self.model.tables.len(), span)?;
        let tagged = self.model.public_tables().filter(|(_, table)| tag.is_none_or(|tag| table.tags.contains(&tag)));
        Some(TableSet { tables: tagged.map(|(id, _)| id).collect(), span })
    }
}

/// Without comments, and with single spaces.
fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| {
        let outside_backticks = |(at, _): &(usize, _)| line[..*at].matches('`').count().is_multiple_of(2);
        line.match_indices("//").find(outside_backticks).map_or(line, |(at, _)| &line[..at])
    });
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
