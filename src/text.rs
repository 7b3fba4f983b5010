//! Callers' text, on its way in and back out in a message.

use std::io::{BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

pub(crate) type Decoded<R> = BufReader<DecodeReaderBytes<R, Vec<u8>>>;

/// `bytes` as UTF-8, from whichever encoding a byte-order mark names.
pub fn decoded<R: Read>(bytes: R) -> Decoded<R> {
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::with_capacity(1 << 16, text)
}

/// The start of `text`, short enough for a message.
pub fn excerpt(text: &str) -> String {
    text.char_indices().nth(60).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
