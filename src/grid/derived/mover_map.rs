//! The grid as one mover sees it.

use std::sync::Arc;

use super::jps::{DiagonalScanTable, NeighbourWords, StraightScanTable};
use super::weight_boundaries::WeightBoundaries;
use crate::geometry::Direction;
use crate::grid::{Cells, Changes, Mover, MoverId, Regions, Revision, Weights};
use crate::index::Landmarks;
use crate::movement::Corners;
use crate::raster::{BitPlane, Frame, Span, ValuePlane};

/// Everything a search reads besides the weights.
#[derive(Clone, Debug)]
pub(crate) struct Planes {
    pub stand: BitPlane,
    pub boundaries: WeightBoundaries,
    pub rays: StraightScanTable,
    pub sweeps: DiagonalScanTable,
}

impl Planes {
    pub fn derive(frame: Frame, corners: Corners, stand: BitPlane, weights: &Weights) -> Self {
        let mut planes = Self {
            stand,
            boundaries: WeightBoundaries::new(frame),
            rays: StraightScanTable::new(frame),
            sweeps: DiagonalScanTable::new(frame),
        };
        // New planes are right for solid ground, which is most of a chunk cluster's grid.
        let sectors = frame.all().sectors().map(|sector| frame.clip(sector.span()));
        if let Some(open) = sectors.filter(|&span| planes.stand.any(span)).reduce(Span::hull) {
            planes.refresh(frame, open, corners, weights);
        }
        planes
    }

    /// Follows a change to `stand` or the weights within `span`.
    fn refresh(&mut self, frame: Frame, span: Span, corners: Corners, weights: &Weights) {
        let around = frame.clip(span.grown(1));
        self.boundaries.refresh(frame, around, &self.stand, weights.as_ref());
        self.rays.refresh(around, corners, &self.stand, self.boundaries.uneven());
        self.sweeps.refresh(around, corners, &self.stand, self.boundaries.uneven(), &self.rays);
    }

    /// The positions of one word that searches make nodes of: corners and uneven ground.
    pub fn turning_points(&self, corners: Corners, column: u32, y: u32) -> u64 {
        let around = NeighbourWords::of(&self.stand, column, y);
        let turns = Direction::ALL[..4]
            .iter()
            .fold(0, |all, &direction| all | around.stops(corners, direction));
        around.free(0, 0) & (turns | self.boundaries.uneven().word(column, y))
    }
}

/// What an edit may have changed for a mover.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touched {
    pub passage: bool,
    pub weights: bool,
}

/// A mover and all that is derived for it. Every edit keeps it true.
#[derive(Clone, Debug)]
pub(crate) struct MoverMap {
    pub id: MoverId,
    pub mover: Arc<Mover>,
    pub planes: Arc<Planes>,
    /// The weights times the mover's layer costs, if it has any.
    pub own_weights: Weights,
    pub regions: Regions,
    pub landmarks: Option<Arc<Landmarks>>,
    pub changes: Arc<Changes>,
}

impl MoverMap {
    pub fn new(id: MoverId, mover: Mover, cells: &Cells, revision: Revision) -> Self {
        let frame = cells.frame;
        let (stand, own_weights) = Self::basis(&mover, cells);
        let weights = if own_weights.is_some() { &own_weights } else { &cells.weights };
        Self {
            id,
            planes: Arc::new(Planes::derive(frame, mover.corners, stand, weights)),
            own_weights,
            regions: Regions::new(frame, mover.corners),
            landmarks: None,
            changes: Arc::new(Changes::new(frame, revision)),
            mover: Arc::new(mover),
        }
    }

    /// Where `mover` can stand on `cells`, and its own weights if it has layer costs.
    pub fn basis(mover: &Mover, cells: &Cells) -> (BitPlane, Weights) {
        let all = cells.frame.all();
        let mut stand = BitPlane::new(cells.frame);
        cells.derive_stand(mover, all, &mut stand);
        let own_weights = (!mover.layer_costs.is_empty()).then(|| {
            let mut weights = ValuePlane::ones(cells.frame);
            weights.paste(all, |pos| cells.weight_for(mover, pos));
            weights
        });
        (stand, own_weights)
    }

    pub fn weights<'a>(&'a self, cells: &'a Cells) -> &'a Weights {
        if self.own_weights.is_some() { &self.own_weights } else { &cells.weights }
    }

    /// Follows an edit to `cells` within `span`.
    pub fn refresh(&mut self, cells: &Cells, span: Span, touched: Touched, revision: Revision) {
        if !touched.passage && !touched.weights {
            return;
        }
        let (frame, mover) = (cells.frame, &*self.mover);
        let positions =
            if touched.passage { frame.clip(span.overlapped_by(mover.size)) } else { span };
        let planes = Arc::make_mut(&mut self.planes);
        if touched.passage && cells.derive_stand(mover, positions, &mut planes.stand) {
            self.regions.invalidate(positions);
        } else if !touched.weights {
            return;
        }
        if let Some(own) = self.own_weights.as_mut().filter(|_| touched.weights) {
            own.paste(span, |pos| cells.weight_for(mover, pos));
        }
        let weights = if self.own_weights.is_some() { &self.own_weights } else { &cells.weights };
        planes.refresh(frame, positions, mover.corners, weights);
        self.landmarks.take_if(|landmarks| !landmarks.holds(positions, &planes.stand, weights));
        Arc::make_mut(&mut self.changes).record(revision, positions);
    }

    pub fn memory(&self) -> usize {
        let Planes { stand, boundaries, rays, sweeps } = &*self.planes;
        let own_weights = self.own_weights.as_ref().map_or(0, ValuePlane::memory);
        stand.memory()
            + boundaries.memory()
            + rays.memory()
            + sweeps.memory()
            + own_weights
            + self.regions.get(stand).memory()
    }
}
