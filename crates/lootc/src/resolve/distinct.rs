//! `distinct` blocks: which items are the same to each.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use super::lines::{Place, opening, optional};
use super::sharing::fingerprint::Fingerprint;
use crate::diagnostic::{Diagnostic, codes};
use crate::model::{Action, Distinct, ItemId, Line, Lines, Part, Reads, SetId, TableId};
use crate::source::Span;
use crate::syntax::ast::{self, Memory, Name};

type Classes = Arc<[Option<u32>]>;

/// Blocks that mean the same share their classes, which take room for every item.
#[derive(Default)]
pub(super) struct KnownClasses {
    of_sets: FxHashMap<SetId, Classes>,
    /// By the fingerprint of the tag and the `by`.
    of_blocks: FxHashMap<String, Classes>,
}

impl Resolver<'_> {
    pub(super) fn distinct(&mut self, memory: &Memory, body: &ast::Block, span: Span, place: Place) -> Option<Action> {
        let span = span.to(opening(body));
        let (classes, set) = match memory {
            Memory::Block { tag, by } => (self.block_classes(tag, by, span), None),
            Memory::Set(name) => {
                let set = self.set(name, "`distinct in` needs a set, such as `state owned: set of #card`");
                let allowed = self.check_may_set(span, "`distinct in` sets state", place);
                (allowed.and(set).and_then(|set| self.set_classes(set, span)), set)
            }
        };
        let body = self.block(body, place);
        let classes = classes?;
        if let Some(set) = set {
            self.check_with_ignores(set, &body, span)?;
        }
        Some(Action::Distinct(Box::new(Distinct { classes, set, body, span })))
    }

    fn set_classes(&mut self, set: SetId, span: Span) -> Option<Classes> {
        if !self.classes.of_sets.contains_key(&set) {
            let members = self.model[set].members.clone();
            let classes = self.classes_of(members.into_iter().zip(0..), span)?;
            self.classes.of_sets.insert(set, classes);
        }
        self.classes.of_sets.get(&set).cloned()
    }

    fn block_classes(&mut self, tag: &Option<Name>, by: &Option<ast::Expr>, span: Span) -> Option<Classes> {
        let (tag, place) = (optional(tag, |tag| self.tag(tag)), "what follows `by`");
        let key = optional(by, |by| {
            self.per_item(by.span, |this| {
                let value = this.value(by)?;
                this.settle(&value)
            })
        });
        let (tag, key) = (tag?, key?);
        let mut fingerprint = Fingerprint::new(format!("{tag:?}"));
        if let Some(key) = &key {
            fingerprint.add_local(key.item);
            fingerprint.add_expr(&key.expr);
        }
        let (fingerprint, _) = fingerprint.finish();
        if let Some(known) = self.classes.of_blocks.get(&fingerprint) {
            return Some(known.clone());
        }
        let items = self.item_lists.of(tag);
        let values = match key.zip(by.as_ref()) {
            Some((key, by)) => self.declared_values(&key, &items, by.span, place)?,
            None => vec![None; items.len()],
        };
        // An item with no value is the same as itself alone.
        let mut numbers = FxHashMap::default();
        let numbered = items.iter().zip(values).map(|(item, value)| {
            let next = numbers.len() as u32;
            (*item, *numbers.entry(value.ok_or(*item)).or_insert(next))
        });
        let classes = self.classes_of(numbered, span)?;
        self.classes.of_blocks.insert(fingerprint, classes.clone());
        Some(classes)
    }

    fn classes_of(&mut self, numbered: impl Iterator<Item = (ItemId, u32)>, span: Span) -> Option<Classes> {
        self.spend_time(self.model.items.len(), span)?;
        let mut classes = vec![None; self.model.items.len()];
        numbered.for_each(|(item, class)| classes[item.index()] = Some(class));
        Some(classes.into())
    }

    /// A drop joins the set as its `with` runs, so it must not matter which comes first.
    fn check_with_ignores(&mut self, set: SetId, body: &Lines, block: Span) -> Option<()> {
        let Some(line) = self.with_that_reads(set, body, &mut FxHashSet::default()) else { return Some(()) };
        let name = &self.model[set].about.name;
        let title = format!("this `with` reads `{name}`, which changes as the drop is made");
        let diagnostic =
            Diagnostic::new(codes::MISPLACED_SET, line, title).related(block, "the drop joins the set here");
        self.report(
            diagnostic.help(format!("copy it on a line above, as in `let before = size({name})`, and read that")),
        )
    }

    fn with_that_reads(&self, set: SetId, lines: &[Line], seen: &mut FxHashSet<TableId>) -> Option<Span> {
        lines.iter().find_map(|line| self.reader_in(set, &line.action, seen))
    }

    fn reader_in(&self, set: SetId, action: &Action, seen: &mut FxHashSet<TableId>) -> Option<Span> {
        let mut found = None;
        if let Action::Drop { with: Some(with), .. }
        | Action::Roll { with: Some(with), .. }
        | Action::Expanded { with: Some(with), .. } = action
            && Reads::of_lines(&self.model, with).sets.contains(&set)
        {
            let reads = |line: &&Line| Reads::of_lines(&self.model, std::slice::from_ref(line)).sets.contains(&set);
            return with.iter().find(reads).map(|line| line.span);
        }
        if let Action::Roll { table, .. } = action
            && self.model[*table].reads.sets.contains(&set)
            && seen.insert(*table)
        {
            found = self.with_that_reads(set, &self.model[*table].body, seen);
        }
        action.each_part(&mut |part| {
            if let (None, Part::Action(inner)) = (found, part) {
                found = self.reader_in(set, inner, seen);
            }
        });
        found
    }
}
