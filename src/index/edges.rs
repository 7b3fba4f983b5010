//! Each landmark's exact distances along the edges of blocks.

use std::sync::Arc;

use super::{FRACTION_BITS, LANES, Quanta};
use crate::block::{Block, EdgeId, Line, SIDE, Tiling};
use crate::cpu::prefetch;
use crate::raster::Pieces;

/// A piece is a block's two edges. What a search reads of one edge lies together:
///
/// ```text
/// | top edge, a row a lane | left edge, a row a lane | both edges' fractions, a row a lane |
/// ```
#[derive(Clone, Debug, PartialEq)]
pub(super) struct EdgeDistances {
    pieces: Pieces<[Quanta]>,
    tiling: Tiling,
    lanes: usize,
}

impl EdgeDistances {
    /// The bytes that one lane takes for each block that is reached.
    pub const LANE_BYTES: usize = 3 * size_of::<Quanta>();

    pub fn new(tiling: Tiling, lanes: usize) -> Self {
        let blank: Arc<[_]> = vec![Quanta::FAR; 3 * lanes].into();
        Self { pieces: Pieces::new(tiling.len(), blank), tiling, lanes }
    }

    pub fn memory(&self) -> usize {
        self.pieces.memory()
    }

    /// The distances along `edge` for each lane.
    #[inline(always)]
    pub fn quanta(&self, edge: EdgeId) -> &[Quanta] {
        let piece = self.pieces.get(self.tiling.index(edge.owner));
        &piece[usize::from(edge.is_vertical) * self.lanes..][..self.lanes]
    }

    #[inline(always)]
    pub fn prefetch(&self, edge: EdgeId) {
        let rows = self.quanta(edge);
        (0..=LANES).step_by(2).for_each(|lane| prefetch(rows, lane.min(LANES - 1)));
    }

    #[inline(always)]
    pub fn get(&self, lane: usize, edge: EdgeId) -> Line {
        let (piece, which) =
            (self.pieces.get(self.tiling.index(edge.owner)), usize::from(edge.is_vertical));
        let whole = &piece[which * self.lanes + lane].0;
        let fractions =
            &bytemuck::cast_ref::<_, [[u8; SIDE]; 2]>(&piece[2 * self.lanes + lane])[which];
        std::array::from_fn(|at| u32::from(whole[at]) << FRACTION_BITS | u32::from(fractions[at]))
    }

    /// `units` are at most [`FAR`](super::FAR).
    #[inline(always)]
    pub fn set(&mut self, lane: usize, edge: EdgeId, units: &Line) {
        let piece = self.pieces.get_mut(self.tiling.index(edge.owner));
        write(piece, lane, usize::from(edge.is_vertical), units);
    }

    /// Sets the top and left edges of `block` in every lane.
    #[inline(always)]
    pub fn set_block<'a>(&mut self, block: Block, lanes: impl Iterator<Item = &'a [Line; 2]>) {
        let piece = self.pieces.get_mut(self.tiling.index(block));
        for (lane, [top, left]) in lanes.enumerate() {
            write(piece, lane, 0, top);
            write(piece, lane, 1, left);
        }
    }
}

#[inline(always)]
fn write(piece: &mut [Quanta], lane: usize, which: usize, units: &Line) {
    let lanes = piece.len() / 3;
    piece[which * lanes + lane] =
        Quanta(std::array::from_fn(|at| (units[at] >> FRACTION_BITS) as u16));
    bytemuck::cast_mut::<_, [[u8; SIDE]; 2]>(&mut piece[2 * lanes + lane])[which] =
        std::array::from_fn(|at| units[at] as u8);
}
