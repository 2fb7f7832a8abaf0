//! One message on a stream: a `Content-Length` header, an empty line, and a body of JSON.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value;

use crate::lsp::protocol::INVALID_TEXT;

/// The next message, or `None` at the end of the stream.
pub fn read(input: &mut impl BufRead) -> Option<serde_json::Result<Value>> {
    let length = read_header(input)?;
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    if (body.len() as u64) < length {
        return None;
    }
    if let Ok(message) = serde_json::from_slice(&body) {
        return Some(Ok(message));
    }
    // Dropping an edit would leave our copy of the text wrong for good, so the body is mended.
    let mended = replace_lone_surrogates(&replace_invalid_bytes(&body));
    Some(serde_json::from_str(&mended))
}

pub fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let body = serde_json::to_string(message)?;
    let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    output.write_all(framed.as_bytes())?;
    output.flush()
}

/// Returns the length of the body. Anything before a valid `Content-Length` is skipped.
fn read_header(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line).ok()? == 0 {
            return None;
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
}

/// Neovim sends the bytes of a buffer as they are, even if they are not UTF-8.
fn replace_invalid_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for _ in chunk.invalid() {
            text.push(INVALID_TEXT);
        }
    }
    text
}

/// A JavaScript string can hold half of a character, which JSON writes as an escape like `\ud83d`.
fn replace_lone_surrogates(json: &str) -> String {
    const ESCAPE_LENGTH: usize = "\\u0000".len();
    let mut mended = String::with_capacity(json.len());
    let mut rest = json;
    while let Some(backslash) = rest.find('\\') {
        mended.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let next_unit = rest.get(ESCAPE_LENGTH..).and_then(leading_code_unit);
        let kept_length = match (leading_code_unit(rest), next_unit) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => 2 * ESCAPE_LENGTH,
            (Some(0xd800..=0xdfff), _) => {
                mended.push(INVALID_TEXT);
                rest = &rest[ESCAPE_LENGTH..];
                continue;
            }
            _ if rest.starts_with("\\\\") => 2,
            _ => 1,
        };
        mended.push_str(&rest[..kept_length]);
        rest = &rest[kept_length..];
    }
    mended + rest
}

/// The value of the `\u` escape with which the text starts, if it does.
fn leading_code_unit(json: &str) -> Option<u16> {
    let digits = json.strip_prefix("\\u")?.get(..4)?;
    u16::from_str_radix(digits, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_body(body: &[u8]) -> Value {
        let header = format!("junk\r\n\r\ncontent-length: {}\r\nA: b\r\n\r\n", body.len());
        let stream = [header.as_bytes(), body].concat();
        read(&mut stream.as_slice()).unwrap().unwrap()
    }

    #[test]
    fn invalid_text_keeps_its_width() {
        assert_eq!(read_body(b"\"a\xe9\xffb\""), "a\x7f\x7fb");
        let escapes = br#""\ud83d \ud83d\ude00 \ude00 \\ud83d""#;
        assert_eq!(read_body(escapes), "\x7f 😀 \x7f \\ud83d");
    }

    #[test]
    fn a_body_that_is_cut_short_ends_the_stream() {
        let mut stream = b"Content-Length: 99999999999999\r\n\r\n{}".as_slice();
        assert!(read(&mut stream).is_none());
    }
}
