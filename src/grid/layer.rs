//! Named sets of cells.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::changes::Revision;
use super::fingerprint::Fingerprint;
use crate::geometry::Rect;
use crate::raster::{BitPlane, Frame, Pos, Span};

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
    plane: BitPlane,
    /// A bit for each sector.
    occupied: BitPlane,
    occupied_count: usize,
}

impl LayerCells {
    fn new(frame: Frame) -> Self {
        let sectors = Frame(Rect::new(0, 0, frame.sectors_across(), frame.sectors_down()));
        Self { plane: BitPlane::new(frame), occupied: BitPlane::new(sectors), occupied_count: 0 }
    }

    pub fn plane(&self) -> &BitPlane {
        &self.plane
    }

    fn recount(&mut self, span: Span) {
        for sector in span.sectors() {
            let now = self.plane.sector(sector).iter().any(|&row| row != 0);
            let bit = Pos::new(sector.x, sector.y);
            if self.occupied.get(bit) != now {
                self.occupied.fill(bit.into(), now);
                self.occupied_count = self.occupied_count + usize::from(now) - usize::from(!now);
            }
        }
    }

    /// Panics unless the record of occupied sectors is true.
    pub fn validate(&self, frame: Frame) {
        for sector in frame.all().sectors() {
            let is_occupied = self.occupied.get(Pos::new(sector.x, sector.y));
            assert_eq!(is_occupied, self.plane.any(frame.clip(sector.span())), "{sector:?}");
        }
        assert_eq!(self.occupied_count, self.occupied.count());
    }

    /// A bit for each sector, which is set if the sector has any of its cells.
    pub fn occupied(&self) -> &BitPlane {
        &self.occupied
    }

    pub fn occupied_count(&self) -> usize {
        self.occupied_count
    }
}
