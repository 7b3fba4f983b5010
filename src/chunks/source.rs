//! Where chunks come from, and go back to.

use std::collections::BTreeMap;

use super::{Chunk, ChunkCoord, SourceError};

/// Makes, reads or fetches a world's chunks, and takes them back.
///
/// An update first loads and then stores, each in ascending order. If either fails, the world
/// stays as it was, and a later update asks again: so loading must not use a chunk up, and
/// storing one does not yet mean that it has gone.
pub trait ChunkSource {
    /// Fills in a chunk that arrives open, of weight 1 and in no layer. It may also be replaced
    /// by a clone that was kept from [`store`](Self::store).
    fn load(&mut self, chunk: &mut Chunk) -> Result<(), SourceError>;

    /// Takes a chunk as it is now, edits included.
    fn store(&mut self, chunk: &Chunk) -> Result<(), SourceError>;
}

/// A source that generates chunks, and keeps in memory those that come back edited.
#[derive(Clone, Debug)]
pub struct GeneratedChunks<F> {
    generate: F,
    pub(super) edited: BTreeMap<ChunkCoord, Chunk>,
}

impl<F: FnMut(&mut Chunk) -> Result<(), SourceError>> GeneratedChunks<F> {
    /// `generate` fills in a chunk, the same way each time it is asked for that one.
    pub fn new(generate: F) -> Self {
        Self { generate, edited: BTreeMap::new() }
    }

    /// The chunks that it keeps, in ascending order.
    pub fn edited(&self) -> impl ExactSizeIterator<Item = &Chunk> {
        self.edited.values()
    }
}

impl<F: FnMut(&mut Chunk) -> Result<(), SourceError>> ChunkSource for GeneratedChunks<F> {
    fn load(&mut self, chunk: &mut Chunk) -> Result<(), SourceError> {
        let Some(kept) = self.edited.get(&chunk.coord()) else { return (self.generate)(chunk) };
        chunk.clone_from(kept);
        Ok(())
    }

    fn store(&mut self, chunk: &Chunk) -> Result<(), SourceError> {
        if chunk.is_edited() {
            self.edited.insert(chunk.coord(), chunk.clone());
        }
        Ok(())
    }
}
