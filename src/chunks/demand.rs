//! Which chunks the pawns want at one moment.

use std::collections::BTreeSet;

use super::error::finite;
use super::space::length;
use super::{Bounds, ChunkCoord, ChunkError, ChunkGridDefinition, MAX_WANTED_CHUNKS};

/// The most points at which one lead line is sampled.
const MAX_SAMPLES: f64 = 65_536.0;

/// Something that chunks are leased round, such as a player.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Pawn {
    position: [f64; 3],
    velocity: [f64; 3],
    passive: bool,
}

impl Pawn {
    /// A pawn at rest at `[x, y, z]`, in metres.
    pub const fn at(position: [f64; 3]) -> Self {
        Self { position, velocity: [0.0; 3], passive: false }
    }

    /// Its velocity in metres a second, along which chunks are leased ahead.
    pub const fn velocity(self, velocity: [f64; 3]) -> Self {
        Self { velocity, ..self }
    }

    /// Makes it a mere occupant, such as a dropped crate: it leases nothing, but the chunk it is
    /// in is not retired.
    pub const fn passive(self) -> Self {
        Self { passive: true, ..self }
    }
}

/// A valid definition, with what the allocator adds to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rules {
    pub definition: ChunkGridDefinition,
    pub ring: i32,
    pub host: Option<Bounds>,
}

#[derive(Debug, Default)]
pub(super) struct Demand {
    pub wanted: BTreeSet<ChunkCoord>,
    pub occupied: BTreeSet<ChunkCoord>,
}

impl Rules {
    pub fn new(
        definition: ChunkGridDefinition,
        ring: u32,
        host: Option<Bounds>,
    ) -> Result<Self, ChunkError> {
        let chunks =
            (2 * u64::from(ring) + 1).saturating_pow(if definition.planar { 2 } else { 3 });
        if chunks > MAX_WANTED_CHUNKS as u64 {
            return Err(ChunkError::RingTooWide(ring));
        }
        Ok(Self { definition, ring: ring as i32, host })
    }

    pub fn demand(&self, pawns: &[Pawn]) -> Result<Demand, ChunkError> {
        let (mut demand, mut centres) = (Demand::default(), BTreeSet::new());
        for pawn in pawns {
            pawn.position.iter().try_for_each(|&at| finite("position", at))?;
            pawn.velocity.iter().try_for_each(|&speed| finite("velocity", speed))?;
            let chunk = self.definition.locate(pawn.position);
            demand.occupied.extend(chunk);
            if !pawn.passive && self.reaches(pawn.position) {
                centres.insert(chunk.ok_or(ChunkError::NoSuchChunk(pawn.position))?);
                self.lead(pawn, &mut centres)?;
                within_limit(&centres)?;
            }
        }
        demand.wanted.insert(self.definition.normalized_anchor());
        let mut previous = None;
        for centre in centres {
            // Rings in a row mostly overlap, and this test is far cheaper than an insertion.
            let fresh =
                |&chunk: &ChunkCoord| previous.is_none_or(|last| !self.in_ring(last, chunk));
            demand.wanted.extend(self.ring_round(centre).filter(fresh));
            within_limit(&demand.wanted)?;
            previous = Some(centre);
        }
        Ok(demand)
    }

    /// Whether a pawn here is near enough to the grid to lease.
    fn reaches(&self, position: [f64; 3]) -> bool {
        let Some(host) = self.host else { return true };
        let ChunkGridDefinition { planar, cell_size, reach, .. } = self.definition;
        // A pawn can be outside the chunk that it is over only above or below a column.
        let from_chunk = if planar { position[1].abs() - cell_size[1] / 2.0 } else { 0.0 };
        length(host.gaps(position)) <= reach && from_chunk <= reach
    }

    /// Adds the chunks on a pawn's lead line, as far as there are any.
    fn lead(&self, pawn: &Pawn, centres: &mut BTreeSet<ChunkCoord>) -> Result<(), ChunkError> {
        let ChunkGridDefinition { cell_size: [x, y, z], lead_seconds, .. } = self.definition;
        let ahead = pawn.velocity.map(|speed| speed * lead_seconds);
        let samples = length(ahead) / x.min(y).min(z) * 2.0;
        if samples > MAX_SAMPLES {
            return Err(ChunkError::LeadTooLong(pawn.velocity));
        }
        centres.extend((1..=samples.ceil() as u32).filter_map(|sample| {
            let share = (f64::from(sample) / samples).min(1.0);
            self.definition
                .locate(std::array::from_fn(|axis| pawn.position[axis] + ahead[axis] * share))
        }));
        Ok(())
    }

    fn ring_round(&self, centre: ChunkCoord) -> impl Iterator<Item = ChunkCoord> {
        let (ring, height) = (self.ring, if self.definition.planar { 0 } else { self.ring });
        let along =
            |at: i32, by: i32| (at - by).max(ChunkCoord::MIN)..=(at + by).min(ChunkCoord::MAX);
        along(centre.x, ring).flat_map(move |x| {
            along(centre.y, height)
                .flat_map(move |y| along(centre.z, ring).map(move |z| ChunkCoord { x, y, z }))
        })
    }

    fn in_ring(&self, centre: ChunkCoord, chunk: ChunkCoord) -> bool {
        centre
            .axes()
            .into_iter()
            .zip(chunk.axes())
            .all(|(one, other)| (one - other).abs() <= self.ring)
    }
}

fn within_limit(chunks: &BTreeSet<ChunkCoord>) -> Result<(), ChunkError> {
    if chunks.len() > MAX_WANTED_CHUNKS { Err(ChunkError::TooManyChunks) } else { Ok(()) }
}
