//! The stored form of chunks. A chunk's cells are stored as a grid's are.

use serde::{Deserialize, Serialize};

use super::{Chunk, ChunkCoord, GeneratedChunks, SourceError};
use crate::error::Error;
use crate::grid::{Grid, Revision};
use crate::snapshot::{self, Kind, StoredGrid, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredChunk<'a> {
    coord: ChunkCoord,
    edited: bool,
    #[serde(borrow)]
    cells: StoredGrid<'a>,
}

impl StoredChunk<'_> {
    fn restore(&self) -> Result<Chunk, Error> {
        let cells = self.cells.restore()?.cells().clone();
        Ok(Chunk { coord: self.coord, cells, edited: self.edited })
    }
}

/// What `read` makes of the stored forms of `chunks`.
fn with_stored<'a, T>(
    chunks: impl IntoIterator<Item = &'a Chunk>,
    read: impl FnOnce(&[StoredChunk]) -> T,
) -> T {
    let as_grid = |chunk: &'a Chunk| (chunk, Grid::from_cells(chunk.cells.clone(), Revision(0)));
    let grids: Vec<_> = chunks.into_iter().map(as_grid).collect();
    let stored = grids.iter().map(|(chunk, grid)| StoredChunk {
        coord: chunk.coord,
        edited: chunk.edited,
        cells: StoredGrid::of(grid),
    });
    read(&stored.collect::<Vec<_>>())
}

/// Saving, for a [source](super::ChunkSource) that keeps chunks in files or a database.
impl Chunk {
    /// The chunk as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        with_stored([self], |stored| snapshot::seal(Kind::Chunk, &stored[0]))
    }

    /// The chunk that was saved. A world takes it if it has added the same layers and cost
    /// maps in the same order.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        snapshot::open(Kind::Chunk, bytes)?.decode::<StoredChunk>()?.restore()
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare.
    pub fn digest(&self) -> u64 {
        with_stored([self], |stored| snapshot::digest(&stored[0]))
    }
}

/// Saving a world's edits. First have the world [hand over](super::ChunkWorld::store_all) its
/// loaded chunks.
impl<F: FnMut(&mut Chunk) -> Result<(), SourceError>> GeneratedChunks<F> {
    /// The edited chunks as bytes that any machine, and any later release, can
    /// [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        with_stored(self.edited(), |stored| snapshot::seal(Kind::EditedChunks, &stored))
    }

    /// A source with the edited chunks that were saved, which has `generate` make all others.
    pub fn restore(bytes: &[u8], generate: F) -> Result<Self, Error> {
        let (mut source, mut body) =
            (Self::new(generate), snapshot::open(Kind::EditedChunks, bytes)?);
        for stored in body.decode::<Vec<StoredChunk>>()? {
            let earlier = source.edited.insert(stored.coord, stored.restore()?);
            ensure(earlier.is_none(), "a chunk is there twice")?;
        }
        Ok(source)
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare.
    pub fn digest(&self) -> u64 {
        with_stored(self.edited(), |stored| snapshot::digest(&stored))
    }
}
