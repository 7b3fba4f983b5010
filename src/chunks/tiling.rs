//! Which cells make up which chunk.

use super::{ChunkCoord, ChunkError, MAX_CHUNK_SIDE};
use crate::geometry::{Cell, Rect};

/// The columns and rows of one chunk. Every cell of a chunk in range is within ±2³⁰.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub columns: u32,
    pub rows: u32,
}

impl Tiling {
    pub fn new(columns: u32, rows: u32) -> Result<Self, ChunkError> {
        let fits = |side| (1..=MAX_CHUNK_SIDE).contains(&side);
        if fits(columns) && fits(rows) {
            Ok(Self { columns, rows })
        } else {
            Err(ChunkError::ChunkSize(columns, rows))
        }
    }

    pub fn chunk(self, cell: Cell) -> ChunkCoord {
        ChunkCoord::new(
            cell.x.div_euclid(self.columns as i32),
            0,
            cell.y.div_euclid(self.rows as i32),
        )
    }

    /// The cells of a chunk that is in range, or next to one that is.
    pub fn rect(self, chunk: ChunkCoord) -> Rect {
        let Self { columns, rows } = self;
        Rect::new(chunk.x * columns as i32, chunk.z * rows as i32, columns, rows)
    }

    /// The cells of `chunk` that touch its `neighbour`.
    pub fn border(self, chunk: ChunkCoord, neighbour: ChunkCoord) -> Rect {
        let Rect { x, y, width, height } = self.rect(neighbour);
        self.rect(chunk).intersection(Rect::new(x - 1, y - 1, width + 2, height + 2))
    }
}
