//! Chunks' coordinates, and boxes in absolute world coordinates.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one chunk. `y` is up, and always 0 on a planar grid. Orders by `x`, then `y`, then `z`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i32; 3]", into = "[i32; 3]")]
pub struct ChunkCoord {
    /// Along a world's columns.
    pub x: i32,
    /// Upwards.
    pub y: i32,
    /// Along a world's rows.
    pub z: i32,
}

impl ChunkCoord {
    /// The least coordinate that a leased chunk can have on any axis.
    pub const MIN: i32 = -(1 << 20);
    /// The greatest coordinate that a leased chunk can have on any axis.
    pub const MAX: i32 = (1 << 20) - 1;

    /// The chunk at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    pub(super) fn axes(self) -> [i32; 3] {
        self.into()
    }

    pub(super) fn is_in_range(self) -> bool {
        self.axes().iter().all(|at| (Self::MIN..=Self::MAX).contains(at))
    }

    /// The eight chunks round one of a planar grid, which is in range.
    pub(super) fn neighbours(self) -> impl Iterator<Item = Self> {
        let offsets = crate::geometry::Direction::ALL.into_iter().map(|step| step.offset());
        offsets.map(move |(dx, dz)| Self::new(self.x + dx, self.y, self.z + dz))
    }
}

impl From<[i32; 3]> for ChunkCoord {
    fn from([x, y, z]: [i32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<ChunkCoord> for [i32; 3] {
    fn from(coord: ChunkCoord) -> Self {
        [coord.x, coord.y, coord.z]
    }
}

impl fmt::Display for ChunkCoord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// A box along the axes x, y and z, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// Its middle.
    pub centre: [f64; 3],
    /// The lengths of its sides.
    pub size: [f64; 3],
}

impl Bounds {
    /// Its corner with the least coordinates.
    pub fn min(&self) -> [f64; 3] {
        std::array::from_fn(|axis| self.centre[axis] - self.size[axis] / 2.0)
    }

    /// Its corner with the greatest coordinates.
    pub fn max(&self) -> [f64; 3] {
        std::array::from_fn(|axis| self.centre[axis] + self.size[axis] / 2.0)
    }

    /// How far `point` is outside it on each axis.
    pub(super) fn gaps(&self, point: [f64; 3]) -> [f64; 3] {
        let (min, max) = (self.min(), self.max());
        std::array::from_fn(|axis| (min[axis] - point[axis]).max(point[axis] - max[axis]).max(0.0))
    }
}

pub(super) fn length([x, y, z]: [f64; 3]) -> f64 {
    (x * x + y * y + z * z).sqrt()
}
