//! What is wrong with a file, and where.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::MapFormat;
use super::legend::Colour;
use crate::{Cell, MAX_SIDE};

/// Why a file was refused. It displays as `file:line: cause`.
#[derive(Debug)]
pub struct FormatError {
    file: Option<PathBuf>,
    line: Option<u64>,
    kind: FormatErrorKind,
}

/// The cause of a [`FormatError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FormatErrorKind {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text breaks the rules of its format.
    #[error("{0}")]
    Malformed(String),
    /// The file is in another format, or another version of this one.
    #[error("{0}")]
    Unsupported(String),
    /// A width or height above [`MAX_SIDE`].
    #[error("a side of {0} cells is past the limit of {MAX_SIDE}")]
    TooLarge(u64),
    /// A symbol that the legend gives no meaning.
    #[error("unknown symbol {symbol:?} at x = {x}")]
    UnknownSymbol {
        /// The symbol.
        symbol: char,
        /// Its column, counted from 0.
        x: usize,
    },
    /// A pixel whose colour the legend gives no meaning.
    #[error("unknown colour {} at {cell}", Colour(*colour))]
    UnknownColour {
        /// Its red, green and blue.
        colour: [u8; 3],
        /// The first pixel that has it.
        cell: Cell,
    },
    /// No layer of a Tiled map was named as solid, or one that it does not have.
    #[error("{}; the layers and their groups are {layers:?}", no_layer(given.as_deref()))]
    SolidLayer {
        /// The name that matches nothing, if one was given.
        given: Option<String>,
        /// The names that would match.
        layers: Vec<String>,
    },
    /// A scenario's map is at none of these paths.
    #[error("the map was not found as {}", either(.0))]
    MapNotFound(Vec<PathBuf>),
    /// A scenario was written for a map of another size.
    #[error(
        "the scenario is for a {}×{} map, but {} is {}×{}",
        expected.0, expected.1, map.display(), found.0, found.1
    )]
    SizeMismatch {
        /// The map's file.
        map: PathBuf,
        /// The width and height that the scenario states.
        expected: (u32, u32),
        /// The map's width and height.
        found: (u32, u32),
    },
    /// The grid refused what the file describes.
    #[error(transparent)]
    Grid(#[from] crate::Error),
    /// The file's extension names no format, and it does not open as a Moving AI map does.
    #[error("the file is in no known format; the formats are {}", MapFormat::list())]
    UnknownFormat,
    /// A finite value of a raster that is out of range for what it is read as.
    #[error("the value {value:?} at {cell} is outside {} to {}", range.start(), range.end())]
    BadValue {
        /// The value.
        value: f32,
        /// The first cell that has such a value.
        cell: Cell,
        /// The values that are allowed.
        range: RangeInclusive<f32>,
    },
}

fn either(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" or ")
}

fn no_layer(given: Option<&str>) -> String {
    given.map_or("no layer is named as solid".into(), |name| format!("no layer is called {name:?}"))
}

impl FormatError {
    /// The file at fault, if the text came from one.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<u64> {
        self.line
    }

    /// The cause.
    pub fn kind(&self) -> &FormatErrorKind {
        &self.kind
    }

    /// Whether the file could not be read at all, as opposed to holding bytes that are no text.
    pub(super) fn is_read_failure(&self) -> bool {
        matches!(&self.kind, FormatErrorKind::Io(error) if error.kind() != io::ErrorKind::InvalidData)
    }

    /// Names the file, unless the fault already lies in another that this one refers to.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(super) fn at_line(mut self, line: u64) -> Self {
        self.line = (line > 0).then_some(line);
        self
    }
}

impl<K: Into<FormatErrorKind>> From<K> for FormatError {
    fn from(kind: K) -> Self {
        Self { file: None, line: None, kind: kind.into() }
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}:{line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.kind.fmt(f)
    }
}

impl std::error::Error for FormatError {}

/// Shorthand for [`FormatErrorKind::Malformed`] with a formatted message.
macro_rules! malformed {
    ($($message:tt)*) => {
        $crate::formats::FormatErrorKind::Malformed(format!($($message)*))
    };
}
pub(super) use malformed;

/// Shorthand for [`FormatErrorKind::Unsupported`] with a formatted message.
macro_rules! unsupported {
    ($($message:tt)*) => {
        $crate::formats::FormatErrorKind::Unsupported(format!($($message)*))
    };
}
pub(super) use unsupported;

/// A file's own text as a message may show it: quoted, short, and free of control characters.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}
