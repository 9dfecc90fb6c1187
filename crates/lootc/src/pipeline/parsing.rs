//! From the bytes of the files to their trees.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::source::{File, FileId, Sources};
use crate::syntax::ast::SourceFile;
use crate::{parallel, syntax};

#[derive(Clone)]
pub(super) struct Parsed {
    pub file: File,
    /// None if it could not be read.
    pub tree: Option<Arc<SourceFile>>,
    pub mistakes: Vec<Diagnostic>,
}

/// In the order of their ids. What `earlier` has under the same id is read again only where it differs.
pub(super) fn parse_all(sources: &Sources, earlier: &[Parsed]) -> Vec<Parsed> {
    let mut in_order: Vec<_> = sources.files.iter().collect();
    in_order.sort_by_key(|file| (file.layer, &file.path));
    if let Some(refusal) = syntax::refuse_total(FileId(0), in_order.iter().map(|file| file.bytes.len()).sum()) {
        let file = File { path: in_order[0].path.clone(), text: "".into(), layer: 0 };
        return vec![Parsed { file, tree: None, mistakes: vec![refusal] }];
    }
    parallel::map(&Vec::from_iter((0..).map(FileId).zip(in_order)), |(id, raw)| {
        let (text, unreadable) = syntax::decode(*id, &raw.bytes);
        let file = File { path: raw.path.clone(), text: text.into(), layer: raw.layer };
        let mut mistakes = Vec::from_iter(unreadable);
        let tree = mistakes.is_empty().then(|| match earlier.get(id.0 as usize) {
            Some(Parsed { file: old, tree: Some(tree), mistakes: known }) if old.text == file.text => {
                mistakes.clone_from(known);
                tree.clone()
            }
            Some(Parsed { file: old, tree: Some(tree), mistakes: known }) => {
                let earlier = syntax::Earlier { text: &old.text, tree, mistakes: known };
                Arc::new(syntax::reparse(&earlier, &file.text, &mut mistakes))
            }
            _ => Arc::new(syntax::parse(*id, &file.text, &mut mistakes)),
        });
        Parsed { file, tree, mistakes }
    })
}
