//! The stored form of chunks. A chunk's cells are stored as a grid's are.

use serde::{Deserialize, Serialize};

use super::{Chunk, ChunkCoord, GeneratedChunks, SourceError};
use crate::error::Error;
use crate::snapshot::{self, Kind, Purpose, StoredGrid, ensure};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredChunk<'a> {
    coord: ChunkCoord,
    edited: bool,
    #[serde(borrow)]
    cells: StoredGrid<'a>,
}

impl<'a> StoredChunk<'a> {
    fn of(chunk: &'a Chunk, purpose: Purpose) -> Self {
        let cells = StoredGrid::of_cells(&chunk.cells, purpose);
        Self { coord: chunk.coord, edited: chunk.edited, cells }
    }

    fn restore(&self) -> Result<Chunk, Error> {
        let cells = self.cells.restore()?.cells().clone();
        Ok(Chunk { coord: self.coord, cells, edited: self.edited })
    }
}

/// Saving, for a [source](super::ChunkSource) that keeps chunks in files or a database.
impl Chunk {
    /// The chunk as bytes that any machine, and any later release, can [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        snapshot::seal(Kind::Chunk, &StoredChunk::of(self, Purpose::Snapshot))
    }

    /// The chunk that was saved. A world takes it if it has added the same layers and cost
    /// maps in the same order.
    pub fn restore(bytes: &[u8]) -> Result<Self, Error> {
        snapshot::open(Kind::Chunk, bytes)?.decode::<StoredChunk>()?.restore()
    }

    /// A hash of all that [`save`](Self::save) stores, for peers to compare.
    pub fn digest(&self) -> u64 {
        snapshot::digest(&StoredChunk::of(self, Purpose::Digest))
    }
}

/// Saving a world's edits. First have the world [hand over](super::ChunkWorld::store_all) its
/// loaded chunks.
impl<F: FnMut(&mut Chunk) -> Result<(), SourceError>> GeneratedChunks<F> {
    /// The edited chunks as bytes that any machine, and any later release, can
    /// [`restore`](Self::restore).
    pub fn save(&self) -> Vec<u8> {
        let stored = self.edited().map(|chunk| StoredChunk::of(chunk, Purpose::Snapshot));
        snapshot::seal(Kind::EditedChunks, &stored.collect::<Vec<_>>())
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
        snapshot::digest(&self.edited().map(Chunk::digest).collect::<Vec<_>>())
    }
}
