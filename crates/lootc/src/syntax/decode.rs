//! Bytes to text.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::{FILE_BYTES, SOURCE_BYTES};
use crate::source::{FileId, Span};

const SAVE_AS_UTF8: &str = "save the file as UTF-8: most editors offer that under \"Save As\"";
/// How much of a line is shown on each side of a byte that cannot be read.
const CONTEXT_BYTES: usize = 200;

/// How a file's text is stored, going by its first bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16Little,
    Utf16Big,
}

impl Encoding {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let marked = [Self::Utf8WithMark, Self::Utf16Little, Self::Utf16Big];
        marked.into_iter().find(|encoding| bytes.starts_with(encoding.mark())).unwrap_or(Self::Utf8)
    }

    fn mark(self) -> &'static [u8] {
        match self {
            Self::Utf8 => b"",
            Self::Utf8WithMark => b"\xEF\xBB\xBF",
            Self::Utf16Little => b"\xFF\xFE",
            Self::Utf16Big => b"\xFE\xFF",
        }
    }

    pub(crate) fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = self.mark().to_vec();
        match self {
            Self::Utf8 | Self::Utf8WithMark => bytes.extend(text.as_bytes()),
            Self::Utf16Little => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            Self::Utf16Big => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        }
        bytes
    }
}

/// The mistake, placed in the file `first`, if a rule set of so many bytes is not to be read.
pub(crate) fn refuse_total(first: FileId, bytes: usize) -> Option<Diagnostic> {
    let title = format!("the files are together larger than the limit of {} MiB", SOURCE_BYTES >> 20);
    (bytes > SOURCE_BYTES).then(|| Diagnostic::new(codes::TEXT_LIMIT, Span::new(first, 0..0), title))
}

/// The text of a file, whatever its encoding. If it cannot be read, this is as much text as the
/// diagnostic needs, and is not to be parsed.
pub(crate) fn decode(id: FileId, bytes: &[u8]) -> (String, Option<Diagnostic>) {
    let start = Span::new(id, 0..0);
    if bytes.len() > FILE_BYTES {
        let title = format!("this file is larger than the limit of {} MiB", FILE_BYTES >> 20);
        let refusal = Diagnostic::new(codes::TEXT_LIMIT, start, title).help("split it into several `.loot` files");
        return (String::new(), Some(refusal));
    }
    let encoding = Encoding::of(bytes);
    let body = &bytes[encoding.mark().len()..];
    let (text, mistake) = match encoding {
        Encoding::Utf8 | Encoding::Utf8WithMark => utf8(id, body),
        Encoding::Utf16Little => utf16(id, body, u16::from_le_bytes),
        Encoding::Utf16Big => utf16(id, body, u16::from_be_bytes),
    };
    if text.chars().take(64).filter(|&character| character == '\0').count() > 1 {
        let refusal = Diagnostic::new(codes::ENCODING, start, "this file is not UTF-8 text")
            .note("it has zero bytes, as binary files, UTF-32 and UTF-16 with no byte order mark do");
        return (String::new(), Some(refusal.help(SAVE_AS_UTF8)));
    }
    (without_lone_returns(text), mistake)
}

fn utf8(id: FileId, bytes: &[u8]) -> (String, Option<Diagnostic>) {
    let bad = match std::str::from_utf8(bytes) {
        Ok(text) => return (text.to_owned(), None),
        Err(error) => error.valid_up_to(),
    };
    let line = bytes[bad..].iter().take(CONTEXT_BYTES).take_while(|&&byte| byte != b'\n').count();
    let text = String::from_utf8_lossy(&bytes[..bad + line]).into_owned();
    let mistake = Diagnostic::new(codes::ENCODING, replacement_at(id, bad), "this file is not saved as UTF-8")
        .label(format!("the byte {:#04X} is a different letter in each code page", bytes[bad]))
        .note("it seems to be in a legacy code page, such as Windows-1252 (\"ANSI\")");
    (text, Some(mistake.help(SAVE_AS_UTF8)))
}

fn utf16(id: FileId, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (String, Option<Diagnostic>) {
    let (pairs, odd) = bytes.as_chunks::<2>();
    let cut_short = odd.first().map(|_| None);
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).chain(cut_short) {
        let Some(character) = character else {
            let mistake =
                Diagnostic::new(codes::ENCODING, replacement_at(id, text.len()), "this UTF-16 file is damaged");
            text.push(char::REPLACEMENT_CHARACTER);
            return (text, Some(mistake.label("half of a character is missing").help(SAVE_AS_UTF8)));
        };
        text.push(character);
    }
    (text, None)
}

fn replacement_at(id: FileId, at: usize) -> Span {
    Span::new(id, at..at + char::REPLACEMENT_CHARACTER.len_utf8())
}

/// Editors take a lone carriage return as a line end, so line numbers must too.
fn without_lone_returns(text: String) -> String {
    if text.match_indices('\r').all(|(at, _)| text[at + 1..].starts_with('\n')) {
        return text;
    }
    let lone = |at: usize, character: char| character == '\r' && !text[at + 1..].starts_with('\n');
    text.char_indices().map(|(at, character)| if lone(at, character) { '\n' } else { character }).collect()
}
