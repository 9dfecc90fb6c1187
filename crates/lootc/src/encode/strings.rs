//! The strings section. A text that ends another is not written again: `blocks/dirt` holds `dirt`.

use rustc_hash::FxHashMap;

pub(super) struct Strings<'a> {
    pub bytes: Vec<u8>,
    offsets: FxHashMap<&'a str, u32>,
}

impl<'a> Strings<'a> {
    pub(super) fn new(mut texts: Vec<&'a str>) -> Self {
        // Read backwards and in descending order, each text follows any that it ends.
        texts.sort_unstable_by(|a, b| b.bytes().rev().cmp(a.bytes().rev()));
        let mut strings = Self { bytes: vec![0], offsets: FxHashMap::default() };
        let mut last = "";
        for text in texts {
            if !last.ends_with(text) {
                strings.bytes.extend(text.bytes().chain([0]));
                last = text;
            }
            strings.offsets.insert(text, (strings.bytes.len() - 1 - text.len()) as u32);
        }
        strings
    }

    /// The offset of one of the texts. Any other is written as the empty text.
    pub(super) fn offset(&self, text: &str) -> u32 {
        self.offsets.get(text).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endings_are_shared() {
        let strings = Strings::new(vec!["dirt", "ore", "blocks/dirt", "dirt"]);
        assert_eq!(strings.bytes, b"\0blocks/dirt\0ore\0");
        assert_eq!(["blocks/dirt", "dirt", "ore", "other"].map(|text| strings.offset(text)), [1, 8, 13, 0]);
    }
}
