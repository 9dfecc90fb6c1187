//! The text that the compiler reads, and places in it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// A file's position in [`Files`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A run of bytes in one file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Self { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One decoded `.loot` file.
#[derive(Clone, Debug)]
pub struct File {
    /// As messages show it. It never reaches the compiled bytes.
    pub path: String,
    pub text: Arc<str>,
    /// 0 for the rule set's own files, then one more for each patch layer.
    pub layer: u32,
}

/// Every file of a rule set and its patch layers.
#[derive(Clone, Debug, Default)]
pub struct Files(Vec<(File, OnceLock<Vec<Position>>)>);

/// A line and a column, counted from 1 in characters.
type Position = (usize, usize);

/// A file's index holds the position of every so many bytes, so that placing thousands of
/// messages does not read a long file, or one long line, thousands of times.
const INDEX_STEP: usize = 512;

fn advance(from: Position, bytes: &[u8]) -> Position {
    bytes.iter().fold(from, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        // These continue a character.
        0x80..=0xbf => (line, column),
        _ => (line, column + 1),
    })
}

fn index(text: &[u8]) -> Vec<Position> {
    let mut index = vec![(1, 1)];
    for step in text.chunks_exact(INDEX_STEP) {
        index.push(advance(index[index.len() - 1], step));
    }
    index
}

impl Files {
    pub fn next_id(&self) -> FileId {
        FileId(self.0.len() as u32)
    }

    pub fn push(&mut self, file: File) -> FileId {
        let id = self.next_id();
        self.0.push((file, OnceLock::new()));
        id
    }

    pub fn get(&self, id: FileId) -> &File {
        &self.0[id.0 as usize].0
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &File)> {
        (0..).map(FileId).zip(self.0.iter().map(|(file, _)| file))
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or_default()
    }

    /// The line and column where `span` starts, counted from 1 in characters.
    pub fn position(&self, span: Span) -> Position {
        let (file, positions) = &self.0[span.file.0 as usize];
        let text = file.text.as_bytes();
        let start = text.len().min(span.start as usize);
        let step = start / INDEX_STEP;
        advance(positions.get_or_init(|| index(text))[step], &text[step * INDEX_STEP..start])
    }

    /// `path:line`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.get(span.file).path, self.position(span).0)
    }
}

/// The files to compile, as bytes. Their order within a layer does not matter.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(crate) files: Vec<RawFile>,
    layer: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct RawFile {
    pub path: String,
    pub bytes: Vec<u8>,
    pub layer: u32,
}

impl Sources {
    pub fn new() -> Self {
        Self::default()
    }

    /// A rule set of one file.
    pub fn single(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let mut sources = Self::new();
        sources.add(path, bytes);
        sources
    }

    /// Adds a file to the current layer. `path` is only shown in messages.
    pub fn add(&mut self, path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> &mut Self {
        self.files.push(RawFile { path: path.into(), bytes: bytes.into(), layer: self.layer });
        self
    }

    /// Starts a patch layer: files added from now on are applied over the earlier ones.
    pub fn start_layer(&mut self) -> &mut Self {
        self.layer += 1;
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_across_the_index() {
        let text = format!("a\n{}\n\né", "ç宝".repeat(700));
        let mut files = Files::default();
        let file = files.push(File { path: String::new(), text: text.as_str().into(), layer: 0 });
        let at = |offset| files.position(Span::new(file, offset..offset));
        assert_eq!([at(0), at(2), at(2 + 5 * 699), at(text.len())], [(1, 1), (2, 1), (2, 1399), (4, 2)]);
    }
}
