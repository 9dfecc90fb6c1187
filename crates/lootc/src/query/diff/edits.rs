//! The declarations whose text differs between two versions, to name the cause of many changes.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::pipeline::Analysis;
use crate::source::Span;
use crate::syntax::ast::{DeclarationKind, SourceFile};

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Edit {
    /// Such as `table gems`.
    pub declaration: String,
    /// Where it is now or, if it is gone, where it was.
    pub place: String,
    /// The lines that only the old version has.
    pub removed: Vec<String>,
    pub added: Vec<String>,
}

/// The declarations that have one heading, and their lines.
struct Written {
    span: Span,
    lines: Vec<String>,
}

/// In order of heading. Layout and comments are no edit, and nor is any assertion.
pub(super) fn between(sides: [&Analysis; 2]) -> Vec<Edit> {
    let [old, mut new] = sides.map(declarations);
    let mut pairs: BTreeMap<_, _> =
        old.into_iter().map(|(name, old)| (name.clone(), [Some(old), new.remove(&name)])).collect();
    pairs.extend(new.into_iter().map(|(name, new)| (name, [None, Some(new)])));
    let edits = pairs.into_iter().filter_map(|(declaration, pair)| {
        let [old, new] = pair.each_ref().map(|side| side.as_ref().map_or(&[][..], |side| &side.lines));
        let place = [1, 0].into_iter().find_map(|side| Some(sides[side].files.place(pair[side].as_ref()?.span)));
        (old != new).then_some(())?;
        Some(Edit { declaration, place: place?, removed: without(old, new), added: without(new, old) })
    });
    edits.collect()
}

fn declarations(analysis: &Analysis) -> BTreeMap<String, Written> {
    let mut found = BTreeMap::<_, Written>::new();
    for tree in analysis.trees.iter() {
        for declaration in tree.declarations.iter().filter(|it| !matches!(it.kind, DeclarationKind::Assert(_))) {
            let text = uncommented(analysis, tree, declaration.span);
            let heading = spaced(text.split(['{', '(', '=', ':', '"', '\n']).next().unwrap_or_default());
            let lines =
                text.split(['\n', ';', '{', '}']).map(spaced).filter(|line| !line.is_empty() && *line != heading);
            found
                .entry(heading.clone())
                .or_insert(Written { span: declaration.span, lines: vec![heading.clone()] })
                .lines
                .extend(lines);
        }
    }
    found
}

fn uncommented(analysis: &Analysis, tree: &SourceFile, mut span: Span) -> String {
    let (mut text, whole) = (String::new(), span);
    let from = tree.comments.partition_point(|comment| comment.start < whole.start);
    for comment in tree.comments[from..].iter().take_while(|comment| comment.end <= whole.end) {
        text += analysis.files.text(Span { end: comment.start, ..span });
        span.start = comment.end;
    }
    text + analysis.files.text(span)
}

fn spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn without(lines: &[String], others: &[String]) -> Vec<String> {
    let mut unmatched = BTreeMap::<&str, usize>::new();
    others.iter().for_each(|line| *unmatched.entry(line).or_default() += 1);
    let mut is_matched =
        |line: &String| unmatched.get_mut(line.as_str()).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
    lines.iter().filter(|line| !is_matched(line)).cloned().collect()
}
