//! What a chunked world can refuse, and why.

use super::{ChunkCoord, MAX_CHUNK_SIDE, MAX_WANTED_CHUNKS};
use crate::error::Error;
use crate::geometry::Cell;

/// Whatever a [`ChunkSource`](super::ChunkSource) fails with.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// Why a call about chunks was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ChunkError {
    /// A text is not the JSON of a definition.
    #[error("not a chunk grid definition: {0}")]
    Payload(String),
    /// A number in a definition, in options or in a pawn makes no sense.
    #[error("`{name}` is {value:?}, but must be {expected}")]
    Number {
        /// The field or argument.
        name: &'static str,
        /// Its value, or that of the offending axis.
        value: f64,
        /// The values allowed.
        expected: &'static str,
    },
    /// An anchor's coordinates are not all from −2²⁰ to 2²⁰−1.
    #[error("the anchor {0} is outside the chunks from -1048576 to 1048575")]
    AnchorOutOfRange(ChunkCoord),
    /// A position is in no chunk.
    #[error("the position {0:?} is not finite, or outside the chunks from -1048576 to 1048575")]
    NoSuchChunk([f64; 3]),
    /// One ring alone has more than [`MAX_WANTED_CHUNKS`].
    #[error("a ring of {0} has more than {MAX_WANTED_CHUNKS} chunks")]
    RingTooWide(u32),
    /// A pawn's lead line is more than 32,768 of a chunk's shortest sides long.
    #[error("the velocity {0:?} leads too far ahead: lower it, or `lead_seconds`")]
    LeadTooLong([f64; 3]),
    /// The pawns together want more than [`MAX_WANTED_CHUNKS`].
    #[error("the pawns' rings and lead lines cover more than {MAX_WANTED_CHUNKS} chunks")]
    TooManyChunks,
    /// An update's time is before that of the last.
    #[error("the time {now} is before that of the last update, {last}")]
    TimeWentBack {
        /// The time given.
        now: f64,
        /// The time of the last update.
        last: f64,
    },
    /// A world was asked for on a definition whose chunks are stacked.
    #[error("a world needs a planar definition")]
    NotPlanar,
    /// A chunk would have no cells, or a side above [`MAX_CHUNK_SIDE`].
    #[error("a chunk has from 1 to {MAX_CHUNK_SIDE} cells a side, not {0}×{1}")]
    ChunkSize(u32, u32),
    /// The chunks connected to this one would span more than [`MAX_SIDE`](crate::MAX_SIDE) cells.
    #[error("the chunks connected to {0} would span more than {max} cells", max = crate::MAX_SIDE)]
    ClusterTooLarge(ChunkCoord),
    /// The cell is in a chunk that is not loaded.
    #[error("the cell {0} is in a chunk that is not loaded")]
    NotLoaded(Cell),
    /// The ends of a new link are in loaded chunks that no loaded chunks join.
    #[error("the cells {0} and {1} cannot be linked: no loaded chunks join theirs")]
    NotConnected(Cell, Cell),
    /// A source replaced this chunk by one of another place or size, or with unknown layers.
    #[error("the source gave another place's or another world's cells for the chunk {0}")]
    ForeignChunk(ChunkCoord),
    /// The source could not load or store a chunk.
    #[error("the source failed on the chunk {chunk}")]
    Source {
        /// The chunk.
        chunk: ChunkCoord,
        /// The source's own error.
        source: SourceError,
    },
    /// A weight, layer or mover was refused, as a grid would refuse it.
    #[error(transparent)]
    Grid(#[from] Error),
}

/// Refuses a number that is not finite.
pub(super) fn finite(name: &'static str, value: f64) -> Result<(), ChunkError> {
    require(value.is_finite(), name, value, "a finite number")
}

pub(super) fn not_negative(name: &'static str, value: f64) -> Result<(), ChunkError> {
    require(value.is_finite() && value >= 0.0, name, value, "a finite number from 0 up")
}

pub(super) fn positive(name: &'static str, value: f64) -> Result<(), ChunkError> {
    require(value.is_finite() && value > 0.0, name, value, "a finite number above 0")
}

fn require(
    holds: bool,
    name: &'static str,
    value: f64,
    expected: &'static str,
) -> Result<(), ChunkError> {
    if holds { Ok(()) } else { Err(ChunkError::Number { name, value, expected }) }
}
