//! One mover's landmarks and their distances.

use std::sync::Arc;

use super::edges::EdgeDistances;
use super::mend::Repair;
use super::rows::Rows;
use super::{Basis, Design, FRACTION_BITS};
use crate::block::{Charge, Scale, Tiling};
use crate::cost::Cost;
use crate::raster::Pos;

/// Regions never meet, so each has its own landmark in a lane, and one flood measures them all.
#[derive(Clone, Debug)]
pub(super) struct Lane {
    /// Each is on the top edge of a block.
    pub landmarks: Arc<[Pos]>,
    /// What is left to do before its distances are true again.
    pub repair: Option<Arc<Repair>>,
}

/// A lane that needs no repair holds the exact distances on the basis, whatever edits led there.
#[derive(Clone, Debug)]
pub(super) struct Landmarks {
    pub basis: Basis,
    pub design: Design,
    pub lanes: Vec<Lane>,
    pub scale: Scale,
    /// At most what a quantum costs.
    pub quantum: Cost,
    /// At least the quanta in a straight step of weight 1.
    pub step: u16,
    pub edges: EdgeDistances,
    pub rows: Option<Rows>,
}

impl Landmarks {
    /// With every distance far. A cost of 1 is `units` long.
    pub fn unmeasured(basis: Basis, design: Design, units: f32, lanes: Vec<Lane>) -> Self {
        // The margin covers a product that rounded up in a flood, and a step that rounds down in a
        // search.
        const MARGIN: f64 = 1.0 - 4e-6;
        let per_quantum = f64::from(1 << FRACTION_BITS);
        Self {
            edges: EdgeDistances::new(Tiling::new(basis.frame), design.lanes()),
            rows: design.has_rows().then(|| Rows::new(basis.frame, design.lanes())),
            scale: Scale::rounding_down(units),
            quantum: Cost::floor(per_quantum / f64::from(units) * MARGIN),
            step: (f64::from(units) / per_quantum).ceil() as u16,
            basis,
            design,
            lanes,
        }
    }

    pub fn charge(&self, lane: usize) -> Charge {
        self.design.charge(lane, &self.basis)
    }

    pub fn memory(&self) -> usize {
        self.basis.memory() + self.edges.memory() + self.rows.as_ref().map_or(0, Rows::memory)
    }

    /// Whether single positions have distances, and not only the edges of blocks.
    pub fn has_rows(&self) -> bool {
        self.rows.is_some()
    }
}
