//! Which chunks are leased, over time.

use std::collections::BTreeMap;

use super::demand::{Demand, Rules};
use super::error::{finite, not_negative};
use super::{Bounds, ChunkCoord, ChunkError, ChunkGridDefinition, Pawn};

/// What one program adds to a shared definition: its fallbacks, and the host of a hosted grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct LeaseOptions {
    ring: Ring,
    retire_seconds: f64,
    host: Option<Bounds>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ring {
    Chunks(u32),
    Metres(f64),
}

impl Default for LeaseOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl LeaseOptions {
    /// A root grid, falling back on a ring of 1 and retirement after 30 seconds.
    pub const fn new() -> Self {
        Self { ring: Ring::Chunks(1), retire_seconds: 30.0, host: None }
    }

    /// The ring where the definition's is 0. Here 0 means a pawn's own chunk alone.
    pub const fn ring(self, ring: u32) -> Self {
        Self { ring: Ring::Chunks(ring), ..self }
    }

    /// Instead of a fixed [`ring`](Self::ring), the least one that covers this many metres round
    /// a pawn wherever it is in its chunk.
    pub const fn interest_radius(self, metres: f64) -> Self {
        Self { ring: Ring::Metres(metres), ..self }
    }

    /// The delay where the definition's is 0 or less. Here 0 retires a chunk at once.
    pub const fn retire_seconds(self, retire_seconds: f64) -> Self {
        Self { retire_seconds, ..self }
    }

    /// Makes it a hosted grid, such as a ship's or a planet's: only pawns within the definition's
    /// [`reach`](ChunkGridDefinition::reach) of this box lease chunks.
    pub const fn host(self, host: Bounds) -> Self {
        Self { host: Some(host), ..self }
    }
}

/// What one update changed. Each list is in ascending order, and no chunk is in both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeaseChanges {
    /// The chunks that are newly leased.
    pub loaded: Vec<ChunkCoord>,
    /// The chunks that are leased no longer.
    pub retired: Vec<ChunkCoord>,
}

/// Leases the anchor, a ring round each pawn and rings along its lead line, and retires the rest
/// after a delay. It reads no clock, and the order of the pawns makes no difference.
///
/// ```
/// use gridswarm::chunks::{ChunkGridDefinition, LeaseAllocator, LeaseOptions, Pawn};
///
/// let mut leases = LeaseAllocator::new(ChunkGridDefinition::default(), LeaseOptions::new())?;
/// assert_eq!(leases.update(0.0, &[Pawn::at([1000.0, 0.0, 0.0])])?.loaded.len(), 1 + 9);
/// assert_eq!(leases.update(10.0, &[])?.retired.len(), 0);
/// assert_eq!(leases.update(40.0, &[])?.retired.len(), 9);
/// # Ok::<(), gridswarm::chunks::ChunkError>(())
/// ```
#[derive(Clone, Debug)]
pub struct LeaseAllocator {
    rules: Rules,
    retire_seconds: f64,
    last_update: f64,
    /// For each leased chunk, since when it has been neither wanted nor occupied.
    idle_since: BTreeMap<ChunkCoord, Option<f64>>,
}

impl LeaseAllocator {
    /// An allocator with nothing leased, if the definition and options are valid.
    pub fn new(definition: ChunkGridDefinition, options: LeaseOptions) -> Result<Self, ChunkError> {
        definition.validate()?;
        not_negative("retire_seconds", options.retire_seconds)?;
        if let Some(Bounds { centre, size }) = options.host {
            centre.iter().try_for_each(|&at| finite("host.centre", at))?;
            size.iter().try_for_each(|&side| not_negative("host.size", side))?;
        }
        let fallback = match options.ring {
            Ring::Chunks(ring) => ring,
            Ring::Metres(radius) => {
                not_negative("interest_radius", radius)?;
                let [x, y, z] = definition.cell_size;
                (radius / if definition.planar { x.min(z) } else { x.min(y).min(z) }).ceil() as u32
            }
        };
        let ring = if definition.ring > 0 { definition.ring as u32 } else { fallback };
        let own_delay = Some(definition.retire_seconds).filter(|&seconds| seconds > 0.0);
        Ok(Self {
            rules: Rules::new(definition, ring, options.host)?,
            retire_seconds: own_delay.unwrap_or(options.retire_seconds),
            last_update: f64::NEG_INFINITY,
            idle_since: BTreeMap::new(),
        })
    }

    /// The definition that it leases by.
    pub fn definition(&self) -> &ChunkGridDefinition {
        &self.rules.definition
    }

    /// The leased chunks, in ascending order.
    pub fn leased(&self) -> impl ExactSizeIterator<Item = ChunkCoord> {
        self.idle_since.keys().copied()
    }

    /// Whether a chunk is leased.
    pub fn is_leased(&self, chunk: ChunkCoord) -> bool {
        self.idle_since.contains_key(&chunk)
    }

    /// Follows the pawns at the time `now`, in seconds, which never goes back. A chunk's delay
    /// runs from the first update that finds it neither wanted nor occupied.
    pub fn update(&mut self, now: f64, pawns: &[Pawn]) -> Result<LeaseChanges, ChunkError> {
        finite("now", now)?;
        if now < self.last_update {
            return Err(ChunkError::TimeWentBack { now, last: self.last_update });
        }
        let Demand { wanted, occupied } = self.rules.demand(pawns)?;
        let expired = self.idle_since.extract_if(.., |chunk, since| {
            let idle = !wanted.contains(chunk) && !occupied.contains(chunk);
            *since = idle.then(|| since.unwrap_or(now));
            since.is_some_and(|since| now - since >= self.retire_seconds)
        });
        let retired = expired.map(|(chunk, _)| chunk).collect();
        let is_new = |&chunk: &ChunkCoord| self.idle_since.insert(chunk, None).is_none();
        let loaded = wanted.into_iter().filter(is_new).collect();
        self.last_update = now;
        Ok(LeaseChanges { loaded, retired })
    }
}
