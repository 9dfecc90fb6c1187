//! Edits that mean many lines: those of `patch table #tag`, and those whose target is a `#tag` or `items`.

use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use super::search::{self, Found};
use super::splice::{Change, Splices};
use super::warnings::Warner;
use super::{Draft, rolled};
use crate::diagnostic::{Diagnostic, codes};
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{Action, Block, Comparison, Edit, EditKind, Expr, ExprKind, Line, Operator, Scale, Target};
use crate::syntax::walk;
use crate::text::spelling;

/// The lines that such edits may add, in all layers together.
pub(super) const MOST_LINES: usize = 1_000_000;

pub(super) struct Bulk<'b, 'd> {
    pub catalogue: &'b Catalogue,
    pub layer: &'b rolled::Layer<'b>,
    /// Every edit of the patch.
    pub edits: &'b [Edit],
    /// The tables, as a message names them.
    pub subject: String,
    pub lines_left: &'d mut usize,
    pub warner: Warner<'b, 'd>,
}

pub(super) fn target(edit: &Edit) -> Option<&Target> {
    match &edit.kind {
        EditKind::Scale { target, .. }
        | EditKind::Replace { target, .. }
        | EditKind::AddBeside { target, .. }
        | EditKind::Remove(target) => Some(target),
        EditKind::Add(_) | EditKind::ReplaceAll(_) | EditKind::Invalid => None,
    }
}

/// As it is written after an edit's word.
pub(super) fn spelt(target: &Target) -> String {
    match target {
        Target::Item(name) => name.text.to_string(),
        Target::Roll(name) => format!("roll {}", name.text),
        Target::Tagged(tag) => format!("#{}", tag.text),
        Target::All(_) => "items".to_owned(),
    }
}

impl Bulk<'_, '_> {
    /// None if it fails, once that is reported.
    pub(super) fn apply(&mut self, edit: &Edit, drafts: &mut [Draft]) -> Option<()> {
        let Some(target) = target(edit) else { return self.apply_to_all(edit, drafts) };
        let found: Vec<_> =
            drafts.iter().map(|draft| search::find(draft.table, &draft.body, target, self.catalogue)).collect();
        for (found, draft) in found.iter().zip(&*drafts) {
            self.warn_of_misses(edit, target, found, draft);
        }
        rolled::warn(self, edit, target, &found);
        if !found.iter().any(Found::is_any) {
            let missing = (!found.iter().any(|found| found.has_invalid)).then(|| self.missing(target));
            self.warner.diagnostics.extend(missing);
            return None;
        }
        match &edit.kind {
            EditKind::Scale { .. } if found.iter().all(|found| found.odds.is_empty() && found.partial.is_empty()) => {
                let title = "this `scale` changes nothing: every drop that it means is certain, or in a `rest:` row";
                let diagnostic = Diagnostic::new(codes::PATCH_MISSES, edit.span, title);
                self.warner
                    .diagnostics
                    .push(diagnostic.help("it multiplies odds, not counts; to drop more, use `add beside`"));
            }
            EditKind::Replace { lines, .. } | EditKind::AddBeside { lines, .. } => {
                self.spend(lines, found.iter().map(|found| found.lines.len()).sum(), edit.span)?;
            }
            _ => {}
        }
        let edited = |(found, draft): (&Found, &Draft)| found.is_any().then(|| self.edited(edit, target, found, draft));
        let bodies: Vec<_> = found.iter().zip(&*drafts).map(edited).collect();
        for (draft, body) in drafts.iter_mut().zip(bodies) {
            body.into_iter().for_each(|body| draft.body = body);
        }
        Some(())
    }

    fn apply_to_all(&mut self, edit: &Edit, drafts: &mut [Draft]) -> Option<()> {
        let (EditKind::Add(lines) | EditKind::ReplaceAll(lines)) = &edit.kind else { return None };
        self.spend(lines, drafts.len(), edit.span)?;
        for draft in drafts {
            if matches!(edit.kind, EditKind::ReplaceAll(_)) {
                self.warner.overwriting(draft.table, &draft.body.lines, edit.span);
                draft.body.lines.clear();
            }
            draft.body.lines.extend(lines.lines.iter().cloned());
        }
        Some(())
    }

