//! Requests and edits as one JSON array, laid out in any way and read an element at a time.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridswarm::vocabulary::Options;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::json_lines::{MAX_LINE_BYTES, action};
use super::{Instruction, at_line};

pub fn read(
    text: &mut dyn BufRead,
    path: &Path,
    defaults: &Arc<Options>,
    visit: &mut dyn FnMut(Instruction) -> Result<()>,
) -> Result<()> {
    let (seen, mut stopped) = (Seen::default(), Ok(()));
    let element = |json: &str| {
        seen.element_bytes.set(0);
        // The parser stops on an object's last byte.
        let line = 1 + seen.line_feeds.get().saturating_sub(json.matches('\n').count() as u64);
        // An id comes back as it was written, in a row that must stay one line.
        let action = at_line(action(&json.replace(['\n', '\r'], " "), defaults), path, line);
        stopped =
            action.and_then(|it| it.map_or(Ok(()), |action| visit(Instruction { line, action })));
        stopped.is_ok()
    };
    let mut parser = serde_json::Deserializer::from_reader(Counted { text, seen: &seen });
    let parsed = parser.deserialize_seq(Elements(element)).and_then(|()| parser.end());
    stopped?;
    let parsed = parsed.map_err(|error| anyhow!("{error}; expected one array of objects"));
    at_line(parsed, path, 1 + seen.line_feeds.get())
}

/// How far the parser has come.
#[derive(Default)]
struct Seen {
    line_feeds: Cell<u64>,
    element_bytes: Cell<u64>,
}

/// The parser reads a byte at a time, so what has passed through this is what it has seen.
struct Counted<'a, R> {
    text: R,
    seen: &'a Seen,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Seen { line_feeds, element_bytes } = self.seen;
        if element_bytes.get() >= MAX_LINE_BYTES {
            return Err(io::Error::other("an element is longer than 64 MiB"));
        }
        let count = self.text.read(bytes)?;
        element_bytes.update(|total| total + count as u64);
        let feeds = bytes[..count].iter().filter(|&&byte| byte == b'\n').count();
        line_feeds.update(|total| total + feeds as u64);
        Ok(count)
    }
}

/// Hands each element's text to a function, which says whether to go on.
struct Elements<F>(F);

impl<'de, F: FnMut(&str) -> bool> Visitor<'de> for Elements<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        while let Some(element) = elements.next_element::<Box<RawValue>>()? {
            if !(self.0)(element.get()) {
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}
