//! Byte offsets to the lines and UTF-16 columns that editors count, and back.

use gen_lsp_types::{Position, Range};

pub(super) struct Positions {
    /// Where each line starts.
    lines: Vec<usize>,
    /// For each character outside ASCII: where it ends, in bytes and in UTF-16 units.
    wide: Vec<(usize, usize)>,
}

impl Positions {
    pub(super) fn of(text: &str) -> Self {
        let (mut lines, mut wide, mut units) = (vec![0], Vec::new(), 0);
        for (at, character) in text.char_indices() {
            units += character.len_utf16();
            if character == '\n' || character == '\r' && !text[at + 1..].starts_with('\n') {
                lines.push(at + 1);
            } else if !character.is_ascii() {
                wide.push((at + character.len_utf8(), units));
            }
        }
        Self { lines, wide }
    }

    fn units_before(&self, offset: usize) -> usize {
        let earlier = &self.wide[..self.wide.partition_point(|&(end, _)| end <= offset)];
        earlier.last().map_or(offset, |&(end, units)| units + offset - end)
    }

    pub(super) fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|&start| start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.lines[line]);
        Position { line: line as u32, character: character as u32 }
    }

    pub(super) fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    /// A position past the end of its line or of the text means that end.
    pub(super) fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.lines.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_reached = |character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        };
        text[start..].find(is_reached).map_or(text.len(), |length| start + length)
    }

    pub(super) fn bytes(&self, text: &str, range: Range) -> std::ops::Range<usize> {
        let start = self.offset(text, range.start);
        start..self.offset(text, range.end).max(start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emoji_is_two_columns_and_an_accent_one() {
        let text = "é🗡x\r\nçy\rz";
        let positions = Positions::of(text);
        for (letter, line, character) in [('x', 0, 3), ('y', 1, 1), ('z', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position { line, character });
            assert_eq!((positions.position(offset), positions.offset(text, position)), (position, offset));
        }
        let offset = |line, character| positions.offset(text, Position { line, character });
        assert_eq!([offset(0, 2), offset(0, 99), offset(9, 0)], [2, 7, text.len()]);
    }
}
