//! From the bytes of the files to their trees.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::source::{File, FileId, Files, Sources};
use crate::syntax::ast::SourceFile;
use crate::{parallel, syntax};

pub(super) fn parse_all(sources: &Sources, diagnostics: &mut Vec<Diagnostic>) -> (Files, Vec<Arc<SourceFile>>) {
    let mut in_order: Vec<_> = sources.files.iter().collect();
    in_order.sort_by_key(|file| (file.layer, &file.path));
    let mut files = Files::default();
    let mut trees = Vec::new();
    let too_large = syntax::refuse_total(files.next_id(), in_order.iter().map(|file| file.bytes.len()).sum());
    if let Some(refusal) = too_large {
        files.push(File { path: in_order[0].path.clone(), text: "".into(), layer: 0 });
        diagnostics.push(refusal);
        return (files, trees);
    }
    let numbered: Vec<_> = (0..).map(FileId).zip(in_order).collect();
    let parsed = parallel::map(&numbered, |(id, raw)| {
        let (text, unreadable) = syntax::decode(*id, &raw.bytes);
        let mut mistakes = Vec::from_iter(unreadable);
        let tree = mistakes.is_empty().then(|| Arc::new(syntax::parse(*id, &text, &mut mistakes)));
        (File { path: raw.path.clone(), text: text.into(), layer: raw.layer }, tree, mistakes)
    });
    for (file, tree, mistakes) in parsed {
        files.push(file);
        trees.extend(tree);
        diagnostics.extend(mistakes);
    }
    // What a file that was not read declares is unknown, and every use of it would be reported.
    if trees.len() < sources.files.len() || trees.iter().any(|tree| tree.cut_short) {
        trees.clear();
    }
    (files, trees)
}
