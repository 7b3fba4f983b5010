//! Named sets of cells.

use std::sync::Arc;

use bitvec::prelude::{BitVec, Lsb0};
use serde::{Deserialize, Serialize};

use super::changes::Revision;
use super::fingerprint::Fingerprint;
use super::plane::BitPlane;
use super::pos::{Block, Frame, Pos, Span};

/// Names one layer of a grid and of its clones.
///
/// An id is the layer's place and a hash of its name, so grids that add the same layers in the
/// same order agree on ids, on any machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LayerId {
    pub(crate) index: u16,
    name: Fingerprint,
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub id: LayerId,
    pub name: Arc<str>,
    /// The last edit to it.
    pub revision: Revision,
    pub cells: Arc<LayerCells>,
}

impl Layer {
    pub fn new(index: usize, name: &str, frame: Frame) -> Self {
        Self {
            id: LayerId { index: index as u16, name: Fingerprint::of(&name) },
            name: name.into(),
            revision: Revision::default(),
            cells: Arc::new(LayerCells::new(frame)),
        }
    }
}

/// A layer's bits, and which blocks have any, so that finding the nearest skips empty land.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerCells {
    frame: Frame,
    plane: BitPlane,
    occupied: BitVec<u8, Lsb0>,
    occupied_count: usize,
}

impl LayerCells {
    fn new(frame: Frame) -> Self {
        let occupied = BitVec::repeat(false, frame.block_count());
        Self { frame, plane: BitPlane::new(frame), occupied, occupied_count: 0 }
    }

    pub fn plane(&self) -> &BitPlane {
        &self.plane
    }

    /// Applies `edit`, which stays within `span`.
    pub fn edit(&mut self, span: Span, edit: impl FnOnce(&mut BitPlane)) {
        edit(&mut self.plane);
        for block in span.blocks() {
            let now = self.plane.any(span.intersection(block.span()))
                || self.plane.any(self.frame.clip(block.span()));
            let before = self.occupied.replace(self.frame.block_index(block), now);
            self.occupied_count = self.occupied_count + usize::from(now) - usize::from(before);
        }
    }

    pub fn is_occupied(&self, block: Block) -> bool {
        self.occupied.get(self.frame.block_index(block)).is_some_and(|bit| *bit)
    }

    pub fn occupied_count(&self) -> usize {
        self.occupied_count
    }

    pub fn occupied_blocks(&self) -> impl Iterator<Item = Block> {
        let across = self.frame.blocks_across();
        self.occupied.iter_ones().map(move |i| Block { x: i as u32 % across, y: i as u32 / across })
    }

    pub fn nearest(&self, from: Span, within: f64, scanned: &mut u64) -> Option<(f64, Pos)> {
        self.plane.nearest(self.frame, from, within, scanned, |block| self.is_occupied(block))
    }
}
