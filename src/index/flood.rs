//! Lowering one landmark's distances block by block, nearest block first.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bitvec::vec::BitVec;

use crate::block::{
    Block, EdgeId, Kernel, Line, Mask, Pricing, STRIDE, Seeds, Side, Square, Tiling,
};
use crate::profile::part;
use crate::raster::{BitPlane, Pos};

/// Where a flood keeps its distances.
pub(super) trait Distances {
    fn edge(&self, edge: EdgeId) -> Line;

    fn set_edge(&mut self, edge: EdgeId, units: &Line);

    /// Starts loading the edges of a block that is likely to be visited next.
    fn prefetch(&self, _block: Block) {}

    /// Sees all of a block's distances after each visit.
    fn record(&mut self, block: Block, units: &Square);
}

/// A call to visit a block, packed so that the nearest comes first: its distance, the block, and
/// the side that it is entered by.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(super) struct Call(u64);

impl Call {
    fn new(distance: u32, block: Block, entry: Side) -> Self {
        Self(
            u64::from(distance) << 32
                | u64::from(block.y) << 17
                | u64::from(block.x) << 2
                | entry as u64,
        )
    }

    pub fn block(self) -> Block {
        Block { y: (self.0 >> 17) as u16 & 0x7fff, x: (self.0 >> 2) as u16 & 0x7fff }
    }

    fn entry(self) -> Side {
        Side::ALL[self.0 as usize % 4]
    }
}

/// The blocks whose edges, or whose ground, changed since they were last relaxed.
#[derive(Clone, Debug)]
pub(super) struct Flood {
    tiling: Tiling,
    /// The first is for a block that waits. The others may be for one that no longer does.
    calls: BinaryHeap<Reverse<Call>>,
    waiting: BitVec,
}

impl Flood {
    pub fn new(tiling: Tiling) -> Self {
        Self { tiling, calls: BinaryHeap::new(), waiting: BitVec::repeat(false, tiling.len()) }
    }

    /// The flood that has these [calls](Self::calls), if all are for blocks of `tiling`.
    pub fn resume(tiling: Tiling, calls: &[(Call, bool)]) -> Option<Self> {
        let mut flood = Self::new(tiling);
        for &(call, waits) in calls {
            tiling.has(call.block()).then_some(())?;
            flood.calls.push(Reverse(call));
            flood.waiting.set(tiling.index(call.block()), waits);
        }
        Some(flood)
    }

    /// Its calls in order, each with whether its block waits.
    pub fn calls(&self) -> Vec<(Call, bool)> {
        let mut calls: Vec<_> =
            self.calls.iter().map(|call| (call.0, self.waits(call.0.block()))).collect();
        calls.sort_unstable();
        calls
    }

    pub fn waits(&self, block: Block) -> bool {
        self.waiting[self.tiling.index(block)]
    }

    pub fn len(&self) -> usize {
        self.calls.len()
    }

    pub fn is_done(&self) -> bool {
        self.calls.is_empty()
    }

    #[inline]
    pub fn call(&mut self, distance: u32, block: Block, entry: Side) {
        self.waiting.set(self.tiling.index(block), true);
        self.calls.push(Reverse(Call::new(distance, block, entry)));
    }

    /// Puts a landmark at `pos`, which is on the top edge of its block.
    pub fn seed(&mut self, pos: Pos, distances: &mut impl Distances) {
        debug_assert!(pos.y().is_multiple_of(STRIDE));
        let block = Block::owning(pos);
        let mut line = distances.edge(block.edge(Side::Top));
        line[(pos.x() % STRIDE) as usize] = 0;
        distances.set_edge(block.edge(Side::Top), &line);
        self.call(0, block, Side::Top);
        block.beyond(Side::Top).into_iter().for_each(|above| self.call(0, above, Side::Bottom));
    }

    /// Relaxes the nearest block that waits.
    #[inline(always)]
    pub fn visit_next(
        &mut self,
        kernel: &mut Kernel,
        pricing: &Pricing,
        stand: &BitPlane,
        distances: &mut impl Distances,
    ) {
        let Some(Reverse(call)) = self.calls.pop() else { return };
        let block = call.block();
        self.waiting.set(self.tiling.index(block), false);
        if let Some(Reverse(next)) = self.calls.peek() {
            distances.prefetch(next.block());
        }
        part!(loading, kernel.load(pricing, block, Mask::of_plane(block, stand)));
        let mut edges = [[0; _]; 4];
        for side in Side::ALL {
            edges[side as usize] = distances.edge(block.edge(side));
        }
        part!(sweeping, kernel.relax_lines(edges, &Seeds::default(), call.entry()));
        distances.record(block, kernel.square());
        for side in kernel.improved_sides() {
            distances.set_edge(block.edge(side), kernel.line(side));
            if let Some(next) = block.beyond(side) {
                self.call(kernel.improvement(side).least() as u32, next, side.opposite());
            }
        }
        while self.calls.peek().is_some_and(|call| !self.waits(call.0.block())) {
            self.calls.pop();
        }
    }
}
