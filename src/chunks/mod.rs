//! Endless worlds, of which only the chunks round the pawns are loaded.
//!
//! A [`ChunkGridDefinition`] says how space is cut into chunks. A [`LeaseAllocator`] decides which
//! of them are wanted. A [`ChunkWorld`] keeps the cells of those, taken from a [`ChunkSource`],
//! and finds paths across them.

mod chunk;
mod cluster;
mod definition;
mod demand;
mod edit;
mod error;
mod json;
mod lease;
mod regroup;
mod scope;
mod solve;
mod source;
mod space;
mod stored;
mod tiling;
mod world;

pub use self::chunk::Chunk;
pub use self::definition::ChunkGridDefinition;
pub use self::demand::Pawn;
pub use self::error::{ChunkError, SourceError};
pub use self::lease::{LeaseAllocator, LeaseChanges, LeaseOptions};
pub use self::scope::{ScopeDefinition, ScopeInfo, ScopeKind, ScopePart};
pub use self::source::{ChunkSource, GeneratedChunks};
pub use self::space::{Bounds, ChunkCoord};
pub use self::world::ChunkWorld;

/// The most chunks that the pawns of one update may want.
pub const MAX_WANTED_CHUNKS: usize = 1 << 16;
/// The most cells along one side of a chunk.
pub const MAX_CHUNK_SIDE: u32 = 1024;
