//! Which index suits a mover's ground.

use super::{MoverMap, Planes, Regions};
use crate::grid::Weights;
use crate::index::{Basis, Design, IndexKind, MoverIndex};
use crate::movement::Charge;
use crate::raster::{BitPlane, Frame};

/// What an uneven position is taken to cost jumping, with no trip to go by.
const UNEVEN_PRICE: u64 = 60;

impl MoverMap {
    /// Ground on which its mover can `stand`, with these `weights`.
    pub fn basis_of(&self, frame: Frame, stand: BitPlane, weights: Weights) -> Basis {
        let (corners, metric, charges_mean) =
            (self.mover.corners, self.mover.metric, self.mover.charge == Charge::Mean);
        // The mean charge has two-way lanes alone, which a cliff that can be left tells nothing.
        let cliffs =
            self.planes.cliffs.as_ref().filter(|all| !charges_mean && all.may_lie_in(frame.all()));
        let steep = cliffs.map(|cliffs| cliffs.planes().clone());
        Basis { frame, corners, metric, charges_mean, stand, weights, steep }
    }

    pub fn index_kind(&self, basis: &Basis) -> IndexKind {
        let ground = self.planes.boundaries.total();
        if self.mover.has_canonical_paths() && ground.suits_jumping(UNEVEN_PRICE, true) {
            IndexKind::Positions
        } else {
            Design::kind_for_edges(basis)
        }
    }

    /// Whether its shortest paths are its cheapest, as hub labels need. Under the Manhattan and
    /// Chebyshev metrics they are not, and terrain makes a trip differ from its return.
    pub fn suits_labels(&self) -> bool {
        self.mover.has_canonical_paths()
            && !self.mover.has_slope_costs()
            && self.planes.cliffs.is_none()
            && self.planes.boundaries.total().uneven == 0
    }

    /// Builds an index on the current rayon pool.
    pub fn build_index(&self, basis: Basis, design: Design) -> MoverIndex {
        let own = self.regions.get(&self.planes);
        let two_way_part = |pos| own.region(pos);
        if basis.stand == self.planes.stand && self.planes.cliffs.is_none() {
            return MoverIndex::build(basis, design, two_way_part, two_way_part);
        }
        let planes = Planes::derive(basis.frame, basis.corners, basis.stand.clone(), &None);
        let regions = Regions::new(basis.frame, basis.corners);
        let labels = regions.get(&planes);
        MoverIndex::build(basis, design, |pos| labels.region(pos), two_way_part)
    }
}
