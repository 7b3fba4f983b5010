//! How space is cut into chunks.

use super::error::{finite, not_negative, positive};
use super::{Bounds, ChunkCoord, ChunkError};

/// The arithmetic that every program sharing a chunk grid must agree on, and the rules for leasing
/// its chunks. Positions are `[x, y, z]` in metres, with y up.
///
/// ```
/// use gridswarm::chunks::{ChunkCoord, ChunkGridDefinition};
///
/// let definition = ChunkGridDefinition { ring: 2, ..ChunkGridDefinition::default() };
/// assert_eq!(definition.chunk_at([-1.0, 900.0, 130.0])?, ChunkCoord::new(-1, 0, 2));
/// assert_eq!(ChunkGridDefinition::from_json(&definition.to_json())?, definition);
/// # Ok::<(), gridswarm::chunks::ChunkError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChunkGridDefinition {
    /// The size of one chunk, by default 64×512×64. On a planar grid y is a column's height.
    pub cell_size: [f64; 3],
    /// Whether chunks are columns in one layer, centred on y = 0, as by default.
    pub planar: bool,
    /// How many chunks are leased on every side of a pawn's. 0 takes the
    /// [fallback](super::LeaseOptions::ring).
    pub ring: i32,
    /// How long a chunk stays leased once it is neither wanted nor occupied. 0 or less takes the
    /// [fallback](super::LeaseOptions::retire_seconds).
    pub retire_seconds: f64,
    /// The chunk that is always leased, so that there is somewhere to arrive.
    pub anchor: ChunkCoord,
    /// How many seconds of travel are leased ahead of a moving pawn. 0 leases its ring alone.
    pub lead_seconds: f64,
    /// On a [hosted](super::LeaseOptions::host) grid, how far a pawn may be from the host's box,
    /// and from the box of the chunk it is over, and still lease. A root grid ignores it.
    pub reach: f64,
}

impl Default for ChunkGridDefinition {
    fn default() -> Self {
        Self {
            cell_size: [64.0, 512.0, 64.0],
            planar: true,
            ring: 0,
            retire_seconds: 0.0,
            anchor: ChunkCoord::default(),
            lead_seconds: 0.0,
            reach: 0.0,
        }
    }
}

impl ChunkGridDefinition {
    /// Says why this grid cannot be activated, if it cannot.
    pub fn validate(&self) -> Result<(), ChunkError> {
        self.check_cell_size()?;
        if !self.normalized_anchor().is_in_range() {
            return Err(ChunkError::AnchorOutOfRange(self.normalized_anchor()));
        }
        not_negative("ring", self.ring.into())?;
        finite("retire_seconds", self.retire_seconds)?;
        not_negative("lead_seconds", self.lead_seconds)?;
        not_negative("reach", self.reach)
    }

    /// The anchor, without the height that a planar grid does not have.
    pub fn normalized_anchor(&self) -> ChunkCoord {
        if self.planar { ChunkCoord { y: 0, ..self.anchor } } else { self.anchor }
    }

    /// The box of a chunk.
    pub fn absolute_bounds_of(&self, coord: ChunkCoord) -> Bounds {
        let middle = |axis: usize| (f64::from(coord.axes()[axis]) + 0.5) * self.cell_size[axis];
        let height = if self.planar { 0.0 } else { middle(1) };
        Bounds { centre: [middle(0), height, middle(2)], size: self.cell_size }
    }

    /// The chunk that a position is in or, on a planar grid, over.
    pub fn chunk_at(&self, position: [f64; 3]) -> Result<ChunkCoord, ChunkError> {
        self.check_cell_size()?;
        self.locate(position).ok_or(ChunkError::NoSuchChunk(position))
    }

    /// The grid that one chunk belongs to, from its coordinates and its box, with that chunk as
    /// its anchor. It is planar if the box is centred on y = 0. A degenerate box gives `None`.
    pub fn infer(coord: ChunkCoord, absolute_box: Bounds) -> Option<Self> {
        let Bounds { centre, size: cell_size } = absolute_box;
        let inferred =
            Self { cell_size, planar: centre[1] == 0.0, anchor: coord, ..Self::default() };
        let sound = inferred.check_cell_size().is_ok() && centre.iter().all(|at| at.is_finite());
        sound.then_some(inferred)
    }

    pub(super) fn check_cell_size(&self) -> Result<(), ChunkError> {
        self.cell_size.iter().try_for_each(|&side| positive("cell_size", side))
    }

    /// [`chunk_at`](Self::chunk_at) for a valid definition.
    pub(super) fn locate(&self, position: [f64; 3]) -> Option<ChunkCoord> {
        // The cast saturates, which is out of range too.
        let index = |axis: usize| (position[axis] / self.cell_size[axis]).floor() as i32;
        let coord = ChunkCoord::new(index(0), if self.planar { 0 } else { index(1) }, index(2));
        (position.iter().all(|at| at.is_finite()) && coord.is_in_range()).then_some(coord)
    }
}
