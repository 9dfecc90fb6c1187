//! Reads a file again after an edit, but only the declarations around it.

use std::ops::Range;

use super::ast::{Declaration, DeclarationKind, SourceFile};
use super::parse;
use super::spans::Shift;
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// One run of a text, replaced.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    start: u32,
    /// In the old text.
    end: u32,
    growth: i32,
}

impl Change {
    /// The shortest that turns one text into the other.
    pub(crate) fn between(old: &str, new: &str) -> Self {
        let same_start = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let ends = old.bytes().rev().zip(new.bytes().rev()).take(old.len().min(new.len()) - same_start);
        let same_end = ends.take_while(|(old, new)| old == new).count();
        let growth = new.len() as i32 - old.len() as i32;
        Self { start: same_start as u32, end: (old.len() - same_end) as u32, growth }
    }

    /// Where a span of the old text now is, unless the change touches it.
    pub(crate) fn moved(self, mut span: Span) -> Option<Span> {
        if span.end > self.start {
            (span.start >= self.end).then(|| span.shift(self.growth))?;
        }
        Some(span)
    }
}

/// A text, with what `parse` made of it.
pub(crate) struct Earlier<'a> {
    pub text: &'a str,
    pub tree: &'a SourceFile,
    pub mistakes: &'a [Diagnostic],
}

/// Gives what [`parse`] would.
pub(crate) fn reparse(earlier: &Earlier, text: &str, diagnostics: &mut Vec<Diagnostic>) -> SourceFile {
    spliced(earlier, text, diagnostics).unwrap_or_else(|| parse(earlier.tree.id, text, diagnostics))
}

/// A mistake is mended from one declaration at the margin to the next. So a stretch reads by itself as it
/// does in its file, if it begins and ends with such a declaration, which is sound and comes out as before.
fn spliced(earlier: &Earlier, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Option<SourceFile> {
    let (old, change) = (earlier.tree, Change::between(earlier.text, text));
    let mistakes = earlier.mistakes.iter().map(|mistake| mistake.primary.span);
    let (from, to) = mistakes.fold((change.start, change.end), |(from, to), at| (from.min(at.start), to.max(at.end)));
    let lines = |declaration: &Declaration| own_lines(earlier.text, declaration);
    let all = &old.declarations;
    let before = all.iter().enumerate().rev().find_map(|(index, it)| {
        Some((index, lines(Some(it).filter(|it| it.span.end < from)?).filter(|lines| lines.end <= from as usize)?))
    });
    let after = all.iter().enumerate().find_map(|(index, it)| {
        Some((index, lines(Some(it).filter(|it| it.span.start > to)?).filter(|lines| lines.start > to as usize)?))
    });
    let start = before.as_ref().map_or(0, |(_, lines)| lines.start);
    let end = after.as_ref().map_or(earlier.text.len(), |(_, lines)| lines.end);
    let mut found = Vec::new();
    let mut new = parse(old.id, &text[start..end.checked_add_signed(change.growth as isize)?], &mut found);
    new.declarations.shift(start as i32);
    new.comments.shift(start as i32);
    found.shift(start as i32);
    let is_as_before = |index: usize, now: Option<&Declaration>| {
        now.is_some_and(|now| {
            let is_sound =
                found.iter().all(|it| it.primary.span.end < now.span.start || it.primary.span.start > now.span.end);
            Some(now.span) == change.moved(all[index].span) && is_sound
        })
    };
    let holds = before.as_ref().is_none_or(|(index, _)| is_as_before(*index, new.declarations.first()))
        && after.as_ref().is_none_or(|(index, _)| is_as_before(*index, new.declarations.last()));
    if !holds || old.cut_short || new.cut_short {
        return None;
    }
    // The first keeps its `///` lines, which stand above the stretch.
    let kept = before.map_or(0, |(index, _)| index + 1);
    let mut later = all[after.map_or(all.len(), |(index, _)| index + 1)..].to_vec();
    let mut later_comments: Vec<_> = old.comments.iter().copied().filter(|it| it.start as usize >= end).collect();
    later.shift(change.growth);
    later_comments.shift(change.growth);
    let declarations = all[..kept].iter().cloned().chain(new.declarations.into_iter().skip(kept.min(1))).chain(later);
    let comments = old.comments.iter().copied().filter(|it| (it.start as usize) < start);
    diagnostics.append(&mut found);
    Some(SourceFile {
        id: old.id,
        declarations: declarations.collect(),
        comments: comments.chain(new.comments).chain(later_comments).collect(),
        cut_short: false,
    })
}

/// The whole lines of a declaration that starts at the margin, and has them to itself.
fn own_lines(text: &str, declaration: &Declaration) -> Option<Range<usize>> {
    let Range { start, end } = declaration.span.range();
    let rest = &text[end..end + text[end..].find('\n')?];
    let is_alone =
        (start == 0 || text[..start].ends_with('\n')) && (rest.trim().is_empty() || rest.trim().starts_with("//"));
    (is_alone && !matches!(declaration.kind, DeclarationKind::Invalid { .. })).then_some(start..end + rest.len() + 1)
}
