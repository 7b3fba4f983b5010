//! What is wrong with a file, and where.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::legend::Colour;
use crate::Cell;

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
    /// The file breaks the rules of its format, or does not suit its use.
    #[error("{0}")]
    Malformed(String),
    /// The file is in another format or another version of this one, or is past a limit.
    #[error("{0}")]
    Unsupported(String),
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
    /// Every value of a raster is 0 or this, so they may be weights or a mask of either sense.
    /// [`MapOptions::values`](super::MapOptions::values) says which.
    #[error("every value is 0 or {0}, so they may be weights or a mask")]
    Ambiguous(u8),
    /// A raster has several bands and none is [chosen](super::MapOptions::band), or it lacks that one.
    #[error("the raster has {}", no_band(*given, *bands))]
    Band {
        /// The one that was chosen.
        given: Option<usize>,
        /// How many there are.
        bands: usize,
    },
    /// A raster's cells have no one size, unless it is [stated](super::MapOptions::cell_size).
    #[error("{0}; project the raster, or state the size of its cells")]
    CellSize(String),
    /// The grid refused what the file describes.
    #[error(transparent)]
    Grid(#[from] crate::Error),
}

fn either(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(" or ")
}

fn no_band(given: Option<usize>, bands: usize) -> String {
    match given {
        Some(band) => format!("no band {band}, but only 1 to {bands}"),
        None => format!("{bands} bands, and none is chosen"),
    }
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
}

impl FormatErrorKind {
    pub(super) fn in_file(self, file: &Path) -> FormatError {
        FormatError::from(self).in_file(file)
    }

    /// Line 0 stands for none.
    pub(super) fn at_line(self, line: u64) -> FormatError {
        FormatError { file: None, line: (line > 0).then_some(line), kind: self }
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