    fn edited(&mut self, edit: &Edit, target: &Target, found: &Found, draft: &Draft) -> Block {
        let mut splices = Splices::default();
        let mut change = |lines: &[&Line], change: Change| {
            splices.changed.extend(lines.iter().map(|line| (line.span, vec![change.clone()])))
        };
        let at = |kind| Expr { kind: Box::new(kind), span: edit.span };
        match &edit.kind {
            EditKind::Scale { by, .. } => {
                change(&found.odds, Change::Scale(Scale { by: by.clone(), span: edit.span, stops_at_certain: true }));
                let one = at(ExprKind::Number { value: Number::ONE, percent: false });
                let factor = at(ExprKind::If { condition: test(target, edit.span), then: by.clone(), otherwise: one });
                // A line that a patch has put in twice is found twice, and must be weighed once.
                for span in found.partial.iter().map(|line| line.span).collect::<FxHashSet<_>>() {
                    splices.changed.entry(span).or_default().push(Change::Weigh(factor.clone()));
                }
            }
            EditKind::Remove(_) => {
                change(&found.partial, Change::Narrow(at(ExprKind::Not(test(target, edit.span)))));
                splices.replaced.extend(found.lines.iter().map(|line| (line.span, &[][..])));
            }
            EditKind::Replace { lines, .. } => {
                found
                    .lines
                    .iter()
                    .for_each(|old| self.warner.shedding(draft.table, old, lines, !old.scales.is_empty(), edit.span));
                splices.replaced.extend(found.lines.iter().map(|line| (line.span, &lines.lines[..])));
            }
            EditKind::AddBeside { lines, .. } => {
                splices.after.extend(found.lines.iter().map(|line| (line.span, vec![lines])))
            }
            EditKind::Add(_) | EditKind::ReplaceAll(_) | EditKind::Invalid => {}
        }
        for old in found.lines.iter().filter(|line| splices.replaced.contains_key(&line.span)) {
            self.warner.overwriting(draft.table, std::slice::from_ref(old), edit.span);
        }
        splices.apply(&draft.body, self.warner.diagnostics)
    }

    fn spend(&mut self, lines: &Block, copies: usize, edit: Span) -> Option<()> {
        let mut size = 0;
        walk::each_line(&lines.lines, &mut |_, _| size += 1);
        let left = self.lines_left.checked_sub(copies.saturating_mul(size));
        *self.lines_left = left.unwrap_or(0);
        if left.is_none() {
            let title = format!("with this edit, patches of many lines at once add more than {MOST_LINES} lines");
            let diagnostic = Diagnostic::new(codes::EXPANSION_LIMIT, edit, title);
            self.warner
                .diagnostics
                .push(diagnostic.help("put the new lines in a private table, and add a `roll` of it"));
        }
        left.map(drop)
    }

    fn warn_of_misses(&mut self, edit: &Edit, target: &Target, found: &Found, draft: &Draft) {
        let name = spelt(target);
        let splits = matches!(edit.kind, EditKind::Replace { .. } | EditKind::AddBeside { .. });
        let partial = found
            .partial
            .iter()
            .filter(|_| splits)
            .map(|line| (line, format!("it picks among `{name}` and other items")));
        let unknown = found.unknown.iter().filter(|_| matches!(target, Target::Tagged(_)));
        for (line, why) in
            partial.chain(unknown.map(|line| (line, "what it drops is known only when it is rolled".to_owned())))
        {
            let title = format!("this edit passes over a line of `{}` that can drop `{name}`", draft.table.name.text);
            let help = match line.action {
                Action::Drop { .. } => "name the parameter or the `let` in an edit of its own",
                _ => "`scale` and `remove` can change some items of a `pick from`; for more, use `replace all { … }`",
            };
            self.warner.about(
                draft.table,
                Diagnostic::new(codes::PATCH_MISSES, edit.span, title).related(line.span, why).help(help),
            );
        }
    }

    fn missing(&self, target: &Target) -> Diagnostic {
        let (span, does, guess) = match target {
            Target::Item(name) => (
                name.span,
                format!("drops `{}`", name.text),
                spelling::nearest(&name.text, self.catalogue.names()).map(str::to_owned),
            ),
            Target::Roll(name) => (name.span, format!("rolls `{}`", name.text), None),
            Target::Tagged(tag) => {
                let guess = spelling::nearest(&tag.text, self.catalogue.tags()).map(|tag| format!("#{tag}"));
                (tag.span, format!("drops an item with the tag `#{}`", tag.text), guess)
            }
            Target::All(span) => (*span, "drops an item".to_owned(), None),
        };
        Diagnostic::new(codes::MISSING_TARGET, span, format!("no line of {} {does}", self.subject)).help(
            match guess.filter(|guess| *guess != spelt(target)) {
                Some(guess) => format!("did you mean `{guess}`?"),
                None => "an edit sees the patched tables' own lines, not those of the tables that they roll".to_owned(),
            },
        )
    }
}

/// The condition that `item` is one of the target's.
fn test(target: &Target, span: Span) -> Expr {
    let at = |kind, span| Expr { kind: Box::new(kind), span };
    let kind = match target {
        Target::Tagged(tag) => ExprKind::Has { item: at(ExprKind::Item, span), tag: tag.clone() },
        Target::Item(name) => ExprKind::Binary {
            operator: Operator::Compare(Comparison::Equal),
            left: at(ExprKind::Item, span),
            right: at(ExprKind::Name(name.clone()), name.span),
        },
        Target::Roll(_) | Target::All(_) => ExprKind::Bool(true),
    };
    at(ExprKind::Parenthesised(at(kind, span)), span)
}
