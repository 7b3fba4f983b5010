//! A text file, one non-blank line at a time or whole.

use std::fs::File;
use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::MapOptions;
use super::error::{FormatError, FormatErrorKind, malformed};
use crate::text::{Decoded, decoded};

/// Far more than the widest map row, so that only a file of another kind reaches it.
const MAX_LINE_BYTES: u64 = 1 << 20;

pub(super) struct Lines<R> {
    reader: Decoded<R>,
    file: Option<PathBuf>,
    number: u64,
    text: String,
    held: bool,
}

impl Lines<File> {
    pub fn open(path: &Path, options: &MapOptions) -> Result<Self, FormatError> {
        Ok(Self::new(options.open(path)?, Some(path)))
    }
}

/// The whole text of a file, which is refused if it is longer than `max_mib`.
pub(super) fn read_text(
    path: &Path,
    options: &MapOptions,
    max_mib: u64,
) -> Result<String, FormatError> {
    let file = options.open(path)?;
    if file.metadata()?.len() > max_mib << 20 {
        return Err(malformed!("a file of this kind is at most {max_mib} MiB").in_file(path));
    }
    std::io::read_to_string(decoded(file.take(max_mib << 20)))
        .map_err(|error| FormatError::from(error).in_file(path))
}

impl<R: Read> Lines<R> {
    pub fn new(reader: R, file: Option<&Path>) -> Self {
        Self {
            reader: decoded(reader),
            file: file.map(Path::to_owned),
            number: 0,
            text: String::new(),
            held: false,
        }
    }

    /// Moves to the next line that is not blank, and says whether there is one.
    pub fn advance(&mut self) -> Result<bool, FormatError> {
        self.advance_to(|lines| !lines.text().is_empty())
    }

    /// The same for the next line that `counts`.
    pub fn advance_to(&mut self, counts: fn(&Self) -> bool) -> Result<bool, FormatError> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        loop {
            self.text.clear();
            let read = (&mut self.reader).take(MAX_LINE_BYTES).read_line(&mut self.text);
            if matches!(read, Ok(0)) {
                return Ok(false);
            }
            self.number += 1;
            if read.map_err(|error| self.error(error))? as u64 == MAX_LINE_BYTES {
                return Err(self.error(malformed!("the line is longer than 1 MiB")));
            }
            if self.number == 1 && self.text().contains('\r') {
                return Err(
                    self.error(malformed!("lines end in CR alone; save the file with LF or CRLF"))
                );
            }
            if counts(self) {
                return Ok(true);
            }
        }
    }

    /// Makes the next `advance` stay on the present line.
    pub fn hold(&mut self) {
        self.held = true;
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// With any tabs at its ends, which stand for empty fields.
    pub fn untrimmed(&self) -> &str {
        self.text.trim_matches([' ', '\r', '\n'])
    }

    /// The line's first word in lower case, and the rest of it.
    pub fn key_and_value(&self) -> (String, &str) {
        let (key, value) = self.text().split_once(char::is_whitespace).unwrap_or((self.text(), ""));
        (key.to_ascii_lowercase(), value.trim_start())
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    /// An error on the present line.
    pub fn error(&self, kind: impl Into<FormatErrorKind>) -> FormatError {
        self.error_at(self.number, kind)
    }

    pub fn error_at(&self, line: u64, kind: impl Into<FormatErrorKind>) -> FormatError {
        self.file.iter().fold(kind.into().at_line(line), |error, file| error.in_file(file))
    }
}
