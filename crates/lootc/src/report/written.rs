//! Where each table is written, and its text once the patches are applied.

use rustc_hash::FxHashMap;

use crate::pipeline::Analysis;
use crate::source::{FileId, Files, Span};
use crate::syntax::ast::{Action, Block, DeclarationKind, Line};
use crate::syntax::walk;
use crate::{format, patch};

/// A table's text is cut off after this many lines.
const MOST_LINES: usize = 200;

pub(super) struct Written {
    /// Its declaration, then the patches that change it.
    pub places: Vec<Span>,
    pub text: String,
}

/// By name.
pub(super) fn tables(Analysis { files, trees, .. }: &Analysis) -> FxHashMap<String, Written> {
    let patched = patch::apply(files, &Vec::from_iter(trees.iter().map(|tree| &**tree)), &mut Vec::new());
    let declarations = trees.iter().flat_map(|tree| &tree.declarations);
    let patches: Vec<_> = declarations.clone().filter(|it| matches!(it.kind, DeclarationKind::Patch(_))).collect();
    let originals: FxHashMap<_, _> = declarations.map(|declaration| (declaration.span, &declaration.kind)).collect();
    let tables = patched.declarations.iter().filter_map(|declaration| {
        let (DeclarationKind::Table(table), DeclarationKind::Table(original)) =
            (&declaration.kind, originals.get(&declaration.span)?)
        else {
            return None;
        };
        let mut printer = Printer { files, quoted: Vec::new() };
        let mut body = |body| printer.block(body);
        let is_patched = !patches.is_empty() && body(&table.body) != plainly(files, &original.body);
        let named = |patch: &Span| {
            let heading = files.text(*patch).split('{').next().unwrap_or_default().trim_end();
            is_patched && heading.ends_with(&format!(" {}", files.text(table.name.span)))
        };
        let text = if is_patched {
            let heading = files.text(Span { end: original.body.span.start, ..declaration.span });
            let text = heading.to_owned() + &printer.block(&table.body);
            format::format(FileId(0), &text).unwrap_or(text)
        } else {
            files.text(declaration.span).to_owned()
        };
        let is_quoted = |patch: &Span| {
            printer.quoted.iter().any(|span| span.file == patch.file && patch.range().contains(&(span.start as usize)))
        };
        let patches = patches.iter().map(|patch| patch.span).filter(|patch| named(patch) || is_quoted(patch));
        let places = [declaration.span].into_iter().chain(patches).collect();
        Some((table.name.text.to_string(), Written { places, text: abridged(&text) }))
    });
    tables.collect()
}

fn plainly(files: &Files, block: &Block) -> String {
    Printer { files, quoted: Vec::new() }.block(block)
}

fn abridged(text: &str) -> String {
    let mut lines = text.lines();
    let shown: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
    shown.join("\n") + lines.next().map_or("", |_| "\n…")
}

/// Writes out lines that may come from several files.
struct Printer<'a> {
    files: &'a Files,
    /// The lines and the edits that it has used.
    quoted: Vec<Span>,
}

impl Printer<'_> {
    fn block(&mut self, block: &Block) -> String {
        let lines: String = block.lines.iter().map(|line| self.line(line) + "\n").collect();
        format!("{{\n{lines}}}")
    }

    fn line(&mut self, line: &Line) -> String {
        let mut insides = Vec::new();
        walk::each_block(line, false, |block, _| insides.push((block.span, self.block(block))));
        if let Action::Match { arms, .. } = &line.action {
            // A patched arm's span takes in its pattern.
            let rest = |pattern: Span, body: &Line| Span { start: pattern.end, end: body.span.end, ..pattern };
            insides.extend(
                arms.iter().map(|arm| (rest(arm.pattern.span, &arm.body), format!(": {}", self.line(&arm.body)))),
            );
        }
        let mut text = self.files.text(line.span).to_owned();
        for (span, inside) in insides.into_iter().rev().filter(|(span, _)| span.file == line.span.file) {
            text.replace_range((span.start - line.span.start) as usize..(span.end - line.span.start) as usize, &inside);
        }
        self.quoted.push(line.span);
        for scale in &line.scales {
            self.quoted.push(scale.span);
            text += &format!(" // scaled by {}", self.files.text(scale.by.span));
        }
        text
    }
}
