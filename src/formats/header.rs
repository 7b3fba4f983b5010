//! The `key value` lines that open maps, patches and dynamic scenarios, and the numbers in them.

use std::collections::HashMap;
use std::io::Read;
use std::str::FromStr;

use super::error::{FormatError, FormatErrorKind, malformed, quoted, unsupported};
use super::lines::Lines;
use crate::{MAX_SIDE, Rect};

/// The value and the line of each key, which is in lower case.
pub(super) struct Header(HashMap<String, (String, u64)>);

impl Header {
    /// Reads lines that begin with one of `keys`, in any order, and stops before a line that
    /// begins with `end`, or at the end of the file.
    pub fn read(
        lines: &mut Lines<impl Read>,
        keys: &[&str],
        end: &str,
    ) -> Result<Self, FormatError> {
        let mut entries = HashMap::new();
        while lines.advance()? {
            let (key, value) = lines.key_and_value();
            if key == end {
                lines.hold();
                break;
            }
            if !keys.contains(&key.as_str()) {
                let (keys, found) = (keys.join("`, `"), quoted(lines.text()));
                return Err(lines.error(malformed!("expected `{keys}` or `{end}`, found {found}")));
            }
            if entries.contains_key(&key) {
                return Err(lines.error(malformed!("`{key}` is given twice")));
            }
            entries.insert(key, (value.to_owned(), lines.number()));
        }
        Ok(Self(entries))
    }

    /// Like `read`, but `end` must come, alone on its line, and is passed over.
    pub fn read_through(
        lines: &mut Lines<impl Read>,
        keys: &[&str],
        end: &str,
    ) -> Result<Self, FormatError> {
        let header = Self::read(lines, keys, end)?;
        if !lines.advance()? {
            return Err(lines.error(malformed!("the file ends before its `{end}` line")));
        }
        if !lines.key_and_value().1.is_empty() {
            return Err(lines.error(malformed!("`{end}` must stand alone on its line")));
        }
        Ok(header)
    }

    /// The value of `key` as `parse` reads it, with any error placed on that key's line.
    pub fn value<T>(
        &self,
        lines: &Lines<impl Read>,
        key: &str,
        parse: impl FnOnce(&str) -> Result<T, FormatErrorKind>,
    ) -> Result<T, FormatError> {
        match self.0.get(key) {
            Some((value, line)) => parse(value).map_err(|kind| lines.error_at(*line, kind)),
            None => Err(lines.error(malformed!("the header has no `{key}` line"))),
        }
    }

    /// The width and the height.
    pub fn size(&self, lines: &Lines<impl Read>) -> Result<(u32, u32), FormatError> {
        let read = |key| self.value(lines, key, |text| side(key, text));
        Ok((read("width")?, read("height")?))
    }
}

/// Reads the whole number that a message would call `name`.
pub(super) fn whole<T: FromStr>(name: &str, text: &str) -> Result<T, FormatErrorKind> {
    text.parse()
        .map_err(|_| malformed!("{name} must be a whole number in range, not {}", quoted(text)))
}

/// Reads a width or a height.
pub(super) fn side(name: &str, text: &str) -> Result<u32, FormatErrorKind> {
    checked_side(name, whole(name, text)?)
}

pub(super) fn checked_side(name: &str, cells: u64) -> Result<u32, FormatErrorKind> {
    match u32::try_from(cells) {
        Ok(0) => Err(malformed!("{name} must be at least 1")),
        Ok(side @ ..=MAX_SIDE) => Ok(side),
        _ => Err(unsupported!("a side of {cells} cells is past the limit of {MAX_SIDE}")),
    }
}

/// The cells of a map whose header states this size.
pub(super) fn checked_bounds(width: u64, height: u64) -> Result<Rect, FormatErrorKind> {
    Ok(Rect::new(0, 0, checked_side("width", width)?, checked_side("height", height)?))
}
