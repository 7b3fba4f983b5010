//! Named sets of cells.

use std::sync::Arc;

use bitvec::prelude::{BitVec, Lsb0};
use serde::{Deserialize, Serialize};

use super::changes::Revision;
use super::fingerprint::Fingerprint;
use crate::raster::{BitPlane, Frame, Pos, Sector, Span};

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

    /// Applies `edit`, which stays within `span` and says whether it changed a bit, and says the
    /// same. If it changes none, or panics, nothing is copied or lost.
    pub fn edit(&mut self, span: Span, edit: impl FnOnce(&mut BitPlane) -> bool) -> bool {
        let changed = match Arc::get_mut(&mut self.cells) {
            Some(cells) => edit(&mut cells.plane),
            None => {
                let mut plane = self.cells.plane.clone();
                let changed = edit(&mut plane);
                if changed {
                    Arc::make_mut(&mut self.cells).plane = plane;
                }
                changed
            }
        };
        if changed {
            Arc::make_mut(&mut self.cells).recount(span);
        }
        changed
    }
}

/// A layer's bits, and which sectors have any, so that finding the nearest skips empty land.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerCells {
    frame: Frame,
    plane: BitPlane,
    occupied: BitVec<u8, Lsb0>,
    occupied_count: usize,
}

impl LayerCells {
    fn new(frame: Frame) -> Self {
        let occupied = BitVec::repeat(false, frame.sector_count());
        Self { frame, plane: BitPlane::new(frame), occupied, occupied_count: 0 }
    }

    pub fn plane(&self) -> &BitPlane {
        &self.plane
    }

    fn recount(&mut self, span: Span) {
        for sector in span.sectors() {
            let now = self.plane.sector(sector).iter().any(|&row| row != 0);
            let before = self.occupied.replace(self.frame.sector_index(sector), now);
            self.occupied_count = self.occupied_count + usize::from(now) - usize::from(before);
        }
    }

    /// Panics unless the record of occupied sectors is true.
    pub fn validate(&self) {
        let all = self.frame.all();
        let occupied =
            all.sectors().filter(|sector| self.plane.any(all.intersection(sector.span())));
        assert!(occupied.eq(self.occupied_sectors()), "a layer's occupied sectors");
        assert_eq!(self.occupied_count, self.occupied.count_ones());
    }

    pub fn is_occupied(&self, sector: Sector) -> bool {
        self.occupied.get(self.frame.sector_index(sector)).is_some_and(|bit| *bit)
    }

    pub fn occupied_count(&self) -> usize {
        self.occupied_count
    }

    pub fn occupied_sectors(&self) -> impl Iterator<Item = Sector> {
        let across = self.frame.sectors_across();
        self.occupied
            .iter_ones()
            .map(move |i| Sector { x: i as u32 % across, y: i as u32 / across })
    }

    pub fn nearest(&self, from: Span, within: f64, scanned: &mut u64) -> Option<(f64, Pos)> {
        self.plane.nearest(self.frame, from, within, scanned, |sector| self.is_occupied(sector))
    }
}
