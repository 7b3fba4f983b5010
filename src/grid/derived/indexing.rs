//! Which index suits a mover's ground.

use super::{MoverMap, Planes, Regions};
use crate::grid::Weights;
use crate::index::{Basis, Design, IndexKind, Landmarks};
use crate::movement::Charge;
use crate::raster::{BitPlane, Frame};

/// What an uneven position is taken to cost jumping, with no trip to go by.
const UNEVEN_PRICE: u64 = 60;

impl MoverMap {
    /// Ground on which its mover can `stand`, with these `weights`.
    pub fn basis_of(&self, frame: Frame, stand: BitPlane, weights: Weights) -> Basis {
        let (corners, metric, charges_mean) =
            (self.mover.corners, self.mover.metric, self.mover.charge == Charge::Mean);
        Basis { frame, corners, metric, charges_mean, stand, weights }
    }

    pub fn index_kind(&self, basis: &Basis) -> IndexKind {
        let ground = self.planes.boundaries.total();
        if self.mover.has_canonical_paths() && ground.suits_jumping(UNEVEN_PRICE, true) {
            IndexKind::Positions
        } else {
            Design::kind_for_edges(basis)
        }
    }

    /// Builds an index on the current rayon pool.
    pub fn build_landmarks(&self, basis: Basis, design: Design) -> Landmarks {
        if basis.stand == self.planes.stand && self.planes.cliffs.is_none() {
            let labels = self.regions.get(&self.planes);
            return Landmarks::build(basis, design, |pos| labels.region(pos));
        }
        let planes = Planes::derive(basis.frame, basis.corners, basis.stand.clone(), &None);
        let regions = Regions::new(basis.frame, basis.corners);
        let labels = regions.get(&planes);
        Landmarks::build(basis, design, |pos| labels.region(pos))
    }
}
