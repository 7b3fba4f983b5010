//! The optional index: landmarks, which speed searches up and mend themselves after edits; stored
//! [`jumps`], which spare them scans where the ground is unchanged; and on request hub [`labels`],
//! which answer without a search for as long as no cell opens.
//!
//! The landmarks are ALT (Goldberg and Harrelson, 2005): distances from a few far-flung positions
//! bound any other distance from below, by the triangle inequality. Our changes:
//!
//! - Distances are measured on a [`Basis`], ground that is nowhere harder than the grid's. Blocking
//!   a cell or raising a weight leaves it so, and needs no upkeep.
//! - Any other edit eases the basis, so that distances can only fall. Each landmark's are lowered
//!   by a flood from the blocks that changed, and searches do without it until that flood ends.
//! - Exact distances are kept on the edges of blocks alone, which is all that block search and
//!   mending need. Where jumping is the faster search, positions have rounded ones too.

mod basis;
mod bounds;
mod build;
mod choose;
mod door;
mod edges;
mod flood;
mod jumps;
mod labels;
mod landmarks;
mod mend;
mod rows;
mod stored;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

pub(crate) use self::basis::{Basis, Present};
pub(crate) use self::bounds::{Aim, DirectionalBounds};
pub(crate) use self::build::{Design, Kind as IndexKind};
pub(crate) use self::door::MoverIndex;
pub(crate) use self::jumps::{Origin, StoredJumps};
pub(crate) use self::labels::{HubLabels, LabelScratch, Room, TableScratch};

use self::landmarks::Landmarks;
pub(crate) use self::stored::StoredLandmarks;
use crate::block::Line;
use crate::cpu::{Vectors, vectorized};

/// The most landmarks a position has: one vector register of distances, half a cache line.
pub(crate) const LANES: usize = 16;

/// Searches read distances in quanta of 16 bits. Floods keep this many bits more, so that mending
/// adds no error.
const FRACTION_BITS: u32 = 8;

/// Every distance from here on, and that of a position that no landmark reaches.
const FAR: u32 = (1 << (u16::BITS + FRACTION_BITS)) - 1;

/// Sixteen distances in quanta: of one position, or along one edge.
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(32))]
struct Quanta([u16; LANES]);

impl Quanta {
    const FAR: Self = Self([u16::MAX; LANES]);

    /// Rounds each of `lines` down to the row beside it.
    #[inline(always)]
    fn round(lines: &[Line], rows: &mut [Self]) {
        vectorized!(Vectors::widest(), |simd| {
            for (line, row) in lines.iter().zip(rows.iter_mut()) {
                let (low, high) = (u32x16::load_array_ref(simd, line) >> FRACTION_BITS).split();
                low.saturating_narrow(high).store_array(&mut row.0);
            }
        })
    }
}
