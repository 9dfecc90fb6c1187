//! Cuts the editor's stream into the bodies of its messages.

use std::io::{self, BufRead, ErrorKind, Read};

use crate::limits::FILE_BYTES;

/// Room for the largest file, were every byte of it escaped.
const MESSAGE_BYTES: u64 = 7 * FILE_BYTES as u64;
/// How much of the end of a line is looked at for a header.
const HEADER_BYTES: u64 = 256;

/// None at the end of the stream. After `InvalidData`, the next call finds the next header.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let Some(line) = end_of_line(input)? else { return Ok(None) };
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, written)), _) => {
                let (written, most) = (written.trim(), MESSAGE_BYTES >> 20);
                let refusal = || {
                    io::Error::new(
                        ErrorKind::InvalidData,
                        format!("its length is `{written}`, and the most is {most} MiB"),
                    )
                };
                length = Some(written.parse().ok().filter(|length| *length <= MESSAGE_BYTES).ok_or_else(refusal)?);
            }
            (None, Some(length)) if line.trim().is_empty() => {
                let mut body = Vec::new();
                return Ok((input.take(length).read_to_end(&mut body)? as u64 == length).then_some(body));
            }
            (None, _) => {}
        }
    }
}

/// In lower case. The body of a message that was refused runs on into the next header.
fn end_of_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(HEADER_BYTES as usize));
        if input.take(HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(String::from_utf8_lossy(&line).to_ascii_lowercase()))
}
